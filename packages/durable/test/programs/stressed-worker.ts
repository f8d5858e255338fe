// A worker whose runs wait in every way there is. It logs each effect to a file, and prints a dot for each call.
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { agent, Thena, tool } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { optionsFrom } from "../../../../tests/support/store-options.js";
import { anyArguments } from "./schema.js";

const { options, bullmq, log, lockMs } = JSON.parse(process.argv[2]);
const journal = durable({ ...optionsFrom(options), lockMs });

const effect = (name: string) =>
  tool({
    name,
    description: "",
    schema: anyArguments,
    async execute(_args, { runId }) {
      process.stdout.write(".");
      await sleep(2);
      appendFileSync(log, `${runId} ${name}\n`);
      return "done";
    },
  });
const tools = [
  ...["order", "ship", "discount", "mail"].map(effect),
  journal.tool({ name: "payment", description: "", schema: anyArguments, key: () => "paid" }),
  journal.sleepTool({ maxMs: 1000 }),
];

const PLAN = [["order"], ["ship", "payment"], ["sleep"], ["discount"], ["mail"]];
const provider = {
  name: "plan",
  model: "plan",
  async chat({ messages }) {
    process.stdout.write(".");
    const names = PLAN[messages.filter(({ role }) => role === "assistant").length];
    const toolCalls = names?.map((name) => ({ id: "", name, arguments: name === "sleep" ? { seconds: 0.1 } : {} }));
    const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
    return { assistant: { role: "assistant", content: names ? "" : JSON.stringify(results), toolCalls } };
  },
};

const app = Thena.create(agent({ name: "Shop", provider, prompt: "Work.", tools }));
await app.use(journal);
await app.use(guard({ ask: ["ship", { tool: "discount", expireAfterMs: 400 }], approve: journal.approver }));
const onError = (error) => appendFileSync(`${log}.errors`, `${error.message}\n`);
if (bullmq) (await import("@thenajs/durable/bullmq")).worker(app, { ...bullmq, journal, lockMs, onError });
else journal.worker(app, { pollMs: 100, onError });
// Exit when the test process closes stdin, so that no worker is left running.
process.stdin.resume().on("end", () => process.exit());
