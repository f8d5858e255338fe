import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasPostgres, usePostgres } from "#support/postgres";
import { start, useBundle } from "#support/processes";
import { hasRedis } from "#support/redis";
import { tempDir, useRedis } from "#support/stores";
import { factsIn } from "./kit.js";
import { openStore } from "./open-store.js";

const redis = useRedis();
const postgres = usePostgres();
const program = useBundle(fileURLToPath(new URL("programs/add.ts", import.meta.url)));

// Each reads all that is stored, without the store's help.
const bytesIn = (dir) =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));

async function valuesIn(_url, store) {
  const client = await store.client();
  const readers = { hash: ["hgetall"], list: ["lrange", 0, -1], zset: ["zrange", 0, -1], string: ["get"] };
  const read = async (key) => {
    const [command, ...range] = readers[await client.type(key)];
    return JSON.stringify([key, await client[command](key, ...range)]);
  };
  return Promise.all((await client.keys("*")).map(read));
}

async function rowsIn(url) {
  const pool = new pg.Pool({ connectionString: url });
  const tables = await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'thena'");
  const all = await Promise.all(tables.rows.map(({ tablename }) => pool.query(`SELECT * FROM thena.${tablename}`)));
  await pool.end();
  return all.flatMap(({ rows }) => rows.map((row) => Object.values(row).join()));
}

describe.each(
  [
    ["files", tempDir, bytesIn],
    hasRedis && ["Redis", () => redis.url, valuesIn],
    hasPostgres && ["Postgres", () => postgres.url, rowsIn],
  ].filter(Boolean),
)("on %s", (name, placeOf, readAll) => {
  function open() {
    const place = placeOf();
    const store = openStore(place);
    onTestFinished(() => store.close());
    return { place, store, facts: factsIn(store) };
  }

  test("remove and erase leave no text, and erase leaves no key", async () => {
    const { place, store, facts } = open();
    const stored = async () => (await readAll(place, store)).join("\n");
    const { id } = await facts.add("ada@example.com", "Takes insulin.");
    for (let n = 0; n < 210; n++) await facts.add("ada@example.com", `Owns kettle ${n}.`);
    expect(await stored()).toContain("insulin");
    await facts.remove("ada@example.com", id);
    expect(await stored()).not.toContain("insulin");
    await facts.erase("ada@example.com");
    expect(await stored()).not.toMatch(/kettle|ada@example/);
    expect(await store.list("", { limit: 1 })).toEqual([]);
    expect(await stored()).not.toMatch(new RegExp(`${id}|memory`));
    if (name !== "files") expect(await stored()).toBe("");
  });

  test("two processes that add at once lose no fact, and store none twice", async () => {
    const { place, facts } = open();
    const rivals = ["one", "two"].map((rival) => start(process.execPath, program, place, rival));
    await Promise.all(rivals.map(({ prints }) => prints("ready")));
    for (const { child } of rivals) child.stdin.end("go\n");
    await Promise.all(rivals.map(({ ended }) => ended));
    const expected = ["one", "two", "both"].flatMap((who) => Array.from({ length: 60 }, (_, n) => `${who} ${n}`));
    expect((await facts.list("ada")).map(({ text }) => text).sort()).toEqual(expected.sort());
    await facts.erase("ada");
  });
});

test("on files, erasing one user while others add facts loses none of theirs", async () => {
  const place = tempDir();
  const [mine, theirs] = [factsIn(openStore(place)), factsIn(openStore(place))];
  const ids: string[] = [];
  async function addAndErase() {
    for (let n = 0; n < 15; n++) {
      ids.push((await mine.add("ada", `Secret ${n}.`)).id);
      await mine.erase("ada");
    }
  }
  const texts = Array.from({ length: 100 }, (_, n) => `Fact ${n}.`);
  await Promise.all([addAndErase(), ...texts.map((text) => theirs.add("bob", text))]);
  expect((await mine.list("bob")).map(({ text }) => text)).toEqual(texts);
  expect(bytesIn(place).join()).not.toMatch(new RegExp(ids.join("|")));
});
