import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { rateLimit } from "@thenajs/resilience";
import { build } from "esbuild";
import { Redis } from "ioredis";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { startProxy } from "#support/proxy";
import { hasRedis, startRedis } from "#support/redis";
import { agentOf, calling, model, never, reply, stage, toolOf } from "./stage.js";

describe.skipIf(!hasRedis)("on Redis", () => {
  let dir: string;
  let server: Awaited<ReturnType<typeof startRedis>>;
  let redis: Redis;
  const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 30_000, interval: 10 });

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "thena-resilience-"));
    const entry = fileURLToPath(new URL("fixtures/worker.ts", import.meta.url));
    await build({ entryPoints: [entry], outfile: join(dir, "worker.cjs"), bundle: true, platform: "node" });
  });
  afterAll(() => rmSync(dir, { recursive: true }));
  beforeEach(async () => {
    server = await startRedis();
    redis = new Redis(server.url, { retryStrategy: () => 20 }).on("error", () => {});
  });
  afterEach(async () => {
    redis.disconnect();
    await server.stop();
  });

  async function startWorker(limits: object, holdMs = 10) {
    const child = fork(join(dir, "worker.cjs"), [JSON.stringify({ url: server.url, limits, holdMs })], {
      execArgv: [],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    await once(child, "message");
    return child;
  }

  async function inFourProcesses(limits: object) {
    const workers = await Promise.all([1, 2, 3, 4].map(() => startWorker(limits)));
    const reports = await Promise.all(
      workers.map(async (child) => {
        child.send("go");
        const [[report], [code]] = await Promise.all([once(child, "message"), once(child, "exit")]);
        expect(code).toBe(0);
        return report;
      }),
    );
    const results = reports.flatMap((report) => report.results);
    const count = (outcome: string) => results.filter((result) => result === outcome).length;
    return { served: count("hi"), refused: count("maxWaitMs"), most: Math.max(...reports.map(({ most }) => most)) };
  }

  test("four processes stay within one requestsPerMinute", async () => {
    expect(await inFourProcesses({ requestsPerMinute: 25, maxWaitMs: 0 })).toMatchObject({ served: 25, refused: 35 });
  });

  test("four processes stay within one tokensPerMinute", async () => {
    expect(await inFourProcesses({ tokensPerMinute: 2050, maxWaitMs: 0 })).toMatchObject({ served: 20, refused: 40 });
  });

  test("four processes stay within one concurrency, and all their calls are served", async () => {
    expect(await inFourProcesses({ concurrency: 3 })).toEqual({ served: 60, refused: 0, most: 3 });
    expect(await redis.keys("*rateLimit*")).toEqual([]);
  });

  test("a dead process's slot comes free when its lease runs out", async () => {
    const child = await startWorker({ concurrency: 1 }, 60_000);
    child.send("go");
    await until(() => redis.get("active"));
    child.kill("SIGKILL");
    await once(child, "exit");
    const { start } = await stage(model("p", "hi"), [rateLimit({ concurrency: 1, redis, maxWaitMs: 0 })]);
    expect(await start()).toMatchObject({ reason: "maxWaitMs" });

    // Expire the lease by hand, so that the test need not wait for it.
    const [leases] = (await redis.keys("*:leases")) as [string];
    const [ticket] = await redis.zrange(leases, "0", "-1");
    expect(await redis.pttl(leases)).toSatisfy((ms: number) => ms > 0 && ms <= 15_000);
    await redis.zadd(leases, 1, ticket!);
    expect(await start()).toBe("hi");
  });

  test("a long call renews its lease", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => void vi.useRealTimers());
    const provider = model("p", async () => {
      const [leases] = (await redis.keys("*:leases")) as [string];
      const [ticket] = await redis.zrange(leases, "0", "-1");
      await redis.zadd(leases, 1, ticket!);
      vi.advanceTimersByTime(5000);
      return reply((await redis.zscore(leases, ticket!))!);
    });
    const { start } = await stage(provider, [rateLimit({ concurrency: 1, redis })]);
    expect(Number(await start())).toBeGreaterThan(Date.now());
    expect(vi.getTimerCount()).toBe(0);
  });

  /** Moves every charge into the past, so that the test need not wait. */
  async function age(ms: number) {
    for (const log of await redis.keys("*:log:*")) {
      for (const charge of await redis.zrangebyscore(log, 1, "+inf")) await redis.zincrby(log, -ms, charge);
    }
  }

  test("a waiting call starts when an earlier one is a minute old", async () => {
    const { start } = await stage(model("p", "hi"), [rateLimit({ requestsPerMinute: 1, redis })]);
    await start();
    await age(59_700);
    expect(await start()).toBe("hi");
    const [log] = (await redis.keys("*")) as [string];
    expect(await redis.zcount(log, 1, "+inf")).toBe(1);
    expect(await redis.pttl(log)).toBeGreaterThan(300);
  });

  test.each([
    [{ requestsPerMinute: 5 }, 1, "Go."],
    [{ tokensPerMinute: 500 }, 100, "Go."],
    [{ tokensPerMinute: 600 }, 100, "x".repeat(600)],
  ])("under %o, a burst across a minute's edge gets the limit once", async (limits, promptTokens, prompt) => {
    const provider = model("p", () => reply("hi", { promptTokens }));
    const { start } = await stage(provider, [rateLimit({ ...limits, redis, maxWaitMs: 0 })]);
    async function burst() {
      let served = 0;
      while ((await start({ prompt })) === "hi") served++;
      return served;
    }
    await start({ prompt });
    await age(40_000);
    expect(await burst()).toBe(4);
    await age(21_000);
    expect(await burst()).toBe(1);
    await age(60_000);
    expect(await burst()).toBe(5);
  });

  test("a nested tool does not wait for its ancestor's slot", async () => {
    const helper = agentOf(calling("b", "b", "b"), [toolOf("b", () => "ok")]);
    const delegate = toolOf("a", (_, ctx) => ctx.runWorkflow(helper, { prompt: "Help." }));
    const { start } = await stage(calling("a", "a"), [rateLimit({ concurrency: 1, tools: ["*"], redis })], [delegate]);
    expect(await start()).toBe(Array(6).fill("ok").join("\n"));
    expect(await redis.keys("*")).toEqual([]);
  });

  test("plugins with other limits or another prefix count apart", async () => {
    const limits = [
      { requestsPerMinute: 1 },
      { requestsPerMinute: 1, prefix: "b" },
      { requestsPerMinute: 1, concurrency: 1 },
    ];
    const plugins = limits.map((options) => rateLimit({ ...options, redis, maxWaitMs: 0 }));
    expect(await (await stage(model("p", "hi"), plugins)).start()).toBe("hi");
  });

  test.each([{ requestsPerMinute: 99 }, { tokensPerMinute: 999 }, { concurrency: 1 }])(
    "under %o, Redis killed mid-run gives a clear error rather than no limit, until it is back",
    async (limits) => {
      const killing = vi.fn(() => "ok" as unknown).mockImplementationOnce(() => server.kill());
      const provider = calling("a");
      const { start } = await stage(provider, [rateLimit({ ...limits, redis })], [toolOf("a", killing)]);
      expect(await start()).toMatchObject({
        name: "RateLimitError",
        reason: "redis",
        message: expect.stringMatching(
          /^rateLimit\(\) cannot check its limit in Redis \(.+\), so the call was not made/,
        ),
      });
      expect(provider.times).toHaveLength(1);
      await server.start();
      await until(() => redis.status === "ready");
      await redis.ping();
      expect(await start()).toBe("ok");
    },
  );

  test("a URL at which no Redis answers rejects use(), and does not show its password", async () => {
    await server.kill();
    const plugin = rateLimit({ concurrency: 1, redis: server.url.replace("//", "//:hunter2@") });
    const error = await stage(model("p"), [plugin]).catch((error) => error);
    expect(error.message).toMatch(/rateLimit.*Redis cannot be reached \(connect ECONNREFUSED/);
    expect(error.message).not.toContain("hunter2");
  });

  test("a reply that was paid for is not lost when Redis dies under it", async () => {
    const provider = model("p", () => server.kill().then(() => reply("hi", { promptTokens: 500 })));
    const { start } = await stage(provider, [rateLimit({ concurrency: 1, tokensPerMinute: 999, redis })]);
    expect(await start()).toBe("hi");
  });

  const connections = async () =>
    String(await redis.client("LIST"))
      .trim()
      .split("\n").length;

  test("apps that share the plugin share one connection, which the last to go closes", async () => {
    const plugin = rateLimit({ concurrency: 1, redis: server.url });
    const [first, second] = await Promise.all([stage(model("p", "hi"), [plugin]), stage(model("p", "hi"), [plugin])]);
    await first.app.dispose();
    expect(await second.start()).toBe("hi");
    await second.app.dispose();
    await until(async () => (await connections()) === 1);

    const later = await stage(model("p", "hi"), [plugin]);
    expect(await later.start()).toBe("hi");
    await later.app.dispose();
  });

  test("dispose gives back the slots of the calls that it cuts off", async () => {
    const provider = model("p", never);
    const { app, start } = await stage(provider, [rateLimit({ concurrency: 2, redis: server.url })]);
    const runs = [start(), start(), start()];
    await until(() => provider.times.length === 2);
    await Promise.all([app.dispose(), ...runs]);
    await until(async () => (await connections()) === 1);
    expect(await redis.keys("*")).toEqual([]);
  });

  test("a connection that drops and comes straight back fails no run", async () => {
    const { start } = await stage(model("p", "hi"), [rateLimit({ requestsPerMinute: 99, redis })]);
    await redis.ping();
    redis.disconnect(true);
    await once(redis, "reconnecting");
    expect(await start()).toBe("hi");
  });

  test("a process that is kept busy does not take Redis for silent", async () => {
    const { start } = await stage(model("p", "hi"), [rateLimit({ requestsPerMinute: 99, redis })]);
    await redis.client("PAUSE", 200);
    const run = start();
    await new Promise(setImmediate);
    // Block the event loop past the time limit for Redis, as an execSync in another run would.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100);
    expect(await run).toBe("hi");
  });

  test("a connection that goes dead without closing, as in a failover, is replaced", async () => {
    const proxy = await startProxy(server.port);
    const url = `redis://${proxy.address}`;
    const { app, start } = await stage(model("p", "hi"), [rateLimit({ requestsPerMinute: 99, redis: url })]);
    onTestFinished(() => app.dispose());

    proxy.silence();
    expect(await start()).toMatchObject({ reason: "redis" });
    await until(async () => (await start()) === "hi");
  });

  test("a Redis that goes silent fails a whole line of calls after one wait", async () => {
    const { start } = await stage(model("p", "hi"), [rateLimit({ requestsPerMinute: 99, redis })]);
    await redis.client("PAUSE", 50_000);
    const messages = (await Promise.all(Array.from({ length: 20 }, () => start()))).map((error) => error.message);
    expect(messages).toEqual([
      expect.stringContaining("no answer in 2000 ms"),
      ...Array(19).fill(expect.stringContaining("stopped answering")),
    ]);
  });
});
