import { cpSync } from "node:fs";
import { memory } from "@thenajs/store";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { gate } from "#support/gate";
import { hasRedis, startRedis } from "#support/redis";
import { calls, desk, slowly, submission, tempDir } from "./desk.js";

const keysIn = async ({ journal }) => (await journal.store.list("", { limit: 100 })).map(({ key }) => key);

const WAYS = [
  ["remove", ({ handler }) => handler.threads.remove("ann", "t")],
  ["erase", ({ handler }) => handler.threads.erase("ann")],
] as const;

/** A thread with a file, a question for staff, and a message that waits. */
async function pausedIn(store) {
  const server = await desk([calls("refund")], { store });
  const first = submission("m1", "Refund");
  first.messages[0].parts.push({ type: "file", mediaType: "image/png", url: "data:image/png;base64,AAAA" });
  for (const body of [first, submission("m2", "Thanks")]) await (await server.request("POST", "", body)).text();
  return server;
}

async function spoil({ journal: { store } }, key, change) {
  await store.write(key, { expect: (await store.read(key)).version, version: "spoiled", ...change });
}

async function oldDesk() {
  const dir = tempDir();
  cpSync(new URL("fixtures/thread-v1", import.meta.url), dir, { recursive: true });
  const server = await desk([], { store: { dir } });
  await server.journal.importStored();
  return { ...server, key: (await keysIn(server)).find((key) => key.startsWith("thread:")) };
}

describe.each(WAYS)("%s leaves nothing", (_, removeThread) => {
  test.skipIf(!hasRedis)("of a paused thread on a full Redis", async () => {
    const redis = await startRedis();
    onTestFinished(redis.stop);
    const server = await pausedIn({ redis: redis.url });
    const admin = new Redis(redis.url);
    await admin.config("SET", "maxmemory", "1").finally(() => admin.disconnect());
    await removeThread(server);
    expect(await keysIn(server)).toEqual([]);
  });

  test.skipIf(!hasRedis)(
    "of a running thread on a full Redis",
    async () => {
      const redis = await startRedis();
      onTestFinished(redis.stop);
      const server = await desk([slowly("One", new Promise(() => {}), "")], { store: { redis: redis.url } });
      await server.request("POST", "", submission("m1", "Count"));
      await expect.poll(() => server.provider.requests).toHaveLength(1);
      const admin = new Redis(redis.url);
      await admin.config("SET", "maxmemory", "1").finally(() => admin.disconnect());
      await removeThread(server);
      expect(await keysIn(server)).toEqual([]);
    },
    20_000,
  );

  test("of a live log whose run was erased before the turn's clean-up", async () => {
    const store = memory();
    let isDown = true;
    const remove = (key, version) => (isDown ? Promise.reject(new Error("Down")) : store.remove(key, version));
    const written = gate();
    const server = await desk([slowly("One", written.opened, "two")], { store: { store: { ...store, remove } } });
    const reply = await server.request("POST", "", submission("m1", "Count"));
    await expect.poll(async () => (await keysIn(server)).join(), { timeout: 5000 }).toContain("live:");
    written.open();
    await reply.text();
    for (const key of await keysIn(server)) if (key.startsWith("run:")) await store.remove(key);
    isDown = false;
    await removeThread(server);
    expect(await keysIn(server)).toEqual([]);
  });

  test("of a live log of format 1 whose run is gone", async () => {
    const server = await oldDesk();
    const { store } = server.journal;
    const [{ runId }] = await server.journal.runs();
    await store.write(`live:${runId}`, { expect: undefined, version: "1", append: ["{}"] });
    await server.journal.forget(runId, { force: true });
    await removeThread(server);
    expect(await keysIn(server)).toEqual([]);
  });

  test("of a paused thread whose head is damaged", async () => {
    const server = await pausedIn({ store: memory() });
    const key = (await keysIn(server)).find((key) => key.startsWith("chat:"));
    await spoil(server, key, { head: "{" });
    await removeThread(server);
    expect(await keysIn(server)).toEqual([]);
  });

  test("of a paused thread whose journal is damaged", async () => {
    const server = await pausedIn({ store: memory() });
    await spoil(server, `run:${(await server.journal.pending())[0].runId}`, { head: "{" });
    await removeThread(server);
    expect(await keysIn(server)).toEqual([]);
  });

  test.each([undefined, '{"id":"t","tur', '{"id":"t","turns":[{}]}'])(
    "of a paused thread of format 1, with the damage %s",
    async (line) => {
      const server = await oldDesk();
      if (line) await spoil(server, server.key, { keep: 0, append: [line] });
      if (line) expect((await server.handler.threads.list({ owner: "ann" })).threads).toEqual([]);
      await removeThread(server);
      expect(await keysIn(server)).toEqual([]);
    },
  );
});

