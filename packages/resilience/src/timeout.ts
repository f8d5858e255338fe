import { checkOptions, is, messageOf, ProviderError, type Tool } from "@thenajs/core";
import { plainTool } from "@thenajs/core/plugin";
import type { Plugin } from "./plugin.js";

export interface TimeoutOptions {
  /** The time limit of one model call, to the end of its reply. */
  chatMs?: number;
  /** The time limit of one tool call, its nested runs included. */
  toolMs?: number;
}

const isLimit = is.rule("whole milliseconds, from 1 to 2147483647", (ms) => ms !== 0 && is.delay.test(ms));

/**
 * Cuts off slow calls. A slow model call throws a retryable error, and a slow tool call gives an error result.
 *
 * @example
 * await app.use(timeout({ chatMs: 60_000, toolMs: 10_000 }));
 */
export function timeout(options: TimeoutOptions): Plugin {
  checkOptions("timeout()", options, { chatMs: isLimit, toolMs: isLimit });
  const { chatMs, toolMs } = options;
  if (!chatMs && !toolMs) throw new TypeError('timeout() has no limit. Give it "chatMs", "toolMs" or both.');
  const plugin: Plugin = { name: "timeout" };

  if (chatMs) {
    plugin.chat = async (inv, next) => {
      const deadline = new AbortController();
      const timer = setTimeout(() => {
        inv.meta({ timedOut: true, refusedBy: plugin.name });
        deadline.abort(slowModel(inv.provider.model, chatMs));
      }, chatMs);
      try {
        // An attempt rejects with the abort's reason at once, even if the provider ignores its signal.
        return await inv.attempt(next, { signal: deadline.signal });
      } finally {
        clearTimeout(timer);
      }
    };
  }

  if (toolMs) {
    plugin.tool = plainTool(async (inv, next) => {
      // An inner layer may replace the tool, or use up the time before any tool starts.
      let started: Tool | undefined;
      inv.beforeExecute(({ tool }) => {
        started = tool;
      });
      const deadline = new AbortController();
      const timer = setTimeout(() => deadline.abort(slowTool(inv.name, toolMs, started)), toolMs);
      try {
        return await inv.attempt(next, { signal: deadline.signal });
      } catch (error) {
        if (!deadline.signal.aborted || error !== deadline.signal.reason) throw error;
        inv.meta({ timedOut: true, refusedBy: plugin.name });
        return {
          content: messageOf(error),
          isError: true,
          error,
          ...(!Object(error).retryable && { outcomeUnknown: true }),
        };
      } finally {
        clearTimeout(timer);
      }
    });
  }
  return plugin;
}

function slowModel(model: string, ms: number): Error {
  const message = `Model "${model}" did not finish in ${ms} ms. To wait longer, raise chatMs in timeout().`;
  return new ProviderError(message, { retryable: true });
}

/** The error is retryable only if a second call is harmless: the tool never started, or is read-only or idempotent. */
function slowTool(name: string, ms: number, started: Tool | undefined): Error {
  const { readOnly, idempotent } = started?.annotations ?? {};
  const retryable = Boolean(!started || readOnly || idempotent);
  const advice = retryable
    ? "It is safe to call it again."
    : "It was cut off, outcome unknown: it may have taken effect, so check before calling it again.";
  return Object.assign(new Error(`Tool "${name}" timed out after ${ms} ms. ${advice}`), {
    name: "TimeoutError",
    retryable,
  });
}
