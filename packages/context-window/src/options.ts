import type { WindowInvocation } from "./invocation.js";

/** No option has a default. Inside `app.use()` or a plugin, `Invocation` is inferred as core's `ChatInvocation`. */
export interface ContextWindowOptions<Invocation extends WindowInvocation = WindowInvocation> {
  /** The most messages to send after the leading system messages. */
  maxTurns?: number;
  /** The most characters in those messages, tool-call arguments included. */
  maxChars?: number;
  /** The most characters of one tool result. A longer result keeps its start and its end. */
  maxCharsPerTool?: number;
  /** The most tokens in the whole request, system messages and schemas included. It needs `countTokens`. */
  maxTokens?: number;
  countTokens?: (text: string) => number;
  /**
   * When a limit is reached, cuts down to this fraction of it, and holds that cut until a limit is reached again.
   * Requests then keep the same start, so the provider's prompt cache stays useful.
   */
  trimTo?: number;
  /** Text that is sent in place of the dropped messages, to tell the model that history is missing. */
  notice?: string;
  /** Writes a summary that replaces both the newly `dropped` messages and the `previous` summary. See `summarizeWith`. */
  summarize?: (
    cut: { dropped: Invocation["messages"]; previous: string | undefined },
    inv: Invocation,
  ) => string | Promise<string>;
}

type Rule = [expected: string, test: (value: unknown) => boolean];

const count: Rule = [
  "a whole number, 1 or more",
  (value) => typeof value === "number" && Number.isInteger(value) && value > 0,
];
const callback: Rule = ["a function", (value) => typeof value === "function"];

const RULES = new Map<string, Rule>([
  ["maxTurns", count],
  ["maxChars", count],
  ["maxCharsPerTool", count],
  ["maxTokens", count],
  ["countTokens", callback],
  ["trimTo", ["a fraction above 0 and up to 1", (value) => typeof value === "number" && value > 0 && value <= 1]],
  ["notice", ["a string that is not empty", (value) => typeof value === "string" && value.trim() !== ""]],
  ["summarize", callback],
]);

export function checkOptions(options: Omit<ContextWindowOptions, "summarize">): void {
  const names = [...RULES.keys()].join(", ");
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(`contextWindow() takes an object ({ ${names} }), but got ${show(options)}.`);
  }
  for (const [name, value] of Object.entries(options)) {
    const rule = RULES.get(name);
    if (!rule) throw new TypeError(`contextWindow() has no option "${name}". Use one of: ${names}.`);
    const [expected, test] = rule;
    if (value === undefined || test(value)) continue;
    throw new TypeError(`contextWindow(): "${name}" must be ${expected}, but is ${show(value)}.`);
  }
  if (options.maxTokens && !options.countTokens) {
    throw new TypeError(
      `contextWindow(): "maxTokens" needs "countTokens". Pass your model's tokenizer, or use "maxChars".`,
    );
  }
}

export function show(value: unknown): string {
  if (typeof value === "string") return value.length > 19 ? "a string" : JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (value instanceof Promise) return "a promise";
  if (Array.isArray(value)) return "an array";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}
