export const DEFAULT_TIMEOUT_MS = 10_000;

/**
 * The time is counted by this many timers in a row. Code that blocks the event loop then uses up only one of them, and
 * cannot time out an answer that has arrived but is still unread.
 */
const STEPS = 4;

/** Node drops its list of timers of one length when the last is cleared, unless that is unref'd. Making it again is slow. */
const cancel = (timer: NodeJS.Timeout) => clearTimeout(timer.unref?.() ?? timer);

/** Rejects with `late()` after `ms`, even if `work` goes on. `work` can ask whether that has happened. */
export function withDeadline<T>(
  ms: number,
  late: () => Error,
  work: (isLate: () => boolean) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    let stepsLeft = STEPS;
    const timer: NodeJS.Timeout = setTimeout(() => (--stepsLeft ? timer.refresh() : reject(late())), ms / STEPS);
    work(() => stepsLeft === 0).then(
      (result) => {
        cancel(timer);
        resolve(result);
      },
      (error) => {
        cancel(timer);
        reject(error);
      },
    );
  });
}

export function checkTimeout(factory: string, ms: number): void {
  if (!(Number.isInteger(ms) && ms > 0 && ms < 2 ** 31)) {
    throw new TypeError(`${factory}: "timeoutMs" must be whole milliseconds, from 1 to 2147483647.`);
  }
}

/** Node reports a refusal from every address of a host as an `AggregateError` with no message. */
export const reasonOf = (error: unknown): string =>
  error instanceof AggregateError ? reasonOf(error.errors[0]) : error instanceof Error ? error.message : String(error);
