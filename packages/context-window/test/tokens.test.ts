import { countTokens as tokenize } from "gpt-tokenizer";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { history, toolLoop, trim, windowInRun, words } from "./histories.js";

const countTokens = (text) => tokenize(text, { disallowedSpecial: new Set() });
const total = (texts) => texts.reduce((sum, text) => sum + countTokens(text), 0);

const chat = Array.from({ length: 41 }, (_, n) =>
  Object.freeze({ role: n % 2 ? "assistant" : "user", content: `${n}: ${"東京の天気 and the tides. ".repeat(10)}` }),
);
const tools = Array.from({ length: 30 }, (_, n) => ({
  name: `tool_${n}`,
  description: "Looks a record up.",
  parameters: Object.freeze({ type: "object", description: "One of many fields. ".repeat(10) }),
}));

test("with a real tokenizer, the request is within maxTokens, and one more exchange would not be", async () => {
  const { sent } = await trim({ maxTokens: 1000, countTokens }, chat);
  expect(total(sent.map((message) => message.content))).toBeLessThanOrEqual(1000);
  expect(total(chat.slice(-sent.length - 2).map((message) => message.content))).toBeGreaterThan(1000);
});

test("tool schemas count", async () => {
  const { sent } = await trim({ maxTokens: 3000, countTokens }, chat, { tools });
  const texts = [...sent.map((message) => message.content), ...tools.map((tool) => JSON.stringify(tool))];
  expect(total(texts)).toBeLessThanOrEqual(3000);
  expect(total(texts)).toBeGreaterThan(2700);
});

test("system messages, the output schema and reasoning count", async () => {
  const long = "word ".repeat(100);
  const options = { maxTokens: 50, countTokens };
  const [system, first, reply, task] = history("S U1 A U2");
  const kept = async (messages, fields?) => words((await trim(options, messages, fields)).sent.slice(1));
  expect(await kept([system, first, reply, task])).toBe("U1 A U2");
  expect(await kept([{ ...system, content: long }, first, reply, task])).toBe("U2");
  expect(await kept([system, first, reply, task], { output: z.object({}).describe(long) })).toBe("U2");
  expect(await kept([system, first, { ...reply, reasoning: long }, task])).toBe("U2");
});

test("a tool whose description a layer has changed is counted again", async () => {
  const call = windowInRun({ maxTokens: 200, countTokens });
  expect((await call(history("U1 A U2"), { tools: [tools[0]] })).sent).toHaveLength(3);
  const described = { ...tools[0], description: "word ".repeat(200) };
  expect((await call(history("U1 A U2"), { tools: [described] })).sent).toHaveLength(1);
});

test.each([
  ["frozen", (message) => message],
  ["copied for each call", (message) => ({ ...message })],
])("a message or tool is counted once, not once per call: %s", async (_, prepare) => {
  const count = vi.fn(countTokens);
  const call = windowInRun({ maxTokens: 2500, countTokens: count, trimTo: 0.9, notice: "Cut." });
  const messages = history(toolLoop(100));
  for (let end = 2; end <= messages.length; end += 2) {
    await call(messages.slice(0, end).map(prepare), { tools: tools.map((tool) => ({ ...tool })) });
  }
  expect(count).toHaveBeenCalledTimes(messages.length + tools.length + 1);
});

test.each([
  [() => [1, 2], "an array"],
  [async () => 1, "a promise"],
  [() => Number.NaN, "NaN"],
])("a countTokens that gives no count is an error: %#", async (count, shown) => {
  await expect(trim({ maxTokens: 9, countTokens: count }, chat)).rejects.toThrow(`"countTokens" returned ${shown}.`);
});
