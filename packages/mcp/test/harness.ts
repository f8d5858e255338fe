import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { Agent, Thena } from "@thenajs/core";
import { mcp } from "@thenajs/mcp";
import { onTestFinished } from "vitest";
import { testServer } from "./server.mjs";

export const SERVER = fileURLToPath(new URL("stdio-server.mjs", import.meta.url));

export const overStdio = (options = {}) => ({ command: process.execPath, args: [SERVER, JSON.stringify(options)] });

export async function listen(handle) {
  const http = createServer(handle).listen(0, "127.0.0.1");
  await once(http, "listening");
  const stop = () => void http.close().closeAllConnections();
  onTestFinished(stop);
  return { http, stop, url: `http://127.0.0.1:${(http.address() as any).port}/mcp` };
}

/** Serves a function from a `Request` to a `Response`. */
export async function serve(handle) {
  const server = await listen(async (request, response) => {
    const { method, headers } = request;
    const body = method === "POST" ? await buffer(request) : undefined;
    const answer = await handle(new Request(new URL(request.url, server.url), { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    await pipeline(Readable.from(answer.body ?? []), response).catch(() => {});
  });
  return server;
}

export async function httpServer({
  resumable = false,
  json = false,
  unknownSession = 404,
  stateless = false,
  make = testServer,
  ...options
}: any = {}) {
  const sessions = new Map();
  const requests: any[] = [];
  const server = await listen(async (request, response) => {
    requests.push({ method: request.method, headers: request.headers, response });
    const id = request.headers["mcp-session-id"];
    if (sessions.has(id)) return sessions.get(id).handleRequest(request, response);
    if (id) return response.writeHead(unknownSession).end();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: stateless ? undefined : randomUUID,
      enableJsonResponse: json,
      ...(resumable && { eventStore: orderedEvents(), retryInterval: 10 }),
      onsessioninitialized: (made) => void sessions.set(made, transport),
      onsessionclosed: (closed) => void sessions.delete(closed),
    });
    await make({ die, ...options }).connect(transport);
    await transport.handleRequest(request, response);
  });
  // Send a progress notification first, so that the response stream has started before the server stops.
  async function die({ sendNotification }) {
    await sendNotification({ method: "notifications/progress", params: { progressToken: 0, progress: 1 } });
    setTimeout(server.stop, 20);
  }
  return { ...server, sessions, requests };
}

function orderedEvents() {
  const events: any[] = [];
  return {
    storeEvent: async (stream, message) => `${events.push({ stream, message }) - 1}`,
    async replayEventsAfter(last, { send }) {
      const { stream } = events[last];
      for (const [id, event] of events.entries())
        if (id > last && event.stream === stream) await send(`${id}`, event.message);
      return stream;
    },
  };
}

/** An app whose model makes the one tool call that the prompt spells out, then stops. */
export async function connect(options, ...plugins) {
  const servers = [options].flat().map(mcp);
  const requests: any[] = [];
  const provider = {
    name: "test",
    model: "caller",
    async chat(request) {
      requests.push(request);
      const { role, content } = request.messages.at(-1);
      const toolCalls = role === "user" ? [{ id: "call", ...JSON.parse(content) }] : [];
      return { assistant: { role: "assistant", content: toolCalls.length ? "" : "Done.", toolCalls } };
    },
  };
  const app = Thena.create(
    Agent({ provider, prompt: "Call.", tools: servers.map(({ tools }) => tools) })(class Caller {}),
  );
  onTestFinished(() => app.dispose());
  for (const plugin of [options.journal ?? [], servers, plugins].flat()) await app.use(plugin);

  /** Calls a tool through a run, and returns the tool message that the model received. */
  async function call(name, args = {}, more = {}) {
    const run = app.run({ prompt: JSON.stringify({ name, arguments: args }), ...more });
    await run;
    return run.state.history.find(({ role }) => role === "tool")!;
  }
  const json = async (name, args = {}) => JSON.parse((await call(name, args)).content);
  return { app, call, json, requests, server: servers[0]! };
}

/** A plugin that keeps what the tool onion saw. */
export function spy() {
  const calls: any[] = [];
  const tool = async (inv, next) => {
    const output = await next();
    calls.push({ args: inv.args, tool: inv.tool, output });
    return output;
  };
  return { name: "spy", tool, calls };
}
