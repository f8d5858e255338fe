// Guard, window, cache, retry and Flow together: what do ten times the rounds cost? Started by run.mjs.
import assert from "node:assert/strict";
import { cache } from "../packages/cache/dist/index.js";
import { contextWindow } from "../packages/core/dist/index.js";
import { thenaFlow } from "../packages/flow/dist/index.js";
import { guard } from "../packages/guard/dist/index.js";
import { retry } from "../packages/resilience/dist/index.js";
import { cpuOf, median, show } from "./figures.mjs";
import { createScenario } from "./scenario.mjs";
import { createThena } from "./thena-app.mjs";

const SAMPLES = Number(process.argv[2] ?? 5);
const ROUNDS_PER_SAMPLE = 2000;
const WINDOWS = { "keeps 40 messages": { maxTurns: 40 }, "keeps everything": { maxChars: 5_000_000 } };

/** Gives a function that takes one sample: CPU microseconds per run, on a miss and on a hit. */
async function sampler(window, trips) {
  const s = createScenario({ trips, resultChars: 1000 });
  const replies = cache();
  const { app } = await createThena(s, [
    thenaFlow({ port: 0 }),
    guard({ deny: [{ tool: "step", when: ({ args }) => args.n < 0 }], maxRepeats: 3 }),
    { name: "contextWindow", chat: contextWindow({ ...window, maxCharsPerTool: 2000 }) },
    replies,
    retry(),
  ]);
  const runs = ROUNDS_PER_SAMPLE / trips;
  async function pass(modelCalls) {
    const before = { ...s.count };
    const spent = await cpuOf(async () => {
      for (let run = 0; run < runs; run++) assert.equal(await app.run({ prompt: `Count, take ${run}.` }), s.text);
    });
    assert.equal(s.count.modelCalls - before.modelCalls, modelCalls);
    assert.equal(s.count.toolRuns - before.toolRuns, ROUNDS_PER_SAMPLE);
    return spent / runs;
  }
  async function sample() {
    await replies.clear();
    return { miss: await pass(ROUNDS_PER_SAMPLE + runs), hit: await pass(0) };
  }
  return { app, sample, samples: [] };
}

console.log("\n| stack | 100 rounds, CPU ms | 1,000 rounds, CPU ms | growth |\n|---|--:|--:|--:|");
for (const [name, window] of Object.entries(WINDOWS)) {
  const sizes = [await sampler(window, 100), await sampler(window, 1000)];
  for (let n = 0; n < 2 + SAMPLES; n++) for (const size of sizes) size.samples.push(await size.sample());
  for (const outcome of ["miss", "hit"]) {
    // The first two samples are the warm-up.
    const [short, long] = sizes.map(({ samples }) => median(samples.slice(2).map((one) => one[outcome])) / 1000);
    console.log(`| ${outcome}, the window ${name} | ${show(short)} | ${show(long)} | ${show(long / short)}x |`);
  }
  for (const { app } of sizes) await app.dispose();
}
