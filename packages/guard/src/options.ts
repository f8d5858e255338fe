import { checkOptions, is, type Untyped } from "@thenajs/core";
import { isPlainObject } from "@thenajs/core/plugin";
import type { Approver } from "./question.js";
import type { AskRule, GuardRule } from "./rules.js";
import type { Decision } from "./verdict.js";

export interface GuardOptions<Data = Untyped> {
  /** Rules that let a call through. If this is set, even to `[]`, a call that no rule matches is denied. */
  allow?: readonly GuardRule<Data>[];
  /** Rules that refuse a call. They take priority over `ask` and `allow`. */
  deny?: readonly GuardRule<Data>[];
  /** Rules that make a call wait for `approve`. They take priority over `allow`. */
  ask?: readonly AskRule<Data>[];
  /** The approver: the human in the loop, or any function, that answers for `ask` rules. */
  approve?: Approver<Data>;
  /** The most calls in one run, for each tool pattern. */
  limits?: Readonly<Record<string, number>>;
  /** The most calls in a row that an agent may make with the same name and arguments. */
  maxRepeats?: number;
  /** `"audit"` records the decisions, and neither blocks nor asks. */
  mode?: "enforce" | "audit";
  /** Called with each decision. It is not awaited, and cannot change the decision. */
  onDecision?(decision: Decision<Data>): unknown;
}

// Rejects a pattern that no tool name can match, such as "deploy|drop". Its rule would silently never apply.
const isPattern = is.rule(
  'a tool name (letters, digits, "_" and "-") with "*" as the wildcard',
  (pattern) => typeof pattern === "string" && /^[\w*-]+$/.test(pattern),
);

const RULE_FIELDS = {
  tool: is.required(isPattern),
  when: is.function,
  after: is.rule(
    "an array of one or more tool patterns",
    (patterns) => Array.isArray(patterns) && patterns.length > 0,
    is.list(isPattern).inner,
  ),
  reason: is.text,
};

const TEN_YEARS_MS = 3650 * 86_400_000;
const isWait = is.rule(
  "whole milliseconds, from 1 to ten years",
  (ms) => is.positiveCount.test(ms) && (ms as number) <= TEN_YEARS_MS,
);

const isRules = is.list(is.either(isPattern, is.shape(RULE_FIELDS)));
const isAskRules = is.list(is.either(isPattern, is.shape({ ...RULE_FIELDS, expireAfterMs: isWait })));

const isLimits = is.rule(
  `a plain object in which each key is ${isPattern.expected}`,
  (limits) => isPlainObject(limits) && Object.keys(limits).every(isPattern.test),
  (owner, limits, name) => {
    const counts = Object.keys(limits).map((pattern) => [pattern, is.required(is.count)]);
    is.shape(Object.fromEntries(counts)).inner?.(owner, limits, name);
  },
);

export function checkGuardOptions(options: GuardOptions): void {
  checkOptions("guard()", options, {
    allow: isRules,
    deny: isRules,
    ask: isAskRules,
    approve: is.function,
    limits: isLimits,
    maxRepeats: is.positiveCount,
    mode: is.oneOf("enforce", "audit"),
    onDecision: is.function,
  });
  if (options.ask?.length && !options.approve && options.mode !== "audit") {
    throw new TypeError('guard() has "ask" rules and nobody to ask. Give it "approve", such as terminalApprover().');
  }
}
