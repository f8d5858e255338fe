import { agentTool } from "@thenajs/core";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { agent, appWith, asksFor, call, spyTool, tempDir, useStores } from "./setup.js";

const run = { prompt: "Go.", runId: "r1" };
const askUser = (journal) => journal.tool({ name: "ask_user", description: "Asks.", schema: z.looseObject({}) });

async function partsOf(handle) {
  const parts = [];
  for await (const part of handle.parts()) parts.push(part);
  return parts;
}

describe.each(useStores())("on %s", (_, store) => {
  async function desk(...batches) {
    const journal = durable(store());
    const deploy = spyTool("deploy");
    const definition = agent("A", asksFor(...batches), [askUser(journal), deploy]);
    const app = await appWith(definition, journal, guard({ ask: ["deploy"], approve: journal.approver }));
    return { journal, app, deploy };
  }

  test.each([
    [{ output: "Blue." }, "Blue.", false],
    [{ output: "" }, "", false],
    [{ output: null }, "null", false],
    [{ output: { content: "x", isError: true } }, '{"content":"x","isError":true}', false],
    [{ error: "The user left." }, "The user left.", true],
  ])("journal.tool() pauses until %j is given as its result", async (answer, content, isError) => {
    const { journal, app } = await desk([call("ask_user", { what: "Colour?" })]);
    const paused = await app.run({ ...run, tags: { tenant: "a" } }).catch((error) => error);
    expect(paused.message).toMatch(/waits for a tool's result/);
    expect(paused.questions).toMatchObject([{ kind: "result", args: { what: "Colour?" }, tags: { tenant: "a" } }]);
    await expect(app.run(run)).rejects.toMatchObject({ questions: paused.questions });
    expect(await journal.pending()).toEqual(paused.questions);

    const { id, path, toolCallId } = paused.questions[0];
    await journal.answer(id, answer);
    const handle = app.run(await journal.input("r1"));
    const result = (await partsOf(handle)).find(({ type }) => type === "tool-result");
    expect(result).toMatchObject({ path, toolCallId, content, isError });
    expect(handle.usage.toolCalls).toBe(1);
  });

  test("an approval and a result are asked together, and each refuses the other's answer", async () => {
    const { journal, app, deploy } = await desk([call("deploy"), call("ask_user")]);
    await expect(app.run(run)).rejects.toThrow(RunPaused);
    const ids = Object.fromEntries((await journal.pending()).map(({ kind, id }) => [kind, id]));
    await expect(journal.answer(ids.result, true)).rejects.toThrow(/Answer it with \{ output \} or \{ error \}/);
    await expect(journal.answer(ids.approval, { output: "yes" })).rejects.toThrow(/waits for an approval/);
    for (const bad of [{ output: undefined }, { output: () => 1 }, { output: 1, error: "x" }, { error: "" }]) {
      await expect(journal.answer(ids.result, bad)).rejects.toThrow(/decision\.(output|error)/);
    }
    await journal.answer(ids.approval, true);
    await expect(app.run(run)).rejects.toMatchObject({ questions: [{ id: ids.result }] });
    await journal.answer(ids.result, { output: 7 });
    expect([await app.run(run), deploy.calls.length]).toEqual(["deploy done | 7", 1]);
  });

  test("forget() removes a question of kind result", async () => {
    const { journal, app } = await desk([call("ask_user")]);
    await expect(app.run(run)).rejects.toThrow(RunPaused);
    await journal.forget("r1");
    expect(await journal.pending()).toEqual([]);
  });

  test("pending() and runs() filter by tags and status, and page", async () => {
    const { journal, app } = await desk([call("deploy")]);
    for (const [runId, tenant] of Object.entries({ r1: "a", r2: "b", r3: "a", r4: "a" })) {
      await app.run({ prompt: "Go.", runId, tags: { tenant, plan: "free" } }).catch(() => {});
    }
    await journal.answer((await journal.pending({ runId: "r3" }))[0].id, true);
    await app.run({ prompt: "Go.", runId: "r3" });

    const ids = async (listing) => (await listing).map(({ runId }) => runId).join();
    const tags = { tenant: "a" };
    expect(await ids(journal.pending({ tags }))).toBe("r1,r4");
    expect(await ids(journal.pending({ tags, limit: 1 }))).toBe("r1");
    expect(await ids(journal.pending({ tags, runId: "r2" }))).toBe("");
    expect(await ids(journal.runs({ tags, limit: 2 }))).toBe("r1,r3");
    expect(await ids(journal.runs({ tags, limit: 2, after: "r3" }))).toBe("r4");
    expect(await ids(journal.runs({ status: "done" }))).toBe("r3");
    await expect(journal.runs({ tags: { tenant: undefined } })).rejects.toThrow(/tags\.tenant/);
    expect((await journal.input("r3")).tags).toEqual({ tenant: "a", plan: "free" });
    await expect(journal.runs({ status: "waiting" })).rejects.toThrow(/"status" must be "queued"/);
  });
});

test("a journal.tool() can need an approval first", async () => {
  const journal = durable({ dir: tempDir() });
  const definition = agent("A", asksFor([call("ask_user")]), [askUser(journal)]);
  const app = await appWith(definition, journal, guard({ ask: ["ask_user"], approve: journal.approver }));
  for (const answer of [true, { output: "Blue." }]) {
    const { questions } = await app.run(run).catch((error) => error);
    await journal.answer(questions[0].id, answer);
  }
  expect(await app.run(run)).toBe("Blue.");
});

test("a journal.tool() whose plugin is not in the app fails the run", async () => {
  const app = await appWith(agent("A", asksFor([call("ask_user")]), [askUser(durable({ dir: tempDir() }))]));
  await expect(app.run(run)).rejects.toThrow(/made tool "ask_user" is not in the app/);
});

test("a sub-agent that has written can wait for approval, and writes nothing twice", async () => {
  const journal = durable({ dir: tempDir() });
  const [write, deploy] = [spyTool("write"), spyTool("deploy")];
  const worker = agent("Worker", asksFor([call("write")], [call("deploy")]), [write, deploy]);
  const lead = agent("Lead", asksFor([call("Worker", { task: "Ship." })]), [agentTool(worker)]);
  const app = await appWith(lead, journal, guard({ ask: ["deploy"], approve: journal.approver }));
  await expect(app.run(run)).rejects.toThrow(RunPaused);
  const [{ id, path, toolCallId }] = await journal.pending();
  await journal.answer(id, true);

  expect(await partsOf(app.run(run))).toContainEqual(expect.objectContaining({ name: "deploy", path, toolCallId }));
  expect([write.calls.length, deploy.calls.length]).toEqual([1, 1]);
});
