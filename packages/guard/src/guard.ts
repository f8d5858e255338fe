import {
  matchTools,
  messageOf,
  type PlainToolMiddleware,
  type ThenaPlugin,
  type ToolInvocation,
  type ToolOutput,
  type Untyped,
} from "@thenajs/core";
import { plainTool, type ToolPattern, unmatchedPatterns } from "@thenajs/core/plugin";
import { snapshot } from "./arguments.js";
import { createJudge, fingerprintOf } from "./judge.js";
import { nearlySpells } from "./misspelt.js";
import { checkGuardOptions, type GuardOptions } from "./options.js";
import { patternsOf } from "./rules.js";
import { type Decision, refuses, type Verdict } from "./verdict.js";

export interface Guard<Data = Untyped> extends ThenaPlugin<Data> {
  tool: PlainToolMiddleware<Data>;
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
  const patterns = patternsOf(options);
  const unmatched = unmatchedPatterns("guard()", patterns);

  /** A rule with a slip in its pattern would let through the very tool that it was written for. */
  function misspelt(name: string): Verdict | undefined {
    const listOf = ({ option }: ToolPattern) => option.replace(/\[\d+\]/, "");
    // A list that has this tool too has the near name for another tool. A wildcard with a condition does not show that.
    const names = ({ pattern, isConditional }: (typeof patterns)[number]) =>
      isConditional ? pattern === name : matchTools([pattern])(name);
    const isCovered = (list: string) => patterns.some((one) => listOf(one) === list && names(one));
    const slip = unmatched
      .list()
      .find((one) => listOf(one) !== "allow" && nearlySpells(one.pattern, name) && !isCovered(listOf(one)));
    if (!slip) return undefined;
    const reason = `The pattern "${slip.pattern}" in the guard's ${slip.option} matches no tool, and nearly spells this one. Correct or remove that pattern.`;
    return { decision: "deny", rule: `misspelt ${slip.option}: ${slip.pattern}`, reason };
  }

  function verdictOn(inv: ToolInvocation<Data>, fingerprint: string, approvals: string[]) {
    unmatched.seeCall(inv.tool.name);
    return misspelt(inv.tool.name) ?? judge(inv, fingerprint, approvals);
  }

  /** Reports a verdict to `meta` and `onDecision`. Returns the error result for the model if the call must not run. */
  function enforce(inv: ToolInvocation<Data>, verdict: Verdict): ToolOutput | undefined {
    const { name } = inv.tool;
    // Sets every key, even to undefined, to overwrite an earlier verdict on this call.
    inv.meta({
      guard: verdict.decision,
      guardRule: verdict.rule,
      waitReason: undefined,
      guardError: "error" in verdict ? messageOf(verdict.error) : undefined,
      guardAudit: mode === "audit" || undefined,
    });
    if (onDecision)
      notify(onDecision, { ...verdict, mode, path: inv.path, name, args: snapshot(inv.args), run: inv.run });
    if (mode === "audit" || !refuses(verdict)) return undefined;
    const refused = `The call to "${name}" was ${verdict.decision === "deny" ? "denied" : "not approved"}, and did not run.`;
    return { content: verdict.reason ? `${refused} ${verdict.reason}` : refused, isError: true, denied: true };
  }

  const plugin: Guard<Data> = {
    name: "guard",
    tool: plainTool<Data>(async (inv, next) => {
      const approvals: string[] = [];
      const { tool } = inv;
      const fingerprint = fingerprintOf(inv);
      const refusal = enforce(inv, await verdictOn(inv, fingerprint, approvals));
      if (refusal) {
        memory?.callEnded(inv);
        return refusal;
      }

      // An inner layer may change the arguments or swap the tool. If one does, judge the call again before it runs.
      inv.beforeExecute(async (final) => {
        const finalFingerprint = fingerprintOf(final);
        if (finalFingerprint === fingerprint && final.tool === tool) return undefined;
        const verdict = await verdictOn(final, finalFingerprint, approvals);
        const changedAgain = !refuses(verdict) && fingerprintOf(final) !== finalFingerprint;
        return enforce(final, changedAgain ? STILL_CHANGING : verdict);
      });
      const output = await next();
      memory?.callEnded(inv);
      return output;
    }),
  };
  if (patterns.length > 0) plugin.provideTools = unmatched.seeAgent;
  if (memory || patterns.length > 0) {
    plugin.chat = async (inv, next) => {
      unmatched.seeRequest(inv);
      memory?.closeCalls(inv);
      const turn = await next();
      if (!turn.assistant.toolCalls?.length) memory?.resetStreak(inv);
      return turn;
    };
  }
  return plugin;
}

const STILL_CHANGING: Verdict = { decision: "deny", rule: "changed", reason: "It changed while it was being checked." };

async function notify<Data>(listener: (decision: Decision<Data>) => unknown, decision: Decision<Data>): Promise<void> {
  try {
    await listener(decision);
  } catch (error) {
    process.emitWarning(`guard(): onDecision failed: ${messageOf(error)}`);
  }
}
