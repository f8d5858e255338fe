// What a model call asked for, whether a provider got the request or a plugin answered it.
import type { Message } from "@thenajs/core";
import { isMessage } from "./data.js";
import type { RunNode } from "./tree.js";

const MAX_MESSAGE_NUMBER = 10_000_000;

export type Range = [from: number, to: number];

export interface Request {
  wasSent: boolean;
  /** The request's messages in order, as ranges of the keys of `messages`. */
  ranges: Range[];
  messages: Map<number, Message>;
  tools: unknown;
  /** The definitions of the tools. Missing if any is not known, as in an older report or one without content. */
  toolSpecs: unknown[] | undefined;
  /** Missing in an older report. */
  toolChoice: unknown;
  sampling: unknown;
}

/** Core describes an unsent request with the same keys as a sent one, but numbers its messages apart. */
function sourceOf({ data, run }: RunNode) {
  const wasSent = !data.unsent;
  const fields = (wasSent ? data : data.unsent) as RunNode["data"];
  return { wasSent, fields, messages: wasSent ? run.messages : run.unsentMessages };
}

export function requestOf(node: RunNode): Request | undefined {
  const { wasSent, fields, messages } = sourceOf(node);
  const { prompt, tools, sampling } = fields;
  if (node.kind !== "chat" || !Array.isArray(prompt)) return undefined;
  const ranges = prompt.filter(
    (range) => Array.isArray(range) && range[0] >= 0 && range[0] < range[1] && range[1] <= MAX_MESSAGE_NUMBER,
  );
  const specs = Array.isArray(fields.toolSpecs)
    ? fields.toolSpecs.map((key) => node.run.toolSpecs.get(String(key)))
    : undefined;
  const toolSpecs = specs?.includes(undefined) ? undefined : specs;
  return { wasSent, ranges, messages, tools, toolSpecs, toolChoice: specs && (fields.toolChoice ?? "auto"), sampling };
}

/** The messages that this call is the first of its run to carry, with their numbers. */
export function newMessagesOf(node: RunNode): [number, Message][] {
  const { newMessages, newMessagesFrom } = sourceOf(node).fields;
  if (!Array.isArray(newMessages) || typeof newMessagesFrom !== "number") return [];
  return newMessages.flatMap((message, index) => (isMessage(message) ? [[newMessagesFrom + index, message]] : []));
}

/** Keeps the messages and the tool definitions that later calls give only by number. */
export function keepNumbered(node: RunNode): void {
  const { messages, fields } = sourceOf(node);
  for (const [number, spec] of Object.entries(fields.newToolSpecs ?? {})) node.run.toolSpecs.set(number, spec);
  for (const [number, message] of newMessagesOf(node)) messages.set(number, message);
}

/** A message is missing if the call that carried it has not ended, or if the report has no content. */
export function messagesOf({ ranges, messages }: Request): (Message | undefined)[] {
  return ranges.flatMap(([from, to]) => Array.from({ length: to - from }, (_, index) => messages.get(from + index)));
}

/** The messages of `handle.send()` that this call is the first to read. Any before the last reply were read earlier. */
export function deliveredTo(node: RunNode): Message[] {
  const messages = newMessagesOf(node).map(([, message]) => message);
  return messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1).filter(({ sent }) => sent);
}
