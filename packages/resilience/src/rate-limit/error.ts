/** `rateLimit()` did not make a call: its wait was past `maxWaitMs`, or Redis could not be asked. */
export class RateLimitError extends Error {
  override readonly name = "RateLimitError";
  readonly reason: "maxWaitMs" | "redis";

  constructor(reason: "maxWaitMs" | "redis", message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
