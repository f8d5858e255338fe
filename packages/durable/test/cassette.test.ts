import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { BudgetExceededError, ProviderError, parallel } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette } from "@thenajs/durable";
import { expect, test } from "vitest";
import { z } from "zod";
import { agent, appWith, asksFor, call, flow, spyTool, tempDir } from "./setup.js";

const go = { prompt: "Go." };
const noModel = () => scriptedProvider([]);
const fixture = new URL("fixtures/cassette-v1.json", import.meta.url);

function newTape() {
  const file = join(tempDir(), "tapes", "tape.json");
  return {
    file,
    text: () => readFileSync(file, "utf8"),
    recording: (definition, more = {}) => appWith(definition, cassette({ file, mode: "record", ...more })),
    replaying: (definition, more = {}) => appWith(definition, cassette({ file, mode: "replay", ...more })),
  };
}

/** A model that gives its tool calls random ids, as servers do. */
function withRandomIds(model, delay = 0) {
  const withId = (asked) => ({ ...asked, id: crypto.randomUUID() });
  return scriptedProvider(async (request) => {
    await sleep(delay);
    const turn = await model.chat({ ...request, onToken: undefined });
    return { ...turn, assistant: { ...turn.assistant, toolCalls: turn.assistant.toolCalls?.map(withId) } };
  });
}

function team(model: (name: string) => unknown) {
  const mail = spyTool("mail", () => ({ content: "sent", data: { at: new Date(0) } }));
  const inner = agent("Inner", model("Inner"), [mail]);
  const delegate = spyTool("delegate", (_, ctx) => ctx.runWorkflow(inner, { prompt: "Do." }));
  return { mail, definition: flow(parallel([agent("A", model("A"), [delegate]), agent("B", model("B"), [mail])])) };
}
const plan = (name) => asksFor([call(name === "A" ? "delegate" : "mail")]);

test("a conversation is replayed with no model and no tool, to the same outputs and usage", async () => {
  const converse = async (app) => {
    const first = app.run(go);
    const outputs = [await first, await app.run({ prompt: "Again.", state: first.state })];
    return { outputs, usage: { ...first.usage, elapsedMs: 0 } };
  };
  const tape = newTape();
  const recorded = await converse(await tape.recording(team((name) => withRandomIds(plan(name))).definition));
  const { definition, mail } = team(noModel);
  expect(await converse(await tape.replaying(definition))).toEqual(recorded);
  expect(recorded).toMatchObject({
    outputs: [["sent", "sent"], expect.anything()],
    usage: { chatCalls: 6, toolCalls: 3 },
  });
  expect(mail.calls).toEqual([]);
});

test("recording again gives the same bytes, whatever the ids and the timing", async () => {
  const texts: string[] = [];
  for (const slow of ["A", "B"]) {
    const tape = newTape();
    const { definition } = team((name) => withRandomIds(plan(name), name === slow ? 20 : 0));
    await (await tape.recording(definition)).run(go);
    texts.push(tape.text());
  }
  expect(texts[1]).toBe(texts[0]);
});

test("runs are found by their prompts, in any order", async () => {
  const tape = newTape();
  const recording = await tape.recording(agent("A", scriptedProvider(["one", "two"])));
  for (const prompt of ["1", "2"]) await recording.run({ prompt });
  const app = await tape.replaying(agent("A", noModel()));
  expect([await app.run({ prompt: "2" }), await app.run({ prompt: "1" })]).toEqual(["two", "one"]);
  await expect(app.run({ prompt: "1" })).rejects.toThrow(/has no run left/);
});

