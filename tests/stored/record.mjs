// Builds old commits from git history, and records the fixtures with them. See README.md.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { buildRelease } from "../../scripts/releases.mjs";
import { startRedis } from "../support/redis.ts";
import { dumpRedis, RECORDED_AT, saveFiles, withRedis, writeJson } from "./snapshot.mjs";

const here = fileURLToPath(new URL(".", import.meta.url));

/** Each fixture's scenes. A scene is a process of its own, and those named `killed…` end by SIGKILL. */
function fixturesOf(hasFormat2) {
  const runs = [
    ["runs"],
    ["killedRun", ["killed", "Please charge, then ship."]],
    ["killedRun", ["killed-idempotent", "Please charge, then track."]],
    ...(hasFormat2 ? [["killedRun", ["sent-killed", "Please charge, then ship.", { send: "By train." }]]] : []),
    ["listRuns"],
  ];
  const threads = [["threads"], ["killedTurn"], ["listThreads"]];
  return {
    "runs-files": runs,
    "runs-redis": runs,
    "jobs-files": [["jobs"]],
    "jobs-redis": [["jobs"]],
    // Chat and quotas came after format 1.
    ...(hasFormat2 && { "threads-files": threads, "threads-redis": threads, "quota-redis": [["quota"]] }),
  };
}

function play(build, settings) {
  const options = { encoding: "utf8", timeout: 60_000, stdio: ["ignore", "pipe", "inherit"] };
  const { status, signal, stdout } = spawnSync(
    process.execPath,
    [join(build, "scenes.mjs"), JSON.stringify(settings)],
    options,
  );
  const endedAsPlanned = settings.scene.startsWith("killed") ? signal === "SIGKILL" : status === 0;
  if (!endedAsPlanned) throw new Error(`The scene "${settings.scene}" ended with ${signal ?? `status ${status}`}.`);
  return JSON.parse(stdout || "{}");
}

async function record(fixture, scenes, { build, redis, hasFormat2 }) {
  await withRedis(redis, (client) => client.flushall());
  const dir = fixture.endsWith("-files") ? mkdtempSync(join(build, "store-")) : undefined;
  const clockShiftMs = RECORDED_AT - Date.now();
  const settings = { dir, redis, clockShiftMs, hasFormat2 };
  const seen = Object.assign({}, ...scenes.map(([scene, argument]) => play(build, { scene, argument, ...settings })));

  rmSync(fixture, { recursive: true, force: true });
  mkdirSync(fixture, { recursive: true });
  if (Object.keys(seen).length) writeJson(join(fixture, "seen.json"), seen);
  if (dir) saveFiles(dir, fixture);
  const dump = await dumpRedis(redis);
  // The only edit to what was stored. Redis times a lock by its own clock, which the scenes cannot set back.
  for (const { value } of Object.values(dump)) {
    if (value.renewed) value.renewed = String(Number(value.renewed) + clockShiftMs);
  }
  if (Object.keys(dump).length) writeJson(join(fixture, "redis.json"), dump);
}

const server = await startRedis();
try {
  for (const commit of ["69bfd14", "6b0c833"]) {
    const hasFormat2 = commit !== "69bfd14";
    const build = await buildRelease(commit);
    try {
      for (const file of ["app.mjs", "scenes.mjs"]) copyFileSync(join(here, file), join(build, file));
      for (const [name, scenes] of Object.entries(fixturesOf(hasFormat2))) {
        await record(join(here, "fixtures", commit, name), scenes, { build, redis: server.url, hasFormat2 });
        console.log(`Recorded ${commit}/${name}`);
      }
    } finally {
      rmSync(build, { recursive: true });
    }
  }
} finally {
  await server.stop();
}
