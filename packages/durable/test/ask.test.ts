import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agent, agentTool, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable, RunPaused } from "@thenajs/durable";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";

const calls = (...names) => ({ toolCalls: names.map((name) => ({ name, arguments: {} })) });
const named = (name, execute) => tool({ name, description: name, schema: z.object({}), execute });

async function shop(turns, toolsOf) {
  const dir = mkdtempSync(join(tmpdir(), "thena-ask-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  const journal = durable({ dir });
  const effects: string[] = [];
  const order = named("order", (_, ctx) => {
    const { memo, answer } = journal.answered(ctx) ?? {};
    effects.push(answer ? `confirm ${memo} ${answer.output}` : "reserve");
    return answer ? "Ordered." : journal.ask(ctx, { name: "order", args: {}, memo: effects.length });
  });
  const provider = scriptedProvider(turns);
  const app = Thena.create(agent({ name: "Shop", provider, prompt: "Sell.", tools: toolsOf(order, provider) }));
  await app.use(journal);
  onTestFinished(() => app.dispose());
  return { app, journal, effects, run: () => app.run({ runId: "r", prompt: "Go." }) };
}

test("calls that ask at once each go on from their own memo, and only when answered", async () => {
  const { app, journal, effects, run } = await shop([calls("order", "order"), "Done."], (order) => [order]);
  await expect(run()).rejects.toThrow(RunPaused);
  const [first, second] = (await journal.pending()).sort((a, b) => a.path.localeCompare(b.path));
  await journal.answer(second.id, { output: "b" });
  expect((await journal.check(app)).refused).toEqual([]);
  await expect(run()).rejects.toThrow(RunPaused);
  await journal.answer(first.id, { output: "a" });
  const last = run();
  expect([await last, last.usage.toolCalls]).toEqual(["Done.", 2]);
  expect(effects).toEqual(["reserve", "reserve", "confirm 2 b", "confirm 1 a"]);
});

test("a sub-agent's tool can ask", async () => {
  const turns = [{ toolCalls: [{ name: "clerk", arguments: { task: "Order." } }] }, calls("order"), "Inner.", "Outer."];
  const { journal, effects, run } = await shop(turns, (order, provider) => [
    agentTool(agent({ name: "Clerk", description: "Clerk", provider, prompt: "Do.", tools: [order] }), {
      name: "clerk",
    }),
  ]);
  await expect(run()).rejects.toThrow(RunPaused);
  await journal.answer((await journal.pending())[0].id, { output: "a" });
  expect([await run(), effects]).toEqual(["Outer.", ["reserve", "confirm 1 a"]]);
});

test("a tool that lends its ctx to one that asks is not run again", async () => {
  const { run } = await shop([calls("payAndOrder"), "Done."], (order) => [named("payAndOrder", order.execute)]);
  const handle = run();
  await handle;
  expect(handle.state.history.find(({ role }) => role === "tool").content).toContain("only when the model calls it");
});
