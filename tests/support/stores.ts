import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import { hasPostgres, usePostgres } from "./postgres.js";
import { hasRedis, startRedis } from "./redis.js";
import { optionsFrom } from "./store-options.js";

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), "thena-durable-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A Redis for the whole test file. */
export function useRedis() {
  const redis = {} as Awaited<ReturnType<typeof startRedis>>;
  if (hasRedis) {
    beforeAll(async () => void Object.assign(redis, await startRedis()));
    afterAll(() => redis.stop());
  }
  return redis;
}

/**
 * For `describe.each`: each store's name, and a function that gives the options of `durable()` for an empty one.
 * The options can be sent to another process as JSON, where `optionsFrom` opens the same store.
 * With `withFlaky`, each store comes again behind a wrapper that drops replies and stalls.
 */
export function useStores({ withFlaky = false } = {}): [string, () => Record<string, unknown>][] {
  const redis = useRedis();
  const postgres = usePostgres();
  const opened = (store) => {
    const options = optionsFrom({ store });
    onTestFinished(() => options.store.close());
    return options;
  };
  const unique = () => `test_${crypto.randomUUID().slice(0, 8)}`;
  const places = [
    ["files", () => ({ dir: tempDir() })],
    hasRedis && ["Redis", () => ({ redis: redis.url, prefix: unique() })],
    hasPostgres && ["Postgres", () => ({ postgres: postgres.url, schema: unique() })],
  ].filter(Boolean);
  let seed = 0;
  return places.flatMap(([name, place]) => [
    [name, name === "Postgres" ? () => opened(place()) : place],
    ...(withFlaky ? [[`flaky ${name}`, () => opened({ ...place(), flakySeed: ++seed })]] : []),
  ]);
}
