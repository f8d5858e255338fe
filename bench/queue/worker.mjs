// One worker of queue.mjs, with the default options. It counts what it asks of its store, and reports on request.
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { agent, Thena, tool } from "../../packages/core/dist/index.js";
import { durable } from "../../packages/durable/dist/index.js";
import { cpu } from "../figures.mjs";
import { openStore } from "./store.mjs";

const { place, modelMs } = JSON.parse(process.argv[2]);
const store = openStore(place);
const counts = { calls: 0, rows: 0, claims: 0, turns: 0, tools: 0 };
const counting =
  (method) =>
  async (...args) => {
    const got = await store[method](...args);
    counts.calls++;
    if (method === "list") counts.rows += got.length;
    // A claim begins by reading the run's whole log.
    if (method === "read" && args[0].startsWith("run:") && args[1] === 0) counts.claims++;
    return got;
  };
const methods = ["read", "write", "remove", "list", "now"].map((method) => [method, counting(method)]);
const journal = durable({ store: Object.fromEntries(methods) });

// The prompt is the tool call to make. The answer is the time at which the run went on after it.
const provider = {
  name: "plan",
  model: "plan",
  async chat({ messages }) {
    if (modelMs) await sleep(modelMs);
    const { role, content } = messages.at(-1);
    if (role === "tool") return { assistant: { role: "assistant", content: `${Date.now()}` } };
    return { assistant: { role: "assistant", content: "", toolCalls: [{ id: "", ...JSON.parse(content) }] } };
  },
};
const count = tool({ name: "count", description: "", schema: z.object({}), execute: () => `${++counts.tools}` });
const tools = [count, journal.sleepTool({ maxMs: 60_000 })];
const app = await Thena.create(agent({ name: "Job", provider, prompt: "Work.", tools })).use(journal);

function around(_run, next) {
  counts.turns++;
  return next();
}
process.on("disconnect", () => process.exit());
process.on("message", (order) => {
  if (order === "start") journal.worker(app, { around });
  process.send({ ...counts, cpuMs: cpu() / 1000 });
});
await journal.runs({ limit: 1 });
process.send("ready");
