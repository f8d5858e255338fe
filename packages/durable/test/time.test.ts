// Start times, deadlines, signals and sleep.
import { RunPaused } from "@thenajs/durable";
import { memory } from "@thenajs/store";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { HOUR, newQueue, run, statusOf, useClock } from "./queue.js";
import { agent, asksFor, call, flow, linesOf, spyTool } from "./setup.js";

const ask = [{ tool: "deploy", expireAfterMs: HOUR }];
const outcomesOf = async (journal) => (await journal.inspect("r1")).calls.map(({ outcome }) => outcome);

test("a run starts at its time and not before, by the store's clock", async () => {
  const skip = useClock();
  const { journal, work } = newQueue({ ...memory(), now: async () => Date.now() - HOUR });
  const { drain } = await work(flow(() => "done"));
  const at = new Date(Date.now());
  await journal.enqueue({ ...run, at }).then(() => drain());
  expect(await journal.inspect("r1")).toMatchObject({ status: "queued", dueAt: Number(at) });
  skip(HOUR + 10);
  await drain();
  expect(await statusOf(journal)).toBe("done");
});

describe("an approval with a deadline", () => {
  async function asked(tools = [], batch = [call("deploy")]) {
    const skip = useClock();
    const queue = newQueue();
    const deploy = spyTool("deploy");
    const { drain } = await queue.work(agent("A", asksFor(batch), [deploy, ...tools]), { ask });
    await queue.journal.enqueue(run).then(() => drain());
    return { ...queue, skip, deploy, drain, questions: await queue.journal.pending() };
  }

  test("expires: the call does not run, and the model is told", async () => {
    const { journal, skip, deploy, drain, questions, outputOf } = await asked();
    const [{ id, askedAt, expiresAt }] = questions;
    expect([expiresAt, (await journal.inspect("r1")).dueAt]).toEqual([askedAt + HOUR, expiresAt]);
    skip(HOUR);
    await expect(journal.answer(id, true)).rejects.toMatchObject({ code: "question_expired" });
    expect(await journal.pending("r1")).toEqual([]);
    await drain();
    expect([await outputOf(), deploy.calls]).toEqual([expect.stringMatching(/nobody answered in time/i), []]);
    expect(await outcomesOf(journal)).toEqual(["expired"]);
    await expect(journal.answer(id, true)).rejects.toMatchObject({ code: "question_expired" });
  });

  test("holds an answer that came in time, however late a worker comes", async () => {
    const { journal, skip, drain, questions, outputOf } = await asked();
    await journal.answer(questions[0].id, true);
    skip(2 * HOUR);
    await drain();
    expect(await outputOf()).toBe("deploy done");
  });

  test("keeps its deadline when another answer resumes the run", async () => {
    const { journal, skip, drain, questions, deploy } = await asked(
      [],
      [call("deploy", { n: 1 }), call("deploy", { n: 2 })],
    );
    skip(HOUR / 2);
    await journal.answer(questions[0].id, true).then(() => drain());
    expect(await journal.pending()).toEqual([questions[1]]);
    skip(HOUR / 2);
    await drain();
    expect([deploy.calls, await outcomesOf(journal)]).toEqual([[{ n: 1 }], ["done", "expired"]]);
  });

  test("takes one of many rival answers, and stores who gave it, unseen by the model", async () => {
    const { journal, drain, questions, outputOf } = await asked();
    const rivals = ["ada", "bob", "cy"];
    const answers = await Promise.allSettled(
      rivals.map((by) => journal.answer(questions[0].id, { approved: false, reason: "Not today.", by })),
    );
    expect(answers.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(2).fill("question_answered"));
    await drain();
    const stored = (await linesOf(journal)).join();
    const winner = rivals[answers.findIndex(({ status }) => status === "fulfilled")];
    expect(rivals.filter((by) => stored.includes(`"by":"${by}"`))).toEqual([winner]);
    expect(await outputOf()).toMatch(/did not run\. Not today\.$/);
  });

  test("is withdrawn by an abort, and unknown once its run is forgotten", async () => {
    const { journal, questions } = await asked();
    await journal.abort("r1");
    await expect(journal.answer(questions[0].id, true)).rejects.toMatchObject({ code: "question_withdrawn" });
    expect((await journal.inspect("r1")).dueAt).toBeUndefined();
    await journal.forget("r1");
    await expect(journal.answer(questions[0].id, true)).rejects.toMatchObject({ code: "question_unknown" });
  });

  test("leaves pending() at its deadline with no worker, and expires when app.run() resumes", async () => {
    const skip = useClock();
    const { journal, work } = newQueue();
    const { app } = await work(agent("A", asksFor([call("deploy")]), [spyTool("deploy")]), { ask });
    const { dueAt, questions } = await app.run(run).catch((pause) => pause);
    expect(dueAt).toBe(questions[0].expiresAt);
    skip(HOUR);
    expect(await journal.pending()).toEqual([]);
    expect(await app.run(run)).toMatch(/nobody answered in time/i);
  });
});

