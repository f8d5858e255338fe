import type { ChatInvocation, JsonSchema, Message } from "@thenajs/core";

const CHARS_PER_TOKEN = 4;

/** For the message that ended a request: its place there, and the length of all up to it. */
const measured = new WeakMap<Message, { index: number; chars: number }>();
const schemaLengths = new WeakMap<JsonSchema, number>();

/** Reads back only as far as the last request went, so that a call costs no more late in a run than early. */
function lengthOfHistory(messages: Message[]): number {
  let chars = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    const message = messages[index] as Message;
    const known = measured.get(message);
    if (known?.index === index) {
      chars += known.chars;
      break;
    }
    chars += message.content.length + (message.toolCalls ? JSON.stringify(message.toolCalls).length : 0);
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

/** About how many tokens a request's text has. Never 0, which would fit in a minute that is used up. */
export function estimateTokens({ messages, tools }: ChatInvocation): number {
  let chars = 1 + lengthOfHistory(messages);
  for (const { description, parameters } of tools) chars += description.length + lengthOfSchema(parameters);
  return Math.ceil(chars / CHARS_PER_TOKEN);
}
