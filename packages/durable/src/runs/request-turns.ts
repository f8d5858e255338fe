import { isStoreFailure } from "./guarded.js";
import type { RunLog } from "./run-log.js";

/** How long a log stays in memory after a request. */
const KEEP_MS = 1000;

interface Turn {
  /** Has the log if it could be read. Rejects if the store failed. */
  ended: Promise<RunLog | undefined>;
  timer?: NodeJS.Timeout;
}

/**
 * Requests to one run often come in a burst, as when someone approves a whole batch. They take turns on one log, so each
 * reads only the new lines, and none has to write again because another was first.
 */
export class RequestTurns {
  /** The latest turn of each run. */
  readonly #latest = new Map<string, Turn>();

  /** `read` brings a kept log up to date, or reads a new one. */
  constructor(private readonly read: (runId: string, kept: RunLog | undefined) => Promise<RunLog>) {}

  /** Calls `act` with the run's log as it is now. The log is empty if there is no such run. */
  take<T>(runId: string, act: (log: RunLog) => Promise<T>): Promise<T> {
    const previous = this.#latest.get(runId);
    clearTimeout(previous?.timer);
    let log: RunLog | undefined;
    const acting = Promise.resolve(previous?.ended).then(async (kept) => {
      log = await this.read(runId, kept);
      return act(log);
    });

    const forget = () => this.#latest.get(runId) === turn && this.#latest.delete(runId);
    const keep = () => {
      if (this.#latest.get(runId) === turn) turn.timer = setTimeout(forget, KEEP_MS).unref();
      return log;
    };
    const turn: Turn = {
      ended: acting.then(keep, (error) => {
        // A refusal, as of a second answer, leaves the log as good as it was.
        if (!isStoreFailure(error, runId)) return keep();
        forget();
        // The requests that wait fail with this one, or each would wait for the store's time limit in its turn.
        throw error;
      }),
    };
    turn.ended.catch(() => {});
    this.#latest.set(runId, turn);
    return acting;
  }
}
