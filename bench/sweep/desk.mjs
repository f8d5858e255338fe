// The agent that most cases run, and its stand-in model. `scriptedProvider` copies each request, which would be timed too.
import assert from "node:assert/strict";
import { z } from "zod";
import { agent, Thena, tool } from "../../packages/core/dist/index.js";
import { order, prose, range, rareWord } from "./inputs.mjs";

export const ANSWER = prose(0, 60);
export const prompt = "Where are my orders?";
export const call = (name, args = {}) => ({ id: "", name, arguments: args });
export const getOrder = (id) => call("get_order", { id });

/** `reply(request)` gives an answer, or a list of tool calls. */
export const model = (reply) => ({
  name: "stand-in",
  model: "stand-in",
  async chat(request) {
    const given = reply(request);
    const said = typeof given === "string" ? { content: given } : { content: "", toolCalls: given };
    if (request.onToken) for (const word of said.content.match(/\S+\s*/g) ?? []) request.onToken(word);
    return { assistant: { role: "assistant", ...said }, usage: { promptTokens: 900, completionTokens: 40 } };
  },
});

/** Gives these replies in order, and then the answer. */
export function replies(list) {
  let next = 0;
  return () => list[next++] ?? ANSWER;
}

export const rounds = (n) => replies(range(n, (id) => [getOrder(id)]));

/** Makes these calls after each message of the user, and answers after their results. */
export const oneRound =
  (calls) =>
  ({ messages }) =>
    messages.at(-1).role === "tool" ? ANSWER : calls;

export const manyTools = (n) =>
  range(n, (i) =>
    tool({
      name: `action_${i}`,
      description: `${prose(i, 25)} ${rareWord(i)}`,
      schema: z.object({ id: z.number(), note: z.string().optional(), mode: z.enum(["fast", "safe"]).optional() }),
      execute: () => `action ${i}`,
    }),
  );

/** `seen` has the ids that the tool was called with, the number of model calls, and the last request. */
export async function desk({ after }, reply, { plugins = [], tools = [], app: appOptions, ...options } = {}) {
  const seen = { ids: [], modelCalls: 0 };
  const orders = tool({
    name: "get_order",
    description: "Gives an order.",
    schema: z.object({ id: z.number() }),
    execute: ({ id }) => seen.ids.push(id) && order(id),
  });
  const provider = model((request) => {
    seen.modelCalls++;
    seen.request = request;
    return reply(request);
  });
  const settings = { name: "Desk", prompt: "Help the customer.", provider, maxRounds: 100_000, ...options };
  const app = Thena.create(agent({ ...settings, tools: [orders, ...tools] }), appOptions);
  after(() => app.dispose());
  for (const plugin of plugins) await app.use(plugin);
  return { app, seen };
}

/** Times a run of `n` tool rounds. */
export async function timeRounds(n, env, options) {
  const { app, seen } = await desk(env, rounds(n), options);
  assert.equal(await env.time(() => app.run({ prompt, runId: "timed" })), ANSWER);
  assert.deepEqual(seen.ids, range(n));
  return { app, seen };
}
