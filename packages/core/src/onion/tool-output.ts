import { isPlainObject } from "../checks/json.js";
import { show } from "../checks/options.js";
import { endsRun, LimitError, messageOf } from "../messages/errors.js";
import { isAttachment, type ToolOutput } from "../messages/message.js";
import { maskSecrets } from "../observe/mask.js";

const KEYS = new Set(["content", "isError", "isJson", "attachments", "data", "error", "outcomeUnknown"]);

export function isToolOutput(value: unknown): value is ToolOutput {
  const output = value as ToolOutput | undefined;
  if (typeof output?.content !== "string") return false;
  const { attachments } = output;
  return attachments === undefined || (Array.isArray(attachments) && attachments.every(isAttachment.test));
}

export function acceptOutput(value: unknown, plugin: string, source: string): ToolOutput {
  if (typeof value === "string") return { content: value };
  if (isToolOutput(value)) return value;
  const cure =
    typeof (value as ToolOutput | undefined)?.content === "string"
      ? `Each of its attachments must be ${isAttachment.expected}.`
      : "Return what next() gave you, a string, or { content, isError }.";
  throw new TypeError(`Plugin "${plugin}" returned ${show(value)} from ${source}. ${cure}`);
}

/** Turns whatever a tool returned into its result. An object that is no `ToolOutput` is sent as JSON. */
export function resultOf(value: unknown, tool: string): ToolOutput {
  if (typeof value === "string") return { content: value };
  if (!isPlainObject(value) || typeof value.content !== "string") return asJson(value, tool);
  if (!Object.keys(value).every((key) => KEYS.has(key))) return asJson(value, tool);
  if (isToolOutput(value)) return onlyAnError(value) ? withErrorAsText(value) : { ...value };
  // An e-mail such as `{ content, attachments: ["a.pdf"] }` has the keys of a ToolOutput, but is meant as plain data.
  const meantAsFiles = Array.isArray(value.attachments) && value.attachments.some((one) => one?.mediaType);
  if (!meantAsFiles) return asJson(value, tool);
  return failed(new TypeError(`Tool "${tool}" ran, but each of its attachments must be ${isAttachment.expected}.`));
}

/** The model never sees `error`, so `{ content: "", error }` would look like a success with no text. */
const onlyAnError = ({ content, isError, error }: ToolOutput) =>
  Boolean(error) && !content.trim() && isError === undefined;

/** An error often quotes a connection string or a header. The model would repeat it, and the history would keep it. */
const shownError = (error: unknown) => maskSecrets(messageOf(error));

const withErrorAsText = (output: ToolOutput) => ({ ...output, content: shownError(output.error), isError: true });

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
    if (value instanceof Uint8Array) return { content: textIn(value) };
    // A tool that returns nothing has done its work. Calling that an error would have the model do it again.
    const content = JSON.stringify(value ?? null, loseNothing);
    if (content === undefined) throw new TypeError(`it is ${show(value)}`);
    return { content, isJson: true };
  } catch (error) {
    const content = `Tool "${tool}" ran, but its result cannot be sent as JSON: ${messageOf(error)}`;
    return { content, isError: true, error };
  }
}

/** A tool may return a file as it has read it. As JSON, that would be a list of numbers. */
function textIn(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new TypeError("it has bytes that are no UTF-8 text. Return a file in { content, attachments }");
  }
}

const MAX_HEX_BYTES = 64;

/** A row of a database may have a binary id, flag or thumbnail, which must not cost the model the rest of the row. */
function fieldOf(bytes: Uint8Array): string {
  const text = new TextDecoder().decode(bytes);
  if (!/[^\P{Cc}\s]|\uFFFD/u.test(text)) return text;
  if (bytes.length > MAX_HEX_BYTES) return `(${bytes.length} bytes that are no text were left out)`;
  return `0x${Buffer.from(bytes).toString("hex")}`;
}

/** A JSON replacer. Without it an error, `Map`, promise, `Response` or generator would reach the model as `{}`. */
function loseNothing(this: Record<string, unknown>, key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  // `value` is what a Buffer's `toJSON` has made of it.
  const given = this[key];
  if (given instanceof Uint8Array) return fieldOf(given);
  if (value instanceof Error) return { name: value.name, message: maskSecrets(value.message) };
  const kind = (value as Map<never, never>)[Symbol.toStringTag];
  if (kind && Object.keys(value).length === 0) throw new TypeError(`its ${kind} would come out empty`);
  return value;
}

/** Turns what a tool threw into an error result that the model can work around. Rethrows what must end the run. */
export function errorResultOf(error: unknown): ToolOutput {
  if (endsRun(error)) throw error;
  const output: ToolOutput = { content: shownError(error) || "The tool failed.", isError: true, error };
  return Object(error).outcomeUnknown === true ? { ...output, outcomeUnknown: true } : output;
}
