import { RateLimiterMemory, RateLimiterRedis } from "rate-limiter-flexible";
import type { Shared } from "./redis.js";

export interface Charge {
  /** Until the next minute starts, if the amount did not fit in this one. */
  waitMs: number | undefined;
  /** Puts what was really spent in the place of what was charged. It never fails. */
  settle(spent: number): void;
}

/** A refund this close to the end of its minute might arrive in the next one, and raise that one's limit. */
const REFUND_MARGIN_MS = 2_000;

/** Counts up to `most` for each key, in a minute that starts with the key's first charge. */
export function minuteLimit(most: number, keyPrefix: string, shared: Shared | undefined) {
  const options = { points: most, duration: 60, keyPrefix };
  const counter = shared
    ? new RateLimiterRedis({ ...options, storeClient: shared.client })
    : new RateLimiterMemory(options);

  return {
    async charge(key: string, amount: number, signal: AbortSignal): Promise<Charge> {
      // More than the whole limit takes a minute to itself, rather than wait for ever.
      const charged = Math.min(amount, most);
      const add = () => counter.penalty(key, charged);
      const { consumedPoints, msBeforeNext } = await (shared ? shared.ask(add, signal) : add());
      const refundUntil = Date.now() + msBeforeNext - REFUND_MARGIN_MS;
      return {
        waitMs: consumedPoints > most ? Math.max(msBeforeNext, 1) : undefined,
        settle(spent) {
          const more = Math.ceil(spent) - charged;
          if (more > 0 || (more < 0 && Date.now() < refundUntil)) counter.penalty(key, more).catch(() => {});
        },
      };
    },

    /** Each count in memory has a timer, which forgets it after its minute. */
    dispose(): void {
      if (counter instanceof RateLimiterMemory) for (const { key } of counter.dump().storage) counter.delete(key);
    },
  };
}
