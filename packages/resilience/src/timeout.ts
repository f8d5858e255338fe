import { checkOptions, is, ProviderError, type Tool, type ToolInvocation } from "@thenajs/core";
import { attemptTool, type Plugin } from "./plugin.js";
import { withDeadline } from "./wait.js";

export interface TimeoutOptions {
  /** For one model call, to the end of its reply. */
  chatMs?: number;
  /** For one tool call, its nested runs included. */
  toolMs?: number;
}

const isLimit = is.rule("whole milliseconds, from 1 to 2147483647", (ms) => ms !== 0 && is.delay.test(ms));

/**
 * Cuts off slow calls. A slow model becomes a retryable error, and a slow tool an error result.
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
    plugin.chat = (inv, next) => {
      const late = () => {
        inv.meta({ timedOut: true });
        return new ProviderError(
          `Model "${inv.provider.model}" did not finish in ${chatMs} ms. To wait longer, raise chatMs in timeout().`,
          { retryable: true },
        );
      };
      return withDeadline({ ms: chatMs, late, parent: inv.signal }, (signal) => inv.attempt(next, { signal }));
    };
  }

  if (toolMs) {
    plugin.tool = async (invocation, next) => {
      const inv = invocation as ToolInvocation;
      let timedOut: Error | undefined;
      // Without `beforeExecute` there is no telling, so the tool may have started.
      let started: Partial<Tool> | undefined = "beforeExecute" in invocation ? undefined : {};
      inv.beforeExecute?.(({ tool }) => {
        started = tool;
      });
      const late = () => (timedOut = slowTool(inv.name, toolMs, started));
      try {
        return await withDeadline({ ms: toolMs, late, parent: inv.signal }, (signal) =>
          attemptTool(inv, next, { signal }),
        );
      } catch (error) {
        if (!timedOut || error !== timedOut) throw error;
        inv.meta({ timedOut: true });
        return { content: timedOut.message, isError: true, error };
      }
    };
  }
  return plugin;
}

function slowTool(name: string, ms: number, started: Partial<Tool> | undefined): Error {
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
