import { setImmediate } from "node:timers/promises";

/** A long computation. It yields wherever it may pause, which is after every millisecond or so of work. */
export type Work<Result> = Generator<void, Result, void>;

export type Change = (text: string) => Work<string>;

/** How many characters, and how many values, to handle between two yields. */
export const CHARACTERS_PER_STEP = 16_384;
export const VALUES_PER_STEP = 256;
const LONGEST_HOLD_MS = 8;

export function finishNow<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Lets the process serve others while the work goes on. Short work never pauses. */
export async function finishWithPauses<Result>(work: Work<Result>, signal: AbortSignal): Promise<Result> {
  for (let since = performance.now(); ; ) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() - since < LONGEST_HOLD_MS) continue;
    await setImmediate();
    signal.throwIfAborted();
    since = performance.now();
  }
}
