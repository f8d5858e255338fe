import { ProviderError } from "@thenajs/core";
import { fallback, retry } from "@thenajs/resilience";
import { expect, test, vi } from "vitest";
import { pass, useFakeTime } from "./fake-time.js";
import { after, busy, model, never, reply, stage } from "./stage.js";

useFakeTime();
const badKey = new ProviderError("bad key", { status: 401 });

test.each([busy(), badKey, new TypeError("fetch failed")])("the next provider answers after %s", async (error) => {
  const { start, chats } = await stage(model("a", error), [fallback([model("b", busy()), model("c", "hi")])]);
  expect(await start()).toBe("hi");
  expect(chats).toMatchObject([{ provider: "c", fallback: "c/m", fallbackErrors: `a/m: ${error.message}; b/m: busy` }]);
});

test("a provider that answers leaves no trace", async () => {
  const { start, chats } = await stage(model("a", "hi"), [fallback([model("b", "other")])]);
  expect(await start()).toBe("hi");
  expect(chats[0]).not.toHaveProperty("fallback");
});

test("a layer's own throw ends the run, even after the provider answered", async () => {
  const refusal = new Error("unsafe reply");
  const backup = model("b", "hi");
  const checking = { name: "checking", chat: (_: any, next: any) => next().then(() => Promise.reject(refusal)) };
  expect(await (await stage(model("a", "hi"), [fallback([backup]), checking])).start()).toBe(refusal);
  expect(backup.times).toEqual([]);
});

test("an abort is not a failure, whatever its reason", async () => {
  const backup = model("b", "hi");
  const { app } = await stage(model("a", never), [fallback([backup])]);
  const run = app.run({ prompt: "Go." });
  await pass(1);
  run.abort(busy());
  await expect(run.result).rejects.toThrow("busy");
  await pass(1);
  expect(backup.times).toEqual([]);
});

test("when all fail, one error says why, and an outer retry can act on it", async () => {
  const own = model("a", busy({ retryAfterMs: 4000 }));
  const { finish } = await stage(own, [retry({ attempts: 2 }), fallback([own, model("b", badKey)])]);
  expect(await finish()).toMatchObject({
    name: "ProviderError",
    message: "Every provider failed. a/m: busy; b/m: bad key",
    retryable: true,
    retryAfterMs: 4000,
  });
  expect(own.times).toHaveLength(2);
});

test("a provider that keeps failing rests, then one call finds out whether it is back", async () => {
  const own = model("a", busy(), busy(), busy(), () => after(10, reply("own")));
  const { start } = await stage(own, [fallback([model("b", "backup")])]);
  for (let i = 0; i < 6; i++) expect(await start()).toBe("backup");
  expect(own.times).toHaveLength(3);
  await pass(30_000);
  expect(await Promise.all([start(), start(), pass(10)])).toEqual(["own", "backup", expect.anything()]);
  expect(await Promise.all([start(), start(), pass(10)])).toEqual(["own", "own", expect.anything()]);
});

test("a resting provider is still the last resort", async () => {
  const plugin = fallback([model("b", "backup", badKey)], { restAfter: 1 });
  const { start, chats } = await stage(model("a", busy(), "own"), [plugin]);
  expect([await start(), await start()]).toEqual(["backup", "own"]);
  expect(chats[1]).toMatchObject({ provider: "a", fallback: false });
});

test("a cache hit does not wipe out a provider's failures", async () => {
  const own = model("a", busy());
  const cache = { name: "cache", chat: (inv: any, next: any) => (inv.run.data.hit ? reply("cached") : next()) };
  const { start } = await stage(own, [fallback([model("b", "backup")], { restAfter: 2 }), cache]);
  for (const hit of [false, true, false, true, false]) await start({ data: { hit } });
  expect(own.times).toHaveLength(2);
});

test.each([badKey, busy({ status: 429 })])("one tenant's %s moves no other", async (error) => {
  const providers: any = { ana: model("a", error), bo: model("a", "own") };
  const { start } = await stage((run: any) => providers[run.data.tenant], [fallback([model("b", "backup")])]);
  for (let i = 0; i < 5; i++) await start({ data: { tenant: "ana" } });
  expect(await start({ data: { tenant: "bo" } })).toBe("own");
});

test("errors that are not retryable never put a shared provider to rest", async () => {
  const { start } = await stage(model("a", badKey, badKey, badKey, "own"), [fallback([model("b", "backup")])]);
  for (let i = 0; i < 3; i++) await start();
  expect(await start()).toBe("own");
});

test("a cache hit does not use up the call that finds out whether a provider is back", async () => {
  const cache = { name: "cache", chat: (inv: any, next: any) => (inv.run.data.hit ? reply("cached") : next()) };
  const { start } = await stage(model("a", busy(), "own"), [fallback([model("b", "backup")], { restAfter: 1 }), cache]);
  expect(await start()).toBe("backup");
  await pass(30_000);
  expect([await start({ data: { hit: true } }), await start()]).toEqual(["cached", "own"]);
});

test("a provider is not rested for what failed before it was asked, such as a summary", async () => {
  const summarise = vi.fn().mockRejectedValueOnce(busy());
  const window = { name: "window", chat: async (_: any, next: any) => (await summarise()) ?? next() };
  const { start } = await stage(model("a", "own"), [fallback([model("b", "backup")], { restAfter: 1 }), window]);
  expect([await start(), await start()]).toEqual(["backup", "own"]);
});

test("a layer inside it finds the very provider that answered, to bill by", async () => {
  const backup = model("b", "hi");
  const billed: unknown[] = [];
  const bill = { name: "bill", chat: (inv: any, next: any) => next().finally(() => billed.push(inv.provider)) };
  await (await stage(model("a", busy()), [fallback([backup]), bill])).start();
  expect(billed[1]).toBe(backup);
});
