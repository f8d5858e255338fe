// What a durable run and a chat thread cost on Postgres: Thena, DBOS and a hand-written floor. Each sample has a process
// and a database of its own.
import assert from "node:assert/strict";
import { execSync, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { loadavg } from "node:os";
import { parseArgs } from "node:util";
import pg from "pg";
import { median, show } from "./figures.mjs";
import { startCluster } from "./postgres/cluster.mjs";

/** A unit is a run, or a thread of `turns` turns. `warmUp` units come first, and are not counted. */
const CASES = {
  run: { toolRounds: 10, units: 32, atOnce: 1, warmUp: 5 },
  run32: { toolRounds: 10, units: 64, atOnce: 32, warmUp: 10 },
  chat10: { toolRounds: 1, turns: 10, units: 8, atOnce: 1, warmUp: 2 },
  chat100: { toolRounds: 1, turns: 100, units: 1, atOnce: 1, warmUp: 2 },
  chat300: { toolRounds: 1, turns: 300, units: 1, atOnce: 1, warmUp: 2 },
};
const CONTENDERS = ["floor", "dbos", "thena"];
/** Thena may write this many times the floor's WAL. Bytes repeat on a busy machine, so CI can check them. */
const MAX_WAL_RATIO = { run: 2, thread: 6 };

const { values } = parseArgs({
  options: { quick: { type: "boolean" }, cases: { type: "string" }, rounds: { type: "string" } },
});
const cases = values.cases?.split(",") ?? (values.quick ? ["run", "run32", "chat10"] : Object.keys(CASES));
const rounds = Number(values.rounds ?? (values.quick ? 1 : 5));
const names = CONTENDERS.filter((name) => !values.quick || name !== "dbos");
for (const name of cases) assert(name in CASES, `There is no case "${name}". Use: ${Object.keys(CASES).join(", ")}.`);
assert(Number.isInteger(rounds) && rounds > 0, "--rounds must be a whole number from 1.");

if (names.includes("dbos") && !existsSync(new URL("node_modules/@dbos-inc/dbos-sdk", import.meta.url))) {
  execSync("npm install --no-package-lock --ignore-scripts --no-audit --no-fund", {
    cwd: new URL(".", import.meta.url),
    stdio: "inherit",
  });
}

async function sample(admin, clusterUrl, settings) {
  const database = `thena_bench_${process.pid}`;
  const url = Object.assign(new URL(clusterUrl), { pathname: database });
  await admin.query(`CREATE DATABASE ${database}`);
  try {
    const args = [JSON.stringify({ ...settings, url })];
    // DBOS uses pg in a way that prints a warning into the table.
    const child = fork(new URL("postgres/sample.mjs", import.meta.url), args, { execArgv: ["--no-deprecation"] });
    let figures;
    child.on("message", (message) => {
      figures = message;
    });
    await once(child, "close");
    return figures ?? assert.fail(`The sample of "${settings.name}" failed.`);
  } finally {
    await admin.query(`DROP DATABASE ${database} WITH (FORCE)`);
  }
}

function report(caseName, samples) {
  const middle = (name, figure) => median(samples[name].map((figures) => figures[figure]));
  for (const name of names) {
    // The ratio is taken within each round, so that a slow minute counts against both.
    const ratios = samples.dbos?.map((dbos, round) => samples[name][round].perSecond / dbos.perSecond);
    const range = ratios && `${show(median(ratios))} (${show(Math.min(...ratios))} to ${show(Math.max(...ratios))})`;
    const walRatio = middle(name, "walBytes") / middle("floor", "walBytes");
    const cells = [
      show(middle(name, "perSecond")),
      name === "dbos" ? 1 : (range ?? ""),
      ...[middle(name, "cpuMs"), middle(name, "commits"), middle(name, "walBytes") / 1000, walRatio].map(show),
    ];
    console.log(`| \`${caseName}\` | ${name} | ${cells.join(" | ")} |`);
    const most = MAX_WAL_RATIO[CASES[caseName].turns ? "thread" : "run"];
    if (name === "thena" && walRatio > most) {
      console.error(`Thena wrote more than ${most} times the floor's WAL.`);
      process.exitCode = 1;
    }
  }
}

const cluster = process.env.DATABASE_URL ? { url: process.env.DATABASE_URL } : await startCluster();
const admin = new pg.Client(cluster.url);
try {
  await admin.connect();
  console.log("| Case | Contender | Units a second | Times DBOS | CPU ms | Commits | WAL kB | Times the floor's WAL |");
  console.log("| --- | --- | --: | --: | --: | --: | --: | --: |");
  for (const caseName of cases) {
    const samples = Object.fromEntries(names.map((name) => [name, []]));
    for (let round = 0; round < rounds; round++) {
      for (const index of names.keys()) {
        const name = names[(index + round) % names.length];
        samples[name].push(await sample(admin, cluster.url, { name, ...CASES[caseName] }));
      }
    }
    report(caseName, samples);
  }
  const [{ server_version }] = (await admin.query("SHOW server_version")).rows;
  console.log(`\nRounds: ${rounds}. Postgres ${server_version}, Node ${process.version}, load ${show(loadavg()[0])}.`);
} finally {
  await admin.end();
  await cluster.stop?.();
}
