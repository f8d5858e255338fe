// The upgrade step is to stop the old processes first. These checks leave one running.
import { fork } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { chatHandler } from "@thenajs/chat";
import { durable, RunLocked } from "@thenajs/durable";
import type { Store } from "@thenajs/store";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { buildRelease } from "../../scripts/releases.mjs";
import { browser, CHAT, createApp } from "../stored/app.mjs";
import { hasRedis } from "../support/redis.js";
import { tempDir, useRedis } from "../support/stores.js";

const server = useRedis();
let build: string;
beforeAll(async () => {
  build = await buildRelease("6b0c833");
  copyFileSync(new URL("old-server.mjs", import.meta.url), join(build, "old-server.mjs"));
  copyFileSync(new URL("../stored/app.mjs", import.meta.url), join(build, "app.mjs"));
});
afterAll(() => build && rmSync(build, { recursive: true }));

function startOld(place: object) {
  const child = fork(join(build, "old-server.mjs"), [JSON.stringify(place)], { execArgv: [] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const waiting: ((reply) => void)[] = [];
  child.on("message", (reply: { id: number }) => waiting[reply.id]?.(reply));
  async function old(action: string, ...args: unknown[]) {
    const { result, error } = await new Promise<{ result; error?: string }>((resolve) => {
      child.send({ id: waiting.push(resolve) - 1, action, args });
    });
    if (error) throw new Error(error);
    return result;
  }
  const untilShipping = () => vi.waitFor(async () => expect(await old("calls")).toContain("ship"), 20_000);
  return { old, child, untilShipping };
}

const REFUND = "Please charge, then refund.";
const SHIP = "Please charge, then ship.";
const toolsIn = (calls: string[]) => calls.filter((name) => name !== "model");

describe.for(["files", "Redis"])("beside a live process of 6b0c833 on %s", (store) => {
  const it = test.skipIf(store === "Redis" && !hasRedis);

  async function sideBySide(options = {}) {
    const place = store === "files" ? { dir: tempDir() } : { redis: server.url, prefix: crypto.randomUUID() };
    const journal = durable(place);
    const { app, calls } = await createApp({ journal });
    onTestFinished(() => app.dispose());
    const ada = browser(chatHandler(app, { journal, ...CHAT, onError() {} }), "ada");
    return { ...startOld({ ...place, ...options }), journal, app, calls, ada };
  }

  it("a run under way is left to it, and is imported once it has ended", async () => {
    const { old, untilShipping, journal, app, calls } = await sideBySide();
    const running = old("run", "r1", SHIP);
    await untilShipping();
    expect(await journal.runs()).toEqual([]);
    await expect(app.run({ runId: "r1", prompt: SHIP })).rejects.toThrow(RunLocked);
    await expect(journal.forget("r1")).rejects.toThrow(RunLocked);

    await old("finishShipping");
    const output = await running;
    expect(await journal.runs()).toMatchObject([{ runId: "r1", status: "done" }]);
    expect([await app.run({ runId: "r1", prompt: SHIP }), calls]).toEqual([output, []]);
    await expect(old("run", "r1", SHIP)).rejects.toThrow(/has format 3.*Upgrade/);
    expect(toolsIn(await old("calls"))).toEqual(["charge", "ship"]);
  });

  it("a run is taken from it when it has stalled, and it cannot go on when it wakes", async () => {
    const { old, child, untilShipping, journal, app, calls } = await sideBySide({ lockMs: 1000 });
    const running = old("run", "r1", "Please ship, then charge.").catch((error) => error);
    await untilShipping();
    child.kill("SIGSTOP");
    await app.run(await vi.waitFor(() => journal.input("r1"), 20_000));
    child.kill("SIGCONT");
    await old("finishShipping");
    expect((await running).message).toMatch(/lost its lock/);
    expect([toolsIn(await old("calls")), toolsIn(calls)]).toEqual([["ship"], ["charge"]]);
    expect(await journal.runs()).toMatchObject([{ status: "done" }]);
  });

  it("a run, an answer and a thread that it stores after the first import are found", async () => {
    const { old, journal, app, calls, ada } = await sideBySide();
    expect([await journal.runs(), (await ada.get()).threads]).toEqual([[], []]);
    await expect(old("run", "r1", REFUND)).rejects.toThrow(/waits for an approval/);
    await old("answer", (await old("pending", "r1"))[0].id, true);
    await old("say", "t1", "m1", "Please say hello.");

    expect((await ada.get()).threads).toMatchObject([{ id: "t1" }]);
    expect(await journal.runs({ status: "paused" })).toMatchObject([{ runId: "r1" }]);
    expect(await app.run(await journal.input("r1"))).toMatch(/Refunded 7.$/);
    expect(calls).toEqual(["refund", "model"]);
  });

  it("it refuses an answer that comes too late to be imported", async () => {
    const { old, journal } = await sideBySide();
    await expect(old("run", "r1", REFUND)).rejects.toThrow(/waits for an approval/);
    const [{ id }] = await old("pending", "r1");
    // The answer comes when the importer has read the old data, and has not removed it yet.
    const write: Store["write"] = async (...args) => {
      await expect(old("answer", id, true)).rejects.toThrow(/is not open/);
      return journal.store.write(...args);
    };
    expect(await durable({ store: { ...journal.store, write } }).pending()).toMatchObject([{ id }]);
  });

  it("a thread whose turn it drives is not taken for a new one, and is imported after that turn", async () => {
    const { old, untilShipping, journal, calls, ada } = await sideBySide();
    const saying = old("say", "t1", "m1", SHIP);
    await untilShipping();
    await journal.runs();
    await expect(ada.get("/t1")).rejects.toThrow(/^5\d\d/);
    await expect(ada.say("t1", "m2", "Please say hello.")).rejects.toThrow(/^5\d\d/);

    await old("finishShipping");
    await saying;
    const thread = await old("get", "/t1");
    expect(await ada.get("/t1")).toMatchObject({ ...thread, status: "done" });
    await expect(old("say", "t1", "m2", "Please charge.")).rejects.toThrow(/^500/);
    expect([toolsIn(await old("calls")), calls]).toEqual([["charge", "ship"], []]);
  });

  it("it refuses a thread as soon as the run of its paused turn is imported", async () => {
    const { old, journal, calls, ada } = await sideBySide();
    await old("say", "t1", "m1", REFUND);
    const [{ id, runId }] = await old("pending");
    await journal.input(runId);
    await expect(old("get")).rejects.toThrow(/^500/);
    await journal.answer(id, true);
    await vi.waitFor(async () => expect((await ada.get("/t1")).status).toBe("done"), 20_000);
    expect(calls).toEqual(["refund", "model"]);
  });
});
