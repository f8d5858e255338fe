import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";

const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });

/** An MCP server on the official SDK, two tools to a page. `extra` tools answer with their name and arguments. */
export function testServer({ extra = [], die, pages, instructions } = {}) {
  const server = new Server(
    { name: "test", version: "1" },
    { capabilities: { tools: { listChanged: true } }, instructions },
  );
  const seen = { waiting: 0, cancelled: [] };
  const handlers = {
    answer: (result) => (result.nothing ? null : result),
    large: ({ size }) => ({ content: [{ type: "text", text: "é".repeat(size) }] }),
    status: () => text({ ...seen, pid: process.pid, env: process.env, cwd: process.cwd() }),
    refuse: () => Promise.reject(new McpError(-32000, "No such project.")),
    die: (_, request) => new Promise(() => die(request)),
    wait: (_, { signal }) =>
      new Promise(() => {
        seen.waiting++;
        signal.addEventListener("abort", () => seen.cancelled.push(signal.reason));
      }),
    async learn({ name, silently }, { sendNotification }) {
      tools.push({ name, inputSchema: { type: "object" } });
      if (!silently) await sendNotification({ method: "notifications/tools/list_changed" });
      return text("learnt");
    },
    hangUp(_, { closeSSEStream }) {
      closeSSEStream();
      return text("resumed");
    },
  };
  const tools = Object.keys(handlers).map((name) => ({ name, inputSchema: { type: "object" } }));
  tools.push({ name: "dieReading", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } }, ...extra);
  handlers.dieReading = handlers.die;
  handlers.meta = (_, { _meta }) => text(_meta);
  handlers.count = async ({ message }, { _meta: { progressToken }, sendNotification }) => {
    for (const progress of [1, 2]) {
      const params = { progressToken, progress, total: 2, message };
      await sendNotification({ method: "notifications/progress", params });
    }
    return text("counted");
  };

  server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
    if (pages === "endless") return { tools: [], nextCursor: "again" };
    const from = Number(params?.cursor ?? 0);
    return { tools: tools.slice(from, from + 2), nextCursor: from + 2 < tools.length ? `${from + 2}` : undefined };
  });
  // The SDK validates what a tools/call handler returns. The fallback handler is unchecked, so it can send invalid
  // results.
  server.fallbackRequestHandler = async ({ params }, request) =>
    handlers[params.name]
      ? handlers[params.name](params.arguments, request)
      : text(
          params.name === "whoAmI"
            ? [request.requestInfo.headers.authorization, request.sessionId]
            : { name: params.name, arguments: params.arguments },
        );
  return server;
}
