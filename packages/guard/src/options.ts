import { checkOptions, is, type Untyped } from "@thenajs/core";
import { isPlain } from "./arguments.js";
import type { Decision } from "./guard.js";
import type { Approver } from "./question.js";
import type { GuardRule } from "./rules.js";

export interface GuardOptions<Data = Untyped> {
  /** Once this is given, a tool that no rule matches is denied. */
  allow?: readonly GuardRule<Data>[];
  /** Beats `ask` and `allow`. */
  deny?: readonly GuardRule<Data>[];
  /** Beats `allow`. These calls wait for `approve`. */
  ask?: readonly GuardRule<Data>[];
  approve?: Approver<Data>;
  /** The most calls in one run, for each tool pattern. */
  limits?: Readonly<Record<string, number>>;
  /** The most calls in a row that an agent may make with the same name and arguments. */
  maxRepeats?: number;
  /** `"audit"` records the decisions, and neither blocks nor asks. */
  mode?: "enforce" | "audit";
  /** Hears each decision. It is not awaited, and cannot change one. */
  onDecision?(decision: Decision<Data>): unknown;
}

// A rule that no tool name can fit, such as "deploy|drop", would look like protection and give none.
const isPattern = is.rule(
  'a tool name (letters, digits, "_" and "-") with "*" as the wildcard',
  (pattern) => typeof pattern === "string" && /^[\w*-]+$/.test(pattern),
);

const isRules = is.list(
  is.either(
    isPattern,
    is.shape({
      tool: is.required(isPattern),
      when: is.function,
      after: is.rule(
        "an array of one or more tool patterns",
        (patterns) => Array.isArray(patterns) && patterns.length > 0,
        is.list(isPattern).inner,
      ),
      reason: is.text,
    }),
  ),
);

const isLimits = is.rule(
  `a plain object in which each key is ${isPattern.expected}`,
  (limits) => isPlain(limits) && Object.keys(limits).every(isPattern.test),
  (owner, limits: object, name) => {
    const counts = Object.keys(limits).map((pattern) => [pattern, is.required(is.count)]);
    is.shape(Object.fromEntries(counts)).inner?.(owner, limits as never, name);
  },
);

export function checkGuardOptions(options: GuardOptions): void {
  checkOptions("guard()", options, {
    allow: isRules,
    deny: isRules,
    ask: isRules,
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
