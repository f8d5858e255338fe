import { RateLimiterRedis } from "rate-limiter-flexible";
import type { Shared } from "./redis.js";

export interface Charge {
  /** Until the next minute starts, if the amount did not fit in this one. */
  waitMs: number | undefined;
  /** Puts what was really spent in the place of what was charged. It never fails. */
  settle(spent: number): void;
}

const MINUTE_MS = 60_000;
/** A refund this close to the end of its minute might arrive in the next one, and raise that one's limit. */
const REFUND_MARGIN_MS = 2_000;

/** Counts up to `most` for each key, in a minute that starts with the key's first charge. */
export function minuteLimit(most: number, keyPrefix: string, shared: Shared | undefined) {
  const counter = shared
    ? new RateLimiterRedis({ points: most, duration: MINUTE_MS / 1000, keyPrefix, storeClient: shared.client })
    : inMemory();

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
  };
}

/** Not `RateLimiterMemory`: its timers go only with its counts, which must outlast one of the apps that share them. */
function inMemory() {
  /** In the order in which they end. */
  const minutes = new Map<string, { count: number; endsAt: number }>();
  return {
    async penalty(key: string, amount: number) {
      const now = performance.now();
      for (const [oldest, { endsAt }] of minutes) {
        if (endsAt > now) break;
        minutes.delete(oldest);
      }
      const minute = minutes.get(key) ?? { count: 0, endsAt: now + MINUTE_MS };
      minutes.set(key, minute);
      minute.count += amount;
      return { consumedPoints: minute.count, msBeforeNext: Math.ceil(minute.endsAt - now) };
    },
  };
}
