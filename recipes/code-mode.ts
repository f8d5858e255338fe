// Code mode with a person in the loop. The model writes one script, both of its refunds are asked about in one pause,
// and the resume goes on from there with no new model call for the script.
import { codeMode } from "@thenajs/code-mode";
import { agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory } from "@thenajs/store";
import { z } from "zod";

const list = tool({
  name: "crm_list",
  description: "Gives all orders, as { id, daysLate }[].",
  schema: z.object({}),
  annotations: { readOnly: true },
  execute: () => [0, 9, 3, 12].map((daysLate, index) => ({ id: index + 1, daysLate })),
});
const refund = tool({
  name: "crm_refund",
  description: "Refunds an order.",
  schema: z.object({ id: z.number() }),
  execute: () => "Refunded.",
});

const code = `
  const late = (await tools.crm_list({})).filter((order) => order.daysLate > 7);
  await Promise.all(late.map(({ id }) => tools.crm_refund({ id })));
  return late.length;`;
const provider = scriptedProvider(({ messages }) => {
  const last = messages.at(-1);
  return last?.role === "tool"
    ? `Refunded ${last.content} orders.`
    : { toolCalls: [{ name: "run_code", arguments: { code } }] };
});

const journal = durable({ store: memory() });
const app = Thena.create(agent({ name: "Desk", provider, prompt: "Look after the orders.", tools: [list, refund] }));
await app.use(journal);
await app.use(guard({ ask: ["crm_refund"], approve: journal.approver }));
await app.use(codeMode({ tools: ["crm_*"] }));

const input = { runId: "late-orders", prompt: "Refund each order that is over a week late." };
try {
  await app.run(input);
} catch (error) {
  if (!(error instanceof RunPaused)) throw error;
  for (const { id, args } of error.questions) {
    console.log(`asked about order ${args.id}`);
    await journal.answer(id, true);
  }
}
console.log(await app.run(input));
console.log(`${provider.requests.length} model calls in all`);
await app.dispose();
