import { files, memory, type Store } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { redis } from "@thenajs/store/redis";
import fc from "fast-check";
import { flaky } from "#support/flaky-store";
import { hasPostgres, usePostgres } from "#support/postgres";
import { hasRedis } from "#support/redis";
import { useRedis } from "#support/stores";
import { inFolder } from "./settings.js";

const KINDS = ["files", ...(hasRedis ? ["redis"] : []), ...(hasPostgres ? ["postgres"] : [])];

/** The share of the cases, in percent, that run on a real store. Half of those are behind a bad network. */
const REAL = Number(process.env.REAL_STORES ?? 10);

export const IN_MEMORY = { kind: "memory", flakySeed: null };

export const drawnStore = fc.oneof(
  { weight: 100 - REAL, arbitrary: fc.constant(IN_MEMORY) },
  {
    weight: REAL,
    arbitrary: fc.record({ kind: fc.constantFrom(...KINDS), flakySeed: fc.option(fc.nat(), { freq: 2 }) }),
  },
);

/** Starts the servers for a test file. Gives a function that runs one case on a drawn store, with no run "run" in it. */
export function useDrawnStores() {
  const servers = { redis: useRedis(), postgres: usePostgres("fsync=off") };

  async function using(plain: Store, flakySeed: number | null, work) {
    const store = flakySeed === null ? plain : flaky(plain, flakySeed);
    try {
      await plain.remove("run:run");
      return await work(store);
    } finally {
      await store.close();
    }
  }

  return ({ kind, flakySeed }, work) => {
    if (kind === "files") return inFolder((dir) => using(files({ dir }), flakySeed, work));
    const open = { memory, redis: () => redis(servers.redis.url), postgres: () => postgres(servers.postgres.url) };
    return using(open[kind](), flakySeed, work);
  };
}

/** Reads a run's entries, and tries again if the store is flaky. It leaves out those of refused resumes. */
export async function entriesIn(store: Store, tries = 3) {
  const log = await store.read("run:run").catch((error) => (tries > 1 ? undefined : Promise.reject(error)));
  if (!log && tries > 1) return entriesIn(store, tries - 1);
  return log.lines.flatMap((line) => JSON.parse(line).entries).filter(({ status }) => status !== "stuck");
}
