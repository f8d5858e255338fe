import type { RunContext, Untyped } from "@thenajs/core";

/** What the guard concluded about one tool call. */
export interface Verdict {
  /** `"ask"` occurs only in audit mode, where the approver is not called. */
  decision: "allow" | "deny" | "approved" | "rejected" | "expired" | "ask";
  /** The rule that decided, such as `deny[0]: deploy`. Absent if the call passed because no rule matched. */
  rule?: string | undefined;
  reason?: string | undefined;
  /** What a `when` or `approve` threw. */
  error?: unknown;
}

/** What `onDecision` receives: a verdict, and the call that it is about. */
export interface Decision<Data = Untyped> extends Verdict {
  mode: "enforce" | "audit";
  path: string;
  name: string;
  args: Record<string, Untyped>;
  run: RunContext<Data>;
}

export const refuses = ({ decision }: Verdict) =>
  decision === "deny" || decision === "rejected" || decision === "expired";
