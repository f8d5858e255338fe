// An MCP server over stdio, with as many tools as its argument says.
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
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
const server = new Server({ name: "orders", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({ tools }));
server.setRequestHandler(CallToolRequestSchema, ({ params }) => ({
  content: [{ type: "text", text: JSON.stringify(order(params.arguments.id)) }],
}));
await server.connect(new StdioServerTransport());
