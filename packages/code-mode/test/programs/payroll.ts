// Drives one run of a script with 200 calls to its end, and answers its questions. It dies at the given line of its log.
import { setImmediate as tick } from "node:timers/promises";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { optionsFrom } from "../../../../tests/support/store-options.js";
import { killingLog } from "../../../durable/test/programs/kill.js";
import { shop, toolOf } from "../shop.js";

const { store, log, kill, isIdempotent } = JSON.parse(process.argv[2]);
const options = optionsFrom(store);
const { note, end } = killingLog(log, kill);

const CODE = `return Promise.all(Array.from({ length: 20 }, async (_, chain) => {
  const results = [];
  for (let step = 0; step < 5; step++) {
    const { n } = await tools.read({ n: chain * 5 + step });
    for (;;) {
      try { results.push(await tools.send({ n })); break; }
      catch (error) { if (error.denied) { results.push("denied"); break; } }
    }
  }
  return results;
}))`;

const step =
  (name) =>
  async ({ n }) => {
    for (let ticks = Math.random() * 20; ticks > 0; ticks--) await tick();
    note(name, n);
    return { n };
  };
const tools = [
  toolOf("read", step("read"), { annotations: { readOnly: true } }),
  toolOf("send", step("send"), { annotations: { idempotent: isIdempotent } }),
];
const journal = durable(options);
const rules = guard({ ask: [{ tool: "send", when: ({ args }) => args.n % 7 === 0 }], approve: journal.approver });
const { app, run } = await shop(CODE, { tools, before: [journal, rules] });

for (;;) {
  for (const { id, args } of await journal.pending()) {
    note("answer", args.n);
    await journal.answer(id, args.n % 14 !== 0);
  }
  const output = await run().catch((error) => (error instanceof RunPaused ? undefined : Promise.reject(error)));
  if (output === undefined) continue;
  end();
  console.log(JSON.stringify(output));
  break;
}
await app.dispose();
await options.store?.close();
