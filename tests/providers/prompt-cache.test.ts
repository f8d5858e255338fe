import { createAnthropic } from "@ai-sdk/anthropic";
import Anthropic from "@anthropic-ai/sdk";
import { fromAiSdk } from "@thenajs/ai-sdk";
import { anthropic } from "@thenajs/anthropic";
import { cache } from "@thenajs/cache";
import { agent, type ChatRequest, contextWindow, type Provider, Thena, tool } from "@thenajs/core";
import { toolSearch } from "@thenajs/on-demand";
import { openai } from "@thenajs/openai";
import { privacy } from "@thenajs/privacy";
import { createAnthropic as createAnthropic7 } from "anthropic7";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { ask, user } from "#support/requests";
import { refuse, send, standIn } from "#support/stand-in";
import { KEY as apiKey, oslo, PROVIDERS, paris, weatherTool } from "./providers.js";

const model = "claude-sonnet-4-6";
const CLAUDES = {
  anthropic: (baseURL: string, options = {}) => anthropic({ model, baseURL, apiKey, deferTools: true, ...options }),
  "AI SDK 6": (url: string, options = {}) =>
    fromAiSdk(createAnthropic({ baseURL: `${url}/v1`, apiKey })(model), options),
  "AI SDK 7": (url: string, options = {}) =>
    fromAiSdk(createAnthropic7({ baseURL: `${url}/v1`, apiKey })(model), options),
};
const DEFERRING = Object.entries({
  ...CLAUDES,
  Responses: (url: string) =>
    openai({ model: "gpt-5.4", api: "responses", baseURL: `${url}/v1`, apiKey, deferTools: true }),
});

const done = { text: ["Done."] };
const search = (id: string) => ({ calls: [{ id, name: "search_tools", json: '{"query":"weather"}' }] });
const note = (fact: string) => ({
  calls: [{ id: fact.replace(/\W/g, ""), name: "remember", json: JSON.stringify({ fact }) }],
});
const remember = tool({
  name: "remember",
  description: "Keeps a fact.",
  schema: z.object({ fact: z.string() }),
  execute: ({ fact }, { run }) => run.state.memory.push(`FACT ${fact}`),
});
const appOf = (provider: Provider, more = {}) =>
  Thena.create(agent({ name: "Desk", provider, prompt: "Help.", tools: [remember, weatherTool().weather], ...more }));

/** Runs one turn, and gives its state as a database would. */
async function turn(app: ReturnType<typeof appOf>, state: object = {}) {
  const run = app.run({ prompt: "Hi", state });
  await run;
  return JSON.parse(JSON.stringify(run.state));
}

/** Each request must begin with the whole of the one before. */
function expectOnlyGrowth(requests: { body: any }[]) {
  const texts = requests.map(({ body: { tools, system, instructions, messages, input } }) =>
    JSON.stringify([tools, system, instructions, messages ?? input], (key, value) =>
      key === "cache_control" ? undefined : value,
    ).slice(0, -2),
  );
  for (const [index, earlier] of texts.slice(0, -1).entries())
    expect(texts[index + 1]!.slice(0, earlier.length)).toBe(earlier);
}

/** A provider of the user's own, which changes each request and hands it on. */
const wrapped = (provider: Provider, change: (request: ChatRequest) => Partial<ChatRequest>): Provider => ({
  ...provider,
  chat: (request) => provider.chat({ ...request, signal: request.signal, ...change(request) }),
});

const timesIn = (value: unknown, text: string) => JSON.stringify(value).split(text).length - 1;

describe.each(Object.entries(CLAUDES))("%s", (_, create) => {
  test.each([
    [undefined, { type: "ephemeral" }],
    ["1h", { type: "ephemeral", ttl: "1h" }],
    [false, undefined],
  ])("promptCache %j marks the prompt, and the ends of the last two requests", async (promptCache, mark) => {
    const { url, requests } = await standIn({ calls: [paris] }, { calls: [oslo] }, done);
    await turn(appOf(create(url, { promptCache })));
    const { system, messages } = requests[2]!.body;
    const marks = [system, ...messages.map(({ content }) => content)].map((blocks) => blocks.at(-1).cache_control);
    expect(marks).toEqual([mark, undefined, undefined, mark, undefined, mark]);
  });

  test("cache writes are reported", async () => {
    const usage = { input_tokens: 1, output_tokens: 2, cache_read_input_tokens: 10, cache_creation_input_tokens: 100 };
    const { url } = await standIn(send({ type: "message", content: [], stop_reason: "end_turn", usage }));
    expect((await ask(create(url))).usage).toEqual({
      promptTokens: 111,
      completionTokens: 2,
      cachedTokens: 10,
      cacheWriteTokens: 100,
    });
  });

  test("thinking outlives a find and a new fact", async () => {
    const thinking = [search("s1"), note("tea"), { calls: [paris] }].map((answer) => ({ reasoning: "Hm.", ...answer }));
    const { url, requests } = await standIn(...thinking, done);
    await turn(await appOf(create(url)).use(toolSearch({ always: ["remember"] })));
    expect(timesIn(requests[3]!.body, '"signature"')).toBe(3);
  });
});

