import { checkOptions, is, isRunId, type Message } from "@thenajs/core";
import { ResumeRefused } from "../errors.js";
import { deliveriesIn, entriesOf, type RunResult } from "../journal/entries.js";
import { reviveError, type SavedError } from "../journal/values.js";
import { isStoreFailure } from "../runs/guarded.js";
import { isHeld } from "../runs/holder.js";
import type { RunLog } from "../runs/run-log.js";
import { noSuchRun, type Runs } from "../runs/runs.js";
import { unlessAborted } from "../runs/waiting.js";

export interface WaitOptions {
  /** Ends the wait, and not the run. */
  signal?: AbortSignal | undefined;
}

export const isSignal = is.rule("an AbortSignal", (signal) => typeof Object(signal).throwIfAborted === "function");

const FIRST_POLL_MS = 20;
const LONGEST_POLL_MS = 500;
/** No worker can take a run that has a damaged line, and its head does not show that. So its lines are read now and then. */
const FIRST_CHECK_MS = 1000;
const CHECK_MS = 60_000;

const errorOf = (runId: string, saved: SavedError = { name: "Error", message: `Run "${runId}" has failed.` }) =>
  saved.name === "ResumeRefused" && saved.runId === runId
    ? new ResumeRefused(runId, saved.message)
    : reviveError(saved);

/** Resolves to undefined while the run has not ended. */
async function resultIfEnded(runs: Runs, runId: string, nextCheck: { at: number }): Promise<RunResult | undefined> {
  const { status, queue, error, custody } = await runs.head(runId);
  if (!status) throw noSuchRun(runId);
  if (!queue) throw new Error(`Run "${runId}" was not enqueued, so its result went to the caller of app.run().`);
  // A stuck run that is held is being tried again.
  if (status === "failed" || (status === "stuck" && !custody.holder)) throw errorOf(runId, error);
  if (status !== "done") {
    if (performance.now() < nextCheck.at || isHeld(custody.holder, runs.view().lastNow())) return undefined;
    nextCheck.at = performance.now() + CHECK_MS;
    return void (await runs.read(runId));
  }
  const { lines, standing } = await runs.read(runId);
  const stored = entriesOf(lines, "end").at(-1)?.result;
  // These are worked out here, since a message may be stored between the run's last model call and its end.
  const read = new Set(deliveriesIn(lines).flatMap(({ taken }) => taken));
  const unread = standing.messages
    .filter(({ id }) => !read.has(id))
    .map(({ id, text }): Message => ({ role: "user", content: text, sent: true, id }));
  return stored && unread.length ? { ...stored, unread } : stored;
}

export async function result(runs: Runs, runId: string, options: WaitOptions = {}): Promise<RunResult> {
  checkOptions("result()", { runId, ...options }, { runId: is.required(isRunId), signal: isSignal });
  const { signal } = options;
  const nextCheck = { at: performance.now() + FIRST_CHECK_MS };
  let wake = () => {};
  let timer: NodeJS.Timeout | undefined;
  // A run that ends in this process is noticed at once.
  const onWritten = ({ head }: RunLog) => head.custody.holder || wake();
  const stopListening = runs.listen(onWritten, runId);
  try {
    for (let pollMs = FIRST_POLL_MS; ; pollMs = Math.min(pollMs * 1.5, LONGEST_POLL_MS)) {
      signal?.throwIfAborted();
      const written = new Promise<void>((resolve) => {
        wake = resolve;
      });
      const ended = await unlessAborted(resultIfEnded(runs, runId, nextCheck), signal).catch((error) => {
        // An outage does not fail a wait that has already begun.
        if (pollMs === FIRST_POLL_MS || !isStoreFailure(error, runId)) throw error;
      });
      if (ended) return ended;
      timer = setTimeout(wake, pollMs);
      await unlessAborted(written, signal);
      clearTimeout(timer);
    }
  } finally {
    clearTimeout(timer);
    stopListening();
  }
}
