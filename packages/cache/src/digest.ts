import { createHash } from "node:crypto";
import type { Message } from "@thenajs/core";
import { isDeeplyFrozen, isJson, sortedJson } from "./json.js";

// Each function here gives `undefined` for what is not plain JSON, as no hash could tell two such values apart.
type Digest = string | undefined;

const sha256 = (text: string) => createHash("sha256").update(text).digest("base64url");

export const digest = (value: unknown): Digest => (isJson(value) ? sha256(sortedJson(value)) : undefined);

export const combine = (digests: Digest[]): Digest =>
  digests.includes(undefined) ? undefined : sha256(digests.join());

/** The digests of what can never change, by identity. */
const known = new WeakMap<object, string>();

/** The digest of `value`, or of the part of it that counts. A frozen value is hashed only once. */
export function digestOnce<Value extends object>(value: Value, part?: (value: Value) => unknown): Digest {
  let result = known.get(value);
  if (result) return result;
  result = digest(part ? part(value) : value);
  if (result && isDeeplyFrozen(value)) known.set(value, result);
  return result;
}

const BLOCK_LENGTH = 32;

/** Blocks of frozen messages, each under its last one. */
const blocks = new WeakMap<Message, { messages: Message[]; digest: string }>();

/**
 * Hashes a conversation in blocks, so that a long one costs a look-up per block and not per message. A window that
 * slides moves the blocks' borders, but each message ends one block at most, so that work too is done only once.
 */
export function digestMessages(messages: Message[]): Digest {
  const digests: Digest[] = [];
  let end = 0;
  for (let start = 0; start < messages.length; start = end) {
    end = Math.min(start + BLOCK_LENGTH, messages.length);
    while (messages[end]?.role === "tool") end++;
    digests.push(knownBlock(messages, start, end) ?? digestBlock(messages.slice(start, end)));
  }
  return combine(digests);
}

function knownBlock(messages: Message[], start: number, end: number): Digest {
  const block = blocks.get(messages[end - 1] as Message);
  if (block?.messages.length !== end - start) return undefined;
  for (let at = start; at < end; at++) if (block.messages[at - start] !== messages[at]) return undefined;
  return block.digest;
}

/** Call ids are random, so a result names its call by that call's place in the block. */
function digestBlock(messages: Message[]): Digest {
  const places = new Map<string | undefined, number>();
  let calls = 0;
  const result = combine(
    messages.map((message) => {
      const own = digestOnce(message, withoutIds);
      for (const { id } of message.toolCalls ?? []) places.set(id, calls++);
      return own && message.role === "tool" ? `${own} ${places.get(message.toolCallId)}` : own;
    }),
  );
  if (result && messages.length >= BLOCK_LENGTH && messages.every((message) => known.has(message))) {
    blocks.set(messages.at(-1) as Message, { messages, digest: result });
  }
  return result;
}

const withoutIds = (message: Message) => ({
  ...message,
  toolCallId: undefined,
  toolCalls: message.toolCalls?.map((call) => ({ ...call, id: undefined })),
});