test.each(["head", "record"])(
  "a live log with a damaged %s does not hold up the thread's later turns",
  async (part) => {
    const store = memory();
    const read = async (key, from) => {
      const log = await store.read(key, from);
      if (part === "record" && log?.head === "{") throw Object.assign(new Error("Damaged"), { name: "DamagedLog" });
      return log;
    };
    const written = gate();
    const server = await desk([slowly("One", undefined, ""), slowly("Two", written.opened, "three")], {
      store: { store: { ...store, read } },
    });
    await (await server.request("POST", "", submission("m1", "Count"))).text();
    const key = (await keysIn(server)).find((key) => key.startsWith("chat:"));
    await store.write(`live:${key}`, { expect: undefined, version: "1", head: "{" });
    const reply = await server.request("POST", "", submission("m2", "Go on"));
    await expect.poll(async () => (await store.read(`live:${key}`))?.lines.join(), { timeout: 3000 }).toContain("Two");
    written.open();
    await reply.text();
    await expect.poll(() => keysIn(server)).toEqual([key]);
  },
);

test("erase leaves the owner's threads in another handler", async () => {
  const store = { store: memory() };
  const server = await pausedIn(store);
  const before = await keysIn(server);
  await (await desk([], { store, name: "other" })).handler.threads.erase("ann");
  expect(await keysIn(server)).toEqual(before);
});

describe("if a turn's run is erased", () => {
  /** Nothing can be removed, and no run can be aborted, until `eraseRunOf` is called. */
  async function deskThatCannotCleanUp(turns) {
    const store = memory();
    let isDown = false;
    const down = () => Promise.reject(new Error("Down"));
    const remove = (key, version) => (isDown ? down() : store.remove(key, version));
    const write = (key, change) =>
      isDown && change.append?.[0]?.includes('"type":"abort"') ? down() : store.write(key, change);
    const server = await desk(turns, { store: { store: { ...store, remove, write } } });
    async function eraseRunOf(reply) {
      await store.remove(`run:${/"messageId":"(.*?)"/.exec(await reply.text())[1]}`);
      isDown = false;
    }
    return { ...server, eraseRunOf, goDown: () => (isDown = true) };
  }
  const kindsIn = async (server) => (await keysIn(server)).map((key) => key.split(":")[0]);

  test("before its clean-up, the next turn removes its live log and the files that it has cut", async () => {
    const written = gate();
    const server = await deskThatCannotCleanUp(["A photo.", slowly("One", written.opened, "two"), "Bye."]);
    const first = submission("m1", "Look");
    first.messages[0].parts.push({ type: "file", mediaType: "image/png", url: "data:image/png;base64,AAAA" });
    await (await server.request("POST", "", first)).text();
    server.goDown();
    const edit = await server.request("POST", "", { ...submission("m1", "Count"), messageId: "m1" });
    await expect.poll(() => kindsIn(server), { timeout: 5000 }).toEqual(["chat", "file", "live", "run"]);
    written.open();
    await server.eraseRunOf(edit);
    await (await server.request("POST", "", submission("m2", "Thanks"))).text();
    expect(await kindsIn(server)).toEqual(["chat"]);
  });

  test("before its clean-up, the next request removes the run of a message that it has read", async () => {
    const sent = gate();
    const server = await deskThatCannotCleanUp([slowly("One", sent.opened, "two"), "Three."]);
    const reply = await server.request("POST", "", submission("m1", "Count"));
    await expect.poll(() => server.provider.requests).toHaveLength(1);
    await server.request("POST", "/t/send", { id: "m2", text: "Go on" });
    server.goDown();
    sent.open();
    await server.eraseRunOf(reply);
    expect(await kindsIn(server)).toEqual(["chat", "run"]);
    await server.load();
    await expect.poll(() => kindsIn(server)).toEqual(["chat"]);
  }, 20_000);

  test.each([
    ["POST", "/t/stop"],
    ["DELETE", "/t"],
  ])("while its driver lives, that driver calls no model after %s %s has been answered", async (method, path) => {
    const checked = gate();
    const server = await desk(["Too late."], { store: { store: memory() } });
    await server.app.use({ name: "slowCheck", run: (_, next) => checked.opened.then(next) });
    const reply = await server.request("POST", "", submission("m1", "Count"));
    for (const { runId } of await server.journal.runs()) await server.journal.store.remove(`run:${runId}`);
    expect((await server.request(method, path, {})).status).toBe(204);
    checked.open();
    await reply.text();
    expect(server.provider.requests).toEqual([]);
  });
});

