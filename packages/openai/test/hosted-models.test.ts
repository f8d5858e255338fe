import { Agent, Thena } from "@thenajs/core";
import { openai } from "@thenajs/openai";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import { ask, failureOf, resultsOf, streamed, user, weatherSpec } from "#support/requests";
import { refuse, type Scripted, send, standIn, stream } from "#support/stand-in";

const ok = { text: ["Fine."] };
const completion = (message: object, rest = {}) => send({ choices: [{ message }], ...rest });
const response = (output: object[], rest = {}) => send({ status: "completed", output, ...rest });
const say = (text: string, phase?: string, annotations: object[] = []) => ({
  type: "message",
  phase,
  content: [{ type: "output_text", text, annotations }],
});
const call = { type: "function_call", id: "fc_1", call_id: "a", name: "f", arguments: "{}" };
const usage = { input_tokens: 7, output_tokens: 3 };

async function setUp(options: object, ...script: Scripted[]) {
  const { url, requests } = await standIn(...script);
  const provider = openai({ model: "m", apiKey: "", baseURL: url, ...options });
  const sent = () => requests.at(-1)!.body;
  /** Makes two calls, and returns the first one's message. `sent()` is then the request that carried it back. */
  async function roundTrip(edit = {}) {
    const { assistant } = await ask(provider);
    const next = assistant.toolCalls ? resultsOf(assistant) : [user("More.")];
    await ask(provider, { messages: [user("Hi"), { ...assistant, ...edit }, ...next] });
    return assistant;
  }
  return { provider, sent, roundTrip };
}

describe("at a hosted API's own address", () => {
  const baseURL = "https://api.openai.com/v1";

  /** The client's fetch sends every request to the stand-in instead. */
  async function hosted({ at = baseURL, ...options }: { at?: string; model?: string }, ...script: Scripted[]) {
    const { url, requests } = await standIn(...script);
    const client = new OpenAI({
      apiKey: "k",
      baseURL: at,
      fetch: (to, init) => fetch(url + new URL(String(to)).pathname, init),
    });
    return { provider: openai({ model: "gpt-5-mini", client, ...options }), requests };
  }

  test.each([
    [{ model: "gpt-5.6-sol" }, "/v1/responses"],
    [{ model: "gpt-6" }, "/v1/responses"],
    [{ model: "o3-pro" }, "/v1/responses"],
    [{ model: "gpt-5.1-codex-max" }, "/v1/responses"],
    [{ model: "gpt-5.4" }, "/v1/chat/completions"],
    [{ model: "gpt-4o" }, "/v1/chat/completions"],
    [{ model: "gpt-5.6-sol", api: "chat" }, "/v1/chat/completions"],
    [{ model: "gpt-5.6-sol", extraBody: { reasoning_effort: "none" } }, "/v1/chat/completions"],
  ])("%j is streamed from %s, though nobody listens", async (options, path) => {
    const { provider, requests } = await hosted(options, ok);
    expect((await ask(provider)).assistant.content).toBe("Fine.");
    expect(requests).toMatchObject([{ path, body: { stream: true } }]);
  });

  test("a model that now gets Responses keeps the fingerprint that 69bfd14 gave it", () => {
    expect(openai({ model: "gpt-5.6-sol", apiKey: "k", baseURL }).fingerprint).toBe("b52b453fa61c4159cf5d5c16");
  });

  test("Mistral is not sent stream_options, and its usage is still read", async () => {
    const { provider, requests } = await hosted({ at: "https://api.mistral.ai/v1", model: "mistral-small" }, ok);
    expect((await ask(provider, streamed)).usage).toBeDefined();
    expect(requests[0]!.body).not.toHaveProperty("stream_options");
  });

  test("a stream that breaks while nobody listens can be tried again", async () => {
    const { provider } = await hosted({}, { text: ["Half", " of it"], breaks: "end" }, ok);
    const app = await Thena.create(Agent({ provider, prompt: "Answer." })(class Helper {})).use({
      name: "twice",
      chat: (inv, next) => inv.attempt(next).catch(() => inv.attempt(next)),
    });
    expect(await app.run({ prompt: "Hi" })).toBe("Fine.");
  });

  test("an account that may not stream gets whole replies from then on", async () => {
    const refusal = refuse(400, { message: "Your organization must be verified to stream this model." });
    const { provider, requests } = await hosted({}, refusal, ok, ok);
    await ask(provider);
    await ask(provider);
    expect(requests.map(({ body }) => body.stream)).toEqual([true, undefined, undefined]);
  });
});

