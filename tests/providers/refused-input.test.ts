import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chatHandler } from "@thenajs/chat";
import { agent, contextWindow, parallel, Thena, tool, workflow } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { ask, calling, failureOf, resultsOf, user } from "#support/requests";
import { refuse, standIn } from "#support/stand-in";
import { CORRUPT_IMAGE, OVERLONG, RUDE } from "#support/wire/refusals";
import { everyProvider, PROVIDERS } from "./providers.js";

const file = (mediaType: string, bytes: string | Buffer, filename?: string) => ({
  mediaType,
  data: Buffer.from(bytes).toString("base64"),
  filename,
});
const DOCX = file("application/vnd.openxmlformats-officedocument.wordprocessingml.document", "PK\x03\x04\0");
const PHOTO = file("image/png", "a good photo");
const HUGE_PHOTO = file("image/jpeg", Buffer.alloc(5_800_000, 1));
const fine = { text: ["Fine."] };
const look = { calls: [{ id: "callLook1", name: "look", json: "{}" }] };
const gpt = PROVIDERS["openai, Chat Completions"];

async function setUp(create, script, output: unknown = "Nothing.", define: (options) => any = agent) {
  const { url, requests } = await standIn(...script);
  const tools = [tool({ name: "look", description: "", schema: z.object({}), execute: () => output })];
  const app = Thena.create(define({ name: "Helper", provider: create(url), prompt: "Help.", tools }));
  let state: any;
  /** One turn, which gives its answer or its error's code. The state passes through JSON, as a stored one does. */
  async function say(prompt: string, ...attachments) {
    const run = app.run({ prompt, attachments, state });
    const result = await run.then(String, (error) => error.code ?? error.message);
    state = JSON.parse(JSON.stringify(run.state));
    return result;
  }
  return { app, say, requests, history: () => state.history, sent: () => JSON.stringify(requests.at(-1)!.body) };
}

async function withJournal(app) {
  const dir = mkdtempSync(join(tmpdir(), "thena-refused-"));
  const journal = durable({ dir });
  await app.use(journal);
  onTestFinished(() => app.dispose().then(() => rmSync(dir, { recursive: true })));
  return journal;
}

test("a .docx fails its own turn, and no later one", async () => {
  const { say, sent } = await setUp(gpt, [fine]);
  expect([await say("Read it.", DOCX), await say("Hello?")]).toEqual(["unreadable_file", "Fine."]);
  expect(sent()).toContain("A file was left out");
});

test("a photo that Anthropic refuses becomes a note, other photos stay, and it is not tried for ever", async () => {
  const { say, sent, requests } = await setUp(PROVIDERS.anthropic, [fine, fine, fine]);
  expect([await say("One.", PHOTO), await say("Two.", HUGE_PHOTO)]).toEqual(["Fine.", "unreadable_file"]);
  expect(await say("Hello?")).toBe("Fine.");
  const before = requests.length;
  expect(await say("And now?")).toBe("Fine.");
  expect(requests).toHaveLength(before + 1);
  expect(sent()).toContain(PHOTO.data);
  expect(sent()).toContain("the server refused it");
});

test("a file that one model refused still goes to another", async () => {
  const { say, history } = await setUp(PROVIDERS.anthropic, [fine]);
  await say("Look.", HUGE_PHOTO);
  await say("Hello?");
  const { url, requests } = await standIn(fine);
  await ask(gpt(url), { messages: [...history(), user("And you?")] });
  expect(JSON.stringify(requests[0]!.body).includes(HUGE_PHOTO.data)).toBe(true);
});

describe.each(everyProvider)("$name", ({ create }) => {
  test("a message that a filter refuses is not sent again, but stays in the history", async () => {
    const { say, requests, history } = await setUp(create, [fine]);
    expect([await say(RUDE), await say("Sorry.")]).toEqual(["content_filter", "Fine."]);
    expect(requests).toHaveLength(2);
    expect(history()[0]).toEqual({ role: "user", content: RUDE, refused: "content_filter" });
  });

  test("a tool's image that the server refuses does not fail the run", async () => {
    const { say, sent } = await setUp(create, [look, fine], { content: "A page.", attachments: [CORRUPT_IMAGE] });
    expect(await say("Look.")).toBe("Fine.");
    expect(sent()).toMatch(/A page\..*the server refused it/);
  });

  test.each([
    [400, "Invalid request: Your request exceeded model token limit: 262144 (requested: 265424)"],
    [400, "prompt token count of 140000 exceeds the limit of 128000"],
    [400, "Request payload size exceeds the limit: 20971520 bytes."],
    [413, "No."],
  ])("after a %i that says %j, the window cuts and tries again", async (status, message) => {
    const { app, say } = await setUp(create, [fine, fine, refuse(status, { message }), fine]);
    await app.use(contextWindow({ maxChars: 100_000 }));
    for (const prompt of ["a".repeat(5000), "b".repeat(5000), "Well?"]) expect(await say(prompt)).toBe("Fine.");
  });
});

