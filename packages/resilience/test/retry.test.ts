import { getEventListeners } from "node:events";
import { ProviderError, RunInterrupt } from "@thenajs/core";
import { fallback, rateLimit, retry, timeout } from "@thenajs/resilience";
import { expect, test, vi } from "vitest";
import { pass, useFakeTime } from "./fake-time.js";
import { after, busy, calling, model, reply, routeTo, stage, toolOf } from "./stage.js";

useFakeTime();

test("a retryable error is tried again, after waits that double", async () => {
  const provider = model("p", busy(), busy(), "hi");
  const { finish, chats } = await stage(provider, [retry()]);
  expect(await finish()).toBe("hi");
  const [, second, third] = provider.times as [number, number, number];
  expect(second).toSatisfy((ms: number) => ms >= 250 && ms <= 500);
  expect(third - second).toSatisfy((ms: number) => ms >= 500 && ms <= 1000);
  expect(chats).toMatchObject([{ retries: 2, retryError: "busy" }]);
});

test("attempts counts the first try, and the last error comes out as it is", async () => {
  const last = busy();
  const provider = model("p", busy(), last, "too late");
  expect(await (await stage(provider, [retry({ attempts: 2 })])).finish()).toBe(last);
});

test("runs that failed together come back apart", async () => {
  const provider = model("p", busy());
  const { start } = await stage(provider, [retry({ attempts: 2 })]);
  await Promise.all([...Array.from({ length: 30 }, () => start()), pass(500)]);
  expect(new Set(provider.times.slice(30)).size).toBeGreaterThan(10);
});

test.each([
  new ProviderError("bad key", { status: 401 }),
  new Error("a bug"),
  Object.assign(new RunInterrupt("paused"), { retryable: true }),
  busy({ retryAfterMs: 86_400_000 }),
])("%s fails at once", async (error) => {
  const provider = model("p", error, "hi");
  expect(await (await stage(provider, [retry()])).start()).toBe(error);
});

test.each([
  [7000, 7000, 7700],
  [60_000, 60_000, 60_000],
  [0, 0, 1],
  [Number.NaN, 250, 500],
  [-5, 250, 500],
  ["soon", 250, 500],
])("a retryAfterMs of %o waits from %i to %i ms", async (retryAfterMs, least, most) => {
  const provider = model("p", busy({ retryAfterMs }), "hi");
  await (await stage(provider, [retry()])).finish();
  expect(provider.times[1]).toSatisfy((ms: number) => ms >= least && ms <= most);
});

const layers = { retry: () => retry(), fallback: () => fallback([model("backup", "hi")]) };

test.each(Object.entries(layers))("%s does not follow a call that has streamed", async (_, layer) => {
  const error = busy();
  const halfway = ({ onToken }: any) => {
    onToken("Hel");
    throw error;
  };
  const { app } = await stage(model("p", halfway, "hi"), [layer()]);
  const run = app.run({ prompt: "Go." });
  const tokens: string[] = [];
  run.onToken((text) => tokens.push(text));
  await expect(run.result).rejects.toBe(error);
  expect(tokens).toEqual(["Hel"]);
});

test("tokens that a failed attempt sends late are dropped", async () => {
  const late = ({ onToken }: any) => {
    setTimeout(onToken, 10, "stale");
    throw busy();
  };
  const fresh = ({ onToken }: any) => {
    onToken("hi");
    return reply("hi");
  };
  const { app } = await stage(model("p", late, fresh), [retry()]);
  const run = app.run({ prompt: "Go." });
  const tokens: string[] = [];
  run.onToken((text) => tokens.push(text));
  await Promise.all([run, pass(500)]);
  expect(tokens).toEqual(["hi"]);
});

test("an abort ends the backoff, even if its reason is retryable", async () => {
  const provider = model("p", busy());
  const { app } = await stage(provider, [retry()]);
  const run = app.run({ prompt: "Go." });
  const reason = busy();
  await pass(100);
  run.abort(reason);
  await expect(run.result).rejects.toBe(reason);
  expect(provider.times).toHaveLength(1);
});

test("every try counts toward the budget", async () => {
  const provider = model("p", busy());
  const { finish } = await stage(provider, [retry({ attempts: 9 })]);
  expect(await finish({ budget: { maxChatCalls: 2 } })).toMatchObject({ limit: "maxChatCalls" });
  expect(provider.times).toHaveLength(2);
});

