import type { RunContext, Untyped } from "@thenajs/core";

export interface Question<Data = Untyped> {
  /** The call's path in its run. An answer applies only to this path, name and arguments. */
  path: string;
  /** The tool that will run. */
  name: string;
  /** A copy of the arguments that will run. */
  args: Record<string, Untyped>;
  /** The `reason` of the rule that asks. */
  reason: string | undefined;
  /** How long the rule lets the question stay open. After that, the guard aborts `signal` and stops waiting. */
  expireAfterMs?: number | undefined;
  /** Stops the guard's timer, for an approver that keeps the deadline itself and answers with `expired`. */
  takeOverDeadline?(): void;
  run: RunContext<Data>;
  /** Aborts when the answer is no longer wanted. */
  signal: AbortSignal;
}

/** The approver's answer. If it rejects the call, the model is told the `reason`. */
export type Answer = boolean | { approved: boolean; reason?: string | undefined; expired?: boolean | undefined };

export type Approver<Data = Untyped> = (question: Question<Data>) => Answer | Promise<Answer>;

/** Only `true` approves. A truthy check would approve the call when an approver returns the text "no". */
export function readAnswer(answer: Answer): { approved: boolean; expired: boolean; reason: string | undefined } {
  const { approved, reason, expired }: Exclude<Answer, boolean> =
    typeof answer === "object" && answer ? answer : { approved: answer };
  return {
    approved: approved === true && !expired,
    expired: Boolean(expired),
    reason: typeof reason === "string" && reason ? reason : undefined,
  };
}
