import { cache } from "@thenajs/cache";
import { contextWindow, ProviderError, parallel, Workflow } from "@thenajs/core";
import { checkPlugin } from "@thenajs/core/testing";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pagedResults, toolSearch } from "../src/index.js";
import { appOf, call, lastText, runWith, scripted, simpleTool } from "./harness.js";

const paged = () => pagedResults({ maxChars: 1000 });
const dump = (text) => [simpleTool("dump", "Dumps.", () => text)];
const fetched = call("dump", {}, "r1");
const read = (args) => call("read_result", { id: "r1", ...args });
const LONG = `${"x".repeat(5000)}Price (a.*b) [1]${"y".repeat(5000)}`;
const LONE_SURROGATE = /\p{Surrogate}/u;

/** A model that follows each note until there is none. */
const follow = (args) => (request) => {
  if (request.messages.at(-1).role !== "tool") return fetched;
  const next = lastText(request).match(/\{"id".*?\}/);
  if (args.query && request.messages.at(-1).toolName === "dump") return read(args);
  return next ? read({ ...JSON.parse(next[0]), ...args }) : "Done.";
};

test("it passes checkPlugin", () => checkPlugin(paged));

test("pages add up to the result, and no page or excerpt is too long or splits a surrogate pair", () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.constantFrom("😀", "😀", "a", "\n"), minLength: 1001, maxLength: 3000 }),
      async (text) => {
        const sent = async (args) =>
          (await runWith(follow(args), dump(text), [paged()])).requests.slice(1).map(lastText);
        const pages = await sent({});
        expect(pages.map((page) => page.slice(0, page.lastIndexOf("\n["))).join("")).toBe(text);
        for (const page of [...pages, ...(await sent({ query: "a" }))]) {
          expect(page.length).toBeLessThanOrEqual(1000);
          expect(page).not.toMatch(LONE_SURROGATE);
        }
      },
    ),
    { seed: 1, numRuns: 15 },
  ));

test("a result that fits is sent as it is, and the history keeps a long one whole", async () => {
  const fits = "x".repeat(1000);
  expect(lastText((await runWith([fetched, "Done."], dump(fits), [paged()])).requests[1])).toBe(fits);
  expect((await runWith([fetched, "Done."], dump(LONG), [paged()])).results[0]?.content).toBe(LONG);
});

test("a query is plain text in any case", async () => {
  const turns = [fetched, read({ query: "price (A.*b) [" }), read({ query: "x.*y" }), "Done."];
  const { results } = await runWith(turns, dump(LONG), [paged()]);
  expect(results[1]?.content).toMatch(/^\[From offset 4900\]\nx{100}Price/);
  expect(results[2]?.content).toContain("No match");
});

test("following a search's notes shows every match", async () => {
  const items = Array.from({ length: 60 }, (_, n) => `item<${n}>`);
  const text = items.map((item) => item.padEnd(300)).join("");
  const { results } = await runWith(follow({ query: "item" }), dump(text), [paged()]);
  expect(results.slice(1).flatMap(({ content }) => content.match(/item<\d+>/g))).toEqual(items);
});

test.each([
  [{ id: "other" }, "no result with that id"],
  [{ offset: 20_000 }, "past the end"],
  [{ offset: -1 }, "whole number"],
  [{ query: "q".repeat(201) }, "at most 200"],
  [{ offset: 5000, query: null }, "Price"],
])("bad arguments are repaired or explained (%#)", async (args, expected) => {
  const { results } = await runWith([fetched, read(args), "Done."], dump(LONG), [paged()]);
  expect(results[1]?.content).toContain(expected);
});

test("a later turn in another app reads a result that the window has dropped", async () => {
  const plugins = () => [paged(), contextWindow({ maxTurns: 1 })];
  const first = await runWith([fetched, "Done."], dump(LONG), plugins());
  const state = JSON.parse(JSON.stringify(first.state));
  const { requests } = await runWith([read({ offset: 5000 }), "Done."], dump(""), plugins(), { state });
  expect(lastText(requests[1])).toMatch(/^Price/);
});

test("a branch reads its own result, which neither a nested run nor a later agent can", async () => {
  const inner = scripted([read({}), "Done."], dump(""), "Inner");
  const delegate = simpleTool("delegate", "Delegates.", (_, ctx) => ctx.runWorkflow(inner.agent, { prompt: "Go." }));
  const left = scripted([fetched, call("delegate"), read({}), "Done."], [...dump(LONG), delegate], "Left");
  const right = scripted([fetched, read({}), "Done."], dump("z".repeat(2000)), "Right");
  const later = scripted([read({}), "Done."], dump(""), "Later");
  const steps = [parallel([left.agent, right.agent]), later.agent];
  const app = await appOf(Workflow({ name: "All", steps })(class {}), paged(), cache({ chat: false, tools: ["*"] }));
  await app.run({ prompt: "Go." });
  const texts = [left, right, inner, later].map(({ requests }) => lastText(requests.at(-1)).slice(0, 18));
  expect(texts).toEqual(["x".repeat(18), "z".repeat(18), "You have no result", "You have no result"]);
});

test("a long list of found tools is not paged", async () => {
  const many = Array.from({ length: 100 }, (_, n) => simpleTool(`report_number_${n}`, "Reports."));
  const turns = [call("search_tools", { query: "report" }), "Done."];
  const { requests } = await runWith(turns, many, [paged(), toolSearch({ limit: 100 })]);
  expect(requests[1]?.tools).toHaveLength(102);
});

test("a bad option and a wrong order are named", async () => {
  expect(() => pagedResults({ maxChars: 999 })).toThrow('"maxChars" must be a whole number of at least 1000');
  await expect(runWith([], [], [contextWindow(), paged()])).rejects.toThrow('before "contextWindow"');
});

test("a pinned tool's result is not paged, but its error is", async () => {
  const content = "x".repeat(3000);
  const outputs = [{ content }, { content, isError: true }];
  const load = { ...simpleTool("load", "Loads.", () => outputs.shift()), pinned: true };
  const { requests } = await runWith([call("load"), call("load"), "Done."], [load], [pagedResults({ maxChars: 1000 })]);
  const results = requests[2]?.messages.filter(({ role }) => role === "tool").map((result) => result.content);
  expect(results).toEqual([content, expect.stringContaining("read_result")]);
});

test("a pinned result is paged once the model has refused it as too long", async () => {
  const load = { ...simpleTool("load", "Loads.", () => LONG), pinned: true };
  const turns = [call("load", {}, "r1"), read({ query: "price" }), "Done."];
  function model({ messages }) {
    if (!messages.some(({ content }) => content.length > 1000)) return turns.shift();
    throw new ProviderError("Too long.", { code: "context_overflow" });
  }
  const { requests } = await runWith(model, [load], [paged()]);
  expect(requests.map(lastText)).toEqual([
    "Go.",
    LONG,
    expect.stringContaining("read_result"),
    expect.stringContaining("Price"),
  ]);
});
