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
  /** The ids of the user's messages that the page has shown, and has cut since. Absent if it cannot tell. */
  dropped?: string[] | undefined;
  /** The page means to show the whole thread. One that does not may write into a thread of which it shows nothing. */
  showsThread?: boolean | undefined;
  /** The request asks to regenerate a message that the server has had. */
  isRegenerated?: boolean | undefined;
  /** The page edits a message by cutting its list, and sending a new one. */
  mayCut?: boolean | undefined;
}

export const GONE =
  "The page shows messages that this thread does not have. They were deleted or replaced elsewhere, or made in the browser. Load the thread again.";
const BEHIND = "This thread has messages that the page does not show. Load the thread again.";
const OUT_OF_STEP = `${BEHIND} A page that edits by cutting its list needs transport({ cutOnEdit: true }) with follow(), or ThenaAgent.`;

/** The index of each message's turn, by the message's id. */
const indexesOf = (turns: Turn[]) =>
  new Map<unknown, number>(
    turns.flatMap(({ message, sent }, index) => [message, ...sent].map(({ id }) => [id, index])),
  );

/** A page need not show the turns that its own `send()` has begun. */
const areAllSent = (turns: Turn[]) => turns.every(({ isSent }) => isSent);

/** An edit or a regeneration removes all later turns, so a page that is behind would remove what it has never shown. */
export function checkHasSeenAllAfter(turns: Turn[], first: Turn, { dropped }: PageView): void {
  const shown = new Set(dropped);
  const unseen = turns
    .slice(turns.findIndex(({ id }) => id === first.id) + 1)
    .filter(({ message }) => !shown.has(message.id));
  if (dropped && !areAllSent(unseen)) throw new Refusal(409, BEHIND);
}

/**
 * Works out where a message goes. `cutFrom` is the first turn that it replaces. `unsent` are the user's messages just
 * before it that never reached the thread.
 */
export function placeOf(
  turns: Turn[],
  { before, dropped, showsThread, mayCut }: PageView,
  { isNew }: { isNew: boolean },
): { cutFrom?: Turn; unsent: ShownMessage[] } {
  if (!before.length && !dropped && !showsThread) return { unsent: [] };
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

  const later = turns.slice((indexes.get(before[parentAt]?.id) ?? -1) + 1);
  const cut = new Set(dropped);
  const cutFrom = later.find(({ message }) => cut.has(message.id));
  if (cutFrom && mayCut) return { cutFrom, unsent };
  // A page that is only behind, such as a second tab, loses nothing if its message is added at the end.
  const isBehind = dropped ? !cutFrom : areAllSent(later) || (parentAt < 0 && !showsThread);
  if (isBehind) return { unsent };
  throw new Refusal(409, OUT_OF_STEP);
}
