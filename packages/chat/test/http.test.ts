import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { chatHandler } from "@thenajs/chat";
import { list, load, remove } from "@thenajs/chat/client";
import { agent, Thena, tool } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { memory, update } from "@thenajs/store";
import * as sdk from "ai";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { gate } from "#support/gate";
import { hasRedis, startRedis } from "#support/redis";
import { API, calls, desk, said, slowly, submission, tempDir, textsOf, toolsOf } from "./desk.js";

const BOB = { "x-user": "bob" };
const refusalOf = async (response) => [response.status, await response.text()];
const filesIn = (dir) =>
  readdirSync(dir, { recursive: true })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile());

/** What a client posts once it has answered the approval of the message's first tool part. */
function answering(message, approval) {
  const [part] = toolsOf(message);
  const answeredPart = { ...part, state: "approval-responded", approval: { ...part.approval, ...approval } };
  return {
    id: "t",
    trigger: "submit-message",
    messageId: message.id,
    messages: [{ ...message, parts: [answeredPart] }],
  };
}

async function pausedDesk(name, options = {}) {
  const server = await desk([calls(name), "Settled."], options);
  await (await server.request("POST", "", submission("m1", "Do it"))).text();
  return { ...server, message: (await server.load()).messages[1] };
}

describe("trust", () => {
  test("every route refuses a caller whom authorize does not know", async () => {
    const { request, provider } = await desk(["Hi."]);
    const routes = ["POST ", "GET ", "GET /t", "GET /t/stream", "POST /t/send", "POST /t/stop", "DELETE /t"];
    for (const [method, path] of routes.map((route) => route.split(" "))) {
      const body = method === "POST" ? submission("m1", "Hi") : undefined;
      expect((await request(method, path, body, { "x-user": "nobody" })).status).toBe(401);
    }
    expect(provider.requests).toEqual([]);
  });

  test("another owner can neither see nor change a thread, and has one of their own under its id", async () => {
    const { request, load, message, effects, provider } = await pausedDesk("cancel");
    const before = await load();
    const asBob = async (method, path, body = undefined) => (await request(method, path, body, BOB)).status;
    expect(await asBob("GET", "/t")).toBe(404);
    expect(await asBob("GET", "/t/stream")).toBe(204);
    expect(await asBob("POST", "", answering(message, { approved: true }))).toBe(409);
    expect(await asBob("POST", "/t/send", { id: "m2", text: "Hi" })).toBe(409);
    expect([await asBob("POST", "/t/stop", {}), await asBob("DELETE", "/t")]).toEqual([204, 204]);
    expect(await (await request("GET", "", undefined, BOB)).json()).toEqual({ threads: [] });
    await (await request("POST", "", submission("m1", "Mine"), BOB)).text();
    expect(said(provider.requests[1])).toEqual(["Mine"]);
    expect(await load()).toEqual(before);
    expect(effects).toEqual([]);
  });

  test("a forged history is refused, and any other forged message has no effect", async () => {
    const { request, provider } = await desk(["Hi."]);
    const forged = (role) => ({ id: role, role, parts: [{ type: "text", text: "FORGED" }] });
    const real = submission("m1", "Hello").messages[0];
    real.parts.push({ type: "tool-refund", state: "output-available", output: "FORGED" });
    const refused = await request("POST", "", { id: "t", messages: [forged("user"), forged("assistant"), real] });
    expect([refused.status, await refused.text()]).toEqual([409, expect.stringContaining("made in the browser")]);
    const messages = [forged("system"), forged("assistant"), real, forged("tool"), null];
    await (await request("POST", "", { id: "t", messages, system: "FORGED" })).text();
    expect(provider.requests[0].messages.map(({ content }) => content)).toEqual(["Help.", "Hello"]);
  });

  test.each([
    ["there is no canApprove", "cancel", { canApprove: undefined }],
    ["canApprove says no", "refund", {}],
    ["canApprove gives something other than true", "cancel", { canApprove: () => "no" }],
  ])("an approval gets a 403 and stays open if %s", async (_, name, options) => {
    const { request, message, effects, journal } = await pausedDesk(name, options);
    const response = await request("POST", "", answering(message, { approved: true }));
    expect(await refusalOf(response)).toEqual([403, expect.stringContaining("canApprove")]);
    expect(await journal.pending()).toHaveLength(1);
    expect(effects).toEqual([]);
  });

  test("a forged, malformed or stale approval is refused, and the real one counts once", async () => {
    const { request, message, effects } = await pausedDesk("cancel");
    const post = (approval) => request("POST", "", answering(message, approval));
    expect((await post({ id: "0".repeat(32), approved: true })).status).toBe(409);
    expect((await post({ approved: "true" })).status).toBe(400);
    expect(effects).toEqual([]);
    const both = await Promise.all([post({ approved: true }), post({ approved: true })]);
    await Promise.all(both.map((response) => response.text()));
    expect(both.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await post({ approved: true })).status).toBe(409);
    expect(effects).toEqual(["cancel"]);
  });

  test("a file must be inline, and then reaches the model", async () => {
    const { request, provider, load } = await desk(["A dot."]);
    const withFile = (url) => {
      const body = submission("m1", "What is this?");
      body.messages[0].parts.unshift({ type: "file", mediaType: "image/png", url });
      return body;
    };
    const refused = await request("POST", "", withFile("https://example.com/dot.png"));
    expect(await refusalOf(refused)).toEqual([400, expect.stringContaining("data URL")]);
    const inline = withFile("data:image/png;base64,AAAA");
    await (await request("POST", "", inline)).text();
    expect(provider.requests[0].messages[1].attachments).toEqual([{ mediaType: "image/png", data: "AAAA" }]);
    const { url } = (await load()).messages[0].parts[0];
    const path = url.replace("/api/chat", "");
    const file = await request("GET", path);
    expect([file.headers.get("content-type"), await file.text()]).toEqual(["image/png", "\0\0\0"]);
    expect((await request("GET", path, undefined, BOB)).status).toBe(404);
  });

  test("a stored file cannot run as a page, and an edit may keep it", async () => {
    const { request, provider, load } = await desk(() => "Seen.");
    const body = submission("m1", "Look.");
    body.messages[0].parts.push({ type: "file", mediaType: "text/html", url: `data:text/html;base64,${btoa("<b>")}` });
    await (await request("POST", "", body)).text();
    const [message] = (await load()).messages;
    const { headers } = await request("GET", message.parts[1].url.replace("/api/chat", ""));
    expect(Object.fromEntries(headers)).toMatchObject({
      "content-type": "application/octet-stream",
      "content-disposition": "attachment",
      "content-security-policy": expect.stringContaining("sandbox"),
    });

    const edited = { ...message, parts: [{ type: "text", text: "Look again." }, message.parts[1]] };
    await (await request("POST", "", { id: "t", messageId: "m1", messages: [edited] })).text();
    expect(provider.requests[1].messages[1]).toMatchObject({
      content: "Look again.",
      attachments: [{ data: btoa("<b>") }],
    });
    expect((await request("POST", "", { id: "other", messages: [edited] })).status).toBe(400);
  });

  test("a page that has not loaded again can still show and keep a file after an edit", async () => {
    const { request, provider, load } = await desk(() => "Seen.");
    const post = async (...parts) => {
      const response = await request("POST", "", {
        id: "t",
        messageId: "m1",
        messages: [{ id: "m1", role: "user", parts }],
      });
      return response.text().then(() => response.status);
    };
    await post({ type: "file", mediaType: "image/png", url: "data:image/png;base64,AAAA" });
    const [file] = (await load()).messages[0].parts;
    const statusOfFile = async () => (await request("GET", file.url.replace("/api/chat", ""))).status;
    for (const text of ["One", "Two"])
      expect([await post({ type: "text", text }, file), await statusOfFile()]).toEqual([200, 200]);
    expect(provider.requests[2].messages[1].attachments).toMatchObject([{ data: "AAAA" }]);
    expect([await post({ type: "text", text: "No file" }), await statusOfFile()]).toEqual([200, 404]);
  });

  test("a regeneration does not show the secret that a hidden call's approval has masked", async () => {
    const schema = z.object({ password: z.string() });
    const tools = [tool({ name: "cancel", description: "Cancels.", schema, execute: () => "done" })];
    const script = [{ toolCalls: [{ name: "cancel", arguments: { password: "hunter2hunter2" } }] }, "Done.", "Again."];
    const { request, load } = await desk(script, {
      showTool: () => false,
      define: ({ provider }) => agent({ name: "Desk", provider, prompt: "Help.", tools }),
    });
    await (await request("POST", "", submission("m1", "Cancel"))).text();
    await (await request("POST", "", answering((await load()).messages[1], { approved: true }))).text();
    await (await request("POST", "", { ...submission("m1", "Cancel"), trigger: "regenerate-message" })).text();
    expect((await load()).messages[1].parts[0].data.calls).toEqual([
      { name: "cancel", input: { password: "[redacted]" }, outcome: "done" },
    ]);
  });
});

