import { sleep } from "../wait.js";
import { RateLimitError } from "./error.js";
import type { Release, Slots } from "./slots.js";

/** The waits of one call, which together may take `maxWaitMs`. `limit` names the option that a wait is for. */
export class Patience {
  constructor(
    readonly signal: AbortSignal,
    private readonly maxWaitMs: number | undefined,
    private readonly start = Date.now(),
  ) {}

  get waitedMs(): number {
    return Date.now() - this.start;
  }

  orUntil(signal: AbortSignal): Patience {
    return new Patience(AbortSignal.any([this.signal, signal]), this.maxWaitMs, this.start);
  }

  /** A wait whose length is known fails before it starts. */
  async sleep(limit: string, ms: number): Promise<void> {
    if (this.waitedMs + ms > (this.maxWaitMs ?? Infinity)) throw this.tooLong(limit);
    await sleep(ms, this.signal);
  }

  async queue(limit: string, slots: Slots, key: string): Promise<Release> {
    if (this.maxWaitMs === undefined) return slots.take(key, this.signal);
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(this.tooLong(limit)), Math.max(this.maxWaitMs - this.waitedMs, 0));
    try {
      return await slots.take(key, this.orUntil(late.signal).signal);
    } finally {
      clearTimeout(timer);
    }
  }

  private tooLong(limit: string): RateLimitError {
    return new RateLimitError(
      "maxWaitMs",
      `rateLimit() is at its ${limit}, and the call would wait over maxWaitMs (${this.maxWaitMs}), ` +
        "so it was not made. Try later, or raise one of the two.",
    );
  }
}
