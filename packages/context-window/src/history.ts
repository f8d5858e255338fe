import type { Message } from "./invocation.js";
import type { Measured } from "./measure.js";

/** One message after the leading system ones, with what is known of the history up to and including it. */
export interface Row {
  /** The message that this row was made from, unless that one can still change. */
  readonly source: Message | undefined;
  readonly sent: Measured;
  readonly totalChars: number;
  readonly totalTokens: number;
  /** Where the caller's latest message is (failing that, the first user message), or -1. */
  readonly task: number;
  /** Where the newest exchange starts. */
  readonly newest: number;
  /** On a reply: the cut of the request that it answered, as `heldCut` worked it out. */
  held: { cut: number; fixedTokens: number } | undefined;
  /** The hash of the history so far, once a summary has needed it. */
  hash: string | undefined;
}

/** The first `length` rows. Later calls add to `rows`, but never change those that are there. */
export interface History {
  readonly rows: Row[];
  readonly length: number;
}

export const rowAt = ({ rows }: History, index: number) => rows[index] as Row;
export const lastRow = (history: History) => rowAt(history, history.length - 1);

/** The history of `messages` from `start` on. The rows of the last call are reused, so only what is new is measured. */
export function readHistory(
  messages: Message[],
  start: number,
  known: Row[],
  measure: (message: Message) => Measured,
): History {
  const length = messages.length - start;
  let same = 0;
  while (same < length && known[same]?.source === messages[start + same]) same++;
  const rows = same === known.length ? known : known.slice(0, same);
  for (const message of messages.slice(start + same)) rows.push(nextRow(rows, message, measure(message)));
  return { rows, length };
}

function nextRow(rows: Row[], message: Message, sent: Measured): Row {
  const { task = -1, newest = 0, totalChars = 0, totalTokens = 0 } = rows.at(-1) ?? {};
  const isTask = message.role === "user" && (!message.agent || task < 0);
  // What a hook adds after tool results must not push them out before the model has read them.
  const followsResults = message.role === "user" && !isTask && rows[newest]?.sent.message.toolCalls?.length;
  return {
    source: Object.isFrozen(message) ? message : undefined,
    sent,
    totalChars: totalChars + sent.chars,
    totalTokens: totalTokens + sent.tokens,
    task: isTask ? rows.length : task,
    newest: message.role === "tool" || followsResults ? newest : rows.length,
    held: undefined,
    hash: undefined,
  };
}

/** Where the task is if it lies before `cut`, and so is sent apart from the rest. Otherwise -1. */
export function pinnedTask(history: History, cut: number): number {
  const { task } = lastRow(history);
  return task < cut ? task : -1;
}
