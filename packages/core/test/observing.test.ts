import { AsyncLocalStorage } from "node:async_hooks";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loop, maskSecrets, parallel, Thena } from "@thenajs/core";
import { afterEach, describe, expect, test, vi } from "vitest";
import { expectPaired } from "#support/invariants";
import { calls, says, setup, toolOf, workflow } from "./kit.js";

const KEY = `sk-${"a1B2".repeat(8)}`;
const usage = { promptTokens: 12, completionTokens: 3, cachedTokens: 4, costUsd: 0.01 };
const oneTool = (options = {}) =>
  setup({ turns: [{ ...calls(["t", { n: 1 }]), usage }, "done"], tools: [toolOf("t", () => "result")], ...options });
const writes = (values) => ({ name: "writes", chat: (inv, next) => inv.meta(values) ?? next() });

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe("events", () => {
  test("they form a tree of pairs, in the caller's async context", async () => {
    const [events, storage] = [[], new AsyncLocalStorage()];
    const steps = [parallel([says("A", "a")]), loop({ steps: [function tidy() {}], until: () => true })];
    const app = Thena.create(workflow(steps), { log: (event) => events.push({ ...event, store: storage.getStore() }) });
    await storage.run("mine", () => app.run({ prompt: "Go.", runId: "r1" }));
    expectPaired(events);
    expect(
      events.filter((event) => event.phase === "start").map(({ depth, kind, name }) => `${depth} ${kind} ${name}`),
    ).toEqual(["0 workflow Flow", "1 parallel parallel", "2 agent A", "3 chat scripted", "1 loop loop", "2 step tidy"]);
    expect(events.at(-1)).toMatchObject({ status: "ok", durationMs: expect.any(Number) });
    expect(new Set(events.map(({ runId, store }) => `${runId} ${store}`))).toEqual(new Set(["r1 mine"]));
  });

  test("chat and tool are siblings, and carry what happened", async () => {
    const { run, ends } = await oneTool();
    await run();
    const [chat, tool] = [ends("chat")[0], ends("tool")[0]];
    expect(chat.parentId).toBe(tool.parentId);
    expect(chat.data).toMatchObject({
      ...usage,
      model: "scripted",
      finishReason: "tool_calls",
      toolCalls: [{ name: "t" }],
    });
    expect(tool.data).toEqual({
      toolCallId: chat.data.toolCalls[0].id,
      input: { n: 1 },
      output: "result",
      isError: false,
    });
  });

  test("meta is kept as it was, whatever it holds, and loses to the runtime's keys", async () => {
    const value = { list: [1], big: 1n };
    value.self = value;
    const chat = (inv) => {
      inv.meta({ value, model: "mine", costUsd: 9 });
      value.list.push(2);
      return { assistant: { role: "assistant", content: "hit" }, usage };
    };
    const { run, ends } = await setup({ plugins: [{ name: "p", chat }] });
    await run();
    const data = JSON.parse(JSON.stringify(ends("chat")[0].data));
    expect(data).toEqual({
      value: { list: [1], big: "1", self: "[circular]" },
      provider: "scripted",
      model: "scripted",
      response: "hit",
      toolCalls: [],
    });
  });

  test("meta reads nothing while nobody observes", async () => {
    const read = vi.fn();
    const app = await Thena.create(says("A", "a")).use(
      writes(Object.defineProperty({}, "x", { get: read, enumerable: true })),
    );
    await app.run({ prompt: "Go." });
    expect(read).not.toHaveBeenCalled();
  });

  test("each message is sent once, and every request can be rebuilt", async () => {
    const turns = ({ messages }) => (messages.length < 100 ? calls("t") : "done");
    const chat = (inv, next) => inv.messages.splice(2, inv.messages.length > 20 ? 4 : 0) && next();
    const { run, ends, provider } = await setup({
      turns,
      tools: [toolOf("t", () => "r")],
      maxRounds: 99,
      plugins: [{ name: "p", chat }],
    });
    const handle = run();
    await handle;
    const known = ends("chat").flatMap(({ data }) => data.newMessages);
    expect(known).toHaveLength(handle.state.history.length);
    expect(ends("chat").map(({ data }) => data.prompt.flatMap((range) => known.slice(...range)))).toEqual(
      provider.requests.map(({ messages }) => messages),
    );
    expect(ends("chat").at(-1).data.prompt).toHaveLength(2);
  });

  test("an observer that throws, rejects or writes affects nobody, and is reported", async () => {
    const heard = new Set();
    const plugins = [
      { name: "throws", onEvent: () => JSON.parse("{") },
      { name: "rejects", onEvent: () => Promise.reject(new Error("x")) },
      { name: "renames", onEvent: (event) => Object.assign(event, { name: "x" }) },
      { name: "edits", onEvent: (event) => event.data?.input && Object.assign(event.data.input, { n: 2 }) },
    ];
    const onObserverError = (_error, name) => heard.add(name) && JSON.parse("{");
    const { run, ends } = await oneTool({ plugins, app: { onObserverError } });
    expect(await run()).toBe("done");
    expect(ends("tool")[0]).toMatchObject({ name: "t", data: { input: { n: 1 } } });
    expect([...heard].sort()).toEqual(["edits", "rejects", "renames", "throws"]);
  });
});

