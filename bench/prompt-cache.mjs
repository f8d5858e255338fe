// How much of the prompt is read from the provider's cache, over one conversation of 20 turns with 10 rounds each.
// Usage: node bench/prompt-cache.mjs [a word of the rows to run]

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { fromAiSdk } from "../packages/ai-sdk/dist/index.js";
import { anthropic } from "../packages/anthropic/dist/index.js";
import { cache } from "../packages/cache/dist/index.js";
import { codeMode } from "../packages/code-mode/dist/index.js";
import { agent, contextWindow, Thena, tool } from "../packages/core/dist/index.js";
import { durable } from "../packages/durable/dist/index.js";
import { thenaFlow } from "../packages/flow/dist/index.js";
import { guard } from "../packages/guard/dist/index.js";
import { memory as memoryPlugin } from "../packages/memory/dist/index.js";
import { pagedResults, toolSearch } from "../packages/on-demand/dist/index.js";
import { openai } from "../packages/openai/dist/index.js";
import { otel } from "../packages/otel/dist/index.js";
import { privacy } from "../packages/privacy/dist/index.js";
import { fallback, quota, rateLimit, retry, timeout } from "../packages/resilience/dist/index.js";
import { skills } from "../packages/skills/dist/index.js";
import { memory } from "../packages/store/dist/index.js";
import { standIn } from "./prompt-cache/stand-in.mjs";

const { createAnthropic } = createRequire(new URL("../tests/", import.meta.url))("@ai-sdk/anthropic");

const [TURNS, ROUNDS, TOOLS] = [20, 10, 36];
// More than fit in a request, so that old facts must make room for the new ones.
const OLD_FACTS = 100;
const LEAST_SHARE = 0.9;
const apiKey = "stand-in";

// `deferTools` is what these models get by default at the providers' own addresses.
const PROVIDERS = {
  "`anthropic`": (baseURL) => anthropic({ model: "claude-sonnet-4-6", baseURL, apiKey, deferTools: true }),
  "`fromAiSdk`, Claude": (url) => fromAiSdk(createAnthropic({ baseURL: `${url}/v1`, apiKey })("claude-sonnet-4-6")),
  "`openai`, Responses": (url) =>
    openai({ model: "gpt-5.4", api: "responses", baseURL: `${url}/v1`, apiKey, deferTools: true }),
  "`openai`, Chat Completions": (url) => openai({ model: "gpt-5.4", baseURL: `${url}/v1`, apiKey, deferTools: true }),
};

const prose = (chars, seed) =>
  "".padEnd(chars, `Parcel ${seed} of buyer${seed}@example.com has left the depot and is on its way. `);

const skillsDir = mkdtempSync(join(tmpdir(), "thena-skills-"));
process.on("exit", () => rmSync(skillsDir, { recursive: true }));
for (const name of ["refunds", "returns"]) {
  mkdirSync(join(skillsDir, name));
  const text = `---\nname: ${name}\ndescription: How to handle ${name}.\n---\n\n${prose(3000, name)}\n`;
  writeFileSync(join(skillsDir, name, "SKILL.md"), text);
}

const WINDOW = { maxChars: 80_000, trimTo: 0.6 };
const PLUGINS = {
  durable: () => durable({ store: memory() }),
  otel: () => otel(),
  thenaFlow: () => thenaFlow({ port: 0 }),
  guard: () => guard({ maxRepeats: 3 }),
  toolSearch: () => toolSearch({ always: ["note"], limit: 1 }),
  skills: () => skills({ dir: skillsDir }),
  pagedResults: () => pagedResults({ maxChars: 2000 }),
  codeMode: () => codeMode({ tools: ["desk_3*"] }),
  memory: () => memoryPlugin({ store: memory(), key: () => "ada" }),
  // `pnpm new-plugin` adds a plugin above this line.
  fallback: (provider) => fallback([{ ...provider, model: "backup" }]),
  contextWindow: (_provider, window = WINDOW) => contextWindow(window),
  privacy: () => privacy({ secret: "a secret that is long enough for a benchmark" }),
  cache: () => cache(),
  retry: () => retry(),
  rateLimit: () => rateLimit({ concurrency: 50 }),
  quota: () => quota({ key: () => "acme", maxTokens: 50_000_000, period: "day", store: memory() }),
  timeout: () => timeout({ chatMs: 60_000, toolMs: 10_000 }),
};
const PRODUCTION = ["durable", "otel", "guard", "fallback", "contextWindow", "retry", "rateLimit", "quota", "timeout"];
let summaries = 0;
const ROWS = {
  "No plugin": {},
  "A new fact in `state.memory` each turn": { remembers: true },
  ...Object.fromEntries(Object.keys(PLUGINS).map((name) => [`\`${name}\``, { plugins: [name] }])),
  "`contextWindow` with a summary": {
    plugins: ["contextWindow"],
    window: { ...WINDOW, summarize: () => prose(2000, summaries++) },
  },
  "`contextWindow` by tokens, and a new fact each turn": {
    plugins: ["contextWindow"],
    window: { maxTokens: 30_000, trimTo: 0.6, countTokens: (text) => Math.ceil(text.length / 4) },
    remembers: true,
  },
  "`memory`, full of old facts, and a new fact each turn": { plugins: ["memory"], keepsFacts: true },
  "`skills`, and a skill that is loaded": { plugins: ["skills"], loadsSkill: true },
  "The production stack": { plugins: PRODUCTION },
  "All of these together": { plugins: Object.keys(PLUGINS), remembers: true, keepsFacts: true, loadsSkill: true },
};

