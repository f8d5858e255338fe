import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/server";
import { describe, expect, test } from "vitest";
import { connect, httpServer, overStdio, serve, spy } from "./harness.js";
import { newerServer } from "./newer-server.mjs";

const PROGRAM = fileURLToPath(new URL("newer-server.mjs", import.meta.url));

const program = (...args) => ({ command: process.execPath, args: [PROGRAM, "--stdio", ...args] });
const at = async (server) => ({ url: (await server).url });
const handler = (options = {}) => createMcpHandler(() => newerServer(), options).fetch;

async function withSession() {
  const transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await newerServer().connect(transport);
  return at(serve((request) => transport.handleRequest(request)));
}

describe("a server of SDK 2", () => {
  test.each([
    ["over stdio", () => program("serve")],
    ["over stdio, for 2026-07-28 only", () => program("reject")],
    ["over HTTP", () => at(serve(handler()))],
    ["over HTTP, for 2026-07-28 only", () => at(serve(handler({ legacy: "reject" })))],
  ])("works %s", async (_, start) => {
    const seen = spy();
    const { call } = await connect(await start(), seen);
    expect((await call("greet")).content).toBe("Hello.");
    // Over HTTP, the server refuses this call unless the argument is in a header too.
    await call("list", { region: "eu" });
    expect(seen.calls[1].output).toEqual({ content: '["eu"]', data: ["eu"], isJson: true });
  });

  test("works over HTTP with a session", async () => {
    const { call } = await connect(await withSession());
    expect((await call("greet")).content).toBe("Hello.");
  });

  test("for 2026-07-28 only works if it is too slow to start for the first probe", async () => {
    const { call } = await connect({ ...program("reject", "10000"), connectTimeoutMs: 20_000 });
    expect((await call("greet")).content).toBe("Hello.");
  });

  test("has a changed list read before the next run", async () => {
    const names = ["old"];
    const make = () => {
      const server = newerServer();
      for (const name of names) server.registerTool(name, {}, () => ({ content: [{ type: "text", text: name }] }));
      return server;
    };
    const { call } = await connect(await at(serve(createMcpHandler(make).fetch)));
    names[0] = "fresh";
    expect((await call("fresh")).content).toBe("fresh");
  });
});

describe("a server of SDK 1", () => {
  async function failingTheProbe() {
    const { url } = await httpServer({ stateless: true, json: true });
    return serve(async (request) => {
      const body = await request.text();
      if (!body || body.includes("server/discover")) return new Response("", { status: body ? 500 : 405 });
      return fetch(url, { method: "POST", headers: request.headers, body });
    });
  }

  test.each([
    ["over HTTP with no session", () => at(httpServer({ stateless: true }))],
    ["if it answers the probe with 500", () => at(failingTheProbe())],
    ["if it exits at the probe", () => overStdio({ onProbe: "exit" })],
    ["if it ignores the probe", () => ({ ...overStdio({ onProbe: "ignore" }), connectTimeoutMs: 16_000 })],
  ])("works %s", async (_, start) => {
    const { call } = await connect(await start());
    expect((await call("large", { size: 2 })).content).toBe("éé");
  });
});

describe.each(["SDK 1", "SDK 2"])("a list from %s", (sdk) => {
  const tools = [
    { name: "x1", inputSchema: { type: "object", properties: { any: true, all: { items: true } }, required: null } },
    { name: "x2", description: null, annotations: null, inputSchema: {}, outputSchema: { type: "array" } },
    { name: "x3", inputSchema: { properties: null }, outputSchema: { type: "object", properties: { any: true } } },
  ];
  async function newer() {
    const fetch = handler({ legacy: "reject" });
    return serve(async (request) => {
      if (request.headers.get("mcp-method") !== "tools/list") return fetch(request);
      const { id } = await request.json();
      return Response.json({
        jsonrpc: "2.0",
        id,
        result: { resultType: "complete", ttlMs: 0, cacheScope: "private", tools },
      });
    });
  }

  test("keeps the tools that generators for other languages describe", async () => {
    const { url } = await (sdk === "SDK 1" ? httpServer({ extra: tools }) : newer());
    const { call, requests } = await connect({ url, include: ["x*"] });
    await call("x1", { any: 1 });
    expect(requests[0].tools.map(({ parameters }) => parameters)).toEqual([
      { type: "object", properties: { any: {}, all: { items: {} } } },
      { type: "object", properties: {} },
      { type: "object", properties: {} },
    ]);
  });
});
