import { once } from "node:events";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { expect, test, vi } from "vitest";
import { freePort } from "#support/programs";
import { connect, httpServer, listen, serve, spy } from "./harness.js";
import { newerServer } from "./newer-server.mjs";

const SLOW = { timeout: 20_000 };

test("headers go with every request, and dispose ends the session and its streams", async () => {
  const { url, requests, sessions } = await httpServer();
  const { app, call } = await connect({ url: new URL(url), headers: { authorization: "Bearer abc\r\n" } });
  await call("status");
  await app.dispose();
  expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(new Set(["Bearer abc"]));
  expect(sessions.size).toBe(0);
  await vi.waitFor(() => expect(requests.filter(({ response }) => !response.closed)).toEqual([]), SLOW);
});

test("a stream that the server closes on purpose is resumed", async () => {
  const { url, requests } = await httpServer({ resumable: true });
  const { json } = await connect({ url });
  expect(await json("hangUp")).toBe("resumed");
  expect(requests.filter(({ headers }) => headers["last-event-id"])).toHaveLength(1);
});

test.each(["end", "destroy"])("a stream that a proxy cuts with %s fails that call alone", async (cut) => {
  const { url, requests } = await httpServer();
  const { call, json } = await connect({ url });
  const waiting = call("wait");
  await vi.waitFor(async () => expect((await json("status")).waiting).toBe(1), SLOW);
  requests.find(({ method, response }) => method === "POST" && !response.writableEnded).response[cut]();
  expect((await waiting).content).toContain("outcome is unknown");
  expect((await json("status")).waiting).toBe(1);
});

test("a cancelled call does not keep its socket", async () => {
  const { url, requests } = await httpServer({ resumable: true });
  const { call, json } = await connect({ url });
  const controller = new AbortController();
  const waiting = call("wait", {}, { signal: controller.signal });
  await vi.waitFor(async () => expect((await json("status")).waiting).toBe(1), SLOW);
  controller.abort();
  await expect(waiting).rejects.toThrow();
  const open = () => requests.filter(({ response }) => !response.closed).map(({ method }) => method);
  await vi.waitFor(() => expect(open()).toEqual(["GET"]), SLOW);
});

test.each([404, 400])("calls that meet an expired session (%i) go on in one new session", async (unknownSession) => {
  const { url, sessions } = await httpServer({ unknownSession });
  const { call } = await connect({ url });
  sessions.clear();
  const results = await Promise.all([call("status"), call("status"), call("status")]);
  expect(results.filter(({ isError }) => isError)).toEqual([]);
  expect(sessions.size).toBe(1);
});

test("a server that was down is used again once it is back", async () => {
  const { url, http, stop, sessions } = await httpServer();
  const { call } = await connect({ url });
  stop();
  sessions.clear();
  expect((await call("status")).isError).toBe(true);
  await once(http.listen(Number(new URL(url).port), "127.0.0.1"), "listening");
  expect((await call("status")).isError).toBeFalsy();
});

test("dispose does not wait for a server that has stopped answering", async () => {
  const { url, http } = await httpServer();
  const { app } = await connect({ url });
  http.removeAllListeners("request");
  await expect(app.dispose()).resolves.toBeUndefined();
});

test("a server that is down is named, without the path or query", async () => {
  const origin = `http://127.0.0.1:${await freePort()}`;
  const error = await connect({ url: `${origin}/hunter2?k=hunter2` }).catch((thrown) => thrown);
  expect(error.message).toContain(`"${origin}" cannot be used. The server cannot be reached (ECONNREFUSED)`);
  expect(error.message).not.toContain("hunter2");
});

test.each([
  [401, /401.*"headers"/],
  [404, /404.*Streamable HTTP endpoint/],
  [200, /neither JSON.*Streamable HTTP endpoint/],
  [503, /503/],
])("an answer of %i says what to check, and does not repeat the key", async (status, advice) => {
  const { url } = await listen((request, response) =>
    response.writeHead(status, { "content-type": "text/html" }).end(`<p>Bad\n${request.headers["x-key"]}</p>`),
  );
  const error = await connect({ url, headers: { "x-key": "hunter2" } }).catch((thrown) => thrown);
  expect(error.message).toMatch(advice);
  expect(error.message).not.toMatch(/hunter2|\n/);
});

