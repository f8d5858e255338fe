// An MCP server with as many tools as its first argument says. With a second, "http", it listens and prints its port.
import { createServer } from "node:http";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { order, prose, range } from "./inputs.mjs";

const tools = range(Number(process.argv[2]), (i) => ({
  name: `remote_${i}`,
  description: prose(i, 25),
  inputSchema: {
    type: "object",
    properties: { id: { type: "number" }, [`note${i}`]: { type: "string" } },
    required: ["id"],
  },
}));

function serve(transport) {
  const server = new Server({ name: "orders", version: "1" }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
  server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
    content: [{ type: "text", text: JSON.stringify(order(params.arguments.id)) }],
  }));
  return server.connect(transport);
}

const sessions = new Map();

async function handle(request, response) {
  let transport = sessions.get(request.headers["mcp-session-id"]);
  if (!transport) {
    transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: () => crypto.randomUUID(),
      onsessioninitialized: (id) => sessions.set(id, transport),
    });
    await serve(transport);
  }
  await transport.handleRequest(request, response);
}

if (process.argv[3] === "http") {
  const http = createServer(handle).listen(0, "127.0.0.1", () => console.log(String(http.address().port)));
} else await serve(new StdioServerTransport());
