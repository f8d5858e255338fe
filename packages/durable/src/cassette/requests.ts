import { type ChatInvocation, jsonSchemaOf, type Message, maskSecrets, type ToolInvocation } from "@thenajs/core";
import { digest, toJson } from "../journal/values.js";
import type { Request } from "./tape.js";

/** A copy with its secrets hidden. Only strings and cycles change, so that a masked value still has its type. */
export function masked<T>(value: T, key: unknown = "", above: unknown[] = []): T {
  if (typeof value === "string") return (isSecretKey(key) ? "[redacted]" : maskSecrets(value)) as T;
  if (typeof value !== "object" || value === null || value instanceof Date || ArrayBuffer.isView(value)) return value;
  if (above.includes(value)) return "[circular]" as T;

  const within = [...above, value];
  const part = (item: unknown, name = key) => masked(item, name, within);
  if (Array.isArray(value)) return value.map((item) => part(item)) as T;
  if (value instanceof Set) return new Set([...value].map((item) => part(item))) as T;
  if (value instanceof Map) return new Map([...value].map(([name, item]) => [part(name, ""), part(item, name)])) as T;
  const isBase64 = (name: string) => name === "data" && "mediaType" in value;
  const entries = Object.entries(value).map(([name, item]) => [name, isBase64(name) ? item : part(item, name)]);
  return Object.fromEntries(entries);
}

const isSecretKey = (key: unknown) => typeof key === "string" && !maskSecrets(`${key}: "?"`).endsWith('"?"');

const plain = <T>(value: T): T => masked(JSON.parse(toJson(value)));

const taped = new WeakMap<Message, Message>();

function tapedMessage(message: Message): Message {
  const attachments = message.attachments?.map((file) => ({ ...file, data: file.data && `#${digest(file.data)}` }));
  const copy = taped.get(message) ?? plain({ ...message, attachments });
  if (Object.isFrozen(message)) taped.set(message, copy);
  return copy;
}

export function chatRequest({ provider, messages, tools, sampling, output }: ChatInvocation): Request {
  const fields = { model: provider.model, tools, sampling, output: output ? jsonSchemaOf(output) : null };
  return { ...plain(fields), messages: messages.map(tapedMessage) };
}

export const toolRequest = ({ name, args }: ToolInvocation): Request => plain({ name, args });
