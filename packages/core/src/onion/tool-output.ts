import { FatalToolError, LimitError, messageOf, RunInterrupt } from "../model/errors.js";
import { isPlainObject } from "../model/json.js";
import { isAttachment, type ToolOutput } from "../model/message.js";
import { show } from "../model/options.js";

const KEYS = new Set(["content", "isError", "attachments", "data", "error"]);

export function hasContent(value: unknown): value is ToolOutput {
  const output = value as ToolOutput | undefined;
  if (typeof output?.content !== "string") return false;
  const { attachments } = output;
  return attachments === undefined || (Array.isArray(attachments) && attachments.every(isAttachment.test));
}

export function acceptOutput(value: unknown, plugin: string, source: string): ToolOutput {
  if (typeof value === "string") return { content: value };
  if (hasContent(value)) return value;
  const cure =
    typeof (value as ToolOutput | undefined)?.content === "string"
      ? `Each of its attachments must be ${isAttachment.expected}.`
      : "Return what next() gave you, a string, or { content, isError }.";
  throw new TypeError(`Plugin "${plugin}" returned ${show(value)} from ${source}. ${cure}`);
}

/** What a tool returned, as its result. */
export function outputOf(value: unknown, tool: string): ToolOutput {
  if (typeof value === "string") return { content: value };
  if (!isPlainObject(value) || typeof value.content !== "string") return asJson(value, tool);
  if (!Object.keys(value).every((key) => KEYS.has(key))) return asJson(value, tool);
  if (hasContent(value)) return { ...value };
  // A mail with a list of file names has the same keys, and is meant as data.
  const meantAsFiles = Array.isArray(value.attachments) && value.attachments.some((one) => one?.mediaType);
  if (!meantAsFiles) return asJson(value, tool);
  return failed(new TypeError(`Tool "${tool}" ran, but each of its attachments must be ${isAttachment.expected}.`));
}

export function withinLimit(output: ToolOutput, tool: string, maxChars: number): ToolOutput {
  let size = output.content.length;
  if (output.attachments) for (const attachment of output.attachments) size += attachment.data?.length ?? 0;
  if (size <= maxChars) return output;
  const what = `Tool "${tool}" ran, but its ${output.isError ? "error" : "result"} of ${size} characters`;
  return failed(new LimitError("maxToolResultChars", maxChars, what));
}

const failed = (error: Error): ToolOutput => ({ content: error.message, isError: true, error });

function asJson(value: unknown, tool: string): ToolOutput {
  try {
    // A tool that returns nothing has done its work. Calling that an error would have the model do it again.
    const content = JSON.stringify(value ?? null, loseNothing);
    if (content === undefined) throw new TypeError(`it is ${show(value)}`);
    return { content };
  } catch (error) {
    const content = `Tool "${tool}" ran, but its result cannot be sent as JSON: ${messageOf(error)}`;
    return { content, isError: true, error };
  }
}

/** JSON would write `{}` for an error, a `Map`, a promise, a `Response` or a generator, and the model would believe it. */
function loseNothing(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Error) return { name: value.name, message: value.message };
  const kind = (value as Map<never, never>)[Symbol.toStringTag];
  if (kind && Object.keys(value).length === 0) throw new TypeError(`its ${kind} would come out empty`);
  return value;
}

/** A tool's own throw is something for the model to work around. */
export function errorPolicy(error: unknown): ToolOutput {
  // A nested run that is too deep ends everything: were each level to try again, the work would be exponential.
  const tooDeep = error instanceof LimitError && error.limit === "maxDepth";
  if (error instanceof FatalToolError || error instanceof RunInterrupt || tooDeep) throw error;
  return { content: messageOf(error) || "The tool failed.", isError: true, error };
}
