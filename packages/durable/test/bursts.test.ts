// Many questions of one run, and many requests to it.
import { memory } from "@thenajs/store";
import { expect, test } from "vitest";
import { counted, HOUR, newQueue, run, useClock } from "./queue.js";
import { agent, asksFor, call, spyTool } from "./setup.js";

const COUNT = 60;
const numbers = Array.from({ length: COUNT }, (_, n) => n);

async function paused(store = memory(), options = {}) {
  const { journal, work } = newQueue(store);
  const deploy = spyTool("deploy");
  const { app } = await work(agent("A", asksFor(numbers.map(() => call("deploy"))), [deploy]), options);
  await expect(app.run({ ...run, tags: { tenant: "a" } })).rejects.toMatchObject({ name: "RunPaused" });
  return { journal, app, deploy, questions: await journal.pending() };
}

test("the head does not grow with the questions, and all of them are listed", async () => {
  const { journal, questions } = await paused();
  expect(questions).toHaveLength(COUNT);
  expect(await journal.pending("r1")).toEqual(questions);
  expect(await journal.pending({ limit: 25 })).toEqual(questions.slice(0, 25));
  expect((await journal.store.read("run:r1")).head.length).toBeLessThan(JSON.stringify(questions).length / 4);
});

test.each(["one by one", "all at once"])("answers that come %s each read only the new lines", async (how) => {
  const { store, spent } = counted();
  const { journal, app, deploy, questions } = await paused(store);
  spent();
  if (how === "one by one") for (const { id } of questions) await journal.answer(id, true);
  else await Promise.all(questions.map(({ id }) => journal.answer(id, true)));
  expect(spent().rows).toBeLessThan(6 * COUNT);
  await app.run(run);
  expect(deploy.calls).toHaveLength(COUNT);
});

test("an answer that is refused does not make the next read the whole journal", async () => {
  const { store, spent } = counted();
  const { journal, questions } = await paused(store);
  for (const { id } of questions) await journal.answer(id, true);
  spent();
  for (const { id } of questions)
    await expect(journal.answer(id, true)).rejects.toMatchObject({ code: "question_answered" });
  expect(spent().rows).toBeLessThan(6 * COUNT);
});

test("two processes that answer the same batch each win some, and none twice", async () => {
  const { journal, app, deploy, questions } = await paused();
  const journals = [journal, newQueue(journal.store).journal];
  const outcomes = await Promise.all(
    journals.map((one, n) =>
      Promise.allSettled((n ? questions.toReversed() : questions).map(({ id }) => one.answer(id, !n))),
    ),
  );
  const [approved, refused] = outcomes.map((all) => all.filter(({ status }) => status === "fulfilled").length);
  await app.run(run);
  expect([approved + refused, deploy.calls.length]).toEqual([COUNT, approved]);
});

test("a request goes to the new run, when another process has forgotten the run and made it again", async () => {
  const { journal, app, questions } = await paused();
  await journal.answer(questions[0].id, true);
  await newQueue(journal.store).journal.forget("r1");
  useClock()(1);
  await expect(app.run(run)).rejects.toMatchObject({ name: "RunPaused" });
  await expect(journal.answer(questions[1].id, true)).rejects.toMatchObject({ code: "question_unknown" });
  await journal.answer((await journal.pending())[0].id, true);
  expect(await journal.pending()).toHaveLength(COUNT - 1);
});

test("a page of one tenant has no question of a run that has become another's since it was listed", async () => {
  const { journal, app } = await paused();
  async function list(...args) {
    const page = await journal.store.list(...args);
    await journal.forget("r1");
    await app.run({ ...run, tags: { tenant: "b" } }).catch(() => {});
    return page;
  }
  expect(await newQueue({ ...journal.store, list }).journal.pending({ tags: { tenant: "a" } })).toEqual([]);
});

