import { cache } from "@thenajs/cache";
import { chatInvocation } from "@thenajs/core/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { calls, model } from "./fakes.js";

async function isHit(plugin, request) {
  let hit = true;
  await plugin.chat(Object.assign(chatInvocation({}), request), async () => {
    hit = false;
    return calls({ id: "a", name: "search", arguments: {} });
  });
  return hit;
}

async function share(first, second) {
  const plugin = cache();
  await isHit(plugin, { ...base, ...first });
  return isHit(plugin, { ...base, ...second });
}

const user = (content, rest = {}) => ({ role: "user", content, ...rest });
const asks = (...ids) => ({
  role: "assistant",
  content: "",
  toolCalls: ids.map((id, n) => ({ id, name: "search", arguments: { n } })),
});
const result = (toolCallId, content, rest = {}) => ({ role: "tool", toolCallId, content, ...rest });

const spec = { name: "search", description: "Searches.", parameters: { type: "object" } };
const base = { provider: model(), messages: [user("Hi.")], tools: [spec], sampling: { temperature: 0, seed: 1 } };

test.each([
  ["temperature", { sampling: { temperature: 1, seed: 1 } }],
  ["model", { provider: { ...model(), model: "two" } }],
  ["provider", { provider: { ...model(), name: "other" } }],
  ["fingerprint", { provider: { ...model(), fingerprint: "other" } }],
  ["tool list", { tools: [] }],
  ["tool description", { tools: [{ ...spec, description: "Finds." }] }],
  ["tool schema", { tools: [{ ...spec, parameters: { type: "object", required: [] } }] }],
  ["output schema", { output: z.object({}) }],
  ["role", { messages: [{ role: "system", content: "Hi." }] }],
  ["attachment", { messages: [user("Hi.", { attachments: [{ mediaType: "image/png", data: "AA==" }] })] }],
  ["split into messages", { messages: [user("H"), user("i.")] }],
])("another %s is a miss", async (_, change) => {
  expect(await share(change, change)).toBe(true);
  expect(await share({}, change)).toBe(false);
});

test("the order of keys and undefined fields do not count", async () => {
  const messages = [{ content: "Hi.", role: "user", agent: undefined }];
  expect(await share({}, { messages, sampling: { seed: 1, topP: undefined, temperature: 0 } })).toBe(true);
});

test("call ids do not count, but which result answers which call does", async () => {
  const messages = [asks("a", "b"), result("a", "1"), result("b", "2")];
  expect(await share({ messages }, { messages: [asks("x", "y"), result("x", "1"), result("y", "2")] })).toBe(true);
  expect(await share({ messages }, { messages: [asks("a", "b"), result("b", "1"), result("a", "2")] })).toBe(false);
});

test("lone surrogates are told apart", async () => {
  expect(await share({ messages: [user("\ud800")] }, { messages: [user("\ud801")] })).toBe(false);
});

test("a request that is not plain JSON is not cached", async () => {
  const cycle = {};
  Object.assign(cycle, { cycle, again: cycle });
  for (const providerData of [new Map(), cycle, 1n]) {
    const messages = [user("Hi.", { providerData })];
    expect(await share({ messages }, { messages })).toBe(false);
  }
});

test.each([
  ["not frozen", (message) => message],
  ["frozen only on the outside", Object.freeze],
])("a message that is %s is read again on each call", async (_, freeze) => {
  const plugin = cache();
  const providerData = { n: 1 };
  const messages = [
    freeze(user("Hi.", { providerData })),
    ...Array.from({ length: 99 }, () => Object.freeze(user("More."))),
  ];
  await isHit(plugin, { ...base, messages });
  providerData.n++;
  expect(await isHit(plugin, { ...base, messages })).toBe(false);
  expect(await isHit(plugin, { ...base, messages })).toBe(true);
});

test("however a window slides over a long history, exactly the equal requests hit", () => {
  const frozen = (value) =>
    typeof value === "object" && Object.values(value).map(frozen) ? Object.freeze(value) : value;
  const exchangesOf = (prefix) =>
    Array.from({ length: 90 }, (_, n) => frozen([asks(prefix + n), result(prefix + n, n % 40 ? "same" : "rare")]));
  const conversations = [exchangesOf("a"), exchangesOf("b")];
  const view = fc.record({
    conversation: fc.constantFrom(...conversations),
    from: fc.nat(6),
    to: fc.integer({ min: 84, max: 90 }),
    without: fc.constantFrom(-1, 20, 21, 40, 50),
  });
  const property = fc.asyncProperty(fc.array(view, { minLength: 40 }), async (views) => {
    const [plugin, seen] = [cache(), new Set()];
    for (const { conversation, from, to, without } of views) {
      const messages = conversation.filter((_, at) => at >= from && at < to && at !== without).flat();
      const said = messages.map((message) => message.content).join();
      expect(await isHit(plugin, { ...base, messages })).toBe(seen.has(said));
      seen.add(said);
    }
  });
  return fc.assert(property, { seed: 1, numRuns: 20 });
});
