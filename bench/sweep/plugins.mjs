import assert from "node:assert/strict";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import KeyvRedis from "@keyv/redis";
import Keyv from "keyv";
import { cache } from "../../packages/cache/dist/index.js";
import { contextWindow } from "../../packages/context-window/dist/index.js";
import { ProviderError } from "../../packages/core/dist/index.js";
import { cassette } from "../../packages/durable/dist/index.js";
import { thenaFlow } from "../../packages/flow/dist/index.js";
import { guard } from "../../packages/guard/dist/index.js";
import { otel } from "../../packages/otel/dist/index.js";
import { privacy } from "../../packages/privacy/dist/index.js";
import { fallback, quota, rateLimit, retry, timeout } from "../../packages/resilience/dist/index.js";
import { ANSWER, desk, model, prompt, rounds, timeRounds } from "./desk.mjs";
import { fill, history, range } from "./inputs.mjs";

// From the root, since the other runtimes in bench/node_modules bring an older SDK.
const { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } = createRequire(
  new URL("../../", import.meta.url),
)("@opentelemetry/sdk-trace-node");

const secret = "a secret that is only for this benchmark";

export const plain = [
  ["contextWindow, rounds", 100, windowed],
  ["contextWindow, turns to summarise", 100, summarised],
  ["cache, rounds that miss and hit", 100, cached],
  ["cache in Keyv, rounds that miss and hit", 100, (n, env) => cachedInKeyv(n, env, new Keyv())],
  ["guard, rounds", 100, guarded],
  ["retry, fallback and timeout, rounds", 100, failing],
  ["rateLimit, runs at once", 100, rateLimited],
  ["privacy, rounds", 100, maskedRounds],
  ["privacy, turns of history", 100, maskedHistory],
  [
    "privacy in a window, turns of history",
    100,
    (n, env) => maskedHistory(n, env, [contextWindow({ maxChars: 40_000 })]),
  ],
  ["otel, rounds", 100, traced],
  ["Flow, rounds", 100, viewed],
  ["cassette, rounds recorded and replayed", 50, taped],
];
export const stored = [["quota, runs", 20, charged]];
export const onRedis = [
  ["rateLimit, runs at once", 100, (n, env) => rateLimited(n, env, env.redis)],
  [
    "cache in Keyv, rounds that miss and hit",
    100,
    (n, env) => cachedInKeyv(n, env, new Keyv(new KeyvRedis(env.redis), { namespace: crypto.randomUUID() })),
  ],
];

async function windowed(n, env) {
  const countTokens = (text) => Math.ceil(text.length / 4);
  const { seen } = await timeRounds(n, env, {
    plugins: [contextWindow({ maxTokens: 10_000, trimTo: 0.6, countTokens })],
  });
  assert(seen.request.messages.length < 100);
}

async function summarised(n, env) {
  let dropped = 0;
  function summarize(piece) {
    dropped += piece.dropped.length;
    return ANSWER;
  }
  const { app } = await desk(env, rounds(3), {
    plugins: [contextWindow({ maxChars: 40_000, trimTo: 0.6, summarize })],
  });
  const state = { history: history(n) };
  await env.time(() => app.run({ prompt, state }));
  assert(dropped > 2 * n);
}

async function cached(n, env) {
  const { app, seen } = await desk(env, rounds(n), { plugins: [cache({ tools: ["get_order"] })] });
  await env.time(async () => assert.equal(await app.run({ prompt }), await app.run({ prompt })));
  assert.deepEqual([seen.modelCalls, seen.ids.length], [n + 1, n]);
}

/** The second app has a cache of its own, so each of its hits comes from the store. */
async function cachedInKeyv(n, env, store) {
  env.after(() => store.disconnect());
  await store.get("connect");
  const open = () => desk(env, rounds(n), { plugins: [cache({ tools: ["get_order"], store })] });
  const [first, second] = [await open(), await open()];
  await env.time(async () => {
    await first.app.run({ prompt });
    await first.app.dispose();
    assert.equal(await second.app.run({ prompt }), ANSWER);
  });
  assert.deepEqual([first.seen.ids.length, second.seen.modelCalls + second.seen.ids.length], [n, 0]);
}

async function guarded(n, env) {
  let asked = 0;
  const rules = { ask: ["get_*"], deny: [{ tool: "*", after: ["get_order"], when: ({ args }) => args.id < 0 }] };
  await timeRounds(n, env, {
    plugins: [guard({ ...rules, approve: () => ++asked > 0, limits: { "*": n }, maxRepeats: 3 })],
  });
  assert.equal(asked, n);
}

async function failing(n, env) {
  const provider = model(() => {
    throw new ProviderError("Overloaded.", { status: 529, retryable: true });
  });
  const plugins = [
    fallback([model(rounds(n))]),
    retry({ baseDelayMs: 1 }),
    timeout({ chatMs: 60_000, toolMs: 60_000 }),
  ];
  await timeRounds(n, env, { provider, plugins });
}

async function rateLimited(n, env, redis) {
  const shared = redis && { redis, prefix: crypto.randomUUID() };
  const limit = rateLimit({ concurrency: 5, requestsPerMinute: n, tokensPerMinute: 1e9, ...shared });
  const { app, seen } = await desk(env, () => ANSWER, { plugins: [limit] });
  await env.time(() => Promise.all(range(n, () => app.run({ prompt }))));
  assert.equal(seen.modelCalls, n);
}

async function charged(n, env) {
  const daily = quota({ store: env.store, key: (run) => run.data.tenant, period: "day", maxTokens: 1e9 });
  const { app } = await desk(env, () => ANSWER, { plugins: [daily] });
  await env.time(() => fill(n, (i) => app.run({ prompt, data: { tenant: `t${i % 5}` } })));
  assert.equal((await daily.usage("t0")).tokens, (940 * n) / 5);
}

function assertMasked({ messages }) {
  const sent = JSON.stringify(messages);
  assert(sent.includes("<email:") && !sent.includes("@example.com"));
}

async function maskedRounds(n, env) {
  assertMasked((await timeRounds(n, env, { plugins: [privacy({ secret })] })).seen.request);
}

async function maskedHistory(n, env, outer = []) {
  const { app, seen } = await desk(env, rounds(3), {
    plugins: [...outer, privacy({ secret })],
  });
  const state = { history: history(n) };
  await env.time(() => app.run({ prompt, state }));
  assertMasked(seen.request);
}

async function traced(n, env) {
  const exporter = new InMemorySpanExporter();
  const tracer = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer("sweep");
  await timeRounds(n, env, { plugins: [otel({ tracer, content: true })] });
  assert(exporter.getFinishedSpans().length > 2 * n);
}

async function viewed(n, env) {
  const flow = thenaFlow({ port: 0 });
  await timeRounds(n, env, { plugins: [flow] });
  const WebSocket = createRequire(new URL("../../packages/flow/", import.meta.url))("ws");
  const socket = new WebSocket(new URL("/ws", flow.url.replace("http", "ws")));
  const [frame] = await once(socket, "message");
  socket.terminate();
  assert(JSON.parse(frame).events.length > 0);
}

async function taped(n, env) {
  const tape = (mode) => desk(env, rounds(n), { plugins: [cassette({ file: join(env.dir, "tape.json"), mode })] });
  const seen = await env.time(async () => {
    await (await tape("record")).app.run({ prompt });
    const { app, seen } = await tape("replay");
    assert.equal(await app.run({ prompt }), ANSWER);
    return seen;
  });
  assert.equal(seen.modelCalls + seen.ids.length, 0);
}
