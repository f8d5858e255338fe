import { expect, test } from "vitest";
import { z } from "zod";
import { agent, type ExecutionEvent, Thena, tool } from "../src/index.js";
import { scriptedProvider } from "../src/testing.js";

test("observers get a tool's definition once in a run, and again when a plugin changes it", async () => {
  let calls = 0;
  const provider = {
    ...scriptedProvider(() => ""),
    async chat() {
      const toolCalls = ++calls < 3 ? [{ id: "", name: "work", arguments: {} }] : undefined;
      return { assistant: { role: "assistant" as const, content: "Done.", toolCalls } };
    },
  };
  const work = tool({ name: "work", description: "Works.", schema: z.object({}), execute: () => "Worked." });
  await using app = Thena.create(agent({ name: "Worker", provider, prompt: "Work.", tools: [work] }));
  const ends: ExecutionEvent["data"][] = [];
  await app.use({
    name: "reword",
    layers: true,
    onEvent: ({ kind, phase, data }) => kind === "chat" && phase === "end" && ends.push(data),
    chat(inv, next) {
      if (calls === 2) inv.tools[0].description = "Works hard.";
      return next();
    },
  });
  await app.run({ prompt: "Go." });
  expect(ends.map((data) => [data?.toolSpecs, data?.newToolSpecs])).toEqual([
    [[0], { 0: expect.objectContaining({ name: "work", description: "Works." }) }],
    [[0], undefined],
    [[1], { 1: expect.objectContaining({ description: "Works hard." }) }],
  ]);
});
