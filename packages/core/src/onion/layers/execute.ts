import { RunInterrupt } from "../../messages/errors.js";
import type { AttemptRecord } from "../../observe/event.js";
import { handled } from "../../stopping/handled.js";
import type { Attempt } from "../attempt.js";

/** The real work at the centre of an onion, which is a provider or a tool, and what to make of how it ends. */
export interface Target<A, Result> {
  /** What observers call the target. */
  describe(attempt: A): Pick<AttemptRecord, "name" | "provider">;
  /** The message of a result that is an error. */
  errorIn?(result: Result): string | undefined;
  start(attempt: A): unknown;
  returned(attempt: A, value: unknown): Result;
  threw(attempt: A, error: unknown): Result;
}

/** Runs the target. It rejects at once on an abort, so that the layers unwind even if the target ignores its signal. */
export function execute<A extends Attempt, Result>(attempt: A, target: Target<A, Result>): Promise<Result> {
  const { task, call } = attempt;
  // Not `task.race()`, which would drop a reply that comes after an abort. Its usage must still be charged.
  const ending = new Promise<Result>((resolve, reject) => {
    const logEnd = task.span?.startAttempt(target.describe(attempt));
    let ended = false;
    const fail = (error: unknown) => {
      if (ended) return;
      ended = true;
      // A tick later, so that an abort reaches all the other tasks first, but before any layer sees the rejection.
      void Promise.resolve().then(() => {
        // The innermost plugin may have called `next()` without awaiting it.
        handled(ending);
        attempt.noteFailure(error);
      });
      reject(error);
    };
    const settle = (outcome: unknown, threw = false) => {
      task.executing = false;
      try {
        if (task.heldEnding) throw task.heldEnding;
        const result = threw ? target.threw(attempt, outcome) : target.returned(attempt, outcome);
        const error = logEnd && target.errorIn?.(result);
        logEnd?.(error === undefined ? "completed" : "failed", error);
        // A tool may catch a RunInterrupt from `ctx.runWorkflow()` and return normally. Rethrow it, so the run stops.
        task.throwIfStopped();
        ended = true;
        resolve(result);
      } catch (error) {
        logEnd?.(error instanceof RunInterrupt ? "cancelled" : "failed", error);
        fail(task.interruption ?? error);
      }
    };
    task.onAbort(fail);
    if (logEnd) task.onAbort((reason) => logEnd("cancelled", reason));
    task.executing = true;
    call.started = true;
    try {
      Promise.resolve(target.start(attempt)).then(settle, (error) => settle(error, true));
    } catch (error) {
      settle(error, true);
    }
  });
  return ending;
}
