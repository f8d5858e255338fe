import type { ChatInvocation, ToolInvocation } from "@thenajs/core";
import { untilAborted } from "../wait.js";
import { concurrencyLimit } from "./concurrency.js";
import { type Charge, minuteLimit } from "./minute.js";
import { Patience } from "./patience.js";
import type { Shared } from "./redis.js";
import { Slots } from "./slots.js";

export interface Limits {
  requestsPerMinute?: number | undefined;
  tokensPerMinute?: number | undefined;
  concurrency?: number | undefined;
  maxWaitMs?: number | undefined;
}

interface Call {
  inv: ChatInvocation | ToolInvocation;
  key: string;
  /** The estimate that is charged before the call. */
  tokens: number;
}

/** Asking Redis takes time too, and is no sign of a limit. */
const LEAST_WAIT_MS = 10;

/** One set of limits. A call takes a slot first and its share of the minute last, so that it starts in that minute. */
export function createPool(limits: Limits, prefix: string, shared: Shared | undefined) {
  const { requestsPerMinute, tokensPerMinute, concurrency, maxWaitMs } = limits;
  const takeSlot = concurrency ? concurrencyLimit(concurrency, prefix, shared) : undefined;
  const requests = requestsPerMinute ? minuteLimit(requestsPerMinute, `${prefix}:requests`, shared) : undefined;
  const tokens = tokensPerMinute ? minuteLimit(tokensPerMinute, `${prefix}:tokens`, shared) : undefined;
  const line = new Slots(1);

  async function takeShare(call: Call, patience: Patience): Promise<Charge | undefined> {
    // The line needs no deadline: whoever is ahead has an earlier one, and gives up as soon as it is out of reach.
    const leaveLine = await line.take(call.key, patience.signal);
    try {
      for (;;) {
        const charge = await tokens?.charge(call.key, call.tokens, patience.signal);
        const waitMs = charge?.waitMs ?? (await requests?.charge(call.key, 1, patience.signal))?.waitMs;
        if (waitMs === undefined) return charge;
        charge?.settle(0);
        await patience.sleep(charge?.waitMs ? "tokensPerMinute" : "requestsPerMinute", waitMs);
      }
    } finally {
      leaveLine();
    }
  }

  return {
    async run<T>(call: Call, work: (charge: Charge | undefined) => Promise<T>): Promise<T> {
      const { run, path = "", signal = new AbortController().signal } = call.inv;
      const patience = new Patience(signal, maxWaitMs);
      const release = await takeSlot?.(run, path, call.key, patience);
      try {
        const charge = requests || tokens ? await takeShare(call, patience) : undefined;
        if (patience.waitedMs >= LEAST_WAIT_MS) call.inv.meta({ rateLimitWaitMs: patience.waitedMs });
        // An inner layer that ignores an abort must not keep the slot.
        return await untilAborted(work(charge), release && signal);
      } finally {
        release?.();
      }
    },
  };
}
