import type { ChatInvocation, ToolInvocation } from "@thenajs/core";
import type { RedisStore } from "../redis.js";
import { untilAborted } from "../wait.js";
import { concurrencyLimit } from "./concurrency.js";
import { RateLimitError } from "./error.js";
import { type Charge, minuteLimit } from "./minute.js";
import { Slots } from "./slots.js";
import { WaitBudget } from "./wait-budget.js";

export interface Limits {
  requestsPerMinute?: number | undefined;
  tokensPerMinute?: number | undefined;
  concurrency?: number | undefined;
  maxWaitMs?: number | undefined;
}

interface Call {
  inv: ChatInvocation | ToolInvocation;
  key: string;
  /** The estimated tokens, which are charged before the call. */
  tokens: number;
}

/** A shorter wait is not reported in meta, because a round trip to Redis takes time even when no limit is reached. */
const LEAST_WAIT_MS = 10;

/**
 * Applies one set of limits. A call takes its concurrency slot first, and is charged to the per-minute limits last. In
 * the other order, it could be charged in one minute and start in a later one.
 */
export function createPool(limits: Limits, prefix: string, store: RedisStore | undefined) {
  const { requestsPerMinute, tokensPerMinute, concurrency, maxWaitMs } = limits;
  const takeSlot = concurrency ? concurrencyLimit(concurrency, prefix, store) : undefined;
  const requests = requestsPerMinute ? minuteLimit(requestsPerMinute, `${prefix}:requests`, store) : undefined;
  const tokens = tokensPerMinute ? minuteLimit(tokensPerMinute, `${prefix}:tokens`, store) : undefined;
  const queue = new Slots(1);

  async function chargeMinute(call: Call, waits: WaitBudget): Promise<Charge | undefined> {
    // This wait needs no timer for `maxWaitMs`. Each call ahead has an earlier deadline, and leaves the queue as soon
    // as it cannot meet that deadline.
    const leaveQueue = await queue.take(call.key, waits.signal);
    try {
      for (;;) {
        const charge = await tokens?.charge(call.key, call.tokens, waits.signal);
        const waitMs = charge?.waitMs ?? (await requests?.charge(call.key, 1, waits.signal))?.waitMs;
        if (waitMs === undefined) return charge;
        charge?.settle(0);
        await waits.sleep(charge?.waitMs ? "tokensPerMinute" : "requestsPerMinute", waitMs);
      }
    } finally {
      leaveQueue();
    }
  }

  return {
    async run<T>(call: Call, work: (charge: Charge | undefined) => Promise<T>): Promise<T> {
      const { run, path, signal } = call.inv;
      const waits = new WaitBudget(signal, maxWaitMs);
      let release: (() => void) | undefined;
      let isAdmitted = false;
      try {
        release = await takeSlot?.(run, path, call.key, waits);
        const charge = requests || tokens ? await chargeMinute(call, waits) : undefined;
        isAdmitted = true;
        if (waits.waitedMs >= LEAST_WAIT_MS) call.inv.meta({ rateLimitWaitMs: waits.waitedMs });
        // Stop waiting on an abort, so that an inner layer that ignores the signal cannot keep the slot.
        return await untilAborted(work(charge), release && signal);
      } catch (error) {
        if (!isAdmitted && error instanceof RateLimitError && !signal.aborted)
          call.inv.meta({ refusedBy: "rateLimit" });
        throw error;
      } finally {
        release?.();
      }
    },
  };
}