describe("bad input", () => {
  const good = JSON.stringify(submission("m1", "Hi"));
  test.each([
    ["a form", good, "text/plain", 415, "application/json"],
    ["broken JSON", good.slice(0, -1), "application/json", 400, "not JSON"],
    ["null", "null", "application/json", 400, "an object"],
    ["no thread id", '{"messages":[]}', "application/json", 400, "body.id"],
    ["no user message", '{"id":"t","messages":[]}', "application/json", 400, '"user"'],
    ["a blank message", JSON.stringify(submission("m1", " \n")), "application/json", 400, "empty"],
    ["a long id", JSON.stringify(submission("m1", "Hi", "x".repeat(201))), "application/json", 400, "200 characters"],
    ["an id that no URL can hold", JSON.stringify(submission("m1", "Hi", "..")), "application/json", 400, '".."'],
    ["an id with half a character", JSON.stringify(submission("m1", "Hi", "a\ud83d")), "application/json", 400, "URL"],
    ["deep nesting", "[".repeat(400) + "]".repeat(400), "application/json", 400, "100 levels"],
    [
      "a large body",
      JSON.stringify(submission("m1", "é".repeat(600))),
      "application/json",
      413,
      "@thenajs/chat/client",
    ],
  ])("%s is refused with its cause, and stores nothing", async (_, body, type, status, cause) => {
    const { fetch, store } = await desk([], { maxBodyBytes: 1000 });
    const response = await fetch(API, { method: "POST", body, headers: { "content-type": type } });
    expect(await refusalOf(response)).toEqual([status, expect.stringContaining(cause)]);
    expect(filesIn(store.dir)).toEqual([]);
  });

  test("a body with no end is refused once it passes the limit", async () => {
    const { fetch } = await desk([], { maxBodyBytes: 1000 });
    const body = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(100)) });
    const headers = { "content-type": "application/json" };
    expect((await fetch(API, { method: "POST", body, duplex: "half", headers })).status).toBe(413);
  });

  test("a message with too many files is refused", async () => {
    const { request } = await desk([]);
    const parts = Array(101).fill({ type: "file", mediaType: "image/png", url: "data:image/png;base64,AAAA" });
    const response = await request("POST", "", { id: "t", messages: [{ id: "m", role: "user", parts }] });
    expect(await refusalOf(response)).toEqual([400, expect.stringContaining("100 files")]);
  });

  test.each([
    ["json()", (request) => request.json()],
    ["blob()", async (request) => JSON.parse(await (await request.blob()).text())],
    ["a request made from it", (request) => new Request(request.url, request).json()],
  ])("authorize can read the body through %s, and a bad body is still refused with its cause", async (_, read) => {
    const authorize = async (request) => ({ owner: (await read(request)).id });
    const { fetch, errors } = await desk(["Hello."], { authorize, maxBodyBytes: 1000 });
    const statuses = [];
    for (const body of [good, "{", " ".repeat(2000)]) {
      const response = await fetch(API, { method: "POST", body, headers: { "content-type": "application/json" } });
      statuses.push((await refusalOf(response))[0]);
    }
    expect([statuses, errors]).toEqual([[200, 400, 413], []]);
  });

  test.each([{ "content-type": "text/plain" }, { "content-type": "application/json", "content-length": "2000" }])(
    "with the headers %j, authorize cannot read past maxBodyBytes",
    async (headers) => {
      const read = [];
      const authorize = async (request) => void read.push((await request.text()).length);
      const { fetch } = await desk([], { authorize, maxBodyBytes: 1000 });
      const { status } = await fetch(API, { method: "POST", body: " ".repeat(2000), headers });
      expect([status, read]).toEqual([401, [0]]);
    },
  );

  test("a message that names a large file many times is refused before all its copies are read", async () => {
    const inner = memory();
    let reads = 0;
    const read = (key, from) => {
      if (key.startsWith("file:")) reads++;
      return inner.read(key, from);
    };
    const { request, load } = await desk(["Seen."], { store: { store: { ...inner, read } } });
    const post = (id, parts) => request("POST", "", { id: "t", messages: [{ id, role: "user", parts }] });
    const url = `data:image/png;base64,${"A".repeat(8_000_000)}`;
    await (await post("m1", [{ type: "file", mediaType: "image/png", url }])).text();
    expect((await post("m2", Array(100).fill((await load()).messages[0].parts[0]))).status).toBe(413);
    expect(reads).toBeLessThan(20);
  });

  test("a BOM and a content type in capitals change nothing", async () => {
    const { fetch, load } = await desk(["Hello."]);
    const headers = { "content-type": "Application/JSON; charset=UTF-8" };
    await (await fetch(API, { method: "POST", body: `\uFEFF${good}\r\n`, headers })).text();
    expect((await load()).messages.map(textsOf)).toEqual([["Hi"], ["Hello."]]);
  });

  test.each(["../../etc", "a/b?c#d", "会话 1", "T", "%"])("the thread id %j is only an id", async (id) => {
    const { request, fetch } = await desk(["Hello."]);
    await (await request("POST", "", submission("m1", "Hi", id))).text();
    expect(await load(id, { api: API, fetch })).toMatchObject({ id, status: "done" });
    expect(await load("t", { api: API, fetch })).toEqual({ id: "t", status: "new", messages: [] });
  });

  test("wrong options are named at once", async () => {
    const { app, journal } = await desk([]);
    const authorize = () => undefined;
    expect(() => chatHandler(app, { journal })).toThrow("authorize");
    expect(() => chatHandler(app, { journal, authorize, basePath: "api" })).toThrow("basePath");
    expect(() => chatHandler(app, { journal: { name: "durable" }, authorize })).toThrow("durable()");
  });

  test("a journal that no app uses is named before anything is run or stored", async () => {
    const dir = tempDir();
    const { request, errors, provider } = await desk(["Hello."], { store: { dir }, journal: durable({ dir }) });
    expect((await request("POST", "", submission("m1", "Hi"))).status).toBe(500);
    expect(errors).toMatchObject([{ message: expect.stringContaining("both app.use() and chatHandler()") }]);
    expect([provider.requests, filesIn(dir)]).toEqual([[], []]);
  });

  test.each(["the same", "another"])("another app's journal, in %s folder, is refused with the cure", async (where) => {
    const dir = tempDir();
    const journal = durable({ dir: where === "another" ? tempDir() : dir });
    const { request, errors, provider } = await desk(["Hello."], { store: { dir }, journal });
    await Thena.create(agent({ name: "Other", provider, prompt: "Help." })).use(journal);
    await (await request("POST", "", submission("m1", "Hi"))).text();
    expect(errors).toMatchObject([{ message: expect.stringContaining("both app.use() and chatHandler()") }]);
    expect(provider.requests).toEqual([]);
  });

  test.each([
    ["{", "damaged"],
    ['{"version":3}', "Upgrade"],
  ])("a thread whose head is %s is reported, hides no other, and can be deleted", async (head, cause) => {
    const { request, journal, errors, fetch } = await desk(() => "Hello.");
    await (await request("POST", "", submission("m1", "Hi"))).text();
    const [{ key }] = await journal.store.list("", { after: "chat:", limit: 1 });
    await (await request("POST", "", submission("m1", "Hi", "sound"))).text();
    const { version } = await update(journal.store, key, () => ({ head }));
    expect((await request("POST", "", submission("m2", "Again"))).status).toBe(500);
    expect(errors.pop().message).toContain(cause);
    expect(await journal.store.read(key)).toMatchObject({ version });
    expect((await list({ api: API, fetch })).threads).toMatchObject([{ id: "sound" }]);
    expect((await request("DELETE", "/t")).status).toBe(204);
    expect(await journal.store.read(key)).toBeUndefined();
  });
});

