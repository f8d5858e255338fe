// Up to 6b0c833, one BullMQ job was one run: it held the run's input and `data`, and at the end its result.
import { setTimeout as sleep } from "node:timers/promises";
import type { Job } from "bullmq";
import type { OpenQueue } from "../bullmq/wake-ups.js";
import type { RunInput, RunResult } from "../journal/entries.js";
import { reviveError, type SavedError, saveError } from "../journal/values.js";

interface OldJobData {
  version: number;
  input: RunInput;
  data?: unknown;
  /** Set once the run has paused. */
  waitsFor?: string[];
  error?: SavedError;
  /** Set by the import. A worker of an old release refuses the job from then on, and so may have failed it. */
  isMoving?: true;
}

export type OldJob = Job<OldJobData, RunResult>;

const STUB_VERSION = 3;
const BUSY_POLL_MS = 250;
const NEVER = 8.64e15;

export const isOldJob = (job: Job): boolean => "input" in job.data;

/** Enqueues an old job's run in the store. Nobody else may be working on the job. */
export async function importJob({ journal, connection, name, keyPrefix }: OpenQueue, job: OldJob): Promise<void> {
  const { input, data, waitsFor } = job.data;
  const { runId } = input;
  await markAsMoving(job);
  const known = await journal.inspect(runId).catch((error) => {
    if (error?.code !== "run_unknown") throw error;
  });
  // A run that was forgotten during its pause must not start afresh.
  if (waitsFor && !known) return;
  const abortKey = `${keyPrefix}thena:abort:${name}:${runId}`;
  const reason = await connection.get(abortKey);
  // An import that was cut short may have enqueued it already. Doing so again would retry a run that has since failed.
  if (!known?.queue) await journal.enqueue({ ...input, data, queue: name, at: reason === null ? undefined : NEVER });
  if (reason !== null) await journal.abort(runId, reason).then(() => connection.del(abortKey));
}

const markAsMoving = (job: OldJob) =>
  job.data.isMoving || job.updateData({ ...job.data, version: STUB_VERSION, isMoving: true });

/** Imports the run's old job if it has not ended, and waits while a worker has it. Resolves to the job if it has ended. */
export async function endedJobOf(queue: OpenQueue, runId: string, signal: AbortSignal): Promise<OldJob | undefined> {
  const load = (): Promise<OldJob | undefined> => queue.jobs.getJob(`run-${runId}`);
  const hasEnded = (job: OldJob) => job.finishedOn && (job.failedReason ? !job.data.isMoving : job.returnvalue);
  // A job that a worker has imported is an ordinary wake-up, and ends with no result.
  for (let job = await load(); job && isOldJob(job); job = await load()) {
    if (hasEnded(job)) return job;
    if (await job.isActive()) await sleep(BUSY_POLL_MS, undefined, { signal });
    // A worker may take the job before it is marked. So look at it again, after which no old worker can have it.
    else if (!job.data.isMoving) await markAsMoving(job);
    else await importJob(queue, job).then(() => queue.jobs.remove(`run-${runId}`));
  }
}

export function resultOfJob({ failedReason, data, returnvalue }: OldJob): RunResult {
  if (failedReason) throw reviveError(data.error ?? saveError(failedReason));
  return returnvalue;
}
