// What an idle worker costs among sleeping runs, how late a run wakes, and how workers share a backlog.
// Each worker is a process of its own. This process starts the database and enqueues the runs.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { tsImport } from "tsx/esm/api";
import { durable } from "../packages/durable/dist/index.js";
import { show } from "./figures.mjs";
import { openStore } from "./queue/store.mjs";

const { values } = parseArgs({
  options: { quick: { type: "boolean" }, store: { type: "string", default: "postgres" }, asleep: { type: "string" } },
});
const SIZES = values.quick
  ? { asleep: 2000, idleMs: 3000, backlog: 300, fleets: [1, 4], modelMs: [0] }
  : { asleep: 100_000, idleMs: 30_000, backlog: 4000, fleets: [1, 4, 16], modelMs: [0, 1000], slowRunsEach: 100 };
const YEAR_MS = 365 * 86_400_000;
const WAKES = 20;

const SERVERS = {
  postgres: async () =>
    (await tsImport("../tests/support/postgres.ts", import.meta.url)).startPostgres("max_connections=300"),
  redis: async () => (await tsImport("../tests/support/redis.ts", import.meta.url)).startRedis(),
  files() {
    const url = mkdtempSync(join(tmpdir(), "thena-queue-bench-"));
    return { url, stop: () => rmSync(url, { recursive: true, force: true }) };
  },
};
assert(Object.hasOwn(SERVERS, values.store), `--store takes one of ${Object.keys(SERVERS).join(", ")}.`);
const server = await SERVERS[values.store]();

const callOf = (name, args = {}) => JSON.stringify({ name, arguments: args });
const sum = (list, field) => list.reduce((total, one) => total + one[field], 0);

/** A new store with `runs` runs in it. */
async function fill(name, runs, at) {
  const place = { kind: values.store, url: server.url, name };
  const journal = durable({ store: openStore(place) });
  let left = runs;
  const enqueue = async () => {
    while (left-- > 0) await journal.enqueue({ prompt: callOf("count"), at });
  };
  await Promise.all(Array.from({ length: 10 }, enqueue));
  return { place, journal };
}

/** Workers that take no runs until they are told to start. */
async function forkWorkers({ place, journal }, workers, modelMs = 0) {
  const file = new URL("queue/worker.mjs", import.meta.url);
  const children = Array.from({ length: workers }, () => fork(file, [JSON.stringify({ place, modelMs })]));
  await Promise.all(children.map((child) => once(child, "message")));
  const tell = (order) =>
    Promise.all(children.map(async (child) => child.send(order) && (await once(child, "message"))[0]));
  async function close() {
    await Promise.all(children.map((child) => child.kill() && once(child, "exit")));
    await journal.store.close();
  }
  return { journal, tell, close };
}

async function idle(queue) {
  const { journal, tell, close } = await forkWorkers(queue, 1);
  await tell("start");
  await sleep(1500);
  const [before] = await tell("report");
  await sleep(SIZES.idleMs);
  const [after] = await tell("report");
  const [calls, rows, cpuMs] = ["calls", "rows", "cpuMs"].map(
    (name) => ((after[name] - before[name]) * 1000) / SIZES.idleMs,
  );
  assert.equal(rows, 0, "An idle worker has read runs that are asleep.");

  const wake = async (_, index) => {
    const runId = await journal.enqueue({ prompt: callOf("sleep", { seconds: 2 + index / WAKES }) });
    let run;
    while (run?.status !== "paused") run = await sleep(100).then(() => journal.inspect(runId));
    return Number((await journal.result(runId)).output) - run.dueAt;
  };
  const late = await Promise.all(Array.from({ length: WAKES }, wake));
  assert(Math.min(...late) >= 0, "A run has woken early.");
  await close();
  return [calls, rows, cpuMs, Math.max(...late)];
}

async function backlog(workers, modelMs) {
  const runs = modelMs ? workers * SIZES.slowRunsEach : SIZES.backlog;
  const { journal, tell, close } = await forkWorkers(
    await fill(`backlog_${workers}_${modelMs}`, runs),
    workers,
    modelMs,
  );
  const began = performance.now();
  const before = await tell("start");
  const has = async (status) => (await journal.runs({ status, limit: 1 })).length;
  while ((await has("queued")) || (await has("unfinished"))) await sleep(100);
  const seconds = (performance.now() - began) / 1000;
  const after = await tell("report");
  const spent = (field) => sum(after, field) - sum(before, field);
  assert.equal((await journal.runs({ status: "done" })).length, runs);
  assert.equal(spent("tools"), runs);
  await close();
  const lost = 100 * (1 - spent("turns") / spent("claims"));
  return [runs / seconds, lost, spent("calls") / runs, spent("rows") / runs, spent("cpuMs") / runs, loadavg()[0]];
}

const header = (...names) => console.log(`\n| ${names.join(" | ")} |\n|${" --: |".repeat(names.length)}`);
const row = (...figures) => console.log(`| ${figures.map(show).join(" | ")} |`);

try {
  const sizes = [100, Number(values.asleep ?? SIZES.asleep)];
  const queues = [];
  for (const runs of sizes) queues.push(await fill(`asleep_${queues.length}`, runs, Date.now() + YEAR_MS));
  header("Runs asleep", "Store calls a second", "Rows a second", "CPU ms a second", `Latest of ${WAKES} wakes, ms`);
  // Both at once, so that a busy machine slows both.
  for (const [index, figures] of (await Promise.all(queues.map(idle))).entries()) row(sizes[index], ...figures);

  header(
    "Model call, ms",
    "Workers",
    "Runs a second",
    "Claims lost, %",
    "Store calls a run",
    "Rows listed a run",
    "CPU ms a run",
    "Load",
  );
  for (const modelMs of SIZES.modelMs) {
    for (const workers of SIZES.fleets) row(modelMs, workers, ...(await backlog(workers, modelMs)));
  }
} finally {
  await server.stop();
}
