// The adapter against real packages of AI SDK 6 and 7.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { fromAiSdk, fromAiSdkTools } from "@thenajs/ai-sdk";
import { agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import * as ai7 from "ai";
import { MockLanguageModelV4 } from "ai/test";
import * as ai6 from "ai6";
import { createAnthropic as createAnthropic7 } from "anthropic7";
import { createAmazonBedrock as createBedrock6 } from "bedrock6";
import { createAmazonBedrock as createBedrock7 } from "bedrock7";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { ask, calling, failureOf, resultsOf, streamed, user, weatherSpec } from "#support/requests";
import { send, standIn } from "#support/stand-in";
import { KEY as apiKey, PROVIDERS } from "./providers.js";

const inputSchema = z.object({});
const imageByUrl = {
  messages: [user("See.", { attachments: [{ mediaType: "image/png", url: "https://example.com/a.png" }] })],
};

/** Has a model call the tool "look", and gives what the model was then sent. */
async function call(tools: any[], data: object = { tenant: "acme" }) {
  const provider = scriptedProvider([{ toolCalls: [{ name: "look", arguments: {} }] }, "Done."]);
  await Thena.create(agent({ name: "Guide", provider, prompt: "Help.", tools })).run({ prompt: "Hi", data });
  return { result: provider.requests[1]!.messages.at(-1)!, spec: provider.requests[1]!.tools![0]! };
}

describe.each([
  ["6", ai6 as any, createAnthropic as any, createBedrock6 as any],
  ["7", ai7, createAnthropic7, createBedrock7],
])("AI SDK %s", (version, ai, anthropicAt, bedrockAt) => {
  /** Bedrock's Converse API, answered in this process. */
  function bedrock(modelId: string, options = {}) {
    const bodies: any[] = [];
    async function fetch(_url: string, { body }: any) {
      bodies.push(JSON.parse(body));
      const usage = { inputTokens: 1, outputTokens: 1, totalTokens: 2, cacheWriteInputTokens: 50 };
      return Response.json({
        output: { message: { role: "assistant", content: [{ text: "Hi." }] } },
        stopReason: "end_turn",
        usage,
      });
    }
    const model = bedrockAt({ baseURL: "http://127.0.0.1", region: "us-east-1", apiKey, fetch })(modelId);
    return { bodies, provider: fromAiSdk(model, options) };
  }

  test.each([
    ["us.anthropic.claude-sonnet-4-6", {}, { type: "default" }],
    ["us.anthropic.claude-sonnet-4-6", { promptCache: "1h" }, { type: "default", ttl: "1h" }],
    ["anthropic.claude-3-haiku-20240307-v1:0", {}, undefined],
    ["meta.llama3-70b-instruct-v1:0", {}, undefined],
  ])("on Bedrock, %s with %j gets the cache point %j", async (modelId, options, point) => {
    const { bodies, provider } = bedrock(modelId, options);
    const reply = calling({ id: "a", name: "get_weather", arguments: {} });
    const messages = [{ role: "system" as const, content: "Help." }, user("Hi"), reply, ...resultsOf(reply)];
    expect((await ask(provider, { messages, tools: [weatherSpec] })).usage?.cacheWriteTokens).toBe(50);
    const lists = [bodies[0].system, ...bodies[0].messages.map(({ content }) => content)];
    expect(lists.map((blocks) => blocks.at(-1).cachePoint)).toEqual([point, point, undefined, point]);
  });

  test("a URL that the package does not take is refused with the cure, and one that it takes is sent", async () => {
    const { bodies, provider } = bedrock("us.anthropic.claude-sonnet-4-6");
    expect(await failureOf(ask(provider, imageByUrl))).toMatchObject({
      code: "unreadable_file",
      message: expect.stringContaining('"data"'),
    });
    expect(bodies).toEqual([]);
    const { url, requests } = await standIn({ text: ["A cat."] });
    await ask(fromAiSdk(anthropicAt({ baseURL: `${url}/v1`, apiKey })("claude-sonnet-4-6")), imageByUrl);
    expect(JSON.stringify(requests[0]!.body)).toContain("https://example.com/a.png");
  });

  test.each([{}, streamed])("the reply has the server's id and model: case %#", async (listener) => {
    const { url } = await standIn({ text: ["Hi."] });
    const provider = fromAiSdk(anthropicAt({ baseURL: `${url}/v1`, apiKey })("claude-sonnet-4-6"));
    expect(await ask(provider, listener)).toMatchObject({ responseId: "msg_1", responseModel: "m" });
  });

  test("a provider's tool that runs here is described by the provider, and run by the agent", async () => {
    const { url, requests } = await standIn(
      { calls: [{ id: "a", name: "bash", json: '{"command":"ls"}' }] },
      { text: ["Done."] },
      { text: ["Hi."] },
    );
    const claude = anthropicAt({ baseURL: `${url}/v1`, apiKey });
    const bash = claude.tools.bash_20250124({ execute: async ({ command }) => `Ran ${command}.` });
    const provider = fromAiSdk(claude("claude-sonnet-4-6"), { providerTools: { bash } });
    await Thena.create(agent({ name: "Shell", provider, prompt: "Help.", tools: fromAiSdkTools({ bash }) })).run({
      prompt: "Hi",
    });
    expect(requests[0]!.body.tools).toEqual([{ name: "bash", type: "bash_20250124" }]);
    expect(requests[1]!.body.messages.at(-1).content[0].content).toBe("Ran ls.");

    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    await ask(provider);
    expect(requests[2]!.body.tools).toBeUndefined();
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("fromAiSdkTools()"), "AiSdkWarning");
    warn.mockRestore();
  });

  test("a tool's image reaches the model", async () => {
    const forms =
      version === "6"
        ? [{ type: "image-data", data: "AQ==" }]
        : ["AQ==", Uint8Array.of(1)].map((data) => ({ type: "file", data: { type: "data", data } }));
    const value = forms.map((form) => ({ ...form, mediaType: "image/png" }));
    const look = ai.tool({ inputSchema, execute: () => 1, toModelOutput: () => ({ type: "content", value }) });
    const { result } = await call(fromAiSdkTools({ look }));
    expect(result.attachments).toEqual(forms.map(() => ({ mediaType: "image/png", data: "AQ==" })));
  });
});

