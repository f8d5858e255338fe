import { brand } from "@thenajs/core/plugin";
import { reasonOf } from "../redis.js";

/** `rateLimit()` refused a call, because the wait would exceed `maxWaitMs` or because Redis did not answer. */
export class RateLimitError extends Error {
  override readonly name = "RateLimitError";
  readonly reason: "maxWaitMs" | "redis";

  constructor(reason: "maxWaitMs" | "redis", message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
brand(RateLimitError, "thena.RateLimitError");

export function redisRefusal(cause: unknown): RateLimitError {
  const message = `rateLimit() cannot check its limit in Redis (${reasonOf(cause)}), so the call was not made.`;
  return new RateLimitError("redis", `${message} Calls go on once Redis is back.`, { cause });
}
