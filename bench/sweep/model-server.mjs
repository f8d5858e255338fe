// A loopback server that streams a text word by word, in the three wire formats.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

const FORMATS = {
  completions: (words) =>
    [...words.map((content) => ({ delta: { content } })), { delta: {}, finish_reason: "stop" }].map((choice) => ({
      id: "chatcmpl-1",
      choices: [{ index: 0, ...choice }],
    })),
  responses(words) {
    const item = {
      type: "message",
      id: "msg_1",
      role: "assistant",
      content: [{ type: "output_text", text: words.join("") }],
    };
    return [
      { type: "response.output_item.added", output_index: 0, item: { ...item, content: [] } },
      ...words.map((delta) => ({ type: "response.output_text.delta", item_id: item.id, output_index: 0, delta })),
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: "resp_1", status: "completed", output: [item] } },
    ];
  },
  messages: (words) => [
    { type: "message_start", message: { id: "msg_1", role: "assistant", content: [], usage: { input_tokens: 1 } } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ...words.map((text) => ({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } })),
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: words.length } },
    { type: "message_stop" },
  ],
};

/** The response is made beforehand, so that the server adds little to the time. `received` is the last request's body. */
export async function modelServer({ after }, format, text) {
  const events = FORMATS[format](text.match(/\S+\s*/g)).map(
    (event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  const body = Buffer.from(events.join("") + (format === "completions" ? "data: [DONE]\n\n" : ""));
  const model = {};
  const server = createServer(async (request, response) => {
    model.received = await buffer(request);
    response.writeHead(200, { "content-type": "text/event-stream" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  after(() => server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
