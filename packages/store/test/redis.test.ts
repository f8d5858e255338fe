import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { DamagedLog } from "@thenajs/store";
import { type RedisOptions, redis } from "@thenajs/store/redis";
import { checkStore } from "@thenajs/store/testing";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { start, useBundle } from "#support/processes";
import { freePort } from "#support/programs";
import { startProxy } from "#support/proxy";
import { hasRedis, startRedis } from "#support/redis";
import { keysIn, linesOf, put } from "./logs.js";

const until = (check: () => unknown) => vi.waitUntil(check, { timeout: 30_000, interval: 20 });
const create = () => ({ expect: undefined, version: crypto.randomUUID() });

async function serve(...flags: string[]) {
  const server = await startRedis("--repl-diskless-sync-delay", "0", ...flags);
  const admin = new Redis(server.url).on("error", () => {});
  onTestFinished(async () => {
    admin.disconnect();
    await server.stop();
  });
  return { ...server, admin };
}

function open(url: string, options?: RedisOptions) {
  const store = redis(url, options);
  onTestFinished(store.close);
  return store;
}

test("a client of another library, and a misspelt option, are refused", () => {
  expect(() => redis({ eval() {}, duplicate() {} } as never)).toThrow("or an ioredis client");
  expect(() => redis("127.0.0.1")).toThrow('"redis://"');
  expect(() => redis("redis://127.0.0.1", { keyPrefix: "a" } as never)).toThrow('no option "keyPrefix"');
});

