import { agent, parallel, tool, workflow } from "@thenajs/core";
import { RunLocked } from "@thenajs/durable";
import { memory } from "@thenajs/store";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { gate } from "#support/gate";
import { hasRedis, startRedis } from "#support/redis";
import { useStores } from "#support/stores";
import { calls, desk, said, slowly, submission, textsOf, toolsOf } from "./desk.js";
import { approval, atRest, reading } from "./servers.js";

const NEVER = new Promise(() => {});
const post = async ({ request }, id = "m1", text = "Hi") => reading(await request("POST", "", submission(id, text)));
const shows = (reader, text) => expect.poll(reader.text, { timeout: 20_000 }).toBe(text);
const statusOf = async (response) => (await response).status;

describe.each(useStores())("two handlers on %s", (_, newStore) => {
  /** `one` is streaming a turn that has said "Let me ", and `other` follows it. */
  async function midTurn(opened, ...later) {
    const store = newStore();
    const [one, other] = [
      await desk([slowly("Let me ", opened, "see."), ...later], { store }),
      await desk([], { store }),
    ];
    const reader = await post(one);
    await shows(reader, "Let me ");
    const follower = reading(await other.request("GET", "/t/stream"));
    await shows(follower, "Let me ");
    onTestFinished(() => expect([one.errors, other.errors]).toEqual([[], []]));
    return { one, other, ended: Promise.all([reader.ended, follower.ended]) };
  }
  const twice = (value) => [value, value];

  test("the other follows a live turn, and takes a repeat of its message", async () => {
    const { open, opened } = gate();
    const { other, ended } = await midTurn(opened);
    const repeat = await post(other);
    open();
    expect(await ended).toEqual(twice({ text: "Let me see.", status: "done" }));
    expect(await repeat.ended).toEqual({ text: "Let me see.", status: "done" });
  });

  test("the other stops the turn, and the next turn's model knows the half reply", async () => {
    const { one, other, ended } = await midTurn(NEVER, "Sure.");
    expect(await statusOf(other.request("POST", "/t/stop"))).toBe(204);
    expect(await ended).toEqual(twice({ text: "Let me ", status: "stopped" }));
    await (await post(one, "m2", "Go on")).ended;
    expect(said(one.provider.requests[1])).toEqual(["Hi", "Let me ", "Go on"]);
  });

  test("a message that the other sends is answered once", async () => {
    const { open, opened } = gate();
    const { one, other } = await midTurn(opened, "Noted.");
    for (const { request } of [other, other, one]) {
      expect(await statusOf(request("POST", "/t/send", { id: "m2", text: "Also" }))).toBe(204);
    }
    open();
    await atRest(other);
    await expect.poll(() => one.journal.runs(), { timeout: 20_000 }).toEqual([]);
    expect(one.provider.requests.map(said)).toEqual([["Hi"], ["Hi", "Let me see.", "Also"]]);
  });

  test("both delete the thread at once, and its readers see a stopped turn", async () => {
    const { one, other, ended } = await midTurn(NEVER);
    expect(await Promise.all([one, other].map(({ request }) => statusOf(request("DELETE", "/t"))))).toEqual([204, 204]);
    expect(await ended).toEqual(twice({ text: "Let me ", status: "stopped" }));
    expect(await statusOf(other.request("GET", "/t"))).toBe(404);
    expect(await one.journal.runs()).toEqual([]);
  });

  test("the other deletes the thread", async () => {
    const { one, other, ended } = await midTurn(NEVER);
    expect(await statusOf(other.request("DELETE", "/t"))).toBe(204);
    expect(await ended).toEqual(twice({ text: "Let me ", status: "stopped" }));
    expect(await statusOf(one.request("GET", "/t"))).toBe(404);
  });

  test("a driver that freezes past lockMs does not run or save a turn that the other has finished", async () => {
    const store = { ...newStore(), lockMs: 100 };
    const script = ({ messages }) => (messages.at(-1).role === "tool" ? "Found." : calls("lookup"));
    const [frozen, thawed] = [gate(), gate()];
    const data = () => {
      frozen.open();
      return thawed.opened.then(() => Promise.reject(new Error("too late")));
    };
    // The first process stops renewing its lease, and halts between its claim and its run.
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const one = await desk(script, { store, data });
    const other = await desk(script, { store: { ...store, lockMs: 30_000 } });
    const reader = await post(one, "m1");
    await frozen.opened;
    expect(await (await post(other, "m1")).ended).toEqual({ text: "Found.", status: "done" });

    thawed.open();
    expect(await reader.ended).toEqual({ text: "Found.", status: "done" });
    expect([one.provider.requests, one.effects, await other.journal.runs()]).toEqual([[], [], []]);
  });

  test("a turn's journal cannot be forgotten or run a second time while its driver runs it", async () => {
    const { one, other } = await midTurn(NEVER);
    const [{ runId }] = await one.journal.runs();
    for (const { journal, app } of [one, other]) {
      await expect(journal.forget(runId)).rejects.toThrow(RunLocked);
      await expect(app.run(await journal.input(runId))).rejects.toThrow(RunLocked);
    }
  });

  test("an approval that is posted to both runs its tool once", async () => {
    const store = newStore();
    const script = ({ messages }) => (messages.at(-1).role === "tool" ? "Cancelled." : calls("cancel"));
    const both = [await desk(script, { store }), await desk(script, { store })];
    await (await post(both[0])).ended;
    const yes = approval(await both[1].load());
    const statuses = await Promise.all(both.map(({ request }) => statusOf(request("POST", "", yes))));
    expect(statuses.sort().join()).toMatch(/^200,(200|409)$/);
    expect(textsOf((await atRest(both[0])).messages[1])).toEqual(["Cancelled."]);
    expect(both.flatMap(({ effects }) => effects)).toEqual(["cancel"]);
  });

  test("many messages that are posted to both at once are answered one after another", async () => {
    const store = newStore();
    const script = ({ messages }) => `${said({ messages }).length}`;
    const both = [await desk(script, { store }), await desk(script, { store })];
    const ids = Array.from({ length: 10 }, (_, index) => `m${index}`);
    const readers = await Promise.all(ids.map((id, at) => post(both[at % 2], id, id)));
    const endings = await Promise.all(readers.map(({ ended }) => ended));
    expect(endings.map(({ text }) => Number(text)).sort((a, b) => a - b)).toEqual(ids.map((_, at) => 2 * at + 1));
    expect((await (await both[1].request("GET", "")).json()).threads).toHaveLength(1);
  });

  test("a turn that ends while dispose() drains is saved, and a message that comes then waits for the other", async () => {
    const store = newStore();
    const { open, opened } = gate();
    const [one, other] = [await desk([slowly("A", opened, "B")], { store }), await desk(["Later."], { store })];
    const reader = await post(one);
    await shows(reader, "A");
    const disposed = one.app.dispose({ drainMs: 50_000 });
    const late = reading(await one.request("POST", "", submission("m1", "Hi", "late")));
    expect(await late.ended).toEqual({ text: "", status: "running" });
    open();
    await disposed;

    expect(await other.journal.runs()).toMatchObject([{ tags: { thread: "late" } }]);
    expect(await other.load()).toMatchObject({ status: "done" });
    expect(textsOf((await atRest(other, "late")).messages[1])).toEqual(["Later."]);
    expect(one.errors).toEqual([]);
  });

  test("a message that a turn has not read begins the next, with no loop, and waitUntil covers both", async () => {
    const kept = [];
    const failing = gate();
    const script = [() => failing.opened.then(() => Promise.reject(new Error("down"))), "Second."];
    const one = await desk(script, { store: newStore(), waitUntil: (work) => kept.push(work) });
    const response = await one.request("POST", "", submission("m1", "Hi"));
    await response.body.cancel();
    await expect.poll(() => one.provider.requests.length, { timeout: 20_000 }).toBe(1);
    await one.request("POST", "/t/send", { id: "m2", text: "Instead" });
    failing.open();

    while (kept.length) await kept.shift();
    expect(await one.journal.runs()).toEqual([]);
    const { status, messages } = await one.load();
    expect([status, messages.map(textsOf)]).toEqual(["done", [["Hi"], [], ["Instead"], ["Second."]]]);
  });
});

