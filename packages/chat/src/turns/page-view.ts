// The server owns the history, so it must never answer a message in another context than the one that the user sees.
import { Refusal } from "../http/refusal.js";
import type { Turn } from "../threads/thread.js";

/** A message as a page has posted it. Nothing in it is trusted. */
export interface ShownMessage {
  id?: unknown;
  role?: unknown;
}

/** What a request tells of the conversation that its page shows before the newest message. */
export interface PageView {
  before: ShownMessage[];
  /** The last user's message that the page has had. A page that has had a message, and lacks it now, has cut it. */
  seenId?: string | undefined;
  /** The page edits a message by cutting its list, and sending a new one. */
  mayCut?: boolean | undefined;
}

export const GONE =
  "The page shows messages that this thread does not have. They were deleted or replaced elsewhere, or made in the browser. Load the thread again.";
const BEHIND = "This thread has messages that the page does not show. Load the thread again.";
const OUT_OF_STEP = `${BEHIND} A page that edits by cutting its list needs transport({ cutOnEdit: true }) or ThenaAgent.`;

/** The index of each message's turn, by the message's id. */
const indexesOf = (turns: Turn[]) =>
  new Map<unknown, number>(
    turns.flatMap(({ message, sent }, index) => [message, ...sent].map(({ id }) => [id, index])),
  );

/** A page need not show the turns that its own `send()` has begun. */
const areAllSent = (turns: Turn[]) => turns.every(({ isSent }) => isSent);

/** An edit or a regeneration removes all later turns, so a page that is behind would remove what it has never shown. */
export function checkHasSeenAllAfter(turns: Turn[], { message }: Turn, { seenId }: PageView): void {
  const indexes = indexesOf(turns);
  const seen = indexes.get(seenId);
  if (seen === undefined) return;
  if (!areAllSent(turns.slice(Math.max(seen, indexes.get(message.id) ?? 0) + 1))) throw new Refusal(409, BEHIND);
}

/**
 * Works out where a message goes. `cutFrom` is the first turn that it replaces. `unsent` are the user's messages just
 * before it that never reached the thread.
 */
export function placeOf(
  turns: Turn[],
  { before, seenId, mayCut }: PageView,
  { isNew }: { isNew: boolean },
): { cutFrom?: Turn; unsent: ShownMessage[] } {
  if (!before.length && !seenId) return { unsent: [] };
  const indexes = indexesOf(turns);
  const parentAt = before.findLastIndex(({ id }) => indexes.has(id));
  const unknown = before.slice(parentAt + 1);
  const replyAt = unknown.findLastIndex(({ role }) => role === "assistant");
  const unsent = unknown.slice(replyAt + 1).filter(({ role }) => role === "user");
  if (!isNew) return { unsent };

  // A greeting that a page shows before any message of the user's does no harm. A new message may begin a deleted thread again.
  const wasDeleted = !turns.length && String(unknown[replyAt]?.id).startsWith("chat-");
  // A message with no reply may have been in that thread too, as AG-UI shows none for a turn that failed.
  if (wasDeleted) return { unsent: [] };
  if (unknown.slice(0, replyAt + 1).some(({ role }) => role === "user")) throw new Refusal(409, GONE);

  const parent = indexes.get(before[parentAt]?.id) ?? -1;
  const seen = indexes.get(seenId);
  // A page that is only behind, such as a second tab, loses nothing if its message is added at the end.
  const isBehind = seen === undefined ? (parent < 0 && !seenId) || areAllSent(turns.slice(parent + 1)) : seen <= parent;
  if (isBehind) return { unsent };
  if (mayCut && seen === turns.length - 1) return { cutFrom: turns[parent + 1] as Turn, unsent };
  throw new Refusal(409, OUT_OF_STEP);
}