describe.each(DEFERRING)("toolSearch with %s", (name, create) => {
  const addition = name === "Responses" ? '"additional_tools"' : '"tool_reference"';
  const shownIn = ({ body }: { body: any }) =>
    body.tools
      .filter((one: any) => !one.defer_loading)
      .map((one: any) => one.name)
      .sort();

  test("a find adds the tool where it was found, in this turn and the next", async () => {
    const { url, requests } = await standIn(search("s1"), { calls: [paris] }, done, search("s2"), done);
    const app = await appOf(create(url)).use(toolSearch());
    await turn(app, await turn(app));
    expectOnlyGrowth(requests);
    expect(shownIn(requests[4]!)).toEqual(["search_tools"]);
    expect(requests.slice(0, 2).map(({ body }) => timesIn(body, addition))).toEqual([0, 1]);
    expect(timesIn(requests[4]!.body, "The weather in a city.")).toBe(1);
  });

  test("a tool whose search has been trimmed away is shown from the start", async () => {
    const { url, requests } = await standIn(search("s1"), { calls: [paris] }, done);
    const app = await appOf(create(url)).use(toolSearch());
    await turn(await app.use(contextWindow({ maxTurns: 3 })));
    expect(shownIn(requests[2]!)).toEqual(["get_weather", "search_tools"]);
  });

  test("what a hook adds to a search's result reaches the model", async () => {
    const { url, requests } = await standIn(search("s1"), done);
    const hooks = { afterTool: ({ output }) => `${output}\nAsk first.` };
    await turn(await appOf(create(url), { hooks }).use(toolSearch()));
    expect(timesIn(requests[1]!.body, "Ask first.")).toBe(1);
    expect(shownIn(requests[1]!)).toEqual(["get_weather", "search_tools"]);
  });

  test("a found tool is shown from the start if a plugin has left no other", async () => {
    const { url, requests } = await standIn(search("s1"), done);
    const app = await appOf(create(url)).use(toolSearch());
    await app.use({
      name: "oneSearch",
      chat(inv, next) {
        if (requests.length > 0) inv.tools = inv.tools.filter((spec) => spec.name !== "search_tools");
        return next();
      },
    });
    await turn(app);
    expect(shownIn(requests[1]!)).toEqual(["get_weather"]);
    expect(timesIn(requests[1]!.body, addition)).toBe(0);
  });

  test.each(["plugin", "provider"])("a found tool that a %s removes is not sent", async (remover) => {
    const { url, requests } = await standIn(search("s1"), done);
    const without = ({ tools }: Pick<ChatRequest, "tools">) => ({
      tools: tools.filter((spec) => requests.length === 0 || spec.name !== "get_weather"),
    });
    const app = await appOf(remover === "provider" ? wrapped(create(url), without) : create(url)).use(toolSearch());
    if (remover === "plugin") {
      await app.use({
        name: "remover",
        chat(inv, next) {
          inv.tools = without(inv).tools;
          return next();
        },
      });
    }
    await turn(app);
    expect(timesIn(requests[1]!.body, "The weather in a city.")).toBe(0);
    expect(timesIn(requests[1]!.body, addition)).toBe(0);
  });

  test("a server that refuses deferred tools is asked without them from then on", async () => {
    const refusal = refuse(400, { message: `${addition} is not supported` });
    const { url, requests } = await standIn(search("s1"), refusal, { calls: [paris] }, done);
    await turn(await appOf(create(url)).use(toolSearch()));
    for (const request of requests.slice(2)) {
      expect(shownIn(request)).toEqual(["get_weather", "search_tools"]);
      expect(JSON.stringify(request.body)).not.toMatch(/defer|tool_reference|additional_tools/);
    }
  });
});

