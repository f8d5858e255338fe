// The import itself: under SIGKILL, beside other importers, and on the way to another store.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chatHandler } from "@thenajs/chat";
import { durable } from "@thenajs/durable";
import { copyStore } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { Redis } from "ioredis";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { start, useBundle } from "../support/processes.js";
import { hasRedis } from "../support/redis.js";
import { tempDir, useRedis } from "../support/stores.js";
import { browser, CHAT, createApp } from "./app.mjs";
import { fixturePath, openFixture, STORES } from "./open.js";
import { dumpRedis, loadFiles, loadRedis, readJson, withRedis } from "./snapshot.mjs";

const program = useBundle(fileURLToPath(new URL("programs/importing.ts", import.meta.url)));
const importing = (settings: object) => start(process.execPath, program, JSON.stringify(settings));
const server = useRedis();
const database = usePostgres();

async function load(name: string, store: string) {
  const fixture = fixturePath(`6b0c833/${name}-${store}`);
  const place: { dir?: string; redis?: string } = store === "files" ? { dir: tempDir() } : { redis: server.url };
  await (place.dir ? loadFiles(fixture, place.dir) : loadRedis(fixture, server.url));
  return { place, seen: readJson(join(fixture, "seen.json")) };
}

/** The text of each file or key outside today's store. */
async function oldData({ dir }: { dir?: string }): Promise<Record<string, string>> {
  const entries = dir
    ? (readdirSync(dir, { recursive: true }) as string[])
        .filter((path) => statSync(join(dir, path)).isFile())
        .map((path) => [path, readFileSync(join(dir, path), "utf8")])
    : Object.entries(await dumpRedis(server.url)).map(([key, stored]) => [key, JSON.stringify(stored)]);
  return Object.fromEntries(entries.filter(([name]) => !name.includes("store-v1")));
}

const copiesIn = async (place) =>
  Object.entries(await oldData(place)).filter(([, text]) => /Please|order|decision/.test(text));

