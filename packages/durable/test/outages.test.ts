import { durable, RunLocked } from "@thenajs/durable";
import { client, worker } from "@thenajs/durable/bullmq";
import { type Log, memory, update } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPostgres, startPostgres } from "#support/postgres";
import { hasRedis, startRedis } from "#support/redis";
import { agent, appWith, asksFor, call, flow, gate, spyTool, tempDir } from "./setup.js";

const run = { runId: "r1", prompt: "Go." };
const eventually = (check) => vi.waitFor(check, 20_000);

/** Each way to stop a run: its budget, what to do once the store has stalled, and the error that it must end with. */
const STOPS = [
  ["maxDurationMs", { maxDurationMs: 700 }, () => {}, /maxDurationMs/],
  ["abort()", undefined, ({ handle }) => handle.abort(new Error("enough")), /^enough$/],
  ["dispose()", undefined, ({ app }) => app.dispose(), /app was disposed/],
  ["its signal", undefined, ({ controller }) => controller.abort(new Error("enough")), /^enough$/],
] as const;

describe.runIf(hasRedis)("a silent Redis", () => {
  /** `silence` makes the server hold every script and write until `restore`, or for ten minutes. */
  async function ownRedis() {
    const server = await startRedis();
    const [admin, connection] = [new Redis(server.url), new Redis(server.url)];
    onTestFinished(() => {
      for (const each of [admin, connection]) each.disconnect();
      return server.stop();
    });
    const silence = (what = "WRITE") => admin.call("CLIENT", "PAUSE", "600000", what);
    return { url: server.url, connection, silence, restore: () => admin.call("CLIENT", "UNPAUSE") };
  }

  test.each(STOPS)("does not outlast %s, and the run goes on later", async (_, budget, stop, message) => {
    const { connection, silence, restore } = await ownRedis();
    const silent = gate();
    const mail = spyTool("mail", () => silence().then(() => silent.open()));
    const newApp = () => appWith(agent("A", asksFor([call("mail")]), [mail]), durable({ redis: connection }));
    const [app, controller] = [await newApp(), new AbortController()];
    const handle = app.run({ ...run, budget, signal: controller.signal });
    const ended = expect(handle).rejects.toThrow(message);
    await Promise.race([silent.opened, ended]);
    await stop({ app, handle, controller });
    await ended;
    await restore();
    await (await newApp()).run(run);
    expect(mail.calls).toHaveLength(1);
  });

  test("does not outlast maxDurationMs at the last write, when the run's clock has stopped", async () => {
    const { connection, silence } = await ownRedis();
    const app = await appWith(
      flow(() => silence()),
      durable({ redis: connection }),
    );
    await expect(app.run({ ...run, budget: { maxDurationMs: 700 } })).rejects.toThrow(/not answered|maxDurationMs/);
  });

  test("that grants a lease after its run has ended does not lock the process out", async () => {
    const { connection, silence, restore } = await ownRedis();
    const app = await appWith(agent("A", asksFor()), durable({ redis: connection }));
    await app.run({ ...run, runId: "first" });
    await silence();
    await expect(app.run({ ...run, budget: { maxDurationMs: 50 } })).rejects.toThrow(/maxDurationMs/);
    await restore();
    expect(await app.run(run)).toBe("nothing to do");
  });

  test("does not outlast a queue client's signal, and the run is aborted once Redis answers", async () => {
    const { url, silence, restore } = await ownRedis();
    const journal = durable({ dir: tempDir() });
    const runs = client({ redis: url, journal });
    onTestFinished(runs.close);
    await silence();
    await expect(runs.run({ ...run, signal: AbortSignal.timeout(50) })).rejects.toMatchObject({ name: "TimeoutError" });
    await restore();
    const never = flow(() => new Promise(() => {}));
    const working = worker(await appWith(never, journal), { redis: url, journal });
    onTestFinished(() => working.close({ drainMs: 0 }));
    await eventually(() => expect(runs.result("r1")).rejects.toMatchObject({ name: "AbortError" }));
  });

  test("does not outlast the close() of a client or a worker", async () => {
    const { url, silence } = await ownRedis();
    const options = { redis: url, journal: durable({ dir: tempDir() }), onError() {} };
    const runs = client(options);
    const working = worker(await appWith(agent("A", asksFor()), options.journal), options);
    await runs.run(run);
    await silence("ALL");
    await expect(runs.result("r1", { signal: AbortSignal.timeout(50) })).rejects.toThrow(/timeout/);
    const waits = [runs.result("r1"), runs.enqueue(run), runs.abort("r1")];
    const refused = waits.map((wait) => expect(wait).rejects.toThrow(/closed/));
    await Promise.all([runs.close(), working.close(), ...refused]);
  });

  test("that made a release fail does not lock the process out of its own run", async () => {
    const { connection } = await ownRedis();
    const offline = connection.duplicate({ enableOfflineQueue: false, lazyConnect: true });
    onTestFinished(() => offline.disconnect());
    await offline.connect();
    const cut = spyTool("cut", () => offline.disconnect());
    const app = await appWith(agent("A", asksFor([call("cut")]), [cut]), durable({ redis: offline, lockMs: 600_000 }));
    await expect(app.run(run)).rejects.toThrow("Could not write the journal");
    const elsewhere = durable({ redis: connection });
    expect(JSON.parse((await elsewhere.store.read("run:r1")).head).custody.holder).toBeDefined();
    await eventually(() => offline.connect());
    expect(await app.run(run)).toMatch(/Outcome unknown/);
  });
});

