import type { Message } from "./invocation.js";
import type { Measured } from "./measure.js";

/** One message after the leading system ones, with what is known of the history up to and including it. */
export interface Row extends Measured {
  readonly totalChars: number;
  readonly totalTokens: number;
  readonly totalShortened: number;
  /** Where the caller's latest message is (failing that, the first user message), or -1. */
  readonly task: number;
  /** Where the newest exchange starts. */
  readonly newest: number;
  /** On a reply: the cut of the request that it answered, as `heldCut` worked it out. */
  held: { cut: number; fixedTokens: number } | undefined;
  /** The hash of the history so far, once a summary has needed it. */
  hash: string | undefined;
}

/** The first `length` rows. Later calls add to the arrays, but never change what is there. */
export interface History {
  readonly rows: readonly Row[];
  /** The message of each row. */
  readonly sent: readonly Message[];
  readonly length: number;
}

export const rowAt = ({ rows }: History, index: number) => rows[index] as Row;
export const lastRow = (history: History) => rowAt(history, history.length - 1);

/** Follows one agent's history from call to call, and measures only what is new. */
export function historyReader(measure: (message: Message) => Measured) {
  let rows: Row[] = [];
  // Beside the rows, as comparing and copying a flat array is the only work that grows with the history.
  let sent: Message[] = [];
  /** The message that each row was made from, unless that one can still change. */
  const sources: (Message | undefined)[] = [];

  return (messages: Message[], start: number): History => {
    const length = messages.length - start;
    let same = 0;
    while (same < length && sources[same] === messages[start + same]) same++;
    if (same < rows.length) {
      // Copies, as a call that is waiting for a summary may still read the old ones.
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

function nextRow(rows: Row[], { message, shortened, chars, tokens }: Measured): Row {
  const { task = -1, newest = 0, totalChars = 0, totalTokens = 0, totalShortened = 0 } = rows.at(-1) ?? {};
  const isTask = message.role === "user" && (!message.agent || task < 0);
  // What a hook adds after tool results must not push them out before the model has read them.
  const followsResults = message.role === "user" && !isTask && rows[newest]?.message.toolCalls?.length;
  return {
    message,
    shortened,
    chars,
    tokens,
    totalChars: totalChars + chars,
    totalTokens: totalTokens + tokens,
    totalShortened: totalShortened + Number(shortened),
    task: isTask ? rows.length : task,
    newest: message.role === "tool" || followsResults ? newest : rows.length,
    held: undefined,
    hash: undefined,
  };
}

/** Where the task is that `cut` falls in, if it lies before the cut and so is sent apart from the rest. Otherwise -1. */
export function pinnedTask(history: History, cut: number): number {
  const { task } = rowAt(history, cut);
  return task < cut ? task : -1;
}

/** The messages that `cut` leaves, and how many of them are shortened. */
export function keptBy(history: History, cut: number): { kept: Message[]; truncated: number } {
  const task = history.sent[pinnedTask(history, cut)];
  const kept = history.sent.slice(cut, history.length);
  if (task) kept.unshift(task);
  return { kept, truncated: lastRow(history).totalShortened - (history.rows[cut - 1]?.totalShortened ?? 0) };
}
