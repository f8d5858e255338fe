import { agent, LimitError, RunInterrupt, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { expect, test } from "vitest";
import { z } from "zod";

const toolOf = (name, execute, more = {}) =>
  tool({ name, description: "", schema: z.looseObject({}), execute, ...more });

/** An agent whose model calls `outer`, and then repeats its result. */
function appWith(outer, more = {}) {
  const provider = scriptedProvider(({ messages }) =>
    messages.at(-1).role === "tool" ? `Got ${messages.at(-1).content}` : { toolCalls: [{ name: "outer" }] },
  );
  const tools = [
    toolOf("outer", outer),
    toolOf("where", (_, { path }) => path),
    toolOf("last", () => "last", { final: true }),
  ];
  return Thena.create(agent({ name: "A", provider, prompt: "Work.", tools, ...more }));
}

test("a call's path follows from its name, its arguments and its count, and not from the order of calls", async () => {
  async function pathsOf(numbers) {
    const paths = [];
    await appWith(async (_, ctx) => {
      for (const n of numbers) paths.push((await ctx.callTool("where", { n })).content);
    }).run({ prompt: "Go." });
    return paths;
  }
  const paths = await pathsOf([1, 2, 1]);
  expect(paths[0]).toMatch(/^A\/tool:1\.0\/call:where:[\da-f]+$/);
  expect(paths[2]).toBe(`${paths[0]}#2`);
  expect(await pathsOf([2, 1, 1])).toEqual([paths[1], paths[0], paths[2]]);
});

test("a final tool does not end the agent from there, and a transfer or an unknown tool is an error result", async () => {
  const handoffs = [agent({ name: "B", provider: scriptedProvider([]), prompt: "Work." })];
  const outer = async (_, ctx) => {
    const outputs = await Promise.all(["last", "transfer_to_B", "missing"].map((name) => ctx.callTool(name)));
    return outputs.map(({ isError = false }) => isError);
  };
  expect(await appWith(outer, { handoffs }).run({ prompt: "Go." })).toBe("Got [false,true,true]");
});

test("an interrupt lets the caller make other calls, and ends the run though the caller catches it", async () => {
  const made = [];
  const app = appWith(async (_, ctx) => {
    await ctx.callTool("last").catch(() => {});
    made.push(await ctx.callTool("where"));
    return "fine";
  });
  await app.use({
    name: "stop",
    tool: (inv, next) => (inv.name === "last" ? Promise.reject(new RunInterrupt("Wait.")) : next()),
  });
  await expect(app.run({ prompt: "Go." })).rejects.toThrow("Wait.");
  expect(made).toHaveLength(1);
});

test("a tool that calls itself meets maxDepth", async () => {
  await expect(appWith((_, ctx) => ctx.callTool("outer")).run({ prompt: "Go." })).rejects.toThrow(LimitError);
});

test("a message that a hook adds during the call follows the caller's result", async () => {
  const hooks = { afterTool: ({ name }, ctx) => void (name === "where" && ctx.addMessage("Noted.")) };
  const provider = scriptedProvider([{ toolCalls: [{ name: "outer" }] }, "Done."]);
  await appWith((_, ctx) => ctx.callTool("where"), { hooks, provider }).run({ prompt: "Go." });
  expect(provider.requests[1].messages.slice(-2)).toMatchObject([{ toolName: "outer" }, { content: "Noted." }]);
});
