// One contender of chat.mjs. Each answers a POST of `useChat` with a UI message stream.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { buffer, json } from "node:stream/consumers";
import { chatHandler } from "../../packages/chat/dist/index.js";
import { agent, Thena } from "../../packages/core/dist/index.js";
import { durable } from "../../packages/durable/dist/index.js";
import { openai } from "../../packages/openai/dist/index.js";
import { postgres } from "../../packages/store/dist/postgres.js";
import { cpu } from "../figures.mjs";

const { name, baseURL, dir, redis, postgres: postgresUrl } = JSON.parse(process.argv[2]);
const SYSTEM = "You are a support desk.";
const provider = openai({ model: "bench", baseURL, apiKey: "none" });

/** Writes each token straight to Node's response. It stores nothing, and uses the same model client as the handler. */
function relay() {
  return async (request, response) => {
    const { messages } = await json(request);
    const history = messages.map(({ role, parts }) => ({ role, content: parts[0].text }));
    const send = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    send({ type: "start" });
    send({ type: "text-start", id: "0" });
    await provider.chat({
      messages: [{ role: "system", content: SYSTEM }, ...history],
      tools: [],
      sampling: {},
      signal: new AbortController().signal,
      onToken: (delta) => send({ type: "text-delta", id: "0", delta }),
    });
    send({ type: "text-end", id: "0" });
    send({ type: "finish" });
    response.end("data: [DONE]\n\n");
  };
}

async function thena(store) {
  const journal = durable(store);
  const app = await Thena.create(agent({ name: "Desk", provider, prompt: SYSTEM })).use(journal);
  return mount(chatHandler(app, { journal, authorize: () => ({ owner: "reader" }) }).fetch);
}

/** It stores nothing. */
async function ai() {
  const { convertToModelMessages, streamText } = await import("ai");
  const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
  const model = createOpenAICompatible({ name: "bench", baseURL })("bench");
  return mount(async (request) => {
    const messages = await convertToModelMessages((await request.json()).messages);
    return streamText({ model, system: SYSTEM, messages }).toUIMessageStreamResponse();
  });
}

/** Serves a Fetch handler with `node:http`, as a framework does. */
function mount(fetch) {
  return async (request, response) => {
    const { url, method, headers } = request;
    const reply = await fetch(new Request(`http://localhost${url}`, { method, headers, body: await buffer(request) }));
    response.writeHead(reply.status, Object.fromEntries(reply.headers));
    for await (const chunk of reply.body) response.write(chunk);
    response.end();
  };
}

const contenders = {
  relay,
  ai,
  files: () => thena({ dir }),
  redis: () => thena({ redis, prefix: randomUUID() }),
  postgres: () => thena({ store: postgres(postgresUrl, { schema: randomUUID() }) }),
};
const server = createServer({ keepAliveTimeout: 600_000 }, await contenders[name]());
server.listen(0, "127.0.0.1", () => process.send(server.address().port));
process.on("message", () => process.send(cpu()));
process.on("disconnect", () => process.exit());
