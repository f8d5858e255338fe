import assert from "node:assert/strict";
import { memory } from "../../packages/memory/dist/index.js";
import { call, desk, oneRound, prompt } from "./desk.mjs";
import { fill, prose, rareWord } from "./inputs.mjs";

export const stored = [
  ["remember, facts", 100, remember],
  ["recall, facts", 100, recall],
  ["erase, facts", 100, erase],
];

async function withFacts(n, { store }) {
  const facts = memory({ store, key: () => "ada" });
  await fill(n, (i) => facts.add("ada", `${prose(i, 12)} ${rareWord(i)}`));
  return facts;
}

async function remember(n, env) {
  const facts = await withFacts(n, env);
  const { app } = await desk(env, oneRound([call("remember", { fact: "Eats no meat." })]), { plugins: [facts] });
  await env.time(() => app.run({ prompt }));
  assert.equal((await facts.list("ada")).at(-1).text, "Eats no meat.");
}

async function recall(n, env) {
  const reply = oneRound([call("recall", { query: `parcel in ${rareWord(0)}` })]);
  const { app, seen } = await desk(env, reply, { plugins: [await withFacts(n, env)] });
  await env.time(() => app.run({ prompt }));
  assert(seen.request.messages.at(-1).content.includes(rareWord(0)));
}

async function erase(n, env) {
  const facts = await withFacts(n, env);
  await env.time(() => facts.erase("ada"));
  assert.deepEqual(await facts.list("ada"), []);
}