test("a server that never answers names the option that waits longer", async () => {
  const { url } = await listen(() => {});
  await expect(connect({ url, connectTimeoutMs: 50 })).rejects.toThrow(/no answer in 50 ms.*connectTimeoutMs/);
});

test("a server that stalls halfway through the greeting does too", async () => {
  const { url, http } = await httpServer();
  http.once("request", () => http.removeAllListeners("request"));
  await expect(connect({ url, connectTimeoutMs: 300 })).rejects.toThrow(/no answer in 300 ms/);
});

/** A real server, but for its answer to each tool call. */
async function refusingCalls(refuse) {
  const real = await httpServer();
  let calls = 0;
  const { url } = await serve(async (request) => {
    const body = request.method === "POST" ? await request.text() : undefined;
    if (body?.includes("tools/call") && ++calls) return refuse();
    return fetch(real.url, { method: request.method, headers: request.headers, body });
  });
  const seen = spy();
  const { call } = await connect({ url, headers: { authorization: "Bearer hunter2" } }, seen);
  await call("status");
  return { ...seen.calls[0].output, calls };
}

test("a refusal is given in the server's words, without the key, and the call is not sent again", async () => {
  const error = { code: -32602, message: "date must be in the future, hunter2" };
  const { content, calls } = await refusingCalls(() => Response.json({ jsonrpc: "2.0", error }, { status: 400 }));
  expect([content, calls]).toEqual(['The server answered 400: "date must be in the future, [redacted]".', 1]);
});

test("a 429 may be retried, after the time that the server names", async () => {
  const { error } = await refusingCalls(() => new Response("", { status: 429, headers: { "retry-after": "7" } }));
  expect(error).toMatchObject({ retryable: true, retryAfterMs: 7000 });
});

test("a 403 names the scope that is missing", async () => {
  const headers = { "www-authenticate": 'Bearer error="insufficient_scope", scope="files:write"' };
  const { content } = await refusingCalls(() => new Response("", { status: 403, headers }));
  expect(content).toContain('The OAuth token lacks the scope "files:write".');
});

test.each([200, 400])("a newer server's JSON-RPC error with status %i does not repeat the key", async (status) => {
  const handler = createMcpHandler(() => newerServer());
  const { url } = await serve(async (request) => {
    if (request.headers.get("mcp-method") !== "tools/call") return handler.fetch(request);
    const error = { code: -32602, message: "Neither hunter2 nor swordfish may greet." };
    return Response.json({ jsonrpc: "2.0", id: (await request.json()).id, error }, { status });
  });
  const authProvider = { token: async () => "swordfish" };
  const { call } = await connect({ url, headers: { "x-key": "hunter2" }, authProvider });
  expect((await call("greet")).content).toBe("Neither [redacted] nor [redacted] may greet.");
});

test("a key in the URL's path is not repeated, but the path's words are", async () => {
  const handler = createMcpHandler(() => newerServer());
  const { url } = await serve(async (request) => {
    if (request.headers.get("mcp-method") !== "tools/call") return handler.fetch(request);
    const error = { code: -32602, message: `No access to ${new URL(request.url).pathname}` };
    return Response.json({ jsonrpc: "2.0", id: (await request.json()).id, error });
  });
  const { call } = await connect({ url: new URL("/servers/3f9a1c7e5b2d4a60/mcp", url) });
  expect((await call("greet")).content).toBe("No access to /servers/[redacted]/mcp");
});

test("a server that announces a change and then cannot list does not hold up every run", async () => {
  const real = await httpServer();
  let isBroken = false;
  let failures = 0;
  const { url } = await serve(async (request) => {
    const body = request.method === "POST" ? await request.text() : undefined;
    if (!isBroken || !body?.includes("tools/list"))
      return fetch(real.url, { method: request.method, headers: request.headers, body });
    return failures++ ? new Promise(() => {}) : new Response("", { status: 503 });
  });
  const { call } = await connect({ url, connectTimeoutMs: 600_000 });
  isBroken = true;
  await call("learn", { name: "fresh" });
  for (const _ of [1, 2]) expect((await call("status")).isError).toBeFalsy();
  expect(failures).toBe(2);
});
