import type { Budget, ChatTurn, FinishReason, Message, RunOptions, RunState, RunUsage, Untyped } from "@thenajs/core";
import type { Answer } from "./answers.js";
import type { Effects } from "./effects.js";
import type { NoteChange } from "./notes.js";
import type { StoredQuestion } from "./questions.js";
import type { Tags } from "./tags.js";
import type { SavedArgs, SavedError, SavedOutput } from "./values.js";

/** What `app.run` needs to resume a run, except `data`, which is never stored. */
export interface RunInput extends Pick<RunOptions, "prompt" | "attachments" | "state" | "budget" | "tags"> {
  runId: string;
}

export interface Validated extends SavedArgs {
  /** The tool was `final`, so its success ended the agent. */
  final?: true;
}

/** Lets a resume check that it makes the same call as the journal has. */
export interface Identity {
  /** Absent for a model call. `args` is a `digest` of the arguments, unless those are unknown. */
  tool?: { name: string; args?: string } | undefined;
  /** What validation gave, before any hook. Only imported tool calls lack it. */
  valid?: Validated | undefined;
  /** Only on imported calls: the names of the keys in a tool's arguments, to tell which arguments were added since. */
  keys?: string[] | undefined;
  /** For a model call in a nested run, a `digest` of that run's prompt and attachments. */
  prompt?: string | undefined;
}

interface Call extends Identity {
  path: string;
}

/** One attempt of a call is about to reach the model or the tool. */
export interface Start extends Call {
  type: "start";
  /** True for a `readOnly`, `idempotent` or `reentrant` tool, which a resume may run again. */
  repeatable?: boolean;
  readOnly?: true | undefined;
}

/** How a call ended: with a model's reply, a tool's result, an error, or a refusal. */
export type Outcome = Call &
  Effects &
  /** A reply without `repairable` is replayed as it was written, with no repair of its arguments. */
  (
    | { type: "reply"; turn: ChatTurn; repairable?: true }
    /** With `givenUp`, a resume has written the result, since it could not make the call. */
    | {
        type: "result";
        output: SavedOutput /** No `afterTool` hook came after it. */;
        isFinal?: true | undefined;
        givenUp?: "unknown" | "not_run" | undefined;
      }
    | { type: "failure"; error: SavedError; fromProvider: boolean }
    /** A budget refused the call. A resume checks the call against its own budget, which may be larger. */
    | { type: "refusal" }
  );

/** A tool call that had no tool or invalid arguments. It reached no hook, so its place in the order does not matter. */
export interface Invalid {
  type: "invalid";
  path: string;
  output: SavedOutput;
}

/** A tool has called another with `ctx.callTool()`. No reply holds that call, so this entry does. */
export interface Called {
  type: "call";
  path: string;
  name: string;
  written: unknown;
}

/** Opens a question. A question that a failed run has withdrawn is opened again by a resume that comes to it. */
export interface Asked {
  type: "question";
  question: StoredQuestion;
  /** The call that the question holds back. Absent if a running tool asked for an approval of its own. */
  call?: Identity | undefined;
  /** What the tool that asked needs in order to go on. It is not in the question, which a page may see. */
  memo?: unknown;
}

/**
 * - A "queued" run waits for a worker to begin it.
 * - An "unfinished" run is under way, or its process died.
 * - A "stuck" run could not be resumed, and its journal is as it was.
 */
export type Status = "queued" | "unfinished" | "paused" | "stuck" | "done" | "failed";

export interface RunResult<Output = Untyped> {
  output: Output;
  state: RunState;
  usage: RunUsage;
  finishReason?: FinishReason | undefined;
  /** The sent messages that no agent has read, if there are any. */
  unread?: Message[];
}

export interface Ending {
  type: "end";
  status: Exclude<Status, "queued" | "unfinished">;
  error?: SavedError | undefined;
  /** The ids of the questions that a paused run waits for. */
  waitsFor?: string[] | undefined;
  /** What a queued run has given. */
  result?: RunResult | undefined;
}

/** The entries that any process may append, without the lease. */
type FromOutside =
  | { type: "queued"; queue: string; at?: number | undefined; data?: unknown; untilForgotten?: true | undefined }
  /** Keeps other queues from taking the run, before it is enqueued. */
  | { type: "reserved"; queue: string }
  | { type: "answer"; id: string; answer: Answer }
  | { type: "expired"; id: string }
  | { type: "signal"; key: string; output: unknown; id?: string | undefined }
  | { type: "message"; id: string; text: string }
  | { type: "abort"; reason: string };

export type Entry =
  | { type: "input"; began: number; input: RunInput }
  | { type: "budget"; budget: Budget }
  | { type: "tags"; tags: Tags }
  /** Messages of `handle.send()` entered the history before the model call whose path is `at`. */
  | { type: "sent"; at: string; messages: Message[] /** The ids that left the inbox. */; taken?: string[] }
  /** Cancels the last `sent`. The run was aborted during that write, so the messages were never delivered. */
  | { type: "unsent" }
  | Start
  /** Cancels the last `start` at this path. The attempt was aborted during that write, so it never executed. */
  | { type: "unstart"; path: string }
  | Outcome
  /** Cancels the outcome at this path. That error ended the run, so a resume makes the call again. */
  | { type: "retry"; path: string }
  | Invalid
  | Called
  /** The text of the `nth` `ctx.addMessage()` of the step or call whose path is `by`. A later entry replaces it. */
  | { type: "added"; by: string; nth: number; text: string }
  | Asked
  | Ending
  | FromOutside;

/** What the run had spent, and how its notes had changed, when a line was written. */
export interface Checkpoint {
  usage?: RunUsage;
  notes?: NoteChange[];
}

/** One write: the entries that were ready together. A crash keeps all of a line or none of it. */
export interface Line extends Checkpoint {
  /** Random, so that a writer can tell whether its line has landed. */
  id?: string;
  /** Epoch milliseconds. */
  at: number;
  entries: Entry[];
}

export function entriesOf<Type extends Entry["type"]>(lines: Line[], type: Type) {
  return lines.flatMap((line) => line.entries.filter((entry) => entry.type === type) as (Entry & { type: Type })[]);
}

/** The messages that entered the history, with the path of the model call that read them. */
export function deliveriesIn(lines: Line[]): { at: string; messages: Message[]; taken: string[] }[] {
  const sent: ReturnType<typeof deliveriesIn> = [];
  for (const entry of lines.flatMap(({ entries }) => entries)) {
    if (entry.type === "sent") sent.push({ taken: entry.messages.flatMap(({ id }) => id ?? []), ...entry });
    else if (entry.type === "unsent") sent.pop();
  }
  return sent;
}
