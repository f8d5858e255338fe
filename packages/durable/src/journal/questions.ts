import type { Tags } from "./tags.js";
import { digest } from "./values.js";

/** A tool call that waits for an approval, or for its result. */
export interface Question {
  id: string;
  runId: string;
  /** An "approval" takes a `Decision`. A "result" comes from `journal.tool()`, and takes `{ output }` or `{ error }`. */
  kind: "approval" | "result";
  /** The tool's name. */
  name: string;
  args: Record<string, unknown>;
  reason?: string;
  /** The same as on the call's parts. */
  path: string;
  /** The same as on the call's parts. Empty if the approver was called outside the tool middleware. */
  toolCallId: string;
  /** The run's tags. */
  tags: Tags;
  /** Epoch milliseconds. */
  askedAt: number;
  /** When the question expires, in epoch milliseconds. */
  expiresAt?: number;
  /** The name by which `signal()` answers it. */
  key?: string;
  /** A running tool asked it with `journal.ask()`. The answer goes to that tool, and is not the call's result. */
  isFromTool?: true;
}

/** A sleep is a question that only its deadline answers, so it is never shown. */
export interface StoredQuestion extends Question {
  isSleep?: true;
}

const LOCATOR_LENGTH = 12;
const CALL_LENGTH = 20;

export const isQuestionId = (id: unknown) => typeof id === "string" && /^(result-)?[\da-f]{32}$/.test(id);

/**
 * A hash of one call, with its arguments, in one journal. `began` is included so that a new run that reuses the id of
 * a forgotten run cannot get its answers. Stored ids end with this hash, so the formula must not change.
 */
export const callHash = (runId: string, began: number, path: string, name: string, args: unknown) =>
  digest([runId, began, path, name, args]);

/** An id is a locator, which the questions of one run share, and then the end of the call's hash. */
export function newQuestionId(runId: string, began: number, kind: Question["kind"], hash: string): string {
  const locator = digest([runId, began]).slice(0, LOCATOR_LENGTH);
  return `${kind === "result" ? "result-" : ""}${locator}${hash.slice(-CALL_LENGTH)}`;
}

/** The part of an id by which `answer()` finds the run. */
export const locatorOf = (id: string) => id.slice(-LOCATOR_LENGTH - CALL_LENGTH, -CALL_LENGTH);

/** Equal for the questions of one kind about one call. It takes a question's id, or the call's hash. */
export const subjectOf = (kind: Question["kind"], idOrHash: string) => `${kind} ${idOrHash.slice(-CALL_LENGTH)}`;

export const isOverdue = ({ expiresAt = Infinity }: Question, now: number) => expiresAt <= now;
