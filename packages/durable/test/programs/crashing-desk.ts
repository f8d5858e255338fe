// Drives a conversation with a handoff, a sub-agent that pauses, a `journal.tool()` and sent messages to its end. It
// answers each question itself, and kills itself when the log reaches line `kill.point`.
import { existsSync, readFileSync } from "node:fs";
import { agent, agentTool, Thena, tool } from "@thenajs/core";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { optionsFrom } from "../../../../tests/support/store-options.js";
import { killingLog } from "./kill.js";
import { anyArguments as schema } from "./schema.js";

const { store, runId, log, kill } = JSON.parse(process.argv[2]);
const { note, end } = killingLog(log, kill);
const journal = durable(optionsFrom(store));

/** As a server would, this keeps each message before it sends it, and sends them all again to a resume. */
const keptMessages = () => (existsSync(log) ? readFileSync(log, "utf8") : "").match(/(?<=^kept ).+/gm) ?? [];

function sendOnce(text: string) {
  note("kept", text);
  handle.send(text, { id: text });
}

const effect = (name) =>
  tool({
    name,
    description: name,
    schema,
    execute(_args, { path }) {
      note("executed", path);
      sendOnce(`after-${name}`);
      return `${name} done`;
    },
  });

/** An agent whose model asks for one batch of tools in each round, and then answers with its name. */
const planned = (name, batches, more) =>
  agent({
    name,
    prompt: "Work.",
    ...more,
    provider: {
      name: "plan",
      model: "plan",
      async chat({ messages }) {
        note("served", JSON.stringify({ name, messages }));
        const batch = batches[messages.filter((message) => message.toolCalls && message.agent === name).length];
        const toolCalls = batch?.map((asked) => ({ id: "", name: asked, arguments: { task: "Help." } }));
        return { assistant: { role: "assistant", content: batch ? "" : name, toolCalls } };
      },
    },
  });

const askUser = journal.tool({ name: "ask_user", description: "Asks.", schema });
const helper = planned("Helper", [["write"], ["pay", "ask_user"]], {
  tools: [effect("write"), effect("pay"), askUser],
});
const billing = planned("Billing", [["Helper", "mail"], ["ask_user"]], {
  tools: [agentTool(helper), effect("mail"), askUser],
});
const triage = planned("Triage", [["tag"], ["transfer_to_Billing"]], {
  tools: [effect("tag"), effect("pay")],
  handoffs: [billing],
});

const app = Thena.create(triage);
await app.use(journal);
await app.use(guard({ ask: ["pay"], approve: journal.approver }));
await app.use({
  name: "points",
  onEvent: ({ phase, path }) => note(phase, path),
  deliverSent: async ({ path }, next) => next().finally(() => note("collected", path)),
});

let handle: ReturnType<typeof app.run>;
for (;;) {
  handle = app.run({ runId, prompt: "Go." });
  for (const text of keptMessages()) handle.send(text, { id: text });
  const error = await handle.then(
    () => undefined,
    (thrown) => thrown,
  );
  if (!error) break;
  if (!(error instanceof RunPaused)) throw error;
  for (const { id, kind, path } of await journal.pending(runId)) {
    await journal.answer(id, kind === "approval" || { output: "Blue." });
    note("answered", path);
  }
}
console.log(JSON.stringify({ output: await handle, history: handle.state.history, points: end() }));
await app.dispose();
await journal.store.close();
