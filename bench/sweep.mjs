// Times every feature through its public interface, at a usual size and at ten times that. Work that grows with its input
// has a ratio of about 10, and work that should not, such as one page of a listing, a ratio of about 1.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { median } from "./figures.mjs";
import { openStore } from "./queue/store.mjs";

const GROUPS = ["core", "plugins", "tools", "providers", "store", "durable", "chat", "memory", "old-data"];
const SAMPLES = 3;
/** A case gets no further sample once it has taken this long, its set-up included. */
const ENOUGH_MS = 1000;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { quick: { type: "boolean" }, redis: { type: "string" }, postgres: { type: "string" } },
});
const filter = new RegExp(positionals.join("|"));
const stores = ["memory", "files", ...["redis", "postgres"].filter((kind) => values[kind])];
const root = mkdtempSync(join(tmpdir(), "thena-sweep-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** A case sets itself up, and gives `time` the work to measure. What it gives to `after` is closed when it ends. */
async function sample(run, size, kind) {
  const dir = mkdtempSync(join(root, "case-"));
  const store = kind && openStore({ kind, url: values[kind] ?? dir, name: `sweep_${crypto.randomUUID().slice(-12)}` });
  const closers = [() => store?.close()];
  let ms;
  async function time(work) {
    const start = performance.now();
    const result = await work();
    ms = performance.now() - start;
    return result;
  }
  try {
    // A store connects and makes its tables on first use.
    await store?.read("none");
    await run(size, { time, dir, store, redis: values.redis, after: (close) => closers.unshift(close) });
  } finally {
    for (const close of closers) await close();
  }
  if (ms === undefined) throw new Error("The case has timed nothing.");
  return ms;
}

async function measure(run, size, kind) {
  const [samples, start] = [[], performance.now()];
  do samples.push(await sample(run, size, kind));
  while (samples.length < SAMPLES && performance.now() - start < ENOUGH_MS);
  return median(samples);
}

const show = (n) => Number(n.toPrecision(2)).toLocaleString("en-US");

const cases = [];
for (const group of GROUPS) {
  const { plain = [], stored = [], onRedis = [] } = await import(`./sweep/${group}.mjs`);
  for (const [name, size, run] of plain) cases.push({ label: `${group}: ${name}`, size, run });
  for (const [name, size, run] of stored)
    for (const kind of stores) cases.push({ label: `${group}: ${name}, on ${kind}`, size, run, kind });
  for (const [name, size, run] of values.redis ? onRedis : [])
    cases.push({ label: `${group}: ${name}, on redis`, size, run, kind: "redis" });
}
const chosen = cases.filter(({ label }) => filter.test(label));
if (chosen.length === 0) throw new Error(`No case matches ${filter}. Try one of: ${GROUPS.join(", ")}.`);

if (!values.quick) console.log("| Case | n | ms at n | ms at 10n | Ratio |\n| --- | --: | --: | --: | --: |");
for (const { label, size, run, kind } of chosen) {
  try {
    // The first sample loads and warms the code.
    await sample(run, size, kind);
    if (values.quick) continue;
    const [usual, large] = [await measure(run, size, kind), await measure(run, 10 * size, kind)];
    console.log(`| ${label} | ${[size, usual, large, large / usual].map(show).join(" | ")} |`);
  } catch (error) {
    console.error(`Failed: ${label}\n`, error);
    process.exitCode = 1;
  }
}
if (values.quick && !process.exitCode) console.log(`All ${chosen.length} cases did their work.`);
