import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { checkPlugin } from "@thenajs/core/testing";
import { QuotaUnavailable, quota } from "@thenajs/resilience";
import { redis as redisStore } from "@thenajs/store/redis";
import { build } from "esbuild";
import { Redis } from "ioredis";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { hasRedis, startRedis } from "#support/redis";
import { model, never, reply, stage } from "./stage.js";

describe.skipIf(!hasRedis)("quota on Redis", () => {
  let server: Awaited<ReturnType<typeof startRedis>>;
  let redis: Redis;
  const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 30_000, interval: 10 });
  const paid = () => reply("hi", { promptTokens: 100, costUsd: 1 });
  const monthly = (options = {}) =>
    quota({ key: (run) => run.data.tenant ?? "a", period: "month", maxTokens: 1e9, redis, ...options });
  /** Reads as another process would. */
  const stored = () => monthly({ redis: server.url }).usage("a");

  beforeEach(async () => {
    server = await startRedis();
    redis = new Redis(server.url, { retryStrategy: () => 20 }).on("error", () => {});
  });
  afterEach(async () => {
    redis.disconnect();
    await server.stop();
  });

  test("it keeps the rules of a plugin", () => checkPlugin(() => monthly({ key: () => "a" })));

  test("two processes share one cap, in keys that no volatile policy can evict", async () => {
    const dir = mkdtempSync(join(tmpdir(), "thena-quota-"));
    onTestFinished(() => rmSync(dir, { recursive: true }));
    const entryPoints = [fileURLToPath(new URL("fixtures/quota-worker.ts", import.meta.url))];
    const outfile = join(dir, "worker.cjs");
    await build({ entryPoints, outfile, bundle: true, platform: "node" });
    const children = [1, 2].map(() => fork(outfile, [server.url], { execArgv: [] }));
    for (const child of children) onTestFinished(() => void child.kill("SIGKILL"));
    const hear = () => Promise.all(children.map(async (child) => (await once(child, "message"))[0]));
    await hear();
    for (const child of children) child.send("go");
    const [first, second] = await hear();

    expect([first.error, second.error]).toEqual(["QuotaExceeded", "QuotaExceeded"]);
    const served = first.served + second.served;
    expect(served).toBe(100);
    expect(await stored()).toMatchObject({ tokens: served * 100, costUsd: served / 100 });
    expect(await redis.info("keyspace")).toContain("expires=0");
  });

  test("a charge counts once when ioredis resends it after a lost answer", async () => {
    let loseAnswer = false;
    const proxy = createServer((near) => {
      const far = connect(server.port, "127.0.0.1").on("error", () => {});
      near.on("error", () => {}).on("close", () => far.destroy());
      near.pipe(far).on("data", (answer) => {
        // A write that has landed is answered with 1.
        if (!loseAnswer || !String(answer).endsWith(":1\r\n")) return near.write(answer);
        loseAnswer = false;
        near.destroy();
      });
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void proxy.close());
    await once(proxy, "listening");
    const provider = model("p", () => {
      loseAnswer = true;
      return paid();
    });
    const url = `redis://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const { app, start } = await stage(provider, [monthly({ redis: url })]);
    expect(await start()).toBe("hi");
    await until(() => !loseAnswer);
    await app.dispose();
    expect(await stored()).toMatchObject({ tokens: 100, costUsd: 1 });
  });

  test("dispose stores the estimate for a call that it cuts off", async () => {
    const provider = model("p", never);
    const { app, start } = await stage(provider, [monthly({ redis: server.url })]);
    const run = start({ prompt: "x".repeat(394) });
    await until(() => provider.times.length);
    await Promise.all([app.dispose(), run]);
    expect((await stored()).tokens).toBe(100);
  });

  async function killingRedis() {
    const killing = async () => {
      await server.kill();
      await until(() => redis.status !== "ready");
      return paid();
    };
    const provider = model("p", killing, paid);
    const staged = await stage(provider, [monthly()]);
    expect(await staged.start()).toBe("hi");
    return { ...staged, provider };
  }

  test("while Redis is down calls are refused, and the charge that it missed is stored later", async () => {
    const { start, provider } = await killingRedis();
    const error = await start();
    expect(error).toBeInstanceOf(QuotaUnavailable);
    expect(error.message).toContain("quota() cannot reach its totals (the connection is down)");
    expect(provider.times).toHaveLength(1);
    await server.start();
    await until(() => redis.status === "ready");
    expect(await start({ data: { tenant: "b" } })).toBe("hi");
    await until(async () => (await stored()).tokens === 100);
  });

  test("dispose says so when it cannot store a charge", async () => {
    const { app } = await killingRedis();
    await expect(app.dispose()).rejects.toThrow("could not store the last charges of 1 key(s)");
  });

  test("a full Redis refuses a call whose total it cannot start, and still charges the others", async () => {
    const provider = model("p", () => redis.config("SET", "maxmemory", "1").then(paid));
    const { start, app } = await stage(provider, [monthly()]);
    expect(await start()).toBe("hi");
    expect((await start({ data: { tenant: "b" } })).message).toMatch(/cannot reach its totals.*OOM/);
    expect(provider.times).toHaveLength(1);
    await app.dispose();
    expect((await stored()).tokens).toBe(100);
  });

  test("an evicted total refuses the call, and does not start again from zero", async () => {
    const first = await stage(model("p", paid), [monthly()]);
    await first.start();
    await first.app.dispose();
    await redis.del(await redis.keys("*:head:*"));
    expect(await (await stage(model("p", paid), [monthly()])).start()).toBeInstanceOf(QuotaUnavailable);
  });

  test("a total of the old release is taken over once, follows that release's charges, and outlives its key", async () => {
    const old = `thena:quota:v1:${new Date().toISOString().slice(0, 7)}:a`;
    await redis.hset(old, { tokens: 500, nanoUsd: 2e9 });
    const { start, app } = await stage(model("p", paid), [monthly({ redis: undefined, store: redisStore(redis) })]);
    await start();
    await app.dispose();
    await redis.hincrby(old, "tokens", 7);
    const usage = () => monthly({ redis: undefined, store: redisStore(redis) }).usage("a");
    expect(await usage()).toMatchObject({ tokens: 607, costUsd: 3 });
    await redis.del(old);
    expect(await usage()).toMatchObject({ tokens: 607, costUsd: 3 });
  });

  test("a stalled Redis refuses the call", async () => {
    const provider = model("p", paid);
    const { start } = await stage(provider, [monthly()]);
    await redis.client("PAUSE", 50_000);
    expect((await start()).message).toContain("no answer in 2000 ms");
    expect(provider.times).toEqual([]);
  });
});
