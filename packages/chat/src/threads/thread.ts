import type { Attachment, FinishReason, Message, RunState } from "@thenajs/core";
import type { InspectedCall, Question } from "@thenajs/durable";
import type { Item } from "./items.js";
import { applyDelta, type Delta, deltaBetween } from "./state-delta.js";

/** A user's message and the run that answers it. Of the turns that have not ended, only the first can run. */
export interface Turn extends Ending {
  /** Also the id of its run, and of its assistant message. */
  id: string;
  message: UserMessage;
  /** The message came through `send`, so an earlier turn that is running may read it. That removes this turn. */
  isSent?: true | undefined;
  /** The ids of the earlier messages, whose own requests had failed, that are part of `message`. */
  joinedIds?: string[] | undefined;
  /** The messages that were sent into this turn. */
  sent: UserMessage[];
  items: Item[];
  /** The items of the messages that it has read, if `items` is older than `sent`. They are shown if its journal is lost. */
  readItems?: Item[] | undefined;
  /** How often it has paused. */
  pauses: number;
  /** How the run changed `state`, as of its last pause or its end. */
  change?: StateChange | undefined;
  /** While it is open, the tool calls that `change` holds. */
  calls?: KnownCall[] | undefined;
  /** Once it has ended, its calls that may have changed something. */
  effects?: Effect[] | undefined;
  /** What the turns had done that an edit or a regeneration removed to make room for this one. */
  replaces?: { effects: Effect[]; isLost?: true } | undefined;
  /** It was closed without its journal, so `effects` may lack calls. */
  isLost?: true | undefined;
  /** It came from an earlier release, and has no queued run until its owner's next request gives it a caller. */
  needsCaller?: true | undefined;
}

export interface Ending {
  /** A "waiting" turn is behind another. A "stuck" one could not be resumed, and is tried again. */
  status: "waiting" | "running" | "paused" | "stuck" | "done" | "stopped" | "failed";
  finishReason?: FinishReason | undefined;
  /** The text to show for a failure. */
  error?: string | undefined;
  /** What a paused turn waits for, in the order of the calls. */
  questions?: ShownQuestion[] | undefined;
  /** What `messageMetadata` gave when the turn last paused or ended. */
  metadata?: object | undefined;
}

export interface ShownQuestion extends Pick<Question, "id" | "kind" | "reason"> {
  /** The key of its tool item. A call that the browser may not see has no such item. */
  toolCallId: string;
  /** What `canApprove` said when the turn paused. It is asked again for each answer. */
  canAnswer: boolean;
}

export interface KnownCall {
  path: string;
  /** Its id in the history. */
  id: string;
  /** It has left the onion, so the history has its real result. */
  hasResult?: true;
}

export interface Effect extends Pick<InspectedCall, "name" | "outcome"> {
  /** What the model wrote. */
  args: unknown;
  /** The page has shown this call. */
  isShown?: true | undefined;
}

export interface FilePart {
  type: "file";
  mediaType: string;
  filename?: string | undefined;
  /** The id under which the content is stored. */
  file: string;
}

export interface UserMessage {
  id: string;
  parts: ({ type: "text"; text: string } | FilePart | { type: `data-${string}`; id?: string; data: unknown })[];
  /** The page's own. No model sees it, or a data part. */
  metadata?: unknown;
}

/** A stored history has the id of a file in place of its `data`. */
export type StoredAttachment = Attachment & { file?: string };

export interface StateChange {
  /** The history keeps its first `kept` messages, or all, and gains `added`. */
  kept?: number | undefined;
  added: Message[];
  /** The change to `memory` and `notes`. */
  rest: Delta;
}

export const isOpen = ({ status }: Ending) => status !== "done" && status !== "stopped" && status !== "failed";

export const newTurn = (id: string, message: UserMessage, status: Turn["status"]): Turn => ({
  id,
  status,
  message,
  sent: [],
  items: [],
  pauses: 0,
});

/** The turn that a message has begun, or was sent into. */
export const turnWith = (turns: Turn[], id: string) =>
  turns.findLast(({ message, sent }) => message.id === id || sent.some((other) => other.id === id));

/** A sent message is not shown as a turn of its own while the running turn may read it, or may have read it. */
export function shownTurns(turns: Turn[]): Turn[] {
  const first = turns.findIndex(isOpen);
  return turns[first]?.status === "running" ? turns.filter(({ isSent }, index) => !isSent || index <= first) : turns;
}

export const promptOf = ({ parts }: UserMessage) =>
  parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");

export const filesOf = ({ parts }: UserMessage) => parts.filter((part) => part.type === "file");

export const attachmentsOf = (message: UserMessage): StoredAttachment[] =>
  filesOf(message).map(({ mediaType, file, filename }) => ({ mediaType, file, ...(filename && { filename }) }));

export function changeBetween(
  { history: before, ...restBefore }: RunState,
  { history, ...rest }: RunState,
): StateChange {
  const { keep, add } = deltaBetween(before, history) as { keep: number; add: Message[] };
  return { kept: keep, added: add, rest: deltaBetween(restBefore, rest) };
}

/** A run takes a frozen message as it is, and would copy any other. */
function frozen<Value>(value: Value): Value {
  if (!Object.isFrozen(value)) for (const part of Object.values(Object.freeze(value))) frozen(part);
  return value;
}

/** Changes the lists of the state in place. Only messages are shared with `change`. */
export function applyChange({ history, ...rest }: RunState, change: StateChange | undefined): RunState {
  if (!change) return { history, ...rest };
  history.length = change.kept ?? history.length;
  for (const message of change.added) history.push(frozen(message));
  if ("keys" in change.rest && !change.rest.keys.length) return { history, ...rest };
  return { history, ...(applyDelta(rest, JSON.parse(JSON.stringify(change.rest))) as typeof rest) };
}
