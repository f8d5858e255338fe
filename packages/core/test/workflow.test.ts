import { BudgetExceededError, loop, parallel, RunInterrupt, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { describe, expect, test } from "vitest";
import { expectLegal, expectPaired } from "#support/invariants";
import {
  agent,
  calls,
  collect,
  failure,
  gate,
  lines,
  never,
  results,
  says,
  setup,
  tick,
  toolOf,
  workflow,
} from "./kit.js";

const start = (steps, options = {}, flow = {}) => {
  const events = [];
  const app = Thena.create(workflow(steps, flow), { log: (event) => events.push(event) });
  return { events, handle: app.run({ prompt: "Go.", ...options }) };
};

test("an agent hears others' answers by name, and function steps, but no tool exchange of theirs", async () => {
  const Finder = agent("Finder", {
    provider: scriptedProvider([calls("t"), "found"]),
    tools: [toolOf("t", () => "x")],
  });
  const provider = scriptedProvider(["written"]);
  const { handle } = start([Finder, (ctx) => ctx.addMessage(`Use "${ctx.output}".`), agent("Writer", { provider })]);
  expect(await handle).toBe("written");
  expect(lines(provider.requests[0].messages.slice(1))).toEqual([
    "user: Go.",
    "user: [Finder] found",
    'user: Use "found".',
  ]);
});

test("a request never ends on an assistant message, nor has two in a row", async () => {
  const provider = scriptedProvider(() => "draft");
  await start([loop({ steps: [agent("Writer", { provider })], until: () => false, maxIterations: 3 })]).handle;
  expect(provider.requests[2].messages.map(({ role }) => role[0]).join("")).toBe("suauau");
});

test("a loop ends when until holds, or at its limit, and shared is new in each run", async () => {
  class Tally {
    n = 0;
  }
  const counts = (limit) => loop({ steps: [(ctx) => ++ctx.shared.n], until: (ctx) => ctx.output >= limit });
  const steps = [counts(2), counts(99)];
  for (const { handle, events } of [start(steps, {}, { state: Tally }), start(steps, {}, { state: Tally })]) {
    expect(await handle).toBe(12);
    expect(events.filter((event) => event.kind === "loop" && event.data).map((event) => ({ ...event.data }))).toEqual([
      { iterations: 2, exhausted: false },
      { iterations: 10, exhausted: true },
    ]);
  }
});

test("a tool can read state and shared, and cannot write them", async () => {
  class Shared {
    list = ["a"];
    #hidden = 1;
    peek() {
      return this.#hidden;
    }
  }
  const tools = [
    toolOf("read", (_args, { shared, state, addMessage }) => [
      shared.list,
      shared.peek(),
      state.history.length,
      addMessage,
    ]),
    toolOf("push", (_args, ctx) => ctx.shared.list.push("b")),
    toolOf("note", (_args, ctx) => ctx.state.memory.push("b")),
  ];
  const provider = scriptedProvider([calls("read", "push", "note"), "ok"]);
  const { handle } = start([agent("A", { provider, tools })], {}, { state: Shared });
  await handle;
  const refused = expect.stringMatching(/cannot change.*afterTool/);
  expect(results(handle).map(({ content }) => content)).toEqual(['[["a"],1,1,null]', refused, refused]);
});

describe("parallel", () => {
  test("branches start from one history, and are merged in the order declared with distinct ids", async () => {
    const quick = gate();
    const branch = (name, execute) => {
      const provider = scriptedProvider([{ toolCalls: [{ id: "same", name: "t" }] }, name]);
      return agent(name, { provider, tools: [toolOf("t", execute)] });
    };
    const { handle } = start([parallel([branch("slow", () => quick.opened.then(tick)), branch("quick", quick.open)])]);
    expect(await handle).toEqual(["slow", "quick"]);
    expect(handle.state.history.map((message) => message.agent?.[0] ?? "-").join("")).toBe("-sssqqq");
    expectLegal(handle.state.history);
  });

  test("one failure aborts the others at once", async () => {
    const hangs = scriptedProvider([never]);
    const error = new Error("boom");
    const { handle, events } = start([
      parallel([agent("A", { provider: hangs }), () => tick().then(() => Promise.reject(error))]),
    ]);
    expect(await failure(handle)).toBe(error);
    expect(hangs.requests[0].signal.aborted).toBe(true);
    expectPaired(events);
  });
});

describe("a nested run", () => {
  const nests = (Inner, options = {}) =>
    toolOf("ask", (_args, ctx) => ctx.runWorkflow(Inner, { prompt: "?", ...options }));

  test("has its own history, and the parent's plugins, run and budget; it hangs under its caller and does not stream", async () => {
    const inner = scriptedProvider(["secret plan"]);
    const runs = new Set();
    const plugins = [{ name: "p", chat: (inv, next) => runs.add(inv.run) && next() }];
    const tools = [nests(agent("Inner", { provider: inner }))];
    const { run, ends } = await setup({ turns: [calls("ask"), "done"], tools, plugins });
    const handle = run();
    expect(await collect(handle.textStream)).toEqual(["done"]);
    expect(lines(inner.requests[0].messages)).toEqual(["system: Work.", "user: ?"]);
    expect([runs.size, handle.usage.chatCalls, results(handle)[0].content]).toEqual([1, 3, "secret plan"]);
    expect(ends("agent")[0].parentId).toBe(ends("tool")[0].id);
  });

  test.each([
    [{}, { budget: { maxChatCalls: 1 } }, "maxChatCalls"],
    [{ maxRounds: 1 }, {}, "maxRounds"],
    [{ tools: [toolOf("t", never)] }, { budget: { maxDurationMs: 5 } }, "maxDurationMs"],
  ])("ends alone at its own limit, as an ordinary error (%#)", async (own, options, limit) => {
    const Inner = agent("Inner", {
      provider: scriptedProvider(() => calls("t")),
      tools: [toolOf("t", () => "")],
      ...own,
    });
    const error = await start([(ctx) => failure(ctx.runWorkflow(Inner, { prompt: "?", ...options }))]).handle;
    expect([error instanceof BudgetExceededError, error instanceof RunInterrupt, error.limit]).toEqual([
      true,
      false,
      limit,
    ]);
    expect(await (await setup({ turns: [calls("ask"), "went on"], tools: [nests(Inner, options)] })).run()).toBe(
      "went on",
    );
  });

  test("counts toward its own budget what was spent on its path before it began", async () => {
    const step = (ctx) => {
      ctx.run.spend({ chatCalls: 1 }, `${ctx.path}/Inner/chat:1`);
      return failure(ctx.runWorkflow(says("Inner", "hi"), { prompt: "?", budget: { maxChatCalls: 1 } }));
    };
    expect((await start([step]).handle).limit).toBe("maxChatCalls");
  });

  test("that nobody awaits is cut off with its step", async () => {
    const provider = scriptedProvider([never]);
    const { handle, events } = start([(ctx) => ctx.runWorkflow(agent("A", { provider }), { prompt: "?" }) && tick()]);
    await handle;
    expect(provider.requests[0].signal.aborted).toBe(true);
    expectPaired(events);
  });
});

test("paths are distinct, nest by slashes, and do not depend on timing", async () => {
  const pathsOf = async (order) => {
    const Echo = agent("a/b", { provider: scriptedProvider(({ messages }) => messages[1].content) });
    const fanOut = (ctx) => Promise.all(order.map((key) => ctx.runWorkflow(Echo, { prompt: key, key })));
    const twice = loop({ steps: [Echo], until: () => false, maxIterations: 2 });
    const paths = [];
    const app = Thena.create(workflow([parallel([twice, fanOut, Echo])]));
    await app.use({ name: "p", chat: (inv, next) => paths.push(`${inv.path} ${inv.messages[1].content}`) && next() });
    await app.run({ prompt: "Go." });
    return paths.sort();
  };
  expect(await pathsOf(["x", "y"])).toEqual([
    "Flow/parallel/a%2fb/chat:1 Go.",
    "Flow/parallel/fanOut/a%2fb@x/chat:1 x",
    "Flow/parallel/fanOut/a%2fb@y/chat:1 y",
    "Flow/parallel/loop/a%2fb#2/chat:1 Go.",
    "Flow/parallel/loop/a%2fb/chat:1 Go.",
  ]);
  expect(await pathsOf(["y", "x"])).toEqual(await pathsOf(["x", "y"]));
});

test("1,000 runs at once keep their histories, budgets and events apart", async () => {
  const echo = toolOf("echo", async ({ who }, ctx) => {
    if (ctx.data.n % 3) await tick();
    return `${who}/${ctx.data.n}`;
  });
  const turns = ({ messages }) =>
    messages.length < 6 ? calls(["echo", { who: messages[1].content }]) : messages.at(-1).content;
  const { app, events } = await setup({ turns, tools: [echo] });
  const handles = Array.from({ length: 1000 }, (_, n) =>
    app.run({ prompt: `p${n}`, runId: `r${n}`, data: { n }, budget: { maxToolCalls: n % 2 ? 2 : 1 } }),
  );
  const outcomes = await Promise.all(handles.map((handle) => handle.catch((error) => error.limit)));
  const byRun = new Map(handles.map(({ runId }) => [runId, []]));
  for (const event of events) byRun.get(event.runId).push(event);
  handles.forEach((handle, n) => {
    expect([outcomes[n], handle.usage.toolCalls]).toEqual(n % 2 ? [`p${n}/${n}`, 2] : ["maxToolCalls", 1]);
    expect(new Set(JSON.stringify([handle.state, byRun.get(`r${n}`)]).match(/"p\d+/g))).toEqual(new Set([`"p${n}`]));
    expectPaired(byRun.get(`r${n}`));
  });
  expect(new Set(events.map((event) => event.id)).size).toBe(events.length / 2);
});
