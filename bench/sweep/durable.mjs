import assert from "node:assert/strict";
import * as bullmq from "../../packages/durable/dist/bullmq.js";
import { durable, RunPaused } from "../../packages/durable/dist/index.js";
import { guard } from "../../packages/guard/dist/index.js";
import { ANSWER, desk, getOrder, oneRound, prompt, replies, timeRounds } from "./desk.mjs";
import { fill, range } from "./inputs.mjs";

export const stored = [
  ["run, rounds", 30, (n, env) => timeRounds(n, env, { plugins: [durable({ store: env.store })] })],
  ["inspect and resume, rounds", 30, resumed],
  ["answer and resume, approvals of a run", 50, answered],
  ["a page of pending and of runs, runs", 50, listed],
  ["a page of pending, approvals of each of 20 runs", 20, listedBatches],
  ["check and forget, runs", 30, checked],
  ["enqueue and worker, runs", 30, queued],
  ["signal and send, messages to a run", 30, signalled],
];
export const onRedis = [["BullMQ, runs", 30, throughBullmq]];

/** A desk that needs an approval for the orders from `first` on. */
async function asking(env, reply, first = 0) {
  const journal = durable({ store: env.store });
  const ask = [{ tool: "get_order", when: ({ args }) => args.id >= first }];
  const { app, seen } = await desk(env, reply, { plugins: [journal, guard({ ask, approve: journal.approver })] });
  const pause = (runId, tags) => assert.rejects(app.run({ prompt, runId, tags }), RunPaused);
  return { journal, app, seen, pause };
}

async function resumed(n, env) {
  const { journal, app, seen, pause } = await asking(env, replies(range(n, (id) => [getOrder(id)])), n - 1);
  await pause("long");
  await journal.answer((await journal.pending("long"))[0].id, true);
  await env.time(async () => {
    assert.equal((await journal.inspect("long")).calls.length, n);
    assert.equal(await app.run(await journal.input("long")), ANSWER);
  });
  assert.deepEqual(seen.ids, range(n));
}

async function answered(n, env) {
  const { journal, app, seen, pause } = await asking(env, oneRound(range(n, getOrder)));
  await pause("batch");
  await env.time(async () => {
    for (const { id } of await journal.pending()) await journal.answer(id, true);
    await app.run(await journal.input("batch"));
  });
  assert.equal(seen.ids.length, n);
}

async function pausedRuns(n, env) {
  const paused = await asking(env, oneRound([getOrder(1)]));
  await fill(n, (i) => paused.pause(`run-${i}`, { tenant: `t${i % 2}` }));
  return paused;
}

async function listed(n, env) {
  const { journal } = await pausedRuns(n, env);
  const filter = { tags: { tenant: "t1" }, limit: 20 };
  const pages = await env.time(async () => [
    await journal.pending(filter),
    await journal.runs({ ...filter, status: "paused" }),
  ]);
  assert.equal(pages.flat().length, 40);
}

async function listedBatches(n, env) {
  const { journal, pause } = await asking(env, oneRound(range(n, getOrder)));
  for (const i of range(20)) await pause(`run-${i}`);
  assert.equal((await env.time(() => journal.pending({ limit: 20 }))).length, 20);
}

async function checked(n, env) {
  const { journal, app } = await pausedRuns(n, env);
  await env.time(async () => {
    assert.deepEqual(await journal.check(app), { refused: [], skipped: 0 });
    await fill(n, (i) => journal.forget(`run-${i}`));
  });
  assert.deepEqual(await journal.runs(), []);
}

async function queued(n, env) {
  const { journal, app, seen } = await asking(env, oneRound([getOrder(1)]), Infinity);
  const worker = journal.worker(app, { pollMs: false });
  env.after(() => worker.close());
  await env.time(async () => {
    const ids = await fill(n, () => journal.enqueue({ prompt }));
    await worker.drain();
    await fill(n, async (i) => assert.equal((await journal.result(ids[i])).output, ANSWER));
  });
  assert.equal(seen.ids.length, n);
}

async function throughBullmq(n, env) {
  const { journal, app, seen } = await asking(env, oneRound([getOrder(1)]), Infinity);
  const options = { journal, redis: env.redis, queue: crypto.randomUUID() };
  const [worker, client] = [bullmq.worker(app, options), bullmq.client(options)];
  env.after(() => Promise.all([worker.close(), client.close()]));
  await env.time(() => Promise.all(range(n, async () => assert.equal(await client.run({ prompt }), ANSWER))));
  assert.equal(seen.ids.length, n);
}

async function signalled(n, env) {
  const { journal, app, seen } = await asking(env, () => ANSWER);
  const runId = await journal.enqueue({ prompt });
  await env.time(async () => {
    for (const i of range(n)) {
      assert(await journal.signal(runId, `parcel-${i}`, "Delivered.", { id: `s${i}` }));
      assert(await journal.send(runId, `Parcel ${i} has come.`));
    }
  });
  const worker = journal.worker(app, { pollMs: false });
  env.after(() => worker.close());
  await worker.drain();
  assert.equal(seen.request.messages.filter(({ sent }) => sent).length, n);
}
