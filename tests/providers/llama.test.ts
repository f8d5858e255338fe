import { Agent, agent, contextWindow, type Message, type Provider, Thena } from "@thenajs/core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { z } from "zod";
import { hasLlama, startLlama } from "#support/llama";
import { ask, calling, failureOf, resultsOf, streamed, user, weatherSpec } from "#support/requests";
import { everyProvider, KEY, weatherTool } from "./providers.js";

const appOf = (provider: Provider, agent = {}) =>
  Thena.create(Agent({ provider, prompt: "Be brief.", ...agent })(class Helper {}));
const spoken = everyProvider.slice(0, 5);

/** The tiny model can call only "get_weather", so this shows it the agent's first tool under that name. */
const callingFirstTool = (provider: Provider): Provider => ({
  ...provider,
  async chat(request) {
    const first = request.tools[0]!;
    const turn = await provider.chat({ ...request, tools: [{ ...first, name: "get_weather" }] });
    for (const call of turn.assistant.toolCalls ?? []) call.name = first.name;
    return turn;
  },
});

describe.skipIf(!hasLlama)("a real llama.cpp server", () => {
  let llama;
  beforeAll(async () => {
    llama = await startLlama("--api-key", KEY);
  });
  afterAll(() => llama?.stop());

  describe.each(spoken)("$name", ({ name, create }) => {
    const tiny = (settings = {}) => create(llama.url, { model: "tiny", ...settings });

    test("gives the same text and usage, streamed and not", async () => {
      const tokens: string[] = [];
      const whole = await ask(tiny());
      const turn = await ask(tiny(), { onToken: (text) => tokens.push(text) });
      expect(tokens).toEqual(["Hello", " from", " the", " tiny", " model."]);
      expect(whole).toMatchObject({ assistant: { content: "Hello from the tiny model." }, finishReason: "stop" });
      // How much was cached depends on earlier requests, and each reply has an id of its own.
      const usage = { ...whole.usage, cachedTokens: expect.any(Number) };
      expect(turn).toEqual({ ...whole, usage, responseId: expect.any(String) });
      expect(turn.responseId).not.toBe(whole.responseId);
      expect(whole.usage!.completionTokens).toBe(6);
      expect(whole.usage!.promptTokens).toBeGreaterThan(5);
    });

    describe.each(["whole", "streamed"])("%s", (mode) => {
      const listener = mode === "streamed" ? streamed : {};

      test("calls two tools, and answers from their results", async () => {
        const { weather, cities } = weatherTool();
        const run = appOf(tiny(), { tools: [weather] }).run({ prompt: "Both cities, please." });
        if (mode === "streamed") run.onToken(() => {});
        expect(await run).toBe("It is sunny in Paris.");
        expect(cities).toEqual(["Paris", "Oslo"]);
      });

      test("a call cut off by the length limit stays raw, and the conversation can go on", async () => {
        const { assistant, finishReason } = await ask(tiny(), {
          ...listener,
          tools: [weatherSpec],
          sampling: { maxTokens: 3 },
        });
        expect(finishReason).toBe("length");
        expect(assistant.toolCalls).toMatchObject([{ arguments: expect.any(String) }]);
        const messages = [user("Hi"), assistant, ...resultsOf(assistant, { isError: true })];
        expect((await ask(tiny(), { ...listener, messages, tools: [weatherSpec] })).finishReason).toBe("stop");
      });

      test("a prompt past the context is an error that names contextWindow", async () => {
        const error = await failureOf(ask(tiny(), { ...listener, messages: [user("x".repeat(9000))] }));
        expect(error).toMatchObject({ retryable: false, message: expect.stringContaining("contextWindow()") });
      });
    });

    test("contextWindow cures a conversation that has outgrown the context", async () => {
      const exchange: Message[] = [user("x".repeat(1000)), { role: "assistant", content: "Noted.", agent: "Helper" }];
      const input = { prompt: "Hi", state: { history: Array(10).fill(exchange).flat() } };
      await expect(appOf(tiny()).run(input).result).rejects.toThrow("contextWindow()");
      const app = await appOf(tiny()).use({ name: "window", chat: contextWindow({ maxChars: 5000 }) });
      expect(await app.run(input)).toBe("Hello from the tiny model.");
    });

    test("an abort in mid-stream frees the server's slot", async () => {
      const run = appOf(tiny()).run({ prompt: "Go on forever." });
      const reason = new Error("enough");
      run.onToken(() => run.abort(reason));
      await expect(run.result).rejects.toBe(reason);
      const slots = async () =>
        (await fetch(`${llama.url}/slots`, { headers: { authorization: `Bearer ${KEY}` } })).json();
      await expect.poll(slots, { timeout: 10_000 }).toMatchObject([{ is_processing: false }, { is_processing: false }]);
    });

    test("an image for a model that reads none is an error that names mediaTypes, which cures it", async () => {
      const attachments = [{ mediaType: "image/png", data: "iVBORw0KGgo=" }];
      expect(await failureOf(ask(tiny(), { messages: [user("Hi", { attachments })] }))).toMatchObject({
        retryable: false,
        message: expect.stringContaining('"mediaTypes"'),
      });
      const calls = calling({ id: "a", name: "get_weather", arguments: {} });
      const messages = [user("Hi"), calls, ...resultsOf(calls, { attachments })];
      expect((await ask(tiny({ mediaTypes: [] }), { messages })).finishReason).toBe("stop");
    });

    test("calls a tool that has a tuple in its schema", async () => {
      const { weather, cities } = weatherTool();
      const schema = z.object({ city: z.string(), at: z.tuple([z.number(), z.string()]).optional() });
      await appOf(tiny(), { tools: [{ ...weather, schema }] }).run({ prompt: "Hi" });
      expect(cities).toEqual(["Paris"]);
    });

    test("gives structured output", async () => {
      // For an unknown model, @ai-sdk/anthropic gets JSON by forcing a tool call, which the tiny model cannot write.
      const providerOptions = { anthropic: { structuredOutputMode: "outputFormat" } };
      const provider = tiny(name === "@ai-sdk/anthropic" ? { providerOptions } : {});
      const app = appOf(provider, { output: z.object({ answer: z.number() }) });
      expect(await app.run({ prompt: "In JSON." })).toEqual({ answer: 42 });
    });

    test("an agent with an output schema can still call its tools", async () => {
      const output = { type: "object", properties: { answer: { type: "number" } } };
      expect((await ask(tiny(), { tools: [weatherSpec], output })).finishReason).toBe("tool_calls");
    });

    test("a handoff runs, and the next turn starts with its target", async () => {
      const { weather, cities } = weatherTool();
      const provider = tiny();
      const forecaster = agent({
        name: "Forecaster",
        provider,
        prompt: "Forecast.",
        tools: [weather],
        handoffs: () => [desk],
      });
      const desk = agent({
        name: "Desk",
        provider: callingFirstTool(provider),
        prompt: "Route.",
        handoffs: [forecaster],
      });
      const app = Thena.create(desk);
      const first = app.run({ prompt: "Hi" });
      expect(await first).toBe("It is sunny in Paris.");
      const second = app.run({ prompt: "And now?", state: first.state });
      expect(await second).toBe("It is sunny in Paris.");
      const replies = second.state.history.filter(({ role }) => role === "assistant");
      expect(replies.map((reply) => reply.agent)).toEqual(["Desk", ...Array(4).fill("Forecaster")]);
      expect(cities).toEqual(["Paris", "Paris"]);
    });

    test("a toolChoice that names a tool gets a call of it", async () => {
      const tools = [{ ...weatherSpec, name: "get_time" }, weatherSpec];
      const { assistant } = await ask(tiny(), { tools, toolChoice: { name: "get_weather" } });
      expect(assistant.toolCalls).toMatchObject([{ name: "get_weather" }]);
    });

    test('under the toolChoice "none", no tool is called', async () => {
      // llama.cpp ignores "none" in the Messages API.
      const call = ask(tiny(), { tools: [weatherSpec], toolChoice: "none" });
      if (name.includes("anthropic")) await expect(call).rejects.toThrow('against the "toolChoice"');
      else expect((await call).assistant.toolCalls).toBeUndefined();
    });

    test("takes an untidy history", async () => {
      const calls = calling({ id: "functions.get_weather:0", name: "get_weather", arguments: '{"city": "Pa' });
      const system: Message = { role: "system", content: "Be brief." };
      const answers: Message[] = [
        { role: "assistant", content: "" },
        user("cut \ud83d"),
        { role: "assistant", content: "Yes." },
      ];
      const messages = [
        system,
        system,
        user("a"),
        user(""),
        ...answers,
        user("b"),
        calls,
        ...resultsOf(calls, { content: "" }),
      ];
      expect((await ask(tiny(), { messages })).assistant.content).toBe("It is sunny in Paris.");
    });

    test("a wrong key is an error that says where to set it", async () => {
      await expect(ask(tiny({ apiKey: "not-the-right-key" }))).rejects.toThrow(/key is missing or wrong.*"apiKey"/);
    });
  });

  test("one conversation passes through every provider in turn", async () => {
    const { weather, cities } = weatherTool();
    let state;
    for (const { create } of spoken) {
      const run = appOf(create(llama.url, { model: "tiny" }), { tools: [weather] }).run({ prompt: "And now?", state });
      expect(await run).toBe("It is sunny in Paris.");
      state = run.state;
    }
    expect(cities).toHaveLength(spoken.length);
    expect(state.history).toHaveLength(spoken.length * 4);
  });
});

describe.skipIf(!hasLlama)("a real llama.cpp server whose model writes think tags", () => {
  let llama;
  beforeAll(async () => {
    // The model has no tokens for this text, so it comes a byte at a time.
    llama = await startLlama("--grammar", 'root ::= "<think> 1<2 </think> Yes."');
  });
  afterAll(() => llama?.stop());

  test.each(spoken)("$name streams the reasoning apart from the text", async ({ create }) => {
    const [thoughts, tokens]: string[][] = [[], []];
    const { assistant } = await ask(create(llama.url, { model: "tiny" }), {
      onToken: (text) => tokens!.push(text),
      onReasoning: (text) => thoughts!.push(text),
    });
    expect(assistant).toMatchObject({ reasoning: "1<2", content: "Yes." });
    expect([thoughts, tokens!.join("")]).toEqual([["1", "<2"], "Yes."]);
  });
});
