import { matchTools, RunInterrupt, type ToolInvocation } from "@thenajs/core";
import { fingerprint, snapshot } from "./arguments.js";
import { askInTime, NOT_IN_TIME } from "./deadline.js";
import { memoryOf } from "./memory.js";
import type { GuardOptions } from "./options.js";
import { readAnswer } from "./question.js";
import { compileRules, type Rule } from "./rules.js";
import { refuses, type Verdict } from "./verdict.js";

/** Uses `inv.tool.name`, as the rules do: a layer may have swapped the tool that the model called, `inv.name`. */
export const fingerprintOf = (inv: ToolInvocation) => `${inv.tool.name} ${fingerprint(inv.args)}`;

const deny = (rule: string | undefined, reason: string): Verdict => ({ decision: "deny", rule, reason });

/** Returns `judge`, which gives the verdict on a call and counts it, and `memory` if any option needs one. */
export function createJudge(options: GuardOptions) {
  const { allow, approve, maxRepeats, mode = "enforce" } = options;
  const { rules, watched } = compileRules(options);
  const isWatched = matchTools(watched);
  const limits = Object.entries(options.limits ?? {}).map(([pattern, most]) => ({
    pattern,
    most,
    covers: matchTools([pattern]),
  }));
  const memory = memoryOf(mode);
  const seenBefore = (inv: ToolInvocation) => (watched.length ? memory.seenBefore(inv) : []);

  function byLimits(inv: ToolInvocation, name: string): Verdict | undefined {
    const spent = limits.find(
      ({ pattern, most, covers }) => covers(name) && memory.numberUnderLimit(inv, pattern) > most,
    );
    return (
      spent && deny(`limits: ${spent.pattern}`, `This run's limit of ${spent.most} for "${spent.pattern}" is used up.`)
    );
  }

  /** `approvals` lists the fingerprints already approved for this call, so that the approver is not asked twice. */
  async function judge(inv: ToolInvocation, callFingerprint: string, approvals: string[]): Promise<Verdict> {
    const { name } = inv.tool;
    const repeats =
      maxRepeats && memory.countInStreak(inv, callFingerprint) > maxRepeats
        ? deny("maxRepeats", `The same call was already made ${maxRepeats} times in a row. Try something else.`)
        : undefined;

    async function ask({ label: rule, reason, expireAfterMs }: Rule): Promise<Verdict> {
      if (mode === "audit" || !approve) return { decision: "ask", rule, reason };
      if (approvals.includes(callFingerprint)) return { decision: "approved", rule };
      const { path, run, signal } = inv;
      const question = { path, name, args: snapshot(inv.args), reason, run, signal };
      inv.meta({ waitReason: reason });
      const answer = readAnswer(await askInTime(approve, expireAfterMs ? { ...question, expireAfterMs } : question));
      signal.throwIfAborted();
      if (answer.expired) return { decision: "expired", rule, reason: answer.reason ?? NOT_IN_TIME };
      if (!answer.approved) return { decision: "rejected", rule, reason: answer.reason ?? reason };
      approvals.push(callFingerprint);
      return { decision: "approved", rule, reason: answer.reason };
    }

    async function byRules(seen: string[]): Promise<Verdict> {
      for (const rule of rules) {
        try {
          const match = rule.matches(name, seen, inv);
          if (!match || !(await match)) continue;
          if (rule.effect === "deny") return { decision: "deny", rule: rule.label, reason: rule.reason };
          if (rule.effect === "allow") return repeats ?? { decision: "allow", rule: rule.label };
          // Checks `maxRepeats` and `limits` first, so that the approver is not asked about a call that cannot run.
          return repeats ?? byLimits(inv, name) ?? (await ask(rule));
        } catch (error) {
          if (error instanceof RunInterrupt) throw error;
          inv.signal.throwIfAborted();
          return { ...deny(rule.label, "It could not be checked."), error };
        }
      }
      return allow ? deny("allow", "It is not among the allowed tools.") : (repeats ?? { decision: "allow" });
    }

    let seen: string[];
    let verdict: Verdict;
    // While this call awaits `when` or `approve`, a parallel call may trigger an `after` rule. If so, judge again.
    do {
      seen = seenBefore(inv);
      verdict = await byRules(seen);
    } while (!refuses(verdict) && seenBefore(inv).length > seen.length);

    // Do not await between checking a limit and counting the call, or parallel calls could exceed the limit.
    if (!refuses(verdict)) verdict = byLimits(inv, name) ?? verdict;
    if (!refuses(verdict))
      for (const { pattern, covers } of limits) if (covers(name)) memory.countUnderLimit(inv, pattern);
    if (watched.length && (mode === "audit" || !refuses(verdict))) {
      memory.letThrough(inv, isWatched(name) ? name : undefined);
    }
    return verdict;
  }

  return { judge, memory: watched.length || limits.length || maxRepeats ? memory : undefined };
}
