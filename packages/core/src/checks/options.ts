/** What an option may be. */
export interface Rule {
  /** Ends the sentence "… must be …". */
  expected: string;
  test(value: unknown): boolean;
  required?: boolean;
  /** Checks the inside of a value that passed `test`. */
  inner?(owner: string, value: never, name: string): void;
}

type Rules = Record<string, Rule>;

const rule = (expected: string, test: Rule["test"], inner?: Rule["inner"]): Rule => ({ expected, test, inner });
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const whole = (least: number, most: number) => (value: unknown) =>
  Number.isInteger(value) && (value as number) >= least && (value as number) <= most;

/** The rules that `checkOptions` takes. An option may be left out unless it is `is.required(…)`. */
export const is = {
  rule,
  anything: rule("anything", () => true),
  string: rule("a string", (value) => typeof value === "string"),
  text: rule("a string that is not empty", (value) => typeof value === "string" && value.trim() !== ""),
  boolean: rule("true or false", (value) => typeof value === "boolean"),
  function: rule("a function", (value) => typeof value === "function"),
  object: rule("an object", isObject),
  count: rule("a whole number, 0 or more", whole(0, Infinity)),
  positiveCount: rule("a whole number, 1 or more", whole(1, Infinity)),
  amount: rule("a number, 0 or more", (value) => Number.isFinite(value) && (value as number) >= 0),
  /** A delay that a timer can hold: a longer one would fire at once. */
  delay: rule("whole milliseconds, from 0 to 2147483647", whole(0, 2 ** 31 - 1)),
  // Node 20 takes fifteen times as long to add a field after a spread, and many calls make their rules afresh.
  required: (base: Rule): Rule => Object.assign({}, base, { required: true }),
  oneOf: (...values: unknown[]): Rule => rule(values.map(show).join(" or "), (value) => values.includes(value)),
  either: (...rules: Rule[]): Rule =>
    rule(
      rules.map((one) => one.expected).join(", or "),
      (value) => rules.some((one) => one.test(value)),
      (owner, value, name) => rules.find((one) => one.test(value))?.inner?.(owner, value, name),
    ),
  list: (item: Rule): Rule =>
    rule("an array", Array.isArray, (owner, values: unknown[], name) => {
      for (const [index, value] of values.entries()) checkValue(owner, value, `${name}[${index}]`, item);
    }),
  /** An object with these keys and no others. */
  shape: (rules: Rules): Rule =>
    rule("an object", isObject, (owner, value, name) => checkKeys(owner, value, `${name}.`, rules)),
  /** An object with these keys, and any others. */
  thatHas: (expected: string, rules: Rules): Rule =>
    rule(expected, isObject, (owner, value, name) => checkValues(owner, value, `${name}.`, rules)),
};

/**
 * Throws a `TypeError` that names the owner, the option and what it must be. Unknown keys are errors too.
 *
 * @example
 * checkOptions("quota()", options, { maxUsd: is.required(is.amount), tools: is.list(is.text) });
 */
export function checkOptions(owner: string, options: unknown, rules: Record<string, Rule>): void {
  if (!isObject(options)) {
    throw new TypeError(`${owner} takes an object ({ ${Object.keys(rules).join(", ")} }), but got ${show(options)}.`);
  }
  checkKeys(owner, options, "", rules);
}

function checkKeys(owner: string, options: Record<string, unknown>, prefix: string, rules: Rules): void {
  for (const key in options) {
    if (Object.hasOwn(rules, key)) continue;
    throw new TypeError(`${owner} has no option "${prefix}${key}". Use one of: ${Object.keys(rules).join(", ")}.`);
  }
  checkValues(owner, options, prefix, rules);
}

function checkValues(owner: string, options: Record<string, unknown>, prefix: string, rules: Rules): void {
  for (const key in rules) {
    const wanted = rules[key] as Rule;
    if (options[key] !== undefined || wanted.required) checkValue(owner, options[key], prefix + key, wanted);
  }
}

export function checkValue(owner: string, value: unknown, name: string, wanted: Rule): void {
  if (!wanted.test(value))
    throw new TypeError(`${owner}: "${name}" must be ${wanted.expected}, but is ${show(value)}.`);
  wanted.inner?.(owner, value as never, name);
}

/** A value, for an error message. Only short strings are quoted, as a long one may be a key or a prompt. */
export function show(value: unknown): string {
  if (typeof value === "string") return value.length > 19 ? "a string" : JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  const kind = value.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind === "Object" || kind === "Array" ? kind.toLowerCase() : kind}`;
}