describe("layers", () => {
  const asks = { name: "asks", layers: true, onEvent() {} };

  test("they are recorded only on request", async () => {
    const { run, ends } = await setup({ plugins: [writes({})] });
    await run();
    expect(ends("chat")[0].data).not.toHaveProperty("layers");
  });

  test("each says what it changed, how long it took itself, and whether it answered", async () => {
    vi.useFakeTimers({ toFake: ["performance"] });
    const layer = (name, change) => ({
      name,
      async chat(inv, next) {
        vi.advanceTimersByTime(name.length);
        return (await change(inv, next)) ?? next();
      },
    });
    const plugins = [
      asks,
      layer("copies", (inv) => void Object.assign(inv, { messages: inv.messages.map((message) => ({ ...message })) })),
      layer("edit", (_inv, next) => next().then((turn) => Object.assign(turn.assistant, { content: "new" }) && turn)),
      layer("trims", (inv, next) => inv.attempt(next, { messages: inv.messages.slice(1), sampling: { seed: 1 } })),
      layer("hit", () => ({ assistant: { role: "assistant", content: "old" } })),
      layer("unreached", () => {}),
    ];
    const { run, ends } = await setup({ plugins });
    await run();
    expect(ends("chat")[0].data.layers).toEqual([
      { plugin: "copies", selfMs: 6, calledNext: true, changed: [] },
      { plugin: "edit", selfMs: 4, calledNext: true, changed: ["result"] },
      { plugin: "trims", selfMs: 5, calledNext: true, changed: ["messages", "sampling"] },
      { plugin: "hit", selfMs: 3, calledNext: false, changed: [] },
    ]);
  });

  test("an answer from beforeExecute, and arguments changed in place, are put down to their layers", async () => {
    const plugins = [
      asks,
      { name: "checks", tool: (inv, next) => inv.beforeExecute(() => "no") ?? next() },
      { name: "rewrites", tool: (inv, next) => inv.args.n++ && next() },
    ];
    const { run, ends } = await oneTool({ plugins });
    await run();
    expect(ends("tool")[0].data.layers).toMatchObject([{ answered: true, changed: ["result"] }, { changed: ["args"] }]);
  });

  test("a change in place deep inside a reply is put down to its layer, and not to the layers around it", async () => {
    const passes = (name) => ({ name, chat: (_inv, next) => next() });
    async function chat(_inv, next) {
      const turn = await next();
      if (turn.assistant.toolCalls) turn.assistant.toolCalls[0].arguments.n++;
      return turn;
    }
    const { run, ends } = await oneTool({ plugins: [asks, passes("outer"), { name: "edits", chat }, passes("inner")] });
    await run();
    expect(ends("chat")[0].data.layers.map(({ changed }) => changed)).toEqual([[], ["result"], []]);
  });
});