test("a tool is tried again only if it is listed and its error is retryable", async () => {
  const flaky = (error: Error) => vi.fn().mockRejectedValueOnce(error).mockReturnValue("ok");
  const tools = [
    toolOf("get_a", flaky(busy())),
    toolOf("get_b", flaky(new Error("gone"))),
    toolOf("put", flaky(busy())),
  ];
  const { finish, tools: nodes } = await stage(calling("get_a", "get_b", "put"), [retry({ tools: ["get_*"] })], tools);
  expect((await finish()).split("\n")).toEqual([
    "ok",
    expect.stringContaining("gone"),
    expect.stringContaining("busy"),
  ]);
  expect(nodes.at(-1).retries).toBe(1);
});

const all = (backup: any) => [
  fallback([backup]),
  retry({ tools: ["*"] }),
  rateLimit({ concurrency: 1, maxWaitMs: 9000, tools: ["*"] }),
  timeout({ chatMs: 1000, toolMs: 1000 }),
];

test("a call that an outer layer routes to a tool that is not listed is not tried again", async () => {
  const pay = vi.fn(() => Promise.reject(busy()));
  const plugins = [routeTo(toolOf("pay", pay)), retry({ tools: ["quote"] })];
  await (await stage(calling("quote"), plugins, [toolOf("quote", () => "ok")])).finish();
  expect(pay).toHaveBeenCalledOnce();
});

test.each(["chat", "tool"])("a pause in a %s layer passes through all four plugins", async (kind) => {
  const pause = new RunInterrupt("paused");
  const pausing = vi.fn(() => Promise.reject(pause));
  const plugins = [...all(model("backup", "hi")), { name: "pausing", [kind]: pausing }];
  const { start } = await stage(calling("a"), plugins, [toolOf("a", () => "ok")]);
  expect(await start()).toBe(pause);
  expect(pausing).toHaveBeenCalledTimes(1);
});

test("in the recommended order, a hanging provider gets all its tries, and no listener is left", async () => {
  const provider = model("p", () => after(5000, reply("late")));
  let left: unknown[] | undefined;
  const counting = async (inv: any, next: any) => {
    const before = getEventListeners(inv.signal, "abort");
    const turn = await next();
    left = getEventListeners(inv.signal, "abort").filter((listener) => !before.includes(listener));
    return turn;
  };
  const { finish, chats } = await stage(provider, [
    { name: "counting", chat: counting },
    ...all(model("backup", "hi")),
  ]);
  expect(await finish()).toBe("hi");
  expect(provider.times).toHaveLength(3);
  expect(chats).toMatchObject([{ timedOut: true, retries: 2, fallback: "backup/m" }]);
  expect(left).toEqual([]);
});

test("the tool middleware works on a five-field invocation and a next that gives a string", async () => {
  const inv = { name: "a", args: {}, run: {}, ctx: {}, meta: () => {} };
  for (const plugin of all(model("backup")).slice(1))
    expect(await plugin.tool!(inv as any, async () => "ran" as any)).toBe("ran");
});

test.each([
  [() => retry({ attempts: 0 }), '"attempts" must be a whole number, 1 or more'],
  [() => retry({ retries: 3 } as any), 'no option "retries"'],
  [() => timeout({}), "has no limit"],
  [() => timeout({ chatMs: 0 }), '"chatMs" must be whole milliseconds, from 1'],
  [() => timeout({ toolMs: 2 ** 31 }), '"toolMs" must be whole milliseconds'],
  [() => fallback([]), "no providers"],
  [() => fallback(model("p") as any), '"providers" must be an array'],
  [() => fallback(["gpt-5" as any]), '"providers[0]" must be a provider'],
  [() => rateLimit({}), "has no limit"],
  [() => rateLimit({ concurrency: 1.5 }), '"concurrency" must be a whole number'],
  [() => rateLimit({ concurrency: 1, redis: "127.0.0.1:6379" }), "or an ioredis client"],
  [() => rateLimit({ tokensPerMinute: 9, tools: ["a"] }), 'no limit for "tools"'],
  [() => rateLimit({ concurrency: 1, chat: false }), 'List them in "tools"'],
])("bad options are refused at once (%#)", (make, message) => {
  expect(make).toThrow(message);
});
