import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { copyStore, DamagedLog, files } from "@thenajs/store";
import { type PostgresOptions, postgres, schemaSql } from "@thenajs/store/postgres";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPostgres, usePostgres } from "#support/postgres";
import { start, useBundle } from "#support/processes";
import { tempDir } from "#support/stores";
import { keysIn, linesOf, put, times } from "./logs.js";
import { startProxy } from "./proxy.js";

test("a single client, and a schema that is no plain name, are refused", () => {
  expect(() => postgres(new pg.Client() as never)).toThrow("or a Pool");
  expect(() => postgres(undefined as never)).toThrow('"postgres://" URL');
  expect(() => postgres("postgres://127.0.0.1", { schema: 'a"b' })).toThrow('"schema" must be');
});

describe.skipIf(!hasPostgres)("on Postgres", () => {
  const server = usePostgres("autovacuum=off");
  const firstUse = useBundle(fileURLToPath(new URL("programs/first-use.ts", import.meta.url)));

  function open(options: PostgresOptions = {}, url = server.url) {
    const store = postgres(url, { schema: crypto.randomUUID(), ...options });
    onTestFinished(store.close);
    return store;
  }
  function newPool() {
    const pool = new pg.Pool({ connectionString: server.url, max: 1 }).on("error", () => {});
    onTestFinished(() => pool.end());
    return pool;
  }

  test("ten processes make the tables at once, and exit without closing the store", async () => {
    const children = times(10, () => start(process.execPath, firstUse, server.url, "crowd"));
    await Promise.all(children.map(({ prints }) => prints("ready")));
    for (const { child } of children) child.stdin.end();
    for (const { ended } of children) expect((await ended).printed).toBe("ready\ndone\n");
    expect(await linesOf(open({ schema: "crowd" }), "count")).toHaveLength(10);
  });

  test("a role that may not make tables is told so, and works after the README's SQL", async () => {
    const admin = newPool();
    await admin.query("CREATE ROLE app LOGIN");
    const store = open({ schema: "thena" }, server.url.replace("postgres@", "app@"));
    await expect(store.read("a")).rejects.toThrow(/permission denied.*schemaSql\(\)/);
    await admin.query(schemaSql());
    await admin.query(/```sql\n(.*?)```/s.exec(readFileSync(new URL("../README.md", import.meta.url), "utf8"))![1]!);
    await put(store, "a", { append: ["1"], listings: { l: "s" } });
    expect([await keysIn(store, "l"), await store.remove("a")]).toEqual([["a"], true]);
  });

  test("a pool that is passed in stays open, and sync: false lasts for one write", async () => {
    const pool = newPool();
    const store = postgres(pool, { schema: "pooled" });
    await put(store, "a");
    const setting = async () => (await pool.query("SHOW synchronous_commit")).rows[0].synchronous_commit;
    // The pool has one connection, so this holds the write's transaction open.
    await pool.query("BEGIN");
    await put(store, "a", { sync: false });
    expect(await setting()).toBe("off");
    await pool.query("COMMIT");
    expect(await setting()).toBe("on");
    await store.close();
    await pool.query("SELECT 1");
  });

  test("a run's worth of writes takes under 42 kB of WAL, and leaves unchanged listings alone", async () => {
    const [store, admin] = [open({ schema: "wal" }), newPool()];
    const value = async (sql: string) => Object.values((await admin.query(sql)).rows[0])[0];
    const noise = (length: number) => times(length / 25, () => crypto.randomUUID().slice(-25)).join("");
    const listings = { runs: noise(50), due: noise(50), tag: noise(50) };
    await put(store, "warm-up", { append: ["1"], listings });
    const before = await value("SELECT pg_current_wal_insert_lsn()");
    for (let n = 0; n < 23; n++) {
      await put(store, "run", { append: [noise(150), noise(n % 2 ? 1100 : 150)], head: noise(200), listings });
    }
    expect(Number(await value(`SELECT pg_current_wal_insert_lsn() - '${before}'`))).toBeLessThan(42_000);
    expect(await value("SELECT max(ctid) FROM wal.listings_v1")).toBe("(0,6)");
  });

  test("a log that has lost a line is damaged, and can be removed", async () => {
    const store = open({ schema: "damaged" });
    await put(store, "a", { append: ["1", "2", "3"] });
    await newPool().query("DELETE FROM damaged.lines_v1 WHERE position = 1");
    const error = await store.read("a").catch((error) => error);
    expect([error instanceof DamagedLog, error.line]).toEqual([true, 2]);
    expect([await keysIn(store, ""), await store.remove("a")]).toEqual([["a"], true]);
  });

  test("a silent socket fails one call, and is replaced", async () => {
    const proxy = await startProxy(server.port);
    const store = open({ timeoutMs: 1000 }, `postgres://postgres@${proxy.address}/postgres`);
    await store.now();
    proxy.silence();
    await expect(store.now()).rejects.toThrow("no answer in 1000 ms");
    await store.now();
  });

  test("calls fail while Postgres is down, and confirmed writes survive its crash", async () => {
    const store = open();
    await put(store, "a", { append: ["1"] });
    await server.kill();
    await vi.waitFor(() => expect(store.read("a")).rejects.toThrow("Postgres cannot be reached (connect ECONNREFUSED"));
    await server.start();
    expect(await linesOf(store, "a")).toEqual(["1"]);
  });

  test("copyStore moves files to Postgres, can be run again, and overwrites nothing", async () => {
    const [from, to] = [files({ dir: tempDir() }), open()];
    for (let n = 0; n < 120; n++) await put(from, `${n}`, { append: [`${n}`], head: "h", listings: { l: `${n}` } });
    expect(await copyStore(from, to)).toEqual({ copied: 120, damaged: [], conflicts: [] });
    expect(await to.list("l", { limit: 200 })).toEqual(await from.list("l", { limit: 200 }));
    await put(to, "7", { append: ["newer"] });
    expect(await copyStore(from, to)).toEqual({ copied: 119, damaged: [], conflicts: ["7"] });
    expect(await linesOf(to, "7")).toEqual(["7", "newer"]);
  });
});
