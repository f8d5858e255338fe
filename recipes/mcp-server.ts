// Serves an agent as the one tool of an MCP server. `serveStdio(() => serverFor(app))` serves it over stdio instead.
// It has no sign-in: put the SDK's `requireBearerAuth` before the handler if anyone else can reach it.
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { type App, agent, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { mcp } from "@thenajs/mcp";
import { z } from "zod";

export function serverFor(app: App): McpServer {
  const server = new McpServer({ name: "handbook", version: "1.0.0" });
  const about = {
    description: "Answers a question about the handbook.",
    inputSchema: z.object({ question: z.string() }),
  };
  server.registerTool("ask_handbook", about, async ({ question }, { mcpReq }) => {
    // With the signal, a client that cancels its call stops the run.
    const text = await app.run({ prompt: question, signal: mcpReq.signal, budget: { maxChatCalls: 10 } });
    return { content: [{ type: "text", text }] };
  });
  return server;
}

// Try it: one agent is served on loopback, and another calls it through mcp().

const handbook = Thena.create(
  agent({
    name: "Handbook",
    provider: scriptedProvider(["You have 25 days of leave."]),
    prompt: "You know the handbook.",
  }),
);
const handler = createMcpHandler(() => serverFor(handbook));
const http = serve({ fetch: (request) => handler.fetch(request), hostname: "127.0.0.1", port: 0 });
await once(http, "listening");

const remote = mcp({ url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp` });
const provider = scriptedProvider([
  { toolCalls: [{ name: "ask_handbook", arguments: { question: "How much leave do I have?" } }] },
  "25 days.",
]);
const assistant = Thena.create(agent({ name: "Assistant", provider, prompt: "You help.", tools: [remote.tools] }));
await assistant.use(remote);
const run = assistant.run({ prompt: "How much leave do I have?" });
const answer = await run;
console.log(`served: ${run.state.history.find(({ role }) => role === "tool")?.content}`);
console.log(`answered: ${answer}`);

await assistant.dispose();
await handbook.dispose();
http.close();
