import { isPlainObject } from "../checks/json.js";
import { type Attachment, type Message, opensTurn, type ToolCall } from "../messages/message.js";
import type { ChatRequest } from "../messages/provider.js";
import { deferring } from "./deferred-tools.js";
import { digest } from "./digest.js";
import { readFile, type SentFiles, unreadableFile } from "./files.js";
import { type CallPart, type Origin, type Part, partsOf } from "./parts.js";
import { asObjectSchema, withPortableArrays } from "./tool-schema.js";

/** What a server accepts, on the points where servers differ. */
export interface Dialect {
  /**
   * Whether the server can read this file. By default it reads none. Text files are inlined, and never reach this
   * check.
   */
  reads?(attachment: Attachment): boolean;
  /** Whether a tool result may hold files. If not, they follow in a user message. */
  filesInResults?: boolean;
  /** The tool call ids that the server accepts. Any other id is replaced by a hash of nine letters and digits. */
  callId?: RegExp;
  /** Whether the server rejects its own earlier reasoning if anything before that reasoning has changed. */
  bindsReasoning?: boolean;
  /** Whether `send` passes the prompt's `toolChoice` on. If not, a request that has one fails. */
  sendsToolChoice?: boolean;
  /** Whether the server refuses a schema's `pattern` that looks ahead or behind. */
  refusesLookaround?: boolean;
  /** Whether `send` can keep a `deferred` tool from the model until the result that has it in `found`. */
  defersTools?: boolean;
}

interface Content {
  /** Never blank. */
  text: string;
  files: Attachment[];
}

export type Entry<Data = unknown> =
  | ({ role: "user" } & Content)
  | {
      role: "assistant";
      parts: Part<Data>[];
      /** The files that the model made. */
      made?: Attachment[];
    }
  | ({ role: "tool"; id: string; name: string; isError: boolean; found?: string[] } & Content);

/**
 * A request in a form that strict servers accept: the user speaks first, neither the user nor the assistant has two
 * entries in a row, and no text is blank.
 */
export interface Prompt<Data = unknown> extends Omit<ChatRequest, "messages" | "deferredTools" | "memory"> {
  system: string[];
  entries: Entry<Data>[];
}

const BLANK = "(empty)";

// Truncating text can leave half a surrogate pair, which most servers reject with a 400.
const wellFormed = (text: string) => text.replace(/\p{Cs}/gu, "\ufffd");
const isBlank = (text: string) => !/\S/.test(text);
const paragraphs = (texts: string[]) => wellFormed(texts.filter((text) => !isBlank(text)).join("\n\n"));

/**
 * Converts a request to a Prompt, with notes in place of the `refused` files. If the dialect binds reasoning, it also
 * returns the digest of the whole prompt.
 */
export function promptOf(
  { messages, deferredTools, memory, ...request }: ChatRequest,
  dialect: Dialect,
  owner: string,
  refused: Set<Attachment>,
) {
  const firstSpoken = messages.findIndex((message) => message.role !== "system");
  const head = messages.slice(0, firstSpoken < 0 ? undefined : firstSpoken);
  // Put the schema in the system prompt too. Many servers enforce a schema without ever showing it to the model.
  const format =
    request.output && `Give your final answer as JSON alone, fitting this schema: ${JSON.stringify(request.output)}`;
  const system = [...head.map((message) => message.content), format ?? ""]
    .filter((text) => !isBlank(text))
    .map(wellFormed);
  const offered = deferring({ ...request, messages, deferredTools: dialect.defersTools ? deferredTools : [] });
  const tools = offered.tools.map((tool) => ({
    ...tool,
    parameters: asObjectSchema(withPortableArrays(tool.parameters)),
  }));

  let soFar = dialect.bindsReasoning ? digest(system, tools) : undefined;
  const entries: Entry[] = [];
  const newest = messages.findLast((message) => message.role === "assistant" || opensTurn(message));
  const files: SentFiles = { answered: [], unanswered: [] };
  for (const message of messages.slice(head.length)) {
    if (message.role === "assistant") files.answered.push(...files.unanswered.splice(0));
    const content = () =>
      contentOf(message, dialect, message === newest ? undefined : { refused, sent: files.unanswered });
    const entry = entryOf(message, dialect, { owner, prompt: soFar }, content);
    if (!entry) continue;
    if (entry.role === "tool" && offered.found.has(message.toolCallId))
      entry.found = offered.found.get(message.toolCallId);
    soFar &&= digest(soFar, entry);
    // Not in the digest, which must match the one that a stored reply holds.
    if (entry.role === "assistant" && message.attachments) entry.made = message.attachments;
    entries.push(entry);
  }
  const prompt: Prompt = {
    ...request,
    system,
    tools,
    output: request.output && withPortableArrays(request.output),
    entries: alternating(filesMoved(entries, dialect)),
  };
  return { prompt, promptDigest: soFar, files };
}

