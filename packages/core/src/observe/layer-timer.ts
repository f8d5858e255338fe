import type { LayerRecord } from "./event.js";

/** A part of a call that a plugin can change. */
export type Part = LayerRecord["changed"][number];

/** One plugin's part in one call. The clock runs while the call is in that layer and not in its `next()`. */
export class LayerTimer {
  calledNext = false;
  threw = false;
  readonly #changed: Part[] = [];
  #answered = false;
  /** How many attempts are in the plugin's own code now. */
  #inside = 0;
  #since = 0;
  #selfMs = 0;

  constructor(readonly plugin: string) {}

  /** Whether the call is in the plugin's own code now. */
  get holdsCall(): boolean {
    return this.#inside > 0;
  }

  /** The call goes into the plugin's own code: from the layer outside, or back from `next()`. */
  enter(): void {
    this.#move(1);
  }

  /** The call leaves the plugin's own code: for the layer outside, or into `next()`. */
  leave(): void {
    this.#move(-1);
  }

  markChanged(part: Part): void {
    if (!this.#changed.includes(part)) this.#changed.push(part);
  }

  /** Notes that the plugin's `beforeExecute` check gave the result. */
  markAnswered(): void {
    this.#answered = true;
    this.markChanged("result");
  }

  record(): LayerRecord {
    if (this.holdsCall) this.#move(0);
    const { plugin, calledNext } = this;
    // The clock counts nanoseconds. Further digits are noise from the subtractions, and slow to write as JSON.
    const selfMs = Math.round(this.#selfMs * 1e6) / 1e6;
    const record: LayerRecord = { plugin, selfMs, calledNext, changed: this.#changed.slice() };
    if (this.#answered) record.answered = true;
    if (this.threw) record.threw = true;
    return record;
  }

  #move(by: number): void {
    const now = performance.now();
    if (this.#inside > 0) this.#selfMs += now - this.#since;
    this.#since = now;
    this.#inside += by;
  }
}

/** The innermost plugin in whose own code a call or a run is now. */
export const holderOf = (timers: Map<object, LayerTimer> | undefined) =>
  [...(timers?.values() ?? [])].findLast((timer) => timer.holdsCall)?.plugin;
