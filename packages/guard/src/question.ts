import type { RunContext, Untyped } from "@thenajs/core";

export interface Question<Data = Untyped> {
  /** The call's place in its run. An answer holds for this path, name and arguments alone. */
  path: string;
  /** The tool that will run. */
  name: string;
  /** A copy of the arguments that will run. */
  args: Record<string, Untyped>;
  /** The `reason` of the rule that asks. */
  reason: string | undefined;
  run: RunContext<Data>;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** The model is told the `reason` of a rejection. */
export type Answer = boolean | { approved: boolean; reason?: string | undefined };

export type Approver<Data = Untyped> = (question: Question<Data>) => Answer | Promise<Answer>;

/** Only `true` is a yes: an approver that hands back the text "no" must not open the door. */
export function readAnswer(answer: Answer): { approved: boolean; reason: string | undefined } {
  const { approved, reason } = typeof answer === "object" && answer ? answer : { approved: answer, reason: undefined };
  return { approved: approved === true, reason: typeof reason === "string" && reason ? reason : undefined };
}
