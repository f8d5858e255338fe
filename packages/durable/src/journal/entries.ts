import type { Budget, ChatTurn, Message, RunOptions, RunUsage } from "@thenajs/core";
import type { Effects } from "./effects.js";
import type { NoteChange } from "./notes.js";
import type { Tags } from "./tags.js";
import { digest, type SavedError, type SavedOutput } from "./values.js";

/** What `app.run` needs to resume a run, except `data`, which is never stored. */
export interface RunInput extends Pick<RunOptions, "prompt" | "attachments" | "state" | "budget" | "tags"> {
  runId: string;
}

/** Lets a resume check that it makes the same call as the journal has. */
export interface Identity {
  /** Absent for a model call. `args` is a `digest` of the arguments, unless those are unknown. */
  tool?: { name: string; args?: string } | undefined;
  /** The names of the keys in a tool's arguments, to tell which arguments were added since. */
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
}

/** How a call ended: with a model's reply, a tool's result, an error, or a refusal. */
export type Outcome = Call &
  Effects &
  /** A reply without `repairable` is replayed as it was written, with no repair of its arguments. */
  (
    | { type: "reply"; turn: ChatTurn; repairable?: true }
    | { type: "result"; output: SavedOutput }
    | { type: "failure"; error: SavedError; fromProvider: boolean }
    /** A budget refused the call. A resume checks the call against its own budget, which may be larger. */
    | { type: "refusal" }
  );

/** What a journal keeps of a question. `kind` is left out for an approval. */
export interface AskedQuestion {
  id: string;
  runId: string;
  name: string;
  args: Record<string, unknown>;
  reason?: string;
  kind?: "result";
}

/** Ties a question to the tool call that it is about. */
export interface Asked extends Identity {
  type: "asked";
  /** The call's path. */
  at: string;
  /** A copy of the question, so that a resume can ask it again after a failed run has withdrawn it. */
  question: AskedQuestion;
}

export type Status = "done" | "paused" | "failed";

export type Entry =
  | { type: "input"; began: number; input: RunInput }
  | { type: "budget"; budget: Budget }
  | { type: "tags"; tags: Tags }
  /** Messages of `handle.send()` entered the history before the model call whose path is `at`. */
  | { type: "sent"; at: string; messages: Message[] }
  /** Cancels the last `sent`. The run was aborted during that write, so the messages were never delivered. */
  | { type: "unsent" }
  | Start
  /** Cancels the last `start` at this path. The attempt was aborted during that write, so it never executed. */
  | { type: "unstart"; path: string }
  | Outcome
  /** Cancels the outcome at this path. That error ended the run, so a resume makes the call again. */
  | { type: "retry"; path: string }
  | { type: "question"; id: string; kind?: "result" }
  | Asked
  | { type: "end"; status: Status };

/** What the run had spent, and how its notes had changed, when a line was written. */
export interface Checkpoint {
  usage?: RunUsage;
  notes?: NoteChange[];
}

/** One write: the entries that were ready together. A crash keeps all of a line or none of it. */
export interface Line extends Checkpoint {
  /** Epoch milliseconds. */
  at: number;
  entries: Entry[];
}

export function entriesOf<Type extends Entry["type"]>(lines: Line[], type: Type) {
  return lines.flatMap((line) => line.entries.filter((entry) => entry.type === type) as (Entry & { type: Type })[]);
}

/** The input of the first run, with the budget and the tags that were given last. */
export function inputOf(lines: Line[]): RunInput | undefined {
  const input = entriesOf(lines, "input")[0]?.input;
  const budget = entriesOf(lines, "budget").at(-1)?.budget;
  const tags = entriesOf(lines, "tags").at(-1)?.tags;
  return input && { ...input, ...(budget && { budget }), ...(tags && { tags }) };
}

/** Names the first field in which two inputs differ, ignoring `budget` and `tags`. A missing list equals an empty list. */
export function differenceBetween(a: RunInput, b: RunInput): string | undefined {
  const partsOf = ({ runId, prompt, attachments = [], state }: RunInput) => ({
    // On a case-insensitive file system, two different ids can open the same journal file.
    runId,
    prompt,
    attachments,
    state: [state?.history ?? [], state?.memory ?? [], state?.notes ?? {}],
  });
  const others: Record<string, unknown> = partsOf(b);
  return Object.entries(partsOf(a)).find(([name, part]) => digest(part) !== digest(others[name]))?.[0];
}

/**
 * Identifies one call, with its arguments, in one journal. `began` is included so that a new run that reuses the id of
 * a forgotten run cannot get its answers. The ids are stored, so this formula must not change.
 */
export const questionId = (runId: string, began: number, path: string, name: string, args: unknown) =>
  digest([runId, began, path, name, args]);

export function statusOf(lines: Line[]): Status | undefined {
  const last = lines.at(-1)?.entries.at(-1);
  return last?.type === "end" ? last.status : undefined;
}
