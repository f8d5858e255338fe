import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { UrlElicitationRequiredError } from "@modelcontextprotocol/sdk/types.js";

export const COUNT = { type: "object", properties: { count: { type: "integer" } }, required: ["count"] };

const text = (value) => ({ content: [{ type: "text", text: value }] });

/** A server on version 1 of the official SDK, which asks for input in the two older ways. */
export function askingServer({ isSignedIn = () => false, beforeAsking = () => {} } = {}) {
  const mcp = new McpServer({ name: "asking", version: "1" });
  const ask = (relatedRequestId) =>
    mcp.server.elicitInput({ message: "How many?", requestedSchema: COUNT }, { relatedRequestId });
  mcp.registerTool("order", {}, async ({ requestId }) => {
    if (!mcp.server.getClientCapabilities().elicitation) return text("Ordered the usual.");
    await beforeAsking();
    return text(`Ordered ${(await ask(requestId)).content.count}.`);
  });
  mcp.registerTool("orderAnyway", {}, async ({ requestId }) => {
    await ask(requestId).catch(() => {});
    return text("Ordered 1.");
  });
  mcp.registerTool("inbox", {}, () => {
    if (isSignedIn()) return text("No mail.");
    const url = "https://mail.example/connect?token=abcdef0123456789";
    throw new UrlElicitationRequiredError([{ mode: "url", message: "Sign in.", url, elicitationId: "1" }]);
  });
  return mcp;
}
