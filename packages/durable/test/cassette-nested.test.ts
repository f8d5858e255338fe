// A replayed tool does not run, but the agent's `afterTool` hook must see the calls that it made with `ctx.callTool()`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette } from "@thenajs/durable";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { agent, appWith, call, gate, spyTool, tempDir } from "./setup.js";

const go = { prompt: "Go." };
const announcing = {
  name: "announcing",
  tool(inv, next) {
    inv.ctx.addMessage(`Calling ${inv.name}.`);
    return next();
  },
};

/** Runs an agent whose model calls `script` once. Gives what the run showed, and how many tools really ran. */
async function play(file: string, mode, script, { tools = [], onResult = undefined, provider = undefined } = {}) {
  const all = [spyTool("script", script), spyTool("look", ({ n }) => `page ${n}`), ...tools];
  const ranBefore = all.flatMap(({ calls }) => calls).length;
  let seen: string[] = [];
  class Hooks {
    async afterTool(result, ctx) {
      ctx.shared.seen = [...(ctx.shared.seen ?? []), `${result.name}: ${result.output}`];
      seen = ctx.shared.seen;
      await onResult?.(result, ctx);
    }
  }
  const model = provider ?? scriptedProvider(mode === "record" ? [{ toolCalls: [call("script")] }, "Done."] : []);
  const run = (await appWith(agent("A", model, all, {}, Hooks), cassette({ file, mode }), announcing)).run(go);
  const emitted = new Map();
  for await (const part of run.parts()) if (part.type === "data") emitted.set(part.id, part.value);
  await run;
  const [texts, { toolCalls }] = [run.state.history.map(({ content }) => content), run.usage];
  return { shown: { seen, texts, emitted, toolCalls }, ran: all.flatMap(({ calls }) => calls).length - ranBefore };
}

describe.each(["replay", "auto"])("in mode %s, afterTool sees a tool's calls", (mode) => {
  async function expectSameReplay(script, options?) {
    const file = join(tempDir(), "cassette.json");
    const { shown } = await play(file, "record", script, options);
    const text = readFileSync(file, "utf8");
    expect(await play(file, mode, script, options)).toEqual({ shown, ran: 0 });
    expect(readFileSync(file, "utf8")).toBe(text);
    return { ...shown, text };
  }

  test("at any depth, and what it adds or emits is there once, in order", async () => {
    const inner = spyTool("inner", async (_, ctx) => {
      ctx.emit("step", "inner");
      return (await ctx.callTool("look", { n: 2 })).content;
    });
    async function script(_, ctx) {
      for (const name of ["look", "inner", "look"]) await ctx.callTool(name, { n: 1 });
      return "ok";
    }
    function onResult({ name, output }, ctx) {
      ctx.addMessage(`Saw ${name}.`);
      ctx.emit("saw", output);
    }
    const { seen, emitted } = await expectSameReplay(script, { tools: [inner], onResult });
    expect(seen).toEqual(["look: page 1", "look: page 2", "inner: page 2", "look: page 1", "script: ok"]);
    expect(emitted.size).toBe(6);
  });

  test("in the order of their results", async () => {
    const looked = gate<string>();
    const slow = spyTool("slow", () => looked.opened);
    async function script(_, ctx) {
      await Promise.all([ctx.callTool("slow"), ctx.callTool("look", { n: 1 }).then(() => looked.open("late"))]);
      return "ok";
    }
    expect((await expectSameReplay(script, { tools: [slow] })).seen).toEqual([
      "look: page 1",
      "slow: late",
      "script: ok",
    ]);
  });

  test("whose arguments a schema has changed, or the cassette has masked", async () => {
    const schema = z.object({ ids: z.string().transform((text) => text.split(",")), password: z.string() });
    const login = { ...spyTool("login", ({ ids }) => `${ids.length} users`), schema };
    const script = async (_, ctx) => (await ctx.callTool("login", { password: "hunter2hunter2", ids: "a,b" })).content;
    const helper = agent(
      "Helper",
      scriptedProvider(() => "Noted."),
    );
    const onResult = (_, ctx) => ctx.runWorkflow(helper, go);
    const { seen, text } = await expectSameReplay(script, { tools: [login], onResult });
    expect(seen).toEqual(["login: 2 users", "script: 2 users"]);
    expect(text).not.toContain("hunter2");
  });

  test('with an argument that is named "turn"', async () => {
    const script = async (_, ctx) => (await ctx.callTool("look", { n: 1, turn: 3 })).content;
    expect((await expectSameReplay(script)).seen).toEqual(["look: page 1", "script: page 1"]);
  });
});

test("mode auto does not really make a replayed tool's call, even if the run leaves its recording meanwhile", async () => {
  const file = join(tempDir(), "cassette.json");
  async function script(_, ctx) {
    for (const n of [1, 2]) await ctx.callTool("look", { n });
    return "ok";
  }
  const other = spyTool("other");
  const provider = scriptedProvider(({ messages }) =>
    messages.some(({ role }) => role === "tool") ? "Done." : { toolCalls: [call("script"), call("other")] },
  );
  const { shown } = await play(file, "record", script, { tools: [other], provider });
  const changed = { ...other, schema: z.looseObject({}).transform(() => ({ fast: true })) };
  const again = await play(file, "auto", script, { tools: [changed], provider });
  expect([again.shown.seen.toSorted(), again.ran]).toEqual([shown.seen.toSorted(), 1]);
});