test("an edit that cuts many turns takes no more store calls than one that cuts few, and leaves a small head", async () => {
  async function editAfter(turns) {
    const store = memory();
    const list = vi.spyOn(store, "list");
    const read = vi.spyOn(store, "read");
    const reply = ({ messages }) => (messages.at(-1).content === "Refund" ? calls("refund") : "Yes.");
    const server = await desk(reply, { store: { store } });
    for (let n = 0; n < turns; n++) await (await server.request("POST", "", submission(`m${n}`, "Hello"))).text();
    for (const spy of [list, read]) spy.mockClear();
    await (await server.request("POST", "", { ...submission("m0", "Refund"), messageId: "m0" })).text();
    const storeCalls = list.mock.calls.length + read.mock.calls.length;
    const [{ head }] = await store.list("", { limit: 1 });
    return { storeCalls, head };
  }
  const [few, many] = [await editAfter(2), await editAfter(60)];
  expect(JSON.parse(many.head).status).toBe("paused");
  expect(many.head.length).toBe(few.head.length);
  // A slow machine makes a few more polls.
  expect(many.storeCalls).toBeLessThan(few.storeCalls + 30);
});

test("the runs of the messages that a turn has read are removed with a few store calls each", async () => {
  const store = memory();
  const sent = gate();
  const server = await desk([slowly("One", sent.opened, "two"), "Three."], { store: { store } });
  const reply = await server.request("POST", "", submission("m1", "Count"));
  await expect.poll(() => server.provider.requests).toHaveLength(1);
  for (let n = 0; n < 40; n++) await server.request("POST", "/t/send", { id: `s${n}`, text: "Go on" });
  const read = vi.spyOn(store, "read");
  sent.open();
  await reply.text();
  await expect.poll(() => keysIn(server), { timeout: 10_000 }).toHaveLength(1);
  expect(read.mock.calls.length / 40).toBeLessThan(15);
});

test("a deletion outlasts a store call that fails", async () => {
  const store = memory();
  const server = await pausedIn({ store });
  const { remove } = store;
  let hasFailed = false;
  store.remove = async (key, version) => {
    if (hasFailed || !key.startsWith("file:")) return remove(key, version);
    hasFailed = true;
    throw new Error("The connection was reset");
  };
  expect((await server.request("DELETE", "/t")).status).toBe(204);
  expect([hasFailed, await keysIn(server)]).toEqual([true, []]);
});

test("a slow deletion spares the thread that a new message has begun meanwhile", async () => {
  const store = memory();
  const server = await desk(["Hello.", calls("refund")], { store: { store } });
  await (await server.request("POST", "", submission("m1", "Hi"))).text();
  const { list } = store;
  const [reached, resumed] = [gate(), gate()];
  vi.spyOn(store, "list").mockImplementation(async (listing, page) => {
    if (!listing.startsWith("runs:tag:")) return list(listing, page);
    store.list = list;
    reached.open();
    return resumed.opened.then(() => list(listing, page));
  });
  const deleting = server.request("DELETE", "/t");
  await reached.opened;
  await (await server.request("POST", "", submission("m2", "Refund"))).text();
  resumed.open();
  expect((await deleting).status).toBe(204);
  expect(await server.journal.pending()).toMatchObject([{ name: "refund" }]);
});
