import type { RedisStore } from "../redis.js";
import { logInMemory, logInRedis } from "./minute-log.js";

export interface Charge {
  /** How long until the amount fits, if it does not now. Nothing was charged then. Otherwise `undefined`. */
  waitMs: number | undefined;
  /** Corrects the charge to what was really spent. It never throws. */
  settle(spent: number): void;
}

/** A sliding-window limit for each key: the charges of any 60 seconds add up to `most` or less. */
export function minuteLimit(most: number, prefix: string, store: RedisStore | undefined) {
  const log = store ? logInRedis(store.client, prefix) : logInMemory();

  return {
    async charge(key: string, amount: number, signal: AbortSignal): Promise<Charge> {
      // An amount above the limit would never fit. It is charged as the whole limit, and so takes a minute to itself.
      const charged = Math.min(amount, most);
      const add = () => log.add(key, charged, most);
      const { waitMs, lowerTo } = await (store ? store.ask(add, signal) : add());
      if (waitMs) return { waitMs, settle() {} };
      return {
        waitMs: undefined,
        settle(spent) {
          const more = Math.ceil(spent) - charged;
          // The excess is a charge of its own, because the first may have left the window during a long call.
          if (more > 0) log.add(key, more, Number.MAX_SAFE_INTEGER).catch(() => {});
          if (more < 0) lowerTo(Math.max(charged + more, 0)).catch(() => {});
        },
      };
    },
  };
}
