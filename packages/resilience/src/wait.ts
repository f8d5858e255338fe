/** Settles as `work` does, unless the signal aborts first. It then rejects with the signal's own reason. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    work.finally(() => signal.removeEventListener("abort", abort)).then(resolve, reject);
  });
}

/** Not `timers/promises`, which wraps the reason of an abort and which users' fake timers do not reach. */
export function sleep(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      if (signal?.aborted) reject(signal.reason);
      else resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener("abort", end);
  });
}

interface Deadline {
  ms: number;
  /** Counts the time in this many steps, of which code that blocks the process uses up only one. */
  steps?: number;
  late(): Error;
  parent?: AbortSignal | undefined;
}

/** Gives `work` a signal that follows `parent` and aborts with `late()` after `ms`, and waits no longer than that. */
export async function withDeadline<T>(
  { ms, steps = 1, late, parent }: Deadline,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  const controller = new AbortController();
  const follow = () => controller.abort(parent?.reason);
  let stepsLeft = steps;
  const timer: NodeJS.Timeout = setTimeout(
    () => (--stepsLeft ? timer.refresh() : controller.abort(late())),
    ms / steps,
  );
  parent?.addEventListener("abort", follow);
  try {
    return await untilAborted(work(controller.signal), controller.signal);
  } finally {
    clearTimeout(timer);
    parent?.removeEventListener("abort", follow);
  }
}
