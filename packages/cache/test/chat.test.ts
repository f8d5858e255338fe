import { cache } from "@thenajs/cache";
import { contextWindow, Thena } from "@thenajs/core";
import { afterEach, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { agent, appOf, calls, gate, hi, model, says, search, searcher, settle, watch } from "./fakes.js";

afterEach(() => vi.useRealTimers());

describe("a hit", () => {
  test("spends nothing, in usage, budget or events, and says what it saved", async () => {
    const [plugin, chats] = [cache(), watch("chat")];
    const app = await appOf({ provider: model() }, chats, plugin);
    await app.run(hi);
    const run = app.run({ ...hi, budget: { maxChatCalls: 0 } });

    expect(await run).toBe("Hello.");
    expect(run.usage).toMatchObject({ chatCalls: 0, tokens: 0, costUsd: 0 });
    expect(chats.seen[0]).toMatchObject({ cacheHit: false, promptTokens: 10 });
    expect(chats.seen[1]).toMatchObject({ cacheHit: true, savedTokens: 15, savedCostUsd: 0.25 });
    expect([chats.seen[1].promptTokens, chats.seen[1].costUsd]).toEqual([undefined, undefined]);
    expect(plugin.stats()).toEqual({ hits: 1, misses: 1, savedTokens: 15, savedCostUsd: 0.25 });
  });

  test("streams the same text once, and its tool calls really run", async () => {
    const [provider, tool] = [searcher(), search()];
    const app = await appOf({ provider, tools: [tool] }, cache());
    await app.run({ prompt: "owls" });
    const pieces = [];
    for await (const piece of app.run({ prompt: "owls" }).textStream) pieces.push(piece);

    expect(pieces).toEqual(["Found owls."]);
    expect(provider.chat).toHaveBeenCalledTimes(2);
    expect(tool.execute.mock.calls.map(([args]) => args)).toEqual([{ query: "owls" }, { query: "owls" }]);
  });

  test("is the original, whatever an outer layer did to earlier replies", async () => {
    const editor = {
      name: "editor",
      async chat(_, next) {
        const turn = await next();
        turn.assistant.content += "!";
        return turn;
      },
    };
    const app = await appOf({ provider: model() }, editor, cache());
    expect([await app.run(hi), await app.run(hi), await app.run(hi)]).toEqual(["Hello.!", "Hello.!", "Hello.!"]);
  });

  test("keeps reasoning and the provider's own data as they were", async () => {
    const assistant = { role: "assistant", content: "Yes.", reasoning: "Hm.", providerData: { z: ":sig", a: [null] } };
    const app = await appOf({ provider: model(() => says("", { assistant: structuredClone(assistant) })) }, cache());
    await app.run(hi);
    const run = app.run({ ...hi, budget: { maxChatCalls: 0 } });
    await run;
    expect(run.state.history[1]).toMatchObject(assistant);
    expect(JSON.stringify(run.state.history[1].providerData)).toBe('{"z":":sig","a":[null]}');
  });

  test("comes even if the provider's usage is no number", async () => {
    const plugin = cache();
    const usage = { promptTokens: 10, completionTokens: Number.NaN, costUsd: Number.NaN };
    const app = await appOf({ provider: model(() => says("Hello.", { usage })) }, plugin);
    await app.run(hi);
    await app.run(hi);
    expect(plugin.stats()).toEqual({ hits: 1, misses: 1, savedTokens: 10, savedCostUsd: 0 });
  });

  test("comes on every turn behind a window that slides", async () => {
    let round = 0;
    const provider = model(() =>
      ++round > 80 ? says("Done.") : calls({ name: "search", arguments: { query: `${round}` } }),
    );
    const plugin = cache();
    const window = { name: "window", chat: contextWindow({ maxTurns: 70, maxCharsPerTool: 8, notice: "Cut." }) };
    const app = await appOf({ provider, tools: [search()], maxRounds: 100 }, window, plugin);
    expect([await app.run(hi), await app.run(hi)]).toEqual(["Done.", "Done."]);
    expect(plugin.stats()).toMatchObject({ hits: 81, misses: 81 });
  });
});

describe("what is not stored", () => {
  const down = () => {
    throw new Error("Down.");
  };
  const withData = { role: "assistant", content: "Hi.", providerData: new Map() };

  test.each([
    ["a throw", down],
    ["an empty reply", () => says(" \n")],
    ["a reply cut by length", () => says("Hel", { finishReason: "length" })],
    ["a reply cut by a filter", () => says("Hel", { finishReason: "content_filter" })],
    ["arguments that are not JSON", () => calls({ id: "a", name: "search", arguments: '{"que' })],
    ["a reply that JSON cannot hold", () => says("", { assistant: withData })],
  ])("%s", async (_, reply) => {
    const store = new Map();
    const provider = model(reply);
    const app = await appOf({ provider, maxRounds: 1 }, cache({ store }));
    await app.run(hi).catch(() => {});
    expect(provider.chat).toHaveBeenCalledOnce();
    expect(store.size).toBe(0);
  });

  test("an answer that does not fit the output schema", async () => {
    const provider = model(({ messages }) => says(messages.length === 2 ? '{"n":"one"}' : '{"n":1}'));
    const store = new Map();
    const app = await appOf({ provider, output: z.object({ n: z.number() }) }, cache({ store }));
    expect(await app.run(hi)).toEqual({ n: 1 });
    expect([...store.values()].map((text) => JSON.parse(text).result.assistant.content)).toEqual(['{"n":1}']);
  });

  test("a call that the chat predicate leaves out", async () => {
    const plugin = cache({ chat: async (inv) => inv.messages.at(-1).content !== "Roll a die." });
    const app = await appOf({ provider: model() }, plugin);
    for (const prompt of ["Roll a die.", "Roll a die.", "Hi.", "Hi."]) await app.run({ prompt });
    expect(plugin.stats()).toMatchObject({ hits: 1, misses: 1 });
  });
});

describe("scope", () => {
  async function realCalls(scope, ...runs) {
    const provider = model();
    const app = await appOf({ provider }, cache({ scope }));
    for (const run of runs) await app.run({ ...hi, ...run });
    return provider.chat.mock.calls.length;
  }
  const tenants = ["a", "b", "a"].map((tenant) => ({ data: { tenant } }));

  test("a function keeps tenants apart, and global does not", async () => {
    expect(await realCalls((run) => run.data.tenant, ...tenants)).toBe(2);
    expect(await realCalls("global", ...tenants)).toBe(1);
  });

  test("run shares within a run, and not with a run of the same id", async () => {
    expect(await realCalls("run", { runId: "one" }, { runId: "one" })).toBe(2);
    const provider = model();
    const inner = agent({ provider });
    const asksTwice = search(async (_, ctx) => [await ctx.runWorkflow(inner, hi), await ctx.runWorkflow(inner, hi)]);
    await (await appOf({ provider: searcher(), tools: [asksTwice] }, cache({ scope: "run" }))).run({ prompt: "owls" });
    expect(provider.chat).toHaveBeenCalledOnce();
  });

  test('a tenant called "global" does not get the global entries', async () => {
    const [store, provider] = [new Map(), model()];
    for (const scope of ["global", () => "global"]) await (await appOf({ provider }, cache({ store, scope }))).run(hi);
    expect(provider.chat).toHaveBeenCalledTimes(2);
  });

  test.each([{ tenant: "a" }, new Map([["tenant", "a"]]), "a", 7])("a run with the data %o needs one", async (data) => {
    await expect(realCalls(undefined, { data })).rejects.toThrow(/cache\(\) needs a "scope".*run\.data\.tenant/);
  });

  test.each([undefined, "", 7, {}])("a function that returns %o is an error", async (name) => {
    await expect(realCalls(() => name, {})).rejects.toThrow(/"scope" returned .* Return a string/);
  });
});

describe("forgetting", () => {
  async function misses(options, prompts, reply?) {
    const provider = model(reply);
    const app = await appOf({ provider }, cache(options));
    for (const prompt of prompts) await app.run({ prompt });
    return provider.chat.mock.calls.map(([{ messages }]) => messages[1].content).join("");
  }

  test("past maxEntries, the least recently used goes", async () => {
    expect(await misses({ maxEntries: 2 }, "abacab")).toBe("abcb");
  });

  test("past maxBytes too, and an entry larger than that is not kept", async () => {
    expect(await misses({ maxBytes: 2500 }, "abacab", () => says("é".repeat(500)))).toBe("abcb");
    expect(await misses({ maxBytes: 50 }, "aa")).toBe("aa");
  });

  test.each([undefined, new Map()])("an entry is served for ttlMs, which a hit does not renew: %o", async (store) => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const plugin = cache({ ttlMs: 1000, store });
    const app = await appOf({ provider: model() }, plugin);
    const missesAfter = async (ms) => {
      vi.advanceTimersByTime(ms);
      await app.run(hi);
      return plugin.stats().misses;
    };
    expect([await missesAfter(0), await missesAfter(999), await missesAfter(1)]).toEqual([1, 1, 2]);
  });

  test("clear forgets what is stored, and what is still under way", async () => {
    const slow = gate();
    const provider = model(({ messages }) =>
      messages[1].content === "slow" ? slow.opened.then(() => says("Old.")) : says("Hi."),
    );
    const plugin = cache();
    const app = await appOf({ provider }, plugin);
    await app.run(hi);
    const underWay = app.run({ prompt: "slow" });
    await settle();
    await plugin.clear();
    slow.open();
    await underWay;
    await Promise.all([app.run(hi), app.run({ prompt: "slow" })]);
    expect(provider.chat).toHaveBeenCalledTimes(4);
  });
});

