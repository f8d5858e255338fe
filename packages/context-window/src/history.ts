import type { Message } from "./invocation.js";
import type { Measured } from "./measure.js";

/** One message after the leading system messages, with running totals up to and including it. */
export interface Row extends Measured {
  readonly totalChars: number;
  readonly totalSize: number;
  readonly totalTokens: number;
  readonly totalShortened: number;
  /** The index of the task: the caller's latest prompt, or else the first user message, or else -1. */
  readonly task: number;
  /** The index of the newest message that the caller added to the task with `send()`, or -1. */
  readonly followUp: number;
  /** The index where the newest exchange starts. An exchange is a message, with its tool results if it has any. */
  readonly newest: number;
  /** On an assistant message: the cut of the request that it answered, cached by `heldCut`. */
  held: { cut: number; fixedTokens: number } | undefined;
  /** The hash of the history up to and including this row, cached by `hashOf`. */
  hash: string | undefined;
}

/** A history is the first `length` rows. Later calls append to the same arrays, but never replace an entry. */
export interface History {
  readonly rows: readonly Row[];
  /** The message of each row, as it is sent. */
  readonly sent: readonly Message[];
  readonly length: number;
}

export function rowAt({ rows }: History, index: number): Row {
  const row = rows[index];
  if (!row) throw new RangeError(`contextWindow() has no message at index ${index} of ${rows.length}.`);
  return row;
}

export const lastRow = (history: History) => rowAt(history, history.length - 1);

/** Reads one agent's history at each call, and measures only the messages that are new since the last call. */
export function historyReader(measure: (message: Message) => Measured) {
  let rows: Row[] = [];
  // Kept apart from `rows` for speed. Comparing and copying flat arrays is the only work that grows with the history.
  let sent: Message[] = [];
  /** The original message of each row. One that is not frozen may change, so it is left out here and measured again. */
  const sources: (Message | undefined)[] = [];

  return (messages: Message[], start: number): History => {
    const length = messages.length - start;
    let same = 0;
    while (same < length && sources[same] === messages[start + same]) same++;
    if (same < rows.length) {
      // Copy the arrays rather than truncate them, because a call that is waiting for a summary may still read them.
      rows = rows.slice(0, same);
      sent = sent.slice(0, same);
      sources.length = same;
    }
    for (const message of messages.slice(start + same)) {
      const measured = measure(message);
      rows.push(nextRow(rows, measured));
      sent.push(measured.message);
      sources.push(Object.isFrozen(message) ? message : undefined);
    }
    return { rows, sent, length };
  };
}

function nextRow(rows: Row[], { message, shortened, chars, size, tokens }: Measured): Row {
  const {
    task = -1,
    followUp = -1,
    newest = 0,
    totalChars = 0,
    totalSize = 0,
    totalTokens = 0,
    totalShortened = 0,
  } = rows.at(-1) ?? {};
  const isTask = message.role === "user" && (!(message.agent || message.sent) || task < 0);
  const newestFollowUp = message.sent ? rows.length : followUp;
  // A message that a hook adds after tool results joins their exchange. Otherwise the results could be dropped before
  // the model has read them.
  const followsResults = message.role === "user" && !isTask && rows[newest]?.message.toolCalls?.length;
  // So do messages that were sent one after another.
  const followsSent = message.sent && rows.at(-1)?.message.sent;
  return {
    message,
    shortened,
    chars,
    size,
    tokens,
    totalChars: totalChars + chars,
    totalSize: totalSize + size,
    totalTokens: totalTokens + tokens,
    totalShortened: totalShortened + shortened,
    task: isTask ? rows.length : task,
    followUp: isTask ? -1 : newestFollowUp,
    newest: message.role === "tool" || followsResults || followsSent ? newest : rows.length,
    held: undefined,
    hash: undefined,
  };
}

/** The index of the task that the message at `cut` belongs to, if that task lies before the cut. Otherwise -1. */
export function pinnedTask(history: History, cut: number): number {
  const { task } = rowAt(history, cut);
  return task < cut ? task : -1;
}

/** The rows before `cut` that are kept all the same: the task, and the newest message that `send()` added to it. */
export function pinnedRows(history: History, cut: number): Row[] {
  return [pinnedTask(history, cut), lastRow(history).followUp]
    .filter((index) => index >= 0 && index < cut)
    .map((index) => rowAt(history, index));
}

/** The messages that `cut` keeps, and how many of them are shortened. */
export function keptBy(history: History, cut: number): { kept: Message[]; truncated: number } {
  const kept = history.sent.slice(cut, history.length);
  kept.unshift(...pinnedRows(history, cut).map(({ message }) => message));
  return { kept, truncated: lastRow(history).totalShortened - (history.rows[cut - 1]?.totalShortened ?? 0) };
}