test("a message that gets an empty, filtered reply is not sent again", async () => {
  const { say, sent } = await setUp(PROVIDERS.anthropic, [{ finish: "filter" }, fine]);
  expect([await say("Something bad."), await say("Sorry.")]).toEqual(["empty_answer", "Fine."]);
  expect(sent()).not.toContain("Something bad");
});

test("of a refused turn, only what the model has not answered is left out", async () => {
  const { say, sent } = await setUp(gpt, [look, fine], RUDE);
  expect([await say("Look it up."), await say("Hello?")]).toEqual(["content_filter", "Fine."]);
  expect(sent()).toMatch(/Look it up.*a content filter refused it.*Hello/);
});

test("a message that is refused in a parallel step fails no later turn", async () => {
  const both = (options) => workflow({ name: "Both", steps: [parallel([agent(options), () => "Noted."])] });
  const { say } = await setUp(gpt, [fine, fine], "", both);
  expect(await say(RUDE)).toBe("content_filter");
  for (const prompt of ["Sorry.", "Hello?"]) expect(await say(prompt)).toBe("Fine.,Noted.");
});

test.each([
  ["content_filter", RUDE],
  ["context_overflow", OVERLONG],
])("a teammate's result that is refused with %s fails no later turn", async (code, result) => {
  const team = (options) => agent({ ...options, handoffs: [agent({ ...options, name: "Billing", tools: [] })] });
  const transfer = { id: "callOver1", name: "transfer_to_Billing", json: "{}" };
  const { say } = await setUp(gpt, [{ calls: [...look.calls, transfer] }, fine], result, team);
  expect([await say("Look."), await say("Hello?")]).toEqual([code, "Fine."]);
});

test("one overlong message is left out, but not the last message of a long conversation", async () => {
  const { say, sent } = await setUp(gpt, [fine, refuse(400, { message: "prompt is too long" }), fine]);
  await say("a".repeat(9000));
  await say("b".repeat(2000));
  expect([await say(OVERLONG), await say("Hello?")]).toEqual(["context_overflow", "Fine."]);
  expect(sent()).toMatch(/a{9000}.*too long for you/);
  expect(sent()).toContain("b".repeat(2000));
});

test("a message that failed for its file, and that a filter refuses too, does not fail the next one", async () => {
  const { say } = await setUp(gpt, [fine]);
  expect([await say(RUDE, DOCX), await say("Hello?")]).toEqual(["unreadable_file", "Fine."]);
});

test("a durable run that left out an earlier message resumes without running its tool again", async () => {
  const { url } = await standIn(look, refuse(500, { message: "Oops" }), fine);
  const execute = vi.fn(() => "Nothing.");
  const tools = [tool({ name: "look", description: "", schema: z.object({}), execute })];
  const app = Thena.create(agent({ name: "Helper", provider: gpt(url), prompt: "Help.", tools }));
  await withJournal(app);
  const run = () => app.run({ runId: "r", prompt: "Look.", state: { history: [user(RUDE)], memory: [], notes: {} } });
  expect((await failureOf(run())).status).toBe(500);
  expect(await run()).toBe("Fine.");
  expect(execute).toHaveBeenCalledOnce();
});

test("a message that failed for another cause is not blamed for a later refusal", async () => {
  const { say, sent } = await setUp(gpt, [refuse(500, { message: "Oops" }), fine]);
  await say("My order is 17.");
  expect([await say(RUDE), await say("Sorry.")]).toEqual(["content_filter", "Fine."]);
  expect(sent()).toContain("My order is 17.");
});

