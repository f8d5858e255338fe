// Cases that the fuzzer in conversations.test.ts has found.
import { setTimeout as sleep } from "node:timers/promises";
import { agent, agentTool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { memory, type Store } from "@thenajs/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { gate } from "#support/gate";
import { calls, desk, said, slowly, submission, toolsOf } from "./desk.js";

const statusesOf = ({ messages }) => messages.flatMap(({ metadata }) => metadata?.status ?? []);
const say = async ({ request }, id: string, text: string) => (await request("POST", "", submission(id, text))).text();
const renamed = ({ provider, tools }) => agent({ name: "Front", provider, prompt: "Help.", tools });

/** A store that a test can take from its process, which is how that process dies. It keeps no live log. */
function mortal(store: Store) {
  let isDead = false;
  const end = gate();
  async function write(key: string, change: Parameters<Store["write"]>[1]) {
    if (isDead) await end.opened;
    return key.startsWith("live:") || store.write(key, change);
  }
  function kill() {
    isDead = true;
    // Its app could not be disposed otherwise.
    onTestFinished(end.open);
  }
  return { store: { ...store, write }, kill, afterTest: end.opened };
}

test("the page does not say that a tool failed if its call never started", async () => {
  const shop = await desk([calls("shred"), "Sorry."], { store: { store: memory() } });
  await say(shop, "m1", "Shred it.");
  expect(toolsOf((await shop.load()).messages[1])).toMatchObject([
    { errorText: "This call could not start, so it was not made." },
  ]);
});

test("the next model is told what a sub-agent did before it failed", async () => {
  const define = ({ provider, tools }) => {
    const failing = scriptedProvider([calls("lookup"), new Error("Overloaded.")]);
    const helper = agent({ name: "Helper", provider: failing, prompt: "Help.", tools });
    return agent({ name: "Desk", provider, prompt: "Help.", tools: [agentTool(helper, { name: "helper" })] });
  };
  const delegation = { toolCalls: [{ name: "helper", arguments: { task: "Look it up." } }] };
  const shop = await desk([delegation, "That failed.", "Yes."], { store: { store: memory() }, define });
  await say(shop, "m1", "Look it up.");
  await say(shop, "m2", "Did you?");
  expect(said(shop.provider.requests[2]).at(-2)).toContain("- lookup with {} was made.");
});

test("a turn that gets stuck gives way to a message that was already waiting", async () => {
  const store = memory();
  const dying = mortal(store);
  const old = await desk([calls("lookup"), slowly("It is", dying.afterTest, "")], {
    store: { store: dying.store, lockMs: 300 },
  });
  await old.request("POST", "", submission("m1", "Look it up."));
  await expect.poll(() => old.provider.requests.length).toBe(2);
  await old.request("POST", "", submission("m2", "And?"));
  await expect.poll(async () => (await old.journal.runs({ status: "paused" })).length).toBe(1);
  dying.kill();

  const shop = await desk(["Found."], { store: { store }, define: renamed });
  await expect.poll(async () => statusesOf(await shop.load()), { timeout: 10_000 }).toEqual(["stopped", "done"]);
  expect(said(shop.provider.requests[0]).join()).toContain("- lookup with {} was made.");
});

test("a sent message that a dead process had read stays on the page and in the history after Stop", async () => {
  const store = memory();
  const dying = mortal(store);
  const sent = gate();
  const old = await desk([slowly("Tues", sent.opened, "day?"), slowly("", dying.afterTest, "")], {
    store: { store: dying.store, lockMs: 300 },
  });
  await old.request("POST", "", submission("m1", "Book a day."));
  await expect.poll(() => old.provider.requests.length).toBe(1);
  await old.request("POST", "/t/send", { id: "m2", text: "Not Tuesday." });
  sent.open();
  await expect.poll(() => old.provider.requests.length).toBe(2);
  dying.kill();

  // With no loop of its own, this handler cannot resume the turn before it is stopped.
  const shop = await desk(["Monday."], { store: { store }, waitUntil() {} });
  await sleep(300);
  await shop.request("POST", "/t/stop", {});
  await expect.poll(async () => (await shop.load()).status, { timeout: 10_000 }).toBe("stopped");
  expect((await shop.load()).messages[1].parts).toContainEqual({
    type: "data-message",
    data: { id: "m2", text: "Not Tuesday." },
  });
  await say(shop, "m3", "Go on.");
  expect(said(shop.provider.requests[0])).toContain("Not Tuesday.");
});

test("a regeneration goes on if the reply to its write is lost, and a read then fails", async () => {
  const store = memory();
  let hasLostReply = false;
  let hasFailedRead = false;
  const write: Store["write"] = async (key, change) => {
    const isWritten = await store.write(key, change);
    if (!key.startsWith("chat:") || change.keep === undefined || hasLostReply) return isWritten;
    hasLostReply = true;
    throw new Error("The connection was reset");
  };
  const read: Store["read"] = async (key, from) => {
    if (!key.startsWith("chat:") || from !== 0 || !hasLostReply || hasFailedRead) return store.read(key, from);
    hasFailedRead = true;
    throw new Error("The connection was reset");
  };
  const shop = await desk(["One.", "Two."], { store: { store: { ...store, read, write } } });
  await say(shop, "m1", "Count.");
  const response = await shop.request("POST", "", { ...submission("m1", "Count."), trigger: "regenerate-message" });
  expect(await response.text()).toContain("Two.");
  expect(hasFailedRead).toBe(true);
});

function withPhoto(id: string, text: string) {
  const body = submission(id, text);
  const photo = { type: "file", mediaType: "image/png", url: "data:image/png;base64,AAAA" };
  return { ...body, messages: body.messages.map((message) => ({ ...message, parts: [...message.parts, photo] })) };
}

const keysIn = async (store: Store) => (await store.list("", { limit: 100 })).map(({ key }) => key.split(":")[0]);

test("a turn waits for a store that cannot read its photo, and does not fail", async () => {
  const store = memory();
  let isDown = true;
  const read: Store["read"] = (key, from) =>
    isDown && key.startsWith("file:") ? Promise.reject(new Error("The store is down")) : store.read(key, from);
  const shop = await desk(["A cat."], { store: { store: { ...store, read } } });
  await (await shop.request("POST", "", withPhoto("m1", "What is this?"))).text();
  isDown = false;
  await expect.poll(async () => (await shop.load()).status, { timeout: 10_000 }).toBe("done");
  expect(shop.provider.requests[0].messages.at(-1).attachments).toMatchObject([{ data: "AAAA" }]);
});

test("deleting a thread removes the photo of a first message whose process died before it began the thread", async () => {
  const store = memory();
  const dying = mortal(store);
  const write: Store["write"] = (key, change) => {
    if (key.startsWith("chat:")) dying.kill();
    return dying.store.write(key, change);
  };
  const old = await desk(["A cat."], { store: { store: { ...store, write }, lockMs: 300 } });
  void old.request("POST", "", withPhoto("m1", "What is this?"));
  await expect.poll(() => keysIn(store)).toContain("file");

  const shop = await desk([], { store: { store }, waitUntil() {} });
  expect((await shop.request("DELETE", "/t")).status).toBe(204);
  expect(await keysIn(store)).toEqual([]);
});

test("a regeneration removes the run of a sent message that the replaced turn could not remove", async () => {
  const store = memory();
  let isDown = false;
  const remove: Store["remove"] = (key, version) =>
    isDown ? Promise.reject(new Error("The store is down")) : store.remove(key, version);
  const sent = gate();
  const shop = await desk([slowly("Tues", sent.opened, "day?"), "Monday.", "Friday."], {
    store: { store: { ...store, remove } },
  });
  const reply = say(shop, "m1", "Book a day.");
  await expect.poll(() => keysIn(store)).toContain("live");
  await shop.request("POST", "/t/send", { id: "m2", text: "Not Tuesday." });
  isDown = true;
  sent.open();
  await reply;
  isDown = false;
  await shop.request("POST", "", { ...submission("m1", "Book a day."), trigger: "regenerate-message" });
  await expect.poll(() => keysIn(store), { timeout: 10_000 }).toEqual(["chat"]);
});

test("a sent message is shown once while Stop has closed its own turn, and not yet the one that read it", async () => {
  const [sent, end] = [gate(), gate()];
  const shop = await desk([slowly("Tues", sent.opened, "day?"), slowly("", end.opened, "")], {
    store: { store: memory() },
  });
  onTestFinished(end.open);
  await shop.request("POST", "", submission("m1", "Book a day."));
  await expect.poll(() => shop.provider.requests.length).toBe(1);
  await shop.request("POST", "/t/send", { id: "m2", text: "Not Tuesday." });
  sent.open();
  await expect.poll(() => shop.provider.requests.length).toBe(2);
  // Stop begins with the last turn.
  const running = (await shop.load()).messages[1].id;
  for (const { runId } of await shop.journal.runs()) if (runId !== running) await shop.journal.abort(runId);
  await expect.poll(async () => (await shop.journal.runs()).length).toBe(1);
  expect(JSON.stringify((await shop.load()).messages).match(/Not Tuesday/g)).toHaveLength(1);
});

test("a turn that sleeps and loses its journal is closed, and a regeneration still tells the model", async () => {
  const store = memory();
  const define = ({ provider, tools, journal }) =>
    agent({ name: "Desk", provider, prompt: "Help.", tools: [...tools, journal.sleepTool({ maxMs: 60_000 })] });
  const nap = { toolCalls: [{ name: "sleep", arguments: { seconds: 60 } }] };
  const shop = await desk([calls("lookup"), nap, "Again."], { store: { store }, define, showTool: () => false });
  await (await shop.request("POST", "", submission("m1", "Go"))).text();
  const [{ runId }] = await shop.journal.runs();
  await expect.poll(() => shop.journal.forget(runId, { force: true })).toBeUndefined();
  expect((await shop.load()).messages[1].metadata).toMatchObject({
    status: "failed",
    error: expect.stringContaining("record is lost"),
  });
  await (await shop.request("POST", "", { ...submission("m1", "Go"), trigger: "regenerate-message" })).text();
  expect(said(shop.provider.requests[2]).join()).toContain("is lost");
});

describe("a sent message that a turn has read is shown once, in that turn, if its journal is lost", () => {
  /** Resolves once the turn has read the message, and waits for its model. */
  async function readBy(store, later) {
    const sent = gate();
    const old = await desk([slowly("Tues", sent.opened, "day?"), slowly("", later, "")], {
      store: { store, lockMs: 300 },
    });
    await old.request("POST", "", submission("m1", "Book a day."));
    await expect.poll(() => old.provider.requests.length).toBe(1);
    await old.request("POST", "/t/send", { id: "m2", text: "Not Tuesday." });
    sent.open();
    await expect.poll(() => old.provider.requests.length).toBe(2);
    return old;
  }

  async function loseJournal(shop) {
    await shop.journal.store.remove(`run:${(await shop.load()).messages[1].id}`);
    await expect.poll(async () => statusesOf(await shop.load()), { timeout: 10_000 }).toEqual(["failed"]);
    expect((await shop.load()).messages[1].parts.filter(({ type }) => type === "data-message")).toEqual([
      { type: "data-message", data: { id: "m2", text: "Not Tuesday." } },
    ]);
  }

  test("while it runs", async () => {
    const store = memory();
    const end = gate();
    const shop = await readBy(store, end.opened);
    onTestFinished(end.open);
    const liveLines = async () => {
      const [live] = await store.list("", { after: "live:", before: "live;", limit: 1 });
      return live && String((await store.read(live.key)).lines);
    };
    await expect.poll(liveLines, { timeout: 10_000 }).toContain("Not Tuesday.");
    await loseJournal(shop);
  });

  test("while it is stuck", async () => {
    const store = memory();
    const dying = mortal(store);
    await readBy(dying.store, dying.afterTest);
    dying.kill();
    const shop = await desk([], { store: { store }, define: renamed });
    await expect.poll(async () => (await shop.load()).status, { timeout: 10_000 }).toBe("stuck");
    await loseJournal(shop);
  });
});