test.each([
  [{}, "fallback", true],
  [{}, "guard", false],
  [{ tools: ["search"] }, "guard", true],
])("with %j, a later %s is refused: %s", async (options, name, refused) => {
  const app = await Thena.create(agent({ provider: model() })).use(cache(options));
  const [{ status }] = await Promise.allSettled([app.use({ name, chat: (_, next) => next() })]);
  expect(status).toBe(refused ? "rejected" : "fulfilled");
});

test.each([
  [{ ttl: 5 }, /no option "ttl"/],
  [{ ttlMs: 0 }, /"ttlMs" must be a whole number, 1 or more/],
  [{ maxEntries: 1.5 }, /"maxEntries" must be/],
  [{ maxBytes: Number.NaN }, /"maxBytes" must be/],
  [{ scope: "tenant" }, /"scope" must be "run" or "global", or a function/],
  [{ tools: "search" }, /"tools" must be an array, or a function/],
  [{ store: "redis://localhost" }, /"store" must be a Keyv/],
  [{ store: { get() {} } }, /"store.set" must be a function/],
  [{ store: new Map(), maxBytes: 9 }, /bound memory, not a "store"/],
  [{ chat: false }, /would cache nothing/],
])("the options %j are refused at once", (options, message) => {
  expect(() => cache(options)).toThrow(message);
});
