import { type ChatInvocation, checkOptions, is, messageOf, type ToolInvocation } from "@thenajs/core";
import { delayAfter } from "./backoff.js";
import { attemptTool, listedIn, type Plugin } from "./plugin.js";
import { watchStream } from "./stream.js";
import { sleep } from "./wait.js";

export interface RetryOptions {
  /** Tries in all, the first included. 3 by default. */
  attempts?: number;
  /** Patterns of the tools that may be tried again. None by default. */
  tools?: readonly string[];
  /** The most that the first wait takes. It doubles from try to try. 500 by default. */
  baseDelayMs?: number;
  /** The longest wait. An error that asks for a longer one is not retried. 60,000 by default. */
  maxDelayMs?: number;
}

/**
 * Tries a call again if its error is `retryable` and it has streamed nothing.
 *
 * @example
 * await app.use(retry({ attempts: 4, tools: ["search"] }));
 */
export function retry(options: RetryOptions = {}): Plugin {
  checkOptions("retry()", options, {
    attempts: is.positiveCount,
    tools: is.list(is.text),
    baseDelayMs: is.delay,
    maxDelayMs: is.delay,
  });
  const { attempts = 3, tools = [], baseDelayMs = 500, maxDelayMs = 60_000 } = options;
  const isListed = listedIn(tools);

  /** Waits for the next try, if there is to be one. */
  async function backOff(inv: ChatInvocation | ToolInvocation, error: unknown, tries: number): Promise<boolean> {
    const delay = delayAfter(error, tries, { attempts, baseDelayMs, maxDelayMs });
    // The reason of an abort can itself be retryable: an outer timeout's is.
    if (delay === undefined || inv.signal?.aborted) return false;
    await sleep(delay, inv.signal);
    inv.meta({ retries: tries, retryError: messageOf(error) });
    return true;
  }

  const plugin: Plugin = {
    name: "retry",
    async chat(inv, next) {
      const stream = watchStream(inv);
      for (let tries = 1; ; tries++) {
        try {
          return await inv.attempt(next, { onToken: stream.onToken });
        } catch (error) {
          if (stream.started || !(await backOff(inv, error, tries))) throw error;
        }
      }
    },
  };
  if (tools.length === 0) return plugin;

  plugin.tool = async (invocation, next) => {
    if (!isListed(invocation)) return next();
    const inv = invocation as ToolInvocation;
    for (let tries = 1; ; tries++) {
      const result = await attemptTool(inv, next);
      if (typeof result === "string" || !result.isError || !(await backOff(inv, result.error, tries))) return result;
    }
  };
  return plugin;
}
