// One sample of one workload for one adapter. Prints one JSON line. Started by run.mjs.
import assert from "node:assert/strict";
import { setTimeout as sleep, setImmediate as tick } from "node:timers/promises";
import { cpu, heap } from "./figures.mjs";
import { createScenario } from "./scenario.mjs";

const [url, workload, warmMs, measureMs] = process.argv.slice(2);
const CAP_MS = 60_000;
const PARKED = 2000;
const DELTAS = 2000;
const adapter = await import(url);

async function setup(options) {
  const s = createScenario(options);
  const agent = await adapter.create(s);
  const run = async () => assert.equal(await agent.run(), s.text);
  const stream = async () => {
    let seen = 0;
    await agent.stream((delta) => {
      if (delta !== s.chunks[seen++]) throw new Error(`delta ${seen} is wrong`);
    });
    assert.equal(seen, s.chunks.length);
  };
  return { s, once: options.deltas ? stream : run };
}

/** Runs for `ms` (at least once) and returns CPU microseconds per run. */
async function repeat({ s, once }, ms) {
  const end = performance.now() + Number(ms);
  const start = cpu();
  let runs = 0;
  let lastTick = performance.now();
  for (;;) {
    await once();
    runs++;
    const now = performance.now();
    if (now >= end) break;
    // Let deferred work run and be counted, without charging fast runs a loop turn each.
    if (now - lastTick > 5) {
      await tick();
      lastTick = performance.now();
    }
  }
  await tick();
  const value = (cpu() - start) / runs;
  s.verify(runs);
  return { value, runs };
}

/** Warms up for `warmMs`, or less once 2 s and 5,000 runs have both passed. */
async function warm(bench) {
  const start = performance.now();
  for (let runs = 0, ms = 0; ms < warmMs && (ms < 2000 || runs < 5000); ms = performance.now() - start) {
    runs += (await repeat(bench, 250)).runs;
  }
}

async function steady(options) {
  const bench = await setup(options);
  await warm(bench);
  return repeat(bench, measureMs);
}

async function long(trips) {
  const bench = await setup({ trips: 10 });
  await warm(bench);
  bench.s.trips = trips;
  bench.s.deadline = performance.now() + CAP_MS;
  return { ...(await repeat(bench, measureMs)), cutAt: bench.s.cutAt };
}

const workloads = {
  // Both paths work, and arguments that break the schema never reach the tool.
  async check() {
    await repeat(await setup({ trips: 3 }), 0);
    await repeat(await setup({ deltas: DELTAS }), 0);
    const { s, once } = await setup({ trips: 1 });
    s.badArgs = true;
    await once().catch(() => {});
    assert.ok(s.count.modelCalls > 0);
    assert.equal(s.count.toolRuns, 0, "invalid arguments reached the tool");
    return { packages: adapter.packages, layers: adapter.layers };
  },
  loop: () => steady({ trips: 10 }),
  long100: () => long(100),
  long1000: () => long(1000),
  stream: () => steady({ deltas: DELTAS }),
  async parked() {
    const { s, once } = await setup({});
    for (let i = 0; i < 100; i++) await once();
    s.verify(100);
    let release;
    s.gate = new Promise((resolve) => (release = resolve));
    const before = await heap();
    const all = Promise.all(Array.from({ length: PARKED }, once));
    while (s.count.modelCalls < PARKED) await sleep(10);
    const value = ((await heap()) - before) / PARKED;
    release();
    await all;
    s.verify(PARKED);
    return { value };
  },
};

const result = await workloads[workload]();
process.stdout.write(`\n${JSON.stringify(result)}\n`, () => process.exit(0));
