import type { Target, Wire } from "../wire.js";
import { unwrapped, withFoundToolsInResults, withoutWrappedInput, wrapperIn } from "./found-tools.js";
import { readReply } from "./reply.js";
import { dialectOf, requestOf } from "./request.js";

const MISTRAL = /^https:\/\/\w+\.mistral\.ai\//;

export const chatCompletions = (target: Target): Wire => ({
  dialect: dialectOf(target),
  body: (prompt) => requestOf(withFoundToolsInResults(prompt), target),
  // Mistral refuses `stream_options`, and ends a stream with the usage unasked.
  streamed: MISTRAL.test(target.baseURL) ? { stream: true } : { stream: true, stream_options: { include_usage: true } },
  forcing: (name) => ({ type: "function", function: { name } }),
  endpoint: (client) => client.chat.completions,
  async read(events, prompt, stream) {
    const wrapper = wrapperIn(prompt);
    if (!wrapper) return readReply(events, prompt, stream);
    const reply = await readReply(events, prompt, withoutWrappedInput(stream, wrapper));
    return { ...reply, parts: reply.parts.map((part) => unwrapped(part, wrapper)) };
  },
});