describe("a signal", () => {
  const pay = (id) => call("payment", { id });
  async function waitsFor(...batches) {
    const skip = useClock();
    const queue = newQueue();
    const options = {
      name: "payment",
      description: "Waits.",
      schema: z.object({ id: z.number() }),
      expireAfterMs: HOUR,
    };
    const define = (journal) =>
      agent("A", asksFor(...batches), [journal.tool({ ...options, key: ({ id }) => `payment:${id}` })]);
    const { drain } = await queue.work(define);
    await queue.journal.enqueue(run);
    return { ...queue, skip, drain };
  }

  test("answers the call with its key, and no other", async () => {
    const { journal, drain, outputOf } = await waitsFor([pay(7), pay(8)]);
    await drain();
    const [seven, eight] = await journal.pending();
    expect([seven.key, eight.key]).toEqual(["payment:7", "payment:8"]);
    expect(await journal.signal("r1", "payment:8", { paid: 5 })).toBe(true);
    await drain();
    expect(await journal.pending()).toEqual([seven]);
    await expect(journal.answer(eight.id, { output: "" })).rejects.toMatchObject({ code: "question_answered" });
    await journal.answer(seven.id, { output: "By hand.", by: "ada" }).then(() => drain());
    expect([await outputOf(), await journal.signal("r1", "payment:7", 1)]).toEqual(['By hand. | {"paid":5}', false]);
  });

  test("is kept if it comes early, and each answers one call, in order", async () => {
    const { journal, drain, outputOf } = await waitsFor([pay(7)], [pay(1)], [pay(7)]);
    for (const output of ["first", "second"]) await journal.signal("r1", "payment:7", output);
    await drain();
    expect(await journal.pending()).toMatchObject([{ key: "payment:1" }]);
    await journal.signal("r1", "payment:1", "between").then(() => drain());
    expect(await outputOf()).toBe("first | between | second");
  });

  test("that is delivered again with its id answers no second call", async () => {
    const { journal, drain, outputOf } = await waitsFor([pay(7)], [pay(7)]);
    const deliver = (id: string) => journal.signal("r1", "payment:7", id, { id });
    expect(await Promise.all([deliver("a"), deliver("a")])).toEqual([true, true]);
    await drain();
    await deliver("a").then(() => drain());
    expect(await journal.pending()).toHaveLength(1);
    await deliver("b").then(() => drain());
    expect([await outputOf(), await deliver("b"), await deliver("c")]).toEqual(["a | b", true, false]);
  });

  test("that no call waits for does not wake the run", async () => {
    const { journal, drain } = await waitsFor([pay(7)]);
    await drain();
    const { dueAt } = await journal.inspect("r1");
    await journal.signal("r1", "payment:8", "paid");
    expect(await journal.inspect("r1")).toMatchObject({ status: "paused", dueAt });
  });

  test("does not answer a call whose deadline has passed, though no worker has noticed", async () => {
    const { journal, drain, skip, outputOf } = await waitsFor([pay(7)]);
    await drain();
    skip(HOUR);
    await journal.signal("r1", "payment:7", "paid").then(() => drain());
    expect([await outputOf(), await outcomesOf(journal)]).toEqual(["Nobody answered in time.", ["expired"]]);
  });

  test("is refused for an unknown run, or without an output", async () => {
    const { journal } = await waitsFor();
    await expect(journal.signal("nobody", "payment:7", 1)).rejects.toMatchObject({ code: "run_unknown" });
    await expect(journal.signal("r1", "payment:7", undefined)).rejects.toThrow('"output" must be');
  });
});

describe("a sleep", () => {
  const sleeper =
    (...seconds: number[]) =>
    (journal) =>
      agent("A", asksFor(...seconds.map((seconds) => [call("sleep", { seconds })])), [
        journal.sleepTool({ maxMs: HOUR }),
      ]);

  test("is not listed, frees its worker, and ends at its time", async () => {
    const skip = useClock();
    const { journal, work, outputOf } = newQueue();
    const { drain } = await work(sleeper(0, 600));
    await journal.enqueue(run).then(() => drain());
    expect([await journal.pending(), await journal.pending("r1")]).toEqual([[], []]);
    skip(500_000);
    await drain();
    expect(await journal.inspect("r1")).toMatchObject({ status: "paused", questions: [] });
    skip(100_000);
    await drain();
    expect(await outputOf()).toBe("Slept for 0 seconds. | Slept for 600 seconds.");
    expect(await outcomesOf(journal)).toEqual(["done", "done"]);
  });

  test("is ended by a worker that polls", async () => {
    const { journal, work, outputOf } = newQueue();
    await work(sleeper(0.05), { pollMs: 10 });
    await journal.enqueue(run);
    expect(await outputOf()).toBe("Slept for 0.05 seconds.");
  });

  test("does not count against maxDurationMs", async () => {
    const skip = useClock();
    const { journal, work, outputOf } = newQueue();
    const { drain } = await work(sleeper(3600));
    await journal.enqueue({ ...run, budget: { maxDurationMs: 60_000 } }).then(() => drain());
    skip(HOUR);
    await drain();
    expect(await outputOf()).toBe("Slept for 3600 seconds.");
  });

  test("may not be longer than maxMs", async () => {
    const { app, journal } = await newQueue().work(sleeper(3601));
    expect(await app.run(run)).toContain("Expected a number from 0 to 3600");
    expect(() => journal.sleepTool({} as never)).toThrow('"maxMs" must be');
  });

  test("tells the caller of app.run() when to resume, and an early resume does not move that time", async () => {
    const skip = useClock();
    const { app } = await newQueue().work(sleeper(600));
    const pause = await app.run(run).catch((error) => error);
    expect(pause).toBeInstanceOf(RunPaused);
    skip(300_000);
    await expect(app.run(run)).rejects.toMatchObject({ questions: [], dueAt: pause.dueAt });
    skip(300_000);
    expect(await app.run(run)).toBe("Slept for 600 seconds.");
  });
});
