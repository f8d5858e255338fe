// A worker whose runs each send one mail. It logs each mail, and kills itself at mail number `dieAfter`.
import { appendFileSync } from "node:fs";
import { Agent, Thena, tool } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { worker } from "@thenajs/durable/bullmq";
import { anyArguments } from "./schema.js";

const { redis, queue, log, dieAfter } = JSON.parse(process.argv[2]);
let sent = 0;

const mail = tool({
  name: "mail",
  description: "",
  schema: anyArguments,
  execute(_args, { runId }) {
    appendFileSync(log, `${runId}\n`);
    if (++sent === dieAfter) process.kill(process.pid, "SIGKILL");
    return "sent";
  },
});
const provider = {
  name: "plan",
  model: "plan",
  async chat({ messages: [, task, , result] }) {
    const toolCalls = result ? undefined : [{ id: "", name: "mail", arguments: {} }];
    return { assistant: { role: "assistant", content: result ? `${task.content}: ${result.content}` : "", toolCalls } };
  },
};

const journal = durable({ redis, prefix: queue, lockMs: 2000 });
const app = await Thena.create(Agent({ name: "A", provider, prompt: "Work.", tools: [mail] })(class {})).use(journal);
worker(app, { redis, queue, journal, lockMs: 2000, onError() {} });
// Exit when the test process closes stdin, so that no worker is left running.
process.stdin.resume().on("end", () => process.exit());
