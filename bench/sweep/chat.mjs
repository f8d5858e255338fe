import assert from "node:assert/strict";
import * as client from "../../packages/chat/dist/client.js";
import { chatHandler } from "../../packages/chat/dist/index.js";
import { durable } from "../../packages/durable/dist/index.js";
import { ANSWER, desk, getOrder, oneRound } from "./desk.mjs";
import { fill, prose, range } from "./inputs.mjs";

export const stored = [
  ["a turn, earlier turns", 20, inLongThread(nextTurn)],
  ["an AG-UI turn, earlier turns", 20, inLongThread(nextAgUiTurn)],
  ["load, turns", 20, inLongThread(load)],
  ["the client's load, turns", 20, inLongThread(clientLoad)],
  ["edit in the middle, turns", 20, inLongThread(edit)],
  ["regenerate, turns", 20, inLongThread(regenerate)],
  ["a turn, streamed words", 500, longAnswer],
  ["list, threads", 20, list],
  ["erase, threads", 20, erase],
];

/** Each call makes a new handler, which has no thread in memory. */
async function open(env, reply = oneRound([getOrder(1)])) {
  const journal = durable({ store: env.store });
  const { app, seen } = await desk(env, reply, { plugins: [journal] });
  const chat = chatHandler(app, { journal, authorize: () => ({ owner: "ada" }) });
  const fetch = (path, init) => chat.fetch(new Request(`http://localhost/api/chat${path}`, init));

  async function post(path, body, textType) {
    const headers = { "content-type": "application/json" };
    const stream = await (await fetch(path, { method: "POST", headers, body: JSON.stringify(body) })).text();
    const events = stream.match(/(?<=^data: )\{.*/gm).map((line) => JSON.parse(line));
    return events.map(({ type, delta }) => (type === textType ? delta : "")).join("");
  }
  function turn(id, i) {
    const messages = [{ id: `m${i}`, role: "user", parts: [{ type: "text", text: prose(i, 20) }] }];
    return post("", { id, messages }, "text-delta");
  }
  return { chat, seen, post, turn, get: async (path) => (await fetch(path)).json() };
}

function inLongThread(act) {
  return async (n, env) => {
    const { turn } = await open(env);
    for (const i of range(n)) await turn("long", i);
    await act(n, env, await open(env));
  };
}

async function nextTurn(n, { time }, { turn, seen }) {
  assert.equal(await time(() => turn("long", n)), ANSWER);
  assert.equal(seen.request.messages.length, 4 * n + 4);
}

async function nextAgUiTurn(n, { time }, { post, seen }) {
  const body = { threadId: "long", runId: "next", messages: [{ id: `m${n}`, role: "user", content: prose(n, 20) }] };
  assert.equal(await time(() => post("/ag-ui", body, "TEXT_MESSAGE_CONTENT")), ANSWER);
  assert.equal(seen.request.messages.length, 4 * n + 4);
}

async function load(n, { time }, { get }) {
  assert.equal((await time(() => get("/long"))).messages.length, 2 * n);
}

async function clientLoad(n, { time }, { chat }) {
  const options = { api: "http://localhost/api/chat", fetch: (url, init) => chat.fetch(new Request(url, init)) };
  assert.equal((await time(() => client.load("long", options))).messages.length, 2 * n);
}

// As the stock transport does, these two post all the messages up to the user's. A handler of its own has loaded them.
// The model also gets a note about the removed calls.
async function edit(n, env, { post, seen }) {
  const messages = (await (await open(env)).get("/long")).messages.slice(0, n + 1);
  messages[n].parts = [{ type: "text", text: "I meant the kettle." }];
  const body = { id: "long", messages, trigger: "submit-message", messageId: messages[n].id };
  assert.equal(await env.time(() => post("", body, "text-delta")), ANSWER);
  assert.equal(seen.request.messages.length, 2 * n + 5);
  assert.equal(seen.request.messages.at(-3).content, "I meant the kettle.");
}

async function regenerate(n, env, { post, seen }) {
  const { messages } = await (await open(env)).get("/long");
  const body = { id: "long", trigger: "regenerate-message", messageId: messages.pop().id, messages };
  assert.equal(await env.time(() => post("", body, "text-delta")), ANSWER);
  assert.equal(seen.request.messages.length, 4 * n + 1);
}

async function longAnswer(n, env) {
  const text = prose(1, n);
  const { turn } = await open(env, () => text);
  assert.equal(await env.time(() => turn("essay", 0)), text);
}

async function list(n, env) {
  const { turn, get } = await open(env);
  await fill(n, (i) => turn(`thread-${i}`, i));
  assert.equal((await env.time(() => get("?limit=20"))).threads.length, 20);
}

async function erase(n, env) {
  const { turn, chat } = await open(env);
  await fill(n, async (i) => assert.equal(await turn(`thread-${i}`, i), ANSWER));
  await env.time(() => chat.threads.erase("ada"));
  assert.deepEqual(await env.store.list("", { limit: 1 }), []);
}
