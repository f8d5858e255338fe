import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { cache } from "@thenajs/cache";
import { ProviderError, RunInterrupt } from "@thenajs/core";
import { checkPlugin } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { fallback, QuotaExceeded, quota, retry, timeout } from "@thenajs/resilience";
import { memory } from "@thenajs/store";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { busy, model, never, reply, stage, toolOf } from "./stage.js";

const usage = { promptTokens: 90, completionTokens: 10, costUsd: 0.1 };
const paid = () => reply("hi", usage);
const daily = (options = {}) =>
  quota({ key: (run) => run.data.tenant ?? "a", period: "day", maxCostUsd: 1, store: memory(), ...options });

test("it keeps the rules of a plugin", () =>
  checkPlugin(() => quota({ key: () => "a", period: "day", maxTokens: 1e9, store: memory() })));

test.each([
  ["day", "maxCostUsd", 0.8, "2031-12-30T23:59:59.999Z", "2031-12-31T00:00:00.000Z"],
  ["month", "maxTokens", 800, "2031-12-01T00:00:00.000Z", "2032-01-01T00:00:00.000Z"],
])("a key that has used up a %s's %s is refused until the period ends", async (period, limit, cap, now, end) => {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(now) });
  onTestFinished(() => void vi.useRealTimers());
  const plugin = daily({ period, [limit]: cap });
  const { start } = await stage(model("p", paid), [plugin]);
  for (let i = 0; i < 8; i++) expect(await start()).toBe("hi");
  const error = await start();
  expect(error).toBeInstanceOf(RunInterrupt);
  expect(error).toMatchObject({ key: "a", limit, resetsAt: new Date(end), message: expect.stringContaining(end) });
  expect(await plugin.usage("a")).toEqual({ tokens: 800, costUsd: 0.8, resetsAt: new Date(end) });
  expect(await start({ data: { tenant: "b" } })).toBe("hi");
  vi.setSystemTime(new Date(end));
  expect(await start()).toBe("hi");
  expect((await plugin.usage("a")).tokens).toBe(100);
});

