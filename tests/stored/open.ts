import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { durable } from "@thenajs/durable";
import { onTestFinished } from "vitest";
import { startRedis } from "../support/redis.js";
import { createApp } from "./app.mjs";
import { loadFiles, loadRedis, readJson } from "./snapshot.mjs";

export const STORES = ["files", "redis"];
export const RECORDINGS = ["69bfd14", "6b0c833"].flatMap((commit) => STORES.map((store) => ({ commit, store })));

/** What the model is told about a tool that was running when its process was killed. */
export const OUTCOME_UNKNOWN =
  "Outcome unknown: this call was interrupted, and may or may not have taken effect. Check before you repeat it.";

export const fixturePath = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));

/** Copies a fixture, such as "6b0c833/runs-files", to a folder and a Redis of the test's own, as far as it needs them. */
export async function copyFixture(name: string) {
  const fixture = fixturePath(name);
  const has = (file: string) => existsSync(join(fixture, file));
  let dir: string | undefined;
  let redis: string | undefined;
  if (has("files")) {
    dir = mkdtempSync(join(tmpdir(), "thena-stored-"));
    onTestFinished(() => rmSync(dir!, { recursive: true }));
    loadFiles(fixture, dir);
  }
  if (has("redis.json")) {
    const server = await startRedis();
    onTestFinished(server.stop);
    redis = server.url;
    await loadRedis(fixture, redis);
  }
  if (!dir && !redis) throw new Error(`There is no fixture in ${fixture}. See README.md.`);
  return { dir, redis: redis!, seen: has("seen.json") ? readJson(join(fixture, "seen.json")) : undefined };
}

/** Today's journal and app, on a copy of a fixture. `seen` is what the commit that wrote it said about it. */
export async function openFixture(name: string) {
  const { dir, redis, seen } = await copyFixture(name);
  const journal = durable(dir ? { dir } : { redis });
  const { app, calls, requests } = await createApp({ journal, handoffs: name.includes("threads") });
  onTestFinished(() => app.dispose());
  return { journal, app, calls, requests, redis, seen };
}