test("a pause lists its questions in call order, though the second is asked first", async () => {
  const secondIsAsked = gate();
  const beforeTool = ({ name }) => (name === "cancel" ? secondIsAsked.opened : void setImmediate(secondIsAsked.open));
  const define = ({ provider, tools }) =>
    agent({ name: "Desk", provider, prompt: "Help.", tools, hooks: { beforeTool } });
  const asked = [];
  const one = await desk([calls("cancel", "refund")], { define, canApprove: ({ name }) => asked.push(name) > 0 });
  await (await post(one)).ended;
  const [, message] = (await one.load()).messages;
  expect(asked).toEqual(["refund", "cancel"]);
  expect(message.metadata.questions.map(({ toolCallId }) => toolCallId)).toEqual(
    toolsOf(message).map(({ toolCallId }) => toolCallId),
  );
});

test.skipIf(!hasRedis)(
  "while Redis is down nothing is acknowledged, and the turn goes on once it is back",
  async () => {
    const redis = await startRedis("--appendonly", "yes", "--appendfsync", "always");
    onTestFinished(redis.stop);
    // The default client would try for seconds before each command failed.
    const client = new Redis(redis.url, { maxRetriesPerRequest: 0, retryStrategy: () => 20 }).on("error", () => {});
    onTestFinished(() => client.disconnect());
    const { open, opened } = gate();
    const one = await desk([calls("lookup"), slowly("A", opened, "B"), "Again."], { store: { redis: client } });
    const reader = await post(one);
    await shows(reader, "A");
    await redis.kill();
    open();
    expect(await statusOf(one.request("POST", "/t/send", { id: "m2", text: "Lost" }))).toBe(500);
    expect((await reader.ended).status).toBe("running");

    await redis.start();
    await expect.poll(() => client.status, { timeout: 20_000 }).toBe("ready");
    const { status, messages } = await atRest(one);
    expect([status, messages.map(textsOf)]).toEqual(["done", [["Hi"], ["Again."]]]);
    expect(one.effects).toEqual(["lookup"]);
  },
);

