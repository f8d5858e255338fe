import { contextWindow } from "@thenajs/context-window";
import { agent, ProviderError, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { trim, windowInRun } from "./histories.js";

const tools = [{ name: "load", description: "", parameters: {}, pinned: true }];
const user = (content) => Object.freeze({ role: "user", content });
let ids = 0;

/** A reply and its results. Each call is `[tool, arguments, result, more fields of the result]`. */
function exchange(...calls) {
  const toolCalls = calls.map(([name, args]) => ({ id: `c${ids++}`, name, arguments: args }));
  const results = toolCalls.map(({ id, name }, n) => ({
    ...{ role: "tool", toolCallId: id, toolName: name, content: calls[n][2] },
    ...calls[n][3],
  }));
  return [{ role: "assistant", content: "", toolCalls }, ...results].map((message) => Object.freeze(message));
}
const load = (name, text, more?) => exchange(["load", { name }, text, more]);
const work = (rounds) => Array.from({ length: rounds }, () => exchange(["work", {}, "w".repeat(100)])).flat();
const texts = ({ sent }) => sent.map(({ content }) => content);
const RULES = "rule ".repeat(60);
const countTokens = (text) => text.length;

const requestsOf = (messages) =>
  messages.flatMap((_, at) =>
    (messages[at + 1]?.role ?? "assistant") === "assistant" ? [messages.slice(0, at + 1)] : [],
  );

test.each([
  { maxTurns: 8 },
  { maxChars: 800 },
  { maxChars: 800, trimTo: 0.6, notice: "Dropped." },
  { maxTokens: 900, countTokens },
  { maxCharsPerTool: 50 },
  { maxChars: 800, maxCharsPerTool: 50, trimTo: 0.6, summarize: () => "So far." },
])("a pinned result stays whole, in its turn and the next, with %o", async (options) => {
  const call = windowInRun(options);
  const messages = [user("One."), ...load("a", RULES), ...work(20), user("Two."), ...work(20)];
  for (const request of requestsOf(messages).slice(1)) expect(texts(await call(request, { tools }))).toContain(RULES);
  expect(texts(await trim(options, messages))).not.toContain(RULES);
});

test("only the newest result of a call stays, whatever the order of its arguments, and an error replaces none", async () => {
  const messages = [
    user("Go."),
    ...exchange(["load", { a: 1, b: 2 }, "old"]),
    ...exchange(["load", { b: 2, a: 1 }, "new"]),
    ...load("other", "other"),
    ...load("other", "gone", { isError: true }),
    ...work(5),
  ];
  const sent = await trim({ maxTurns: 7 }, messages, { tools });
  expect(texts(sent).filter(Boolean)).toEqual(["Go.", "new", "other", "w".repeat(100)]);
});

test("other results of the same reply become notes, and a history that would open with the call gets a user message", async () => {
  const both = exchange(["work", {}, "x".repeat(5000)], ["load", {}, RULES]);
  const result = await trim({ maxChars: 400 }, [user("One."), ...both, user("Two.")], { tools });
  expect(texts(result)).toEqual(["[Earlier messages are left out.]", "", "[This result is left out.]", RULES, "Two."]);
  expect(result.sent[1]).toBe(both[0]);
  expect(result.meta).toEqual({ windowDropped: 2 });
});

test("the oldest pin gives way to a long exchange, and returns after it", async () => {
  const call = windowInRun({ maxChars: 1000, trimTo: 0.8 });
  const messages = [
    user("Go."),
    ...load("a", `a${RULES}`),
    ...load("b", RULES),
    ...exchange(["work", {}, "x".repeat(600)]),
  ];
  expect(texts(await call(messages, { tools })).filter(Boolean)).toEqual(["Go.", RULES, "x".repeat(600)]);
  expect(texts(await call([...messages, ...work(1)], { tools }))).toContain(`a${RULES}`);
});

test.each([290, 310])("maxCharsPerTool shortens a pinned result that cannot fit whole in %i", async (maxChars) => {
  const result = await trim({ maxChars, maxCharsPerTool: 50 }, [user("Go."), ...load("a", RULES)], { tools });
  expect(texts(result).at(-1)).toHaveLength(50);
  expect(result.meta).toEqual({ windowTruncated: 1 });
});

test("between cuts each request starts with the last one, also when a pinned call is repeated", async () => {
  const call = windowInRun({ maxChars: 3000, trimTo: 0.4 });
  const messages = [user("Go."), ...[1, 2, 3].flatMap(() => [...load("a", RULES), ...work(30), user("More.")])];
  let last = { sent: [], meta: {} as any };
  let cuts = 0;
  for (const request of requestsOf(messages)) {
    const now = await call(request, { tools });
    if ((now.meta.windowDropped ?? 0) > (last.meta.windowDropped ?? 0) + 2) cuts++;
    else expect(now.sent.slice(0, last.sent.length)).toEqual(last.sent);
    last = now;
  }
  expect(cuts).toBe(4);
});

test("with pins, every request is valid and within the limits, and a new window sends the same", () => {
  const text = fc.nat(120).map((length) => "x".repeat(length));
  const oneCall = fc.tuple(fc.constantFrom("load", "work"), fc.record({ n: fc.nat(2) }), text);
  const step = fc.oneof(
    text.map((content) => [user(content)]),
    text.map((content) => [Object.freeze({ role: "user", sent: true, content })]),
    { weight: 4, arbitrary: fc.array(oneCall, { minLength: 1, maxLength: 3 }).map((calls) => exchange(...calls)) },
  );
  const limits = fc.record({
    maxTurns: fc.integer({ min: 1, max: 30 }),
    maxChars: fc.integer({ min: 1, max: 1200 }),
    trimTo: fc.constantFrom(0.3, 0.8, 1),
    notice: fc.constantFrom(undefined, "Dropped."),
  });
  const steps = fc.array(step, { maxLength: 25, size: "max" });
  const property = fc.asyncProperty(steps, limits, async (drawn, options) => {
    const call = windowInRun(options);
    for (const request of requestsOf([user("Go."), ...drawn.flat()])) {
      const { sent, meta } = await call(request, { tools });
      const calls = sent.flatMap(({ toolCalls = [] }) => toolCalls);
      const expectedIds = sent.flatMap(({ role, toolCalls = [] }) =>
        role === "tool" ? [] : [undefined, ...toolCalls.map(({ id }) => id)],
      );
      expect(sent[0].role).toBe("user");
      expect(sent.map(({ toolCallId }) => toolCallId)).toEqual(expectedIds);
      const chars = texts({ sent }).join("").length + calls.length * '{"n":0}'.length;
      if (meta.windowOverflow) expect((await trim(options, request)).meta.windowOverflow).toBe(true);
      else expect([sent.length <= options.maxTurns, chars <= options.maxChars]).toEqual([true, true]);
      expect(await trim(options, request, { tools })).toEqual({ sent, meta });
    }
  });
  return fc.assert(property, { seed: 1, numRuns: 300 });
});

test("in a run, a pin outlasts a provider's refusal, and no provider is told of `pinned`", async () => {
  const schema = z.object({});
  const provider = scriptedProvider(({ messages }) => {
    if (messages.length > 12) throw new ProviderError("Too long.", { code: "context_overflow" });
    const round = provider.requests.length;
    return round > 12 ? "Done." : { toolCalls: [{ name: round === 1 ? "load" : "work" }] };
  });
  const own = [
    tool({ name: "load", description: "", schema, pinned: true, execute: () => RULES }),
    tool({ name: "work", description: "", schema, execute: () => `${ids++}`.padEnd(200) }),
  ];
  const app = Thena.create(agent({ name: "Worker", provider, prompt: "Work.", tools: own, maxRounds: 20 }));
  await app.use(contextWindow({ maxCharsPerTool: 250 }));
  await app.use({
    name: "defersOnce",
    chat(inv, next) {
      if (provider.requests.length === 3) inv.tools = inv.tools.map((spec) => ({ ...spec, deferred: true }));
      return next();
    },
  });
  expect(await app.run({ prompt: "Go." })).toBe("Done.");
  expect(texts({ sent: provider.requests.at(-1)?.messages })).toContain(RULES);
  expect(provider.requests.filter(({ deferredTools }) => deferredTools)).toHaveLength(1);
  expect(JSON.stringify(provider.requests.map(({ tools, deferredTools }) => [tools, deferredTools]))).not.toContain(
    "pinned",
  );
});
