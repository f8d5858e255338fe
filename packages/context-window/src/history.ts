import type { Message } from "./invocation.js";
import type { Measured, Measurer } from "./measure.js";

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
  /** The newest result of a pinned tool, up to and including this row. */
  readonly pin: Pin | undefined;
  /** On an assistant message: the cut of the request that it answered, cached by `heldCut`. */
  held: { cut: number; fixedTokens: number } | undefined;
  /** The hash of the history up to and including this row, cached by `hashOf`. */
  hash: string | undefined;
}

/** A result of a tool that has `pinned: true`. */
export interface Pin {
  /** The index of the result, and that of the reply which called the tool. */
  readonly at: number;
  readonly reply: number;
  /** The same for each call with this tool and these arguments. */
  readonly key: string;
  readonly previous: Pin | undefined;
}

/** A history is the first `length` rows. Later calls append to the same arrays, but never replace an entry. */
export interface History {
  readonly rows: readonly Row[];
  /** The message of each row, as it is sent. */
  readonly sent: readonly Message[];
  readonly length: number;
  readonly measurer: Measurer;
}

export function rowAt({ rows }: History, index: number): Row {
  const row = rows[index];
  if (!row) throw new RangeError(`contextWindow() has no message at index ${index} of ${rows.length}.`);
  return row;
}

export const lastRow = (history: History) => rowAt(history, history.length - 1);

/** Reads one agent's history at each call, and measures only the messages that are new since the last call. */
export function historyReader(measurer: Measurer, pinnedTools: string[]) {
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
      const pin = pinOf(message, rows, pinnedTools);
      const measured = pin ? measurer.measurePinned(message) : measurer.measure(message);
      rows.push(nextRow(rows, measured, pin));
      sent.push(measured.message);
      sources.push(Object.isFrozen(message) ? message : undefined);
    }
    return { rows, sent, length, measurer };
  };
}

/** The pin that `message` makes as the next of `rows`, if it makes one. */
function pinOf({ role, isError, toolCallId }: Message, rows: Row[], pinnedTools: string[]): Pin | undefined {
  const last = rows.at(-1);
  if (!last || role !== "tool" || isError || pinnedTools.length === 0) return undefined;
  const call = rows[last.newest]?.message.toolCalls?.find(({ id }) => id === toolCallId);
  if (!call || !pinnedTools.includes(call.name)) return undefined;
  const key = JSON.stringify([call.name, call.arguments], withSortedKeys);
  return { at: rows.length, reply: last.newest, key, previous: last.pin };
}

const withSortedKeys = (_: string, value: unknown) =>
  value && typeof value === "object" && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

function nextRow(rows: Row[], { message, shortened, chars, size, tokens }: Measured, pin: Pin | undefined): Row {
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
    pin: pin ?? rows.at(-1)?.pin,
    held: undefined,
    hash: undefined,
  };
}

/** The index of the task that the message at `cut` belongs to, if that task lies before the cut. Otherwise -1. */
export function pinnedTask(history: History, cut: number): number {
  const { task } = rowAt(history, cut);
  return task < cut ? task : -1;
}
