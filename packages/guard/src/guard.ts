import {
  messageOf,
  type PlainToolMiddleware,
  type RunContext,
  type ThenaPlugin,
  type ToolInvocation,
  type ToolOutput,
  type Untyped,
} from "@thenajs/core";
import { snapshot } from "./arguments.js";
import { createJudge, fingerprintOf, nameOf, refuses, type Verdict } from "./judge.js";
import { checkGuardOptions, type GuardOptions } from "./options.js";

export interface Guard<Data = Untyped> extends ThenaPlugin<Data> {
  tool: PlainToolMiddleware<Data>;
}

export interface Decision<Data = Untyped> extends Verdict {
  mode: "enforce" | "audit";
  path: string;
  name: string;
  args: Record<string, Untyped>;
  run: RunContext<Data>;
}

/**
 * Allows, denies or asks about each tool call. A refusal is an error result, so the model can try something else.
 *
 * @example
 * await app.use(guard({ deny: [{ tool: "deploy", when: ({ args }) => args.env === "production" }] }));
 */
export function guard<Data = Untyped>(options: GuardOptions<Data> = {}): Guard<Data> {
  checkGuardOptions(options);
  const { mode = "enforce", onDecision } = options;
  const { judge, memory } = createJudge(options);

  /** Makes a verdict known, and gives the refusal that it calls for. */
  function enforce(inv: ToolInvocation<Data>, verdict: Verdict): ToolOutput | undefined {
    const name = nameOf(inv);
    // Every key, so that nothing is left of an earlier verdict on this call.
    inv.meta({
      guard: verdict.decision,
      guardRule: verdict.rule,
      guardError: "error" in verdict ? messageOf(verdict.error) : undefined,
      guardAudit: mode === "audit" || undefined,
    });
    if (onDecision)
      tell(onDecision, { ...verdict, mode, path: inv.path, name, args: snapshot(inv.args), run: inv.run });
    if (mode === "audit" || !refuses(verdict)) return undefined;
    const refused = `The call to "${name}" was ${verdict.decision === "deny" ? "denied" : "not approved"}, and did not run.`;
    return { content: verdict.reason ? `${refused} ${verdict.reason}` : refused, isError: true };
  }

  const plugin: Guard<Data> = {
    name: "guard",
    async tool(invocation, next) {
      const inv = invocation as ToolInvocation<Data>;
      const approvals: string[] = [];
      const { tool } = inv;
      const print = fingerprintOf(inv);
      const refusal = enforce(inv, await judge(inv, print, approvals));
      if (refusal) return refusal;

      inv.beforeExecute?.(async (final) => {
        const finalPrint = fingerprintOf(final);
        if (finalPrint === print && final.tool === tool) return undefined;
        const verdict = await judge(final, finalPrint, approvals);
        return enforce(final, refuses(verdict) || fingerprintOf(final) === finalPrint ? verdict : STILL_CHANGING);
      });
      return next();
    },
  };
  if (memory) {
    plugin.chat = async (inv, next) => {
      memory.closeCallsBefore(inv);
      const turn = await next();
      if (!turn.assistant.toolCalls?.length) memory.closeRow(inv);
      return turn;
    };
  }
  return plugin;
}

const STILL_CHANGING: Verdict = { decision: "deny", rule: "changed", reason: "It changed while it was being checked." };

async function tell<Data>(listener: (decision: Decision<Data>) => unknown, decision: Decision<Data>): Promise<void> {
  try {
    await listener(decision);
  } catch (error) {
    process.emitWarning(`guard(): onDecision failed: ${messageOf(error)}`);
  }
}
