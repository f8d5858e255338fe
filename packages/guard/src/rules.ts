import { matchTools, type ToolInvocation, type Untyped } from "@thenajs/core";
import type { ToolPattern } from "@thenajs/core/plugin";

/** A tool pattern, alone or with conditions that must all hold. */
export type GuardRule<Data = Untyped> =
  | string
  | {
      tool: string;
      when?(inv: ToolInvocation<Data>): boolean | Promise<boolean>;
      /** Matches only once one of these tools has been let through in this conversation. */
      after?: readonly string[];
      /** Shown to the model if the rule denies a call, and to the approver if the rule asks. */
      reason?: string;
    };

/** A rule that asks. With `expireAfterMs`, a call that nobody has answered by then does not run. */
export type AskRule<Data = Untyped> = string | (Exclude<GuardRule<Data>, string> & { expireAfterMs?: number });

const BY_STRENGTH = ["deny", "ask", "allow"] as const;
type Effect = (typeof BY_STRENGTH)[number];

export interface Rule {
  effect: Effect;
  /** Names the rule in a verdict, such as `deny[0]: deploy`. */
  label: string;
  reason: string | undefined;
  expireAfterMs: number | undefined;
  /** `seen` lists the watched tools that were let through before this call. */
  matches(name: string, seen: readonly string[], inv: ToolInvocation): boolean | Promise<boolean>;
}

type RuleLists = Partial<Record<Effect, readonly AskRule[]>>;

/** Every tool pattern in the guard's options. `isConditional` marks that of a rule with `when` or `after`. */
export function patternsOf(options: RuleLists & { limits?: object }): (ToolPattern & { isConditional?: boolean })[] {
  const inRules = BY_STRENGTH.flatMap((effect) =>
    (options[effect] ?? []).flatMap((written, index) => {
      const { tool, when, after = [] } = typeof written === "string" ? { tool: written } : written;
      const option = `${effect}[${index}]`;
      return [
        { option, pattern: tool, isConditional: Boolean(when || after.length) },
        ...after.map((pattern) => ({ option: `${option}.after`, pattern })),
      ];
    }),
  );
  return [...inRules, ...Object.keys(options.limits ?? {}).map((pattern) => ({ option: "limits", pattern }))];
}

/** Orders the rules deny, ask, allow, so that the first match decides. `watched` lists every pattern in an `after`. */
export function compileRules(lists: RuleLists) {
  const watched: string[] = [];
  const rules = BY_STRENGTH.flatMap((effect) =>
    (lists[effect] ?? []).map((written, index): Rule => {
      const rule = typeof written === "string" ? { tool: written } : written;
      const isTool = matchTools([rule.tool]);
      const isTrigger = rule.after && matchTools(rule.after);
      watched.push(...(rule.after ?? []));
      return {
        effect,
        label: `${effect}[${index}]: ${rule.tool}`,
        reason: rule.reason,
        expireAfterMs: rule.expireAfterMs,
        matches: (name, seen, inv) =>
          isTool(name) && (!isTrigger || seen.some(isTrigger)) && (!rule.when || rule.when(inv)),
      };
    }),
  );
  return { rules, watched };
}