test("a run that the quota ended can be resumed, and its replayed calls are free", async () => {
  const dir = mkdtempSync(join(tmpdir(), "thena-quota-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const toolCalls = [{ id: "1", name: "t", arguments: {} }];
  const provider = model("p", () => ({ assistant: { role: "assistant", content: "", toolCalls }, usage }), paid);
  const runUnder = async (plugin) => {
    const { app, start } = await stage(provider, [durable({ dir }), plugin], [toolOf("t", () => "ok")]);
    return start({ runId: "r" }).finally(() => app.dispose());
  };
  expect(await runUnder(daily({ maxTokens: 100 }))).toBeInstanceOf(QuotaExceeded);
  const fresh = daily();
  expect(await runUnder(fresh)).toBe("hi");
  expect((await fresh.usage("a")).tokens).toBe(100);
});

describe.each([
  ["outside", (plugin, ...others) => [plugin, ...others]],
  ["inside", (plugin, ...others) => [...others, plugin]],
])("%s the other plugins", (_, order) => {
  test("a cache hit is free, and is served when the quota is used up", async () => {
    const plugin = daily({ maxCostUsd: 0.1 });
    const { start } = await stage(model("p", paid), order(plugin, cache({ scope: "global" })));
    expect([await start(), await start()]).toEqual(["hi", "hi"]);
    expect(await start({ prompt: "More." })).toBeInstanceOf(QuotaExceeded);
    expect((await plugin.usage("a")).tokens).toBe(100);
  });

  test("every attempt is charged, except one that the server refused", async () => {
    const plugin = daily();
    const provider = model(
      "p",
      busy(),
      () => ({ ...reply("", usage), finishReason: "stop" }),
      new ProviderError("unusable", { usage }),
    );
    const { start } = await stage(provider, order(plugin, fallback([model("b", paid)]), retry({ baseDelayMs: 0 })));
    expect(await start()).toBe("hi");
    expect(await plugin.usage("a")).toMatchObject({ tokens: 300, costUsd: 0.3 });
  });

  test("no retry or fallback gets past the cap", async () => {
    const [provider, backup] = [model("p", busy({ usage })), model("b", paid)];
    const { start } = await stage(
      provider,
      order(daily({ maxTokens: 100 }), fallback([backup]), retry({ baseDelayMs: 0 })),
    );
    expect(await start()).toBeInstanceOf(QuotaExceeded);
    expect([provider.times.length, backup.times.length]).toEqual([1, 0]);
  });

  test("a call that times out is charged an estimate", async () => {
    const plugin = daily();
    const { start } = await stage(model("p", never), order(plugin, timeout({ chatMs: 200 })));
    expect(await start({ prompt: "x".repeat(394) })).toBeInstanceOf(ProviderError);
    expect(await plugin.usage("a")).toMatchObject({ tokens: 100, costUsd: 0.001 });
  });

  test("a call that another check answers is free", async () => {
    const plugin = daily();
    function chat(inv, next) {
      inv.beforeExecute(() => reply("canned"));
      return next();
    }
    const { start } = await stage(model("p", paid), order(plugin, { name: "canned", chat }));
    expect(await start()).toBe("canned");
    expect((await plugin.usage("a")).tokens).toBe(0);
  });
});

test("a stopped call is charged for its prompt and all that it streamed, at the model's price", async () => {
  const plugin = daily();
  const provider = model("p", paid, ({ onReasoning, onToken }) => {
    onReasoning("r".repeat(200));
    onToken("t".repeat(200));
    return never();
  });
  const { app, start } = await stage(provider, [plugin]);
  await start();
  const run = app.run({ prompt: "x".repeat(394) });
  const types: string[] = [];
  const reading = async () => {
    for await (const { type } of run.parts()) if (types.push(type) === 2) run.abort(new Error("stopped"));
  };
  await expect(reading()).rejects.toThrow("stopped");
  expect(types).toEqual(["reasoning", "text"]);
  expect(await plugin.usage("a")).toMatchObject({ tokens: 300, costUsd: 0.3 });
});

test("two quotas in one app each count a call once", async () => {
  const plugins = [daily(), daily({ period: "month" })];
  await (await stage(model("p", paid), plugins)).start();
  for (const plugin of plugins) expect((await plugin.usage("a")).tokens).toBe(100);
});

test.each([undefined, { promptTokens: 5 }, { costUsd: Number.NaN }])(
  "maxCostUsd fails a run whose usage is %o",
  async (usage) => {
    const { start } = await stage(
      model("p", () => reply("hi", usage)),
      [fallback([model("b", paid)]), daily()],
    );
    expect((await start()).message).toMatch(/provider "p" reports no cost for "m". Give the provider "pricing"/);
  },
);

test("bad options and keys are refused", async () => {
  expect(() => daily({ maxCostUsd: undefined })).toThrow("has no limit");
  expect(() => daily({ period: "week" })).toThrow('"day" or "month"');
  expect(() => daily({ redis: "redis://127.0.0.1" })).toThrow("not both");
  await expect(daily().usage(undefined as never)).rejects.toThrow("takes a key");
  const { start } = await stage(model("p", paid), [daily({ key: () => undefined })]);
  expect((await start()).message).toContain('"key" must return a string or a number');
});

test("`inv.providerCalls` holds the agent's own provider, also under a daily and a monthly quota", async () => {
  const provider = model("p", paid);
  let called: unknown;
  const watch = { name: "watch", chat: (inv, next) => next().finally(() => (called = inv.providerCalls[0].provider)) };
  const { start } = await stage(provider, [watch, daily(), { ...daily({ period: "month" }), name: "monthly" }]);
  expect(await start()).toBe("hi");
  expect(called).toBe(provider);
});
