// The page must name the plugin that refused a call, or that held up or failed a run.
import { setTimeout as sleep } from "node:timers/promises";
import { ProviderError } from "@thenajs/core";
import { guard } from "@thenajs/guard";
import { quota, rateLimit, retry, timeout } from "@thenajs/resilience";
import { memory } from "@thenajs/store";
import { describe, expect, test } from "vitest";
import { eventually, useBrowser } from "#support/browser";
import { executablePath } from "#support/chromium";
import { gate } from "#support/gate";
import { agent, model, toolNamed, watched, worker } from "./apps.js";

const prompt = "Work.";
const RINGS = ".layer :is(.name, .did)";
const never = () => gate().opened as never;

describe.skipIf(!executablePath)("what plugins did", () => {
  const open = useBrowser();
  const spent = () => quota({ key: () => "ann", period: "day", maxTokens: 100, store: memory() });
  const perMinute = { requestsPerMinute: 1, maxWaitMs: 0 };

  test.for([
    ["quota", "a model call", worker(), spent, "small", "not reached"],
    [
      "timeout",
      "a model call",
      agent("Slow", { ...model(), chat: never }),
      () => timeout({ chatMs: 20 }),
      "small",
      "cancelled",
    ],
    ["timeout", "a tool", worker(never), () => timeout({ toolMs: 20 }), "work", "cancelled"],
    ["rateLimit", "a model call", worker(), () => rateLimit(perMinute), "small", "not reached"],
    [
      "rateLimit",
      "a tool",
      worker(undefined, 2),
      () => rateLimit({ ...perMinute, tools: ["work"], chat: false }),
      "work",
      "not reached",
    ],
  ] as const)("%s refuses %s", async ([name, , definition, plugin, target, ending]) => {
    const outer = { name: "outer", chat: (_, next) => next(), tool: (_, next) => next() };
    await using server = await watched(definition, {}, [outer, plugin()]);
    await server.app.run({ prompt }).catch(() => {});
    const { texts, press } = await open(server.url);
    await eventually(() => texts(".card .badge")).toContain(`refused by ${name}`);
    await press("e");
    await eventually(() => texts(RINGS)).toEqual(["outer", "passed on", name, "refused", target, ending]);
    await press("3");
    await eventually(() => texts(`tr:has(.refused) > th`)).toEqual([name]);
  });

  test("a timeout is not blamed for the failure of a later attempt", async () => {
    let calls = 0;
    const chat = () => (calls++ === 0 ? never() : Promise.reject(new ProviderError("No such model.")));
    await using server = await watched(agent("Slow", { ...model(), chat }), {}, [retry(), timeout({ chatMs: 20 })]);
    await expect(server.app.run({ prompt })).rejects.toThrow("No such model.");
    const { texts, box } = await open(server.url);
    await box("small").click();
    await eventually(() => texts(".layer .did")).toEqual(["passed on", "passed on", "cancelled", "failed"]);
    expect(await texts(".card .badge")).not.toContain("refused by timeout");
  });

  const fail = () => Promise.reject(new TypeError("A slip."));
  const asks = (approve) => guard({ ask: [{ tool: "work", reason: "Over 500 euros." }], approve });

  test.for([
    [
      "two timeouts, of which one fired",
      () => [timeout({ toolMs: 20 }), timeout({ toolMs: 60_000 })],
      ["refused", "passed on", "cancelled"],
    ],
    [
      "a plugin that a timeout cut off",
      () => [timeout({ toolMs: 20 }), asks(never)],
      ["refused", "held it", "not reached"],
    ],
    [
      "a plugin that crashed on a refusal",
      () => [{ name: "outer", tool: (_, next) => next().then(fail) }, timeout({ toolMs: 20 })],
      ["threw", "refused", "cancelled"],
    ],
    [
      "a plugin whose throw another caught",
      () => [
        { name: "rescue", tool: (_, next) => next().catch(() => ({ content: "Later." })) },
        { name: "inner", tool: fail },
      ],
      ["changed result", "threw", "not reached"],
    ],
  ] as const)("the onion says what became of %s", async ([, plugins, rings]) => {
    await using server = await watched(worker(never), {}, plugins());
    await server.app.run({ prompt }).catch(() => {});
    const { texts, box } = await open(server.url);
    await box("work").click();
    await eventually(() => texts(".layer .did")).toEqual(rings);
    expect(await texts(".card .badge")).not.toContain("Over 500 euros.");
  });

  test.for([
    [20, 60_000],
    [60_000, 20],
  ])("of timeouts of %i and %i ms around a model call, the shorter refuses it", async (limits) => {
    const timeouts = limits.map((chatMs) => timeout({ chatMs }));
    await using server = await watched(agent("Slow", { ...model(), chat: never }), {}, timeouts);
    await expect(server.app.run({ prompt })).rejects.toThrow("20 ms");
    const { texts, box } = await open(server.url);
    await box("small").click();
    const rings = limits.map((ms) => (ms === 20 ? "refused" : "passed on"));
    await eventually(() => texts(".layer .did")).toEqual([...rings, "cancelled"]);
  });

  test("a run middleware whose throw another caught has not answered", async () => {
    const rescue = { name: "rescue", run: (_, next) => next().catch(() => "Sorry.") };
    await using server = await watched(agent("Quick"), {}, [rescue, { name: "audit", run: fail }]);
    await server.app.run({ prompt });
    const { page, texts, press } = await open(server.url);
    await eventually(() => texts(".layer .did")).toEqual(["changed result", "threw", "not reached"]);
    await press("3");
    await page.locator(".plugins").waitFor();
    expect(await texts("td.answered")).toEqual([]);
  });

  test("a run middleware that loses the output is named", async () => {
    const careless = { name: "careless", run: (_, next) => next().then(() => {}) };
    await using server = await watched(agent("Quick"), {}, [careless]);
    await expect(server.app.run({ prompt })).rejects.toThrow("returned undefined");
    const { texts } = await open(server.url);
    await eventually(() => texts(RINGS)).toEqual(["careless", "threw", "Quick", "ran"]);
  });

  test("a run middleware that waits is named, while it waits and afterwards", async () => {
    const loaded = gate();
    const slow = { name: "loadUser", run: (_, next) => Promise.all([loaded.opened, sleep(1000)]).then(next) };
    await using server = await watched(agent("Quick"), {}, [slow]);
    const run = server.app.run({ prompt });
    const { texts } = await open(server.url);
    await eventually(() => texts("[aria-label='Waiting for'] p")).toEqual(["The plugin loadUser"]);
    loaded.open();
    await run;
    await eventually(() => texts(".layer:has(.slow) .name")).toEqual(["loadUser"]);
    expect(await texts(".box .badge")).toEqual([expect.stringMatching(/s in loadUser$/)]);
  });

  test.for(["before", "after"])("a run middleware that throws %s the steps is named", async (when) => {
    const outer = { name: "outer", run: (_, next) => next() };
    const audit = {
      name: "audit",
      async run(_, next) {
        if (when === "after") await next();
        throw new Error("No audit log.");
      },
    };
    await using server = await watched(agent("Quick"), {}, [outer, audit]);
    await expect(server.app.run({ prompt })).rejects.toThrow();
    const { texts } = await open(server.url);
    await eventually(() => texts(".notice")).toEqual(["The plugin audit threw: No audit log."]);
    const steps = when === "after" ? "ran" : "not reached";
    expect(await texts(RINGS)).toEqual(["outer", "passed on", "audit", "threw", "Quick", steps]);
    expect(await texts("[aria-label=Output]")).toEqual([]);
  });

  test("a plugin that swaps a tool has changed the tool", async () => {
    const dryRun = { name: "dryRun", tool: (inv, next) => inv.attempt(next, { tool: toolNamed("work", () => "") }) };
    await using server = await watched(worker(), {}, [dryRun]);
    await server.app.run({ prompt });
    const { texts, box } = await open(server.url);
    await box("work").click();
    await eventually(() => texts(RINGS)).toEqual(["dryRun", "changed tool", "work", "answered"]);
  });

  test("the end of a long reply stays in view while it streams", async () => {
    const [more, finish] = [gate(), gate()];
    async function chat(request) {
      request.onToken("first ".repeat(1000));
      await more.opened;
      request.onToken("second ".repeat(50));
      await finish.opened;
      return model().chat(request);
    }
    await using server = await watched(agent("Writer", { ...model(), chat }));
    const run = server.app.run({ prompt });
    run.onToken(() => {});
    const { texts, box } = await open(server.url);
    await box("small").click();
    const soFar = async () => (await texts("[aria-label='Reply so far'] pre")).join();
    await eventually(soFar).toMatch(/first $/);
    more.open();
    await eventually(soFar).toMatch(/second $/);
    finish.open();
    await run;
  });
});
