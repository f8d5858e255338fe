// Drives one run, and logs each thing that happens to a call. Kills itself when the log reaches line `kill.point`.
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Agent, loop, parallel, Thena, tool, Workflow } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { optionsFrom } from "../../../../tests/support/store-options.js";
import { killingLog } from "./kill.js";
import { anyArguments } from "./schema.js";

const { store, runId, log, budget, kill } = JSON.parse(process.argv[2]);
const { note, end } = killingLog(log, kill);

const loggingTool = (name, annotations, act = async (_ctx) => `${name} done`) =>
  tool({
    name,
    description: name,
    schema: anyArguments,
    annotations,
    async execute(_args, ctx) {
      note("executed", ctx.path);
      await yieldToEventLoop();
      return act(ctx);
    },
  });

const agent = (name, ...batches) =>
  Agent({
    name,
    prompt: "Work.",
    tools: [...new Set(batches.flat())],
    provider: {
      name: "plan",
      model: "plan",
      async chat({ messages }) {
        const task = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
        const batch = batches[task.filter((message) => message.toolCalls).length];
        const toolCalls = batch?.map((asked) => ({ id: "", name: asked.name, arguments: {} }));
        const results = task.filter(({ role }) => role === "tool").map(({ content }) => content);
        await yieldToEventLoop();
        const content = batch ? "" : `${name}(${results.join("|")})`;
        return { assistant: { role: "assistant", content, toolCalls }, usage: { promptTokens: 10 } };
      },
    },
  })(class {});

const [look, mail, post] = [loggingTool("look", { readOnly: true }), loggingTool("mail", {}), loggingTool("post", {})];
const Helper = agent("Helper", [look, mail], [mail]);
const delegate = loggingTool("delegate", { idempotent: true }, (ctx) => ctx.runWorkflow(Helper, { prompt: "Help." }));

const Job = Workflow({
  name: "Job",
  state: class {
    outputs: unknown[] = [];
  },
  steps: [
    parallel([agent("A", [mail, delegate, look], [mail]), agent("B", [look, look], [mail, mail])]),
    (ctx) => void ctx.shared.outputs.push(...ctx.output),
    loop({ steps: [agent("C", [post, post])], until: (ctx) => ctx.shared.outputs.push(ctx.output) === 4 }),
    (ctx) => ctx.shared.outputs.join(" "),
  ],
})(class {});

/** The paths of the model calls that have asked for tools in this process. */
const askedForTools = new Set();

function logFinish({ phase, kind, status, path }) {
  if (phase !== "end" || status === "error" || !["chat", "tool"].includes(kind)) return;
  // A reply that calls tools is stored with their start, so it is sure to be kept only once one of them runs.
  note(askedForTools.has(path) ? "replied" : "finished", path);
}

function logStart(inv, next) {
  note("entered", inv.path);
  inv.beforeExecute(() => note("starting", inv.path));
  if (!inv.provider) return next();
  const { provider } = inv;
  const chat = async (request) => {
    note("served", inv.path);
    const reply = await provider.chat(request);
    if (reply.assistant.toolCalls) askedForTools.add(inv.path);
    return reply;
  };
  return inv.attempt(next, { provider: { ...provider, chat } });
}

const app = Thena.create(Job);
const journal = durable(optionsFrom(store));
await app.use(journal);
await app.use(guard({ limits: { post: 3 } }));
await app.use({ name: "inside", onEvent: logFinish, chat: logStart, tool: logStart });

const run = app.run({ runId, prompt: "Go.", budget });
const ending = await run.then(
  (output) => ({ output }),
  (error) => ({ error: error.limit ?? error.message }),
);
console.log(JSON.stringify({ ...ending, usage: run.usage, points: end() }));
await app.dispose();
await journal.store.close();
