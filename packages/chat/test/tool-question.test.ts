import { agent, tool } from "@thenajs/core";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { calls, desk, SDKS, said, toolsOf } from "./desk.js";

/** Its tool asks two questions, as one of an MCP server may. */
function define({ provider, journal }) {
  const order = tool({
    name: "order",
    description: "Orders.",
    schema: z.object({}),
    execute(_, ctx) {
      const { memo, answer } = journal.answered(ctx) ?? {};
      const given = answer ? [...memo, answer.output] : [];
      if (given.length === 2) return { ordered: given };
      return journal.ask(ctx, { name: "order", args: { message: ["Size?", "Colour?"][given.length] }, memo: given });
    },
  });
  return agent({ name: "Shop", provider, prompt: "Sell.", tools: [order] });
}

describe.each(SDKS)("with %s", (_, sdk) => {
  test("the browser answers each question of a tool in a part of its own, and gets the call's result", async () => {
    const { client, settled, provider } = await desk([calls("order"), "Done."], { define });
    const chat = client(sdk, {
      onToolCall({ toolCall: { toolCallId, input } }) {
        chat.addToolOutput({ tool: "order", toolCallId, output: input.message === "Size?" ? "M" : "red" });
      },
    });
    await chat.sendMessage({ text: "A shirt." });
    await settled(sdk, chat, "done");
    expect(toolsOf(chat.lastMessage).map(({ input, output }) => [input, output])).toEqual([
      [{}, { ordered: ["M", "red"] }],
      [{ message: "Size?" }, "M"],
      [{ message: "Colour?" }, "red"],
    ]);
    expect(said(provider.requests[1]).at(-1)).toBe('{"ordered":["M","red"]}');
  });
});

test("a question that is answered outside the page is not shown as failed", async () => {
  const { client, settled, journal, load } = await desk([calls("order"), "Done."], { define });
  const sdk = SDKS[1][1];
  const chat = client(sdk);
  await chat.sendMessage({ text: "A shirt." });
  await settled(sdk, chat, "paused");
  for (const message of ["Size?", "Colour?"]) {
    await expect.poll(() => journal.pending(), { timeout: 10_000 }).toMatchObject([{ args: { message } }]);
    await journal.answer((await journal.pending())[0].id, { output: "any" });
    await load();
  }
  await expect.poll(async () => (await load()).messages.at(-1).metadata.status, { timeout: 10_000 }).toBe("done");
  expect(toolsOf((await load()).messages.at(-1)).map(({ state }) => state)).toEqual(Array(3).fill("output-available"));
});

test("a question that is open at a stop is not shown as answered", async () => {
  const { client, settled, request, load, journal } = await desk([calls("order")], { define });
  const sdk = SDKS[1][1];
  const chat = client(sdk);
  await chat.sendMessage({ text: "A shirt." });
  await settled(sdk, chat, "paused");
  await request("POST", "/t/stop", {});
  expect(toolsOf((await load()).messages.at(-1)).map(({ state }) => state)).toEqual(["output-error", "output-error"]);
  expect(await journal.pending()).toEqual([]);
});
