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
const OUT_OF_STEP =
  "This thread has messages that the page does not show. Load the thread again. A page that edits by cutting its list needs transport({ cutOnEdit: true }) or ThenaAgent.";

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
  const indexes = new Map<unknown, number>();
  for (const [index, turn] of turns.entries())
    for (const { id } of [turn.message, ...turn.sent]) indexes.set(id, index);

  const parentAt = before.findLastIndex(({ id }) => indexes.has(id));
  const unknown = before.slice(parentAt + 1);
  const replyAt = unknown.findLastIndex(({ role }) => role === "assistant");
  const unsent = unknown.slice(replyAt + 1).filter(({ role }) => role === "user");
  if (!isNew) return { unsent };

  // A greeting that a page shows before any message of the user's does no harm. A new message may begin a deleted thread again.
  const wasDeleted = !turns.length && String(unknown[replyAt]?.id).startsWith("chat-");
  if (!wasDeleted && unknown.slice(0, replyAt + 1).some(({ role }) => role === "user")) throw new Refusal(409, GONE);

  const parent = indexes.get(before[parentAt]?.id) ?? -1;
  const seen = indexes.get(seenId);
  // A page that is only behind, such as a second tab, loses nothing if its message is added at the end.
  const isBehind =
    seen === undefined ? parent < 0 || turns.slice(parent + 1).every(({ isSent }) => isSent) : seen <= parent;
  if (isBehind) return { unsent };
  if (mayCut && seen === turns.length - 1) return { cutFrom: turns[parent + 1] as Turn, unsent };
  throw new Refusal(409, OUT_OF_STEP);
}