describe("masking", () => {
  test("an event's JSON is masked as its data is, whichever is read first, also for a text that comes twice", async () => {
    const [start, odd] = ["x ".repeat(200), JSON.parse(`{ "__proto__": { "token": 5 }, "note": "${KEY}" }`)];
    const readers = [(event) => JSON.parse(JSON.stringify(event)).data, (event) => ({ ...event.data })];
    for (const read of readers) {
      const { run, ends } = await oneTool({ tools: [toolOf("t", () => start + KEY)], plugins: [writes({ odd })] });
      await run();
      const [tool, chat] = [ends("tool")[0], ends("chat")[1]];
      expect(read(tool).output).toBe(`${start}[redacted]`);
      expect(read(chat).newMessages.at(-1).content).toBe(`${start}[redacted]`);
      expect(JSON.stringify(read(chat).odd)).toBe('{"__proto__":{"token":"[redacted]"},"note":"[redacted]"}');
      expect(JSON.stringify(chat)).toBe(JSON.stringify({ ...chat }));
      expect([chat.data, chat.data.odd, chat.data.newMessages].every(Object.isFrozen)).toBe(true);
    }
  });

  test.each([
    [`key ${KEY}.`, "key [redacted]."],
    ["Authorization: Bearer abc.def-123", "Authorization: Bearer [redacted]"],
    ["use bearer abc123def456 now", "use bearer [redacted] now"],
    ["redis://:p@ss@db:6379/0", "redis://:[redacted]@db:6379/0"],
    ["postgres://app:hunter2@db/x", "postgres://app:[redacted]@db/x"],
    ['{"password": "two words", "n": 1}', '{"password": "[redacted]", "n": 1}'],
    ['{"password":"a\\"b","n":1}', '{"password":"[redacted]","n":1}'],
    ['{"password":"","n":1}', null],
    ['{"credentials":{"pass":"a}b","more":[{}]},"n":1}', '{"credentials":"[redacted]","n":1}'],
    ['{"password": [\n  "a",\n  "b"\n], "token": {"cut": "sho', '{"password": "[redacted]", "token": "[redacted]"'],
    [
      '{"a":{"token":5},"hasPassword":true,"secret":null}',
      '{"a":{"token":"[redacted]"},"hasPassword":true,"secret":null}',
    ],
    ['{"site":"http://a","mail":"b@c.d","label":"Password:","n":"1"}', null],
    ['{"password":\n  "a"}', '{"password":\n  "[redacted]"}'],
    ["Cookie: sid=a; theme=b\nHost: c", "Cookie: [redacted]\nHost: c"],
    ["Authorization: ApiKey abc", "Authorization: ApiKey [redacted]"],
    ["password      = a=b", "password      = [redacted]"],
    ["'password' => 'a'", "'password' => '[redacted]'"],
    [`?k%3D${KEY} \x1b[1;32m${KEY}`, "?k%3D[redacted] \x1b[1;32m[redacted]"],
    ["if (token === other)", null],
    ["password=[a]b c", "password=[redacted] c"],
    [String.raw`"{\"secret\":\"a\\\"b c\",\"n\":1}"`, String.raw`"{\"secret\":\"[redacted]\",\"n\":1}"`],
    ["DB_PASSWORD=hunter2\nPORT=1", "DB_PASSWORD=[redacted]\nPORT=1"],
    ["/x?api_key=abc&page=2", "/x?api_key=[redacted]&page=2"],
    ["eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOjF9.c2ln", "[redacted]"],
    ["-----BEGIN PRIVATE KEY-----\nMIIE\n-----END", "-----BEGIN PRIVATE KEY-----[redacted]-----END"],
    ["the bearer instrument of a risk-assessment-framework at http://a:80/b@c, 12 tokens: ok", null],
  ])("%j", (text, masked) => {
    expect(maskSecrets(text)).toBe(masked ?? text);
    expect(maskSecrets(masked ?? text)).toBe(masked ?? text);
  });

  test.each([
    `a\n${KEY}\tAKIAABCDEFGHIJKLMNOP\r\neyJhbGciOiJIUzI1NiJ9.eyJzdWIiOjF9.c2ln\nBearer abc123def456`,
    'PASSWORD=a\nPORT=1\nsay "TOKEN=b"\nsecret:\t"c d"\nCookie: e=f\nend',
    '{"credentials":{"a":"}","b":"c"},"token":12,"n":1}',
  ])("%j is masked the same inside JSON, and inside JSON twice", (text) => {
    const [once, twice] = [JSON.stringify({ text }), JSON.stringify([JSON.stringify({ text })])];
    expect(maskSecrets(text)).not.toBe(text);
    expect(JSON.parse(maskSecrets(once)).text).toBe(maskSecrets(text));
    expect(JSON.parse(maskSecrets(twice))[0]).toBe(maskSecrets(once));
  });

  // Quadratic time on any of these would take hours, so no clock is needed.
  test.each([
    "sk-",
    "a",
    "eyJaaaaaaaaaa-",
    "\\neyJaaaaaaaaaa-",
    "\\",
    "cookie: a=",
    "://a:",
    "Bearer ",
    "password=",
    'token: "',
    "token:[",
    "token='x",
    " ",
    "-----BEGIN ",
  ])("10 MB of %j is got through", (piece) => {
    expect(maskSecrets(`${piece.repeat(1e7 / piece.length)}\n\n${KEY}`)).not.toContain(KEY);
  });

  const leaky = (app) => {
    const tools = [toolOf("t", ({ password }) => Promise.reject(new Error(`${KEY} ${password.length}`)))];
    const turns = [calls(["t", { password: "hunter2" }], KEY), KEY];
    return setup({ turns, tools, plugins: [writes({ apiKey: "hunter2" })], app });
  };

  test("secrets are masked in all that is observed and in a tool's error, and in nothing else", async () => {
    const { run, events, provider } = await leaky({});
    expect(await run({ prompt: KEY })).toBe(KEY);
    expect(JSON.stringify(events)).not.toMatch(/sk-a1|hunter2/);
    expect(provider.requests[1].messages[3].content).toBe("[redacted] 7");
  });

  test("redact turns it off, or adds to it", async () => {
    const [off, more] = [await leaky({ redact: false }), await leaky({ redact: (text) => text.replace("Work", "W") })];
    await Promise.all([off.run(), more.run()]);
    expect(JSON.stringify(off.events)).toMatch(/sk-a1.*hunter2/);
    expect(JSON.stringify(more.events)).not.toMatch(/sk-a1|Work/);
  });

  test("an observer that reads no content pays for none", async () => {
    const redact = vi.fn((text) => text);
    const { run, ends } = await oneTool({ app: { redact } });
    await run();
    expect(ends("chat")[0].data.promptTokens).toBe(12);
    expect(redact).not.toHaveBeenCalled();
  });
});

