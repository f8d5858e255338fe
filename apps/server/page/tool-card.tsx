import type { ChatMessage, TurnMetadata } from "@thenajs/chat/client";
import { type DynamicToolUIPart, getToolName, type ToolUIPart } from "ai";
import type { ReactNode } from "react";
import type { Progress } from "../src/desk/agents.js";
import { Icon, type IconName } from "./icon.js";

interface Props {
  part: ToolUIPart | DynamicToolUIPart;
  /** The open question about this call. */
  question: TurnMetadata["questions"][number] | undefined;
  onAnswer(questionId: string, approved: boolean): void;
}

interface State {
  icon: IconName;
  label: string;
  progress?: Progress | undefined;
}

type Effect = Extract<ChatMessage["parts"][number], { type: "data-effects" }>["data"]["calls"][number];

const WITHDRAWN: State = { icon: "minus", label: "Withdrawn. Nothing was changed." };
const UNKNOWN: State = { icon: "clock", label: "Interrupted, but it may have gone through. Check your orders." };

/** The handler's own texts for a call with no result, in a customer's words. */
const ENDINGS: Record<string, State> = {
  "This call was not allowed.": { icon: "cross", label: "Our staff did not approve this" },
  "The turn ended before this call was made.": WITHDRAWN,
  "This call could not start, so it was not made.": { icon: "cross", label: "This could not be done." },
  "The model did not finish this call, so it was not made.": WITHDRAWN,
  "This call was interrupted, and its outcome is unknown. It may have taken effect.": UNKNOWN,
};

export function ToolCard({ part, question, onAnswer }: Props) {
  return (
    <Card title={titleOf(getToolName(part), part.input)} {...stateOf(part, question)}>
      {question?.canAnswer && (
        <div className="actions">
          <button type="button" onClick={() => onAnswer(question.id, false)}>
            Decline
          </button>
          <button type="button" className="primary" onClick={() => onAnswer(question.id, true)}>
            Confirm
          </button>
        </div>
      )}
    </Card>
  );
}

/** A call of a reply that was regenerated or edited away. What it did still stands, so it stays in view. */
export function EarlierCall({ name, input, outcome }: Effect) {
  if (outcome === "failed") return null;
  const state: State = outcome === "done" ? { icon: "check", label: "Done earlier, and it still stands" } : UNKNOWN;
  return <Card title={titleOf(name, input)} {...state} />;
}

const Card = ({ title, icon, label, progress, children }: State & { title: string; children?: ReactNode }) => (
  <section className={`card tool tool-${icon}`} aria-label={title}>
    <Icon name={icon} />
    <div>
      <strong>{title}</strong>
      <small>{label}</small>
      {progress && <progress aria-label={label} value={progress.done + 0.5} max={progress.total} />}
    </div>
    {children}
  </section>
);

function titleOf(name: string, input: unknown): string {
  // While the model writes the input, its fields may be missing.
  const { order = "…", email = "…" } = (input ?? {}) as { order?: number; email?: string };
  const titles = new Map([
    ["list_orders", "Look up your orders"],
    ["track_order", `Track order ${order}`],
    ["cancel_order", `Cancel order ${order}`],
    ["change_email", `Change your e-mail to ${email}`],
    ["refund", `Refund order ${order}`],
  ]);
  return titles.get(name) ?? name;
}

function stateOf(part: Props["part"], question: Props["question"]): State {
  if (question?.canAnswer) return { icon: "clock", label: "Needs your confirmation" };
  if (question) return { icon: "clock", label: "Waiting for our staff. This page goes on once they answer." };
  if (part.state === "output-denied") return { icon: "minus", label: "You declined this" };
  if (part.state === "output-error") return ENDINGS[part.errorText] ?? { icon: "cross", label: part.errorText };
  if (part.state === "output-available" && !part.preliminary) return { icon: "check", label: "Done" };
  const progress = (part.output ?? undefined) as Progress | undefined;
  return { icon: "spinner", label: progress?.label ?? "Working", progress };
}
