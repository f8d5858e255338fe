import { fallback, RateLimitError, rateLimit, retry } from "@thenajs/resilience";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { pass, useFakeTime } from "./fake-time.js";
import { after, agentOf, busy, calling, model, never, reply, routeTo, stage, toolOf } from "./stage.js";

useFakeTime();
const many = (count: number, start: (index: number) => Promise<any>) =>
  Promise.all([Promise.all(Array.from({ length: count }, (_, index) => start(index))), vi.runAllTimersAsync()]);

test("calls past the limit wait for the next minute, in order", async () => {
  const order: string[] = [];
  const provider = model("p", ({ messages }: any) => reply(`${order.push(messages.at(-1).content)}`));
  const { start, chats } = await stage(provider, [rateLimit({ requestsPerMinute: 2 })]);
  await many(5, (index) => start({ prompt: `${index}` }));
  expect(order).toEqual(["0", "1", "2", "3", "4"]);
  expect(provider.times).toEqual([0, 0, 60_000, 60_000, 120_000]);
  expect(chats.map((chat) => chat.rateLimitWaitMs)).toEqual([undefined, undefined, 60_000, 60_000, 120_000]);
});

test.each([{ requestsPerMinute: 3 }, { tokensPerMinute: 300 }])(
  "under %o, no minute has more than the limit, and no call waits longer than it must",
  (limits) =>
    fc.assert(
      fc.asyncProperty(fc.array(fc.nat(150), { minLength: 5, maxLength: 15 }), async (seconds) => {
        const provider = model("p", () => reply("hi", { promptTokens: 100 }));
        const { start } = await stage(provider, [rateLimit(limits)]);
        const arrivals = seconds.toSorted((a, b) => a - b).map((second) => second * 1000);
        const begin = Date.now();
        await many(arrivals.length, (n) => after(arrivals[n]!).then(() => start({ prompt: "x".repeat(394) })));
        const due: number[] = [];
        for (const arrival of arrivals) due.push(Math.max(begin + arrival, (due.at(-3) ?? -Infinity) + 60_000));
        expect(provider.times).toEqual(due);
      }),
      { seed: 1, numRuns: 40 },
    ),
);

test("a file counts toward tokensPerMinute before the call", async () => {
  const provider = model("p", () => after(10, reply("hi")));
  const { start } = await stage(provider, [rateLimit({ tokensPerMinute: 1000 })]);
  await many(2, () => start({ attachments: [{ mediaType: "text/plain", data: "YWFh".repeat(1000) }] }));
  expect(provider.times).toEqual([0, 60_000]);
});

test.each([{ requestsPerMinute: 1 }, { concurrency: 1 }])("under %o, an abort gives up its place", async (limits) => {
  const provider = model("p", () => after(60_000, reply("hi")));
  const { start } = await stage(provider, [rateLimit(limits)]);
  const controller = new AbortController();
  const runs = [start(), start({ signal: controller.signal }), start()];
  await pass(10);
  controller.abort("stop");
  expect(await runs[1]).toBe("stop");
  await vi.runAllTimersAsync();
  expect(provider.times).toEqual([0, 60_000]);
});

test("each key has the limits to itself", async () => {
  const provider = model("p", "hi");
  const { start } = await stage(provider, [rateLimit({ requestsPerMinute: 1, key: (run) => run.data.tenant })]);
  await many(3, (index) => start({ data: { tenant: [7, 7, "__proto__"][index] } }));
  expect(provider.times).toEqual([0, 0, 60_000]);
  expect((await start()).message).toContain('"key" must return a string or a number, not undefined');
});

test("dispose leaves no timer", async () => {
  const { app, start } = await stage(model("p", "hi"), [rateLimit({ requestsPerMinute: 1, tokensPerMinute: 99 })]);
  await start();
  const waiting = start();
  await pass(10);
  await Promise.all([app.dispose(), waiting]);
  expect(vi.getTimerCount()).toBe(0);
});

test("reported usage is what counts toward tokensPerMinute", async () => {
  const provider = model("p", () => reply("hi", { promptTokens: 100, completionTokens: 400 }));
  const { start, finish } = await stage(provider, [rateLimit({ tokensPerMinute: 1000 })]);
  await start({ prompt: "x".repeat(3800) });
  await start();
  await finish();
  expect(provider.times).toEqual([0, 0, 60_000]);
});

test("calls at once are charged an estimate, and one over the whole limit takes a minute to itself", async () => {
  const provider = model("p", () => after(10, reply("hi")));
  const { start } = await stage(provider, [rateLimit({ tokensPerMinute: 1000 })]);
  await many(5, (index) => start({ prompt: "x".repeat([1800, 1800, 1800, 99_000, 1][index]!) }));
  expect(provider.times).toEqual([0, 0, 60_000, 120_000, 180_000]);
});

test("a later round is charged for its whole history", async () => {
  for (const [tokensPerMinute, secondAt] of [
    [2400, 60_000],
    [2700, 0],
  ] as const) {
    const provider = calling("a");
    const { finish } = await stage(provider, [rateLimit({ tokensPerMinute })], [toolOf("a", () => "x".repeat(2000))]);
    await finish({ prompt: "x".repeat(4000) });
    expect(provider.times[1]! - provider.times[0]!).toBe(secondAt);
  }
});

test("a wait known to pass maxWaitMs fails at once, and is neither retried nor got around", async () => {
  const plugins = [fallback([model("b", "hi")]), retry(), rateLimit({ requestsPerMinute: 1, maxWaitMs: 5000 })];
  const { app, start } = await stage(model("p", "hi"), plugins);
  await start();
  const error = await start();
  expect(error).toBeInstanceOf(RateLimitError);
  expect(error).toMatchObject({ reason: "maxWaitMs", message: expect.stringContaining("at its requestsPerMinute") });
  await app.dispose();
});