const tools = Array.from({ length: TOOLS }, (_, n) =>
  tool({
    name: `desk_${n}`,
    description: "Looks up one record of this desk by its number, and gives all that is known of it.",
    schema: z.object({ record: z.number() }),
    execute: ({ record }) => prose(record % ROUNDS === 5 ? 4000 : 1000, record),
  }),
);
const note = tool({
  name: "note",
  description: "Keeps a fact.",
  schema: z.object({ fact: z.string() }),
  execute: ({ fact }) => ({ content: "Noted.", data: fact }),
});
const hooks = { afterTool: ({ name, data }, ctx) => void (name === "note" && ctx.state.memory.push(data)) };

async function shareRead(providerAt, { plugins = [], remembers, keepsFacts, loadsSkill, window }) {
  // Each turn uses another tool, so with `toolSearch` each turn finds a new one.
  const server = await standIn((round) => {
    const [turn, step] = [Math.floor(round / ROUNDS), round % ROUNDS];
    const call = (name, input) => ({ call: { id: `call_${round}`, name, input } });
    // codeMode hides desk_3.
    const desk = `desk_${turn + 4}`;
    if (step === ROUNDS - 1) return { text: `Answer ${turn}.` };
    if (step === 0 && plugins.includes("toolSearch")) return call("search_tools", { query: desk });
    if (step === 1 && remembers) return call("note", { fact: `Fact ${turn}: write to me${turn}@example.com.` });
    if (step === 2 && keepsFacts) return call("remember", { fact: `Order ${turn} goes to ada${turn}@example.com.` });
    if (step === 3 && keepsFacts && turn % 5 === 0) return call("recall", { query: `parcel ${turn}` });
    if (round === 4 && loadsSkill) return call("load_skill", { name: "refunds" });
    return call(desk, { record: round });
  });
  const provider = providerAt(server.url);
  const app = Thena.create(agent({ name: "Desk", provider, prompt: prose(4000, 0), tools: [...tools, note], hooks }));
  const used = Object.fromEntries(plugins.map((name) => [name, PLUGINS[name](provider, window)]));
  for (const plugin of Object.values(used)) await app.use(plugin);
  if (keepsFacts) for (let n = 0; n < OLD_FACTS; n++) await used.memory.add("ada", prose(70, n));
  let state = {};
  for (let turn = 0; turn < TURNS; turn++) {
    const run = app.run({ prompt: `Question ${turn}.`, state });
    assert.equal(await run, `Answer ${turn}.`);
    state = JSON.parse(JSON.stringify(run.state));
  }
  await app.dispose();
  server.close();
  assert.equal(server.totals.rounds, TURNS * ROUNDS);
  assert.equal(state.memory.length, remembers ? TURNS : 0);
  if (keepsFacts) assert.equal((await used.memory.list("ada")).length, OLD_FACTS + TURNS);
  assert(!state.history.some(({ isError }) => isError), "a tool call failed");
  return server.totals.read / server.totals.all;
}

const columns = Object.keys(PROVIDERS);
console.log(`| Setup | ${columns.join(" | ")} |\n| --- |${" --: |".repeat(columns.length)}`);
const tooLow = [];
for (const [name, row] of Object.entries(ROWS).filter(([name]) => name.includes(process.argv[2] ?? ""))) {
  const cells = [];
  for (const column of columns) {
    const share = await shareRead(PROVIDERS[column], row);
    if (share < LEAST_SHARE) tooLow.push(`${name} with ${column}`);
    cells.push(`${(share * 100).toFixed(1)}%`);
  }
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
assert.equal(tooLow.join("; "), "", `Under ${LEAST_SHARE * 100}% was read from the cache: ${tooLow.join("; ")}`);
