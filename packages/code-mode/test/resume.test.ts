import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chatHandler } from "@thenajs/chat";
import { agent, agentTool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { privacy } from "@thenajs/privacy";
import { timeout } from "@thenajs/resilience";
import { memory } from "@thenajs/store";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { gate } from "#support/gate";
import { tempDir } from "#support/stores";
import { script, shop, toolOf } from "./shop.js";

/** A shop whose `pay` waits for approval. */
async function asking(code: string, { ask = ["pay"], store = memory(), ...options } = {}) {
  const journal = durable({ store });
  const made = await shop(code, { before: [journal, guard({ ask, approve: journal.approver })], ...options });
  onTestFinished(() => made.app.dispose());
  async function pause() {
    const error = await made.run().then(expect.unreachable, (error) => error);
    expect(error).toBeInstanceOf(RunPaused);
    return error.questions;
  }
  const approve = (questions) => Promise.all(questions.map(({ id }) => journal.answer(id, true)));
  return { ...made, journal, pause, approve };
}

test("the approvals of all chains are asked in one pause, and no catch sees it", async () => {
  const slow = toolOf("slow", ({ n }) => sleep(n * 20, n));
  const code = `return Promise.all([0, 1, 2].map(async (n) => {
    await tools.slow({ n });
    return tools.pay({ n }).catch((error) => error.denied && "denied");
  }))`;
  const { run, pause, journal, paid, provider } = await asking(code, { tools: [slow] });
  const questions = await pause();
  expect(questions.map(({ args }) => args.n)).toEqual([0, 1, 2]);
  for (const { id, args } of questions) await journal.answer(id, args.n !== 1);
  expect(await run()).toMatch(/^\["paid 0","denied","paid 2"\]/);
  expect(paid.map(({ n }) => n).sort()).toEqual([0, 2]);
  expect(provider.requests).toHaveLength(2);
  const { calls } = await journal.inspect("job");
  expect(calls.filter(({ name }) => name === "pay")).toMatchObject(
    ["done", "denied", "done"].map((outcome, n) => ({ outcome, written: { n }, isNested: true })),
  );
});

test("an approved chain goes on while another still waits", async () => {
  const code = "await Promise.all([1, 2].map(async (n) => { await tools.pay({ n }); await tools.pay({ n: n * 10 }) }))";
  const { pause, approve, paid } = await asking(code);
  await approve((await pause()).slice(1));
  expect((await pause()).map(({ args }) => args.n)).toEqual([1, 20]);
  expect(paid).toEqual([{ n: 2 }]);
});

test("equal calls are told apart, and the clock and random numbers repeat", async () => {
  const code = `const made = { at: Date.now(), day: new Date().getTime(), dice: Math.random() };
    await tools.pay(made); await tools.pay(made); return made`;
  const { run, pause, approve, paid } = await asking(code);
  const before = Date.now();
  for (let pauses = 0; pauses < 2; pauses++) await approve(await pause());
  const made = JSON.parse(await run());
  expect(paid).toEqual([made, made]);
  expect(made.at).toBeGreaterThanOrEqual(before);
  expect(JSON.parse(await (await shop(code)).run()).dice).not.toBe(made.dice);
});

test("a sub-agent in a script can wait too", async () => {
  const refund = vi.fn(() => "refunded");
  const provider = scriptedProvider([{ toolCalls: [{ name: "refund" }] }, "Refunded."]);
  const clerk = agent({ name: "Clerk", provider, prompt: "Help.", tools: [toolOf("refund", refund)] });
  const code = "return Promise.all([tools.Clerk({ task: 'Refund.' }), tools.pay({ n: 1 })])";
  const { run, pause, approve } = await asking(code, {
    ask: ["pay", "refund"],
    tools: [agentTool(clerk)],
    options: { tools: ["Clerk", "pay"] },
  });
  await approve(await pause());
  expect(await run()).toBe('["Refunded.","paid 1"]');
  expect(refund).toHaveBeenCalledOnce();
});

test("an invalid call that ended before a slow one does so on a resume too", async () => {
  const tools = [
    toolOf("slow", () => sleep(500)),
    toolOf("strict", () => "", { schema: z.object({ id: z.string() }) }),
  ];
  const code = `const order = [];
    const ended = (name) => tools[name]().catch(() => {}).then(() => order.push(name));
    await Promise.all([ended("slow"), ended("look").then(() => ended("strict"))]);
    return tools.pay({ n: order.join() })`;
  const { run, pause, approve } = await asking(code, { tools });
  const questions = await pause();
  await approve(questions);
  expect(await run()).toContain(`paid ${questions[0].args.n}`);
});

test("what each call wrote to memory outlives a pause, also if the agent has an afterTool hook", async () => {
  const tools = [toolOf("note", ({ n }, ctx) => ctx.run.state.memory.push(`fact ${n}`))];
  const code = "await tools.note({ n: 1 }); await tools.note({ n: 2 }); await tools.pay({})";
  const { run, pause, approve } = await asking(code, { tools, hooks: { afterTool() {} } });
  await approve(await pause());
  const handle = run();
  await handle;
  expect(handle.state.memory).toEqual(["fact 1", "fact 2"]);
});

test("a guard counts a resumed script once, and keeps nothing of it", async () => {
  const journal = durable({ store: memory() });
  const rules = guard({ limits: { run_code: 1 }, maxRepeats: 2, ask: ["pay"], approve: journal.approver });
  const code = "await Promise.all(Array.from({ length: 10 }, (_, n) => tools.look({ n }))); return tools.pay({ n: 1 })";
  const { run } = await shop(code, { before: [journal, rules] });
  await expect(run()).rejects.toThrow(RunPaused);
  await journal.answer((await journal.pending())[0].id, true);
  const handle = run();
  expect(await handle).toBe("paid 1");
  expect(JSON.stringify(handle.state.notes)).not.toContain("tool:");
});

test("what afterTool kept of a finished script's calls is there again after a later pause", async () => {
  const provider = scriptedProvider([
    script(`for (const n of [1, 2, 1]) await tools.look(JSON.parse('{"__proto__":{},"n":' + n + "}"))`),
    script("await tools.pay({ n: 1 }); return tools.sources()"),
    "Done.",
  ]);
  const hooks = {
    afterTool({ name, args }, ctx) {
      if (name !== "look") return;
      ctx.shared.sources = [...(ctx.shared.sources ?? []), args.n];
      ctx.addMessage(`Saw ${args.n}.`);
    },
  };
  const tools = [toolOf("sources", (_, ctx) => ctx.shared.sources)];
  const { run, pause, approve } = await asking("", { provider, hooks, tools });
  await approve(await pause());
  const handle = run();
  await handle;
  const texts = handle.state.history.map(({ content }) => content);
  expect(texts).toContain("[1,2,1]");
  expect(texts.join().match(/Saw \d/g)).toEqual(["Saw 1", "Saw 2", "Saw 1"]);
  expect(handle.usage.toolCalls).toBe(7);
});

test.each([
  ["with", { afterTool: ({ name }, ctx) => ctx.addMessage(`Saw ${name}.`) }, 6],
  ["without", {}, 4],
])("what was added during a finished script is the same after a later pause, %s afterTool", async (_, hooks, count) => {
  const announcing = {
    name: "announcing",
    async tool({ name, ctx }, next) {
      ctx.addMessage(`Calling ${name}.`);
      const output = await next();
      ctx.addMessage(`Called ${name}.`);
      return output;
    },
  };
  const provider = scriptedProvider([script("await tools.look({ n: 1 })"), script("await tools.pay({})"), "Done."]);
  const { run, pause, approve } = await asking("", { provider, hooks, after: [announcing] });
  await approve(await pause());
  await run();
  const [, before, after] = provider.requests.map(({ messages }) => messages.map(({ content }) => content));
  expect(before.filter((text) => /^(Call|Saw)/.test(text))).toHaveLength(count);
  expect(after.slice(0, before.length)).toEqual(before);
});

test("what afterTool kept of a script's calls is there again when a cassette replays the script", async () => {
  const file = join(tempDir(), "cassette.json");
  async function sourcesIn(mode) {
    let sources: number[] = [];
    function afterTool({ name, args }, ctx) {
      if (name === "pay") ctx.shared.sources = [...(ctx.shared.sources ?? []), args.n];
      sources = ctx.shared.sources;
    }
    const code = "for (const n of [1, 2, 1]) await tools.pay({ n })";
    const { run, paid } = await shop(code, { before: [cassette({ file, mode })], hooks: { afterTool } });
    await run();
    return { sources, paid: paid.length };
  }
  expect(await sourcesIn("record")).toEqual({ sources: [1, 2, 1], paid: 3 });
  expect(await sourcesIn("replay")).toEqual({ sources: [1, 2, 1], paid: 0 });
});

test("what afterTool writes to memory for two scripts of one reply is there once after several pauses", async () => {
  const first = [
    "await Promise.allSettled([tools.pay({ n: 1 }), tools.pay({ n: 2 }), tools.fail()])",
    "await tools.look()",
  ];
  const provider = scriptedProvider([
    { toolCalls: first.flatMap((code) => script(code).toolCalls) },
    script("await tools.pay({ n: 3 })"),
    "Done.",
  ]);
  const hooks = { afterTool: ({ name }, ctx) => sleep(3).then(() => void ctx.run.state.memory.push(name)) };
  const { run, pause, approve } = await asking("", { provider, hooks });
  for (let pauses = 0; pauses < 2; pauses++) await approve(await pause());
  const handle = run();
  await handle;
  expect(handle.state.memory.toSorted().join()).toBe("fail,look,pay,pay,pay,run_code,run_code,run_code");
});

test("check() replays a paused script, and makes no call", async () => {
  const { app, pause, approve, journal, paid } = await asking("await tools.pay(await tools.look({ n: 1 }))");
  await approve(await pause());
  expect((await journal.check(app)).refused).toEqual([]);
  expect(paid).toEqual([]);
});

test("a script that is timed out takes its questions back, and a later pause is without them", async () => {
  const tools = [toolOf("hang", () => new Promise(() => {}))];
  await (await shop("")).run(); // Starts a thread, which could take longer than the time limit.
  const code = "await Promise.all([tools.pay({ n: 1 }), tools.hang()])";
  const { run, journal } = await asking(code, { tools, after: [timeout({ toolMs: 2000 })] });
  expect(await run()).toContain("timed out");
  expect(await journal.pending()).toEqual([]);
});

describe("a script that takes another way on resume", () => {
  /** The hook gives the script another result after the pause. */
  async function diverging(otherWay: string) {
    let due = "first";
    const hooks = { afterTool: ({ name }) => (name === "look" ? due : undefined) };
    const code = `if ((await tools.look({ n: 1 })) !== "first") { ${otherWay} }
      await tools.pay({ n: 1 }); await tools.pay({ n: 2, ask: true })`;
    const made = await asking(code, { hooks, ask: [{ tool: "pay", when: ({ args }) => args.ask }] });
    await made.approve(await made.pause());
    due = "second";
    return made;
  }
  const TOLD = /took another way.*\nBefore that, it had made these calls:\n- pay\({"n":1}\) was made.$/;

  test("and returns early tells the model what it had done", async () => {
    const { run } = await diverging("return 'Nothing was paid.'");
    expect(await run()).toMatch(TOLD);
  });

  test("and calls something else fails before that call, and the run goes on", async () => {
    const { run, paid, journal } = await diverging("await tools.pay({ n: 3 })");
    // The replay gives a script half a minute to come back to its way.
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const timeouts = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => void vi.useRealTimers());
    const result = run();
    while (!timeouts.mock.calls.some(([, ms]) => ms === 30_000)) await sleep(200);
    await sleep(500);
    await vi.advanceTimersByTimeAsync(30_000);
    expect(await result).toMatch(TOLD);
    expect(paid).toEqual([{ n: 1 }]);
    expect((await journal.inspect("job")).status).toBe("done");
  });
});

