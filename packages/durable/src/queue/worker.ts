import { setTimeout as sleep } from "node:timers/promises";
import { type App, checkOptions, is, messageOf, type Untyped } from "@thenajs/core";
import { DelayedError, type Job, Worker } from "bullmq";
import { RunLocked, RunPaused } from "../errors.js";
import { checkVersion } from "../journal/format.js";
import { saveError } from "../journal/values.js";
import type { Question } from "../questions.js";
import { isLockMs } from "../store/lock.js";
import { type JobData, openQueue, QUEUE_RULES, type QueueOptions, type RunResult, wake } from "./job.js";

export interface WorkerOptions<Data = Untyped> extends QueueOptions {
  /** How many runs this worker drives at once. 10 by default. */
  concurrency?: number | undefined;
  /** Turns the JSON that was enqueued into `run.data`, which may hold handles. */
  data?(enqueued: Untyped, runId: string): Data | Promise<Data>;
  /** How long a worker may be silent before its runs go to others. 30 seconds by default. */
  lockMs?: number | undefined;
  /** How long the results of ended runs are kept. A day by default. */
  keepMs?: number | undefined;
}

export interface QueueWorker {
  /** Takes no more runs, lets those under way go on for `drainMs`, and hands the rest back to the queue. */
  close(options?: { drainMs?: number }): Promise<void>;
}

const ABORT_POLL_MS = 250;
const DRAIN_POLL_MS = 20;
/** Handing a run back takes a few writes, which a Redis that is down would hold up for ever. */
const HAND_BACK_MS = 5000;
const LOCKED_RETRY_MS = 1000;
/** A parked run looks for answers this often, for those that did not come through `client.answer`. */
const PARKED_MS = 5 * 60_000;
/** A run that has outlived this many workers is probably what kills them. */
const MOST_DEAD_WORKERS = 100;
const HANDED_BACK = new Error("The worker is closing, and another will go on with this run.");

const abortOf = (reason: string | null | undefined) =>
  typeof reason === "string" ? Object.assign(new Error(reason), { name: "AbortError" }) : undefined;

/** Core has no class for these: a run that `dispose()` cut off, and one that came after it. */
const isDisposal = (error: unknown) =>
  /^(The app was disposed|run\(\) was called after dispose)/.test(messageOf(error));

const areAllOpen = (ids: string[], open: Question[]) => ids.every((id) => open.some((question) => question.id === id));

/**
 * Drives the runs of a queue on `app`, which must use the same `journal`.
 *
 * @example
 * const running = worker(app, { redis: "redis://localhost", journal });
 */
