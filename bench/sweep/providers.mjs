// Each provider sends a history of n turns, and reads a streamed answer of 10n words.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { fromAiSdk } from "../../packages/ai-sdk/dist/index.js";
import { anthropic } from "../../packages/anthropic/dist/index.js";
import { openai } from "../../packages/openai/dist/index.js";
import { desk, prompt } from "./desk.mjs";
import { history, order, prose } from "./inputs.mjs";
import { modelServer } from "./model-server.mjs";

const { createAnthropic } = createRequire(new URL("../../tests/", import.meta.url))("@ai-sdk/anthropic");
const [model, apiKey] = ["claude-sonnet-4-6", "none"];

const through = (format, providerAt) => async (n, env) => {
  const text = prose(1, 10 * n);
  const server = await modelServer(env, format, text);
  const { app } = await desk(env, undefined, { provider: providerAt(server.url) });
  const state = { history: history(n) };
  let streamed = "";
  await env.time(() => {
    const run = app.run({ prompt, state });
    run.onToken((word) => {
      streamed += word;
    });
    return run;
  });
  assert.equal(streamed, text);
  assert(server.received.includes(order(0).email) && server.received.includes(order(n - 1).email));
};

export const plain = [
  ["Chat Completions, turns", 100, through("completions", (baseURL) => openai({ model, apiKey, baseURL }))],
  ["Responses, turns", 100, through("responses", (baseURL) => openai({ model, apiKey, baseURL, api: "responses" }))],
  ["anthropic, turns", 100, through("messages", (baseURL) => anthropic({ model, apiKey, baseURL }))],
  ["fromAiSdk, turns", 100, through("messages", (baseURL) => fromAiSdk(createAnthropic({ baseURL, apiKey })(model)))],
];