describe("a report", () => {
  const newDir = () => mkdtempSync(join(tmpdir(), "thena-"));
  const read = (dir, name = "report.json") => JSON.parse(readFileSync(join(dir, "r", name), "utf8"));

  test("is there when the run settles, failed or not, and never replaces another", async () => {
    const dir = newDir();
    const { run } = await oneTool({ plugins: [writes({ cacheHit: false })], app: { report: { dir } } });
    await run({ runId: "r" });
    await expect(run({ runId: "r" })).rejects.toThrow();
    expect(readdirSync(join(dir, "r")).sort()).toEqual(["report-2.json", "report.json"]);
    expect(read(dir)).toMatchObject({ version: 2, runId: "r", kind: "agent", name: "Main", status: "ok" });
    expect(read(dir).children.map(({ kind }) => kind)).toEqual(["chat", "tool", "chat"]);
    expect(read(dir).children[0].data).toMatchObject({
      cacheHit: false,
      promptTokens: 12,
      layers: [{ plugin: "writes" }],
    });
    expect(read(dir, "report-2.json")).toMatchObject({
      status: "error",
      error: expect.stringContaining("no more turns"),
    });
  });

  test("without content holds no prompt, reply, argument or result", async () => {
    const dir = newDir();
    const tools = [toolOf("t", () => Promise.reject(new Error("private")))];
    const { run } = await setup({ turns: [calls(["t", { a: "private" }]), "private"], tools });
    await run({ prompt: "private", runId: "r", report: { dir, content: false } });
    expect(JSON.stringify(read(dir))).not.toContain("private");
    expect(read(dir).children[1].status).toBe("error");
  });

  test("that cannot be written is a warning", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    const dir = join(newDir(), "file");
    writeFileSync(dir, "");
    expect(await (await setup()).run({ report: { dir } })).toBe("done");
    expect(warn).toHaveBeenCalledWith(expect.stringContaining("report was not written"), "ThenaWarning");
  });
});

