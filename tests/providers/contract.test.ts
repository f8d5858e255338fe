import { getEventListeners, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inspect } from "node:util";
import { Agent, type ChatRequest, type Message, ProviderError, Thena } from "@thenajs/core";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { freePort } from "#support/programs";
import { ask, calling, failureOf, resultsOf, streamed, user, weatherSpec } from "#support/requests";
import { refuse, type Scripted, standIn } from "#support/stand-in";
import { everyProvider, KEY, oslo, paris, weatherTool } from "./providers.js";

const ok = { text: ["Fine", "."] };
const png = { mediaType: "image/png", data: "iVBORw0KGgo=" };

describe.each(everyProvider)("$name", ({ name, create }) => {
  test.each([
    { text: ["Hé", "llo 🌍"] },
    { calls: [paris, oslo] },
    { reasoning: "Look it up.", text: ["One", " moment."], calls: [paris] },
    { text: ["Once", " upon"], finish: "length" as const },
    {},
  ])("gives equal turns streamed and not: %j", async (answer) => {
    const provider = create((await standIn(answer, answer)).url);
    const tokens: string[] = [];
    const whole = await ask(provider, { tools: [weatherSpec] });
    expect(await ask(provider, { tools: [weatherSpec], onToken: (text) => tokens.push(text) })).toEqual(whole);
    expect(tokens).toEqual(answer.text ?? []);
    expect(whole.assistant.content).toBe(tokens.join(""));
  });

  test("a stream that ends early is a retryable error, not half an answer", async () => {
    const { url } = await standIn({ ...ok, breaks: "end" });
    const error = await failureOf(ask(create(url), streamed));
    expect(error).toBeInstanceOf(ProviderError);
    expect(error.retryable).toBe(true);
  });

  test("an abort in mid-stream rejects with its reason and closes the connection", async () => {
    const { url, server } = await standIn({ ...ok, breaks: "hang" });
    const closed = once(server, "request").then(([, response]) => once(response, "close"));
    const controller = new AbortController();
    const reason = new Error("enough");
    await expect(ask(create(url), { signal: controller.signal, onToken: () => controller.abort(reason) })).rejects.toBe(
      reason,
    );
    await closed;
  });

  test("a listener's own throw is not blamed on the server", async () => {
    const mistake = new Error("in the listener");
    const onToken = () => {
      throw mistake;
    };
    await expect(ask(create((await standIn(ok)).url), { onToken })).rejects.toBe(mistake);
  });

  test("a tuple goes out in a form that every draft allows", async () => {
    const { url, requests } = await standIn({ text: ['{"at":[1,"a"]}'] }, ok);
    const schema = z.object({
      at: z.tuple([z.number(), z.string()]),
      more: z.tuple([z.string()], z.boolean()).optional(),
    });
    const tools = [{ name: "go", description: "Goes.", schema, execute: () => "" }];
    const Helper = Agent({ provider: create(url), prompt: "Be brief.", tools, output: schema })(class Helper {});
    expect(await Thena.create(Helper).run({ prompt: "Hi" })).toEqual({ at: [1, "a"] });
    expect(JSON.stringify(requests[0].body)).not.toContain('"items":[');
    expect(JSON.stringify(requests[0].body)).toContain('"items":{"anyOf":[{"type":"string"},{"type":"boolean"}]}');
  });

  test("a tool's file that mediaTypes does not list is a note to the model", async () => {
    const { url, requests } = await standIn(ok);
    const calls = calling({ id: "a", name: "shot", arguments: {} });
    const attachments = [png, { mediaType: "application/pdf", data: "JVBERi0=" }];
    const provider = create(url, { mediaTypes: ["image/*"] });
    await ask(provider, { messages: [user("Hi"), calls, ...resultsOf(calls, { attachments })] });
    const sent = JSON.stringify(requests[0].body);
    expect([png.data, "JVBERi0=", "cannot read application/pdf"].map((text) => sent.includes(text))).toEqual([
      true,
      false,
      true,
    ]);
    expect(provider.fingerprint).not.toBe(create(url).fingerprint);
    expect(() => create(url, { mediaTypes: ["png"] })).toThrow('such as "image/png"');
  });

  test("https to a plain server, a web page, and a key with an invisible character each name the cure", async () => {
    const { url } = await standIn((response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"));
    const lasting = (words: string) => ({ retryable: false, message: expect.stringContaining(words) });
    expect(await failureOf(ask(create(url.replace("http", "https"))))).toMatchObject(lasting("starts with http://"));
    expect(await failureOf(ask(create(url, { apiKey: `\u200b${KEY}` })))).toMatchObject(lasting('"apiKey"'));
    expect((await failureOf(ask(create(url), streamed))).message).toContain('"baseURL"');
  });

  test("the fingerprint tells defaults apart, and holds no key", () => {
    const fingerprintOf = (settings: object) => create("http://127.0.0.1:1", settings).fingerprint;
    expect(fingerprintOf({ sampling: { temperature: 1 } })).not.toBe(fingerprintOf({}));
    expect(fingerprintOf({ apiKey: "another-key" })).toBe(fingerprintOf({}));
  });

  // Thena cannot read the key of an AI SDK package. It can withhold the text of a 401, but in other errors it can mask
  // only a key with a known format.
  const statuses = name.startsWith("@ai-sdk/") ? [401] : [401, 400];
  test.each(statuses)("a key that the server quotes in a %i is in no event or report", async (status) => {
    const { url } = await standIn(refuse(status, { message: `Cannot serve ${KEY}.` }));
    const dir = mkdtempSync(join(tmpdir(), "thena-report-"));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    const events: unknown[] = [];
    const app = Thena.create(Agent({ provider: create(url), prompt: "Be brief." })(class Helper {}));
    const run = app.run({ prompt: "Hi", report: { dir }, log: (event) => events.push(event) });
    await failureOf(run.result);
    for (const observed of [JSON.stringify(events), readFileSync(join(dir, run.runId, "report.json"), "utf8")]) {
      expect(observed).toContain(`HTTP ${status}`);
      expect(observed).not.toContain(KEY);
    }
  });

  test("any history is sent in a form that the server takes, with all its text", async () => {
    const { url, script, requests } = await standIn();
    const text = fc.constantFrom("", " \n", "cut \ud83d", "alpha", "beta");
    const call = fc.record({
      id: fc.constantFrom("c", "functions.get_weather:", "x".repeat(80)),
      name: fc.constantFrom("get_weather", "multi_tool_use.parallel", ""),
      arguments: fc.constantFrom({ city: "\ud83d" }, {}, '{"city": "gamma', "", [1], null),
    });
    const step = fc.oneof(
      fc.record({ role: fc.constantFrom("system", "user", "assistant"), content: text }),
      fc.record({
        role: fc.constant("assistant"),
        content: text,
        toolCalls: fc.array(call, { maxLength: 3 }),
        result: text,
      }),
    );
    const property = fc.asyncProperty(fc.array(step, { maxLength: 7 }), async (steps) => {
      let id = 0;
      const messages = steps.flatMap(({ result, ...message }: any): Message[] => {
        message.toolCalls &&= message.toolCalls.map((one: any) => ({ ...one, id: one.id + id++ }));
        return [message, ...resultsOf(message, { content: result, isError: id % 2 === 0 })];
      });
      if (messages.at(-1)?.role !== "tool") messages.push(user("Go on."));
      script.push(ok);
      await ask(create(url), { messages, tools: [weatherSpec] });
      const wordsOf = (value: unknown) =>
        JSON.stringify(value)
          .match(/alpha|beta|gamma/g)
          ?.sort();
      expect(wordsOf(requests.at(-1)!.body)).toEqual(wordsOf(messages));
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });

  describe.each([
    { mode: "whole", listener: {} },
    { mode: "streamed", listener: streamed },
  ])("$mode", ({ mode, listener }) => {
    async function setUp(script: Scripted[], settings = {}) {
      const { url, requests, server } = await standIn(...script);
      const provider = create(url, settings);
      const chat = (request: Partial<ChatRequest> = {}) => ask(provider, { ...listener, ...request });
      const sent = (index = -1) => JSON.stringify(requests.at(index)!.body);
      const run = (agent: object) => {
        const handle = Thena.create(Agent({ provider, prompt: "Be brief.", ...agent })(class Helper {})).run({
          prompt: "Hi",
        });
        if (mode === "streamed") handle.onToken(() => {});
        return handle;
      };
      return { chat, sent, run, requests, server };
    }

    test("answers with text, usage and cost, and streams only for a listener", async () => {
      const { chat, sent, requests } = await setUp([ok], { pricing: { input: 2, output: 10, cachedInput: 0.5 } });
      const isGemini = name === "@ai-sdk/google";
      expect(await chat()).toEqual({
        ...(!isGemini && { responseId: expect.stringMatching(/^(chatcmpl-|resp_|msg_)1$/), responseModel: "m" }),
        assistant: { role: "assistant", content: "Fine." },
        finishReason: "stop",
        usage: {
          promptTokens: 120,
          cachedTokens: 100,
          completionTokens: 9,
          costUsd: (20 * 2 + 100 * 0.5 + 9 * 10) / 1e6,
        },
      });
      expect(/"stream":true|streamGenerate/.test(sent() + requests[0]!.path)).toBe(mode === "streamed");
      expect(JSON.stringify(requests[0]!.headers)).toContain(KEY);
    });

    test("reports no cost without pricing", async () => {
      expect((await (await setUp([ok])).chat()).usage).not.toHaveProperty("costUsd");
    });

    test("a request's sampling overrides the defaults key by key", async () => {
      const { chat, sent } = await setUp([ok], { sampling: { temperature: 0.25, maxTokens: 111 } });
      await chat({ sampling: { maxTokens: 222, temperature: undefined } });
      expect(sent()).toMatch(/"temperature":0.25/);
      expect(sent()).toMatch(/tokens":222/i);
    });

    test("runs parallel tool calls, and sends their results back", async () => {
      const { run, sent } = await setUp([{ calls: [paris, oslo] }, ok]);
      const { weather, cities } = weatherTool();
      expect(await run({ tools: [weather] })).toBe("Fine.");
      expect(cities).toEqual(["Paris", "Oslo"]);
      expect(sent().match(/sunny/g)).toHaveLength(2);
    });

    test("a call with no arguments has an empty object", async () => {
      const { chat } = await setUp([{ calls: [{ ...paris, json: name === "@ai-sdk/mistral" ? "{}" : "" }] }]);
      const turn = await chat({ tools: [weatherSpec] });
      expect(turn.assistant.toolCalls).toEqual([{ id: paris.id, name: "get_weather", arguments: {} }]);
      expect(turn.finishReason).toBe("tool_calls");
    });

    test("a call that the length limit cut off is not run, even if its tool needs no arguments", async () => {
      const { run, sent } = await setUp([{ calls: [{ ...paris, json: '{"city":"Par' }], finish: "length" }, ok]);
      const { weather, cities } = weatherTool();
      expect(await run({ tools: [{ ...weather, schema: z.object({ city: z.string().default("everywhere") }) }] })).toBe(
        "Fine.",
      );
      expect(cities).toEqual([]);
      expect(sent()).toContain("invalidArguments");
    });

    test("keeps reasoning out of the answer, and carries it across a tool call and through JSON", async () => {
      const { chat, sent } = await setUp([{ reasoning: "Look it up.", calls: [paris] }, ok]);
      const { assistant } = await chat({ tools: [weatherSpec] });
      expect(assistant).toMatchObject({ content: "", reasoning: "Look it up." });
      expect(JSON.parse(JSON.stringify(assistant))).toStrictEqual(assistant);
      expect(JSON.stringify(assistant.providerData)).not.toMatch(/Look it up|Paris/);
      await chat({ tools: [weatherSpec], messages: [user("Hi"), assistant, ...resultsOf(assistant)] });
      expect(sent()).toContain("Look it up.");
    });

    test("sends a message as a plugin rewrote it, not as the model wrote it", async () => {
      const { chat, sent } = await setUp([{ reasoning: "Hmm.", text: ["Call ", "Alice."], calls: [paris] }, ok, ok]);
      const { assistant } = await chat({ tools: [weatherSpec] });
      const toolCalls = [{ id: "renamed01", name: "get_weather", arguments: { city: "Rome" } }];
      const rewritten = { ...assistant, content: "Call [a person's name].", toolCalls };
      const goOn = (message: Message) =>
        chat({ tools: [weatherSpec], messages: [user("Hi"), message, ...resultsOf(message)] });

      await goOn(rewritten);
      expect(sent()).toMatch(/Call \[a person's name\].*Rome/);
      expect(sent()).not.toMatch(/Alice|Paris/);
      expect(sent()).toContain("Hmm.");
      await goOn({ ...rewritten, reasoning: "Gone" });
      expect(sent()).not.toMatch(/Hmm|Gone/);
    });

    test("sends images from the user and from tools, and text files as text", async () => {
      const { chat, sent } = await setUp([ok]);
      const notes = {
        mediaType: "Text/Plain; charset=utf-8",
        data: Buffer.from("\ufeffcafé notes").toString("base64"),
      };
      const calls = calling({ id: "a", name: "shot", arguments: {} }, { id: "b", name: "shot", arguments: {} });
      await chat({
        messages: [user("", { attachments: [png, notes] }), calls, ...resultsOf(calls, { attachments: [png] })],
      });
      expect(sent().split(png.data)).toHaveLength(4);
      expect(sent()).toContain('"café notes"');
    });

    test.each([
      { schema: z.object({ answer: z.number().min(1) }), value: { answer: 42 } },
      { schema: z.array(z.string()), value: ["a"] },
    ])("asks for structured output: $value", async ({ schema, value }) => {
      const { run, sent } = await setUp([{ text: [JSON.stringify(value)] }]);
      expect(await run({ output: schema })).toEqual(value);
      expect(sent()).toContain("fitting this schema");
    });

    test("takes schemas with no properties, with $defs, and with a union at the top", async () => {
      const { chat, sent } = await setUp([ok]);
      const $defs = { Place: { type: "string", description: "A known place." } };
      const union = z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("x"), left: z.number() }),
        z.object({ kind: z.literal("y") }),
      ]);
      const schemas = [
        { type: "object" },
        { type: "object", properties: { to: { $ref: "#/$defs/Place" } }, $defs },
        z.toJSONSchema(union),
      ];
      await chat({
        tools: schemas.map((parameters, index) => ({ name: `tool${index}`, description: "", parameters })),
      });
      expect(sent()).toContain("A known place.");
      expect(sent()).toContain('"required":["kind"]');
      expect(sent()).toContain('"left"');
    });

    test("an abort while waiting rejects with its reason, and one before sends nothing", async () => {
      const controller = new AbortController();
      const { chat, requests } = await setUp([() => controller.abort("enough")]);
      await expect(chat({ signal: controller.signal })).rejects.toBe("enough");
      await expect(chat({ signal: controller.signal })).rejects.toBe("enough");
      expect(requests).toHaveLength(1);
    });

    test("leaves no listener on the signal", async () => {
      const { signal } = new AbortController();
      await (await setUp([ok])).chat({ signal });
      expect(getEventListeners(signal, "abort")).toEqual([]);
    });

    test.each([
      ["a wrong key", 401, `Incorrect API key provided: ${KEY}`, /key is missing or wrong\. Check .*"apiKey"/, false],
      ["a wrong model", 404, "model: nope", /no such model.*Check the model's name/, false],
      [
        "a full context (OpenAI)",
        400,
        "This model's maximum context length is 8192 tokens.",
        /contextWindow\(\).*8192/,
        false,
      ],
      [
        "a full context (Anthropic)",
        400,
        "prompt is too long: 300000 tokens > 200000 maximum",
        /contextWindow\(\)/,
        false,
      ],
      ["a rate limit", 429, "Too many tokens for this context window of a minute.", /rateLimit\(\)/, true],
      ["an empty account", 400, "Your credit balance is too low.", /out of credit/, false],
      ["an overloaded server", 529, "Overloaded\n\u001b[31m", /retry\(\)/, true],
      ["a bad request", 400, `No such thing. ${"x".repeat(5000)}`, /No such thing/, false],
    ])("%s is one line that says what to do, after one request", async (_, status, message, advice, retryable) => {
      const { chat, requests } = await setUp([refuse(status, { message })]);
      const error = await failureOf(chat());
      expect(error).toBeInstanceOf(ProviderError);
      expect(error).toMatchObject({ status, retryable, message: expect.stringMatching(advice) });
      expect(error.message).toMatch(/^\P{Cc}{1,700}$/u);
      expect(inspect(error, { depth: null, showHidden: true })).not.toContain(KEY);
      expect(requests).toHaveLength(1);
    });

    test("a server that is down, or hangs up, is a retryable error that says so", async () => {
      const down = await failureOf(ask(create(`http://127.0.0.1:${await freePort()}`), listener));
      expect(down).toMatchObject({
        retryable: true,
        message: expect.stringMatching(/Check that it is running.*127\.0\.0\.1/),
      });
      const { chat } = await setUp([(response) => response.destroy()]);
      expect(await failureOf(chat())).toMatchObject({
        retryable: true,
        message: expect.stringContaining("connection broke"),
      });
    });
  });

  test.each([
    [{ "retry-after": "7" }, 7000],
    [{ "retry-after": "0.5" }, 500],
    [{ "retry-after": "7", "retry-after-ms": "250" }, 250],
    [{ "retry-after": "86400" }, 86_400_000],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
    [{ "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" }, expect.closeTo(Date.UTC(2100, 0) - Date.now(), -7)],
    [{ "retry-after": "soon 5", "retry-after-ms": "-1" }, undefined],
    [{ "retry-after": "" }, undefined],
  ])("reads the wait from %j", async (headers, retryAfterMs) => {
    const { url } = await standIn(refuse(429, { message: "Slow down." }, headers));
    expect(await failureOf(ask(create(url)))).toMatchObject({ retryable: true, retryAfterMs });
  });
});
