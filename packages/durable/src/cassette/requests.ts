import { type ChatInvocation, jsonSchemaOf, type Message, type ToolInvocation } from "@thenajs/core";
import { digest, toJson } from "../journal/values.js";
import type { Mask } from "./mask.js";
import type { Request } from "./tape.js";

/** Turns invocations into what a tape keeps of them. */
export function requestsWith(masked: Mask) {
  const plain = <T>(value: T): T => masked(JSON.parse(toJson(value)));
  const taped = new WeakMap<Message, Message>();

  function tapedMessage(message: Message): Message {
    const known = taped.get(message);
    if (known) return known;
    const attachments = message.attachments?.map((file) => ({ ...file, data: file.data && `#${digest(file.data)}` }));
    const copy = plain({ ...message, attachments });
    if (Object.isFrozen(message)) taped.set(message, copy);
    return copy;
  }

  return {
    chatRequest({ provider, messages, tools, sampling, output }: ChatInvocation): Request {
      const fields = { model: provider.model, tools, sampling, output: output ? jsonSchemaOf(output) : null };
      return { ...plain(fields), messages: messages.map(tapedMessage) };
    },
    toolRequest: ({ name, args }: ToolInvocation): Request => plain({ name, args }),
  };
}
