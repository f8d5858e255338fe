import { type App, checkOptions, is, type Untyped } from "@thenajs/core";
import { DelayedError, type Job, Worker } from "bullmq";
import { checkVersion } from "../journal/format.js";
import { importJob, isOldJob } from "../legacy/jobs.js";
import { isLockMs } from "../runs/holder.js";
import { GRACE_MS, within } from "../runs/waiting.js";
import { JOB_VERSION, openQueue, QUEUE_RULES, type QueueOptions, type WakeUp } from "./wake-ups.js";

export interface WorkerOptions<Data = Untyped> extends QueueOptions {
  /** How many runs this worker drives at once. 10 by default. */
  concurrency?: number | undefined;
  /** Turns the JSON that was enqueued into `run.data`, which may hold handles. */
  data?(enqueued: Untyped, runId: string): Data | Promise<Data>;
  /** How long a worker may fail to renew its jobs before other workers take them. 30 seconds by default. */
  lockMs?: number | undefined;
  /** How long BullMQ keeps the jobs that have ended. A day by default. */
  keepMs?: number | undefined;
}

export interface QueueWorker {
  /** Takes no more runs, lets those under way go on for `drainMs`, and hands the rest back to the queue. */
  close(options?: { drainMs?: number }): Promise<void>;
}

const RULES = {
  ...QUEUE_RULES,
  concurrency: is.positiveCount,
  data: is.function,
  lockMs: isLockMs,
  keepMs: is.positiveCount,
};

/** How often an idle worker asks the store for due runs whose wake-up was lost, or was never sent. */
const SWEEP_MS = 2000;
/** A busy worker does so too, once in this many turns. */
const BUSY_SWEEP_TURNS = 30;
/** The least wait of a job that is put back. */
const AGAIN_MS = 250;
const FAILED_AGAIN_MS = 5000;
const CLOSING_MS = 5000;

/**
 * Drives the runs of a queue on `app`, which must use the same `journal`.
 *
 * @example
 * const running = worker(app, { redis: "redis://localhost", journal });
 */
export function worker<Data>(app: App<Data, Untyped>, options: WorkerOptions<Data>): QueueWorker {
  if (typeof app?.run !== "function") throw new TypeError("worker() takes an app from Thena.create(), then options.");
  checkOptions("worker()", options, RULES);
  const { journal, data, concurrency = 10, lockMs = 30_000, keepMs = 86_400_000 } = options;
  const queue = openQueue(options, null);
  const { connection, name, prefix, onError } = queue;
  const working = journal.worker(app, { queue: name, concurrency, ...(data && { data }), onError, pollMs: false });

  /** Resolves to the time at which the same job is to come again, if it is. */
  async function work(job: Job): Promise<number | undefined> {
    if (isOldJob(job)) {
      await importJob(queue, job);
      // Without its input, the job is an ordinary wake-up.
      await job.updateData({ version: JOB_VERSION, runId: job.data.input.runId, dueAt: 0 });
    }
    const { version, runId, dueAt }: WakeUp = job.data;
    checkVersion(`The job "${job.id}"`, version, JOB_VERSION);
    const next = await working.take(runId);
    if (working.isClosed) await jobs.pause(true);
    if (next === dueAt) return Math.max(next, Date.now() + AGAIN_MS);
    if (next !== undefined) await queue.wake(runId, next);
  }

  async function process(job: Job): Promise<void> {
    const againAt = await work(job).catch((error) => {
      onError(error);
      return Date.now() + FAILED_AGAIN_MS;
    });
    if (againAt === undefined) return;
    await job.moveToDelayed(againAt, job.token);
    // Tells BullMQ that the job was moved, and has neither completed nor failed.
    throw new DelayedError();
  }

  const keep = { age: Math.ceil(keepMs / 1000) };
  const jobs = new Worker(name, process, {
    connection,
    prefix,
    concurrency,
    lockDuration: lockMs,
    stalledInterval: lockMs,
    // The store counts a run's deaths, and knows whether the run has made progress between them.
    maxStalledCount: Number.MAX_SAFE_INTEGER,
    removeOnComplete: keep,
    removeOnFail: keep,
  }).on("error", onError);

  let turns = 0;
  async function sweep(): Promise<void> {
    if (++turns % BUSY_SWEEP_TURNS === 0 || !(await queue.jobs.getWaitingCount())) await working.drain();
  }
  let sweeping: Promise<unknown> | undefined;
  const timer = setInterval(() => {
    sweeping ??= sweep()
      .catch((error) => working.isClosed || onError(error))
      .finally(() => (sweeping = undefined));
  }, SWEEP_MS);

  return {
    async close(closeOptions = {}) {
      checkOptions("close()", closeOptions, { drainMs: is.delay });
      clearInterval(timer);
      await jobs.pause(true);
      await working.close(closeOptions);
      queue.stopWaking();
      // Force the close if Redis is down or silent, since no job can then end. Their locks will expire.
      const answers = await within(
        queue.allSent().then(() => connection.ping()),
        GRACE_MS,
      ).catch(() => false);
      await within(
        jobs.close(!answers).then(() => (answers ? queue.jobs.close() : undefined)),
        CLOSING_MS,
      ).catch(onError);
      queue.disconnect();
    },
  };
}
