import { type Change, files, memory, type Store } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { redis } from "@thenajs/store/redis";
import { checkStore } from "@thenajs/store/testing";
import { describe, expect, test } from "vitest";
import { hasPgBouncer, hasPostgres, usePostgres } from "#support/postgres";
import { hasRedis } from "#support/redis";
import { tempDir, useRedis } from "#support/stores";

const [redisServer, postgresServer] = [useRedis(), usePostgres()];
const create = (change: Partial<Change> = {}) => ({ expect: undefined, version: crypto.randomUUID(), ...change });

describe.each([
  ["memory", true, () => memory()],
  ["files", true, () => files({ dir: tempDir() })],
  ["Redis", hasRedis, () => redis(redisServer.url, { prefix: crypto.randomUUID() })],
  ["Postgres", hasPostgres, () => postgres(postgresServer.url, { schema: crypto.randomUUID() })],
] as const)("%s", (_, isInstalled, factory) => {
  const it = test.skipIf(!isInstalled);

  it("keeps the contract", () => checkStore(factory));

  it("stores a line of 30 MB, and works again after close", async () => {
    const store = factory();
    const line = JSON.stringify({ text: 'a "quoted" word\n'.repeat(1_500_000) });
    await store.write("a", create({ append: [line] }));
    await store.close();
    expect((await store.read("a"))?.lines[0] === line).toBe(true);
    await store.close();
  });

  it("refuses the same arguments as the other stores", async () => {
    const store = factory();
    for (const name of ["", "a\0", "\ud800", "é".repeat(401)]) {
      await expect(store.write(name, create())).rejects.toThrow("a key must be");
      await expect(store.read(name)).rejects.toThrow(TypeError);
      await expect(store.write("a", create({ listings: { [name]: "s" } }))).rejects.toThrow("a listing's name must be");
    }
    await expect(store.write("a", create({ listings: { l: "\0" } }))).rejects.toThrow("a sort key must be");
    await expect(store.write("a", create({ append: [1 as never] }))).rejects.toThrow("must be a string");
    await expect(store.write("a", create({ keep: -1 }))).rejects.toThrow('"keep" must be');
    await expect(store.list("", {} as never)).rejects.toThrow('"limit" must be');
    expect(await store.write("a", create({ expect: "" }))).toBe(false);
    expect(await store.list("", { limit: Infinity })).toEqual([]);
    await store.close();
  });
});

test.skipIf(!hasPgBouncer())("Postgres keeps the contract behind PgBouncer in transaction mode", async () => {
  const url = await postgresServer.pgBouncer();
  await checkStore(() => postgres(url, { schema: crypto.randomUUID() }));
});

const BROKEN: [fault: string, rule: string, breakIt: (store: Store) => Partial<Store>][] = [
  [
    "ignores the version",
    "a write with the wrong version changes nothing",
    (store) => ({
      write: async (key, change) => store.write(key, { ...change, expect: (await store.read(key))?.version }),
    }),
  ],
  [
    "checks the version apart from the write",
    "of several writes with one version, one wins",
    (store) => ({
      async write(key, change) {
        const version = (await store.read(key))?.version;
        if (version !== change.expect) return version === change.version;
        await store.write(key, { ...change, expect: (await store.read(key))?.version });
        return true;
      },
    }),
  ],
  [
    "refuses a repeat",
    "repeating the latest write",
    (store) => ({
      write: async (key, change) => (await store.read(key))?.version !== change.version && store.write(key, change),
    }),
  ],
  [
    "takes keep: 0 for no keep",
    "keep erases",
    (store) => ({ write: (key, change) => store.write(key, { ...change, keep: change.keep || undefined }) }),
  ],
  [
    "merges listings",
    "listings replaces",
    (store) => ({
      write: async (key, change) =>
        store.write(key, { ...change, listings: { ...(await store.read(key))?.listings, ...change.listings } }),
    }),
  ],
  [
    "stores lines as plain UTF-8",
    "any string is a line",
    (store) => ({
      write: (key, change) =>
        store.write(key, { ...change, append: change.append?.map((line) => `${Buffer.from(line)}`) }),
    }),
  ],
  [
    "ignores the case of keys",
    "names differ",
    (store) => ({ write: (key, change) => store.write(key.toLowerCase(), change) }),
  ],
  [
    "sorts as JavaScript does",
    "order of UTF-8 bytes",
    (store) => ({
      list: async (listing, page) =>
        (await store.list(listing, page)).sort((a, b) => (a.sort < b.sort !== Boolean(page.reverse) ? -1 : 1)),
    }),
  ],
  ["removes any version", "remove erases", (store) => ({ remove: (key) => store.remove(key) })],
  [
    "reads the head and the lines apart",
    "a read sees all of a write",
    (store) => ({
      async read(key, from) {
        const head = await store.read(key, Infinity);
        await new Promise((wake) => setTimeout(wake, 1));
        return head && { ...head, lines: (await store.read(key, from))?.lines ?? [] };
      },
    }),
  ],
  ["counts in seconds", "epoch milliseconds", () => ({ now: async () => Math.floor(Date.now() / 1000) })],
];

test.each(BROKEN)("checkStore fails on a store that %s", async (_, rule, breakIt) => {
  const broken = () => {
    const store = memory();
    return { ...store, ...breakIt(store) };
  };
  await expect(checkStore(broken)).rejects.toThrow(rule);
});
