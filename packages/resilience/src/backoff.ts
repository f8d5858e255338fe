import { RunInterrupt } from "@thenajs/core";

interface Retryable {
  retryable: true;
  retryAfterMs?: unknown;
}

export interface Backoff {
  attempts: number;
  baseDelayMs: number;
  maxDelayMs: number;
}

export function isRetryable(error: unknown): error is Retryable {
  return (error as Partial<Retryable> | undefined)?.retryable === true && !(error instanceof RunInterrupt);
}

/** How long to wait after the `tries`th try ended in `error`, or `undefined` to give up. */
export function delayAfter(error: unknown, tries: number, backoff: Backoff): number | undefined {
  const { attempts, baseDelayMs, maxDelayMs } = backoff;
  if (tries >= attempts || !isRetryable(error)) return undefined;
  const { retryAfterMs: asked } = error;
  // Jitter keeps callers that failed together from coming back together.
  const jittered = (least: number, spread: number) => Math.min(Math.ceil(least + Math.random() * spread), maxDelayMs);
  if (typeof asked === "number" && asked >= 0) return asked > maxDelayMs ? undefined : jittered(asked, asked / 10);
  const half = Math.min(baseDelayMs * 2 ** Math.min(tries - 1, 31), maxDelayMs) / 2;
  return jittered(half, half);
}
