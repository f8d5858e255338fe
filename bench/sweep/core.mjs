import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { agent, agentTool, branch, loop, parallel, Thena, workflow } from "../../packages/core/dist/index.js";
import {
  ANSWER,
  call,
  desk,
  getOrder,
  manyTools,
  model,
  oneRound,
  prompt,
  replies,
  rounds,
  timeRounds,
} from "./desk.mjs";
import { history, order, prose, range } from "./inputs.mjs";

const clerk = (name, reply = () => ANSWER, options = {}) =>
  agent({ name, description: "A clerk.", prompt: "Help.", provider: model(reply), ...options });

async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}

export const plain = [
  ["rounds", 100, timeRounds],
  ["turns of history", 100, longHistory],
  ["tools", 100, withManyTools],
  ["parallel calls", 100, parallelCalls],
  ["streamed words", 2000, textStream],
  ["rounds with parts", 100, parts],
  ["rounds with events", 100, events],
  ["rounds with a report", 100, report],
  ["rounds with a log", 100, log],
  ["sent messages", 100, sentMessages],
  ["records of output", 100, structuredOutput],
  ["handoffs", 20, handoffs],
  ["sub-agents", 50, subAgents],
  ["workflow passes", 20, workflowPasses],
];

async function longHistory(n, env) {
  const { app, seen } = await desk(env, rounds(3));
  const state = { history: history(n) };
  assert.equal(await env.time(() => app.run({ prompt, state })), ANSWER);
  assert.equal(seen.request.messages.length, 4 * n + 8);
}

async function withManyTools(n, env) {
  const tools = manyTools(n);
  const seen = await env.time(async () => {
    const { app, seen } = await desk(env, rounds(10), { tools });
    await app.run({ prompt });
    return seen;
  });
  assert.equal(seen.request.tools.length, n + 1);
}

async function parallelCalls(n, env) {
  const { app, seen } = await desk(env, oneRound(range(n, getOrder)));
  await env.time(() => app.run({ prompt }));
  assert.deepEqual(seen.ids, range(n));
}

async function textStream(n, env) {
  const text = prose(1, n);
  const { app } = await desk(env, () => text);
  assert.equal((await env.time(() => collect(app.run({ prompt }).textStream))).join(""), text);
}

async function parts(n, env) {
  const { app } = await desk(env, rounds(n));
  const all = await env.time(() => collect(app.run({ prompt, stream: true }).parts()));
  assert.equal(all.filter(({ type }) => type === "tool-result").length, n);
}

async function events(n, env) {
  const { app } = await desk(env, rounds(n));
  const lines = await env.time(async () =>
    (await collect(app.run({ prompt }).eventStream)).map((e) => JSON.stringify(e)),
  );
  assert(lines.length > 4 * n && lines.some((line) => line.includes(order(n - 1).notes)));
}

async function report(n, env) {
  await timeRounds(n, env, { app: { report: { dir: env.dir } } });
  const file = readdirSync(env.dir, { recursive: true }).find((name) => name.endsWith("report.json"));
  assert(readFileSync(join(env.dir, file), "utf8").includes(order(n - 1).notes));
}

async function log(n, env) {
  const { write } = process.stderr;
  let lines = 0;
  process.stderr.write = () => ++lines > 0;
  await timeRounds(n, env, { app: { log: "verbose" } }).finally(() => Object.assign(process.stderr, { write }));
  assert(lines >= 2 * n);
}

async function sentMessages(n, env) {
  const { app, seen } = await desk(env, rounds(2));
  await env.time(() => {
    const run = app.run({ prompt });
    for (const i of range(n)) run.send(prose(i, 20), { id: `m${i}` });
    return run;
  });
  assert.equal(seen.request.messages.filter(({ sent }) => sent).length, n);
}

async function structuredOutput(n, env) {
  const text = `\`\`\`json\n${JSON.stringify({ orders: range(n, order) })}\n\`\`\``;
  const output = z.object({ orders: z.array(z.object({ id: z.number(), email: z.email(), notes: z.string() })) });
  const { app } = await desk(env, () => text, { output });
  assert.equal((await env.time(() => app.run({ prompt }))).orders.length, n);
}

/** Two agents pass the conversation back and forth, and the first looks up an order each time. */
async function handoffs(n, env) {
  const next = replies(
    range(n / 2, (id) => [[getOrder(id)], [call("transfer_to_Billing")], [call("transfer_to_Front")]]).flat(),
  );
  const tools = [{ ...manyTools(1)[0], name: "get_order", execute: ({ id }) => order(id) }];
  const front = clerk("Front", next, { tools, maxRounds: 2 * n, handoffs: () => [billing] });
  const billing = clerk("Billing", next, { handoffs: [front] });
  const run = Thena.create(front).run({ prompt });
  assert.equal(await env.time(() => run), ANSWER);
  assert.equal(run.state.history.filter(({ handoff }) => handoff).length, n);
}

async function subAgents(n, env) {
  const calls = range(n, (i) => call("Clerk", { task: prose(i, 30) }));
  const { app, seen } = await desk(env, oneRound(calls), { tools: [agentTool(clerk("Clerk"))] });
  await env.time(() => app.run({ prompt }));
  assert.equal(seen.request.messages.filter(({ role, content }) => role === "tool" && content === ANSWER).length, n);
}

async function workflowPasses(n, { time }) {
  let passes = 0;
  const steps = [
    parallel([clerk("Stock"), clerk("Price")]),
    branch({ choose: () => "review", cases: { review: clerk("Reviewer") } }),
  ];
  const flow = workflow({ name: "Quote", steps: [loop({ steps, until: () => ++passes === n, maxIterations: n })] });
  const run = Thena.create(flow).run({ prompt });
  assert.equal(await time(() => run), ANSWER);
  assert.equal(run.usage.chatCalls, 3 * n);
}