test.each([
  [[{ error: { message: "The prompt is too long." } }]],
  [{ detail: "The prompt is too long." }],
  [{ message: "The prompt is too long." }],
])("the error body %j gives the server's words and the right advice", async (body) => {
  const { provider } = await setUp({}, send(body, 400));
  const message = expect.stringMatching(/contextWindow.*The prompt is too long/);
  expect(await failureOf(ask(provider))).toMatchObject({ code: "context_overflow", message });
});

describe("Chat Completions", () => {
  const calling = (given: unknown) => [{ id: "a", function: { name: "f", arguments: given } }];

  test("an empty reasoning_content goes back", async () => {
    const { sent, roundTrip } = await setUp({}, completion({ reasoning_content: "", tool_calls: calling("{}") }), ok);
    await roundTrip();
    expect(sent().messages[1].reasoning_content).toBe("");
  });

  test("a server that refuses json_schema is told of outputFormat", async () => {
    const { provider } = await setUp({}, refuse(400, { message: "This response_format type is unavailable now" }));
    await expect(ask(provider, { output: weatherSpec.parameters })).rejects.toThrow('Set "outputFormat"');
  });

  test("cached tokens at the top level are counted", async () => {
    const counts = { prompt_tokens: 9, completion_tokens: 1, cached_tokens: 4 };
    const { provider } = await setUp({}, completion({ content: "Hi" }, { usage: counts }));
    expect((await ask(provider)).usage?.cachedTokens).toBe(4);
  });

  test("a reply that the server gave up on is charged", async () => {
    const body = { choices: [{ message: {}, finish_reason: "error" }], usage: { prompt_tokens: 7 } };
    const { provider } = await setUp({}, send(body));
    await expect(ask(provider)).rejects.toMatchObject({ usage: { promptTokens: 7 } });
  });

  test("annotations and citations become sources", async () => {
    const page = { url: "https://a.example", title: "A" };
    const reply = completion(
      { content: "Hi", annotations: [{ url_citation: page }] },
      { citations: ["https://b.example"] },
    );
    const { provider } = await setUp({}, reply);
    expect((await ask(provider)).assistant.sources).toEqual([page, { url: "https://b.example" }]);
  });

  test.each([
    ["in strict mode", true, JSON.stringify('{"id":7310482956104832001}')],
    ["in arguments that come as an object", false, '{"id":7310482956104832001}'],
  ])("a whole number past 2^53 stays exact %s", async (_where, strict, json) => {
    const body = JSON.stringify({ choices: [{ message: { tool_calls: calling("ARGS") } }] }).replace('"ARGS"', json);
    const { provider } = await setUp({ strict }, (reply) => reply.end(body));
    const { assistant } = await ask(provider, { tools: [{ ...weatherSpec, name: "f" }] });
    expect(assistant.toolCalls?.[0]?.arguments).toEqual({ id: "7310482956104832001" });
  });
});

test.each([
  ["chat", "json_object", { type: "json_object" }],
  ["responses", "json_object", { type: "json_object" }],
  ["chat", "prompt", undefined],
])("on %s, the outputFormat %s asks for %j, and the prompt holds the schema", async (api, outputFormat, format) => {
  const { provider, sent } = await setUp({ api, outputFormat }, ok);
  await ask(provider, { output: weatherSpec.parameters });
  expect(sent().response_format ?? sent().text?.format).toEqual(format);
  expect(JSON.stringify(sent())).toContain("fitting this schema");
});