test.each([
  ["prompt", {}, { prompt: "Stop." }, 'messages.1.content\n  - "Go."\n  + "Stop."'],
  ["system prompt", { prompt: "You are B." }, {}, 'messages.0.content\n  - "You are A."\n  + "You are B."'],
  ["sampling", { sampling: { temperature: 1 } }, {}, "sampling.temperature\n  - (nothing)\n  + 1"],
  ["tool list", { tools: [] }, {}, 'tools.0\n  - {"name":"look"'],
  ["model", { provider: { ...noModel(), model: "other" } }, {}, 'model\n  - "scripted"\n  + "other"'],
  ["output schema", { output: z.object({}) }, {}, "output\n  - null"],
])("a changed %s fails the replay with a diff, whatever onError says", async (_, change, input, diff) => {
  const forgiving = class {
    onError = () => "hidden";
  };
  const changed = agent("A", noModel(), [spyTool("look")], change, forgiving);
  const app = await appWith(changed, cassette({ file: fixture, mode: "replay" }));
  await expect(app.run({ ...go, ...input })).rejects.toThrow(`A/chat:1 has changed (- recorded, + now).\n  ${diff}`);
});

test("the diff of a long text shows the part that changed", async () => {
  const prompt = (word) => `${"x".repeat(5000)} ${word} ${"y".repeat(5000)}`;
  const tape = newTape();
  await (await tape.recording(agent("A", asksFor()))).run({ prompt: prompt("old") });
  const app = await tape.replaying(agent("A", noModel()));
  const { message } = await app.run({ prompt: prompt("new") }).catch((error) => error);
  expect(message).toMatch(/- …x+ old y+…\n {2}\+ …x+ new y+…/);
  expect(message.length).toBeLessThan(1000);
});

test("the diff says so where two texts look alike", async () => {
  const tape = newTape();
  await (await tape.recording(agent("A", asksFor()))).run({ prompt: "café" });
  const app = await tape.replaying(agent("A", noModel()));
  await expect(app.run({ prompt: "café".normalize("NFD") })).rejects.toThrow("in another Unicode form");
});

test("a call more, or one less, fails the replay", async () => {
  const tape = newTape();
  const steps = (names, model) => flow(...names.map((name) => agent(name, model())));
  await (await tape.recording(steps(["A", "B"], asksFor))).run(go);
  await expect((await tape.replaying(steps(["A", "B", "C"], noModel))).run(go)).rejects.toThrow(
    "no call at W/C/chat:1",
  );
  await expect((await tape.replaying(steps(["A"], noModel))).run(go)).rejects.toThrow("without the call at W/B/chat:1");
});

test("a tape holds no secret, and is replayed all the same", async () => {
  const key = "sk-abcdefghijklmnopqrstuvwx";
  const tools = [
    spyTool("login", () => ({ content: `Bearer ${key}`, data: new Map([["password", "hunter2"]]) })),
    spyTool("broken", () => Promise.reject(new Error(`postgres://me:hunter2@db`))),
  ];
  const model = { ...asksFor([call("login", { password: "hunter2" }), call("broken")]), fingerprint: "private" };
  const input = { prompt: `Use ${key}.`, data: { token: "private" } };
  const tape = newTape();
  expect(await (await tape.recording(agent("A", model, tools))).run(input)).toContain(key);

  const cloned = Buffer.from(/"clonedData": "(.*)"/.exec(tape.text())![1], "base64").toString();
  expect(tape.text() + cloned).not.toMatch(/sk-abc|hunter2|private/);
  expect(await (await tape.replaying(agent("A", noModel(), tools))).run(input)).toContain("[redacted]");
});

test("all that lies under a secret's name is hidden, and keeps its type", async () => {
  const args = { credentials: { user: "me", keys: ["hunter2"] }, password: 987654, page: 3 };
  const tools = [spyTool("login")];
  const tape = newTape();
  await (await tape.recording(agent("A", asksFor([call("login", args)]), tools))).run(go);
  expect(tape.text()).not.toMatch(/hunter2|987654/);
  expect(JSON.parse(tape.text()).runs[0].calls[1].request.args).toEqual({
    credentials: { user: "[redacted]", keys: ["[redacted]"] },
    password: 0,
    page: 3,
  });
  expect(await (await tape.replaying(agent("A", noModel(), tools))).run(go)).toBe("login done");
});

