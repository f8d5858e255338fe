// Drives one run, writes down all that really happens, and has itself killed at the point that it is given.
import { appendFileSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Agent, loop, parallel, Thena, tool, Workflow } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { anyArguments } from "./schema.js";

const { store, runId, log, budget, kill } = JSON.parse(process.argv[2]);
const die = () => process.kill(process.pid, "SIGKILL");
let points = 0;

function note(what: string, where: string) {
  appendFileSync(log, `${what} ${where}\n`);
  if (++points !== kill?.point) return;
  // A few turns later, the journal is in the middle of a write.
  const after = (turns) => (turns ? setImmediate(after, turns - 1) : die());
  after(kill.turns);
}

const acting = (name, annotations, act = async (_ctx) => `${name} done`) =>
  tool({
    name,
    description: name,
    schema: anyArguments,
    annotations,
    async execute(_args, ctx) {
      note("executed", ctx.path);
      await nextTurn();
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
        await nextTurn();
        const content = batch ? "" : `${name}(${results.join("|")})`;
        return { assistant: { role: "assistant", content, toolCalls }, usage: { promptTokens: 10 } };
      },
    },
  })(class {});

const [look, mail, post] = [acting("look", { readOnly: true }), acting("mail", {}), acting("post", {})];
const Helper = agent("Helper", [look, mail], [mail]);
const delegate = acting("delegate", { idempotent: true }, (ctx) => ctx.runWorkflow(Helper, { prompt: "Help." }));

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

async function witness(inv, next) {
  const result = await next();
  note("finished", inv.path);
  return result;
}

function watchStart(inv, next) {
  note("entered", inv.path);
  inv.beforeExecute(() => note("starting", inv.path));
  if (!inv.provider) return next();
  const { provider } = inv;
  const chat = (request) => note("served", inv.path) ?? provider.chat(request);
  return inv.attempt(next, { provider: { ...provider, chat } });
}

const app = Thena.create(Job);
await app.use({ name: "outside", chat: witness, tool: witness });
await app.use(durable(store));
await app.use(guard({ limits: { post: 3 } }));
await app.use({ name: "inside", chat: watchStart, tool: watchStart });

const run = app.run({ runId, prompt: "Go.", budget });
const ending = await run.then(
  (output) => ({ output }),
  (error) => ({ error: error.limit ?? error.message }),
);
// A kill that was due after the last call still comes.
if (points >= kill?.point) die();
console.log(JSON.stringify({ ...ending, usage: run.usage, points }));
await app.dispose();