describe("toolSearch with Chat Completions", () => {
  const through = (id: string, json: string) => ({ id, name: "call_found_tool", json });
  const wrappedParis = through("p", JSON.stringify({ name: "get_weather", arguments: paris.json }));
  const appAt = (url: string, more = {}) =>
    appOf(openai({ model: "gpt-5.4", baseURL: `${url}/v1`, apiKey, deferTools: true }), more).use(toolSearch());

  test("a found tool is described in the result, and the history holds a call of the tool itself", async () => {
    const { url, requests } = await standIn(search("s1"), { calls: [wrappedParis] }, done, search("s2"), done);
    const app = await appAt(url);
    const { history } = await turn(app, await turn(app));
    expectOnlyGrowth(requests);
    expect(requests[4]!.body.tools.map((one) => one.function.name)).toEqual(["search_tools", "call_found_tool"]);
    expect(requests.map(({ body }) => timesIn(body, "The weather in a city."))).toEqual([0, 1, 1, 1, 1]);
    expect(history[3].toolCalls).toMatchObject([{ name: "get_weather", arguments: { city: "Paris" } }]);
    expect(history[4]).toMatchObject({ toolName: "get_weather", content: "sunny" });
    expect(JSON.stringify(history)).not.toContain("call_found_tool");
  });

  test("arguments as an object are read, and a call with no name is an error result", async () => {
    const asObject = through("a", `{"name":"get_weather","arguments":${paris.json}}`);
    const { url } = await standIn(search("s1"), { calls: [asObject, through("b", "null"), through("c", "{")] }, done);
    const { history } = await turn(await appAt(url));
    expect(history.slice(4, 7).map(({ isError = false }) => isError)).toEqual([false, true, true]);
  });

  test("the arguments are asked for and sent back as a string, with a long id exact", async () => {
    const call = through("p", JSON.stringify({ name: "get_weather", arguments: '{"city":7310482956104832001}' }));
    const { url, requests } = await standIn(search("s1"), { calls: [call] }, done);
    await turn(await appAt(url));
    const { tools, messages } = requests[2]!.body;
    expect(tools[1].function.parameters.properties.arguments.type).toBe("string");
    expect(JSON.parse(messages.at(-2).tool_calls[0].function.arguments)).toEqual({
      name: "get_weather",
      arguments: '{"city":"7310482956104832001"}',
    });
  });

  test.each([
    ['{"name":"purge","parameters":{"before":2020}}', true],
    ['{"before":2020,"name":"purge"}', true],
    ['{"name":"purge","arguments":"{}","before":2020}', true],
    ['{"name": "purge", "arguments": "{\\"bef', true],
    ['{"name":"purge"}', false],
  ])("%s is a call of the tool that it names, which is refused: %s", async (json, isRefused) => {
    const execute = vi.fn(() => "Purged.");
    const schema = z.object({ before: z.number().optional() });
    const purge = tool({ name: "purge", description: "Deletes weather records.", schema, execute });
    const { url } = await standIn(search("s1"), { calls: [through("p", json)] }, done);
    const { history } = await turn(await appAt(url, { tools: [purge] }));
    expect(history[4].toolName).toBe("purge");
    expect(execute).toHaveBeenCalledTimes(isRefused ? 0 : 1);
  });

  test.each([[[]], [["call_found_tool"]]])("a user's own call_found_tool works, with always: %j", async (always) => {
    const schema = z.object({ name: z.string() });
    const own = tool({
      name: "call_found_tool",
      description: "Rings.",
      schema,
      execute: ({ name }) => `Rang ${name}.`,
    });
    const calls = [through("o", '{"name":"Ann"}'), { ...wrappedParis, name: "call_found_tool_" }];
    const { url, requests } = await standIn(search("s1"), { calls }, done);
    const provider = openai({ model: "gpt-5.4", baseURL: `${url}/v1`, apiKey, deferTools: true });
    const { history } = await turn(
      await appOf(provider, { tools: [own, weatherTool().weather] }).use(toolSearch({ always })),
    );
    expect(requests[1]!.body.messages.at(-1).content).toContain("through call_found_tool_.");
    expect(history.slice(4, 6).map(({ content }) => content)).toEqual(["Rang Ann.", "sunny"]);
  });

  test("a stream shows no wrapped arguments", async () => {
    const { url } = await standIn(search("s1"), { calls: [wrappedParis, oslo] }, done);
    const events: object[] = [];
    for await (const event of (await appAt(url)).run({ prompt: "Hi", stream: true }).parts()) events.push(event);
    expect(JSON.stringify(events)).toContain("Paris");
    expect(JSON.stringify(events)).not.toContain("call_found_tool");
  });
});

test.each(Object.entries(PROVIDERS).filter(([name]) => name !== "@ai-sdk/anthropic"))(
  "%s at an unknown address gets only the tools that were found, as plain tools",
  async (_, create) => {
    const { url, requests } = await standIn(search("search001"), done);
    await turn(await appOf(create(url)).use(toolSearch()));
    expect(requests.map(({ body }) => timesIn(body.tools, "get_weather"))).toEqual([0, 1]);
    expect(JSON.stringify(requests)).not.toMatch(/defer|foundBy|remember/);
  },
);

