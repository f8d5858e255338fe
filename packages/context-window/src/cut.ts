// A cut is an index into the history. The messages before it are dropped, and the rest are sent. Some messages are
// pinned, which means sent even from before the cut: the task, which is the caller's message that the agent is working
// on, the newest message of `send()`, and the results of pinned tools.
import { type History, lastRow, type Pin, pinnedTask, rowAt } from "./history.js";
import type { Message } from "./invocation.js";
import { isWithin, type Load, type MostLoad, plus } from "./load.js";
import type { Measured } from "./measure.js";
import { fittingPins, openerFor, pinnedExchanges } from "./pins.js";

export interface Limits extends MostLoad {
  readonly trimTo: number;
  /** The notice or summary. It counts against the limits whenever the cut drops anything. */
  readonly standIn: Measured | undefined;
}

/** The rows before `cut` that are sent all the same, in order, with what must stand among them for a valid history. */
function pinnedRows(history: History, cut: number, pins: Pin[]): Measured[] {
  const own = [pinnedTask(history, cut), lastRow(history).followUp].filter((at) => at >= 0 && at < cut);
  if (pins.length === 0) return own.map((at) => rowAt(history, at));
  const byPlace = pinnedExchanges(history, cut, pins);
  for (const at of own) byPlace.set(at, rowAt(history, at));
  const sorted = [...byPlace].sort(([a], [b]) => a - b);
  return [...openerFor(history, sorted[0]?.[0] ?? cut, cut), ...sorted.map(([, row]) => row)];
}

function loadOf(history: History, cut: number, pins: Pin[]): Load {
  const last = lastRow(history);
  const before = cut > 0 ? rowAt(history, cut - 1) : undefined;
  const fromCut = {
    turns: history.length - cut,
    chars: last.totalChars - (before?.totalChars ?? 0),
    size: last.totalSize - (before?.totalSize ?? 0),
    tokens: last.totalTokens - (before?.totalTokens ?? 0),
  };
  return before ? plus(fromCut, pinnedRows(history, cut, pins)) : fromCut;
}

/** The results of pinned tools that there is room for, beside the task and the newest exchange. */
export function pinsOf(history: History, limits: Limits): Pin[] {
  const { pin, newest } = lastRow(history);
  return pin ? fittingPins(history, loadOf(history, newest, []), limits) : [];
}

/** Whether the messages that `cut` keeps are within `share` (a fraction) of every limit. */
export function fits(history: History, cut: number, pins: Pin[], limits: Limits, share = 1): boolean {
  const load = loadOf(history, cut, pins);
  return isWithin(cut > 0 && limits.standIn ? plus(load, [limits.standIn]) : load, limits, share);
}

/** The messages that `cut` keeps, how many it drops, and how many results among those kept are shortened. */
export function keptBy(history: History, cut: number, pins: Pin[]) {
  const pinned = pinnedRows(history, cut, pins);
  const kept: Message[] = pinned.map(({ message }) => message).concat(history.sent.slice(cut, history.length));
  const fromCut = lastRow(history).totalShortened - (history.rows[cut - 1]?.totalShortened ?? 0);
  return {
    kept,
    dropped: cut - pinned.filter(({ message }) => message.agent !== "contextWindow").length,
    truncated: pinned.reduce((sum, { shortened }) => sum + shortened, fromCut),
  };
}

/** Whether the kept messages start with a user message, and no tool result is kept without its call. */
function isLegal(history: History, cut: number): boolean {
  const { role } = rowAt(history, cut).message;
  return cut === 0 || role === "user" || (role !== "tool" && pinnedTask(history, cut) >= 0);
}

/**
 * Where to cut, given the cut `held` from the last request. That cut stays while it fits. Otherwise a binary search
 * finds the first cut within `trimTo` of the limits. The result is legal, and never drops the newest exchange.
 */
export function nextCut(history: History, held: number, limits: Limits): number {
  const { newest } = lastRow(history);
  const pins = pinsOf(history, limits);
  let cut = held;
  if (!fits(history, held, pins, limits)) {
    for (let high = newest; cut < high; ) {
      const middle = (cut + high) >> 1;
      if (fits(history, middle, pins, limits, limits.trimTo)) high = middle;
      else cut = middle + 1;
    }
  }
  // A later cut can send more than an earlier one, if its pins need a message to open the history.
  while (cut < newest && !(isLegal(history, cut) && fits(history, cut, pins, limits))) cut++;
  return cut;
}

/**
 * The cut that the last request had. With `trimTo`, a cut is held until a limit is reached again, so it depends on
 * earlier requests. Each assistant message marks one of those, so replaying them gives the same cut in any run or
 * process, with nothing stored.
 */
export function heldCut(history: History, limits: Limits): number {
  if (limits.trimTo === 1) return 0;
  const { fixedTokens } = limits;
  let at = history.length - 1;
  while (at > 0 && rowAt(history, at).held?.fixedTokens !== fixedTokens) at--;
  let cut = rowAt(history, at).held?.cut ?? 0;
  while (++at < history.length) {
    const row = rowAt(history, at);
    if (row.message.role !== "assistant") continue;
    cut = nextCut({ ...history, length: at }, cut, limits);
    row.held = { cut, fixedTokens };
  }
  return cut;
}
