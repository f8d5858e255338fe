// The plugins that bring tools.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { codeMode } from "../../packages/code-mode/dist/index.js";
import { durable, RunPaused } from "../../packages/durable/dist/index.js";
import { guard } from "../../packages/guard/dist/index.js";
import { mcp } from "../../packages/mcp/dist/index.js";
import { pagedResults, toolSearch } from "../../packages/on-demand/dist/index.js";
import { skills } from "../../packages/skills/dist/index.js";
import { memory } from "../../packages/store/dist/index.js";
import { call, desk, manyTools, oneRound, prompt, replies, timeRounds } from "./desk.mjs";
import { order, prose, range, rareWord } from "./inputs.mjs";

export const plain = [
  ["mcp, tools at start-up", 50, mcpStart],
  ["mcp, calls", 50, mcpCalls],
  ["toolSearch, tools", 100, searched],
  ["pagedResults, kB searched", 200, paged],
  ["toolSearch and pagedResults, rounds", 100, onDemandRounds],
  ["skills", 20, loadedSkill],
  ["codeMode, calls", 200, script],
  ["codeMode, calls resumed", 200, resumedScript],
  ["codeMode, calls that ask", 200, askingScript],
];

const lastResult = ({ request }) => request.messages.at(-1).content;
const server = (tools) =>
  mcp({ command: process.execPath, args: [fileURLToPath(new URL("mcp-server.mjs", import.meta.url)), String(tools)] });

async function mcpStart(n, env) {
  const remote = server(n);
  const { app, seen } = await desk(env, oneRound([call("remote_0", { id: 1 })]), { tools: [remote.tools] });
  await env.time(async () => (await app.use(remote)).run({ prompt }));
  assert.equal(seen.request.tools.length, n + 1);
}

async function mcpCalls(n, env) {
  const remote = server(20);
  const reply = replies(range(n, (id) => [call(`remote_${id % 20}`, { id })]));
  const { app, seen } = await desk(env, reply, { tools: [remote.tools], plugins: [remote] });
  await env.time(() => app.run({ prompt }));
  assert.deepEqual(JSON.parse(lastResult(seen)), order(n - 1));
}

async function searched(n, env) {
  const reply = replies(range(5, (i) => [call("search_tools", { query: rareWord(i) })]));
  const { app, seen } = await desk(env, reply, { tools: manyTools(n), plugins: [toolSearch()] });
  await env.time(() => app.run({ prompt }));
  assert.match(lastResult(seen), /action_4\b/);
}

async function paged(n, env) {
  const all = JSON.stringify(range(n, order));
  const tools = [{ ...manyTools(1)[0], execute: () => all }];
  const searches = range(5, (i) => [call("read_result", { id: "big", query: order(n - 5 + i).email })]);
  const reply = replies([[{ ...call("action_0", { id: 0 }), id: "big" }], ...searches]);
  const { app, seen } = await desk(env, reply, { tools, plugins: [pagedResults({ maxChars: 8000 })] });
  await env.time(() => app.run({ prompt }));
  assert(lastResult(seen).includes(order(n - 1).phone));
}

async function onDemandRounds(n, env) {
  const plugins = [toolSearch(), pagedResults({ maxChars: 8000 })];
  const { seen } = await timeRounds(n, env, { tools: manyTools(100), plugins });
  assert(seen.request.tools.length < 5);
}

async function loadedSkill(n, env) {
  for (const i of range(n)) {
    mkdirSync(join(env.dir, `skill-${i}`));
    writeFileSync(join(env.dir, `skill-${i}/SKILL.md`), `---\ndescription: ${prose(i, 25)}\n---\n${prose(i, 800)}`);
  }
  const reply = oneRound([call("load_skill", { name: "skill-7" })]);
  const { app, seen } = await desk(env, reply, { plugins: [skills({ dir: env.dir })] });
  await env.time(() => app.run({ prompt }));
  assert(lastResult(seen).includes(prose(7, 800)));
}

const readAll = (n) => `const ids = Array.from({ length: ${n} }, (_, id) => id);
const orders = await Promise.all(ids.map(async (id) => (await tools.get_order({ id })).email));`;

async function script(n, env) {
  const reply = oneRound([call("run_code", { code: `${readAll(n)} return orders.length;` })]);
  const { app, seen } = await desk(env, reply, { plugins: [codeMode({ tools: ["get_*"], maxCalls: n })] });
  await env.time(() => app.run({ prompt }));
  assert.equal(lastResult(seen), String(n));
}

/** A desk whose script needs an approval for the tool `ask`. */
async function withApproval(n, env, code, ask) {
  const journal = durable({ store: memory() });
  const plugins = [
    journal,
    guard({ ask: [ask], approve: journal.approver }),
    codeMode({ tools: ["*"], maxCalls: n + 1 }),
  ];
  const { app, seen } = await desk(env, oneRound([call("run_code", { code })]), { tools: manyTools(1), plugins });
  return { journal, seen, run: () => app.run({ prompt, runId: "script" }) };
}

async function askingScript(n, env) {
  const { journal, run } = await withApproval(n, env, readAll(n), "get_order");
  await env.time(() => assert.rejects(run(), RunPaused));
  assert.equal((await journal.pending()).length, n);
}

/** The script's last call waits for an approval, so the resume replays all the others. */
async function resumedScript(n, env) {
  const code = `${readAll(n)} return tools.action_0({ id: orders.length });`;
  const { journal, seen, run } = await withApproval(n, env, code, "action_0");
  await assert.rejects(run(), RunPaused);
  await journal.answer((await journal.pending())[0].id, true);
  await env.time(run);
  assert.deepEqual([lastResult(seen), seen.ids.length], ["action 0", n]);
}
