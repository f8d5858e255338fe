// A Chat Completions server for at-once.mjs. It calls a tool with the prompt, then answers with the tool's result.
// It holds the first replies until every run has asked, so that all are in flight at once.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const RUNS = Number(process.argv[2]);
const held = [];

function reply(response, { messages, stream }) {
  const { role, content } = messages.at(-1);
  const call = {
    index: 0,
    id: "call",
    type: "function",
    function: { name: "echo", arguments: `{"text":"${content}"}` },
  };
  const message = role === "tool" ? { role: "assistant", content } : { role: "assistant", tool_calls: [call] };
  const choice = { index: 0, [stream ? "delta" : "message"]: message, finish_reason: "stop" };
  const body = JSON.stringify({
    choices: [choice],
    usage: { prompt_tokens: Number.parseInt(content, 10), completion_tokens: 0 },
  });
  response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
  response.end(stream ? `data: ${body}\n\ndata: [DONE]\n\n` : body);
}

const server = createServer({ keepAliveTimeout: 120_000 }, async (request, response) => {
  const body = await json(request);
  if (body.messages.at(-1).role === "tool") reply(response, body);
  else if (held.push([response, body]) === RUNS) for (const waiting of held.reverse()) reply(...waiting);
});
server.listen({ port: 0, host: "127.0.0.1", backlog: RUNS }, () => process.send(server.address().port));
process.on("disconnect", () => process.exit());