describe("the Responses API", () => {
  const api = "responses";

  test.each([
    ["an answer follows it", [say("Looking.", "commentary"), say("42", "final_answer")], "42"],
    ["only a call follows it", [say("Looking.", "commentary"), call], "Looking."],
  ])("with commentary, the tokens are the reply's text when %s", async (_when, output, text) => {
    const events = output.flatMap((item, output_index) => [
      { type: "response.output_item.added", item, output_index },
      ...("content" in item
        ? [{ type: "response.output_text.delta", delta: item.content[0]!.text, output_index }]
        : []),
    ]);
    const { provider } = await setUp({ api }, stream(...events, { type: "response.completed", response: { output } }));
    const tokens: string[] = [];
    const { assistant } = await ask(provider, { onToken: (token) => tokens.push(token) });
    expect([assistant.content, tokens.join("")]).toEqual([text, text]);
  });

  test("extraBody adds to tools, include and text", async () => {
    const extraBody = { tools: [{ type: "web_search" }], include: ["more"], text: { verbosity: "low" } };
    const { provider, sent } = await setUp({ api, model: "gpt-5", extraBody }, ok);
    await ask(provider, { tools: [weatherSpec], output: weatherSpec.parameters });
    expect(sent()).toMatchObject({
      tools: [{ name: "get_weather" }, { type: "web_search" }],
      include: ["reasoning.encrypted_content", "more"],
      text: { verbosity: "low", format: { type: "json_schema", name: "answer" } },
    });
  });

  test("unknown items and fields go back untouched, and a result names its caller", async () => {
    const caller = { type: "program", caller_id: "p" };
    const output = [
      { type: "shell_call", call_id: "s" },
      { type: "shell_call_output", call_id: "s" },
      { type: "next_years_item", id: "x", nested: [1] },
      { ...call, id: undefined, namespace: "crm", caller },
    ];
    const { sent, roundTrip } = await setUp({ api }, response(output), ok);
    await roundTrip();
    expect(sent().input.slice(1)).toEqual([
      ...output,
      { type: "function_call_output", call_id: "a", output: "sunny", caller },
    ]);
  });

  test.each([
    ["with its reasoning", {}, ["rs_1", "fc_1", undefined]],
    ["not once a plugin has edited that reasoning", { reasoning: "Edited." }, [undefined, undefined]],
  ])("a call's id goes back %s", async (_when, edit, ids) => {
    const thought = { type: "reasoning", id: "rs_1", summary: [], encrypted_content: "sealed" };
    const { sent, roundTrip } = await setUp({ api }, response([thought, call]), ok);
    await roundTrip(edit);
    expect(
      sent()
        .input.slice(1)
        .map((item) => item.id),
    ).toEqual(ids);
  });

  test("citations become sources, and a generated image an attachment", async () => {
    const page = { url: "https://a.example", title: "A" };
    const image = { type: "image_generation_call", output_format: "webp", result: "AA==" };
    const { provider } = await setUp(
      { api },
      response([image, say("Hi", undefined, [{ type: "url_citation", ...page }])]),
    );
    const { sources, attachments } = (await ask(provider)).assistant;
    expect([sources, attachments]).toEqual([[page], [{ mediaType: "image/webp", data: "AA==" }]]);
  });

  test.each([
    { type: "shell_call", call_id: "s" },
    { type: "apply_patch_call", call_id: "s" },
    { type: "tool_search_call", execution: "client" },
    { type: "mcp_approval_request" },
  ])("$type, which waits for the client, is an error that names it, and is charged", async (item) => {
    const { provider } = await setUp({ api }, response([item], { usage }));
    const message = expect.stringContaining(item.type);
    await expect(ask(provider, streamed)).rejects.toMatchObject({
      message,
      retryable: false,
      usage: { promptTokens: 7 },
    });
  });
});
