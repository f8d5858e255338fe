import type { LayerRecord } from "./event.js";

/** One plugin's part in one call. The clock runs while the call is in that layer and not in its `next()`. */
export class LayerTimer {
  calledNext = false;
  readonly changed = new Set<LayerRecord["changed"][number]>();
  #answered = false;
  #inside = 0;
  #since = 0;
  #selfMs = 0;

  constructor(private readonly plugin: string) {}

  /** `direction` is 1 for the layer's own work, and -1 for work that it hands on. */
  async during<T>(direction: 1 | -1, work: () => T): Promise<Awaited<T>> {
    this.#move(direction);
    try {
      return await work();
    } finally {
      this.#move(-direction);
    }
  }

  /** Its `beforeExecute` check gave the result. */
  answer(): void {
    this.#answered = true;
    this.changed.add("result");
  }

  record(): LayerRecord {
    this.#move(0);
    const { plugin, calledNext, changed } = this;
    const record = { plugin, selfMs: this.#selfMs, calledNext, changed: [...changed] };
    return this.#answered ? { ...record, answered: true } : record;
  }

  #move(by: number): void {
    const now = performance.now();
    if (this.#inside > 0) this.#selfMs += now - this.#since;
    this.#since = now;
    this.#inside += by;
  }
}
