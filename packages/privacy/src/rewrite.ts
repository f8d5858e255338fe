import type { Attachment, Message, ToolCall } from "@thenajs/core";
import { isPlainObject } from "@thenajs/core/plugin";
import { rewriteAttachment } from "./attachment.js";
import type { Change, Work } from "./work.js";

/** A copy of a message, with every text that a model reads changed. */
export function* rewriteMessage(message: Message, change: Change, changeReasoning = change): Work<Message> {
  const { content, reasoning, toolCalls, attachments } = message;
  const copy = { ...message };
  if (reasoning) copy.reasoning = yield* changeReasoning(reasoning);
  copy.content = yield* change(content);
  if (toolCalls) {
    const calls: ToolCall[] = [];
    for (const call of toolCalls) {
      const changed = new Map<string, string>();
      for (const text of stringsIn(call.arguments)) changed.set(text, yield* change(text));
      calls.push({ ...call, arguments: rewriteJson(call.arguments, (text) => changed.get(text) as string) });
    }
    copy.toolCalls = calls;
  }
  if (attachments) {
    const files: Attachment[] = [];
    for (const attachment of attachments) files.push(yield* rewriteAttachment(attachment, change));
    copy.attachments = files;
  }
  return Object.freeze(copy);
}

/** Changes every string in a JSON value, keys included. */
export function rewriteJson(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => rewriteJson(item, change));
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), rewriteJson(item, change)]));
}

export function stringsIn(value: unknown): string[] {
  const strings = new Set<string>();
  rewriteJson(value, (text) => {
    strings.add(text);
    return text;
  });
  return [...strings];
}
