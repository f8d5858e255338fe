// 6b0c833 kept a thread as one JSON document, under a hash of its owner and id. Durable's importer moves that document
// unchanged into the log `thread:<hash>`.
import type { Item } from "../threads/items.js";
import type { Delta } from "../threads/state-delta.js";
import type { Ending } from "../threads/thread.js";
import { type Address, hashOf } from "../threads/thread-log.js";

export interface OldMessage {
  id: string;
  parts: ({ type: "text"; text: string } | { type: "file"; mediaType: string; url: string; filename?: string })[];
}

export interface OldTurn extends Omit<Ending, "status"> {
  status: Ending["status"] | "queued";
  number: number;
  message: OldMessage;
  sent: OldMessage[];
  items: Item[];
  delta?: { keys: [string, Delta | null][] };
  attempts: number;
}

export interface OldThread {
  id: string;
  count: number;
  updatedAt: number;
  turns: OldTurn[];
  leftovers?: number[];
}

export const oldKeyOf = ({ owner, id }: Address) => `thread:${hashOf(owner, id)}`;
export const oldListingOf = (owner: string) => `threads:${hashOf(owner)}`;

/** The id of a turn's run is this prefix and the turn's number. */
export const runPrefixOf = (oldKey: string) => `chat-${oldKey.slice("thread:".length)}-`;

const isWhole = ({ message, sent, items }: OldTurn) => [message.parts, sent, items].every(Array.isArray);

/** Throws a SyntaxError if the document is damaged. */
export function parseOldThread(key: string, text = ""): OldThread {
  try {
    const thread: OldThread = JSON.parse(text.trim());
    if (thread.turns.every(isWhole)) return thread;
  } catch {}
  throw new SyntaxError(`Thread ${key} is damaged in the store. Restore it from a backup, or delete it.`);
}
