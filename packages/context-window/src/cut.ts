// A cut is an index into the history. The messages before it are dropped, and the rest are sent. Two messages are
// pinned, which means sent even from before the cut: the task, which is the caller's message that the agent is working
// on, and the newest message of `send()`.
import { type History, lastRow, pinnedRows, pinnedTask, rowAt } from "./history.js";
import type { Measured } from "./measure.js";

export interface Limits {
  readonly maxTurns: number;
  readonly maxChars: number;
  /** The limit that was learnt from a provider's refusal. It counts files too, since one may be the cause. */
  readonly maxSize: number;
  readonly maxTokens: number;
  readonly trimTo: number;
  /** The tokens of the leading system messages and the schemas. They count against `maxTokens`, and cannot be cut. */
  readonly fixedTokens: number;
  /** The notice or summary. It counts against the limits whenever the cut drops anything. */
  readonly standIn: Measured | undefined;
}

/** Whether the messages that `cut` keeps are within `share` (a fraction) of every limit. */
export function fits(history: History, cut: number, limits: Limits, share = 1): boolean {
  const last = lastRow(history);
  const before = cut > 0 ? rowAt(history, cut - 1) : undefined;
  const added: Measured[] = before ? pinnedRows(history, cut) : [];
  if (before && limits.standIn) added.push(limits.standIn);
  const turns = history.length - cut + added.length;
  const chars = added.reduce((sum, one) => sum + one.chars, last.totalChars - (before?.totalChars ?? 0));
  const size = added.reduce((sum, one) => sum + one.size, last.totalSize - (before?.totalSize ?? 0));
  const tokens = added.reduce((sum, one) => sum + one.tokens, last.totalTokens - (before?.totalTokens ?? 0));
  return (
    turns <= limits.maxTurns * share &&
    chars <= limits.maxChars * share &&
    size <= limits.maxSize * share &&
    tokens + limits.fixedTokens <= limits.maxTokens * share
  );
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
  let cut = held;
  if (!fits(history, held, limits)) {
    for (let high = newest; cut < high; ) {
      const middle = (cut + high) >> 1;
      if (fits(history, middle, limits, limits.trimTo)) high = middle;
      else cut = middle + 1;
    }
  }
  while (cut < newest && !isLegal(history, cut)) cut++;
  return cut;
}

/**
 * The cut that the last request had. With `trimTo`, a cut is held until a limit is reached again, so it depends on
 * earlier requests. Each assistant message marks one of those, so replaying them gives the same cut in any run or
 * process, with nothing stored.
 */
export function heldCut(history: History, limits: Limits): number {
  if (limits.trimTo === 1) return 0;
  const { rows, sent } = history;
  const { fixedTokens } = limits;
  let at = history.length - 1;
  while (at > 0 && rowAt(history, at).held?.fixedTokens !== fixedTokens) at--;
  let cut = rowAt(history, at).held?.cut ?? 0;
  while (++at < history.length) {
    const row = rowAt(history, at);
    if (row.message.role !== "assistant") continue;
    cut = nextCut({ rows, sent, length: at }, cut, limits);
    row.held = { cut, fixedTokens };
  }
  return cut;
}
