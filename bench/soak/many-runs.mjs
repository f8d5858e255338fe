// Many runs on one app with every in-process plugin, some failing and some aborted. The heap must stay flat.
import assert from "node:assert/strict";
import { setImmediate as tick } from "node:timers/promises";
import { z } from "zod";
import { cache } from "../../packages/cache/dist/index.js";
import { Agent, contextWindow, FatalToolError, ProviderError, Thena, tool } from "../../packages/core/dist/index.js";
import { thenaFlow } from "../../packages/flow/dist/index.js";
import { guard } from "../../packages/guard/dist/index.js";
import { otel } from "../../packages/otel/dist/index.js";
import { fallback, rateLimit, retry, timeout } from "../../packages/resilience/dist/index.js";
import { cpuOf, heap, show } from "../figures.mjs";

const RUNS = Number(process.argv[2]);
const BATCH = 1000;
const AT_ONCE = 20;
const WARM_UP = 4 * BATCH;
/** The allowed heap growth for each run. It is less than one object, so leaking one object a run fails the check. */
const MOST_BYTES_PER_RUN = 16;
/** How much the heap varies without any leak, as V8 compiles and discards code. */
const NOISE_BYTES = 1_000_000;
const FATES = ["refused", "fatal", "aborted", "spent", "busy", "ok", "ok", "ok", "ok", "ok"];
const ENDS = { refused: "ProviderError", fatal: "FatalToolError", aborted: "AbortError", spent: "BudgetExceededError" };

const providerOf = (model) => ({
  name: "soak",
  model,
  async chat({ messages, onToken }) {
    await tick();
    const prompt = messages.find(({ role }) => role === "user").content;
    const [fate] = prompt.split(" ");
    if (fate === "refused") throw new ProviderError("Refused.");
    if (fate === "busy" && model === "first") throw new ProviderError("Busy.", { retryable: true });
    const usage = { promptTokens: 10, completionTokens: 2 };
    if (messages.at(-1).role === "tool") {
      onToken?.(prompt);
      return { assistant: { role: "assistant", content: prompt }, usage };
    }
    const toolCalls = ["look", "wipe"].map((name) => ({ id: name, name, arguments: { prompt } }));
    return { assistant: { role: "assistant", content: "", toolCalls }, usage };
  },
});

const tools = ["look", "wipe"].map((name) =>
  tool({
    name,
    description: name,
    schema: z.object({ prompt: z.string() }),
    async execute({ prompt }, { run, data }) {
      assert.equal(name, "look");
      if (data.fate === "fatal") throw new FatalToolError("Fatal.");
      if (data.fate === "aborted") run.abort();
      await tick();
      return prompt.padEnd(1000, " seen");
    },
  }),
);

const app = Thena.create(Agent({ provider: providerOf("first"), prompt: "Work.", tools })(class Worker {}));
for (const plugin of [
  otel(),
  thenaFlow({ port: 0 }),
  guard({ deny: ["wipe"], limits: { look: 5 }, maxRepeats: 3 }),
  fallback([providerOf("second")]),
  { name: "contextWindow", chat: contextWindow({ maxTurns: 10, maxCharsPerTool: 500 }) },
  cache({ scope: ({ data }) => data.tenant, tools: ["look"], maxEntries: 1000, ttlMs: 60_000 }),
  retry({ attempts: 2, baseDelayMs: 1 }),
  rateLimit({ concurrency: 5, requestsPerMinute: 1e9, tools: ["look"], key: ({ data }) => data.tenant }),
  timeout({ chatMs: 60_000, toolMs: 60_000 }),
]) {
  await app.use(plugin);
}

// All runs share one signal, as they would share a server's shutdown signal.
const { signal } = new AbortController();
let started = 0;

async function runOne() {
  const n = started++;
  const fate = FATES[n % FATES.length];
  const prompt = `${fate} ${n}`;
  const budget = { maxChatCalls: fate === "spent" ? 1 : 10, maxDurationMs: 600_000 };
  const handle = app.run({ prompt, data: { fate, tenant: `tenant-${n % 7}` }, budget, signal });
  if (n % 3 === 0) handle.onToken(() => {});
  assert.equal(await handle.catch((error) => error.name), ENDS[fate] ?? prompt);
}

// `rateLimit` remembers each call for a minute. So a minute passes before each batch, and the batch before must be forgotten.
const realNow = performance.now.bind(performance);
let skippedMs = 0;
performance.now = () => realNow() + skippedMs;

async function batch() {
  skippedMs += 60_000;
  const end = started + BATCH;
  const lane = async () => {
    while (started < end) await runOne();
  };
  return (await cpuOf(() => Promise.all(Array.from({ length: AT_ONCE }, lane)))) / BATCH;
}

while (started < WARM_UP) await batch();
const before = await heap();
const costs = [];
while (started < RUNS) costs.push(await batch());
const after = await heap();
await app.dispose();

console.log(`${show(RUNS)} runs, 4 in 10 of them failing or aborted, each ended as it should.`);
console.log(`Heap: ${show(before / 1e6)} MB after ${show(WARM_UP)} runs, ${show(after / 1e6)} MB at the end.`);
console.log(`CPU µs/run: ${show(costs[0])} in the first thousand after that, ${show(costs.at(-1))} in the last.`);
assert.ok(after - before < NOISE_BYTES + MOST_BYTES_PER_RUN * RUNS, "the heap grows");
