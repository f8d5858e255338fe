import { checkOptions, is } from "@thenajs/core";
import { toJson } from "./values.js";

/** The answer to a question of kind "approval". */
export type Decision =
  | boolean
  | {
      approved: boolean;
      reason?: string | undefined;
      /** Who answered. It is stored with the answer, and the model does not see it. */
      by?: string | undefined;
      /** Set by the journal when nobody answered before the question's deadline. */
      expired?: true;
    };

/** The answer to a question of kind "result". An `output` that is not a string reaches the model as JSON. */
export type ResultAnswer = ({ output: unknown } | { error: string }) & { by?: string | undefined };

export type Answer = Decision | ResultAnswer;

const DECISION = is.either(is.boolean, is.shape({ approved: is.required(is.boolean), reason: is.string, by: is.text }));
export const isOutput = is.required(is.rule("a value that JSON can hold", fitsJson));
const OUTPUT = is.shape({ output: isOutput, by: is.text });
const ERROR = is.shape({ error: is.required(is.text), by: is.text });

const has = (answer: unknown, key: string) => Object.hasOwn(Object(answer), key);

export const kindOf = (answer: unknown) => (has(answer, "output") || has(answer, "error") ? "result" : "approval");

/** The rule for the sort of answer that `answer` is meant to be, so that an error can name the faulty field. */
const ruleFor = (answer: unknown) => (has(answer, "output") ? OUTPUT : has(answer, "error") ? ERROR : DECISION);

export const isAnswer = is.rule(DECISION.expected, DECISION.test, (owner, answer, name) =>
  checkOptions(owner, { [name]: answer }, { [name]: ruleFor(answer) }),
);

export const isYes = (answer: Answer | undefined) =>
  (typeof answer === "object" && "approved" in answer ? answer.approved : answer) === true;

export const reasonOf = (answer: Answer) =>
  (typeof answer === "object" && "reason" in answer && answer.reason) || undefined;

function fitsJson(value: unknown): boolean {
  try {
    return toJson(value) !== undefined;
  } catch {
    return false;
  }
}