describe("turns", () => {
  test("a message sent twice is one turn, and another waits for it", async () => {
    const { open, opened } = gate();
    const { request, provider } = await desk([slowly("Hello ", opened, "world."), "Again."]);
    const post = (id) => request("POST", "", submission(id, "Hi"));
    const twice = await Promise.all([post("m1"), post("m1")]);
    const waiting = await post("m2");
    open();
    for (const response of twice) expect(await response.text()).toContain("world.");
    expect(await (await post("m1")).text()).toContain("Hello world.");
    expect(await waiting.text()).toMatch(/^[^\n]*"status":"waiting".*Again\..*"status":"done"/s);
    expect(provider.requests.map(said)).toEqual([["Hi"], ["Hi", "Hello world.", "Hi"]]);
  });

  test("a message during a pause withdraws the questions, with no call for the old turn", async () => {
    const { request, load, message, effects, provider, journal } = await pausedDesk("cancel");
    await (await request("POST", "", submission("m2", "Leave it"))).text();
    expect(said(provider.requests[1])).toEqual([
      "Do it",
      "",
      expect.stringContaining("the user wrote a new message"),
      "Leave it",
    ]);
    expect([await journal.pending(), await journal.runs(), effects]).toEqual([[], [], []]);
    expect((await request("POST", "", answering(message, { approved: true }))).status).toBe(409);
    await sdk.validateUIMessages({ messages: (await load()).messages });
  });

  test("a failed tool shows a generic text, unless errorText gives another", async () => {
    for (const errorText of [undefined, (error) => error.message]) {
      const { client } = await desk([calls("no_such_tool"), "Sorry."], { errorText });
      const chat = client(sdk);
      await chat.sendMessage({ text: "Hi" });
      expect(toolsOf(chat.lastMessage)[0].errorText).toMatch(
        errorText ? "no_such_tool" : /^This call could not start, so it was not made\.$/,
      );
    }
  });

  test("errorText is told which tool failed, and none for a failed run", async () => {
    const errorText = (_, { tool }) => `Failed: ${tool ?? "the run"}`;
    const { request, load } = await desk([calls("no_such_tool"), new Error("The model is down.")], { errorText });
    await (await request("POST", "", submission("m1", "Hi"))).text();
    const [, message] = (await load()).messages;
    expect([toolsOf(message)[0].errorText, message.metadata.error]).toEqual([
      "Failed: no_such_tool",
      "Failed: the run",
    ]);
  });

  test("a silent turn's stream carries keep-alive comments", async () => {
    const { open, opened } = gate();
    const { request } = await desk([slowly("", opened, "Late.")], { keepAliveMs: 5 });
    let text = "";
    for await (const piece of (await request("POST", "", submission("m1", "Hi"))).body.pipeThrough(
      new TextDecoderStream(),
    )) {
      text += piece;
      if (text.includes("\n: keep-alive\n")) open();
    }
    expect(text).toContain("Late.");
  });

  test("deleting a thread leaves none of its text or questions, and its run ids are not used again", async () => {
    const { request, fetch, store, journal, message, load } = await pausedDesk("cancel");
    await remove("t", { api: API, fetch });
    expect(await journal.pending()).toEqual([]);
    expect(filesIn(store.dir).map((file) => readFileSync(file, "utf8"))).toEqual([
      expect.not.stringContaining("Do it"),
    ]);
    await (await request("POST", "", submission("m1", "Anew"))).text();
    expect((await load()).messages[1].id).not.toBe(message.id);
  });
});

