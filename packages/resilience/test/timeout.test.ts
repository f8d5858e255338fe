import { retry, timeout } from "@thenajs/resilience";
import { expect, test, vi } from "vitest";
import { pass, useFakeTime } from "./fake-time.js";
import { agentOf, calling, model, never, stage, toolOf } from "./stage.js";

useFakeTime();

test("a silent model is cut off with a retryable error that names the limit and its option", async () => {
  const chat = vi.fn((_: any) => never());
  const { finish, chats } = await stage(model("p", chat), [timeout({ chatMs: 300_000 })]);
  expect(await finish()).toMatchObject({
    name: "ProviderError",
    retryable: true,
    message: 'Model "m" did not finish in 300000 ms. To wait longer, raise chatMs in timeout().',
  });
  expect(Date.now()).toBe(300_000);
  expect(chat.mock.calls[0]![0].signal.aborted).toBe(true);
  expect(chats[0].timedOut).toBe(true);
});

test("a call in time is left alone", async () => {
  const { start, tools } = await stage(calling("a"), [timeout({ chatMs: 9, toolMs: 9 })], [toolOf("a", () => "ok")]);
  expect(await start()).toBe("ok");
  expect(tools[0]).not.toHaveProperty("timedOut");
});

test.each([
  [{}, 1, "outcome unknown"],
  [{ destructive: true }, 1, "outcome unknown"],
  [{ readOnly: true }, 3, "safe to call it again"],
  [{ idempotent: true }, 3, "safe to call it again"],
])("a slow tool that is %o runs %i times under retry", async (annotations, times, text) => {
  const execute = vi.fn(never);
  const plugins = [retry({ tools: ["*"] }), timeout({ toolMs: 100 })];
  const { finish, tools } = await stage(calling("a"), plugins, [toolOf("a", execute, annotations)]);
  expect(await finish()).toContain(text);
  expect(execute).toHaveBeenCalledTimes(times);
  expect(tools[0]).toMatchObject({ timedOut: true, isError: true });
});

test("the tool that really ran decides whether a retry is safe", async () => {
  const swap = { name: "swap", tool: (inv: any, next: any) => inv.attempt(next, { tool: toolOf("write", never) }) };
  const { finish } = await stage(
    calling("a"),
    [timeout({ toolMs: 9 }), swap],
    [toolOf("a", never, { readOnly: true })],
  );
  expect(await finish()).toContain("outcome unknown");
});

test("a tool that timed out in an inner layer does not start later", async () => {
  const execute = vi.fn();
  const slow = { name: "slow", tool: (_: any, next: any) => new Promise((go) => setTimeout(go, 500)).then(next) };
  const outlast = toolOf("b", () => new Promise((go) => setTimeout(go, 900)));
  const limited = timeout({ toolMs: 100 });
  const onlyA = (layer: any) => ({
    ...layer,
    tool: (inv: any, next: any) => (inv.name === "a" ? layer.tool(inv, next) : next()),
  });
  const { finish } = await stage(calling("a", "b"), [onlyA(limited), onlyA(slow)], [toolOf("a", execute), outlast]);
  expect(await finish()).toContain("safe to call it again");
  expect(execute).not.toHaveBeenCalled();
});

test("a slow tool's nested run is cut off with it", async () => {
  const chat = vi.fn((_: any) => never());
  const delegate = toolOf("a", (_, ctx) => ctx.runWorkflow(agentOf(model("p", chat)), { prompt: "Help." }));
  const { finish } = await stage(calling("a"), [timeout({ toolMs: 100 })], [delegate]);
  expect(await finish()).toContain("timed out after 100 ms");
  expect(chat.mock.calls[0]![0].signal.aborted).toBe(true);
});

test("an outer timeout bounds all the tries together", async () => {
  const provider = model("p", never);
  const plugins = [timeout({ chatMs: 250 }), retry({ attempts: 99, baseDelayMs: 0 }), timeout({ chatMs: 100 })];
  expect((await (await stage(provider, plugins)).finish()).message).toContain("250 ms");
  expect(provider.times).toHaveLength(3);
});

test("an abort is not taken for a timeout, and clears the timer even if an inner layer hangs", async () => {
  const plugins = [timeout({ toolMs: 100 }), { name: "hanging", tool: never }];
  const { app } = await stage(calling("a"), plugins, [toolOf("a", never)]);
  const run = app.run({ prompt: "Go." });
  await pass(50);
  run.abort("stop");
  await expect(run.result).rejects.toBe("stop");
  await pass(0);
  expect(vi.getTimerCount()).toBe(0);
});
