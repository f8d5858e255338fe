// One contender on one case. It sends its figures for one unit to postgres.mjs, and only if all the work was done.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import pg from "pg";
import { cpuOf } from "../figures.mjs";
import { ANSWER_BYTES, CONNECTIONS, createWork } from "./work.mjs";

const { name, url, toolRounds, turns, units, atOnce, warmUp } = JSON.parse(process.argv[2]);
const work = createWork(toolRounds);
const pool = new pg.Pool({ connectionString: url, max: CONNECTIONS });
const { create } = await import(`./${name}.mjs`);
const contender = await create({ work, pool, url });
const meter = new pg.Client(url);
await meter.connect();

/** Every transaction that writes takes an id, so the next id counts the commits. */
async function position() {
  const sql = "SELECT pg_current_wal_insert_lsn() - '0/0' AS wal, pg_snapshot_xmax(pg_current_snapshot()) AS commits";
  return (await meter.query(sql)).rows[0];
}

async function unit(length) {
  const id = randomUUID();
  for (let turn = 0; turn < length; turn++) {
    const answer = await (turns ? contender.turn(id, work.prompt()) : contender.run(id, work.prompt()));
    assert.equal(answer.length, ANSWER_BYTES);
  }
}

async function repeat(count, length) {
  let left = count;
  async function takeUnits() {
    while (left-- > 0) await unit(length);
  }
  await Promise.all(Array.from({ length: atOnce }, takeUnits));
}

const length = turns ?? 1;
await repeat(warmUp, Math.min(length, 3));
Object.assign(work.counts, { modelCalls: 0, toolRuns: 0, longestHistory: 0 });

const before = await position();
const began = performance.now();
const cpu = await cpuOf(() => repeat(units, length));
const seconds = (performance.now() - began) / 1000;
// Closing waits for the writes that outlast an answer, so that they are counted.
await contender.close?.();
const after = await position();

assert.deepEqual(work.counts, {
  modelCalls: units * length * (toolRounds + 1),
  toolRuns: units * length * toolRounds,
  longestHistory: length * toolRounds,
});
await Promise.all([pool.end(), meter.end()]);
const figures = {
  perSecond: units / seconds,
  cpuMs: cpu / 1000 / units,
  commits: (after.commits - before.commits) / units,
  walBytes: (after.wal - before.wal) / units,
};
process.send(figures, () => process.exit());