describe("what AI SDK 7 adds", () => {
  const contextSchema = z.object({ tenant: z.string(), plan: z.string().default("free") });
  const execute = (_: unknown, { context }: any) => `${context.tenant} ${context.plan}`;

  test.each([contextSchema, ai7.zodSchema(contextSchema)])(
    "a tool's context is the run's data, checked: case %#",
    async (schema) => {
      const tools = fromAiSdkTools({ look: ai7.tool({ inputSchema, contextSchema: schema, execute }) });
      expect((await call(tools)).result.content).toBe("acme free");
      expect((await call(tools, {})).result).toMatchObject({
        isError: true,
        content: expect.stringMatching(/contextSchema.*tenant/s),
      });
    },
  );

  test("a description may be made from the context", async () => {
    const look = ai7.tool({
      description: ({ context }) => `For ${context.tenant}.`,
      inputSchema,
      contextSchema,
      execute,
    });
    expect(() => fromAiSdkTools({ look })).toThrow("{ context: run.data }");
    const { spec } = await call([(run: any) => fromAiSdkTools({ look }, { context: run.data })]);
    expect(spec.description).toBe("For acme.");
  });

  test("reasoning is passed on, and refused for an older package", async () => {
    const { url, requests } = await standIn({ text: ["Hi."] });
    const settings = { baseURL: `${url}/v1`, apiKey };
    await ask(fromAiSdk(createAnthropic7(settings)("claude-sonnet-4-6"), { reasoning: "low" }));
    expect(requests[0]!.body.output_config).toEqual({ effort: "low" });
    expect(() => fromAiSdk(createAnthropic(settings)("claude-sonnet-4-6"), { reasoning: "low" })).toThrow("AI SDK 7");
  });

  const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };
  function modelOf(unified: string, content: object[], events = content) {
    const finishReason = { unified, raw: unified };
    return new MockLanguageModelV4({
      doGenerate: async () => ({ content, finishReason, usage, warnings: [] }) as any,
      doStream: async () =>
        ({
          stream: ai7.simulateReadableStream({ chunks: [...events, { type: "finish", finishReason, usage }] }),
        }) as any,
    });
  }

  test.each([{}, streamed])("an interrupted reply has broken off: case %#", async (listener) => {
    expect(await failureOf(ask(fromAiSdk(modelOf("interrupted", [])), listener))).toMatchObject({
      message: expect.stringContaining("broke off"),
      retryable: true,
    });
  });

  test.each([{}, streamed])("citations are sources, and a file of reasoning goes back: case %#", async (listener) => {
    const citations = [{ source: { type: "source", sourceType: "url", id: "1", url: "https://example.com" } }];
    const sketch = { type: "reasoning-file", mediaType: "image/png", data: { type: "data", data: "AQ==" } };
    const events = [sketch, { type: "text-delta", id: "1", delta: "Yes." }, { type: "text-end", id: "1", citations }];
    const model = modelOf("stop", [sketch, { type: "text", text: "Yes.", citations }], events);
    const { assistant } = await ask(fromAiSdk(model), listener);
    expect(assistant.sources).toEqual([{ url: "https://example.com" }]);
    await ask(fromAiSdk(model), { messages: [user("Hi"), assistant, user("Why?")] });
    expect(model.doGenerateCalls.at(-1)!.prompt[1]!.content[0]).toEqual(sketch);
  });
});

test("Chat Completions takes an image by URL, although its package does not say so", async () => {
  const { url, requests } = await standIn({ text: ["A cat."] });
  await ask(PROVIDERS["@ai-sdk/openai-compatible"](url), imageByUrl);
  expect(JSON.stringify(requests[0]!.body)).toContain("https://example.com/a.png");
});

test("an image that Gemini made goes back with its signature, and is stored once", async () => {
  const image = { inlineData: { mimeType: "image/png", data: "AQID" }, thoughtSignature: "signed" };
  const { url, requests } = await standIn(
    send({ candidates: [{ content: { parts: [image] }, finishReason: "STOP" }] }),
    { text: ["Done."] },
  );
  const provider = fromAiSdk(createGoogleGenerativeAI({ baseURL: `${url}/v1`, apiKey })("gemini-3-pro-image"));
  const { assistant } = await ask(provider);
  expect(JSON.stringify(assistant).match(/AQID/g)).toHaveLength(1);
  await ask(provider, { messages: [user("Draw."), assistant, user("Make it blue.")] });
  expect(requests[1]!.body.contents[1].parts).toEqual([image]);
});