describe("the log", () => {
  const logOf = async (log, options = {}) => {
    const write = vi.spyOn(process.stderr, "write").mockClear().mockReturnValue(true);
    await (await oneTool({ app: { log }, ...options })).run({ runId: "r1" });
    return write.mock.calls.join("").replace(/[\d.]+m?s\b/g, "1ms");
  };

  test("is a tree with a badge for each piece of meta", async () => {
    expect(await logOf(true, { plugins: [writes({ cacheHit: false, trimmed: 4 })] })).toBe(
      [
        "r1 ▸ agent Main",
        "r1 │ ✓ chat scripted 1ms · 12+3 tokens · $0.01 [trimmed: 4]",
        "r1 │ ✓ tool t 1ms",
        "r1 │ ✓ chat scripted 1ms [trimmed: 4]",
        "r1 ✓ agent Main 1ms\n",
      ].join("\n"),
    );
  });

  test("when verbose shows content and layers, and no escape code of a tool's", async () => {
    const log = await logOf("verbose", { tools: [toolOf("t", () => "\x1b[2Ja\nb")], plugins: [writes({})] });
    expect(log).toContain("output: \\u{1b}[2Ja\\nb");
    expect(log).toContain("layer writes 1ms");
  });

  test("when verbose shows any arguments, and who answered from beforeExecute", async () => {
    const plugins = [{ name: "checks", tool: (inv, next) => inv.beforeExecute(() => "no") ?? next() }];
    const log = await logOf("verbose", { turns: [calls(["t", { toString: 1 }]), "done"], plugins });
    expect(log).toContain('input: {"toString":1}');
    expect(log).toContain("layer checks 1ms changed result answered");
  });

  test("has colour on a terminal, unless NO_COLOR is set", async ({ onTestFinished }) => {
    const { isTTY } = process.stderr;
    onTestFinished(() => void Object.assign(process.stderr, { isTTY }));
    process.stderr.isTTY = true;
    vi.stubEnv("TERM", "xterm").stubEnv("NO_COLOR", "");
    expect(await logOf(true)).toContain("\x1b[");
    vi.stubEnv("NO_COLOR", "1");
    expect(await logOf(true)).not.toContain("\x1b[");
  });
});

test("an inherited redact option masks", async () => {
  const app = Object.create({ redact: (text) => text.replace("Go", "[hidden]") });
  const { run, ends } = await setup({ app });
  await run();
  expect(ends("agent")[0].data.input).toBe("[hidden].");
});
