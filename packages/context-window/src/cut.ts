// A cut is a place in the history: the messages from there on are sent, and the task that they belong to.
import { type History, lastRow, pinnedTask, rowAt } from "./history.js";
import type { Measured } from "./measure.js";

export interface Room {
  readonly maxTurns: number;
  readonly maxChars: number;
  readonly maxTokens: number;
  readonly trimTo: number;
  /** What the system messages and the schemas take of `maxTokens`. */
  readonly fixedTokens: number;
  /** The notice or summary, which takes room as soon as anything is cut. */
  readonly standIn: Measured | undefined;
}

/** Whether what `cut` leaves is within `share` of every limit. */
export function fits(history: History, cut: number, room: Room, share = 1): boolean {
  const last = lastRow(history);
  const before = cut > 0 ? rowAt(history, cut - 1) : undefined;
  const pinned = pinnedTask(history, cut);
  const task = pinned < 0 ? undefined : rowAt(history, pinned);
  const standIn = before && room.standIn;
  const turns = history.length - cut + (task ? 1 : 0) + (standIn ? 1 : 0);
  const chars = last.totalChars - (before?.totalChars ?? 0) + (task?.chars ?? 0) + (standIn?.chars ?? 0);
  const tokens = last.totalTokens - (before?.totalTokens ?? 0) + (task?.tokens ?? 0) + (standIn?.tokens ?? 0);
  return (
    turns <= room.maxTurns * share &&
    chars <= room.maxChars * share &&
    tokens + room.fixedTokens <= room.maxTokens * share
  );
}

/** Whether what `cut` leaves opens with a user message, and parts no result from its call. */
function isLegal(history: History, cut: number): boolean {
  const { role } = rowAt(history, cut).message;
  return cut === 0 || role === "user" || (role !== "tool" && pinnedTask(history, cut) >= 0);
}

/** The first legal cut from `held` on that fits. Past a limit, that means `trimTo` of it. */
export function nextCut(history: History, held: number, room: Room): number {
  const { newest } = lastRow(history);
  let cut = held;
  if (!fits(history, held, room)) {
    for (let high = newest; cut < high; ) {
      const middle = (cut + high) >> 1;
      if (fits(history, middle, room, room.trimTo)) high = middle;
      else cut = middle + 1;
    }
  }
  while (cut < newest && !isLegal(history, cut)) cut++;
  return cut;
}

/**
 * The cut that the last request had, under `trimTo`. Each reply in the history marks an earlier request, so going
 * through them again gives the same cut in any run or process.
 */
export function heldCut(history: History, room: Room): number {
  if (room.trimTo === 1) return 0;
  const { rows, sent } = history;
  const { fixedTokens } = room;
  let at = history.length - 1;
  while (at > 0 && rowAt(history, at).held?.fixedTokens !== fixedTokens) at--;
  let cut = rowAt(history, at).held?.cut ?? 0;
  while (++at < history.length) {
    const row = rowAt(history, at);
    if (row.message.role !== "assistant") continue;
    cut = nextCut({ rows, sent, length: at }, cut, room);
    row.held = { cut, fixedTokens };
  }
  return cut;
}
