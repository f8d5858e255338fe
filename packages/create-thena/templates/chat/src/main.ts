import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { openai } from "@thenajs/openai";
import { Hono } from "hono";
import { createChat } from "./chat.js";
import { scriptedModel } from "./scripted-model.js";

const { OPENAI_API_KEY, OPENAI_BASE_URL, MODEL, PORT } = process.env;
const provider = OPENAI_API_KEY || OPENAI_BASE_URL ? openai({ model: MODEL || "gpt-5-mini" }) : scriptedModel;
const { app, chat } = await createChat(provider);

const server = new Hono()
  .all("/api/chat/*", (c) => chat.fetch(c.req.raw))
  .get("/", serveStatic({ path: "public/index.html" }))
  .get("/dist/*", serveStatic({ root: "." }));

serve({ fetch: server.fetch, hostname: "127.0.0.1", port: Number(PORT || 3000) }, ({ port }) =>
  console.log(`Chat with the ${provider.model} model at http://127.0.0.1:${port}`),
);

// On a deploy, turns get time to end. The next process resumes those that take longer.
process.once("SIGTERM", async () => {
  await app.dispose({ drainMs: 10_000 });
  process.exit();
});
