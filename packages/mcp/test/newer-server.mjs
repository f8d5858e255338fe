import { acceptedContent, fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { COUNT } from "./asking-server.mjs";

const text = (value) => ({ content: [{ type: "text", text: value }] });

/** A server on version 2 of the official SDK, which speaks MCP 2026-07-28. `onOrder` is its effect. */
export function newerServer({ onOrder = () => {} } = {}) {
  const server = new McpServer({ name: "newer", version: "1" });
  server.registerTool("greet", {}, () => text("Hello."));
  const region = { type: "string", "x-mcp-header": "Region" };
  const inputSchema = fromJsonSchema({ type: "object", properties: { region } });
  server.registerTool("list", { inputSchema }, (args) => ({ content: [], structuredContent: [args.region] }));

  server.registerTool("order", {}, async ({ mcpReq: { inputResponses, requestState } }) => {
    if (!requestState()) {
      const count = inputRequired.elicit({ message: "How many?", requestedSchema: COUNT });
      return inputRequired({ inputRequests: { count }, requestState: "sealed" });
    }
    if (requestState() === "sealed") {
      const count = acceptedContent(inputResponses, "count")?.count;
      if (!count) return text(`Not ordered: ${inputResponses.count.action}.`);
      const pay = inputRequired.elicitUrl({ message: "Pay first.", url: "https://shop.example/pay" });
      return inputRequired({ inputRequests: { pay }, requestState: String(count) });
    }
    await onOrder();
    return text(`Ordered ${requestState()}.`);
  });
  server.registerTool("visit", { inputSchema: fromJsonSchema({ type: "object" }) }, ({ url }) =>
    inputRequired({ inputRequests: { visit: inputRequired.elicitUrl({ message: "Sign in.", url }) } }),
  );
  server.registerTool("wipe", {}, ({ mcpReq: { inputResponses } }) => {
    const sure = inputRequired.elicit({ message: "Sure?", requestedSchema: { type: "object", properties: {} } });
    return inputResponses ? text(inputResponses.sure.action) : inputRequired({ inputRequests: { sure } });
  });
  return server;
}

if (process.argv[2] === "--stdio") {
  const [legacy, delayMs] = process.argv.slice(3);
  setTimeout(() => serveStdio(() => newerServer(), { legacy }), Number(delayMs ?? 0));
}
