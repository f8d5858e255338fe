import { useState } from "react";
import type { Refund } from "../src/desk/refunds.js";
import { dateOf } from "./dates.js";

/** A request is "closed" if it has left the server's list with no decision, as when the customer withdraws it. */
export type Shown = Refund | (Omit<Refund, "outcome"> & { outcome: "closed" });

export interface Answer {
  approved: boolean;
  reason?: string | undefined;
}

export function RequestCard({ refund, onAnswer }: { refund: Shown; onAnswer(answer: Answer): Promise<void> }) {
  const [reason, setReason] = useState("");
  const [isSending, setIsSending] = useState(false);
  const isLocked = isSending || refund.outcome !== "waiting";
  const canApprove = !isLocked && !refund.obstacle;

  async function answer(given: Answer) {
    if (given.approved ? !canApprove : isLocked) return;
    setIsSending(true);
    await onAnswer(given).finally(() => setIsSending(false));
  }

  // The buttons have `aria-disabled`, because `disabled` would drop the keyboard's focus.
  return (
    <section className="card request" aria-label={`Order ${refund.order.id}`}>
      <Summary refund={refund} at={refund.askedAt} />
      <div className="actions">
        <input
          aria-label="Reason for a rejection"
          placeholder="Reason for a rejection (optional)"
          maxLength={500}
          readOnly={isLocked}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
        <button
          type="button"
          aria-disabled={isLocked}
          onClick={() => answer({ approved: false, reason: reason.trim() || undefined })}
        >
          Reject
        </button>
        <button
          type="button"
          className="primary"
          aria-disabled={!canApprove}
          onClick={() => answer({ approved: true })}
        >
          Approve
        </button>
      </div>
    </section>
  );
}

export const RecordCard = ({ refund }: { refund: Refund }) => (
  <article className="card">
    <Summary refund={refund} at={"decidedAt" in refund ? refund.decidedAt : refund.askedAt} />
  </article>
);

const Summary = ({ refund, at }: { refund: Shown; at: number }) => (
  <>
    <h3>
      {refund.order.item}, order {refund.order.id} <span>{refund.order.price}</span>
    </h3>
    <small>
      Customer {refund.customer.slice(0, 8)} · {dateOf(at)}
    </small>
    <p className="outcome" data-outcome={refund.outcome} aria-live="polite">
      {outcomeOf(refund)}
    </p>
  </>
);

function outcomeOf(refund: Shown): string {
  if (refund.outcome === "waiting") return refund.obstacle ?? "Waiting for a decision";
  if (refund.outcome === "closed") return "No longer waiting";
  const { by, reason } = refund.decision;
  if (refund.outcome === "rejected") return `Rejected by ${by}. ${reason ?? ""}`.trim();
  if (refund.outcome === "failed") return `Not paid, though approved by ${by}. ${refund.cause}`;
  return `${refund.outcome === "paid" ? "Paid." : "Paying…"} Approved by ${by}.`;
}
