import { ProviderError } from "@thenajs/core";
import { QuotaExceeded, quota, retry } from "@thenajs/resilience";
import { memory, type Store } from "@thenajs/store";
import { expect, test, vi } from "vitest";
import { pass, useFakeTime } from "./fake-time.js";
import { after, busy, model, never, reply, stage } from "./stage.js";

useFakeTime();
const daily = (store: Store, cap: object = { maxTokens: 10_000 }) =>
  quota({ key: () => "a", period: "day", store, ...cap });
const prompt = "word ".repeat(8000);
const fileOf = (mediaType: string, bytes: number) => ({ mediaType, data: Buffer.alloc(bytes, "a").toString("base64") });

/** Starts 30 runs at once, over three apps that share only the store, as three processes would. */
async function thirtyAtOnce(cap: object, usage: object, options: object) {
  const store = memory();
  const provider = model("p", () => after(1000, reply("hi", usage)));
  const apps = await Promise.all([1, 2, 3].map(() => stage(provider, [daily(store, cap)])));
  const runs = apps.flatMap(({ start }) => Array.from({ length: 10 }, () => start(options)));
  await pass(60_000);
  const results = await Promise.all(runs);
  expect(results.filter((result) => result !== "hi" && !(result instanceof QuotaExceeded))).toEqual([]);
  return provider.times;
}

test.each([
  ["long prompts", { maxTokens: 10_000 }, { promptTokens: 10_000 }, { prompt }, 1],
  ["files", { maxTokens: 10_000 }, { promptTokens: 10_000 }, { attachments: [fileOf("text/csv", 40_000)] }, 1],
  ["long replies", { maxTokens: 10_000 }, { promptTokens: 5, completionTokens: 4000 }, {}, 3],
  ["a cap on cost", { maxCostUsd: 1 }, { promptTokens: 10_000, costUsd: 1 }, { prompt }, 1],
])("with %s, calls at once spend no more than calls in a row", async (_, cap, usage, options, made) => {
  expect(await thirtyAtOnce(cap, usage, options)).toHaveLength(made);
});

test("reservations make a call wait, and never refuse it", async () => {
  expect(await thirtyAtOnce({ maxTokens: 10_000 }, { promptTokens: 10 }, {})).toHaveLength(30);
});

test("far from the cap, no call waits for another", async () => {
  const starts = await thirtyAtOnce({ maxTokens: 1e6 }, { promptTokens: 10 }, { prompt });
  // A write that loses to another process is repeated after a short, random pause.
  expect(starts.filter((time) => time < 100)).toHaveLength(30);
});

test("a reservation lasts as long as its process, and no longer, and is not counted as spent", async () => {
  const store = memory();
  let isDead = false;
  const write: Store["write"] = (key, change) =>
    isDead ? Promise.reject(new Error("dead")) : store.write(key, change);
  const dying = await stage(model("p", never), [daily({ ...store, write })]);
  const cutOff = dying.start({ prompt });
  await pass(1);
  const provider = model("p", "hi");
  const waiting = (await stage(provider, [daily(store)])).start();
  await pass(300_000);
  expect(provider.times).toEqual([]);
  expect((await daily(store).usage("a")).tokens).toBe(0);

  isDead = true;
  await pass(30_100);
  expect(provider.times).toHaveLength(1);
  expect(await waiting).toBe("hi");
  isDead = false;
  await Promise.all([dying.app.dispose(), cutOff]);
});

test("an abort ends the wait, and costs nothing", async () => {
  const plugin = daily(memory());
  const { start } = await stage(
    model("p", () => after(1000, reply("hi", { promptTokens: 7 }))),
    [plugin],
  );
  const controller = new AbortController();
  const runs = [start({ prompt }), start({ signal: controller.signal })];
  await pass(500);
  controller.abort("stop");
  expect(await runs[1]).toBe("stop");
  await pass(500);
  expect(await runs[0]).toBe("hi");
  expect((await plugin.usage("a")).tokens).toBe(7);
});

test.each([
  ["the server refuses", busy(), () => undefined],
  ["another check answers", "hi", () => reply("hi")],
  ["another check throws at", "hi", () => Promise.reject(new ProviderError("No.", { retryable: true }))],
])("a try that %s gives its reservation back", async (_, firstStep, firstCheck) => {
  const check = vi.fn().mockImplementationOnce(firstCheck);
  function chat(inv, next) {
    inv.beforeExecute(check);
    return next();
  }
  const provider = model("p", firstStep, () => reply("hi", { promptTokens: 1 }));
  const plugins = [{ name: "other", chat }, daily(memory(), { maxTokens: 1000 }), retry({ baseDelayMs: 0 })];
  const { start } = await stage(provider, plugins);
  const runs = Promise.all([start(), start()]);
  await pass(1000);
  expect(await runs).toEqual(["hi", "hi"]);
});

test.each([
  ["text/plain", 100_000],
  ["application/json", 100_000],
  ["application/pdf", 10_000],
  ["image/png", 1600],
])("a stopped call is charged for its %s file of 400 kB", async (mediaType, tokens) => {
  const plugin = daily(memory());
  const { start } = await stage(model("p", never), [plugin]);
  const controller = new AbortController();
  const run = start({ attachments: [fileOf(mediaType, 400_000)], signal: controller.signal });
  await pass(1);
  controller.abort("stop");
  await run;
  expect((await plugin.usage("a")).tokens).toBeCloseTo(tokens, -1);
});
