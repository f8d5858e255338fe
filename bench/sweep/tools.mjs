// The plugins that bring tools.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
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
  ["mcp, tools at start-up", 50, mcpStart(overStdio)],
  ["mcp, calls", 50, mcpCalls(overStdio)],
  ["mcp over HTTP, tools at start-up", 50, mcpStart(overHttp)],
  ["mcp over HTTP, calls", 50, mcpCalls(overHttp)],
  ["mcp over HTTP, tenants", 20, mcpTenants],
  ["toolSearch, tools", 100, searched],
  ["pagedResults, kB searched", 200, paged],
  ["toolSearch and pagedResults, rounds", 100, onDemandRounds],
  ["skills", 20, loadedSkill],
  ["codeMode, calls", 200, script],
  ["codeMode, calls resumed", 200, resumedScript],
  ["codeMode, calls that ask", 200, askingScript],
];

const lastResult = ({ request }) => request.messages.at(-1).content;
const SERVER = fileURLToPath(new URL("mcp-server.mjs", import.meta.url));

function overStdio(tools) {
  return mcp({ command: process.execPath, args: [SERVER, String(tools)] });
}

async function overHttp(tools, { after }, options) {
  const server = spawn(process.execPath, [SERVER, String(tools), "http"], { stdio: ["ignore", "pipe", "inherit"] });
  after(() => server.kill());
  const [port] = await once(server.stdout, "data");
  return mcp({ url: `http://127.0.0.1:${Number(port)}/mcp`, ...options });
}

function mcpStart(reach) {
  return async (n, env) => {
    const remote = await reach(n, env);
    const { app, seen } = await desk(env, oneRound([call("remote_0", { id: 1 })]), { tools: [remote.tools] });
    await env.time(async () => (await app.use(remote)).run({ prompt }));
    assert.equal(seen.request.tools.length, n + 1);
  };
}

function mcpCalls(reach) {
  return async (n, env) => {
    const remote = await reach(20, env);
    const reply = replies(range(n, (id) => [call(`remote_${id % 20}`, { id })]));
    const { app, seen } = await desk(env, reply, { tools: [remote.tools], plugins: [remote] });
    await env.time(() => app.run({ prompt }));
    assert.deepEqual(JSON.parse(lastResult(seen)), order(n - 1));
  };
}

/** Each tenant gets a session of its own. At the large size, there are more than the 100 that stay open. */
async function mcpTenants(n, env) {
  const remote = await overHttp(20, env, { headers: (run) => ({ "x-tenant": run.data.tenant }) });
  const reply = oneRound([call("remote_0", { id: 1 })]);
  const { app, seen } = await desk(env, reply, { tools: [remote.tools], plugins: [remote] });
  await env.time(async () => {
    for (const i of range(n)) {
      await app.run({ prompt, data: { tenant: `t${i}` } });
      assert(lastResult(seen).includes(order(1).email));
    }
  });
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
