import { describe, expect, test } from "vitest";
import { connect, httpServer, overStdio } from "./harness.js";

const extra = [{ name: "count", inputSchema: { type: "object" } }];

describe.each([
  ["stdio", async () => overStdio({ extra })],
  ["HTTP", async () => ({ url: (await httpServer({ extra })).url })],
])("over %s", (_, options) => {
  test("each of several calls at once gets all its own progress, before its result", async () => {
    const { app } = await connect(await options());
    const watch = async (message) => {
      const seen: unknown[] = [];
      for await (const part of app.run({ prompt: JSON.stringify({ name: "count", arguments: { message } }) }).parts()) {
        if (part.type === "tool-progress") seen.push(part.value);
        if (part.type === "tool-result") seen.push(part.content);
      }
      expect(seen).toEqual([{ progress: 1, total: 2, message }, { progress: 2, total: 2, message }, '"counted"']);
    };
    await Promise.all(["a", "b", "c"].map(watch));
  });
});
