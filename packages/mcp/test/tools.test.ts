import { mcp } from "@thenajs/mcp";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { namer } from "../src/names.js";
import { connect, httpServer, spy } from "./harness.js";

async function serving(extra, options = {}) {
  const seen = spy();
  const { url } = await httpServer({ extra });
  return { ...(await connect({ url, ...options }, seen)), seen };
}
const named = (...names) => names.map((name) => ({ name, inputSchema: { type: "object" } }));
const taking = (schema) => serving([{ name: "echo", inputSchema: schema }], { include: ["echo"] });
const namesOf = async (server) => (await server.tools()).map(({ name }) => name);

function warnings() {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  return () => warn.mock.calls.map(([text]) => text);
}

describe("names", () => {
  test("dotted, long and clashing names become legal, and each reaches its own tool", async () => {
    const originals = ["x.read", "x.y", "x_y", `x${"a".repeat(70)}1`, `x${"a".repeat(70)}2`];
    const { server, json } = await serving(named(...originals), { include: ["x*"] });
    const names = await namesOf(server);
    const cut = `x${"a".repeat(54)}_#`;
    expect(names.map((name) => name.replace(/[\da-f]{8}$/, "#"))).toEqual(["x_read", "x_y_#", "x_y", cut, cut]);
    for (const [index, name] of names.entries()) expect((await json(name)).name).toBe(originals[index]);
  });

  test("any names come out legal, distinct, and the same in any order", () => {
    const name = fc.string({ unit: fc.constantFrom("a", "_", ".", "/", "😀", "b".repeat(30)), maxLength: 4 });
    const property = fc.property(fc.uniqueArray(name), fc.constantFrom(undefined, "p"), (names, prefix) => {
      const given = names.map(namer(names, prefix));
      expect(given.filter((one) => !/^[\w-]{1,64}$/.test(one))).toEqual([]);
      expect(new Set(given).size).toBe(names.length);
      expect(names.map(namer(names.toReversed(), prefix))).toEqual(given);
    });
    fc.assert(property, { seed: 1 });
  });

  test("equal names on two servers are an error that says to use prefix, which cures it", async () => {
    const { url } = await httpServer();
    await expect((await connect([{ url }, { url }])).call("status")).rejects.toThrow(/prefix/);

    const { call, requests } = await connect(["a", "b_"].map((prefix) => ({ url, prefix, include: ["status"] })));
    expect((await call("b_status")).isError).toBeFalsy();
    expect(requests[0].tools.map(({ name }) => name)).toEqual(["a_status", "b_status"]);
  });

  test("the node says which of the server's tools ran", async () => {
    const { call } = await serving(named("x.read"));
    const events: any[] = [];
    await call("x_read", {}, { log: (event) => events.push(event) });
    expect(events.findLast(({ kind }) => kind === "tool").data.mcpTool).toBe("x.read");
  });
});

describe("the list", () => {
  test("a pattern that matches nothing is an error that lists the tools", async () => {
    await expect(serving([], { include: ["status", "staus"] })).rejects.toThrow(/"staus" in "include".*answer, large/);
  });

  test("a tool that the server adds is there for the next run, and the list is not asked for otherwise", async () => {
    const { url, requests } = await httpServer();
    const { call, json } = await connect({ url });
    await call("learn", { name: "fresh" });
    expect((await json("fresh")).name).toBe("fresh");
    const before = requests.length;
    await call("fresh");
    expect(requests.length - before).toBe(1);
  });

  test("a list that changes with no notice is read again after a minute, and after a failed call", async () => {
    const { call, server } = await serving([], { include: ["*"] });
    await call("learn", { name: "first", silently: true });
    expect(await namesOf(server)).not.toContain("first");
    await call("refuse");
    expect(await namesOf(server)).toContain("first");

    await call("learn", { name: "second", silently: true });
    const now = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
    onTestFinished(() => now.mockRestore());
    expect(await namesOf(server)).toContain("second");
  });

  test("a list that cannot be refreshed is kept", async () => {
    const warned = warnings();
    const { url, stop } = await httpServer();
    const { call, server } = await connect({ url });
    await call("learn", { name: "fresh" });
    stop();
    expect(await namesOf(server)).toContain("status");
    expect(warned()).toEqual([expect.stringContaining("keeps its last list")]);
  });

  test("a tool that cannot be used is left out with a warning, and costs no other", async () => {
    const warned = warnings();
    const extra = [
      { name: "x1", inputSchema: { type: "object", properties: { a: { $ref: "#/nowhere" } } } },
      { name: "x2", inputSchema: { type: "string" } },
      { name: "x3", inputSchema: {}, execution: { taskSupport: "required" } },
      { name: "x4", inputSchema: {}, outputSchema: { type: "object", $ref: "#/nowhere" } },
    ];
    expect(await namesOf((await serving(extra, { include: ["x*"] })).server)).toEqual(["x4"]);
    expect(warned()).toEqual(
      [/x1.*nowhere/, /x2.*inputSchema\.type/, /x3.*task/].map((why) => expect.stringMatching(why)),
    );
  });

  test("a server that was never passed to use() says so", async () => {
    await expect(mcp({ command: "node" }).tools()).rejects.toThrow(/app\.use\(\)/);
  });
});