describe("what a turn shows", () => {
  async function turnOf(turns, define) {
    const one = await desk(turns, { define });
    const { text, status } = await (await post(one)).ended;
    const reply = (await one.load()).messages[1];
    expect([status, one.errors]).toEqual(["done", []]);
    expect(text).toHaveLength(textsOf(reply).join("").length);
    return reply;
  }

  test("parallel agents that stream at once each have a text of their own", async () => {
    const { open, opened } = gate();
    let started = 0;
    const script = ({ messages: [system] }) => {
      if (++started === 2) open();
      return slowly(`${system.content} `, opened, "done");
    };
    const reply = await turnOf(script, ({ provider }) => {
      const steps = [parallel(["A", "B"].map((name) => agent({ name, provider, prompt: name })))];
      return workflow({ name: "Both", steps });
    });
    expect(textsOf(reply).sort()).toEqual(["A done", "B done"]);
  });

  test("the answer of a final tool is shown once", async () => {
    const quote = tool({ name: "quote", description: "q", schema: z.object({}), final: true, execute: () => "42 EUR" });
    const reply = await turnOf([calls("quote")], ({ provider, tools }) =>
      agent({ name: "Desk", provider, prompt: "Help.", tools: [...tools, quote] }),
    );
    expect([textsOf(reply), toolsOf(reply).length]).toEqual([["42 EUR"], 1]);
  });

  test("the answer of the onError hook follows the text that was cut off", async () => {
    const chat = async ({ onToken }) => {
      onToken("Let me");
      throw new Error("overloaded");
    };
    const hooks = { onError: () => "Sorry." };
    const provider = { name: "failing", model: "failing", chat };
    const reply = await turnOf([], () => agent({ name: "Desk", provider, prompt: "Help.", hooks }));
    expect(textsOf(reply)).toEqual(["Let me", "Sorry."]);
  });
});

test("the page can answer while a worker redoes a pause whose driver died", async () => {
  const store = memory();
  const isPause = ({ append = [] }) => append.some((line) => line.includes('"type":"end","status":"paused"'));
  const death = gate();
  const write = (key, change) => (isPause(change) ? death.opened.then(() => false) : store.write(key, change));
  const dying = await desk([calls("cancel")], { store: { store: { ...store, write }, lockMs: 100 } });
  await (await post(dying)).ended;

  const [redoing, goOn] = [gate(), gate()];
  const data = () => {
    redoing.open();
    return goOn.opened;
  };
  const other = await desk(["Cancelled."], { store: { store }, data });
  const thread = await other.load();
  await redoing.opened;
  const response = await other.request("POST", "", approval(thread));
  goOn.open();
  death.open();
  expect(response.status).toBe(200);
  await expect.poll(async () => (await other.load()).status, { timeout: 10_000 }).toBe("done");
  expect(other.effects).toEqual(["cancel"]);
});
