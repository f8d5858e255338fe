import { anthropic } from "@thenajs/anthropic";
import { agent, Thena, tool } from "@thenajs/core";
import { openai } from "@thenajs/openai";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { ask, calling, resultsOf, user } from "#support/requests";
import { standIn } from "#support/stand-in";
import { PROVIDERS } from "./providers.js";

const fine = { text: ["Fine."] };
const call = calling({ id: "call_PTLP8xhu3uwZk4l3nlnrrJha", name: "look", arguments: {} });
const looked = [user("Hi"), call, ...resultsOf(call)];
const spec = (properties: object) => ({ name: "look", description: "", parameters: { type: "object", properties } });

describe.each(["openai, Chat Completions", "@ai-sdk/openai-compatible"] as const)("%s", (name) => {
  test.each([
    ["mistral-large-latest", 0, [...looked, user("Well?")]],
    ["voxtral-small-latest", 0, [...looked, user("Well?")]],
    ["house-1", 2, [...looked, user("Well?")]],
    ["gemini-3-flash", 0, looked],
    ["house-2", 1, looked],
  ])("%s answers another model's history after %i refusals, and then with none", async (model, refusals, messages) => {
    const { url, requests } = await standIn(fine, fine);
    const provider = PROVIDERS[name](url, { model });
    for (const _ of [1, 2]) expect((await ask(provider, { messages })).assistant.content).toBe("Fine.");
    expect(requests).toHaveLength(refusals + 2);
  });

  test("a model that has none of these rules gets the request as it is", async () => {
    const { url, requests } = await standIn(fine);
    const tools = [spec({ "filter[state]": { type: "string", pattern: "^(?!x)" } })];
    await ask(PROVIDERS[name](url, { model: "qwen3" }), { messages: [...looked, user("Well?")], tools });
    const { body } = requests[0]!;
    expect(body.messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool", "user"]);
    expect(body.messages[1].tool_calls[0]).not.toHaveProperty("extra_content");
    expect(body.messages[2].tool_call_id).toBe(call.toolCalls![0]!.id);
    expect(body.tools[0].function.parameters).toEqual(tools[0]!.parameters);
  });
});

test("Claude reads an error that has a screenshot, and sees the screenshot", async () => {
  const { url, requests } = await standIn(fine);
  const failed = { content: "No such button.", isError: true, attachments: [{ mediaType: "image/png", data: "AAAA" }] };
  await ask(PROVIDERS.anthropic(url), { messages: [user("Hi"), call, ...resultsOf(call, failed)] });
  expect(requests[0]!.body.messages[2].content).toMatchObject([
    { type: "tool_result", is_error: true, content: [{ text: "No such button." }] },
    { type: "image" },
    { type: "text" },
  ]);
});

describe.each(["chat", "responses"] as const)("OpenAI's %s API", (api) => {
  const gpt = (url: string, more = {}) => openai({ model: "gpt-5-mini", api, baseURL: url, ...more });

  test.each([false, true])("takes an array that has no items, with strict: %s", async (strict) => {
    const { url, requests } = await standIn(fine);
    await ask(gpt(url, { strict }), { tools: [spec({ rows: { type: "array" } })] });
    expect(JSON.stringify(requests[0]!.body)).not.toContain('"strict":true');
  });

  test.each([
    [{ strict: true }, 3],
    [{ model: "house-4" }, 4],
  ])("a pattern with a lookahead works with %j, and is still checked", async (options, count) => {
    const waiting = (time: string) => ({ calls: [{ id: time, name: "wait", json: JSON.stringify({ time }) }] });
    const { url, requests } = await standIn(waiting("soon"), waiting("PT5M"), fine);
    const execute = vi.fn((_args) => "Done.");
    const tools = [tool({ name: "wait", description: "", schema: z.object({ time: z.iso.duration() }), execute })];
    await Thena.create(agent({ name: "A", provider: gpt(url, options), prompt: "Help.", tools })).run({ prompt: "Go" });
    expect(execute.mock.calls.map(([args]) => args)).toEqual([{ time: "PT5M" }]);
    expect(requests).toHaveLength(count);
  });
});

test.each([
  ["anthropic", "claude-sonnet-4-6"],
  ["@ai-sdk/anthropic", "claude-sonnet-4-6"],
  ["openai, Chat Completions", "house-3"],
] as const)("%s maps a key that %s refuses there and back", async (name, model) => {
  const json = '{"filter_state_":"open","page_":2}';
  const { url, requests } = await standIn({ reasoning: "Hmm.", calls: [{ id: "c", name: "list", json }] }, fine);
  const execute = vi.fn((_args) => "Done.");
  const schema = z.object({ "filter[state]": z.string(), page$: z.number().optional(), page_: z.number() });
  const tools = [tool({ name: "list", description: "", schema, execute })];
  const provider = PROVIDERS[name](url, { model });
  await Thena.create(agent({ name: "A", provider, prompt: "Help.", tools })).run({ prompt: "Go" });
  expect(execute.mock.calls[0]![0]).toEqual({ "filter[state]": "open", page_: 2 });
  expect(JSON.stringify(requests.at(-1)!.body.messages)).toMatch(/filter_state_/);
  expect(JSON.stringify(requests.at(-1)!.body.messages)).toContain("Hmm.");
});

test.each([
  ["OPENAI", openai],
  ["ANTHROPIC", anthropic],
])("%s_API_KEY goes to another server only if the environment names it", async (prefix, create) => {
  const { url, requests } = await standIn(fine, fine);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv(`${prefix}_API_KEY`, "made-up-key");
  await ask(create({ model: "m", baseURL: url }));
  vi.stubEnv(`${prefix}_BASE_URL`, url);
  await ask(create({ model: "m", baseURL: url }));
  expect(requests.map(({ headers }) => JSON.stringify(headers).includes("made-up-key"))).toEqual([false, true]);
});
