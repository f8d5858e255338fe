// What a package such as chat builds on: `around`, `start`, the held run, `untilForgotten`, `keepAlive`, `importStored`.
import { cpSync } from "node:fs";
import { durable, RunLocked } from "@thenajs/durable";
import { expect, onTestFinished, test, vi } from "vitest";
import { HOUR, newQueue, run, statusOf, useClock } from "./queue.js";
import { agent, asksFor, call, failsOnce, flow, gate, spyTool, tempDir } from "./setup.js";

test("around sees each attempt with a higher fence, and what the journal knows of it", async () => {
  const { journal, work, question, outputOf } = newQueue();
  const seen: { fence: number }[] = [];
  async function around(held, next) {
    const attempt = next({ onStart: (handle) => handle.send("Hurry.", { id: "m1" }) });
    const status = await attempt.then(() => "done", held.statusAfter);
    const outcomes = held.calls().map(({ outcome }) => outcome);
    seen.push({ fence: held.fence, stored: held.stored, status, outcomes, taken: held.takenMessages() });
    return { ...(await attempt), output: "changed" };
  }
  const { drain } = await work(agent("A", asksFor([call("deploy")]), [spyTool("deploy")]), { around });
  await journal.enqueue({ ...run, data: { user: "u1" } }).then(() => drain());
  await journal.answer((await question()).id, true).then(() => drain());
  expect(seen).toMatchObject([
    { stored: { user: "u1" }, status: "paused", outcomes: ["not_run"], taken: ["m1"] },
    { stored: { user: "u1" }, status: "done", outcomes: ["done"], taken: ["m1"] },
  ]);
  expect([seen[1].fence > seen[0].fence, await outputOf()]).toEqual([true, "changed"]);
});

test("start() drives a new run at once, with an around of its own", async () => {
  const { work, outputOf } = newQueue();
  const { worker } = await work(
    flow(() => "ran"),
    { around: () => Promise.reject(new Error("The worker's own.")) },
  );
  await expect(worker.start(run, {})).rejects.toThrow('"around" must be a function');
  await worker.start(run, (_held, next) => next());
  expect(await outputOf()).toBe("ran");
});

test("start() refuses a run that exists, and leaves it to be driven", async () => {
  const { journal, work } = newQueue();
  const [entered, released] = [gate(), gate()];
  const slow = flow(() => entered.open() ?? released.opened);
  const [first, second] = [await work(slow), await work(slow)];
  await journal.enqueue(run);
  await expect(first.worker.start(run)).rejects.toThrow("exists already");
  const draining = first.drain();
  await Promise.race([entered.opened, draining]);
  await expect(second.worker.start(run)).rejects.toThrow(RunLocked);
  released.open();
  await draining;
  expect(await statusOf(journal)).toBe("done");
});

test.each([false, true])(
  "only a signal ends waitFor(), also after an abort. untilForgotten: %s",
  async (untilForgotten) => {
    const { journal, work } = newQueue();
    const ship = vi.fn();
    const around = (held, next) =>
      held
        .waitFor("paid")
        .then(ship)
        .then(() => next())
        .then(untilForgotten ? held.forget : undefined);
    const { drain } = await work(
      flow(() => "ran"),
      { around },
    );
    const enqueue = () => journal.enqueue({ ...run, untilForgotten }).then(() => drain());
    await enqueue();
    await journal.abort("r1").then(() => drain());
    expect(await statusOf(journal)).toBe("failed");
    await enqueue();
    expect([await statusOf(journal), await journal.pending(), ship.mock.calls]).toEqual(["paused", [], []]);
    await journal.signal("r1", "paid", true).then(() => drain());
    expect(ship).toHaveBeenCalledOnce();
  },
);

test("with untilForgotten, work that follows a run is tried until it forgets the run", async () => {
  const skip = useClock();
  const { journal, work } = newQueue();
  const [wire, crash] = [spyTool("wire"), failsOnce()];
  const around = (held, next) => next().then(crash).then(held.forget);
  const { drain, errors } = await work(agent("A", asksFor([call("wire")]), [wire]), { around });
  await journal.enqueue({ ...run, untilForgotten: true }).then(() => drain());
  expect([errors, await statusOf(journal)]).toMatchObject([[{ message: "crash" }], "unfinished"]);
  skip(HOUR);
  await (await work(agent("A", asksFor([call("wire")]), [wire]), { around })).drain();
  expect([await journal.runs(), wire.calls]).toEqual([[], [{}]]);
});

test.each([undefined, false])(
  "an idle worker keeps its process alive, unless keepAlive is false: %s",
  async (keepAlive) => {
    const intervals = vi.spyOn(globalThis, "setInterval");
    onTestFinished(() => intervals.mockRestore());
    await newQueue().work(
      flow(() => "ran"),
      { pollMs: HOUR, keepAlive },
    );
    const poll = intervals.mock.results[intervals.mock.calls.findIndex(([, ms]) => ms === HOUR)].value;
    expect(poll.hasRef()).toBe(keepAlive ?? true);
  },
);

test("importStored() puts an old run in the store, where copyStore() would find it", async () => {
  const dir = tempDir();
  cpSync(new URL("fixtures/journal-v1", import.meta.url), dir, { recursive: true });
  const journal = durable({ dir });
  onTestFinished(() => journal.dispose());
  expect(await journal.store.read("run:r1")).toBeUndefined();
  await journal.importStored();
  expect(await journal.store.read("run:r1")).toBeDefined();
});

test("result() says so if it is given a controller in place of its signal", async () => {
  const waiting = newQueue().journal.result("r1", { signal: new AbortController() });
  await expect(waiting).rejects.toThrow('"signal" must be an AbortSignal');
});
