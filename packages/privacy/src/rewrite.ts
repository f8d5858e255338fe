import { isUtf8 } from "node:buffer";
import type { Attachment, Message } from "@thenajs/core";
import { isPlainObject } from "@thenajs/core/plugin";

type Change = (text: string) => string;

const TEXT_TYPE = /^text\/|[/+-](?:json|ndjson|xml|yaml|csv|sql|rfc822)\s*(?:;|$)/i;

/** A copy of a message, with every text that a model reads changed. */
export function rewriteMessage(message: Message, change: Change, changeReasoning = change): Message {
  const { content, reasoning, toolCalls, attachments } = message;
  const copy = { ...message };
  if (reasoning) copy.reasoning = changeReasoning(reasoning);
  copy.content = change(content);
  if (toolCalls)
    copy.toolCalls = toolCalls.map((call) => ({ ...call, arguments: rewriteJson(call.arguments, change) }));
  if (attachments) copy.attachments = attachments.map((attachment) => rewriteAttachment(attachment, change));
  return Object.freeze(copy);
}

/** Changes every string in a JSON value, keys included. */
export function rewriteJson(value: unknown, change: Change): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => rewriteJson(item, change));
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), rewriteJson(item, change)]));
}

function rewriteAttachment(given: Attachment, change: Change): Attachment {
  const attachment = given.filename ? { ...given, filename: change(given.filename) } : given;
  if (!attachment.data || !TEXT_TYPE.test(attachment.mediaType)) return attachment;
  const bytes = Buffer.from(attachment.data, "base64");
  // Spreadsheets save CSV as UTF-16 or in a code page. Latin-1 reads any byte, and writes it back as it was.
  const isUtf16 = bytes[0] === 0xff && bytes[1] === 0xfe;
  const encoding = isUtf16 ? "utf16le" : isUtf8(bytes) ? "utf8" : "latin1";
  return { ...attachment, data: Buffer.from(change(bytes.toString(encoding)), encoding).toString("base64") };
}
