import { readFileSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import { anthropic } from "@thenajs/anthropic";
import { Agent, contextWindow, type Message, Thena, tool } from "@thenajs/core";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { ask, calling, resultsOf, streamed, user, weatherSpec } from "#support/requests";
import { refuse, type Scripted, send, standIn, stream } from "#support/stand-in";
import { sign } from "#support/wire/messages";

const ok = { text: ["Fine."] };
const system = (content: string): Message => ({ role: "system", content });

beforeEach(() => {
  vi.unstubAllGlobals();
  for (const name of ["API_KEY", "AUTH_TOKEN", "BASE_URL"]) vi.stubEnv(`ANTHROPIC_${name}`, undefined);
  // So that the SDK finds no profile of whoever runs the tests.
  vi.stubEnv("ANTHROPIC_CONFIG_DIR", import.meta.dirname);
});

async function setUp(options: object, ...script: Scripted[]) {
  const { url, requests } = await standIn(...script);
  const provider = anthropic({ model: "claude-sonnet-4-6", baseURL: url, promptCache: false, ...options });
  return { provider, requests, sent: () => requests.at(-1)!.body };
}

describe("options", () => {
  test.each([
    [{ model: "" }, '"model" must be'],
    [{ model: "m", thinking: true }, '{ type: "adaptive" }'],
    [{ model: "m", api: "chat" }, 'no option "api"'],
  ])("%j is refused at once", (options, words) => {
    expect(() => anthropic(options as never)).toThrow(words);
  });

  test.each(["API_KEY", "AUTH_TOKEN"])("the address and ANTHROPIC_%s come from the environment", async (name) => {
    const { url, requests } = await standIn(ok, ok);
    vi.stubEnv("ANTHROPIC_BASE_URL", url);
    vi.stubEnv(`ANTHROPIC_${name}`, "from-env");
    await ask(anthropic({ model: "m" }));
    await ask(anthropic({ model: "m", apiKey: "" }));
    expect(requests.map(({ headers }) => JSON.stringify(headers).includes("from-env"))).toEqual([true, false]);
  });

  test("Anthropic without a key is an error at the first call, and nothing is sent", async () => {
    const fetchSpy = vi.fn();
    vi.stubGlobal("fetch", fetchSpy);
    await expect(ask(anthropic({ model: "m" }))).rejects.toThrow(/no key.*ANTHROPIC_API_KEY/);
    expect(fetchSpy).not.toHaveBeenCalled();
  });

  test("a client is used as it is, but for its retries", async () => {
    const { url, requests } = await standIn(refuse(529, { message: "Overloaded" }), ok);
    const client = new Anthropic({ baseURL: url, apiKey: "k", maxRetries: 5, defaultHeaders: { "x-team": "a" } });
    await expect(ask(anthropic({ model: "m", client }))).rejects.toMatchObject({ retryable: true });
    expect(requests).toMatchObject([{ headers: { "x-team": "a" } }]);
  });

  test("the default limit leaves room beside a thinking budget, and a large one needs no stream", async () => {
    const thinking = { type: "enabled", budget_tokens: 30_000 };
    const { provider, sent } = await setUp({ thinking }, ok);
    await ask(provider);
    expect(sent()).toMatchObject({ thinking, max_tokens: 46_384 });
  });
});

describe("the request", () => {
  const calls = calling(...["a", "b", "c"].map((id) => ({ id, name: "get_weather", arguments: {} })));
  const messages = [
    system("Be brief."),
    system("Memory."),
    user("Hi"),
    calls,
    ...resultsOf(calls, { isError: true }),
    user("Hurry."),
  ];

  test("calls without text have no text block, and parallel results lead one user message", async () => {
    const { provider, sent } = await setUp({}, ok);
    await ask(provider, { messages });
    expect(sent().messages.map(({ content }) => content.map((block) => block.type))).toEqual([
      ["text"],
      ["tool_use", "tool_use", "tool_use"],
      ["tool_result", "tool_result", "tool_result", "text"],
    ]);
    expect(sent().messages[2].content[0]).toMatchObject({ tool_use_id: "a", is_error: true });
    expect(JSON.stringify(sent())).not.toContain("cache_control");
  });

  test("cache breakpoints are on the agent's prompt, the last request's end and this one's", async () => {
    const { provider, sent } = await setUp({ promptCache: undefined }, ok);
    await ask(provider, { messages, tools: [weatherSpec] });
    const blocks = [...sent().tools, ...sent().system, ...sent().messages.flatMap(({ content }) => content)];
    expect(blocks.filter((block) => block.cache_control).map((block) => block.text)).toEqual([
      "Be brief.",
      "Hi",
      "Hurry.",
    ]);
  });

  test("images and PDFs are blocks, inside a tool's result too", async () => {
    const { provider, sent } = await setUp({}, ok);
    const pdf = { mediaType: "application/pdf", url: "https://example.com/a.pdf" };
    const results = resultsOf(calls, { attachments: [{ mediaType: "image/png", data: "AA==" }] });
    await ask(provider, { messages: [user("See.", { attachments: [pdf] }), calls, ...results] });
    expect(sent().messages[0].content[0]).toEqual({ type: "document", source: { type: "url", url: pdf.url } });
    expect(sent().messages[2].content[0].content[0]).toEqual({
      type: "image",
      source: { type: "base64", media_type: "image/png", data: "AA==" },
    });
  });

  test("an output schema is sent in the form that the API can enforce, beside the effort", async () => {
    const { provider, sent } = await setUp({ extraBody: { output_config: { effort: "low" } } }, ok);
    await ask(provider, { output: { type: "object", properties: { n: { type: "number", minimum: 1 } } } });
    const schema = {
      type: "object",
      properties: { n: { type: "number", description: "{minimum: 1}" } },
      additionalProperties: false,
    };
    expect(sent().output_config).toEqual({ effort: "low", format: { type: "json_schema", schema } });
  });

  test.each([{ type: "object", additionalProperties: { type: "string" } }, { $ref: "#" }, {}])(
    "an output schema with %j in it is asked for in words alone",
    async (field) => {
      const { provider, sent } = await setUp({}, ok);
      await ask(provider, { output: { type: "object", properties: { field } } });
      expect(sent()).not.toHaveProperty("output_config");
      expect(sent().system[0].text).toContain('"field"');
    },
  );
});

describe("thinking", () => {
  const hi = [{ role: "user", content: [{ type: "text", text: "Hi" }] }];
  const thought = (thinking: string) => ({ type: "thinking", thinking, signature: sign(thinking, {}, hi) });
  const content = [
    thought("First."),
    { type: "redacted_thinking", data: "opaque" },
    { type: "text", text: "Looking." },
    thought(""),
    { type: "tool_use", id: "a", name: "f", input: { x: 1 } },
  ];

  test("goes back unchanged and in its order", async () => {
    const { provider, sent } = await setUp({}, send({ content, stop_reason: "tool_use" }), ok);
    const { assistant } = await ask(provider);
    await ask(provider, { messages: [user("Hi"), assistant, ...resultsOf(assistant)] });
    expect(sent().messages[1].content).toEqual(content);
  });

  test("that followed words which a plugin has rewritten is left out", async () => {
    const { provider, sent } = await setUp({}, send({ content, stop_reason: "tool_use" }), ok);
    const { assistant } = await ask(provider);
    await ask(provider, { messages: [user("Hi"), { ...assistant, content: "Peeking." }, ...resultsOf(assistant)] });
    expect(sent().messages[1].content).toEqual([
      content[0],
      content[1],
      { type: "text", text: "Peeking." },
      content[4],
    ]);
  });

  test("in a history stored in format 1 still goes back", async () => {
    const { url, requests } = await standIn(ok);
    // Stored reasoning is tied to the server's address, and the stand-in's port changes. So the client has a fixed
    // `baseURL`, and its `fetch` sends the request to the stand-in.
    const client = new Anthropic({
      apiKey: "k",
      baseURL: "http://127.0.0.1:1",
      fetch: (_, init) => fetch(`${url}/v1/messages`, init),
    });
    const messages = JSON.parse(readFileSync(new URL("history-v1.json", import.meta.url), "utf8"));
    await ask(anthropic({ model: "claude-sonnet-4-6", client }), { messages });
    expect(requests[0]!.body.messages[1].content).toEqual(content);
  });

  test("is left out once a window has cut what it was signed with, and kept from then on", async () => {
    const rounds = [1, 2, 3, 4, 5].map((n) => ({
      reasoning: `Thought ${n}`,
      calls: [{ id: `c${n}`, name: "f", json: "{}" }],
    }));
    const { provider, requests } = await setUp({ promptCache: true }, ...rounds, ok);
    const tools = [tool({ name: "f", description: "", schema: z.object({}), execute: () => "done" })];
    const app = Thena.create(Agent({ provider, prompt: "Work.", tools })(class Worker {}));
    await app.use({ name: "window", chat: contextWindow({ maxTurns: 7, trimTo: 0.5 }) });
    expect(await app.run({ prompt: "Go." })).toBe("Fine.");
    const thoughts = requests.map(
      ({ body }) =>
        JSON.stringify(body)
          .match(/(?<=Thought )\d/g)
          ?.join("") ?? "",
    );
    expect(thoughts).toEqual(["", "1", "12", "123", "", "5"]);
  });
});

describe("the reply", () => {
  const usage = { input_tokens: 5, cache_read_input_tokens: 100, cache_creation_input_tokens: 20, output_tokens: 1 };
  const start = { type: "message_start", message: { usage } };

  test("the prompt includes what was read from the cache and written to it, each at its own price", async () => {
    const end = { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 9 } };
    const pricing = { input: 3, output: 15, cachedInput: 0.25, cacheWrite: 4 };
    const { provider } = await setUp({ pricing }, stream(start, end, { type: "message_stop" }));
    const costUsd = (5 * 3 + 100 * 0.25 + 20 * 4 + 9 * 15) / 1e6;
    expect((await ask(provider, streamed)).usage).toEqual({
      promptTokens: 125,
      cachedTokens: 100,
      cacheWriteTokens: 20,
      completionTokens: 9,
      costUsd,
    });
  });

  test.each([
    ["overloaded_error", true],
    ["rate_limit_error", true],
    ["api_error", true],
    ["invalid_request_error", false],
  ])("%s inside a 200 stream has retryable: %s", async (type, retryable) => {
    const { provider } = await setUp({}, stream(start, { type: "error", error: { type, message: "No luck" } }));
    await expect(ask(provider, streamed)).rejects.toMatchObject({
      retryable,
      message: expect.stringContaining("No luck"),
    });
  });

  test.each([
    ["refusal", "content_filter"],
    ["model_context_window_exceeded", "length"],
    ["stop_sequence", "stop"],
    ["a_new_reason", "other"],
  ])("the stop reason %s is %s", async (stop_reason, finishReason) => {
    const { provider } = await setUp({}, send({ content: [], stop_reason }));
    expect((await ask(provider)).finishReason).toBe(finishReason);
  });

  test("that failed its schema is an error, so that its calls do not run", async () => {
    const { provider } = await setUp({}, send({ content: [], stop_reason: "schema_enforcement_failed" }));
    await expect(ask(provider)).rejects.toMatchObject({ retryable: true });
  });

  test("of some other API is an error that names the address", async () => {
    const { provider } = await setUp({}, send({ status: "ok" }));
    await expect(ask(provider)).rejects.toThrow('"baseURL"');
  });
});
