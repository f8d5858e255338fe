import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { type Change, copyStore, DamagedLog, files, type Store } from "@thenajs/store";
import { type PostgresOptions, postgres, schemaSql } from "@thenajs/store/postgres";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPgBouncer, hasPostgres, usePostgres } from "#support/postgres";
import { start, useBundle } from "#support/processes";
import { startProxy } from "#support/proxy";
import { tempDir } from "#support/stores";
import { keysIn, linesOf, put, times } from "./logs.js";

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

  test.for(["repeatable\\ read", "serializable"])("rivals all get through where the default is %s", async (level) => {
    const store = open({}, `${server.url}?options=${encodeURIComponent(`-c default_transaction_isolation=${level}`)}`);
    await put(store, "a");
    await Promise.all(Array.from({ length: 10 }, (_, n) => put(store, "a", { append: [`${n}`] })));
    expect(await linesOf(store, "a")).toHaveLength(10);
  });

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

  test("a write is prepared, and still works after the session has lost that", async () => {
    const pool = newPool();
    const store = postgres(pool, { schema: "prepared" });
    await put(store, "a", { append: ["1"] });
    expect((await pool.query("SELECT FROM pg_prepared_statements")).rowCount).toBe(1);
    await pool.query("DISCARD ALL");
    await put(store, "a", { append: ["2"] });
    expect(await linesOf(store, "a")).toEqual(["1", "2"]);
  });

  test("a lone append needs no function, and can be repeated or refused like any write", async () => {
    const pool = newPool();
    const store = postgres(pool, { schema: "appended" });
    await store.write("a", { expect: undefined, version: "1", head: "h", listings: { l: "s" } });
    const append = { expect: "1", version: "2", append: ["\0"] };
    await pool.query("ALTER FUNCTION appended.write_v1 RENAME TO hidden");
    expect(await store.write("a", append)).toBe(true);
    await pool.query("ALTER FUNCTION appended.hidden RENAME TO write_v1");
    expect([await store.write("a", append), await store.write("a", { ...append, version: "3" })]).toEqual([
      true,
      false,
    ]);
    expect(await store.read("a")).toMatchObject({ version: "2", head: "h", listings: { l: "s" }, lines: ["\0"] });
  });

  test("a lone append stops scanning a table that was tiny when it was planned", async () => {
    const pool = newPool();
    const store = postgres(pool, { schema: "growing" });
    const append = () => put(store, "a", { append: ["x"] });
    async function plan() {
      const { rows } = await pool.query("SELECT name FROM pg_prepared_statements WHERE statement LIKE 'WITH log%'");
      return JSON.stringify((await pool.query(`EXPLAIN EXECUTE ${rows[0].name}('a', '1', '2', '', '')`)).rows);
    }
    let now = 0;
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
    onTestFinished(() => clock.mockRestore());
    await append();
    await pool.query("ANALYZE growing.logs_v1");
    for (let n = 0; n < 10; n++) await append();
    await pool.query(`INSERT INTO growing.logs_v1 (key, listings, length, version, head)
      SELECT n, '{}', 0, 'v', '' FROM generate_series(1, 5000) n`);
    expect(await plan()).toContain("Seq Scan");
    clock.mockImplementation(() => (now += 600));
    for (let n = 0; n < 3; n++) await append();
    expect(await plan()).not.toContain("Seq Scan");
  });

  test("a lone append whose reply is lost is stored once, and its repeat succeeds", async () => {
    const proxy = await startProxy(server.port);
    const store = open({ timeoutMs: 1000 }, `postgres://postgres@${proxy.address}/postgres`);
    await store.write("a", { expect: undefined, version: "1" });
    proxy.dropReplies();
    const append = { expect: "1", version: "2", append: ["x"] };
    await expect(store.write("a", append)).rejects.toThrow("no answer");
    expect(await linesOf(store, "a")).toEqual(["x"]);
    expect([await store.write("a", append), await linesOf(store, "a")]).toEqual([true, ["x"]]);
  });

  test.skipIf(!hasPgBouncer())("behind PgBouncer, a write is not prepared", async () => {
    const pool = new pg.Pool({ connectionString: await server.pgBouncer(), max: 1 }).on("error", () => {});
    onTestFinished(() => pool.end());
    const store = postgres(pool, { schema: "unprepared" });
    for (const line of ["1", "2"]) await put(store, "a", { append: [line] });
    expect(await linesOf(store, "a")).toEqual(["1", "2"]);
    expect((await pool.query("SELECT FROM pg_prepared_statements")).rowCount).toBe(0);
  });

  describe("writes that are ready together", () => {
    const create = (store: Store, key: string, more: Partial<Change> = {}) =>
      store.write(key, { expect: undefined, version: crypto.randomUUID(), append: [key], ...more });

    /** A store whose tables exist. `afterQuery` runs between each answer of Postgres and its delivery. */
    async function watched(schema: string, afterQuery: () => void) {
      const pool = newPool();
      await postgres(pool, { schema }).read("a");
      async function connect() {
        const client = await pool.connect();
        const query = (statement: pg.QueryConfig) => client.query(statement).finally(afterQuery);
        return { query, release: client.release, on: client.on.bind(client), off: client.off.bind(client) };
      }
      return postgres({ totalCount: 0, connect }, { schema });
    }

    test("share statements, and each gets its own outcome", async () => {
      const afterQuery = vi.fn();
      const store = await watched("grouped", afterQuery);
      const keys = ["first", "z", "b", "z", "a", "b", ...times(27, () => crypto.randomUUID())];
      const outcomes = await Promise.all(keys.map((key) => create(store, key)));
      expect(outcomes).toEqual(keys.map((key, at) => keys.indexOf(key) === at));
      expect(afterQuery).toHaveBeenCalledTimes(3);
      for (const key of keys) expect(await linesOf(store, key)).toEqual([key]);
    });

    test("are synced if any of them needs it", async () => {
      const pool = newPool();
      const store = postgres(pool, { schema: "mixed" });
      await store.read("a");
      await pool.query("BEGIN");
      await Promise.all([create(store, "first"), create(store, "a"), create(store, "b", { sync: false })]);
      expect((await pool.query("SHOW synchronous_commit")).rows[0].synchronous_commit).toBe("on");
    });

    test("land although Postgres refuses one of them", async () => {
      const store = open({ schema: "refusing" });
      await store.read("a");
      await newPool().query("ALTER TABLE refusing.lines_v1 ADD CHECK (line <> 'bad')");
      const writes = ["first", "a", "bad", "c"].map((key) => create(store, key).catch((error) => error.code));
      expect(await Promise.all(writes)).toEqual([true, true, "23514", true]);
      expect(await keysIn(store, "")).toEqual(["a", "c", "first"]);
    });

    test("land although the row of one of them is locked", async () => {
      const [store, admin] = [open({ schema: "locked" }), newPool()];
      await create(store, "b", { version: "1" });
      await admin.query("BEGIN; SELECT FROM locked.logs_v1 FOR UPDATE");
      const others = ["first", "a", "c"].map((key) => create(store, key));
      const blocked = create(store, "b", { expect: "1" });
      expect(await Promise.all(others)).toEqual([true, true, true]);
      await admin.query("COMMIT");
      expect([await blocked, await linesOf(store, "b")]).toEqual([true, ["b", "b"]]);
    });

    test("are not sent again if their answer is lost, as they may have landed", async () => {
      const afterQuery = vi.fn(() => {
        throw Object.assign(new Error("The server went away."), { code: "57P01" });
      });
      const store = await watched("lost", afterQuery);
      const writes = await Promise.allSettled(["first", "a", "b"].map((key) => create(store, key)));
      expect(writes.map(({ status }) => status)).toEqual(["rejected", "rejected", "rejected"]);
      expect(afterQuery).toHaveBeenCalledTimes(2);
    });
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

  test.each(["nobody@127.0.0.1:PORT/postgres", "postgres@127.0.0.1:PORT/missing"])(
    "%s is refused, with the cure",
    async (place) => {
      const store = open({}, `postgres://${place.replace("PORT", server.port)}`);
      await expect(store.now()).rejects.toThrow(/Postgres refused the connection .*does not exist.*Check the user/);
    },
  );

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
