// A chat server for the tests that kill it. It prints its port, and appends each effect and error to the file `log`.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { chatHandler } from "@thenajs/chat";
import { agent, Thena, tool } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { z } from "zod";
import { optionsFrom } from "../../../../tests/support/store-options.js";

const { store, log, hangAt, name = "Desk", isServerless } = JSON.parse(process.argv[2]);
const note = (what, text) => appendFileSync(log, `${what} ${text}\n`);

async function reach(point) {
  if (point !== hangAt) return sleep(5);
  console.log("hanging");
  await new Promise(() => {});
}

/** Calls the tool that the turn's first message starts with, if any. Then it quotes each message not yet quoted. */
async function chat({ messages, onToken }) {
  const turn = messages.slice(messages.findLastIndex(({ role, sent }) => role === "user" && !sent));
  const name = /^(lookup|cancel)/.exec(turn[0].content)?.[0];
  if (name && !turn.some(({ role }) => role === "tool")) {
    const toolCalls = [{ id: "call", name, arguments: { message: turn[0].content } }];
    return { assistant: { role: "assistant", content: "", toolCalls } };
  }
  const unquoted = turn.slice(turn.findLastIndex(({ role, content }) => role === "assistant" && content) + 1);
  const quotes = unquoted.filter(({ role }) => role === "user").map(({ content }) => `<${content}>`);
  onToken("Re: ");
  await reach("text");
  onToken(quotes.join(""));
  return { assistant: { role: "assistant", content: `Re: ${quotes.join("")}` } };
}

const tools = ["lookup", "cancel"].map((name) =>
  tool({
    name,
    description: name,
    schema: z.object({ message: z.string() }),
    async execute({ message }) {
      note("effect", message);
      await reach("tool");
      return "done";
    },
  }),
);

const options = optionsFrom(store);
const journal = durable(options);
const { remove } = journal.store;
journal.store.remove = async (key, version) => {
  if (key.startsWith("run:")) await reach("forget");
  return remove(key, version);
};
const app = Thena.create(
  agent({ name, provider: { name: "quoting", model: "quoting", chat }, prompt: "Help.", tools }),
);
await app.use(journal);
await app.use(guard({ ask: ["cancel"], approve: journal.approver }));
const handler = chatHandler(app, {
  journal,
  authorize: () => ({ owner: "ann" }),
  canApprove: () => true,
  ...(isServerless && { waitUntil() {} }),
  onError: (error) => note("error", error.message),
});

const server = createServer(async (request, response) => {
  const { url, method, headers } = request;
  const body = method === "POST" ? await buffer(request) : undefined;
  const reply = await handler.fetch(new Request(`http://localhost${url}`, { method, headers, body }));
  response.writeHead(reply.status, Object.fromEntries(reply.headers));
  for await (const chunk of reply.body ?? []) response.write(chunk);
  response.end(() => server.listening || request.socket.end());
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));

// There is no process.exit(), so the process ends only if nothing is left open.
process.on("SIGTERM", () => {
  server.close();
  app.dispose({ drainMs: 100 }).then(() => journal.store.close());
});
