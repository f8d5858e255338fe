import { setTimeout as sleep } from "node:timers/promises";
import { agent, type Provider, type ThenaPlugin, type ToolContext, tool } from "@thenajs/core";
import { z } from "zod";
import { type Change, keyOf, type Orders } from "./orders.js";

/** A run's `data`. It comes from the session cookie, so no prompt can reach another customer's orders. */
export interface Customer {
  id: string;
  orders: Orders;
}

/** What a tool reports while it works. The page draws it as a bar. */
export interface Progress {
  label: string;
  done: number;
  total: number;
}

type Context = ToolContext<Customer>;

const OneOrder = z.object({ order: z.int() });

/** The sample shop has no carrier or bank to wait for, so each step is a short pause. */
async function simulate(ctx: Context, ...steps: string[]) {
  for (const [done, label] of steps.entries()) {
    ctx.progress({ label, done, total: steps.length } satisfies Progress);
    await sleep(400, undefined, { signal: ctx.signal });
  }
}

const listOrders = tool({
  name: "list_orders",
  description: "List the customer's orders.",
  schema: z.object({}),
  annotations: { readOnly: true },
  execute: (_args, { data }: Context) => data.orders.list(),
});

const trackOrder = tool({
  name: "track_order",
  description: "Find out where an order is.",
  schema: OneOrder,
  annotations: { readOnly: true },
  async execute({ order }, ctx: Context) {
    const { item, status } = await ctx.data.orders.get(order);
    await simulate(ctx, "Finding the parcel", "Asking the carrier", "Reading the last scan");
    return `Order ${order} (${item}) has the status "${status}".`;
  },
});

const cancelOrder = tool({
  name: "cancel_order",
  description: "Cancel an order that has not shipped. The customer is asked to confirm.",
  schema: OneOrder,
  annotations: { destructive: true, idempotent: true },
  async execute({ order }, ctx: Context) {
    const { item } = await ctx.data.orders.change({ order, status: "cancelled", key: keyOf(ctx) });
    return `Order ${order} (${item}) is cancelled.`;
  },
});

const changeEmail = tool({
  name: "change_email",
  description: "Change the customer's e-mail address. The customer is asked to confirm.",
  schema: z.object({ email: z.string() }),
  annotations: { destructive: true, idempotent: true },
  async execute({ email }, { data }: Context) {
    await data.orders.setEmail(email);
    return `Your e-mail address is now ${email}.`;
  },
});

const refund = tool({
  name: "refund",
  description: "Refund an order that was delivered. A member of staff is asked to approve it.",
  schema: OneOrder,
  annotations: { destructive: true, idempotent: true },
  async execute({ order }, ctx: Context) {
    const { price } = await ctx.data.orders.change({ order, status: "refunded", key: keyOf(ctx) });
    await simulate(ctx, "Sending the payment", "Waiting for the bank");
    return `Refunded ${price} for order ${order}.`;
  },
});

const CHANGES: Record<string, Change["status"]> = { cancel_order: "cancelled", refund: "refunded" };

/** Refuses a change that cannot be made. Add it before the guard, so that nobody is asked to approve such a change. */
export const checkOrderFirst: ThenaPlugin<Customer> = {
  name: "check-order-first",
  async tool({ tool, args, path, run }, next) {
    const status = CHANGES[tool.name];
    if (!status) return next();
    const key = keyOf({ runId: run.runId, path });
    const { obstacle } = await run.data.orders.check({ order: args.order, status, key });
    return obstacle ? { content: obstacle, isError: true } : next();
  },
};

const STYLE = "Be brief, and write Markdown. Use each placeholder, such as <email:…>, exactly as it is.";

/** Gives the agent that a conversation starts with. */
export function createTeam(provider: Provider) {
  const triage = agent({
    name: "Triage",
    description: "Deliveries, cancellations, contact details, and anything else that is not a refund.",
    provider,
    prompt: `You are a shop's support desk. Transfer refunds to Billing. ${STYLE}`,
    tools: [listOrders, trackOrder, cancelOrder, changeEmail],
    handoffs: () => [billing],
  });
  const billing = agent({
    name: "Billing",
    description: "Refunds.",
    provider,
    prompt: `You handle a shop's refunds. Transfer anything else to Triage. ${STYLE}`,
    tools: [listOrders, refund],
    handoffs: () => [triage],
  });
  return triage;
}