export function worker<Data>(app: App<Data, Untyped>, options: WorkerOptions<Data>): QueueWorker {
  if (typeof app?.run !== "function") throw new TypeError("worker() takes an app from Thena.create(), then options.");
  checkOptions("worker()", options, {
    ...QUEUE_RULES,
    concurrency: is.positiveCount,
    data: is.function,
    lockMs: isLockMs,
    keepMs: is.positiveCount,
  });
  const { journal, concurrency = 10, lockMs = 30_000, keepMs = 86_400_000 } = options;
  const { connection, name, onError, abortKeyOf } = openQueue(options, null);
  const running = new Map<AbortController, string>();
  let isStopped = false;
  let isJournalChecked = false;

  async function drive({ version, input, data, waitsFor }: JobData, signal: AbortSignal): Promise<RunResult> {
    const { runId } = input;
    checkVersion(`The job of run "${runId}"`, version);
    const aborted = abortOf(await connection.get(abortKeyOf(runId)));
    if (aborted) throw aborted;
    // This throws for a run that was forgotten while it waited, which must not start afresh.
    if (waitsFor) await journal.input(runId);
    const open = waitsFor ? await journal.pending(runId) : [];
    if (waitsFor && areAllOpen(waitsFor, open)) throw new RunPaused(runId, open);

    const run = app.run({ ...input, signal, data: options.data ? await options.data(data, runId) : (data as Data) });
    const output = await run;
    if (!isJournalChecked) await checkJournal(runId);
    return { output, state: run.state, usage: run.usage, finishReason: run.finishReason };
  }

  /** An app without the journal works well until a worker dies, and then repeats every effect. */
  async function checkJournal(runId: string): Promise<void> {
    isJournalChecked = true;
    await journal.input(runId).catch((cause) => {
      const cure = "Unless the worker's app has use(journal), a run whose worker dies starts afresh.";
      onError(new Error(`Run "${runId}" has ended, but was not found in the worker's journal. ${cure}`, { cause }));
    });
  }

  /** Nobody should be asked about a run that was aborted. */
  async function closeQuestions(runId: string): Promise<void> {
    if (!(await connection.exists(abortKeyOf(runId)))) return;
    const refusal = { approved: false, reason: "The run was aborted before anyone answered." };
    for (const { id } of await journal.pending(runId)) await journal.answer(id, refusal).catch(onError);
  }

  async function park(job: Job<JobData>, { runId, questions }: RunPaused): Promise<void> {
    const waitsFor = questions.map(({ id }) => id);
    await job.updateData({ ...job.data, waitsFor });
    await job.moveToDelayed(Date.now() + PARKED_MS, job.token);
    // Whoever answered or aborted until now found no parked job to wake.
    const isAborted = await connection.exists(abortKeyOf(runId));
    if (isAborted || !areAllOpen(waitsFor, await journal.pending(runId))) await wake(job);
  }

  async function work(job: Job<JobData>): Promise<RunResult> {
    const controller = new AbortController();
    running.set(controller, job.data.input.runId);
    // It was on its way from Redis when the worker stopped.
    if (isStopped) controller.abort(HANDED_BACK);
    try {
      return await drive(job.data, controller.signal);
    } catch (error) {
      if (error instanceof RunPaused) await park(job, error);
      else if (error instanceof RunLocked) await job.moveToDelayed(Date.now() + LOCKED_RETRY_MS, job.token);
      else if (error === HANDED_BACK || isDisposal(error)) {
        // Left to go on, a worker with a disposed app would take every run in the queue.
        if (!isStopped)
          onError(new Error("The worker's app was disposed, so it takes no more runs. close() it first."));
        await stop();
        await job.moveToDelayed(Date.now(), job.token);
      } else {
        await closeQuestions(job.data.input.runId).catch(onError);
        const saved = saveError(error);
        await job.updateData({ ...job.data, error: saved });
        // A plain one, as BullMQ takes some names and messages of errors for orders.
        throw new Error(`${saved.name}: ${saved.message}`, { cause: error });
      }
      throw new DelayedError();
    } finally {
      running.delete(controller);
    }
  }

  async function abortOnRequest(): Promise<void> {
    const runs = [...running];
    if (!runs.length || connection.status !== "ready") return;
    const reasons = await connection.mget(runs.map(([, runId]) => abortKeyOf(runId)));
    for (const [index, [controller]] of runs.entries()) {
      const aborted = abortOf(reasons[index]);
      if (aborted) controller.abort(aborted);
    }
  }

  function stop(): Promise<void> {
    isStopped = true;
    return jobs.pause(true);
  }

  async function drain(ms: number): Promise<void> {
    const deadline = performance.now() + ms;
    while (running.size && performance.now() < deadline) await sleep(DRAIN_POLL_MS);
  }

  const keep = { age: Math.ceil(keepMs / 1000) };
  const jobs = new Worker<JobData, RunResult>(name, work, {
    connection,
    concurrency,
    lockDuration: lockMs,
    stalledInterval: lockMs,
    maxStalledCount: MOST_DEAD_WORKERS,
    removeOnComplete: keep,
    removeOnFail: keep,
  }).on("error", onError);
  const polling = setInterval(() => abortOnRequest().catch(onError), ABORT_POLL_MS);

  return {
    async close(closeOptions = {}) {
      checkOptions("close()", closeOptions, { drainMs: is.delay });
      await stop();
      await drain(closeOptions.drainMs ?? 30_000);
      const left = [...running.keys()];
      for (const controller of left) controller.abort(HANDED_BACK);
      await drain(HAND_BACK_MS);
      // Without Redis, no run can end or be handed back. Their locks will run out.
      const isStuck = left.some((controller) => running.has(controller));
      await jobs.close(isStuck || ["reconnecting", "close"].includes(connection.status));
      clearInterval(polling);
      connection.disconnect();
    },
  };
}
