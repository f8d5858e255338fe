import type { DurablePlugin, Question } from "@thenajs/durable";
import { update } from "@thenajs/store";
import { keyOf, type Order, Orders } from "./orders.js";

interface Decision {
  approved: boolean;
  reason?: string | undefined;
  by: string;
}

interface Request {
  /** The id of its question. */
  id: string;
  runId: string;
  path: string;
  customer: string;
  order: Omit<Order, "status">;
  askedAt: number;
}

interface Decided extends Request {
  decision: Decision;
  decidedAt: number;
}

export type Refund =
  | (Request & { outcome: "waiting"; obstacle?: string | undefined })
  | (Decided & { outcome: "rejected" | "paying" | "paid" })
  | (Decided & { outcome: "failed"; cause: string });

const LISTING = "desk:refunds";
const NOT_OPEN = ["question_answered", "question_withdrawn", "question_expired", "question_unknown"];

/** The refunds that wait for staff, and a record of each decision. A record outlives its run and its thread. */
export function createRefunds(journal: DurablePlugin) {
  const { store } = journal;
  const openQuestions = async () => (await journal.pending()).filter(({ name }) => name === "refund");

  async function requestOf({ id, runId, path, args, askedAt, tags }: Question): Promise<Request> {
    const customer = String(tags.owner);
    const { status: _, ...order } = await new Orders(store, customer).get(Number(args.order));
    return { id, runId, path, customer, order, askedAt };
  }

  const check = (request: Request) =>
    new Orders(store, request.customer).check({ order: request.order.id, status: "refunded", key: keyOf(request) });

  /** An obstacle can arise while a request waits, as when another conversation has had the same order refunded. */
  async function waitingRefund(question: Question): Promise<Refund> {
    const request = await requestOf(question);
    return { ...request, outcome: "waiting", obstacle: (await check(request)).obstacle };
  }

  /** The outcome is not stored. It is read from the order, so no crash can make the two disagree. */
  async function withOutcome(record: Decided): Promise<Refund> {
    const { customer, runId, decision } = record;
    if (!decision.approved) return { ...record, outcome: "rejected" };
    // The run is read first. If it has ended by then, the order shows all that it did.
    const run = (await journal.runs({ tags: { owner: customer } })).find((one) => one.runId === runId);
    const { isMade, obstacle } = await check(record);
    if (isMade) return { ...record, outcome: "paid" };
    if (!obstacle && run && !["done", "failed"].includes(run.status)) return { ...record, outcome: "paying" };
    return { ...record, outcome: "failed", cause: obstacle ?? "The request ended before the payment." };
  }

  /** Every refund that waits, the oldest first, and then the last `limit` that were decided, the newest first. */
  async function list(limit: number): Promise<{ refunds: Refund[]; hasOlder: boolean }> {
    const waiting = await Promise.all((await openQuestions()).map(waitingRefund));
    const heads = await store.list(LISTING, { limit: limit + 1, reverse: true });
    const records = heads.slice(0, limit).map(({ head }): Decided => JSON.parse(head));
    const decided = records.filter((record) => !waiting.some(({ id }) => id === record.id));
    return { refunds: [...waiting, ...(await Promise.all(decided.map(withOutcome)))], hasOlder: heads.length > limit };
  }

  /**
   * Records the decision, and then answers with what the record holds. So the first of two decisions wins in both
   * places, and no crash leaves a payment without a record. Resolves to false if this decision came too late.
   */
  async function decide(id: string, decision: Decision): Promise<boolean> {
    const question = (await openQuestions()).find((one) => one.id === id);
    if (!question) return false;
    const decidedAt = await store.now();
    const mine = JSON.stringify({ ...(await requestOf(question)), decision, decidedAt } satisfies Decided);
    const listings = { [LISTING]: `${new Date(decidedAt).toISOString()} ${id}` };
    const stored = await update(store, `desk:refund:${id}`, (log) => (log ? undefined : { head: mine, listings }));
    const first: Decided = JSON.parse(stored?.head ?? mine);
    try {
      await journal.answer(id, first.decision);
    } catch (error) {
      if (!NOT_OPEN.includes(Object(error).code)) throw error;
    }
    return stored?.head === mine;
  }

  return { list, decide };
}

export type Refunds = ReturnType<typeof createRefunds>;
