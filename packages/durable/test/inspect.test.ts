import { FatalToolError } from "@thenajs/core";
import { retry, timeout } from "@thenajs/resilience";
import { expect, test } from "vitest";
import { z } from "zod";
import { deploys } from "./deploys.js";
import { HOUR, newQueue, run, useClock } from "./queue.js";
import { agent, asksFor, call, cutOffOnce, failsOnce, gate, spyTool } from "./setup.js";

const nestOf = (inner) => spyTool("nest", (_, ctx) => ctx.runWorkflow(inner, { prompt: "Do." }), { reentrant: true });

test("lists each call of a paused run, nested ones too, and follows them through an abort", async () => {
  const { journal, pause, outcomes } = deploys();
  const look = { ...spyTool("look"), schema: z.object({ page: z.number().default(1) }) };
  const broken = spyTool("broken", () => Promise.reject(new Error("Down.")));
  const nest = nestOf(agent("Inner", asksFor([call("look")], [call("wire", { sum: 5 })]), [look, spyTool("wire")]));
  const model = asksFor([call("broken"), call("typo", { a: 1 })], [call("nest"), call("look", { page: 2 })]);
  await pause(agent("A", model, [look, broken, nest], { toolConcurrency: 1 }));

  const inspected = await journal.inspect("r1");
  expect(inspected).toMatchObject({ status: "paused", error: undefined, usage: { chatCalls: 4, toolCalls: 3 } });
  expect(inspected.questions).toEqual(await journal.pending());
  expect(inspected.calls).toMatchObject([
    { path: "A/tool:1.0", name: "broken", outcome: "failed", output: { content: "Down." } },
    { path: "A/tool:1.1", name: "typo", args: { a: 1 }, outcome: "not_run" },
    { path: "A/tool:2.0", name: "nest", outcome: "waiting" },
    { path: "A/tool:2.1", name: "look", args: { page: 2 }, outcome: "not_run" },
    { path: "A/tool:2.0/Inner/tool:1.0", args: { page: 1 }, outcome: "done", output: { content: "look done" } },
    { path: "A/tool:2.0/Inner/tool:2.0", args: { sum: 5 }, outcome: "waiting" },
  ]);

  await journal.abort("r1", "Stopped.");
  expect(await journal.inspect("r1")).toMatchObject({
    status: "failed",
    error: { message: "Stopped." },
    questions: [],
  });
  expect((await outcomes()).slice(2)).toEqual(["nest unknown", "look not_run", "look done", "wire not_run"]);
});

test.each([
  [true, "wire waiting", "wire done"],
  [false, "wire denied", "wire denied"],
])("an approval of %s shows before and after the resume", async (answer, before, after) => {
  const { pause, answerAll, drive, outcomes } = deploys();
  const payer = agent("A", asksFor([call("wire")]), [spyTool("wire")]);
  await pause(payer);
  await answerAll(answer);
  expect(await outcomes()).toEqual([before]);
  await drive(payer);
  expect(await outcomes()).toEqual([after]);
});

test("a result from outside counts as done before the resume", async () => {
  const { pause, answerAll, journal } = deploys([]);
  await pause(
    agent("A", asksFor([call("ask")]), [journal.tool({ name: "ask", description: "", schema: z.object({}) })]),
  );
  await answerAll({ output: "Blue." });
  expect((await journal.inspect("r1")).calls).toMatchObject([{ outcome: "done", output: { content: "Blue." } }]);
});

test("a tool is running while it runs, and unknown once it was cut off or timed out", async () => {
  const { drive, outcomes } = deploys([]);
  const [entered, released] = [gate(), gate()];
  const cutOff = cutOffOnce();
  const mail = spyTool("mail", async (args, ctx) => entered.open() ?? (await released.opened) ?? cutOff(args, ctx));
  const mailer = agent("A", asksFor([call("mail")], [call("hang")]), [
    mail,
    spyTool("hang", () => new Promise(() => {})),
  ]);
  const running = drive(mailer);
  await entered.opened;
  expect(await outcomes()).toEqual(["mail running"]);
  released.open();
  await expect(running).rejects.toThrow("cut off");
  expect(await outcomes()).toEqual(["mail unknown"]);
  await drive(mailer, timeout({ toolMs: 200 }));
  expect(await outcomes()).toEqual(["mail unknown", "hang unknown"]);
});

test("the nested calls of each attempt of a tool are listed", async () => {
  const { drive, outcomes } = deploys([]);
  const inner = agent("Inner", asksFor([call("mail")]), [spyTool("mail")]);
  const nest = spyTool(
    "nest",
    async (_, ctx) => {
      await ctx.runWorkflow(inner, { prompt: "Do." });
      throw nest.calls.length < 2
        ? Object.assign(new Error("Busy."), { retryable: true })
        : new FatalToolError("Stop.");
    },
    { idempotent: true },
  );
  const again = retry({ tools: ["nest"], baseDelayMs: 1 });
  await expect(drive(agent("A", asksFor([call("nest")]), [nest]), again)).rejects.toThrow("Stop.");
  expect(await outcomes()).toEqual(["nest failed", "mail done", "mail done"]);
});

test("a run that has no journal is named", async () => {
  await expect(deploys().journal.inspect("nobody")).rejects.toThrow('Run "nobody" has no journal');
});

test("gives the arguments that ran, if a new schema has changed those that were approved", async () => {
  const { journal, work, question } = newQueue();
  const deploy = spyTool("deploy");
  const release = (tool) => agent("A", asksFor([call("deploy", { n: 1 })]), [tool]);
  const old = await work(release(deploy));
  await journal.enqueue(run).then(() => old.drain());
  await journal.answer((await question()).id, true);
  const schema = z.object({ n: z.number().transform((n) => n * 100) });
  await (await work(release({ ...deploy, schema }), { ask: [{ tool: "deploy", when: () => false }] })).drain();
  expect([deploy.calls, (await journal.inspect("r1")).calls]).toMatchObject([[{ n: 100 }], [{ args: { n: 100 } }]]);
});

test("a question that is asked again after a failure expires like any other", async () => {
  const skip = useClock();
  const { journal, work } = newQueue();
  const crash = failsOnce();
  const { drain } = await work(agent("A", asksFor([call("deploy")]), [spyTool("deploy")]), {
    ask: [{ tool: "deploy", expireAfterMs: HOUR }],
    around: (_run, next) => next().finally(crash),
  });
  for (const status of ["failed", "paused"]) {
    await journal.enqueue(run).then(() => drain());
    expect((await journal.inspect("r1")).status).toBe(status);
  }
  skip(HOUR);
  expect((await journal.inspect("r1")).calls).toMatchObject([{ outcome: "expired" }]);
});