describe.for(STORES)("an import from %s", (store) => {
  const it = test.skipIf(store === "redis" && !hasRedis);

  /** Kills an importer before its first write, then another before its second, and so on until one gets through. */
  async function killAtEachWrite(name: string, opens: object, check: (opened) => Promise<void>) {
    for (let killAt = 1; ; killAt++) {
      const { place, seen } = await load(name, store);
      const { child, ended } = importing({ place, killAt, ...opens });
      const { signal } = await ended;
      const journal = durable(place);
      const opened = await createApp({ journal, handoffs: name === "threads" });
      await check({ ...opened, journal, seen, place }).finally(() => opened.app.dispose());
      expect(await copiesIn(place), `killed at write ${killAt}`).toEqual([]);
      if (signal) continue;
      expect([child.exitCode, killAt > 8]).toEqual([0, true]);
      return;
    }
  }

  it("of runs loses and repeats nothing, whichever write it is killed at", { timeout: 400_000 }, () =>
    killAtEachWrite("runs", { runIds: ["denied", "result-open"] }, async ({ journal, app, calls, seen, place }) => {
      // An old process must refuse a run from the moment that a new one can see it.
      for (const [name, text] of Object.entries(await oldData(place))) {
        const runId = /(denied|result-open)(\.jsonl)?$/.exec(name)?.[1];
        if (!runId || /lock|queue/.test(name) || !(await journal.store.read(`run:${runId}`))) continue;
        expect(text).toMatch(/^.{0,40}version\\?":3/);
      }
      await journal.answer(seen.questionIds["result-open"], { output: "Aisle." });
      expect(await app.run(await journal.input("result-open"))).toMatch(/Charged 7. \| Aisle.$/);
      expect(await app.run(await journal.input("denied"))).toMatch(/did not run. Too late.$/);
      expect(calls).toEqual(["model", "model"]);
      expect(await journal.runs()).toHaveLength(seen.runs.length);
    }),
  );

  it("of a thread loses and repeats nothing, whichever write it is killed at", { timeout: 400_000 }, () =>
    killAtEachWrite("threads", { threadId: "paused" }, async ({ journal, app, calls, seen }) => {
      const ada = browser(chatHandler(app, { journal, ...CHAT }), "ada");
      expect(await ada.get("/paused")).toMatchObject(seen.threads.paused);
      expect(await journal.pending()).toMatchObject(seen.pending);
      expect((await ada.get()).threads.map(({ id }) => id)).toEqual(seen.list.threads.map(({ id }) => id));
      expect(calls).not.toContain("charge");
    }),
  );

  it.for(["runs", "threads"])("of %s by three processes at once shows all of it to each", async (name) => {
    const { place, seen } = await load(name, store);
    const rivals = [1, 2, 3].map(() => importing({ place, listsAll: true }));
    for (const { prints } of rivals) await prints("ready");
    for (const { child } of rivals) child.stdin.write("\n");
    for (const { ended } of rivals) {
      const { runs, pending } = JSON.parse((await ended).printed.replace("ready", ""));
      expect(pending).toMatchObject(seen.pending);
      expect(runs).toMatchObject(seen.runs ?? [{ status: "unfinished" }, { status: "paused" }, { status: "paused" }]);
    }
    expect(await copiesIn(place)).toEqual([]);
  });

  it("leaves nothing of a run that is then forgotten, and its id can be used again", async () => {
    const { place, seen } = await load("runs", store);
    const journal = durable(place);
    const { app, calls } = await createApp({ journal });
    onTestFinished(() => app.dispose());
    for (const { runId } of await journal.runs()) await journal.forget(runId);
    expect(await oldData(place)).toEqual({});
    await expect(journal.answer(seen.questionIds.paused, true)).rejects.toMatchObject({ code: "question_unknown" });
    await app.run({ runId: "done", prompt: "Please ship." });
    expect(calls).toEqual(["model", "ship", "model"]);
  });

  it("keeps what a turn had shown when it died", async () => {
    const { place } = await load("threads", store);
    const journal = durable(place);
    onTestFinished(() => journal.dispose());
    const [died] = await journal.runs({ status: "unfinished" });
    expect((await journal.store.read(`live:${died?.runId}`))?.lines.join()).toContain('"name":"ship"');
  });

  it("keeps another queue from taking a finished job", async () => {
    const { journal } = await openFixture(`6b0c833/jobs-${store}`);
    const enqueuing = journal.enqueue({ ...(await journal.input("done")), queue: "other" });
    await expect(enqueuing).rejects.toThrow('belongs to the queue "thena"');
  });
});

test.runIf(hasRedis)("a large Redis is searched for threads once, also through a client with a keyPrefix", async () => {
  const { seen } = await load("threads", "redis");
  const scans = () =>
    withRedis(server.url, async (redis) => /cmdstat_scan:calls=(\d+)/.exec(await redis.info("commandstats"))?.[1]);
  await withRedis(server.url, async (redis) => {
    for (const key of await redis.keys("*")) await redis.rename(key, `app[1]:${key}`);
    await redis.eval("for n = 1, 20000 do redis.call('SET', 'other:' .. n, n) end", 0);
  });
  const client = new Redis(server.url, { keyPrefix: "app[1]:" });
  onTestFinished(() => client.disconnect());

  const journal = durable({ redis: client });
  expect(await journal.pending()).toMatchObject(seen.pending);
  expect(await journal.store.list("", { after: "thread:", limit: 100 })).toHaveLength(7);
  const before = await scans();
  await durable({ redis: client }).pending();
  expect(await scans()).toBe(before);
});

test.runIf(hasPostgres)(
  "a paused run and a paused thread go on in Postgres, after an import and copyStore()",
  async () => {
    async function moved(name: string) {
      const { journal: from, seen } = await openFixture(`6b0c833/${name}-files`);
      const store = postgres(database.url, { schema: name });
      await from.runs();
      expect(await copyStore(from.store, store)).toMatchObject({ damaged: [], conflicts: [] });
      const journal = durable({ store });
      const opened = await createApp({ journal, handoffs: name === "threads" });
      onTestFinished(() => opened.app.dispose().then(store.close));
      expect(await journal.pending()).toMatchObject(seen.pending);
      await journal.answer(seen.pending[0].id, true);
      return { ...opened, journal };
    }

    const run = await moved("runs");
    expect(await run.app.run(await run.journal.input("paused"))).toMatch(/Refunded 7.$/);
    expect(run.calls).toEqual(["refund", "model"]);

    const { app, journal, calls } = await moved("threads");
    const ada = browser(chatHandler(app, { journal, ...CHAT }), "ada");
    await vi.waitFor(async () => expect((await ada.get("/paused")).status).toBe("done"), 20_000);
    expect(calls.filter((name) => name !== "model")).toEqual(["refund"]);
  },
);
