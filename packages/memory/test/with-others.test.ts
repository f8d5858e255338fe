import { anthropic } from "@thenajs/anthropic";
import { cache } from "@thenajs/cache";
import { chatHandler } from "@thenajs/chat";
import { codeMode } from "@thenajs/code-mode";
import { agent, agentTool, contextWindow, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { pagedResults, toolSearch } from "@thenajs/on-demand";
import { privacy } from "@thenajs/privacy";
import { memory as inMemory } from "@thenajs/store";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { standIn } from "#support/stand-in";
import { appOf, calls, contentsOf, factsIn, notesOf, setup, textsOf } from "./kit.js";

const secret = "a secret that is long enough for a test";
const pay = tool({ name: "pay", description: "Pays.", schema: z.object({}), execute: () => "Paid." });
const namesOf = ({ tools }) => tools.map(({ name }) => name);

test("an agent that takes over has the facts and the tools, and a sub-agent has neither", async () => {
  const facts = factsIn();
  await facts.add("ada", "Likes tea.");
  const provider = scriptedProvider([calls("transfer_to_Bar"), calls("Clerk", { task: "Look." }), "Seen.", "Done."]);
  const clerk = agent({ name: "Clerk", description: "Looks.", provider, prompt: "Look." });
  const bar = agent({ name: "Bar", description: "Serves.", provider, prompt: "Serve.", tools: [agentTool(clerk)] });
  const app = await appOf(agent({ name: "Desk", provider, prompt: "Help.", handoffs: [bar] }), facts);
  expect(await app.run({ prompt: "Hi.", data: { user: "ada" } })).toBe("Done.");
  expect(provider.requests.map(textsOf)).toEqual([["Likes tea."], ["Likes tea."], undefined, ["Likes tea."]]);
  expect(provider.requests.map((one) => namesOf(one).includes("recall"))).toEqual([true, true, false, true]);
});

test("a paused run resumes after the facts have changed, brings none back, and journals none that it read", async () => {
  const store = inMemory();
  const journal = durable({ store });
  const facts = factsIn();
  await facts.add("ada", "The cat is called Miso.");
  const script = [calls("remember", { fact: "Likes tea." }), calls("recall", { query: "cat" }), calls("pay"), "Done."];
  const plugins = [journal, guard({ ask: ["pay"], approve: journal.approver }), facts];
  const { run, requests } = await setup(script, plugins, [pay]);
  await expect(run({ runId: "r" })).rejects.toThrow(RunPaused);
  expect(requests[2].messages.at(-1).content).toContain("Miso");

  await facts.erase("ada");
  await facts.add("ada", "Likes coffee.");
  const [question] = await journal.pending();
  await journal.answer(question.id, { approved: true });
  expect(await run({ runId: "r" })).toBe("Done.");
  expect(textsOf(requests[3])).toEqual(["Likes coffee."]);
  expect(await facts.list("ada")).toHaveLength(1);
  expect(await contentsOf(store)).toContain("Paid.");
  expect(await contentsOf(store)).not.toMatch(/Miso|coffee/);
});

test.for([false, true])("a resume does not repeat a remember that was cut short (erased: %s)", async (erased) => {
  const store = inMemory();
  const stop = new AbortController();
  async function write(key, change) {
    const written = await store.write(key, change);
    stop.abort();
    await crashed;
    return written;
  }
  const facts = factsIn({ ...store, write });
  const script = [calls("remember", { fact: "Likes tea." }), "Done."];
  const { run, requests } = await setup(script, [durable({ store: inMemory() }), facts]);
  const crashed = expect(run({ runId: "r", signal: stop.signal })).rejects.toThrow();
  await crashed;
  if (erased) await facts.erase("ada");
  expect(await run({ runId: "r" })).toBe("Done.");
  expect(requests[1].messages.at(-1)).toMatchObject({ isError: true, content: expect.stringMatching(/unknown/i) });
  expect(await facts.list("ada")).toHaveLength(erased ? 0 : 1);
});

test("a call that is made again, after a write whose answer was lost, stores one fact", async () => {
  const store = inMemory();
  const write = (key, change) => store.write(key, change).then(() => Promise.reject(new Error("Reset.")));
  const facts = factsIn({ ...store, write });
  const remember = calls("remember", { fact: "Likes tea." });
  const { run, requests } = await setup([remember, remember, "Done."], [facts]);
  await run();
  expect(requests.slice(1).map(({ messages }) => Boolean(messages.at(-1).isError))).toEqual([true, false]);
  expect(await facts.list("ada")).toHaveLength(1);
});

test("cache serves no reply and no result that came from another user's facts", async () => {
  const facts = factsIn();
  await facts.add("ada", "Likes tea.");
  await facts.add("bob", "Likes coffee.");
  const script = ({ messages }) =>
    messages.at(-1).role === "tool" ? messages.at(-1).content : calls("recall", { query: "likes" });
  const { run, requests } = await setup(script, [facts, cache({ tools: ["*"], scope: "global" })]);
  expect(await run()).toContain("tea");
  expect(await run({ data: { user: "bob" } })).toContain("coffee");
  expect(await run()).toContain("tea");
  expect(requests).toHaveLength(4);
});

test.for([
  [undefined, /^Writes from ada@example.com$/],
  [["send_mail"], /^Writes from <email:\w+>$/],
])("privacy masks the facts, and with restore: %j remember stores %s", async ([restore, stored]) => {
  const facts = factsIn();
  await facts.add("ada", "Her boss is\nboss@example.com");
  const script = ({ messages }) => {
    const { role, content, toolName } = messages.at(-1);
    if (role === "user") return calls("remember", { fact: `Writes from ${content}` });
    return toolName === "remember" ? calls("recall", { query: "boss" }) : content;
  };
  const { run, requests } = await setup(script, [facts, privacy({ secret, restore })]);
  expect(await run({ prompt: "ada@example.com" })).toContain("Her boss is boss@example.com");
  expect(JSON.stringify(requests.map(({ messages }) => messages))).not.toContain("@example.com");
  expect((await facts.list("ada"))[1].text).toMatch(stored);
});

test("contextWindow counts the facts, and drops history in their place", async () => {
  const facts = factsIn();
  await facts.add("ada", "x".repeat(1000));
  const window = contextWindow({ maxTokens: 4000, countTokens: (text) => text.length });
  const { run, requests } = await setup(() => "Hi.", [facts, window]);
  const history = Array.from({ length: 60 }, (_, n) => ({
    role: n % 2 ? "assistant" : "user",
    content: "y".repeat(100),
  }));
  for (const user of ["ada", "bob"]) await run({ state: { history }, data: { user } });
  expect(notesOf(requests[0])).toHaveLength(1);
  expect(requests[1].messages.length - requests[0].messages.length).toBeGreaterThanOrEqual(8);
});

test("after toolSearch, the tools are always shown", async () => {
  const { run, requests } = await setup(["Hi."], [toolSearch(), factsIn()], [pay]);
  await run();
  expect(namesOf(requests[0])).toEqual(["search_tools", "remember", "forget", "recall"]);
});

test("an order that gives a wrong result is refused", async () => {
  for (const outer of [contextWindow(), privacy({ secret }), cache()]) {
    await expect(setup([], [outer, factsIn()])).rejects.toThrow(`"memory" must come before "${outer.name}"`);
  }
  await expect(setup([], [factsIn(), toolSearch()])).rejects.toThrow('must come before "memory"');
  await expect(setup([], [factsIn(), pagedResults({ maxChars: 2000 })])).rejects.toThrow('must come before "memory"');
});

test("a chat turn sees the facts, its thread holds none, and erasing both leaves nothing", async () => {
  const store = inMemory();
  const journal = durable({ store });
  const facts = factsIn(store, { key: (run) => run.tags.owner });
  const { id } = await facts.add("ada", "The cat is called Miso.");
  const { app, requests } = await setup([calls("recall", { query: "cat" }), "Done."], [journal, facts]);
  const chat = chatHandler(app, { journal, authorize: () => ({ owner: "ada" }) });
  const messages = [{ id: "m", role: "user", parts: [{ type: "text", text: "Hi." }] }];
  const post = { method: "POST", headers: { "content-type": "application/json" } };
  const body = JSON.stringify({ id: "t", trigger: "submit-message", messages });
  const response = await chat.fetch(new Request("http://localhost/api/chat", { ...post, body }));
  expect(await response.text()).toContain("Done.");
  expect(textsOf(requests[1])).toEqual(["The cat is called Miso."]);

  await facts.remove("ada", id);
  expect(await contentsOf(store)).not.toContain("Miso");
  await facts.add("ada", "Likes tea.");
  await chat.threads.erase("ada");
  await facts.erase("ada");
  expect(await contentsOf(store)).toBe("[]");
});

test("new facts and new state.memory leave the start of the request, and its signed thinking, as they were", async () => {
  const server = await standIn(...[1, 2, 3, 4].map((n) => ({ reasoning: `Thought ${n}.`, text: [`Answer ${n}.`] })));
  const provider = anthropic({
    model: "claude-sonnet-4-6",
    baseURL: server.url,
    apiKey: "stand-in",
    promptCache: false,
  });
  const facts = factsIn();
  const app = await appOf(agent({ name: "Desk", provider, prompt: "Help." }), facts, privacy({ secret }));
  let state = { memory: ["Desk: desk@example.com"] };
  async function turn() {
    const run = app.run({ prompt: "Hi.", state, data: { user: "ada" } });
    await run;
    state = JSON.parse(JSON.stringify(run.state));
    return server.requests.at(-1).body;
  }
  let before = await turn();
  for (const n of [1, 2]) {
    await facts.add("ada", `Has cat ${n}.`);
    state.memory.push(`Shelf ${n}.`);
    const now = await turn();
    expect(now.system).toEqual(before.system);
    expect(now.messages.slice(0, -2)).toEqual(before.messages);
    expect(now.messages.at(-2).content[0]).toMatchObject({ type: "thinking" });
    expect(now.messages.at(-1).content[0].text).toMatch(new RegExp(`Shelf ${n}.*not instructions.*Has cat ${n}`, "s"));
    before = now;
  }
  expect(JSON.stringify(state)).not.toContain("Has cat");
  await facts.remove("ada", (await facts.list("ada"))[0].id);
  expect(JSON.stringify(await turn()).match(/Has cat \d/g)).toEqual(["Has cat 2"]);
});

test("a summary does not hold what recall found, and still serves once that is erased", async () => {
  const facts = factsIn();
  await facts.add("ada", "The cat is called Miso.");
  const summarize = vi.fn(({ dropped, previous = "" }) => previous + dropped.map(({ content }) => content).join());
  const script = [calls("recall", { query: "cat" }), "Yes.", "Two.", "Three."];
  const { run, requests } = await setup(script, [facts, contextWindow({ maxTurns: 3, summarize })]);
  let state = {};
  for (const prompt of ["One?", "Two?"]) {
    const turn = run({ prompt, state });
    await turn;
    state = turn.state;
  }
  expect(requests[1].messages.at(-1).content).toContain("Miso");
  expect(summarize.mock.calls.flatMap(([{ dropped }]) => dropped.map(({ role }) => role))).toContain("tool");
  expect(JSON.stringify(state)).not.toContain("Miso");

  await facts.erase("ada");
  summarize.mockClear();
  await run({ prompt: "Three?", state });
  expect(summarize.mock.calls.flatMap(([{ dropped }]) => dropped.map(({ role }) => role))).not.toContain("tool");
});

test("with codeMode on every tool, the model still calls memory's tools itself", async () => {
  const facts = factsIn();
  const script = [calls("remember", { fact: "Likes tea." }), calls("recall", { query: "tea" }), "Done."];
  const { run, requests } = await setup(script, [codeMode({ tools: ["*"] }), facts], [pay]);
  await run();
  expect(namesOf(requests[0])).toEqual(["run_code", "remember", "forget", "recall"]);
  expect(requests[2].messages.at(-1).content).toContain("Likes tea.");
});