describe("a store that never answers", () => {
  function stalledJournal() {
    const asked = gate();
    const never = () => new Promise(() => asked.open());
    return { asked, journal: durable({ store: { ...memory(), read: never, write: never, list: never } }) };
  }

  test.each(STOPS)("does not outlast %s", async (_, budget, stop, message) => {
    const { asked, journal } = stalledJournal();
    const [app, controller] = [await appWith(agent("A", asksFor()), journal), new AbortController()];
    const handle = app.run({ ...run, budget, signal: controller.signal });
    const ended = expect(handle).rejects.toThrow(message);
    await asked.opened;
    await stop({ app, handle, controller });
    await ended;
  });

  test("does not keep runs() waiting past dispose()", async () => {
    const { asked, journal } = stalledJournal();
    const listing = expect(journal.runs()).rejects.toThrow(/was disposed/);
    await asked.opened;
    await Promise.all([listing, journal.dispose()]);
  });
});

test("a run whose log has lost lines, as after a failover, stops before its next effect", async () => {
  const journal = durable({ store: memory() });
  let behind: Log;
  const first = spyTool("first", async () => {
    behind = await journal.store.read("run:r1");
  });
  const second = spyTool("second", () => {
    const { length, head, listings } = behind;
    return update(journal.store, "run:r1", () => ({ keep: length, head, listings })).then(() => "rolled back");
  });
  const third = spyTool("third");
  const model = asksFor([call("first")], [call("second")], [call("third")]);
  const app = await appWith(agent("A", model, [first, second, third]), journal);
  await expect(app.run(run)).rejects.toThrow(RunLocked);
  expect(third.calls).toEqual([]);
});

test.runIf(hasPostgres)("runs outlast crashes of Postgres, with no effect twice and no result lost", async () => {
  const server = await startPostgres();
  const store = postgres(server.url);
  onTestFinished(() => store.close().then(server.stop));
  const journal = durable({ store, lockMs: 2000 });
  const [effects, seen] = [[], new Set()];
  let restarting: Promise<unknown> | undefined;
  const mail = spyTool("mail", (_, { runId, path }) => {
    if (effects.push(`${runId} ${path}`) % 60 === 0) restarting = Promise.resolve(restarting).then(server.restart);
    return `${runId} ${path}`;
  });
  const rounds = Array(5).fill([call("mail")]);
  const model = asksFor(...rounds);
  const watch = {
    name: "watch",
    chat(inv, next) {
      for (const { role, content } of inv.messages) if (role === "tool") seen.add(content);
      return next();
    },
  };
  const app = await appWith(agent("A", model, [mail]), journal, watch);
  const ids = await Promise.all(Array.from({ length: 30 }, () => journal.enqueue({ prompt: "Go." })));
  const results = Promise.all(ids.map((runId) => journal.result(runId)));
  const working = journal.worker(app, { onError() {} });
  onTestFinished(() => working.close({ drainMs: 0 }));
  const told = (await results).flatMap(({ output }) => output.split(" | "));
  await restarting;

  expect(effects.length).toBeGreaterThan(120);
  expect(new Set(effects).size).toBe(effects.length);
  // A result that a model has seen was acknowledged by Postgres, so it is still there at the end.
  expect([...seen].filter((result) => !told.includes(result))).toEqual([]);
  expect(told.filter((result) => !effects.includes(result) && !result.startsWith("Outcome unknown"))).toEqual([]);
});
