// A store of your own, on SQLite. `libsql` has the API of better-sqlite3, and installs without a compiler.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type App, agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { type DurablePlugin, durable } from "@thenajs/durable";
import type { Head, Store } from "@thenajs/store";
import { checkStore } from "@thenajs/store/testing";
import Database from "libsql";
import { z } from "zod";

// SQLite compares text as UTF-8 bytes, which is the order that listings need.
const TABLES = `
  PRAGMA busy_timeout = 5000;
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = FULL;
  CREATE TABLE IF NOT EXISTS heads (key TEXT PRIMARY KEY, json TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS lines (key TEXT, position INTEGER, json TEXT NOT NULL, PRIMARY KEY (key, position));
  CREATE TABLE IF NOT EXISTS listings (listing TEXT, sort TEXT, key TEXT, PRIMARY KEY (listing, sort, key));
  CREATE INDEX IF NOT EXISTS listings_by_key ON listings (key);`;

export function sqlite(path: string): Store {
  let opened: Database.Database | undefined;
  function db() {
    if (opened) return opened;
    opened = new Database(path);
    opened.exec(TABLES);
    return opened;
  }
  const run = (sql: string, ...values: unknown[]) => db().prepare(sql).run(values);
  const select = (sql: string, ...values: unknown[]) =>
    db().prepare(sql).all(values) as { json: string; sort: string }[];

  function headOf(key: string): Head | undefined {
    checkNames(key);
    const [row] = select("SELECT json FROM heads WHERE key = ?", key);
    return row && JSON.parse(row.json);
  }

  /** A writer takes SQLite's lock before it reads, so that no other process can come between. */
  async function transaction<T>(kind: "deferred" | "immediate", act: () => T): Promise<T> {
    return db().transaction(act)[kind]();
  }

  return {
    read: (key, from = 0) =>
      transaction("deferred", () => {
        const head = headOf(key);
        if (!head) return undefined;
        const sql = "SELECT json FROM lines WHERE key = ? AND position >= ? ORDER BY position";
        return { ...head, lines: select(sql, key, Math.min(from, head.length)).map(({ json }) => JSON.parse(json)) };
      }),

    write: (key, { expect, version, keep = Infinity, append = [], ...change }) =>
      transaction("immediate", () => {
        const old = headOf(key);
        if (old?.version !== expect) return old?.version === version;
        let length = Math.min(old?.length ?? 0, keep);
        run("DELETE FROM lines WHERE key = ? AND position >= ?", key, length);
        for (const line of append) run("INSERT INTO lines VALUES (?, ?, ?)", key, length++, JSON.stringify(line));

        const listings = change.listings ?? old?.listings ?? {};
        const head: Head = { key, version, length, head: change.head ?? old?.head ?? "", listings };
        run("REPLACE INTO heads VALUES (?, ?)", key, JSON.stringify(head));
        run("DELETE FROM listings WHERE key = ?", key);
        for (const [listing, sort] of Object.entries({ ...listings, "": key })) {
          checkNames(listing, sort);
          run("INSERT INTO listings VALUES (?, ?, ?)", listing, sort, key);
        }
        return true;
      }),

    remove: (key, expect) =>
      transaction("immediate", () => {
        const head = headOf(key);
        if (!head || (expect !== undefined && expect !== head.version)) return false;
        for (const table of ["heads", "lines", "listings"]) run(`DELETE FROM ${table} WHERE key = ?`, key);
        return true;
      }),

    async list(listing, { after, before, limit, reverse }) {
      const bounds = `${after === undefined ? "" : "AND sort > ?"} ${before === undefined ? "" : "AND sort < ?"}`;
      const sql = `SELECT sort, json FROM listings JOIN heads USING (key)
        WHERE listing = ? ${bounds} ORDER BY sort ${reverse ? "DESC" : "ASC"} LIMIT ?`;
      const values = [listing, after, before, Math.min(limit, 2 ** 31)].filter((value) => value !== undefined);
      return select(sql, ...values).map(({ sort, json }) => ({ ...JSON.parse(json), sort }));
    },

    now: async () => Date.now(),
    async close() {
      opened?.close();
      opened = undefined;
    },
  };
}

function checkNames(...names: string[]): void {
  if (names.some((name) => /[\0\p{Surrogate}]/u.test(name)))
    throw new TypeError("A name has a NUL or a lone surrogate.");
}

await checkStore(() => sqlite(":memory:"));
console.log("The store keeps the contract.");

// A run pauses for a person. A second app, with a connection of its own, finds it in the file and goes on.
const folder = mkdtempSync(join(tmpdir(), "thena-"));
const model = scriptedProvider([{ toolCalls: [{ name: "ask", arguments: {} }] }, "Shipped."]);

async function withApp(use: (app: App, journal: DurablePlugin) => Promise<unknown>) {
  const store = sqlite(join(folder, "runs.db"));
  const journal = durable({ store });
  const ask = journal.tool({ name: "ask", description: "Asks a person.", schema: z.object({}) });
  const app = Thena.create(agent({ name: "Shipper", provider: model, prompt: "You ship.", tools: [ask] }));
  await app.use(journal);
  await use(app, journal);
  await app.dispose();
  await store.close();
}

await withApp((app) => app.run({ runId: "order-7", prompt: "Ship it." }).catch((error) => console.log(error.name)));
await withApp(async (app, journal) => {
  for (const { id } of await journal.pending()) await journal.answer(id, { output: "Yes." });
  console.log(await app.run(await journal.input("order-7")));
});
rmSync(folder, { recursive: true });