describe("arguments", () => {
  test("a schema with no properties gets an empty set of them", async () => {
    const { call, requests } = await taking({ type: "object" });
    await call("echo");
    expect(requests[0].tools[0].parameters).toEqual({ type: "object", properties: {} });
  });

  test("references stay intact, and bad arguments reach neither plugins nor the server", async () => {
    const schema = {
      type: "object",
      properties: { tree: { $ref: "#/$defs/node" } },
      additionalProperties: false,
      $defs: { node: { type: "object", properties: { size: { enum: ["s", "m"] }, next: { $ref: "#/$defs/node" } } } },
    };
    const { call, requests, seen } = await taking(schema);
    const result = await call("echo", { tree: { next: { size: "xl" } }, force: true });
    expect(requests[0].tools[0].parameters).toEqual(schema);
    expect(result.isError).toBe(true);
    expect(result.content).toMatch(/tree\.next\.size: .*\["s","m"\]/);
    expect(result.content).toContain('"force"');
    expect(seen.calls).toEqual([]);
  });

  test("plugins see the defaults that will apply", async () => {
    const { json, seen } = await taking({ properties: { env: { type: "string", default: "production" } } });
    expect((await json("echo")).arguments).toEqual({ env: "production" });
    expect(seen.calls[0].args).toEqual({ env: "production" });
  });

  const draft7 = "http://json-schema.org/draft-07/schema#";
  test.each([
    ["a default that breaks its schema", { properties: { a: { type: "string", default: null } } }, {}, { a: 1 }],
    [
      "a 2020-12 tuple",
      { properties: { a: { prefixItems: [{ type: "number" }], items: false } } },
      { a: [1] },
      { a: [""] },
    ],
    [
      "a draft 7 tuple",
      { $schema: draft7, properties: { a: { items: [{ type: "number" }] } } },
      { a: [1] },
      { a: [""] },
    ],
    [
      "a draft 7 tuple that names no draft",
      { properties: { a: { items: [{ type: "number" }] } } },
      { a: [1] },
      { a: [""] },
    ],
    [
      "nullable with no type",
      { properties: { a: { anyOf: [{ type: "string" }, { const: null, nullable: true }] } } },
      { a: null },
      { a: 1 },
    ],
    [
      "a constant that holds nullable",
      { properties: { a: { const: { nullable: true } } } },
      { a: { nullable: true } },
      { a: {} },
    ],
    [
      "a pattern that JavaScript cannot read",
      { properties: { a: { type: "string", pattern: "^(?P<b>x)$" } } },
      { a: "x" },
      { a: 1 },
    ],
    ["a pattern from Python", { properties: { a: { pattern: "^a\\_b$" } } }, { a: "a_b" }, { a: "ab" }],
    ["a Unicode pattern", { properties: { a: { pattern: "^\\p{L}$" } } }, { a: "é" }, { a: "1" }],
    ["a field called constructor", { properties: { constructor: { type: "string" } } }, {}, { constructor: 1 }],
    ["a keyword that Ajv reads its own way", { id: "x", $async: true, required: ["a"] }, { a: 1 }, {}],
    ["text that was not JSON", {}, {}, "{oops"],
  ])("%s is judged rightly", async (_, schema, good, bad) => {
    const { call, json } = await taking(schema);
    expect((await json("echo", good)).arguments).toEqual(good);
    expect((await call("echo", bad)).isError).toBe(true);
  });
});

