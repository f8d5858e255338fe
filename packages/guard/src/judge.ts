import { matchTools, RunInterrupt, type ToolInvocation } from "@thenajs/core";
import { fingerprint, snapshot } from "./arguments.js";
import { memoryOf } from "./memory.js";
import type { GuardOptions } from "./options.js";
import { readAnswer } from "./question.js";
import { compileRules, type Rule } from "./rules.js";

export interface Verdict {
  /** `"ask"` is for audit mode alone, in which nobody is asked. */
  decision: "allow" | "deny" | "approved" | "rejected" | "ask";
  /** What decided, such as `deny[0]: deploy`. None if the call passed because no rule matched. */
  rule?: string | undefined;
  reason?: string | undefined;
  /** What a `when` or `approve` threw. */
  error?: unknown;
}

export const refuses = ({ decision }: Verdict) => decision === "deny" || decision === "rejected";

/** A layer may have put another tool in the place of the one that the model called. */
export const nameOf = (inv: ToolInvocation) => inv.tool?.name ?? inv.name;

export const fingerprintOf = (inv: ToolInvocation) => `${nameOf(inv)} ${fingerprint(inv.args)}`;

const deny = (rule: string | undefined, reason: string): Verdict => ({ decision: "deny", rule, reason });

/** `judge` gives the verdict on a call, and remembers the call if it goes through. */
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
    const spent = limits.find(({ pattern, most, covers }) => covers(name) && memory.placeUnder(inv, pattern) > most);
    return (
      spent && deny(`limits: ${spent.pattern}`, `This run's limit of ${spent.most} for "${spent.pattern}" is used up.`)
    );
  }

  /** `approvals` holds the fingerprints that were approved for this call. */
  async function judge(inv: ToolInvocation, print: string, approvals: string[]): Promise<Verdict> {
    const name = nameOf(inv);
    const repeats =
      maxRepeats && memory.placeInRow(inv, print) > maxRepeats
        ? deny("maxRepeats", `The same call was already made ${maxRepeats} times in a row. Try something else.`)
        : undefined;

    async function ask({ label: rule, reason }: Rule): Promise<Verdict> {
      if (mode === "audit" || !approve) return { decision: "ask", rule, reason };
      if (approvals.includes(print)) return { decision: "approved", rule };
      const { path, run, signal } = inv;
      const answer = readAnswer(await approve({ path, name, args: snapshot(inv.args), reason, run, signal }));
      signal?.throwIfAborted();
      if (!answer.approved) return { decision: "rejected", rule, reason: answer.reason ?? reason };
      approvals.push(print);
      return { decision: "approved", rule, reason: answer.reason };
    }

    async function byRules(seen: string[]): Promise<Verdict> {
      for (const rule of rules) {
        try {
          const match = rule.matches(name, seen, inv);
          if (!match || !(await match)) continue;
          if (rule.effect === "deny") return { decision: "deny", rule: rule.label, reason: rule.reason };
          if (rule.effect === "allow") return repeats ?? { decision: "allow", rule: rule.label };
          // Nobody is asked about a call that could not run anyway.
          return repeats ?? byLimits(inv, name) ?? (await ask(rule));
        } catch (error) {
          if (error instanceof RunInterrupt) throw error;
          inv.signal?.throwIfAborted();
          return { ...deny(rule.label, "It could not be checked."), error };
        }
      }
      return allow ? deny("allow", "It is not among the allowed tools.") : (repeats ?? { decision: "allow" });
    }

    let seen: string[];
    let verdict: Verdict;
    // While this call waited, another may have set off an `after`.
    do {
      seen = seenBefore(inv);
      verdict = await byRules(seen);
    } while (!refuses(verdict) && seenBefore(inv).length > seen.length);

    // Nothing is awaited from the check to the count, so a limit is exact in a parallel batch.
    if (!refuses(verdict)) verdict = byLimits(inv, name) ?? verdict;
    if (!refuses(verdict)) for (const { pattern, covers } of limits) if (covers(name)) memory.countUnder(inv, pattern);
    if (watched.length && (mode === "audit" || !refuses(verdict))) {
      memory.letThrough(inv, isWatched(name) ? name : undefined);
    }
    return verdict;
  }

  return { judge, memory: watched.length || limits.length || maxRepeats ? memory : undefined };
}
