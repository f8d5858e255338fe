// A run is `app.run()` with a journal. A turn is a POST of `useChat` to the chat handler, whose stream is read to its end.
import { randomUUID } from "node:crypto";
import { z } from "zod";
import { chatHandler } from "../../packages/chat/dist/index.js";
import { agent, Thena, tool } from "../../packages/core/dist/index.js";
import { durable } from "../../packages/durable/dist/index.js";
import { postgres } from "../../packages/store/dist/postgres.js";

export async function create({ work, pool }) {
  const provider = { name: "fake", model: "fake", chat: async ({ messages }) => ({ assistant: work.model(messages) }) };
  const schema = z.object({ page: z.number() });
  const tools = [tool({ name: "fetch_page", description: "Fetches a page.", schema, execute: work.tool })];
  const journal = durable({ store: postgres(pool) });
  const app = await Thena.create(agent({ name: "Reader", provider, prompt: "You read pages.", tools })).use(journal);
  let chat;

  return {
    run: (runId, prompt) => app.run({ runId, prompt }),
    async turn(id, text) {
      chat ??= chatHandler(app, { journal, authorize: () => ({ owner: "reader" }) });
      const body = JSON.stringify({
        id,
        messages: [{ id: randomUUID(), role: "user", parts: [{ type: "text", text }] }],
      });
      const headers = { "content-type": "application/json" };
      const response = await chat.fetch(new Request("http://localhost/api/chat", { method: "POST", headers, body }));
      const stream = await response.text();
      if (!response.ok) throw new Error(`The handler answered ${response.status}: ${stream}`);
      const events = stream.match(/(?<=^data: )\{.*/gm).map((line) => JSON.parse(line));
      return events.map(({ type, delta }) => (type === "text-delta" ? delta : "")).join("");
    },
    close: () => app.dispose(),
  };
}
