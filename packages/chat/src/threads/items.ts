// An item is one thing that the browser shows of a turn. Each becomes one part of the assistant's message.
// A `key` comes from the item's place in the run, so a resume can tell what has already been shown.
import type { CallOutcome } from "@thenajs/durable";

export interface TextItem {
  /** An "input" is the arguments of a tool call while the model writes them. A tool item with its key then replaces it. */
  type: "text" | "reasoning" | "input";
  key: string;
  /** The tool of an "input". */
  name?: string;
  /** The text, as it was streamed. Pieces are added in place; every other change replaces the item. */
  pieces: string[];
  done?: true;
  /** The model has finished this answer, and the agent has not accepted it yet. */
  isDraft?: true | undefined;
  /** The pieces are not those that were streamed: a hook has changed the answer, or it was rejected and is now empty. */
  isRewritten?: true;
}

export interface ToolItem {
  type: "tool";
  /** Also the call's id in the browser. */
  key: string;
  name: string;
  input: unknown;
  /** The text of `input`, if it was streamed. A reader that has its start needs the rest. */
  written?: string;
  /** The model began this call, and its reply did not have it, as after a retry. */
  isAbandoned?: true;
  /** The key of the call whose tool has asked this question. */
  askedBy?: string;
  /** The call is shown only because it has asked a question, so its progress and output are not. */
  isHidden?: true;
  /** How the browser answered its approval. */
  approval?: { id: string; approved: boolean; reason?: string | undefined };
  progress?: unknown;
  result?: { output: unknown } | { error: string };
}

export type Item =
  | TextItem
  | ToolItem
  /** A new round of model calls begins. */
  | { type: "step"; key: string }
  | { type: "handoff"; key: string; from: string; to: string }
  /** A message that was sent in mid-turn, where the agent read it. */
  | { type: "message"; key: string; id: string; text: string }
  /** The calls of the turns that this one has replaced. */
  | { type: "effects"; key: string; calls: { name: string; input: unknown; outcome: CallOutcome }[] }
  /** A value of `ctx.emit()`. */
  | { type: "data"; key: string; name: string; id: string; data: unknown }
  /** A file that the model made. It has the id of a stored `file`, or a `url`. */
  | { type: "file"; key: string; mediaType: string; file?: string | undefined; url?: string | undefined }
  | { type: "source"; key: string; url: string; title?: string | undefined };

const NOT_MADE = "The turn ended before this call was made.";
const UNKNOWN = "This call was interrupted, and its outcome is unknown. It may have taken effect.";

/** What the page says of a call that has no result to show. */
export const OUTCOME_TEXTS = {
  failed: "This tool failed.",
  denied: "This call was not allowed.",
  expired: "Nobody answered in time, so this call was not made.",
  not_run: NOT_MADE,
  waiting: NOT_MADE,
  unknown: UNKNOWN,
  running: UNKNOWN,
};

export const isText = (item: Item): item is TextItem =>
  item.type === "text" || item.type === "reasoning" || item.type === "input";

export const messageItem = (id: string, text: string): Item => ({ type: "message", key: `message ${id}`, id, text });

export const textOf = (item: TextItem) => item.pieces.join("");

/** Whether the item is still being written, or waits for its result. */
export const isOpen = (item: Item) => (isText(item) ? !item.done : item.type === "tool" && !item.result);

export const mayChange = (item: Item) => isOpen(item) || item.type === "data";

export const abandoned = ({ key, name = "" }: TextItem): ToolItem => ({
  ...{ type: "tool", key, name, input: {}, isAbandoned: true },
  result: { error: "The model did not finish this call, so it was not made." },
});

/** A resume makes an unfinished model call again, and the model may then write something else. */
export const withoutUnfinishedText = (items: Item[]) => items.filter((item) => !(isText(item) && isOpen(item)));

export const rewritten = (item: TextItem, text: string): TextItem =>
  text === textOf(item)
    ? { ...item, isDraft: undefined, done: true }
    : { ...item, isDraft: undefined, done: true, pieces: [text], isRewritten: true };

/** Ends every text. A draft is emptied, as a hook might have refused it. The calls of a paused turn stay open. */
export function closeText(items: Item[]): Item[] {
  return items.map((item) => {
    if (!isText(item)) return item;
    if (item.type === "input") return abandoned(item);
    return item.isDraft ? rewritten(item, "") : { ...item, pieces: [textOf(item)], done: true };
  });
}

/** A call that has no result gets `error`. */
export function closeAll(items: Item[], error = NOT_MADE): Item[] {
  return closeText(items).map((item) =>
    item.type === "tool" ? { ...item, progress: undefined, result: item.result ?? { error } } : item,
  );
}
