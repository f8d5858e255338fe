import { setImmediate as tick } from "node:timers/promises";
import { ProviderError } from "@thenajs/core";
import { openai } from "@thenajs/openai";
import { describe, expect, test } from "vitest";
import { ask, failureOf, resultsOf, streamed, user } from "#support/requests";
import { type Scripted, send, sse, standIn, stream } from "#support/stand-in";
import { chunk } from "#support/wire/chat";

async function turnOf(reply: Scripted, request: object = streamed) {
  return ask(openai({ model: "local", apiKey: "", baseURL: (await standIn(reply)).url }), request);
}
const raw =
  (text: string, type = "text/event-stream") =>
  (response) =>
    response.writeHead(200, { "content-type": type }).end(text);
const hello = [chunk({ content: "Héllo 🌍" }), chunk({}, "stop")];

const piece = (index?: number, id?: string, name?: string, json?: unknown) => ({
  index,
  id,
  function: { name, arguments: json },
});
const call = (id: string, name: string, args: unknown) => ({ id, name, arguments: args });
const _ = undefined;
const two = [call("a", "f", { x: 1 }), call("b", "f", { x: 2 })];
const one = two.slice(0, 1);

test.each([
  ["no index", [piece(_, "a", "f", '{"x"'), piece(_, _, _, ":1}"), piece(_, "b", "f", '{"x":2}')], two],
  [
    "no index, interleaved",
    [piece(_, "a", "f", '{"x"'), piece(_, "b", "f", '{"x"'), piece(_, "a", _, ":1}"), piece(_, "b", _, ":2}")],
    two,
  ],
  [
    "interleaved by index",
    [piece(0, "a", "f", ""), piece(1, "b", "f", '{"x"'), piece(0, _, _, '{"x":1}'), piece(1, _, _, ":2}")],
    two,
  ],
  ["index 0 twice", [piece(0, "a", "f", '{"x":1}'), piece(0, "b", "f", '{"x":2}')], two],
  [
    "index 0 twice, in pieces",
    [piece(0, "a", "f"), piece(0, _, _, '{"x":1}'), piece(0, "b", "f"), piece(0, _, _, '{"x":2}')],
    two,
  ],
  [
    "index 0 twice, and no ids",
    [piece(0, _, "f", '{"x":1}'), piece(0, "", "f", '{"x":2}')],
    two.map((each) => ({ ...each, id: "" })),
  ],
  ["one id at two indexes", [piece(0, "a", "f", '{"x":1}'), piece(1, "a", "f", '{"x":1}')], [...one, ...one]],
  ["a first index of 1", [piece(1, "a", "f", '{"x":1}')], one],
  ["empty arguments", [piece(0, "a", "f", "")], [call("a", "f", {})]],
  ["null arguments", [piece(0, "a", "f", "null")], [call("a", "f", {})]],
  ["arguments as an object", [piece(0, "a", "f", { x: 1 })], one],
  [
    "the name in every chunk",
    [piece(0, "a", "f", '{"x"'), piece(0, "a", "f", ":1"), piece(0, _, "f", "}"), piece(0, _, "f", "")],
    one,
  ],
  ["the name after the first arguments", [piece(0, _, _, '{"x"'), piece(0, "a", "f", ":1}")], one],
  ["a new id in every chunk", [piece(0, "a", "f", '{"x"'), piece(0, "z", _, ":1}")], one],
  [
    "the whole call again at the end",
    [piece(0, "a", "f", '{"x"'), piece(0, _, _, ":1}"), piece(0, "a", "f", '{"x":1}')],
    one,
  ],
  ["{} before the real arguments", [piece(0, "a", "f", "{}"), piece(0, _, _, '{"x":1}')], one],
  ["braces in a string", [piece(0, "a", "f", '{"x":"{}'), piece(0, _, _, '{}"}')], [call("a", "f", { x: "{}{}" })]],
  ["arguments that are not JSON", [piece(0, "a", "f", "{x: 1}")], [call("a", "f", "{x: 1}")]],
])("streamed tool calls are put together: %s", async (_name, pieces, calls) => {
  const turn = await turnOf(
    stream(...pieces.map((each) => chunk({ tool_calls: [each] })), chunk({}, "stop"), "[DONE]"),
  );
  expect(turn).toEqual({
    assistant: { role: "assistant", content: "", toolCalls: calls },
    finishReason: "tool_calls",
    responseId: "chatcmpl-1",
    responseModel: "m",
  });
});

test.each(["", '{"city": "Par'])("arguments cut off by the length limit are not repaired: %j", async (json) => {
  const turn = await turnOf(
    stream(chunk({ tool_calls: [piece(0, "a", "f", "{}"), piece(1, "b", "f", json)] }, "length")),
  );
  expect(turn).toMatchObject({
    assistant: { toolCalls: [call("a", "f", {}), call("b", "f", json)] },
    finishReason: "length",
  });
});

test.each([[[]], [null], [undefined]])("usage is read from a last chunk whose choices are %j", async (choices) => {
  const turn = await turnOf(stream(...hello, { choices, usage: { prompt_tokens: 5, completion_tokens: 2 } }, "[DONE]"));
  expect(turn.usage).toEqual({ promptTokens: 5, completionTokens: 2, cachedTokens: 0 });
});

test.each(["chat", "responses"] as const)(
  "usage with no counts is no usage, not a cost of 0 or NaN: %s",
  async (api) => {
    const { url } = await standIn(send({ choices: [{ message: { content: "Hi" } }], output: [], usage: {} }));
    const provider = openai({ model: "local", apiKey: "", baseURL: url, api, pricing: { input: 1, output: 1 } });
    expect(await ask(provider)).not.toHaveProperty("usage");
  },
);

