// One job over 500 records, with plain tool calls and with a script. The model is scripted, so calls and bytes are counted, and nothing is timed.
import assert from "node:assert/strict";
import { z } from "zod";
import { codeMode } from "../packages/code-mode/dist/index.js";
import { agent, Thena, tool } from "../packages/core/dist/index.js";

const RECORDS = 500;
const orders = Array.from({ length: RECORDS }, (_, id) => ({
  id,
  customer: `Customer ${id}`,
  items: [{ sku: `SKU-${id % 37}`, quantity: 1 + (id % 3) }],
  daysLate: id % 10,
}));
const isLate = ({ daysLate }) => daysLate > 7;
const call = (name, args = {}) => ({ id: "", name, arguments: args });
const inBatches = (calls, size) =>
  Array.from({ length: Math.ceil(calls.length / size) }, (_, n) => calls.slice(n * size, (n + 1) * size));
const plainRounds = (size) => [
  [call("crm_list")],
  ...inBatches(
    orders.map(({ id }) => call("crm_get", { id })),
    size,
  ),
  ...inBatches(
    orders.filter(isLate).map(({ id }) => call("crm_refund", { id })),
    size,
  ),
];
const code = `const orders = await Promise.all((await tools.crm_list({})).map((id) => tools.crm_get({ id })));
const late = orders.filter((order) => order.daysLate > 7);
await Promise.all(late.map(({ id }) => tools.crm_refund({ id })));
return late.length;`;

async function measure(rounds, plugin) {
  const [refunded, totals] = [[], { calls: 0, bytes: 0 }];
  const provider = {
    name: "scripted",
    model: "scripted",
    async chat({ messages, tools }) {
      totals.bytes += Buffer.byteLength(JSON.stringify([tools, messages]));
      return { assistant: { role: "assistant", content: "Done.", toolCalls: rounds[totals.calls++] } };
    },
  };
  const byId = z.object({ id: z.number() });
  const tools = [
    tool({
      name: "crm_list",
      description: "Gives the ids of all orders.",
      schema: z.object({}),
      execute: () => orders.map(({ id }) => id),
    }),
    tool({ name: "crm_get", description: "Gives an order.", schema: byId, execute: ({ id }) => orders[id] }),
    tool({
      name: "crm_refund",
      description: "Refunds an order.",
      schema: byId,
      execute: ({ id }) => refunded.push(id) && "Refunded.",
    }),
  ];
  const app = Thena.create(agent({ name: "Desk", provider, prompt: "Look after the orders.", tools }));
  if (plugin) await app.use(plugin);
  await app.run({ prompt: "Refund each order that is over a week late." });
  assert.deepEqual(
    refunded,
    orders.filter(isLate).map(({ id }) => id),
  );
  return totals;
}

const script = await measure([[call("run_code", { code })]], codeMode({ tools: ["crm_*"] }));
const rows = {
  "Plain calls, 25 in a reply": await measure(plainRounds(25)),
  "Plain calls, all that can be in one reply": await measure(plainRounds(RECORDS)),
  "A script": script,
};
console.log("| Way | Model calls | Prompt bytes | Times the script |\n| --- | --: | --: | --: |");
for (const [way, { calls, bytes }] of Object.entries(rows)) {
  console.log(`| ${way} | ${calls} | ${bytes.toLocaleString("en")} | ${Math.round(bytes / script.bytes)} |`);
  assert(way === "A script" || bytes >= 10 * script.bytes, "The script sent more than a tenth of the bytes.");
}
