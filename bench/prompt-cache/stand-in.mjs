// A model server that keeps a prompt cache by the providers' published rules. Four characters stand for a token, and
// nothing expires.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const CHARS_PER_TOKEN = 4;
const MIN_CHARS = 1024 * CHARS_PER_TOKEN;
const OPENAI_STEP_CHARS = 128 * CHARS_PER_TOKEN;
const MAX_BREAKPOINTS = 4;
const LOOK_BACK_BLOCKS = 20;

/** The key and the length of each prefix of `pieces`. */
function prefixesOf(pieces) {
  let [key, chars] = ["", 0];
  return pieces.map((piece) => {
    key = hash("sha1", key + piece);
    chars += piece.length;
    return { key, chars };
  });
}

/**
 * Anthropic: the order is tools, system, messages. A prefix is written only at a breakpoint, and is looked for at most 20
 * blocks back from one. A deferred tool is no part of the prefix, and its definition stands where it is referred to.
 */
function anthropicCache({ tools = [], system = [], messages }, cache) {
  const definitionOf = ({ tool_name }) =>
    tools.find(({ name }) => name === tool_name) ?? assert.fail(`no ${tool_name}`);
  const expanded = (block) =>
    block.content?.[0]?.type === "tool_reference" ? { ...block, content: block.content.map(definitionOf) } : block;
  const blocks = [
    ...tools.filter((tool) => !tool.defer_loading),
    ...system,
    ...messages.flatMap(({ role, content }) => content.map((block) => ({ role, ...expanded(block) }))),
  ];
  const prefixes = prefixesOf(blocks.map(({ cache_control, ...block }) => JSON.stringify(block)));
  const breakpoints = blocks.flatMap((block, index) => (block.cache_control ? index : []));
  assert(breakpoints.length <= MAX_BREAKPOINTS, "too many breakpoints");
  const inReach = breakpoints.flatMap((at) => prefixes.slice(Math.max(0, at + 1 - LOOK_BACK_BLOCKS), at + 1));
  const read = Math.max(0, ...inReach.filter(({ key }) => cache.has(key)).map(({ chars }) => chars));
  const kept = breakpoints.map((at) => prefixes[at]).filter(({ chars }) => chars >= MIN_CHARS);
  for (const { key } of kept) cache.add(key);
  return { all: prefixes.at(-1).chars, read, written: Math.max(0, (kept.at(-1)?.chars ?? 0) - read) };
}

/** OpenAI: the longest prefix that it has seen is read, from 1,024 tokens on and in steps of 128. Tools come first. */
function openaiCache({ tools, instructions, input, messages }, cache) {
  const text = JSON.stringify([tools, instructions, input ?? messages]);
  const steps = Array.from({ length: text.length / OPENAI_STEP_CHARS }, (_, n) =>
    text.slice(n * OPENAI_STEP_CHARS, (n + 1) * OPENAI_STEP_CHARS),
  );
  const prefixes = prefixesOf(steps).filter(({ chars }) => chars >= MIN_CHARS);
  const read = prefixes.findLast(({ key }) => cache.has(key))?.chars ?? 0;
  for (const { key } of prefixes) cache.add(key);
  return { all: text.length, read, written: 0 };
}

/** By path: the rules of the cache, and the reply that holds a `text` or a `call`. */
const APIS = {
  "/v1/messages": [
    anthropicCache,
    ({ text, call }, { all, read, written }) => ({
      type: "message",
      content: [call ? { type: "tool_use", ...call } : { type: "text", text }],
      stop_reason: call ? "tool_use" : "end_turn",
      usage: {
        input_tokens: Math.max(0, all - read - written),
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        output_tokens: 20,
      },
    }),
  ],
  "/v1/responses": [
    openaiCache,
    ({ text, call }, { all, read }) => ({
      output: [
        call
          ? { type: "function_call", call_id: call.id, name: call.name, arguments: JSON.stringify(call.input) }
          : { type: "message", role: "assistant", content: [{ type: "output_text", text }] },
      ],
      usage: { input_tokens: all, input_tokens_details: { cached_tokens: read }, output_tokens: 20 },
    }),
  ],
  "/v1/chat/completions": [
    openaiCache,
    ({ text, call }, { all, read }) => {
      const tool_calls = call && [
        { id: call.id, function: { name: call.name, arguments: JSON.stringify(call.input) } },
      ];
      return {
        choices: [{ message: { content: text, tool_calls }, finish_reason: call ? "tool_calls" : "stop" }],
        usage: { prompt_tokens: all, prompt_tokens_details: { cached_tokens: read }, completion_tokens: 20 },
      };
    },
  ],
};

/** `answer(round)` gives `{ text }` or `{ call: { id, name, input } }`. `totals` counts rounds and tokens. */
export async function standIn(answer) {
  const cache = new Set();
  const totals = { rounds: 0, all: 0, read: 0 };
  const server = createServer(async (request, response) => {
    const [cacheRules, replyOf] = APIS[request.url];
    const chars = Object.entries(cacheRules(await json(request), cache));
    const tokens = Object.fromEntries(chars.map(([key, count]) => [key, Math.round(count / CHARS_PER_TOKEN)]));
    totals.all += tokens.all;
    totals.read += tokens.read;
    const reply = replyOf(answer(totals.rounds++), tokens);
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    totals,
    close: () => server.close().closeAllConnections(),
  };
}