test("with privacy a script sees only placeholders, and tools get real values, also after a resume", async () => {
  const [ann, bob, phone] = ["ann@example.com", "bob@example.com", 4155552671];
  const secret = "a secret that is long enough for any check";
  const hidden = privacy({ secret }).redact(ann);
  const logged = [];
  const tools = [toolOf("owner", () => ({ mail: bob, phone })), toolOf("log", (args) => logged.push(args))];
  const code = `const owner = await tools.owner();
    await tools.pay({ to: "${hidden}" });
    await tools.pay({ to: owner.mail });
    await tools.log(owner);
    return [owner.mail, [..."${hidden}" + owner.mail + owner.phone].join(" ")]`;
  const after = [privacy({ secret, restore: ["pay", "run_code"] })];
  const { app, journal, paid, provider } = await asking(code, { tools, after });
  const run = () => app.run({ prompt: `Pay ${ann}.`, runId: "job" });
  for (let pauses = 0; pauses < 2; pauses++) {
    await expect(run()).rejects.toThrow(RunPaused);
    await journal.answer((await journal.pending())[0].id, true);
  }
  expect(JSON.parse(await run())[0]).toBe(bob);
  expect(paid).toEqual([{ to: ann }, { to: bob }]);
  expect(JSON.stringify([provider.requests, logged]).replaceAll(" ", "")).not.toMatch(/example\.com|4155552671/);
});

