import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { checkOptions, is, isRunId, isTags, messageOf, type RunOptions } from "@thenajs/core";
import { Queue, QueueEvents } from "bullmq";
import type { Answer } from "../answers.js";
import { differenceBetween } from "../journal/entries.js";
import { VERSION } from "../journal/format.js";
import { isJson, reviveError, saveError } from "../journal/values.js";
import type { Question } from "../questions.js";
import { queueAccessOf } from "../store/queue-access.js";
import { GRACE_MS, unlessAborted, within } from "../store/waiting.js";
import {
  type JobData,
  jobIdOf,
  openQueue,
  QUEUE_RULES,
  type QueueOptions,
  type RunResult,
  unlessMoved,
  wake,
} from "./job.js";

export type ClientOptions = QueueOptions;

/** The options of `app.run` that can be sent to a worker. `data` must be JSON. */
export type QueuedRun = Pick<RunOptions, "prompt" | "attachments" | "state" | "data" | "budget" | "runId" | "tags">;

export interface QueueClient<Output = string> {
  /**
   * Returns the run's id. A run that is already in the queue is left as it is, unless it failed: then it is resumed.
   */
  enqueue(run: QueuedRun): Promise<string>;
  /** Waits for a run to end, through its pauses. The `signal` ends the wait, not the run. */
  result(runId: string, options?: { signal?: AbortSignal | undefined }): Promise<RunResult<Output>>;
  /** Enqueues a run and gives its output, as `app.run` does. The `signal` aborts the run. */
  run(run: QueuedRun & { signal?: AbortSignal | undefined }): Promise<Output>;
  /** Resolves to false if there was no run to abort. */
  abort(runId: string, reason?: string): Promise<boolean>;
  /** Stores the answer to a question, and puts its run back in the queue. */
  answer(id: string, decision: Answer): Promise<Question>;
  /** Rejects every pending `result()` and `run()` of this client. The runs themselves go on. */
  close(): Promise<void>;
}

/** How often `result()` reads its job again, in case it missed an event while the connection was down. */
const RECHECK_MS = 5000;
const ABORT_KEPT_MS = 30 * 86_400_000;

const RUN_RULES = {
  prompt: is.required(is.string),
  attachments: is.list(is.object),
  state: is.object,
  data: is.rule("plain JSON, with no undefined, Date or handle (the worker's data() can add those)", isJson),
  budget: is.object,
  runId: isRunId,
  tags: isTags,
};

/**
 * Hands runs to the workers of a queue.
 *
 * @example
 * const runs = client({ redis: "redis://localhost", journal });
 * console.log(await runs.run({ prompt: "Ship billing." }));
 */
