import { cache } from "@thenajs/cache";
import { chatHandler } from "@thenajs/chat";
import { list, rename } from "@thenajs/chat/client";
import { agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { memory } from "@thenajs/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { API, calls, desk, said, submission, textsOf, toolsOf } from "./desk.js";

const say = async ({ request }, id, text, thread = "t", headers = {}) =>
  (await request("POST", "", submission(id, text, thread), headers)).text();
const inMemory = () => ({ store: memory() });
const whenDone = ({ handler }) =>
  expect.poll(async () => (await handler.threads.get("ann", "t")).status, { timeout: 20_000 }).toBe("done");

describe("the server's own code", () => {
  test("lists, reads, names and erases threads, and leaves nothing of an erased owner", async () => {
    const server = await desk(({ messages }) => (messages.at(-1).content === "Refund" ? calls("refund") : "Hello."), {
      store: inMemory(),
    });
    const { threads } = server.handler;
    const withFile = submission("m1", "First", "a");
    withFile.messages[0].parts.push({ type: "file", mediaType: "image/png", url: "data:image/png;base64,AAAA" });
    await (await server.request("POST", "", withFile)).text();
    await say(server, "m1", "Refund", "b");
    expect(await server.journal.pending({ tags: { owner: "ann", thread: "b" } })).toHaveLength(1);

    expect(await threads.update("ann", "a", { title: "Mine", metadata: { pinned: true } })).toBe(true);
    expect(await threads.update("bob", "a", { title: "Theirs" })).toBe(false);
    await rename("b", "Money", { api: API, fetch: server.fetch });
    const [b, a] = (await threads.list()).threads;
    expect([b, a]).toMatchObject([
      { id: "b", owner: "ann", title: "Money", preview: "Refund", status: "paused" },
      { id: "a", title: "Mine", preview: "Hello.", metadata: { pinned: true } },
    ]);
    expect((await threads.list({ updatedBefore: a.updatedAt + 1 })).threads.at(-1).id).toBe("a");
    expect((await threads.list({ updatedBefore: a.updatedAt })).threads).toEqual([]);
    expect((await list({ api: API, fetch: server.fetch })).threads[1]).not.toHaveProperty("metadata");
    expect((await threads.get("ann", "a")).messages.map(textsOf)).toEqual([["First"], ["Hello."]]);

    await threads.erase("ann");
    expect(await server.journal.store.list("", { limit: 10 })).toEqual([]);
  });

  test("is told of a wrong argument", async () => {
    const { threads } = (await desk([], { store: inMemory() })).handler;
    await expect(threads.get("", "t")).rejects.toThrow('threads.get(): "owner"');
    await expect(threads.update("ann", "t", { metadata: { big: "x".repeat(5000) } })).rejects.toThrow("4,000");
    await expect(threads.list({ ownr: "ann" })).rejects.toThrow('no option "ownr"');
  });
});

test("two handlers on one store keep their threads apart, unless they have one name", async () => {
  const store = inMemory();
  await say(await desk(["Hello."], { store }), "m1", "Hi");
  const staff = await desk([], { store, basePath: "/staff" });
  const moved = await desk([], { store, basePath: "/new", name: "/api/chat" });
  expect((await staff.handler.threads.list()).threads).toEqual([]);
  expect((await moved.handler.threads.list()).threads).toMatchObject([{ id: "t" }]);
});

test("a handler that is made for each request is refused before its workers pile up", async () => {
  const { app, journal } = await desk([], { store: inMemory() });
  const start = () => chatHandler(app, { journal, authorize: () => undefined }).start();
  for (let count = 0; count < 10; count++) start();
  expect(start).toThrow("Call chatHandler() once");
});

describe("a turn's caller", () => {
  test("is the one who began it, also when staff resume it with no request", async () => {
    const [seen, made] = [[], []];
    const beforeTool = (_, { data }) => void seen.push(data);
    const server = await desk([calls("refund"), "Done."], {
      define: ({ provider, tools }) => agent({ name: "Desk", provider, prompt: "Help.", tools, hooks: { beforeTool } }),
      authorize: async (request, { body }) => ({
        owner: "ann",
        data: {
          role: request.headers.get("role"),
          model: body.model,
          same: body.model && (await request.json()).model,
        },
      }),
      data(stored, { request, ...turn }) {
        made.push({ ...turn, hasRequest: request !== undefined });
        return { ...stored, db: () => {} };
      },
    });
    await (
      await server.request("POST", "", { ...submission("m1", "Refund"), model: "small" }, { role: "intern" })
    ).text();
    await server.request("GET", "/t", undefined, { role: "admin" });
    await server.journal.answer((await server.journal.pending())[0].id, true);
    await whenDone(server);
    expect(seen).toEqual(Array(2).fill({ role: "intern", model: "small", same: "small", db: expect.any(Function) }));
    expect(made).toEqual([true, false].map((hasRequest) => ({ owner: "ann", threadId: "t", hasRequest })));
  });

  test.each([
    [{ db: new Map() }, 'not plain JSON in "data.db"'],
    [{ user: { apiKey: "abcd1234efgh5678" } }, 'secret in "data.user.apiKey"'],
    [{ urls: ["postgres://ann:hunter2hunter2@db/app"] }, 'secret in "data.urls.0"'],
  ])("with the data %j is refused before anything is stored", async (data, message) => {
    const server = await desk([], { store: inMemory(), authorize: () => ({ owner: "ann", data }) });
    expect((await server.request("POST", "", submission("m1", "Hi"))).status).toBe(500);
    expect(server.errors[0].message).toMatch(new RegExp(`${message}.*"data" option`));
    expect(await server.journal.store.list("", { limit: 10 })).toEqual([]);
  });
});

test("on a serverless host, drain() makes an approved call", async () => {
  const server = await desk([calls("refund"), "Refunded."], { store: inMemory(), waitUntil() {} });
  await say(server, "m1", "Refund");
  await server.journal.answer((await server.journal.pending())[0].id, true);
  expect(server.effects).toEqual([]);
  await server.handler.drain();
  expect([server.effects, (await server.handler.threads.get("ann", "t")).status]).toEqual([["refund"], "done"]);
});

test("a message leaves the staff's question open, and withdraws the user's own", async () => {
  const server = await desk([calls("cancel", "refund"), "Refunded.", "You are welcome."], { store: inMemory() });
  await say(server, "m1", "Both");
  expect(await say(server, "m2", "Thanks!")).toContain('"status":"waiting"');
  const open = await server.journal.pending();
  expect(open.map(({ name }) => name)).toEqual(["refund"]);
  await server.journal.answer(open[0].id, true);
  await whenDone(server);
  expect(server.effects).toEqual(["refund"]);
  expect(said(server.provider.requests[2]).slice(2)).toEqual([
    expect.stringContaining("wrote a new message"),
    "refund done",
    "Refunded.",
    "Thanks!",
  ]);
});

test.each([
  ["editing", { ...submission("m2", "Thanks"), messageId: "m2" }, "Thanks"],
  ["regenerating", { ...submission("m2", "Thnks"), trigger: "regenerate-message" }, "Thnks"],
])("%s a waiting message leaves the staff's question open", async (_, body, prompt) => {
  const server = await desk([calls("refund"), "Refunded.", "You are welcome."], { store: inMemory() });
  await say(server, "m1", "Refund");
  await say(server, "m2", "Thnks");
  await say(server, "m3", "Hello?");
  expect(await (await server.request("POST", "", body)).text()).toContain('"status":"waiting"');
  await server.journal.answer((await server.journal.pending())[0].id, true);
  await whenDone(server);
  expect(said(server.provider.requests[2])).toEqual(["Refund", "", "refund done", "Refunded.", prompt]);
  await expect.poll(() => server.journal.runs()).toEqual([]);
  expect([server.provider.requests.length, server.errors]).toEqual([3, []]);
});

test("a canApprove that throws leaves the question open for staff", async () => {
  const canApprove = () => Promise.reject(new Error("no database"));
  const server = await desk([calls("cancel")], { store: inMemory(), canApprove });
  await say(server, "m1", "Cancel");
  expect((await server.load()).messages[1].metadata).toMatchObject({
    status: "paused",
    questions: [{ canAnswer: false }],
  });
  expect([server.errors.length, (await server.journal.pending()).length]).toEqual([1, 1]);
});

test("a paused turn whose journal is damaged is closed, and the model is told that its calls are unknown", async () => {
  const server = await desk([calls("lookup", "refund"), "Sorry."], { store: inMemory() });
  await say(server, "m1", "Refund");
  const { store } = server.journal;
  const { key, version } = await store.read(`run:${(await server.journal.runs())[0].runId}`);
  await store.write(key, { expect: version, version: "spoiled", head: "{" });
  expect((await server.load()).status).toBe("failed");
  await say(server, "m2", "Hello?");
  expect(said(server.provider.requests[1]).slice(2, 4)).toEqual(["lookup done", expect.stringContaining("unknown")]);
  expect(toolsOf((await server.load()).messages[1])[1].errorText).toContain("unknown");
});

describe("with an app of its own", () => {
  async function serve(makeAgent, ...plugins) {
    const journal = durable(inMemory());
    const app = Thena.create(makeAgent(journal));
    for (const plugin of [journal, ...plugins]) await app.use(plugin);
    onTestFinished(() => app.dispose());
    const handler = chatHandler(app, { journal, authorize: () => ({ owner: "ann" }) });
    const headers = { "content-type": "application/json" };
    const request = (method, _, body) =>
      handler.fetch(new Request(API, { method, headers, body: JSON.stringify(body) }));
    const replies = async () =>
      (await handler.threads.get("ann", "t")).messages.flatMap((one) => (one.role === "user" ? [] : textsOf(one)));
    return { handler, request, replies };
  }

  test("a message ends a sleep early", async () => {
    const provider = scriptedProvider([
      { toolCalls: [{ name: "sleep", arguments: { seconds: 3600 } }] },
      "Awake.",
      "Yes?",
    ]);
    const server = await serve((journal) =>
      agent({ name: "A", provider, prompt: "p", tools: [journal.sleepTool({ maxMs: 3_600_000 })] }),
    );
    await say(server, "m1", "Wait an hour");
    await say(server, "m2", "Hello?");
    await whenDone(server);
    expect(await server.replies()).toEqual(["Awake.", "Yes?"]);
  });

  test("a regeneration is not answered from the cache", async () => {
    const provider = scriptedProvider(["One.", "Two."]);
    const server = await serve(() => agent({ name: "A", provider, prompt: "p" }), cache());
    await say(server, "m1", "Hi");
    await (await server.request("POST", "", { ...submission("m1", "Hi"), trigger: "regenerate-message" })).text();
    expect(await server.replies()).toEqual(["Two."]);
  });

  test("the thread keeps neither a rejected answer nor what afterResponse removed", async () => {
    const provider = scriptedProvider(["not JSON", '{"a":1} SECRET']);
    const hooks = { afterResponse: (text) => text.replace(" SECRET", "") };
    const server = await serve(() =>
      agent({ name: "A", provider, prompt: "p", hooks, output: z.object({ a: z.number() }) }),
    );
    await say(server, "m1", "Hi");
    expect((await server.replies()).filter(Boolean)).toEqual(['{"a":1}']);
  });

  test("a cut turn's readOnly call is not told again", async () => {
    const look = tool({
      name: "look",
      description: "l",
      schema: z.object({}),
      annotations: { readOnly: true },
      execute: () => "seen",
    });
    const provider = scriptedProvider([calls("look"), "One.", "Two."]);
    const server = await serve(() => agent({ name: "A", provider, prompt: "p", tools: [look] }));
    await say(server, "m1", "Hi");
    await (await server.request("POST", "", { ...submission("m1", "Bye"), messageId: "m1" })).text();
    expect(said(provider.requests[2])).toEqual(["Bye"]);
  });
});

test("a turn reads only the new lines of its thread, and still sees what another handler has changed", async () => {
  const inner = memory();
  let linesRead = 0;
  async function read(key, from) {
    const log = await inner.read(key, from);
    if (key.startsWith("chat:")) linesRead += log?.lines.length ?? 0;
    return log;
  }
  const one = await desk(() => "One.", { store: { store: { ...inner, read } } });
  const other = await desk(() => "Other.", { store: { store: inner } });
  const say = async ({ request }, id, more = {}) =>
    (await request("POST", "", { ...submission(id, id), ...more })).text();
  for (let turn = 0; turn < 30; turn++) await say(one, `m${turn}`);
  linesRead = 0;
  await say(one, "last");
  expect(linesRead).toBeLessThan(5);

  await say(other, "m0", { trigger: "regenerate-message" });
  await say(one, "next");
  expect(said(one.provider.requests.at(-1))).toEqual(["m0", "Other.", "next"]);
  await other.request("DELETE", "/t");
  await say(one, "afresh");
  expect(said(one.provider.requests.at(-1))).toEqual(["afresh"]);
});

test("changing what threads.get() gave does not change the thread", async () => {
  const { handler, request, load } = await desk(["Hello."]);
  await (await request("POST", "", submission("m1", "Hi"))).text();
  const { messages } = await handler.threads.get("ann", "t");
  messages[0].parts[0].text = "[removed]";
  expect((await load()).messages[0].parts[0].text).toBe("Hi");
});

test("a thread that its last reply has made very large is not kept in memory", async () => {
  const inner = memory();
  const starts = [];
  function read(key, from) {
    if (key.startsWith("chat:")) starts.push(from);
    return inner.read(key, from);
  }
  const messageMetadata = () => ({ report: "x".repeat(21_000_000) });
  const { handler, request } = await desk(["Hello."], { store: { store: { ...inner, read } }, messageMetadata });
  await (await request("POST", "", submission("m1", "Hi"))).text();
  starts.length = 0;
  await handler.threads.get("ann", "t");
  expect(starts).toEqual([0]);
});
