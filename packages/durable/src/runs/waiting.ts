/** How long a store still has for a call once its caller has stopped. It lets an aborted run save how it ended. */
export const GRACE_MS = 1000;

const waiters = new WeakMap<AbortSignal, Set<() => void>>();

// All waits on a signal share this one listener, because Node warns about more than ten.
function tellWaiters(this: AbortSignal): void {
  for (const waiter of waiters.get(this) ?? []) waiter();
}

/** Waits for `work`, but rejects with the signal's reason `graceMs` after it aborts. The work itself goes on. */
export function unlessAborted<T>(work: T | Promise<T>, signal: AbortSignal | undefined, graceMs = 0): Promise<T> {
  if (!signal) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const all = waiters.get(signal) ?? new Set();
    let timer: NodeJS.Timeout | undefined;
    const giveUp = () => {
      timer = setTimeout(settleWith(reject), graceMs, signal.reason);
    };
    const settleWith =
      <Value>(settle: (value: Value) => void) =>
      (value: Value) => {
        clearTimeout(timer);
        all.delete(giveUp);
        if (!all.size) signal.removeEventListener("abort", tellWaiters);
        settle(value);
      };
    if (signal.aborted) giveUp();
    else if (!all.size) signal.addEventListener("abort", tellWaiters);
    waiters.set(signal, all.add(giveUp));
    Promise.resolve(work).then(settleWith(resolve), settleWith(reject));
  });
}

export const noAnswerIn = (ms: number) => new Error(`The store has not answered in ${Math.round(ms)} ms`);

/** Waits for `work`, but rejects with `error` after `ms`. The work itself goes on. */
export const within = <T>(work: T | Promise<T>, ms: number, error = noAnswerIn(ms)) =>
  unlessAborted(work, AbortSignal.abort(error), ms);
