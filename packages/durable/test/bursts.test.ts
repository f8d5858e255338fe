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
  await expect(app.run(run)).rejects.toMatchObject({ name: "RunPaused" });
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
