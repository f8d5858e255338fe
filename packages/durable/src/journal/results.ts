// The results that the journal gives a tool call in place of a tool.
import type { ToolOutput } from "@thenajs/core";
import { type Answer, reasonOf } from "./answers.js";
import type { StoredQuestion } from "./questions.js";

export const OUTCOME_UNKNOWN =
  "Outcome unknown: this call was interrupted, and may or may not have taken effect. Check before you repeat it.";

/** The result of a call that waited for one. */
export function resultOf(answer: Answer, { isSleep, args }: Pick<StoredQuestion, "isSleep" | "args">): ToolOutput {
  const { output, error, expired } = answer as { output?: unknown; error?: string; expired?: true };
  if (isSleep) {
    return expired
      ? { content: `Slept for ${args.seconds} seconds.` }
      : { content: "The sleep was cut short.", isError: true };
  }
  if (typeof output === "string") return { content: output };
  if (output !== undefined) return { content: JSON.stringify(output), isJson: true };
  // An abort or a deadline answers an open question with a no, whatever its kind.
  return { content: error ?? reasonOf(answer) ?? "No result was given.", isError: true };
}

/** The result of a call whose approval was refused, or has expired. */
export function refusalOf(answer: Answer, question: { name: string; reason?: string | undefined }): ToolOutput {
  const reason = reasonOf(answer) ?? question.reason;
  const refused = `The call to "${question.name}" was not approved, and did not run.`;
  return { content: reason ? `${refused} ${reason}` : refused, isError: true, denied: true };
}