test("a masked value that its schema refuses is named as the cause, and redact: false cures it", async () => {
  const tools = [{ ...spyTool("list"), schema: z.object({ pageToken: z.uuid() }) }];
  const model = asksFor([call("list", { pageToken: crypto.randomUUID() })]);
  const replay = async (options) => {
    const tape = newTape();
    await (await tape.recording(agent("A", model, tools), options)).run(go);
    return (await tape.replaying(agent("A", noModel(), tools), options)).run(go);
  };
  await expect(replay({})).rejects.toThrow(/replayed as \[redacted\].*redact: false/);
  expect(await replay({ redact: false })).toBe("list done");
});

test("a tool's data may refer to itself", async () => {
  const data: any = { password: "hunter2" };
  data.self = data;
  const tools = [spyTool("look", () => ({ content: "seen", data }))];
  const tape = newTape();
  expect(await (await tape.recording(agent("A", asksFor([call("look")]), tools))).run(go)).toBe("seen");
  expect(JSON.parse(tape.text()).runs[0].calls[1].output.data).toEqual({ password: "[redacted]", self: "[circular]" });
});

test("a run that failed fails again, with a sibling cut off as it was", async () => {
  const branches = (a, b) => flow(parallel([agent("A", a), agent("B", b)]));
  const tape = newTape();
  const failing = scriptedProvider([new ProviderError("busy", { status: 503 })]);
  const recording = await tape.recording(
    branches(
      scriptedProvider(() => new Promise(() => {})),
      failing,
    ),
  );
  await expect(recording.run(go)).rejects.toThrow("busy");
  const error = await (await tape.replaying(branches(noModel(), noModel()))).run(go).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ProviderError);
  expect(error.status).toBe(503);
});

test("a run that met its budget meets it again", async () => {
  const tape = newTape();
  const input = { ...go, budget: { maxChatCalls: 1 } };
  const tools = [spyTool("look")];
  await expect((await tape.recording(agent("A", asksFor([call("look")]), tools))).run(input)).rejects.toThrow();
  await expect((await tape.replaying(agent("A", noModel(), tools))).run(input)).rejects.toThrow(BudgetExceededError);
});

test("a tape grows in step with its run", async () => {
  const sizeOf = async (rounds) => {
    const tape = newTape();
    const model = asksFor(...Array.from({ length: rounds }, () => [call("look")]));
    await (await tape.recording(agent("A", model, [spyTool("look")]))).run(go);
    return tape.text().length;
  };
  expect((await sizeOf(40)) / (await sizeOf(4))).toBeLessThan(10);
});

test("a tape of format 1 is replayed, also as an editor saves it", async () => {
  const file = join(tempDir(), "saved.json");
  writeFileSync(file, `\uFEFF${readFileSync(fixture, "utf8").replaceAll("\n", "\r\n\r\n")}`);
  const app = await appWith(agent("A", noModel(), [spyTool("look")]), cassette({ file, mode: "replay" }));
  const marks: unknown[] = [];
  expect(await app.run(go).onEvent(({ data }) => data?.cassette && marks.push(data.cassette))).toBe("look done");
  expect(marks).toEqual(["replayed", "replayed", "replayed"]);
});

test.each([
  [undefined, /Cannot read the cassette.*mode: "record"/],
  ["<<<<<<< HEAD", /not a cassette, or is damaged/],
  [Buffer.from('"café"', "latin1"), /not valid for encoding utf-8/],
  ["null", /not a cassette/],
  ['{ "version": 1, "runs": [{ "calls": [{ "path": "A", "request": {} }] }] }', /the call at A has no outcome/],
  ['{ "version": 2 }', /has format 2/],
])("use() refuses the file %s", async (text, message) => {
  const file = join(tempDir(), "bad.json");
  if (text) writeFileSync(file, text);
  await expect(appWith(agent("A", noModel()), cassette({ file, mode: "replay" }))).rejects.toThrow(message);
});