describe("in a chat turn", () => {
  async function chat(code: string, options = {}) {
    const made = await asking(code, options);
    const handler = chatHandler(made.app, { journal: made.journal, authorize: () => ({ owner: "ann" }) });
    const headers = { "content-type": "application/json" };
    const post = (path, body) =>
      handler.fetch(
        new Request(`http://localhost/api/chat${path}`, { method: "POST", headers, body: JSON.stringify(body) }),
      );
    const say = async (text) =>
      (await post("", { id: "t", messages: [{ id: text, role: "user", parts: [{ type: "text", text }] }] })).text();
    return { ...made, post, say, lastMessage: async () => (await handler.threads.get("ann", "t")).messages.at(-1) };
  }

  test("staff approve a script's calls, and the turn goes on by itself", async () => {
    const { say, journal, approve, paid, lastMessage } = await chat(
      "return Promise.all([1, 2].map((n) => tools.pay({ n })))",
    );
    await say("Pay");
    await approve(await journal.pending());
    await expect.poll(async () => (await lastMessage()).metadata.status, { timeout: 20_000 }).toBe("done");
    expect((await lastMessage()).parts.at(-1).text).toBe('["paid 1","paid 2"]');
    expect(paid).toHaveLength(2);
  });

  test("after Stop, the next model is told what the script had done", async () => {
    const reached = gate();
    const hang = toolOf("hang", () => new Promise(() => reached.open()));
    const { say, post, provider } = await chat("await tools.pay({ n: 1 }); await tools.hang()", {
      ask: [],
      tools: [hang],
    });
    const first = say("Pay");
    await reached.opened;
    await post("/t/stop", {});
    await first;
    void say("Well?");
    await expect.poll(() => provider.requests, { timeout: 20_000 }).toHaveLength(2);
    await post("/t/stop", {});
    expect(JSON.stringify(provider.requests[1].messages)).toMatch(
      /pay with {\\"n\\":1} was made.*hang with {} was started/,
    );
  });
});
