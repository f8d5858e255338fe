import { agent, Thena, tool, workflow } from "@thenajs/core";
import { toolCallPath } from "@thenajs/core/plugin";
import { scriptedProvider } from "@thenajs/core/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";

const double = tool({
  name: "double",
  description: "Doubles.",
  schema: z.object({ n: z.number() }),
  execute: ({ n }) => n * 2,
});

/** Runs an agent that makes one call, and answers with its result. */
async function resultOf(call, ...plugins) {
  const provider = scriptedProvider(({ messages }) =>
    messages.at(-1).role === "tool" ? messages.at(-1).content : { toolCalls: [call] },
  );
  const app = Thena.create(agent({ name: "A", prompt: "Work.", provider, tools: [double] }));
  for (const plugin of plugins) await app.use(plugin);
  return app.run({ prompt: "Go." });
}

describe("validateCall", () => {
  test("sees a call that has no tool, and may answer it without the tool middleware", async () => {
    const seen: unknown[] = [];
    const validateCall = async ({ path, name, arguments: written, tool }, next) => {
      seen.push({ path, name, written, tool }, await next());
      return { output: { content: "Try double." } };
    };
    const plugin = { name: "hint", validateCall, tool: () => "reached" };
    expect(await resultOf({ name: "twice", arguments: { n: 1 } }, plugin)).toBe("Try double.");
    expect(seen).toEqual([
      { path: toolCallPath("A/chat:1", 0), name: "twice", written: { n: 1 }, tool: undefined },
      { output: { content: 'There is no tool named "twice". The tools are: double.', isError: true } },
    ]);
  });

  test("may rewrite the arguments, which inner plugins see and the schema checks", async () => {
    const renaming = { name: "renaming", validateCall: (inv, next) => next({ n: inv.arguments.number }) };
    const adding = { name: "adding", validateCall: (inv, next) => next({ n: inv.arguments.n + 1 }) };
    expect(await resultOf({ name: "double", arguments: { number: 2 } }, renaming, adding)).toBe("6");
    expect(await resultOf({ name: "double", arguments: {} }, renaming)).toMatch(/not valid/);
  });

  test("may give a tool of its own, which goes through the tool middleware", async () => {
    const alias = { name: "alias", validateCall: () => ({ tool: double, args: { n: 4 } }) };
    const marking = { name: "marking", tool: async (_, next) => `${(await next()).content}!` };
    expect(await resultOf({ name: "twice" }, alias, marking)).toBe("8!");
  });

  test.each([undefined, "text", { args: {} }, { output: "text" }])("that returns %o is named", async (value) => {
    const running = resultOf({ name: "double" }, { name: "broken", validateCall: () => value });
    await expect(running).rejects.toThrow(/"broken".*validateCall\(\)/);
  });
});

test("a call is reentered only until its tool has started", async () => {
  const seen: boolean[] = [];
  const replaying = {
    name: "replaying",
    async tool(inv, next) {
      inv.markReentered();
      await inv.attempt(next);
      return inv.attempt(next);
    },
  };
  const watching = { name: "watching", tool: (inv, next) => seen.push(inv.reentered) && next() };
  await resultOf({ name: "double", arguments: { n: 1 } }, replaying, watching);
  expect(seen).toEqual([true, false]);
});

test("rewriteAdded replaces the text of addMessage, and the outermost plugin has the last word", async () => {
  const app = Thena.create(workflow({ name: "W", steps: [(ctx) => ctx.addMessage("text")] }));
  for (const name of ["outer", "inner"]) await app.use({ name, rewriteAdded: ({ text }) => `${name}(${text})` });
  await app.use({ name: "silent", rewriteAdded() {} });
  const run = app.run({ prompt: "Go." });
  await run;
  expect(run.state.history.at(-1).content).toBe("outer(inner(text))");
});

test.each(["chat", "tool", "validateCall"])("use() rejects an outermost plugin after one with %s", async (method) => {
  const app = Thena.create(workflow({ name: "W", steps: [() => {}] }));
  await app.use({ name: "early", [method]: (_, next) => next() });
  const adding = app.use({ name: "journal", outermost: true, chat: (_, next) => next() });
  await expect(adding).rejects.toThrow('Plugin "journal" must come before "early"');
  expect(app.plugins.map(({ name }) => name)).toEqual(["early"]);
});