test("a tool that waits past maxWaitMs gets an error result, and others are not limited", async () => {
  const tools = [toolOf("slow", () => after(100, "ok")), toolOf("free", () => "ok")];
  const plugin = rateLimit({ concurrency: 1, tools: ["slow"], maxWaitMs: 50 });
  const { finish, tools: nodes } = await stage(calling("slow", "slow", "free"), [plugin], tools);
  expect(await finish()).toBe('ok\nTool "slow" is over its rate limit, and did not run.\nok');
  expect(nodes[1].rateLimited).toBe(true);
});

test("model calls and tools have separate pools, and chat: false leaves out the first", async () => {
  for (const options of [{ requestsPerMinute: 2 }, { requestsPerMinute: 1, chat: false }]) {
    const { app, start } = await stage(
      calling("a"),
      [rateLimit({ ...options, tools: ["*"] })],
      [toolOf("a", () => "ok")],
    );
    expect(await start()).toBe("ok");
    await app.dispose();
  }
});

test("each try of a retry waits its turn", async () => {
  const provider = model("p", busy(), "hi");
  await (await stage(provider, [retry(), rateLimit({ requestsPerMinute: 1, concurrency: 1 })])).finish();
  expect(provider.times).toEqual([0, 60_000]);
});

test("an aborted call gives its slot back, even if an inner layer hangs", async () => {
  const hanging = { name: "hanging", chat: vi.fn((_, next) => next()).mockImplementationOnce(never) };
  const { start } = await stage(model("p", "hi"), [rateLimit({ concurrency: 1 }), hanging]);
  const controller = new AbortController();
  const runs = [start({ signal: controller.signal }), start()];
  await pass(1);
  controller.abort("stop");
  expect(await Promise.all(runs)).toEqual(["stop", "hi"]);
});

test("a model call nested in a model call does not wait for its ancestor's slot", async () => {
  const summariser = agentOf(model("s", "summary"));
  const summarising = async (inv: any, next: any) => {
    if (inv.provider.name === "p") await inv.ctx.runWorkflow(summariser, { prompt: "Sum up." });
    return next();
  };
  const { start } = await stage(model("p", "hi"), [
    rateLimit({ concurrency: 1 }),
    { name: "window", chat: summarising },
  ]);
  expect(await Promise.all([start(), start()])).toEqual(["hi", "hi"]);
});

/**
 * A tree of tools, `depth` levels deep. Each starts a nested run that calls `width` more. Only the leaves take time.
 */
function tree(depth: number, width: number, leaf: () => Promise<unknown>): any {
  if (depth === 0) return toolOf("t", leaf);
  const agent = agentOf(calling(...Array(width).fill("t")), [tree(depth - 1, width, leaf)]);
  return toolOf("t", (_, ctx) => ctx.runWorkflow(agent, { prompt: "Go." }));
}

test("nested tools use free slots as well as their ancestor's", async () => {
  const plugin = rateLimit({ concurrency: 3, tools: ["*"] });
  await (await stage(calling("t"), [plugin], [tree(1, 3, () => after(10))])).finish();
  expect(Date.now()).toBe(10);
});

test("whatever the nesting and the aborts, concurrency holds, nothing deadlocks and no slot is lost", async () => {
  const small = fc.integer({ min: 1, max: 3 });
  const aborts = fc.array(fc.option(fc.nat(40)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(small, fc.nat(2), small, aborts, async (concurrency, depth, width, abortAt) => {
    let active = 0;
    let most = 0;
    const leaf = async (_?: any, ctx?: any) => {
      most = Math.max(most, ++active);
      await Promise.race([after(10), new Promise((go) => ctx.signal.addEventListener("abort", go))]);
      active--;
      return "ok";
    };
    const plugin = rateLimit({ concurrency, tools: ["*"] });
    const { start } = await stage(calling("t"), [plugin], [tree(depth, width, leaf)]);
    await many(abortAt.length, (index) => {
      const controller = new AbortController();
      if (abortAt[index] !== null) setTimeout(() => controller.abort(), abortAt[index]);
      return start({ signal: controller.signal });
    });
    expect(most).toBeLessThanOrEqual(concurrency);
    most = 0;
    await many(4, () => start());
    expect(most).toBe(concurrency);
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
});

test("apps that share the plugin share its minute, even when each is disposed after one run", async () => {
  const plugin = rateLimit({ requestsPerMinute: 2, maxWaitMs: 0 });
  const outcomes = [];
  for (const _ of [1, 2, 3]) {
    const { app, start } = await stage(model("p", "hi"), [plugin]);
    outcomes.push(await start());
    await app.dispose();
  }
  expect(outcomes).toEqual(["hi", "hi", expect.any(RateLimitError)]);
});

test("a call that an outer layer routes to a listed tool is limited", async () => {
  const browse = vi.fn(() => "ok");
  const plugins = [
    routeTo(toolOf("browse", browse)),
    rateLimit({ chat: false, tools: ["browse"], requestsPerMinute: 1, maxWaitMs: 0 }),
  ];
  await (await stage(calling("a", "a"), plugins, [toolOf("a", never)])).start();
  expect(browse).toHaveBeenCalledOnce();
});

test("a delay as short as a round trip to Redis is not reported as a wait", async () => {
  const { start, chats } = await stage(
    model("p", () => after(9, reply("hi"))),
    [rateLimit({ concurrency: 1 })],
  );
  await many(3, () => start());
  expect(chats.map((chat) => chat.rateLimitWaitMs)).toEqual([undefined, undefined, 18]);
});
