import { FatalToolError, LimitError, messageOf, RunInterrupt } from "../model/errors.js";
import { isPlainObject } from "../model/json.js";
import type { ToolOutput } from "../model/message.js";
import { show } from "../model/options.js";

const KEYS = new Set(["content", "isError", "attachments", "data", "error"]);

export function hasContent(value: unknown): value is ToolOutput {
  const output = value as ToolOutput | undefined;
  return typeof output?.content === "string" && (output.attachments === undefined || Array.isArray(output.attachments));
}

export function acceptOutput(value: unknown, plugin: string, source: string): ToolOutput {
  if (typeof value === "string") return { content: value };
  if (hasContent(value)) return value;
  const cure = "Return what next() gave you, a string, or { content, isError }.";
  throw new TypeError(`Plugin "${plugin}" returned ${show(value)} from ${source}. ${cure}`);
}

/** What a tool returned, as its result. */
export function outputOf(value: unknown, tool: string, maxChars: number): ToolOutput {
  let output: ToolOutput;
  if (typeof value === "string") output = { content: value };
  else if (isPlainObject(value) && hasContent(value) && Object.keys(value).every((key) => KEYS.has(key))) {
    output = { ...value };
  } else output = asJson(value, tool);

  let size = output.content.length;
  for (const attachment of output.attachments ?? []) size += attachment?.data?.length ?? 0;
  if (size <= maxChars) return output;
  const error = new LimitError(
    "maxToolResultChars",
    maxChars,
    `Tool "${tool}" ran, but its result of ${size} characters`,
  );
  return { content: error.message, isError: true, error };
}

function asJson(value: unknown, tool: string): ToolOutput {
  try {
    // A tool that returns nothing has done its work. Calling that an error would have the model do it again.
    const content = JSON.stringify(value ?? null, refuseCollections);
    if (content === undefined) throw new TypeError(`it is ${show(value)}`);
    return { content };
  } catch (error) {
    const content = `Tool "${tool}" ran, but its result cannot be sent as JSON: ${messageOf(error)}`;
    return { content, isError: true, error };
  }
}

function refuseCollections(_key: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) throw new TypeError(`${show(value)} would come out empty`);
  return value;
}

/** A tool's own throw is something for the model to work around. */
export function errorPolicy(error: unknown): ToolOutput {
  // A nested run that is too deep ends everything: were each level to try again, the work would be exponential.
  const tooDeep = error instanceof LimitError && error.limit === "maxDepth";
  if (error instanceof FatalToolError || error instanceof RunInterrupt || tooDeep) throw error;
  return { content: messageOf(error) || "The tool failed.", isError: true, error };
}