describe("results", () => {
  const text = (value) => ({ type: "text", text: value });
  const blob = (mimeType) => ({ type: "resource", resource: { uri: "file:///a", mimeType, blob: "aGk=" } });
  const png = { mediaType: "image/png", data: "aGk=" };

  test.each([
    ["an error", { content: [text("Disk full.")], isError: true }, { content: "Disk full.", isError: true }],
    ["structured content alone", { structuredContent: { n: 1 } }, { content: '{"n":1}', data: { n: 1 }, isJson: true }],
    [
      "structured content that the text does not repeat",
      { content: [text("Found 2 issues.")], structuredContent: [{ id: 7 }, { id: 8 }] },
      { content: 'Found 2 issues.\n[{"id":7},{"id":8}]', data: [{ id: 7 }, { id: 8 }] },
    ],
    [
      "structured content that is the text's JSON",
      { content: [text('{ "n": 1 }')], structuredContent: { n: 1 } },
      { content: '{ "n": 1 }', data: { n: 1 }, isJson: true },
    ],
    [
      "structured content that only wraps the text",
      { content: [text("Ship\non Friday.")], structuredContent: { result: "Ship\non Friday." } },
      { content: "Ship\non Friday.", data: { result: "Ship\non Friday." } },
    ],
    ["a structured zero", { structuredContent: 0 }, { content: "0", data: 0, isJson: true }],
    ["text beside a structured null", { content: [text("Saved.")], structuredContent: null }, { content: "Saved." }],
    [
      "an image",
      { content: [text("See"), { type: "image", mimeType: "image/png", data: "aGk=" }] },
      { content: "See\n[image/png attached]", attachments: [png] },
    ],
    [
      "each kind of resource",
      { content: [blob("image/png"), blob("text/csv"), blob("application/zip")] },
      {
        content: "[image/png attached]\nhi\n[file:///a is application/zip, which a model cannot read]",
        attachments: [png],
      },
    ],
    ["a link", { content: [{ type: "resource_link", name: "a", uri: "file:///a" }] }, { content: "[a](file:///a)" }],
  ])("%s reaches the model", async (_, result, output) => {
    const { call, seen } = await serving([]);
    const { data: _data, isJson: _isJson, ...forModel }: any = output;
    expect(await call("answer", result)).toMatchObject(forModel);
    expect(seen.calls[0].output).toEqual(output);
  });
});

test.each([
  [undefined, /either \{ command/],
  [{ command: "a", url: "http://localhost" }, /either \{ command/],
  [{ command: "a", headers: {} }, /no option "headers"/],
  [{ command: "a", args: "b c" }, /"args" must be an array/],
  [{ command: "a", env: { PORT: 1 } }, /"env.PORT" must be a string/],
  [{ command: "a", prefix: "my.server" }, /"prefix" must be/],
  [{ command: "a", connectTimeoutMs: -1 }, /"connectTimeoutMs"/],
  [{ command: "a", journal: {} }, /"journal" must be what durable/],
  [{ url: "http://localhost", authProvider: "hunter2".length }, /"authProvider" must be/],
  [{ url: "http://localhost", authProvider: { token() {} }, headers() {} }, /every tenant/],
  [{ url: "localhost:3000/mcp" }, /http or https/],
  [{ url: "https://me:hunter2@localhost/mcp" }, /no user or password/],
  [{ url: "http://localhost", headers: { key: undefined } }, /"headers.key"/],
  [{ url: "http://localhost", headers: { key: "hunter2\nmore: 1" } }, /"headers.key"/],
  [{ url: "http://localhost", headers: new Headers() }, /plain object/],
])("bad options are refused at once: %j", (options, message) => {
  expect(() => mcp(options as any)).toThrow(message);
  expect(() => mcp(options as any)).not.toThrow(/hunter2/);
});