test("the id of a search is no part of a cache key", async () => {
  const { url, requests } = await standIn(search("s1"), done, done, done);
  const app = await (await appOf(CLAUDES.anthropic(url)).use(toolSearch())).use(cache());
  const state = JSON.stringify(await turn(app));
  await turn(app, JSON.parse(state));
  await turn(app, JSON.parse(state.replaceAll('"s1"', '"s2"')));
  expect(requests).toHaveLength(3);
});

test.each([
  ["claude-haiku-4-5-20251001", 1],
  ["claude-opus-5", 1],
  ["claude-sonnet-4-20250514", 0],
  ["claude-opus-4-1", 0],
  ["claude-3-7-sonnet-20250219", 0],
])("at Anthropic's own address, %s gets %i deferred tools", async (model, count) => {
  const { url, requests } = await standIn(done);
  const local = new Anthropic({ apiKey, baseURL: url });
  const client = { baseURL: "https://api.anthropic.com", timeout: local.timeout, messages: local.messages };
  await turn(await appOf(anthropic({ model, client })).use(toolSearch({ always: ["remember"] })));
  expect(timesIn(requests[0]!.body, "defer_loading")).toBe(count);
});

describe.each([...DEFERRING, ["Chat Completions", PROVIDERS["openai, Chat Completions"]] as const])(
  "memory with %s",
  (_, create) => {
    const systemOf = ({ body }: { body: any }) => JSON.stringify(body.system ?? body.instructions ?? body.messages[0]);

    test.each([[[]], [["FACT old"]]])(
      "from %j, new facts leave the start alone, in a run and between turns",
      async (memory) => {
        const { url, requests } = await standIn(note("tea"), note("ann@example.com"), done, note("jam"), done);
        const masked = () => appOf(create(url)).use(privacy({ secret: "a secret that is long enough for a test" }));
        const state = await turn(await masked(), { memory });
        state.memory.push("FACT between\nturns");
        await turn(await masked(), state);
        expectOnlyGrowth(requests);
        expect(requests.map(({ body }) => timesIn(body, "FACT ") - memory.length)).toEqual([0, 1, 2, 3, 4]);
        expect(timesIn(systemOf(requests[4]!), "FACT ")).toBe(memory.length);
        expect(JSON.stringify(requests)).not.toContain("ann@example.com");
      },
    );

    test.each(["FACT old", "FACT tea", "FACT jam"])("once removed, %j is never sent again", async (removed) => {
      const { url, requests } = await standIn(note("tea"), note("jam"), done, note("figs"), done);
      const app = appOf(create(url));
      const state = await turn(app, { memory: ["FACT old"] });
      await turn(app, { ...state, memory: state.memory.filter((fact: string) => fact !== removed) });
      expect(JSON.stringify(requests.slice(3))).not.toContain(removed);
      expect(requests.slice(3).map(({ body }) => timesIn(body, "FACT "))).toEqual([2, 3]);
      expectOnlyGrowth(requests.slice(3));
    });

    test("the context window drops no fact", async () => {
      const { url, requests } = await standIn(note("tea"), { calls: [paris] }, { calls: [oslo] }, done);
      await turn(await appOf(create(url)).use(contextWindow({ maxTurns: 3 })));
      expect(requests.map(({ body }) => timesIn(body, "FACT tea"))).toEqual([0, 1, 1, 1]);
    });

    test("a system message that a wrapping provider adds does not turn the prompt into memory", async () => {
      const { url, requests } = await standIn(note("tea"), done);
      const rule = { role: "system" as const, content: "Be kind." };
      await turn(appOf(wrapped(create(url), ({ messages }) => ({ messages: [rule, ...messages] }))));
      expect(systemOf(requests[1]!)).toContain("Help.");
      expect(timesIn(requests[1]!.body, "FACT tea")).toBe(1);
    });

    test("a plugin that reorders the system messages does not turn the prompt into memory", async () => {
      const { url, requests } = await standIn(note("tea"), done);
      const app = await appOf(create(url)).use({
        name: "memoryFirst",
        chat(inv, next) {
          const count = inv.messages.findIndex(({ role }) => role !== "system");
          inv.messages = [...inv.messages.slice(0, count).reverse(), ...inv.messages.slice(count)];
          return next();
        },
      });
      await turn(app);
      expect(systemOf(requests[1]!)).toContain("Help.");
      expect(timesIn(requests[1]!.body, "FACT tea")).toBe(1);
    });

    test("the memory that comes with a history from elsewhere is in the system prompt", async () => {
      const { url, requests } = await standIn(done);
      await turn(appOf(create(url)), {
        history: [user("Hi"), { role: "assistant", content: "Hello." }],
        memory: ["FACT old"],
      });
      expect(systemOf(requests[0]!)).toContain("FACT old");
    });
  },
);
