import { getEventListeners } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ProviderError } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable, RunLocked, RunPaused } from "@thenajs/durable";
import { client, worker } from "@thenajs/durable/bullmq";
import { guard } from "@thenajs/guard";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "#support/programs";
import { hasRedis, startRedis } from "#support/redis";
import { agent, appWith, asksFor, call, flow, gate, spyTool, tempDir, useRedis } from "./setup.js";

const run = { runId: "7", prompt: "Go." };
const eventually = (check) => vi.waitFor(check, 20_000);

describe.runIf(hasRedis)("a queue", () => {
  const redis = useRedis();

  function newQueue(url = redis.url) {
    const queue = crypto.randomUUID();
    const newJournal = () => durable({ redis: url, prefix: queue });
    const journal = newJournal();
    const runs = client({ redis: url, queue, journal });
    onTestFinished(() => runs.close().then(journal.dispose));

    async function work(definition, options = {}) {
      const own = newJournal();
      const app = await appWith(definition, own, guard({ ask: ["deploy"], approve: own.approver }));
      const working = worker(app, { redis: url, queue, journal: own, ...options });
      onTestFinished(() => working.close({ drainMs: 0 }));
      return { ...working, app };
    }
    async function jobs() {
      const connection = new Redis(url);
      const bull = new Queue(queue, { connection });
      onTestFinished(() => bull.close().then(() => connection.disconnect()));
      return bull;
    }
    const question = async () => {
      await eventually(async () => expect(await journal.pending()).toHaveLength(1));
      return (await journal.pending())[0];
    };
    return { queue, journal, runs, work, jobs, question };
  }
  const deployer = (deploy = spyTool("deploy")) => agent("A", asksFor([call("deploy")]), [deploy]);

  test("gives a run's output, state and usage, and its data to the worker", async () => {
    const { runs, work } = newQueue();
    const who = spyTool("who", (_, { data }) => data.name());
    await work(agent("A", asksFor([call("who")]), [who]), { data: ({ tenant }) => ({ name: () => tenant }) });
    expect(await runs.run({ ...run, data: { tenant: "acme" } })).toBe("acme");
    const { state, usage, finishReason } = await runs.result("7");
    expect([state.history.length, usage.tokens, finishReason]).toEqual([4, 30, "stop"]);
    expect([await runs.run(run), who.calls.length]).toEqual(["acme", 1]);
    await expect(runs.run({ ...run, prompt: "Other." })).rejects.toThrow('was begun with a different "prompt"');
  });

  test("rejects with the run's error, and resumes a failed run that is enqueued again", async () => {
    const { runs, work } = newQueue();
    const mail = spyTool("mail");
    const model = scriptedProvider([{ toolCalls: [call("mail")] }, new ProviderError("busy", { status: 503 }), "done"]);
    await work(agent("A", model, [mail]));
    const error = await runs.run(run).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ProviderError);
    expect(error).toMatchObject({ message: "busy", status: 503 });
    expect([await runs.run(run), mail.calls.length]).toEqual(["done", 1]);
  });

  test("frees the worker of a paused run, and an answer puts the run back", async () => {
    const { runs, work, journal, jobs } = newQueue();
    await work(deployer(), { concurrency: 1 });
    const results = ["a", "b"].map((runId) => runs.run({ runId, prompt: "Go." }));
    const bull = await jobs();
    await eventually(async () => expect(await bull.getJobCounts()).toMatchObject({ active: 0, completed: 2 }));
    for (const { id, runId } of await journal.pending()) await runs.answer(id, runId === "a");
    expect(await Promise.all(results)).toEqual(["deploy done", expect.stringContaining("not approved")]);
  });

  test("passes a run's tags to its questions, and takes the result of a journal.tool()", async () => {
    const { runs, queue, journal, question } = newQueue();
    const askUser = journal.tool({ name: "ask_user", description: "Asks.", schema: spyTool("any").schema });
    const app = await appWith(agent("A", asksFor([call("ask_user")]), [askUser]), journal);
    const working = worker(app, { redis: redis.url, queue, journal });
    onTestFinished(() => working.close({ drainMs: 0 }));
    const result = runs.run({ ...run, tags: { tenant: "acme" } });
    const { id, tags } = await question();
    await runs.answer(id, { output: "Blue." });
    expect([tags, await result]).toEqual([{ tenant: "acme" }, "Blue."]);
  });

  test("does not lose an answer that comes before the run has paused", async () => {
    const { runs, work, question } = newQueue();
    const slow = gate<string>();
    const tools = [spyTool("slow", () => slow.opened), spyTool("deploy")];
    await work(agent("A", asksFor([call("slow"), call("deploy")]), tools));
    const result = runs.run(run);
    await runs.answer((await question()).id, true);
    slow.open("late");
    expect(await result).toBe("late | deploy done");
  });

  test("finds a run whose wake-up was never sent, or was lost", async () => {
    const { runs, work, queue, jobs } = newQueue();
    await runs.enqueue(run);
    await (await jobs()).drain();
    const unaware = durable({ redis: redis.url, prefix: queue });
    onTestFinished(unaware.dispose);
    await unaware.enqueue({ runId: "8", prompt: "Go.", queue });
    await work(agent("A", asksFor()));
    for (const runId of ["7", "8"]) expect((await runs.result(runId)).output).toBe("nothing to do");
  });

  test("wakes a run at its time, through a delayed job", async () => {
    const { runs, work, jobs } = newQueue();
    const at = Date.now() + 700;
    await runs.enqueue({ ...run, at });
    expect(await (await jobs()).getDelayedCount()).toBe(1);
    await work(flow(() => Date.now()));
    expect((await runs.result("7")).output).toBeGreaterThanOrEqual(at);
  });

  test("aborts a run that is under way", async () => {
    const { runs, work } = newQueue();
    const started = gate<AbortSignal>();
    await work(
      agent(
        "A",
        scriptedProvider(({ signal }) => new Promise(() => started.open(signal))),
      ),
    );
    const controller = new AbortController();
    const result = runs.run({ ...run, signal: controller.signal });
    const signal = await started.opened;
    controller.abort(new Error("enough"));
    await expect(result).rejects.toBe(controller.signal.reason);
    await expect(runs.result("7")).rejects.toMatchObject({ name: "AbortError", message: "enough" });
    expect([signal.aborted, await runs.abort("7")]).toEqual([true, false]);
  });

  test("aborts a run that waits for a worker, and one that waits for an answer", async () => {
    const { runs, work, journal, question } = newQueue();
    const model = asksFor([call("deploy")]);
    await runs.abort(await runs.enqueue({ runId: "early", prompt: "Go." }));
    await work(agent("A", model, [spyTool("deploy")]));
    await runs.enqueue(run);
    await question();
    expect(await runs.abort("7")).toBe(true);
    for (const runId of ["early", "7"]) await expect(runs.result(runId)).rejects.toThrow("The run was aborted.");
    expect([model.requests.length, await journal.pending()]).toEqual([1, []]);
    expect(await journal.runs()).toMatchObject([
      { runId: "7", status: "failed" },
      { runId: "early", status: "failed" },
    ]);
    expect(await runs.run(run)).toContain("aborted before anyone answered");
  });

  test("ends an aborted run's pause though no worker is left", async () => {
    const { runs, work, journal, question } = newQueue();
    const working = await work(deployer());
    await runs.enqueue(run);
    await question();
    await working.close();
    await runs.abort("7");
    expect([await journal.runs(), await journal.pending()]).toMatchObject([[{ status: "failed" }], []]);
  });

  test("has a worker whose store is broken hand its runs back, and go on once it is mended", async () => {
    const { runs, queue, journal: healthy } = newQueue();
    let isBroken = true;
    const write = (key, change) => (isBroken ? Promise.reject(new Error("broken")) : healthy.store.write(key, change));
    const [journal, told] = [durable({ store: { ...healthy.store, write } }), gate<Error>()];
    const app = await appWith(agent("A", asksFor()), journal);
    const ids = await Promise.all(Array.from({ length: 20 }, () => runs.enqueue({ prompt: "Go." })));
    const working = worker(app, { redis: redis.url, queue, journal, concurrency: 2, onError: told.open });
    onTestFinished(() => working.close());
    expect((await told.opened).message).toMatch(/goes back to the queue.*broken/);
    isBroken = false;
    const results = await Promise.all(ids.map((id) => runs.result(id)));
    expect(results.map(({ output }) => output)).toEqual(Array(20).fill("nothing to do"));
  });

  test.each([
    ["disposal", (other) => other.dispose().then(() => other.run({ prompt: "Go." })), /after dispose/],
    ["broken store", (other) => other.run({ prompt: "Go." }), /Could not lock/],
    ["pause", () => Promise.reject(new RunPaused("other", [])), /waits for an approval/],
    ["lock", () => Promise.reject(new RunLocked("other", "It is under way.")), /under way/],
  ])("fails a run that throws another app's %s, and goes on to the next", async (_, fail, message) => {
    const { runs, work } = newQueue();
    const blocker = join(tempDir(), "volume");
    writeFileSync(blocker, "");
    const other = await appWith(agent("B", asksFor()), durable({ dir: blocker }));
    await work(flow(({ data }) => (data.fails ? fail(other) : "fine")));
    await expect(runs.run({ ...run, data: { fails: true } })).rejects.toThrow(message);
    expect(await runs.run({ prompt: "Go." })).toBe("fine");
  });

  test("keeps a run from another queue on the same journal, until it is forgotten", async () => {
    const { runs, work, journal, queue } = newQueue();
    const second = { redis: redis.url, queue: `${queue}-second`, journal };
    const others = client(second);
    onTestFinished(others.close);
    await work(deployer());
    await runs.enqueue(run);
    await eventually(async () => expect(await journal.runs()).toMatchObject([{ status: "paused" }]));
    expect(await others.abort("7")).toBe(false);
    expect(await journal.pending()).toHaveLength(1);

    await work(agent("A", scriptedProvider(["second"])), { queue: second.queue });
    await expect(others.run(run)).rejects.toThrow(`belongs to the queue "${queue}"`);
    await expect(journal.forget("7")).rejects.toThrow("abort() it first");
    await runs.abort("7");
    await journal.forget("7");
    expect(await others.run(run)).toBe("second");
  });

  test("lets a run go on in another queue once its job has failed, but not once it is done", async () => {
    const { runs, work, journal, queue } = newQueue();
    const others = client({ redis: redis.url, queue: `${queue}-second`, journal });
    onTestFinished(others.close);
    const mail = spyTool("mail");
    const model = scriptedProvider([{ toolCalls: [call("mail")] }, new ProviderError("busy"), "done"]);
    await work(agent("A", model, [mail]));
    await work(agent("A", model, [mail]), { queue: `${queue}-second` });
    await expect(runs.run(run)).rejects.toThrow("busy");
    expect([await others.run(run), mail.calls.length]).toEqual(["done", 1]);
    await expect(runs.run(run)).rejects.toThrow(`belongs to the queue "${queue}-second"`);
  });

  test("aborts a run whose data() hangs", async () => {
    const { runs, work } = newQueue();
    const asked = gate();
    const data = () => new Promise(() => asked.open());
    await work(agent("A", asksFor()), { data });
    await runs.enqueue(run);
    await asked.opened;
    await runs.abort("7", "enough");
    await expect(runs.result("7")).rejects.toThrow("enough");
  });

  test("keeps no journal of the run that asks an app whether it is disposed", async () => {
    const { runs, work, journal } = newQueue();
    const other = await appWith(agent("B", asksFor()));
    await other.dispose();
    const step = vi.fn(() => other.run({ prompt: "Go." }));
    await work(flow(() => step()));
    await expect(runs.run(run)).rejects.toThrow(/after dispose/);
    expect([step.mock.calls.length, await journal.runs()]).toMatchObject([1, [{ runId: "7" }]]);
  });

  test("puts one listener on a signal that many runs share, and takes it off", async () => {
    const { runs, work } = newQueue();
    const { signal } = new AbortController();
    const results = Array.from({ length: 30 }, () => runs.run({ prompt: "Go.", signal }));
    expect(getEventListeners(signal, "abort")).toHaveLength(1);
    await work(agent("A", asksFor()));
    await Promise.all(results);
    expect(getEventListeners(signal, "abort")).toEqual([]);
  });

  test("keeps its keys under the keyPrefix of an ioredis client", async () => {
    const { work, journal } = newQueue();
    const queue = crypto.randomUUID();
    const prefixed = new Redis(redis.url, { keyPrefix: "acme:" });
    const runs = client({ redis: prefixed, queue, journal });
    onTestFinished(() => runs.close().then(() => prefixed.disconnect()));
    await work(agent("A", scriptedProvider(["done"])), { redis: prefixed, queue });
    expect(await runs.run(run)).toBe("done");
    expect(await prefixed.keys(`*bull:${queue}:meta`)).toEqual([`acme:bull:${queue}:meta`]);
  });

  test("leaves no question open for a run that was aborted while its other calls went on", async () => {
    const { runs, work, journal, question } = newQueue();
    const tools = [spyTool("slow", () => new Promise(() => {})), spyTool("deploy")];
    await work(agent("A", asksFor([call("slow"), call("deploy")]), tools));
    await runs.enqueue(run);
    await question();
    await runs.abort("7");
    await expect(runs.result("7")).rejects.toThrow("The run was aborted.");
    expect(await journal.pending()).toEqual([]);
  });

  test.each([
    ["under way", true],
    ["that comes later", false],
  ])("loses no run %s to a worker whose app was disposed", async (_, isUnderWay) => {
    const { runs, work } = newQueue();
    const stuck = gate();
    const hanging = scriptedProvider(() => new Promise(() => stuck.open()));
    const { app } = await work(agent("A", hanging), { onError() {} });
    if (!isUnderWay) await app.dispose();
    await runs.enqueue(run);
    if (isUnderWay) await stuck.opened.then(() => app.dispose());
    await work(agent("A", scriptedProvider(["done"])));
    expect((await runs.result("7")).output).toBe("done");
  });

  test("fails a run whose error only reads like a disposal, and goes on to the next", async () => {
    const { runs, work } = newQueue();
    await work(agent("A", scriptedProvider([new Error("The app was disposed of by its owner."), "done"])));
    await expect(runs.run(run)).rejects.toThrow("disposed of by its owner");
    expect(await runs.run({ runId: "next", prompt: "Go." })).toBe("done");
  });

  test("reports a worker whose app does not use the journal", async () => {
    const { runs, queue, journal } = newQueue();
    const onError = vi.fn();
    const working = worker(await appWith(agent("A", asksFor())), { redis: redis.url, queue, journal, onError });
    onTestFinished(() => working.close());
    await runs.run(run);
    expect(onError.mock.calls).toMatchObject([[{ message: expect.stringContaining("use(journal)") }]]);
  });

  test("lets a worker close though Redis dies during its drain", async () => {
    const own = await startRedis();
    onTestFinished(own.stop);
    const { runs, work } = newQueue(own.url);
    const stuck = gate();
    const hanging = scriptedProvider(() => new Promise(() => stuck.open()));
    const working = await work(agent("A", hanging), { onError() {} });
    await runs.enqueue(run);
    await stuck.opened;
    await runs.close();
    const closed = working.close({ drainMs: 500 });
    await own.kill();
    await expect(closed).resolves.toBeUndefined();
  });

  test("gives the runs of a closing worker to another", async () => {
    const { runs, work } = newQueue();
    const [mail, stuck] = [spyTool("mail"), gate()];
    const model = scriptedProvider([{ toolCalls: [call("mail")] }, () => new Promise(() => stuck.open()), "done"]);
    const closing = await work(agent("A", model, [mail]));
    const result = runs.run(run);
    await stuck.opened;
    await closing.close({ drainMs: 0 });
    await work(agent("A", model, [mail]));
    expect([await result, mail.calls.length]).toEqual(["done", 1]);
  });

  test("ends its waits when it is closed", async () => {
    const { runs } = newQueue();
    const waiting = runs.result(await runs.enqueue(run)).catch((error) => error);
    await runs.close();
    expect((await waiting).message).toMatch(/client was closed/);
  });

  test("stores the input as it was at the call", async () => {
    const { runs, journal } = newQueue();
    const tags = { plan: "pro" };
    const storing = runs.enqueue({ ...run, tags });
    tags.plan = "free";
    expect((await journal.input(await storing))?.tags).toEqual({ plan: "pro" });
  });

  test("refuses bad input, an unknown run and an unreachable Redis", async () => {
    const { runs, journal } = newQueue();
    await expect(runs.enqueue({ ...run, data: { db() {} } })).rejects.toThrow(/"data" must be plain JSON/);
    await expect(runs.enqueue({ ...run, runId: "../x" })).rejects.toThrow(/"runId" must be/);
    await expect(runs.result("nobody")).rejects.toThrow(/"nobody" has no journal/);
    expect(() => client({ redis: redis.url } as never)).toThrow(/"journal" must be what durable\(\) returned/);

    const cutOff = client({ redis: `redis://127.0.0.1:${await freePort()}`, journal, onError() {} });
    await expect(cutOff.enqueue(run)).rejects.toThrow(/Redis cannot be reached .*ECONNREFUSED/);
    await cutOff.close();
  });
});