export function client<Output = string>(options: ClientOptions): QueueClient<Output> {
  checkOptions("client()", options, QUEUE_RULES);
  const { connection, name, prefix, onError, abortKeyOf } = openQueue(options, 5);
  const queue = new Queue<JobData, RunResult<Output>>(name, { connection, prefix }).on("error", onError);
  const endings = new EventEmitter().setMaxListeners(0);
  let listening: { events: QueueEvents; blocking: typeof connection; timer: NodeJS.Timeout } | undefined;
  const closing = new AbortController();
  /** Ends a wait once the client is closed, even if Redis is silent. */
  const whileOpen = <T>(work: Promise<T>) => unlessAborted(work, closing.signal, GRACE_MS);
  let connectionError: unknown;
  connection.on("error", (error) => {
    connectionError = error;
  });

  async function startListening(): Promise<void> {
    if (listening) return;
    // Read from the latest event. By default BullMQ starts reading only once it has connected, and would miss the jobs
    // that end in between.
    const [[lastEventId] = ["0"]] = await connection.xrevrange(queue.toKey("events"), "+", "-", "COUNT", 1);
    if (listening || closing.signal.aborted) return;
    const blocking = connection.duplicate({ maxRetriesPerRequest: null, lazyConnect: true });
    const notify = ({ jobId }: { jobId: string }) => endings.emit(jobId);
    const events = new QueueEvents(name, { connection: blocking, prefix, lastEventId });
    events.on("completed", notify).on("failed", notify).on("error", onError);
    listening = { events, blocking, timer: setInterval(notifyAll, RECHECK_MS) };
  }

  function notifyAll(): void {
    for (const jobId of endings.eventNames()) endings.emit(jobId);
  }

  async function ensureConnected(runId: string): Promise<void> {
    if (closing.signal.aborted)
      throw new Error(`The client was closed. Run "${runId}" is as it was: a new client can reach it.`);
    // Ping to fail early. BullMQ itself would wait for its first connection for ever.
    if (connection.status !== "ready") {
      await connection.ping().catch((cause) => {
        const cure = "Check the redis option, and that it is up.";
        throw new Error(`The queue's Redis cannot be reached (${messageOf(connectionError ?? cause)}). ${cure}`, {
          cause,
        });
      });
    }
  }

  async function jobOf(runId: string) {
    await ensureConnected(runId);
    return queue.getJob(jobIdOf(runId));
  }

  /** Listens before it reads, so that the job cannot end unnoticed in between. */
  async function watchedJobOf(runId: string) {
    await ensureConnected(runId);
    await startListening();
    return jobOf(runId);
  }

  async function enqueue(run: QueuedRun): Promise<string> {
    checkOptions("enqueue()", run, RUN_RULES);
    const { data, runId = randomUUID(), ...rest } = run;
    const fresh: JobData = { version: VERSION, input: { ...rest, runId }, data };
    let job = await jobOf(runId);
    if (!job) {
      await connection.del(abortKeyOf(runId));
      await queue.add("run", fresh, { jobId: jobIdOf(runId) });
      // Read the job back. If another client added the same id first, BullMQ has silently dropped this one.
      job = await jobOf(runId);
    }
    const difference = job && differenceBetween(job.data.input, fresh.input);
    if (difference) throw new Error(`Run "${runId}" was enqueued with a different "${difference}". Use a new runId.`);
    if (job?.finishedOn && job.failedReason) {
      await connection.del(abortKeyOf(runId));
      await job.updateData(fresh);
      await job.retry().catch(unlessMoved);
    }
    return runId;
  }

  async function result(runId: string, wait: { signal?: AbortSignal | undefined } = {}): Promise<RunResult<Output>> {
    checkOptions("result()", { runId, ...wait }, { runId: is.required(isRunId), signal: is.object });
    const { signal } = wait;
    let resolveChanged = () => {};
    const onChange = () => resolveChanged();
    endings.on(jobIdOf(runId), onChange);
    try {
      for (let isFirst = true; ; isFirst = false) {
        const changed = new Promise<void>((resolve) => {
          resolveChanged = resolve;
        });
        signal?.throwIfAborted();
        // Skip later checks while Redis is down, so that an outage does not fail a wait that has already begun.
        if (isFirst || closing.signal.aborted || connection.status === "ready") {
          const job = await unlessAborted(whileOpen(watchedJobOf(runId)), signal);
          if (!job) throw new Error(`The queue "${name}" has no run "${runId}", or has dropped it after keepMs.`);
          if (job.finishedOn && job.failedReason) throw reviveError(job.data.error ?? saveError(job.failedReason));
          if (job.finishedOn) return job.returnvalue;
        }
        await unlessAborted(changed, signal);
      }
    } finally {
      endings.off(jobIdOf(runId), onChange);
    }
  }

  async function abort(runId: string, reason = "The run was aborted."): Promise<boolean> {
    checkOptions("abort()", { runId, reason }, { runId: is.required(isRunId), reason: is.string });
    const job = await jobOf(runId);
    if (!job || job.finishedOn) return false;
    await connection.set(abortKeyOf(runId), reason, "PX", ABORT_KEPT_MS);
    // A worker cancels the run too, but there may be none at present.
    const cancelling = queueAccessOf(options.journal)?.cancel(runId, name);
    if (cancelling) await within(cancelling, GRACE_MS).catch(onError);
    await wake(job);
    return true;
  }

  async function answer(id: string, decision: Answer): Promise<Question> {
    const question = await options.journal.answer(id, decision);
    const job = await jobOf(question.runId);
    if (job) await wake(job);
    return question;
  }

  return {
    enqueue: (run) => whileOpen(enqueue(run)),
    result,
    abort: (runId, reason) => whileOpen(abort(runId, reason)),
    answer: (id, decision) => whileOpen(answer(id, decision)),

    async run({ signal, ...run }) {
      signal?.throwIfAborted();
      const enqueuing = enqueue(run);
      try {
        return (await result(await unlessAborted(whileOpen(enqueuing), signal), { signal })).output;
      } catch (error) {
        if (!signal?.aborted) throw error;
        // If Redis is silent, the job may still arrive later. The abort then follows it, after this call has ended.
        const aborting = enqueuing.then((runId) => abort(runId, messageOf(signal.reason))).catch(onError);
        await within(aborting, GRACE_MS).catch(() => {});
        throw error;
      }
    },

    async close() {
      closing.abort(new Error("The client was closed before Redis answered. The runs go on."));
      notifyAll();
      clearInterval(listening?.timer);
      await within(Promise.all([listening?.events.close(), queue.close()]), GRACE_MS).catch(onError);
      listening?.blocking.disconnect();
      connection.disconnect();
    },
  };
}