describe.skipIf(!hasRedis)("on Redis", () => {
  test("a client that is passed in stays open, and may have a keyPrefix", async () => {
    const client = new Redis((await serve()).url, { keyPrefix: "app:" });
    await checkStore(() => redis(client, { prefix: crypto.randomUUID() }));
    expect(await redis(client).client()).toBe(client);
    expect(await client.quit()).toBe("OK");
  });

  test("a full Redis refuses a new line whole, and allows removing and the writes that prepare it", async () => {
    const { url, admin } = await serve();
    const store = open(url);
    for (const key of ["a", "b"]) await put(store, key, { append: ["1", "2"], listings: { l: key } });
    await admin.config("SET", "maxmemory", "1");
    await expect(put(store, "a", { append: ["3"], listings: {} })).rejects.toThrow("OOM");
    await expect(put(store, "c")).rejects.toThrow("OOM");
    expect([await linesOf(store, "a"), await keysIn(store, "l")]).toEqual([
      ["1", "2"],
      ["a", "b"],
    ]);
    await put(store, "a", { head: "held", listings: { due: "1" } });
    const { version } = (await put(store, "a", { keep: 0, append: ["erased"] }))!;
    expect([await store.remove("a", version), await store.remove("b")]).toEqual([true, true]);
    expect(await admin.keys("*")).toEqual([]);
  });

  test.each(["head", "lines"])("a log that has lost its %s is damaged, and can be listed and removed", async (part) => {
    const { url, admin } = await serve();
    const store = open(url);
    await put(store, "a", { append: ["1"], listings: { l: "s" } });
    await admin.del(`thena:durable:store-v1:${part}:a`);
    await expect(store.read("a")).rejects.toThrow(DamagedLog);
    await expect(store.write("a", create())).rejects.toThrow("thena:durable:store-v1:lines:a is damaged at line 1");
    expect(await store.list("l", { limit: 9 })).toMatchObject([{ key: "a", sort: "s", version: "", head: "" }]);
    expect(await store.remove("a")).toBe(true);
    expect(await admin.keys("*")).toEqual([]);
  });

  test("a policy that evicts any key gets a warning", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const store = open((await serve("--maxmemory-policy", "allkeys-lru")).url);
    for (const key of ["a", "b"]) await put(store, key);
    expect(warn.mock.calls.map(([text]) => text)).toEqual([expect.stringContaining('"allkeys-lru"')]);
  });

  test("calls fail while Redis is down, from the start or later, and work once it is back", async () => {
    const server = await serve();
    const store = open(server.url, { timeoutMs: 500 });
    for (const reason of ["ECONNREFUSED", "the connection is down"]) {
      await server.kill();
      await expect(store.now()).rejects.toThrow(reason);
      await server.start();
      await until(() => store.now().catch(() => false));
    }
  });

  test("a silent socket fails one call, and is replaced", async () => {
    const proxy = await startProxy((await serve()).port);
    const store = open(`redis://${proxy.address}`, { timeoutMs: 1000 });
    await store.now();
    proxy.silence();
    await expect(store.read("a")).rejects.toThrow("no answer in 1000 ms");
    expect(await store.read("a")).toBeUndefined();
  });

  test("it follows a failover that leaves the old primary running", async () => {
    const [old, next] = [await serve(), await serve()];
    const proxy = await startProxy(old.port);
    const store = open(`redis://${proxy.address}`);
    await store.now();
    await old.admin.replicaof("127.0.0.1", next.port);
    proxy.port = next.port;
    await put(store, "a", { append: ["1"] });
    expect(await linesOf(open(next.url), "a")).toEqual(["1"]);
  });

  test("a write that landed, and is sent again after a rival's, rejects and does not give false", async () => {
    const server = await serve();
    const proxy = await startProxy(server.port);
    const [store, rival] = [open(`redis://${proxy.address}`), open(server.url)];
    await put(store, "loads the script");
    proxy.dropReplies();
    const writing = store.write("a", create());
    await until(() => rival.read("a"));
    await put(rival, "a");
    proxy.cut();
    await expect(writing).rejects.toThrow("may have landed");
  });

  test("with replicas, a synced write waits for them, and fails without them", async () => {
    const primary = await serve();
    const replica = await serve("--replicaof", "127.0.0.1", `${primary.port}`);
    await until(async () => (await primary.admin.info("replication")).includes("state=online"));
    const store = open(primary.url, { replicas: 1, timeoutMs: 4000 });
    await put(store, "a", { append: ["1"] });
    expect(await replica.admin.lrange("thena:durable:store-v1:lines:a", 0, -1)).toEqual(["1"]);
    await replica.kill();
    await put(store, "a", { sync: false });
    await expect(store.write("b", create())).rejects.toThrow("only 0 of 1 replica(s)");
  });

  test("on a cluster it works with a hash tag, and asks for one", async () => {
    const { url, admin } = await serve("--cluster-enabled", "yes", "--cluster-port", `${await freePort()}`);
    await admin.call("CLUSTER", "ADDSLOTSRANGE", 0, 16383);
    await until(async () => (await admin.cluster("INFO")).includes("cluster_state:ok"));
    await expect(open(url).read("a")).rejects.toThrow("needs a hash tag");
    await checkStore(() => redis(url, { prefix: `{${crypto.randomUUID()}}` }));
  });
});

test.skipIf(!hasRedis)("a store that is used after close() still waits for Redis to restart", async () => {
  const server = await serve();
  const store = open(server.url);
  await store.close();
  const socket = await store.ask(async (client) => client.stream);
  await Promise.all([once(socket, "close").catch(() => {}), server.kill()]);
  const writing = put(store, "a", { append: ["1"] });
  await server.start();
  await writing;
  expect(await linesOf(store, "a")).toEqual(["1"]);
});

describe.skipIf(!hasRedis)("a process", () => {
  const lateCall = useBundle(fileURLToPath(new URL("programs/late-call.ts", import.meta.url)));

  test.each([
    ["nothing follows", "x\n"],
    ["Redis goes down", "x\n"],
    ["it takes the client", "x\nnull\n"],
  ])("that calls after close() gets its answers, and exits if %s", async (then, printed) => {
    const { url } = await serve();
    expect((await start(process.execPath, lateCall, url, then).ended).printed).toBe(printed);
  });
});