test("a page reads only the journals that it needs", async () => {
  const skip = useClock();
  const store = memory();
  const { app, questions } = await paused(store);
  for (const runId of ["r2", "r3"]) {
    skip(HOUR);
    await expect(app.run({ ...run, runId })).rejects.toMatchObject({ name: "RunPaused" });
  }
  const keys: string[] = [];
  const { journal } = newQueue({ ...store, read: (key, from) => keys.push(key) && store.read(key, from) });
  expect([await journal.pending({ limit: 10 }), keys]).toEqual([questions.slice(0, 10), []]);
  expect([await journal.pending({ limit: 20 }), keys]).toEqual([questions.slice(0, 20), ["run:r1"]]);
  expect(await journal.pending({ limit: COUNT + 15 })).toEqual((await journal.pending()).slice(0, COUNT + 15));
});

test("a question that the head lacks expires, and wakes a worker", async () => {
  const skip = useClock();
  const { journal, work } = newQueue();
  const ask = [
    { tool: "deploy", when: ({ args }) => args.n === 11, expireAfterMs: HOUR },
    { tool: "deploy", when: ({ args }) => args.n !== 11 },
  ];
  const { drain } = await work(agent("A", asksFor(numbers.map((n) => call("deploy", { n }))), [spyTool("deploy")]), {
    ask,
  });
  await journal.enqueue(run);
  await drain();
  const { id } = (await journal.pending()).find(({ args }) => args.n === 11);
  skip(2 * HOUR);
  await drain();
  expect((await journal.inspect("r1")).calls.filter(({ outcome }) => outcome === "expired")).toHaveLength(1);
  expect(await journal.pending("r1")).toHaveLength(COUNT - 1);
  await expect(journal.answer(id, true)).rejects.toMatchObject({ code: "question_expired" });
});

test("an answer sees what another process has done since the last one", async () => {
  const { journal, questions } = await paused();
  const other = newQueue(journal.store).journal;
  await journal.answer(questions[0].id, true);
  await other.answer(questions[1].id, true);
  const [refused, taken] = await Promise.allSettled([1, 2].map((n) => journal.answer(questions[n].id, false)));
  expect(refused).toMatchObject({ reason: { code: "question_answered" } });
  expect(taken).toMatchObject({ value: questions[2] });
  await other.forget("r1");
  await expect(journal.signal("r1", "key", 1)).rejects.toMatchObject({ code: "run_unknown" });
});

test("all the questions of a run expire", async () => {
  const skip = useClock();
  const { journal } = await paused(memory(), { ask: [{ tool: "deploy", expireAfterMs: HOUR }] });
  skip(2 * HOUR);
  expect(await journal.pending()).toEqual([]);
  expect(await journal.store.list("pending", { limit: 1 })).toEqual([]);
});

test("a damaged journal with many questions does not fail the listing", async () => {
  const { journal, questions } = await paused();
  const { version } = await journal.store.read("run:r1");
  await journal.store.write("run:r1", { expect: version, version: "damaged", append: ["{"] });
  expect(await journal.pending()).toEqual(questions.slice(0, 10));
});

test("when the store fails in a burst, just the answers that were confirmed are stored, and the rest can be given again", async () => {
  const { journal: first, app, deploy, questions } = await paused();
  let writesLeft = 20;
  const write = (key, change) =>
    writesLeft-- > 0 ? first.store.write(key, change) : Promise.reject(new Error("Down."));
  const { journal } = newQueue({ ...first.store, write });
  const outcomes = await Promise.allSettled(questions.map(({ id }) => journal.answer(id, true)));
  const failed = questions.filter((_, n) => outcomes[n].status === "rejected");
  expect([failed.length, await journal.pending()]).toEqual([COUNT - 20, failed]);
  writesLeft = Infinity;
  await Promise.all(failed.map(({ id }) => journal.answer(id, true)));
  await app.run(run);
  expect(deploy.calls).toHaveLength(COUNT);
});