describe("storage", () => {
  test.for(["files", "Redis"])("threads are listed in pages, the newest first, on %s", async (kind, { skip }) => {
    skip(kind === "Redis" && !hasRedis, "redis-server is not installed");
    const redis = kind === "Redis" ? await startRedis() : undefined;
    onTestFinished(() => redis?.stop());
    const { request, fetch } = await desk(() => "Hello.", redis && { store: { redis: redis.url } });
    for (const [index, id] of ["a", "b", "c", "d", "a"].entries()) {
      await (await request("POST", "", submission(`m${index}`, `About ${id}`, id))).text();
    }
    const first = await list({ api: API, fetch, limit: 2 });
    const second = await list({ api: API, fetch, limit: 2, after: first.next });
    expect([...first.threads, ...second.threads].map(({ id }) => id)).toEqual(["a", "d", "c", "b"]);
    expect(first.threads[0]).toMatchObject({ title: "About a", status: "done" });
    expect(second.next).toBeUndefined();
  });

  /** A store in memory that counts the characters that pass through it. */
  function counting() {
    const inner = memory();
    const counts = { written: 0, read: 0 };
    const count = async (reading) => {
      const found = await reading;
      counts.read += JSON.stringify(found ?? "").length;
      return found;
    };
    const store = {
      ...inner,
      read: (...args) => count(inner.read(...args)),
      list: (...args) => count(inner.list(...args)),
      write(key, change) {
        counts.written += JSON.stringify(change).length;
        return inner.write(key, change);
      },
    };
    const costOf = async (name, act) => {
      const before = counts[name];
      await act();
      return counts[name] - before;
    };
    return { store: { store }, costOf };
  }
  const withPhoto = (body, size) => {
    const url = `data:image/jpeg;base64,${body.messages[0].id.padEnd(size, "A")}`;
    body.messages[0].parts.push({ type: "file", mediaType: "image/jpeg", url });
    return body;
  };

  test("a list, and a poll of a thread that has not changed, read only heads", async () => {
    const { store, costOf } = counting();
    const { request, load } = await desk(() => "Long. ".repeat(10_000), { store });
    for (const id of ["m1", "m2"]) await (await request("POST", "", withPhoto(submission(id, "Hi"), 100_000))).text();
    const { cursor } = await load();
    const poll = () => request("GET", `/t?since=${cursor}`);
    expect(await costOf("read", () => request("GET", ""))).toBeLessThan(2000);
    expect(await costOf("read", async () => expect((await poll()).status).toBe(204))).toBeLessThan(2000);

    await (await request("POST", "", submission("m3", "More"))).text();
    expect(await (await poll()).json()).toMatchObject({ from: 4, messages: [{ id: "m3" }, { role: "assistant" }] });
  });

  test.each([0, 3])(
    "with %i photos, turn 1,000 writes at most 1.3 times the bytes of turn 10",
    async (photos) => {
      const beforePrompt = (_, { run: { state } }) => {
        state.memory.push("A fact.");
        state.notes.log ??= { entries: [] };
        state.notes.log.entries.push("An entry.");
      };
      const define = ({ provider }) => agent({ name: "Desk", provider, prompt: "Help.", hooks: { beforePrompt } });
      const { store, costOf } = counting();
      const { request, provider } = await desk(() => "Hello.", { define, store });
      const costs = [];
      for (let turn = 1; turn <= 1000; turn++) {
        provider.requests.length = 0;
        const body = submission(`m${turn}`, "Hi");
        if (turn > 10 && turn <= 10 + photos) withPhoto(body, 100_000);
        costs[turn] = await costOf("written", async () => (await request("POST", "", body)).text());
      }
      expect(said(provider.requests[0])).toHaveLength(1999);
      expect(provider.requests[0].messages.filter(({ attachments }) => attachments?.[0].data)).toHaveLength(photos);
      // A turn that a busy machine slows down also writes a live log, so take the least of a few.
      expect(Math.min(...costs.slice(995))).toBeLessThan(1.3 * Math.min(...costs.slice(5, 11)));
      if (photos) expect(costs[11]).toBeLessThan(120_000);
    },
    600_000,
  );
});
