import { chatHandler } from "@thenajs/chat";
import { agent, type Provider, Thena, tool } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { z } from "zod";

const cancelOrder = tool({
  name: "cancel_order",
  description: "Cancel an order.",
  schema: z.object({ order: z.string() }),
  execute: ({ order }) => `Order ${order} is cancelled.`,
});

/** The provider and the journal are parameters, so that tests can pass their own. */
export async function createChat(provider: Provider, journal = durable()) {
  const app = Thena.create(agent({ name: "Desk", provider, prompt: "You help with orders.", tools: [cancelOrder] }));
  await app.use(journal);
  await app.use(guard({ ask: ["cancel_order"], approve: journal.approver }));

  const chat = chatHandler(app, {
    journal,
    // Every visitor is the same user. Return the signed-in user's id here, or undefined for a 401.
    authorize: () => ({ owner: "local", budget: { maxChatCalls: 10 } }),
    canApprove: (question) => question.name === "cancel_order",
  });
  // Turns that a restart has interrupted now go on, with no request.
  chat.start();
  return { app, chat };
}