test("reasoning that is counted only in the total is part of the completion", async () => {
  const turn = await turnOf(stream(...hello, { usage: { prompt_tokens: 5, completion_tokens: 2, total_tokens: 50 } }));
  expect(turn.usage?.completionTokens).toBe(45);
});

test.each([
  ["a finish reason and no [DONE]", stream(...hello)],
  ["[DONE] and no finish reason", stream(hello[0], "[DONE]")],
  ["no blank line at the end", raw(sse(hello).trimEnd())],
  ["a BOM and CRLF", raw(`\ufeff${sse(hello).replaceAll("\n", "\r\n")}`)],
  ["the wrong content type", raw(sse(hello), "text/plain")],
  ["one JSON body instead", send({ id: "chatcmpl-1", model: "m", choices: [{ message: { content: "Héllo 🌍" } }] })],
  [
    "comments, sent a byte at a time",
    async (response) => {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const byte of Buffer.from(`: ping\n\ndata:\n\n${sse(hello)}`)) await tick(response.write(Buffer.of(byte)));
      response.end();
    },
  ],
])("a stream with %s gives the same reply", async (_name, reply) => {
  const tokens: string[] = [];
  const turn = await turnOf(reply, { onToken: (text: string) => tokens.push(text) });
  expect(turn).toEqual({
    assistant: { role: "assistant", content: "Héllo 🌍" },
    finishReason: "stop",
    responseId: "chatcmpl-1",
    responseModel: "m",
  });
  expect(tokens).toEqual(["Héllo 🌍"]);
});

test.each([
  [
    "an error object",
    stream(hello[0], { error: { message: "Out of memory", type: "server_error" } }),
    "Out of memory",
    true,
  ],
  ["an error with a status", stream({ error: { message: "Upstream", code: 502 } }), "HTTP 502", true],
  ["an error as a string", stream({ error: "Bad grammar" }), "Bad grammar", false],
  [
    "an error field",
    raw('error: {"code":400,"message":"exceeds the context size"}\n\ndata: [DONE]\n\n'),
    "contextWindow()",
    false,
  ],
  ["an error for a body", send({ error: { message: "No capacity", code: 503 } }), "No capacity", true],
  ["no finish reason and no [DONE]", stream(hello[0]), "broke off", true],
  ["half a chunk", raw(sse(hello).slice(0, -20)), "broke off", true],
  ["nothing", raw("", "application/json"), "broke off", true],
  ['the finish reason "error"', stream(chunk({ content: "Hel" }, "error"), "[DONE]"), "gave up", true],
  ["a web page", raw("<!doctype html>", "text/html"), '"baseURL"', false],
  ["some other JSON", send({ status: "ok" }), '"baseURL"', false],
])("a 200 with %s is a ProviderError", async (_name, reply, words, retryable) => {
  const error = await failureOf(turnOf(reply));
  expect(error).toBeInstanceOf(ProviderError);
  expect(error).toMatchObject({ message: expect.stringContaining(words), retryable });
});

test("a refusal is the answer's text, and the finish reason says what it is", async () => {
  const turn = await turnOf(stream(chunk({ refusal: "I cannot." }, "stop")));
  expect(turn).toMatchObject({ assistant: { content: "I cannot." }, finishReason: "content_filter" });
});

describe("reasoning", () => {
  async function roundTrip(...deltas: object[]) {
    const { url, requests } = await standIn(stream(...deltas.map((delta) => chunk(delta)), "[DONE]"), {
      text: ["Fine."],
    });
    const provider = openai({ model: "local", apiKey: "", baseURL: url });
    const { assistant } = await ask(provider, streamed);
    await ask(provider, { messages: [user("Hi"), assistant, ...resultsOf(assistant), user("Well?")] });
    return { assistant, sentBack: requests[1]!.body.messages[1] };
  }

  test.each(["reasoning", "reasoning_content"])(
    "in %s is not the answer, and goes back under that name",
    async (field) => {
      const { assistant, sentBack } = await roundTrip({ [field]: "Hm" }, { [field]: "m." }, { content: "Yes." });
      expect(assistant).toMatchObject({ content: "Yes.", reasoning: "Hmm." });
      expect(sentBack).toEqual({ role: "assistant", content: "Yes.", [field]: "Hmm." });
    },
  );

  test("under both names is read once", async () => {
    expect(
      (await roundTrip({ reasoning: "Hmm.", reasoning_content: "Hmm.", content: "Yes." })).assistant.reasoning,
    ).toBe("Hmm.");
  });

  test("in content blocks is told from the text", async () => {
    const { assistant } = await roundTrip({
      content: [{ type: "thinking", thinking: [{ text: "Hmm." }] }, { text: "Yes." }],
    });
    expect(assistant).toEqual({ role: "assistant", content: "Yes.", reasoning: "Hmm." });
  });

  test("goes back with OpenRouter's details, and with Gemini's signature on its call", async () => {
    const detail = { type: "reasoning.text", index: 0 };
    const extra_content = { google: { thought_signature: "g" } };
    const { sentBack } = await roundTrip(
      { reasoning: "Hm", reasoning_details: [{ ...detail, text: "Hm" }] },
      { reasoning: "m.", reasoning_details: [{ ...detail, text: "m.", signature: "s" }] },
      { tool_calls: [{ ...piece(0, "a", "f", "{}"), extra_content }] },
    );
    expect(sentBack).toMatchObject({
      reasoning_details: [{ ...detail, text: "Hmm.", signature: "s" }],
      tool_calls: [{ extra_content }],
    });
  });
});
