// A thread as the messages that an AG-UI client would have built from its streams.
import type { AssistantMessage, Message } from "@ag-ui/client";
import { type Item, textOf } from "../threads/items.js";
import type { Turn, UserMessage } from "../threads/thread.js";
import { hashOf } from "../threads/thread-log.js";
import { activityOf, resultOf } from "./events.js";

type UrlOf = (file: string) => string;

/** A key names agents and tools, so the browser gets its hash. */
export const messageIdOf = (turnId: string, { key }: Item) => `${turnId}-${hashOf(key).slice(0, 16)}`;

export function messagesOf({ id: turnId, message }: Turn, items: Item[], urlOf: UrlOf): Message[] {
  const messages = [userMessageOf(message, urlOf)];
  let step: Required<Pick<AssistantMessage, "id" | "role" | "toolCalls">> = {
    id: turnId,
    role: "assistant",
    toolCalls: [],
  };
  const results: Message[] = [];
  for (const item of items) {
    const id = messageIdOf(turnId, item);
    if (item.type === "step" || item.type === "message") messages.push(...results.splice(0));
    if (item.type === "step") step = { id, role: "assistant", toolCalls: [] };
    else if (item.type === "message") messages.push({ id: item.id, role: "user", content: item.text });
    else if (item.type === "text" || item.type === "reasoning") {
      if (textOf(item))
        messages.push({ id, role: item.type === "text" ? "assistant" : "reasoning", content: textOf(item) });
    } else if (item.type === "tool") {
      const call = { name: item.name, arguments: JSON.stringify(item.input ?? {}) };
      if (step.toolCalls.push({ id: item.key, type: "function", function: call }) === 1) messages.push(step);
      if (item.result)
        results.push({ id: `${item.key}-result`, role: "tool", toolCallId: item.key, ...resultOf(item.result) });
    } else {
      const activity = activityOf(item, urlOf);
      if (activity) messages.push({ id, role: "activity", ...activity });
    }
  }
  return [...messages, ...results];
}

function userMessageOf({ id, parts }: UserMessage, urlOf: UrlOf): Message {
  const content = parts.flatMap((part): object[] => {
    if (part.type !== "file") return part.type === "text" ? [part] : [];
    const { mediaType: mimeType, filename, file } = part;
    const type = /^(image|audio|video)\//.exec(mimeType)?.[1] ?? "document";
    return [
      { type, source: { type: "url", value: urlOf(file), mimeType }, ...(filename && { metadata: { filename } }) },
    ];
  });
  const [only] = parts;
  return { id, role: "user", content: parts.length === 1 && only?.type === "text" ? only.text : content } as Message;
}