test("a run with no prompt tries a refused turn again as it was", async () => {
  const { say, sent } = await setUp(gpt, [refuse(400, { message: "No.", code: "content_filter" }), fine, fine]);
  expect([await say("Borderline."), await say(""), await say("Thanks.")]).toEqual(["content_filter", "Fine.", "Fine."]);
  expect(sent()).toContain("Borderline.");
});

test.each([
  [400, "Invalid schema for function 'read_file'."],
  [400, "Invalid schema for function 'make_image'."],
  [400, "Invalid schema for function 'get_content_policy'."],
  [404, 'model "llama3.2-vision" not found, try pulling it first'],
])("a %i that says %j blames no file or message", async (status, message) => {
  const { url, requests } = await standIn(refuse(status, { message }));
  const call = calling({ id: "c", name: "look", arguments: {} });
  const messages = [user("Hi"), call, ...resultsOf(call, { attachments: [PHOTO] })];
  expect((await failureOf(ask(gpt(url), { messages }))).code).toBeUndefined();
  expect(requests).toHaveLength(1);
});

test.each([
  ["a .docx", [fine], "Read it.", DOCX, "Nothing."],
  ["an image that the server refuses", [fine], "Look.", CORRUPT_IMAGE, "Nothing."],
  ["a message that a filter refuses", [fine], RUDE, undefined, "Nothing."],
  ["a tool's result that a filter refuses", [look, fine], "Look.", undefined, RUDE],
  ["an overlong result", [look, fine], "Look.", undefined, OVERLONG],
])("in a chat, the message after %s is answered", async (_, script, text, attached, output) => {
  const { app } = await setUp(gpt, script, output);
  const journal = await withJournal(app);
  const handler = chatHandler(app, { journal, authorize: () => ({ owner: "ann" }), onError() {} });
  async function post(id: string, ...parts) {
    const body = JSON.stringify({ id: "t", trigger: "submit-message", messages: [{ id, role: "user", parts }] });
    const init = { method: "POST", body, headers: { "content-type": "application/json" } };
    return (await handler.fetch(new Request("http://localhost/api/chat", init))).text();
  }
  const files = attached ? [{ type: "file", mediaType: attached.mediaType, url: `data:;base64,${attached.data}` }] : [];
  expect(await post("m1", { type: "text", text }, ...files)).toContain('"type":"error"');
  expect(await post("m2", { type: "text", text: "Hello?" })).toContain("Fine.");
});

describe("text files", () => {
  const CSV = "Besançon;5 €";
  const WINDOWS = Buffer.from("Besan\xe7on;5 \x80", "latin1");
  const UTF16 = Buffer.from(`\ufeff${CSV}`, "utf16le");

  async function read(...attachments) {
    const { url, requests } = await standIn(fine);
    await ask(gpt(url), { messages: [user("", { attachments })] });
    return requests[0]!.body.messages[0].content;
  }

  test.each([
    ["text/csv", `\ufeff${CSV}`],
    ["application/octet-stream", CSV],
    ["application/vnd.ms-excel", CSV],
    ["text/csv; charset=windows-1252", WINDOWS],
    ['text/csv;charset="UTF-16"', UTF16],
  ])("%s is read", async (mediaType, bytes) => {
    expect(await read(file(mediaType, bytes))).toBe(CSV);
  });

  test.each([
    ["Windows-1252", WINDOWS],
    ["UTF-16", UTF16],
    ["UTF-16 with no byte order mark", Buffer.from("a,b", "utf16le")],
  ])("%s that is not declared is refused with its cause", async (_, bytes) => {
    expect(await failureOf(read(file("text/csv", bytes, "towns.csv")))).toMatchObject({
      code: "unreadable_file",
      message: expect.stringMatching(/not UTF-8 text(, as it has NUL bytes)? \("towns.csv"\)\. Save it as UTF-8/),
    });
  });

  test("the model knows which file is which", async () => {
    const months = await read(file("text/plain", "31", "march.txt"), file("text/plain", "30", "april.txt"));
    expect(months).toBe('(File "march.txt")\n\n31\n\n(File "april.txt")\n\n30');
    const [, ...pdfs] = await read(file("application/pdf", "%PDF", "a.pdf"), file("application/pdf", "%PDF", "b.pdf"));
    expect(pdfs.map((part) => part.file.filename)).toEqual(["a.pdf", "b.pdf"]);
  });
});
