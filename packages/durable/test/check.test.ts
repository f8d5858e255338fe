import { cpSync, readdirSync } from "node:fs";
import { RunInterrupt } from "@thenajs/core";
import { durable, ResumeRefused } from "@thenajs/durable";
import { DamagedLog } from "@thenajs/store";
import { expect, test, vi } from "vitest";
import { deploys, run } from "./deploys.js";
import { newQueue, statusOf } from "./queue.js";
import { agent, appWith, asksFor, call, flow, gate, spyTool, tempDir } from "./setup.js";

const FINE = { refused: [], skipped: 0 };
const payer = (name = "A", wire = spyTool("wire")) => agent(name, asksFor([call("wire")]), [wire]);

test("finds what a resume refuses, and writes nothing, while the resume leaves the run stuck", async () => {
  const { journal, pause, answerAll, deploy, drive } = deploys();
  const wire = spyTool("wire");
  await pause(payer());
  await answerAll();
  const before = await journal.store.list("", { limit: 10 });
  expect(await journal.check(await deploy(payer("A", wire)))).toEqual(FINE);
  const { refused } = await journal.check(await deploy(payer("Renamed")));
  expect(refused).toEqual([{ runId: "r1", error: expect.any(ResumeRefused) }]);
  expect([await journal.store.list("", { limit: 10 }), wire.calls]).toEqual([before, []]);

  await expect(drive(payer("Renamed"))).rejects.toThrow(refused[0].error);
  expect(await journal.inspect("r1")).toMatchObject({ status: "stuck", error: { name: "ResumeRefused" } });
  expect(await journal.check(await deploy(payer()))).toEqual(FINE);
  expect(await drive(payer())).toBe("wire done");
});

test("reports a set-up that fails, and gives each queued run its data", async () => {
  const { journal, deploy } = deploys();
  const toolsFor = ({ data }) => (data.isUp ? [spyTool("wire")] : Promise.reject(new Error("The source is down.")));
  const app = await deploy(agent("A", asksFor([call("wire")]), [toolsFor]));
  await journal.enqueue({ ...run, data: { isUp: true } });
  const working = journal.worker(app);
  await working.drain();
  await working.close();
  expect(await journal.check(app)).toEqual(FINE);
  const down = await journal.check(app, { data: (stored) => ({ isUp: !stored.isUp }) });
  expect(down.refused).toMatchObject([{ runId: "r1", error: { message: expect.stringContaining("source is down") } }]);
});

test.each([
  ["reentrant", { refused: [{ runId: "r1" }], skipped: 0 }, 1],
  ["idempotent", { refused: [], skipped: 1 }, 0],
])("goes into a tool only if it is reentrant: %s", async (annotation, checked, entries) => {
  const { journal, pause, deploy } = deploys();
  const nestOf = (prompt) => spyTool("nest", (_, ctx) => ctx.runWorkflow(payer(), { prompt }), { [annotation]: true });
  const changed = nestOf("Other.");
  await pause(agent("Desk", asksFor([call("nest")]), [nestOf("Pay.")]));
  expect(await journal.check(await deploy(agent("Desk", asksFor([call("nest")]), [changed])))).toMatchObject(checked);
  expect(changed.calls).toHaveLength(entries);
});

test("compares a repeatable tool that was cut off, and does not run it", async () => {
  const { journal, deploy } = deploys([]);
  const stopping = new AbortController();
  const look = spyTool("look", () => new Promise(() => stopping.abort(new Error("cut off"))), { readOnly: true });
  const release = (page) =>
    agent(
      "A",
      asksFor([call("look")]),
      [look],
      {},
      class {
        beforeTool = async () => ({ args: { page } });
      },
    );
  await expect((await deploy(release(1))).run({ ...run, signal: stopping.signal })).rejects.toThrow("cut off");
  await journal.enqueue(run);
  expect(await journal.check(await deploy(release(1)))).toEqual(FINE);
  expect((await journal.check(await deploy(release(2)))).refused).toMatchObject([{ runId: "r1" }]);
  expect(look.calls).toHaveLength(1);
});

test("does not disturb a run that is under way, nor go past its journal", async () => {
  const { journal, deploy } = deploys([]);
  const [entered, released] = [gate(), gate()];
  const slow = spyTool("slow", () => entered.open() ?? released.opened);
  const app = await deploy(flow(agent("A", asksFor()), payer("B", { ...slow, name: "wire" })));
  const running = app.run(run);
  await entered.opened;
  expect(await journal.check(app)).toEqual(FINE);
  released.open();
  await running;
  expect([slow.calls.length, (await journal.inspect("r1")).calls]).toMatchObject([1, [{ outcome: "done" }]]);
});

test("counts chat turns and old journals, and imports none", async () => {
  const { journal, deploy } = deploys();
  await (await deploy(payer())).run({ ...run, runId: `chat-${"0".repeat(32)}-1` }).catch(() => {});
  expect(await journal.check(await deploy(payer("Renamed")))).toEqual({ refused: [], skipped: 1 });

  const dir = tempDir();
  cpSync(new URL("fixtures/journal-v1", import.meta.url), dir, { recursive: true });
  const files = readdirSync(dir, { recursive: true });
  const old = durable({ dir });
  expect(await old.check(await appWith(payer(), old))).toEqual({ refused: [], skipped: 1 });
  expect(readdirSync(dir, { recursive: true })).toEqual(files);
});

test("reports a damaged journal, and does not stop at it", async () => {
  const { journal, pause, deploy } = deploys();
  await pause(payer());
  const error = new DamagedLog("run:r1", 2);
  vi.spyOn(journal.store, "read").mockRejectedValue(error);
  expect(await journal.check(await deploy(payer()))).toEqual({ refused: [{ runId: "r1", error }], skipped: 0 });
});

test("refuses an app that does not use the journal, which would run for real", async () => {
  const { journal } = deploys();
  const app = await appWith(payer(), durable({ store: journal.store }));
  await expect(journal.check(app)).rejects.toThrow("needs an app that uses this journal");
});

test("with a queue, leaves out the runs of other apps", async () => {
  const { journal, work } = newQueue();
  const ask = ["wire"];
  const [ours, theirs] = [await work(payer(), { ask }), await work(payer("B"), { ask, queue: "other" })];
  await journal.enqueue({ ...run, queue: "other" }).then(() => theirs.drain());
  await theirs.app.run({ ...run, runId: "r2" }).catch(() => {});
  const refused = async (queue?) => (await ours.journal.check(ours.app, { queue })).refused.map(({ runId }) => runId);
  expect(await Promise.all([undefined, "thena", "other", false].map(refused))).toEqual([
    ["r1", "r2"],
    [],
    ["r1"],
    ["r2"],
  ]);
});

test.each([
  ["interrupts", () => Promise.reject(new RunInterrupt("Closed."))],
  ["aborts", (ctx) => ctx.run.abort(new Error("Closed."))],
])("finds a queued run that is left stuck by a step that %s its replay", async (_, step) => {
  const { journal, work, question } = newQueue();
  const release = (first) => work(flow(first, payer()), { ask: ["wire"] });
  const [old, changed] = [await release(() => {}), await release(step)];
  await journal.enqueue(run).then(() => old.drain());
  await journal.answer((await question()).id, true);
  const { refused } = await changed.journal.check(changed.app);
  await changed.drain();
  expect([refused, await statusOf(journal)]).toMatchObject([[{ runId: "r1", error: { message: "Closed." } }], "stuck"]);
});
