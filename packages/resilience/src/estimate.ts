import type { Attachment, ChatRequest, JsonSchema, Message } from "@thenajs/core";

export const CHARS_PER_TOKEN = 4;

/** About what a large image or a page of a PDF takes. */
const PAGE_TOKENS = 1_600;

/** A file's tokens, as the characters of text that would take as many. Only for text is the size a good guide. */
function lengthOfFile({ mediaType, data }: Attachment): number {
  const page = PAGE_TOKENS * CHARS_PER_TOKEN;
  if (data === undefined || /^image\//i.test(mediaType)) return page;
  const bytes = Math.ceil(data.length * 0.75);
  if (/^(audio|video)\//i.test(mediaType)) return Math.max(page, bytes / 100);
  return /^application\/pdf/i.test(mediaType) ? Math.max(page, bytes / 10) : bytes;
}

/** For the last message of each earlier request: its index, and the characters in that whole request. */
const measured = new WeakMap<Message, { index: number; chars: number }>();
const schemaLengths = new WeakMap<JsonSchema, number>();

/** Measures only the messages added since the last request, so that the work does not grow with the history. */
function lengthOfHistory(messages: Message[]): number {
  const lastMeasured = messages.findLastIndex((message, index) => measured.get(message)?.index === index);
  const known = messages[lastMeasured];
  let chars = (known && measured.get(known)?.chars) ?? 0;
  for (const { content, toolCalls, attachments = [] } of messages.slice(lastMeasured + 1)) {
    chars += content.length + (toolCalls ? JSON.stringify(toolCalls).length : 0);
    for (const file of attachments) chars += lengthOfFile(file);
  }
  const last = messages.at(-1);
  if (last) measured.set(last, { index: messages.length - 1, chars });
  return chars;
}

function lengthOfSchema(schema: JsonSchema): number {
  const length = schemaLengths.get(schema) ?? JSON.stringify(schema).length;
  schemaLengths.set(schema, length);
  return length;
}

/** Estimates a request's tokens. The result is never 0, which would let a call through after the limit is used up. */
export function estimateTokens({ messages, tools }: Pick<ChatRequest, "messages" | "tools">): number {
  let chars = 1 + lengthOfHistory(messages);
  for (const { description, parameters, deferred } of tools)
    if (!deferred) chars += description.length + lengthOfSchema(parameters);
  return Math.ceil(chars / CHARS_PER_TOKEN);
}
