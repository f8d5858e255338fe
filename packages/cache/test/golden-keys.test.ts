// The expected keys were computed by commit 69bfd14. If one changes, users' stored entries all become misses.
import { cache } from "@thenajs/cache";
import { chatInvocation } from "@thenajs/core/testing";
import { expect, test } from "vitest";
import { model, parameters, says, schema, searchCall } from "./fakes.js";

const exchange = (n) => [
  { role: "assistant", content: "", toolCalls: [{ id: `id${n}`, name: "search", arguments: { query: `é ${n}` } }] },
  { role: "tool", toolCallId: `id${n}`, content: "Found 🦉." },
];

/** The keys that a cache with these options writes while `use` calls it. */
async function keysOf(options, use) {
  const store = new Map();
  await use(cache({ store, tools: ["search"], ...options }));
  return [...store.keys()];
}

const chatKeys = (request, options = {}) => {
  const inv = { provider: model(), messages: [{ role: "user", content: "Hi." }], tools: [], sampling: {}, ...request };
  return keysOf(options, (plugin) => plugin.chat(Object.assign(chatInvocation({}), inv), async () => says("{}")));
};

const toolKeys = (args, options = {}) =>
  keysOf(options, (plugin) => plugin.tool(searchCall(args), async () => ({ content: "Found." })));

test("a model call with every setting keeps its key", async () => {
  const request = {
    provider: { ...model(), fingerprint: "local" },
    tools: [{ name: "search", description: "Searches.", parameters }],
    sampling: { temperature: 0.5, stop: ["END"] },
    output: schema,
  };
  expect(await chatKeys(request, { scope: () => "acme" })).toEqual([
    "thena:chat:zcWPWeUxUZaWN1R-GMOqFEqiyyubrOTN7AOlf7_Rh5s",
  ]);
});

test("a conversation of several blocks keeps its key", async () => {
  const messages = [{ role: "user", content: "Hi." }, ...Array.from({ length: 40 }, (_, n) => exchange(n)).flat()];
  expect(await chatKeys({ messages })).toEqual(["thena:chat:cDa7gz617R5K8TSpQo1UimWwJneVoUW86zkctrl0MjI"]);
});

test("a tool call keeps its key", async () => {
  expect(await toolKeys({ query: "owls" })).toEqual(["thena:tool:QOrBkYbzE-djhpx9xgkiEDPJMm_kc-dOOmzW8KN7HEA"]);
});

test("a tool call with nested arguments and a named scope keeps its key", async () => {
  const args = { query: "é🦉", filter: { b: [1.5, null, true], "a b": {}, a: undefined } };
  expect(await toolKeys(args, { scope: () => "acme" })).toEqual([
    "thena:tool:PA1JwY_2OP6aStk2PnrCsRXZ14vcQLc4SccO8usbTa0",
  ]);
});
