// The first use of a folder that an earlier release wrote. Its files are made here, as in the packages' fixtures.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { chatHandler } from "../../packages/chat/dist/index.js";
import { durable } from "../../packages/durable/dist/index.js";
import { ANSWER, desk, getOrder, prompt } from "./desk.mjs";
import { history, order, range } from "./inputs.mjs";

export const plain = [
  ["first listing, journals", 30, manyJournals],
  ["first inspect, rounds", 30, longJournal],
  ["first list, threads", 20, manyThreads],
  ["erase, threads", 20, erasedThreads],
  ["first load, turns", 20, longThread],
];

const AT = 1_750_000_000_000;
const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const hashOf = (value) => sha256(JSON.stringify(value)).slice(0, 32);

function write(dir, path, text) {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), text);
}

function roundOf(id) {
  const chat = { path: `Desk/chat:${id + 1}` };
  const tool = { path: `Desk/tool:${id + 1}.0`, tool: { name: "get_order", args: hashOf({ id }) } };
  return [
    { type: "start", ...chat },
    { type: "reply", ...chat, turn: { assistant: { role: "assistant", content: "", toolCalls: [getOrder(id)] } } },
    { type: "start", ...tool, repeatable: false },
    { type: "result", ...tool, output: { content: JSON.stringify(order(id)) } },
  ];
}

function writeJournal(dir, runId, rounds) {
  const entries = [{ type: "input", began: AT, input: { runId, prompt } }, ...range(rounds, roundOf).flat()];
  let sum = "";
  const lines = entries.map((entry, i) => {
    const body = JSON.stringify({ version: i ? undefined : 1, at: AT + i, entries: [entry] }).slice(1);
    sum = sha256(sum + body).slice(0, 12);
    return `{"sum":"${sum}",${body}\n`;
  });
  write(dir, `${runId}.jsonl`, lines.join(""));
}

function writeThread(dir, id, count) {
  const said = history(count);
  const turns = range(count, (i) => ({
    number: i + 1,
    status: "done",
    message: { id: `m${i}`, parts: [{ type: "text", text: said[4 * i].content }] },
    sent: [],
    items: [
      { type: "tool", key: `c${i}`, name: "get_order", input: { id: i }, result: { output: said[4 * i + 2].content } },
      { type: "text", key: "text Desk/chat:2", pieces: [said[4 * i + 3].content], done: true },
    ],
    attempts: 1,
    delta: { keys: [["history", { keep: 4 * i, add: said.slice(4 * i, 4 * i + 4) }]] },
  }));
  const key = hashOf(["ada", id]);
  write(dir, `shared/documents/${key}/1.json`, JSON.stringify({ version: 1, id, count, updatedAt: AT, turns }));
  write(dir, `shared/indexes/${hashOf(["ada"])}/00${AT}-${key}`, "");
}

async function open(env) {
  const journal = durable({ dir: env.dir });
  const { app } = await desk(env, () => ANSWER, { plugins: [journal] });
  const chat = chatHandler(app, { journal, authorize: () => ({ owner: "ada" }) });
  return {
    journal,
    chat,
    get: async (path) => (await chat.fetch(new Request(`http://localhost/api/chat${path}`))).json(),
  };
}

async function manyJournals(n, env) {
  for (const i of range(n)) writeJournal(env.dir, `run-${i}`, 3);
  const { journal } = await open(env);
  assert.equal((await env.time(() => journal.runs({ status: "unfinished" }))).length, n);
}

async function longJournal(n, env) {
  writeJournal(env.dir, "long", n);
  const { journal } = await open(env);
  assert.equal((await env.time(() => journal.inspect("long"))).calls.length, n);
}

async function manyThreads(n, env) {
  for (const i of range(n)) writeThread(env.dir, `thread-${i}`, 3);
  const { get } = await open(env);
  assert.equal((await env.time(() => get("?limit=20"))).threads.length, 20);
}

async function erasedThreads(n, env) {
  for (const i of range(n)) writeThread(env.dir, `thread-${i}`, 3);
  const { chat, get } = await open(env);
  await env.time(() => chat.threads.erase("ada"));
  assert.deepEqual((await get("")).threads, []);
}

async function longThread(n, env) {
  writeThread(env.dir, "long", n);
  const { get } = await open(env);
  assert.equal((await env.time(() => get("/long"))).messages.length, 2 * n);
}
