import { expect, test } from "vitest";
import { agent } from "../src/index.js";
import { chatInvocation, scriptedProvider, toolInvocation } from "../src/testing.js";
import { calls, says, setup, toolOf } from "./kit.js";

const nests = (definition) => toolOf("nest", (_args, ctx) => ctx.runWorkflow(definition, { prompt: "Hi." }));

test("inv.agent.depth counts the nested runs around a call", async () => {
  const seen = [];
  const note = (inv, next) => {
    seen.push(`${inv.agent.name} ${inv.agent.depth}`);
    return next();
  };
  const provider = scriptedProvider([calls("nest"), "Done."]);
  const middle = agent({ name: "Middle", provider, prompt: "Go.", tools: [nests(says("Inner", "Hi."))] });
  const plugins = [{ name: "spy", chat: note, tool: note }];
  const { run } = await setup({ turns: [calls("nest"), "Done."], tools: [nests(middle)], plugins });
  await run();
  expect(seen).toEqual(["Main 0", "Main 0", "Middle 1", "Middle 1", "Inner 2", "Middle 1", "Main 0"]);
});

test("a made-up invocation is at the top level, unless it is given a depth", () => {
  expect(chatInvocation({ agent: { name: "Desk" } }).agent).toEqual({ name: "Desk", depth: 0 });
  expect(toolInvocation({ agent: { depth: 2 } }).agent).toEqual({ name: "Agent", depth: 2 });
});
