import { contextWindow } from "@thenajs/context-window";
import { Agent, Thena, tool } from "@thenajs/core";
import { QUOTED_RESULTS, withToolResults } from "@thenajs/core/plugin";
import { expect, test } from "vitest";
import { z } from "zod";

const work = tool({ name: "work", description: "Works.", schema: z.object({}), execute: () => "x".repeat(500) });

/** An agent that calls `work` `rounds` times and then answers. It does the same in every run. */
function worker(name, rounds) {
  const requests = [];
  const chat = async ({ messages }) => {
    const done = requests.push(messages) % (rounds + 1) === 0;
    const toolCalls = [{ id: `call_${requests.length}`, name: "work", arguments: {} }];
    return {
      assistant: { role: "assistant", ...(done ? { content: `${name} is done.` } : { content: "", toolCalls }) },
    };
  };
  const provider = { name: "test", model: name, chat };
  return { requests, agent: Agent({ name, provider, prompt: "Work.", tools: [work] })(class {}) };
}

const appOf = (agent, options, config?) => Thena.create(agent, config).use(contextWindow(options));

test.each([
  ["as it is", (window) => window],
  ["as the chat of another plugin", (window) => ({ name: "contextWindow", chat: window })],
  ["spread into another plugin", (window) => ({ ...window })],
])("used %s, the window trims requests and is known by its name", async (_, pluginOf) => {
  const { agent, requests } = worker("Worker", 3);
  const app = await Thena.create(agent).use(pluginOf(contextWindow({ maxTurns: 3 })));
  const outer = { name: "outer", before: ["contextWindow"], chat: (_inv, next) => next() };
  await expect(app.use(outer)).rejects.toThrow('Plugin "outer" must come before "contextWindow"');
  await app.run({ prompt: "Go." });
  expect(requests.map((messages) => messages.length)).toEqual([2, 4, 4, 4]);
});

test("the task is in every request of a long tool loop, and the run's history stays whole", async () => {
  const { agent, requests } = worker("Worker", 40);
  const events = [];
  const app = await appOf(agent, { maxTurns: 6, maxCharsPerTool: 100 }, { log: (event) => events.push(event) });
  const run = app.run({ prompt: "The task." });
  await run;

  expect(requests.map((messages) => messages[1].content)).toEqual(Array(41).fill("The task."));
  expect(Math.max(...requests.map((messages) => messages.length))).toBe(6);
  expect(run.state.history.filter((message) => message.content.length === 500)).toHaveLength(40);
  expect(events.findLast((event) => event.kind === "chat").data).toMatchObject({
    windowDropped: 76,
    windowTruncated: 2,
  });
});

test("a summariser's calls are counted, and its summary lasts into the conversation's next run", async () => {
  const summarizer = worker("Summarizer", 0);
  const options = {
    maxTurns: 20,
    trimTo: 0.3,
    summarize: (_, inv) => inv.ctx.runWorkflow(summarizer.agent, { prompt: "Sum up." }),
  };
  const first = (await appOf(worker("Worker", 10).agent, options)).run({ prompt: "One." });
  await first;
  expect(first.usage.chatCalls).toBe(12);

  const next = worker("Worker", 0);
  const second = (await appOf(next.agent, options)).run({
    prompt: "Two.",
    state: JSON.parse(JSON.stringify(first.state)),
  });
  await second;
  const third = (await appOf(next.agent, options)).run({
    prompt: "Three.",
    state: JSON.parse(JSON.stringify(second.state)),
  });
  await third;
  expect([second.usage.chatCalls, third.usage.chatCalls]).toEqual([1, 1]);
  const said = next.requests[1].filter(({ role, toolCalls }) => role !== "tool" && !toolCalls);
  expect(said.map((message) => message.content)).toEqual([
    "Work.",
    "Summarizer is done.",
    "One.",
    "Worker is done.",
    "Two.",
    "Worker is done.",
    "Three.",
  ]);
});

test("a summariser that outgrows the window is trimmed, not summarised", async () => {
  const summarizer = worker("Summarizer", 5);
  const app = await appOf(worker("Worker", 2).agent, {
    maxTurns: 4,
    summarize: (_, inv) => inv.ctx.runWorkflow(summarizer.agent, { prompt: "Sum up." }),
  });
  expect(await app.run({ prompt: "Go." })).toBe("Worker is done.");
  expect(summarizer.requests.map((messages) => messages.length)).toEqual([2, 4, 4, 4, 4, 4]);
});

test("withToolResults finds the results that a plugin's own message quotes under QUOTED_RESULTS", () => {
  const results = [{ role: "tool", content: "sunny" }];
  const message = { role: "user" as const, content: "Weather: sunny.", [QUOTED_RESULTS]: () => results };
  expect(withToolResults(message, ({ content }) => content.toUpperCase()).content).toBe("Weather: SUNNY.");
});