function entryOf(message: Message, dialect: Dialect, origin: Origin, content: () => Content): Entry | undefined {
  if (message.role === "tool") {
    const { toolCallId = "", toolName = "", isError = false } = message;
    return {
      role: "tool",
      id: legalId(toolCallId, dialect.callId),
      name: legalName(toolName),
      isError,
      ...content(),
    };
  }
  // A later system message is sent as a user message, because many servers accept system messages only at the start.
  if (message.role !== "assistant") return { role: "user", ...content() };

  const calls = (message.toolCalls ?? []).map((call) => callOf(call, dialect));
  return assistantEntry(partsOf(message, calls, origin));
}

/** The prompt that asks the server to go on from `parts`, the reply that it has given so far. */
export function continued(prompt: Prompt, parts: Part[]): Prompt {
  const entries = [...prompt.entries];
  const last = entries.at(-1);
  const earlier = last?.role === "assistant" ? last.parts : [];
  const entry = assistantEntry([...earlier, ...parts]);
  if (last?.role === "assistant") entries.pop();
  return { ...prompt, entries: entry ? [...entries, entry] : entries };
}

function assistantEntry(all: Part[]): Entry | undefined {
  const parts = all
    .filter((part) => part.type !== "text" || !isBlank(part.text))
    .map((part) => (part.type === "text" ? { ...part, text: wellFormed(part.text) } : part));
  // Servers also reject reasoning that is not followed by text or a tool call.
  while (parts.at(-1)?.type === "reasoning") parts.pop();
  return parts.length > 0 ? { role: "assistant", parts } : undefined;
}

export const legalId = (id: string, legal = /./) => (legal.test(id) ? id : digest(id).slice(0, 9));
// The history may hold a tool name that the model invented, with characters that servers reject.
const legalName = (name: string) => name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed";

function callOf({ id, name, arguments: given = {} }: ToolCall, dialect: Dialect): CallPart {
  // Servers parse the arguments of past calls, and require a JSON object. So any other value is wrapped in an object.
  const json = JSON.stringify(isPlainObject(given) ? given : { invalidArguments: given }, (_, value) =>
    typeof value === "string" ? wellFormed(value) : value,
  );
  return { type: "call", id: legalId(id, dialect.callId), name: legalName(name), arguments: json };
}

/**
 * Only the caller's new message can still be replaced, so only its files may fail the call. Any other file stays in the
 * history, where it would fail every later call. For such a message, `kept` has the files to leave out, and collects those
 * that are sent.
 */
function contentOf(
  { content, attachments = [] }: Message,
  dialect: Dialect,
  kept: { refused: Set<Attachment>; sent: Attachment[] } | undefined,
): Content {
  const texts = [content];
  const files: Attachment[] = [];
  for (const attachment of attachments) {
    if (attachment.filename) texts.push(`(File ${JSON.stringify(attachment.filename)})`);
    const reading = readFile(attachment, (file) => dialect.reads?.(file));
    if ("text" in reading) texts.push(reading.text);
    else if ("unreadable" in reading) {
      if (!kept) throw unreadableFile(attachment, reading.unreadable, reading.cure);
      texts.push(`(A file was left out, as you cannot read ${reading.unreadable}.)`);
    } else if (kept?.refused.has(attachment)) texts.push("(A file was left out, as the server refused it.)");
    else {
      files.push(reading.file);
      kept?.sent.push(attachment);
    }
  }
  return { text: paragraphs(texts) || (files.length > 0 ? "(attached)" : BLANK), files };
}

/** Moves the files that a tool result may not hold to user messages after the last result of their batch. */
function filesMoved(entries: Entry[], { filesInResults }: Dialect): Entry[] {
  const waiting: Entry[] = [];
  return entries.flatMap((entry, index) => {
    if (entry.role !== "tool") return entry;
    // Anthropic takes only text in an error.
    const stay = entry.files.length === 0 || (filesInResults && !entry.isError);
    if (!stay) waiting.push({ role: "user", text: `The tool ${entry.name} returned these files.`, files: entry.files });
    return [stay ? entry : { ...entry, files: [] }, ...(entries[index + 1]?.role === "tool" ? [] : waiting.splice(0))];
  });
}

function alternating(entries: Entry[]): Entry[] {
  const joined: Entry[] = entries[0]?.role === "user" ? [] : [{ role: "user", text: BLANK, files: [] }];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (last?.role === "user" && entry.role === "user") {
      last.text += `\n\n${entry.text}`;
      last.files.push(...entry.files);
    } else if (last?.role === "assistant" && entry.role === "assistant") {
      last.parts.push(...entry.parts);
      if (entry.made) last.made = [...(last.made ?? []), ...entry.made];
    } else joined.push(entry);
  }
  return joined;
}
