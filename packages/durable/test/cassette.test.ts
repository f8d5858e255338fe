import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BudgetExceededError, agent as classless, ProviderError, parallel } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette } from "@thenajs/durable";
import { expect, test } from "vitest";
import { z } from "zod";
import { agent, appWith, asksFor, call, flow, gate, spyTool, tempDir } from "./setup.js";

const go = { prompt: "Go." };
const noModel = () => scriptedProvider([]);
const fixture = new URL("fixtures/cassette-v1.json", import.meta.url);

function newCassetteFile() {
  const file = join(tempDir(), "cassettes", "cassette.json");
  return {
    file,
    text: () => readFileSync(file, "utf8"),
    recording: (definition, more = {}) => appWith(definition, cassette({ file, mode: "record", ...more })),
    replaying: (definition, more = {}) => appWith(definition, cassette({ file, mode: "replay", ...more })),
  };
}

/** A model that gives its tool calls random ids, as servers do. It replies once `ready` has resolved. */
function withRandomIds(model, ready?: Promise<void>) {
  const withId = (asked) => ({ ...asked, id: crypto.randomUUID() });
  return scriptedProvider(async (request) => {
    await ready;
    const reply = await model.chat({ ...request, onToken: undefined });
    return { ...reply, assistant: { ...reply.assistant, toolCalls: reply.assistant.toolCalls?.map(withId) } };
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
  const file = newCassetteFile();
  const recorded = await converse(await file.recording(team((name) => withRandomIds(plan(name))).definition));
  const { definition, mail } = team(noModel);
  expect(await converse(await file.replaying(definition))).toEqual(recorded);
  expect(recorded).toMatchObject({
    outputs: [["sent", "sent"], expect.anything()],
    usage: { chatCalls: 6, toolCalls: 3 },
  });
  expect(mail.calls).toEqual([]);
});

test("recording again gives the same bytes, whatever the ids and the timing", async () => {
  const texts: string[] = [];
  for (const [fast, slow] of [
    ["A", "B"],
    ["B", "A"],
  ]) {
    const fastDone = gate();
    const file = newCassetteFile();
    const { definition } = team((name) => withRandomIds(plan(name), name === slow ? fastDone.opened : undefined));
    const app = await file.recording(definition);
    await app.run(go).onEvent(({ name, phase }) => name === fast && phase === "end" && fastDone.open());
    texts.push(file.text());
  }
  expect(texts[1]).toBe(texts[0]);
});

test("recording again asks the model again, and replaces what the file had", async () => {
  const file = newCassetteFile();
  for (const reply of ["Old.", "New."]) {
    const app = await file.recording(agent("A", scriptedProvider([reply])));
    expect(await app.run(go)).toBe(reply);
  }
  expect(file.text()).toContain("New.");
  expect(file.text()).not.toContain("Old.");
});

test("runs are found by their prompts, in any order", async () => {
  const file = newCassetteFile();
  const recording = await file.recording(agent("A", scriptedProvider(["one", "two"])));
  for (const prompt of ["1", "2"]) await recording.run({ prompt });
  const app = await file.replaying(agent("A", noModel()));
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
  const file = newCassetteFile();
  await (await file.recording(agent("A", asksFor()))).run({ prompt: prompt("old") });
  const app = await file.replaying(agent("A", noModel()));
  const { message } = await app.run({ prompt: prompt("new") }).catch((error) => error);
  expect(message).toMatch(/- …x+ old y+…\n {2}\+ …x+ new y+…/);
  expect(message.length).toBeLessThan(1000);
});

test("the diff says so where two texts look alike", async () => {
  const file = newCassetteFile();
  await (await file.recording(agent("A", asksFor()))).run({ prompt: "café" });
  const app = await file.replaying(agent("A", noModel()));
  await expect(app.run({ prompt: "café".normalize("NFD") })).rejects.toThrow("in another Unicode form");
});

test("a call more, or one less, fails the replay", async () => {
  const file = newCassetteFile();
  const steps = (names, model) => flow(...names.map((name) => agent(name, model())));
  await (await file.recording(steps(["A", "B"], asksFor))).run(go);
  await expect((await file.replaying(steps(["A", "B", "C"], noModel))).run(go)).rejects.toThrow(
    "no call at W/C/chat:1",
  );
  await expect((await file.replaying(steps(["A"], noModel))).run(go)).rejects.toThrow("without the call at W/B/chat:1");
});

test("a cassette holds no secret, and is replayed all the same", async () => {
  const key = "sk-abcdefghijklmnopqrstuvwx";
  const tools = [
    spyTool("login", () => ({ content: `Bearer ${key}`, data: new Map([["password", "hunter2"]]) })),
    spyTool("broken", () => Promise.reject(new Error(`postgres://me:hunter2@db`))),
  ];
  const model = { ...asksFor([call("login", { password: "hunter2" }), call("broken")]), fingerprint: "private" };
  const input = { prompt: `Use ${key}.`, data: { token: "private" } };
  const file = newCassetteFile();
  expect(await (await file.recording(agent("A", model, tools))).run(input)).toContain(key);

  const cloned = Buffer.from(/"clonedData": "(.*)"/.exec(file.text())![1], "base64").toString();
  expect(file.text() + cloned).not.toMatch(/sk-abc|hunter2|private/);
  expect(await (await file.replaying(agent("A", noModel(), tools))).run(input)).toContain("[redacted]");
});

test("all that lies under a secret's name is hidden, and keeps its type", async () => {
  const args = { credentials: { user: "me", keys: ["hunter2"] }, password: 987654, page: 3 };
  const tools = [spyTool("login")];
  const file = newCassetteFile();
  await (await file.recording(agent("A", asksFor([call("login", args)]), tools))).run(go);
  expect(file.text()).not.toMatch(/hunter2|987654/);
  expect(JSON.parse(file.text()).runs[0].calls[1].request.args).toEqual({
    credentials: { user: "[redacted]", keys: ["[redacted]"] },
    password: 0,
    page: 3,
  });
  expect(await (await file.replaying(agent("A", noModel(), tools))).run(go)).toBe("login done");
});

test("a masked value that its schema refuses is named as the cause, and redact: false cures it", async () => {
  const tools = [{ ...spyTool("list"), schema: z.object({ pageToken: z.uuid() }) }];
  const model = asksFor([call("list", { pageToken: crypto.randomUUID() })]);
  const replay = async (options) => {
    const file = newCassetteFile();
    await (await file.recording(agent("A", model, tools), options)).run(go);
    return (await file.replaying(agent("A", noModel(), tools), options)).run(go);
  };
  await expect(replay({})).rejects.toThrow(/replayed as \[redacted\].*redact: false/);
  expect(await replay({ redact: false })).toBe("list done");
});

test("a tool's data may refer to itself", async () => {
  const data: any = { password: "hunter2" };
  data.self = data;
  const tools = [spyTool("look", () => ({ content: "seen", data }))];
  const file = newCassetteFile();
  expect(await (await file.recording(agent("A", asksFor([call("look")]), tools))).run(go)).toBe("seen");
  expect(JSON.parse(file.text()).runs[0].calls[1].output.data).toEqual({ password: "[redacted]", self: "[circular]" });
});

test("a run that failed fails again, with a sibling cut off as it was", async () => {
  const branches = (a, b) => flow(parallel([agent("A", a), agent("B", b)]));
  const file = newCassetteFile();
  const failing = scriptedProvider([new ProviderError("busy", { status: 503 })]);
  const recording = await file.recording(
    branches(
      scriptedProvider(() => new Promise(() => {})),
      failing,
    ),
  );
  await expect(recording.run(go)).rejects.toThrow("busy");
  const error = await (await file.replaying(branches(noModel(), noModel()))).run(go).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ProviderError);
  expect(error.status).toBe(503);
});

test("a run that exceeded its budget exceeds it again", async () => {
  const file = newCassetteFile();
  const input = { ...go, budget: { maxChatCalls: 1 } };
  const tools = [spyTool("look")];
  await expect((await file.recording(agent("A", asksFor([call("look")]), tools))).run(input)).rejects.toThrow();
  await expect((await file.replaying(agent("A", noModel(), tools))).run(input)).rejects.toThrow(BudgetExceededError);
});

test("a cassette grows in step with its run", async () => {
  const sizeOf = async (rounds) => {
    const file = newCassetteFile();
    const model = asksFor(...Array.from({ length: rounds }, () => [call("look")]));
    await (await file.recording(agent("A", model, [spyTool("look")]))).run(go);
    return file.text().length;
  };
  expect((await sizeOf(40)) / (await sizeOf(4))).toBeLessThan(10);
});

test("a cassette of format 1 is replayed, also as an editor saves it", async () => {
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
  ['{ "version": 3 }', /has format 3/],
])("use() refuses the file %s", async (text, message) => {
  const file = join(tempDir(), "bad.json");
  if (text) writeFileSync(file, text);
  await expect(appWith(agent("A", noModel()), cassette({ file, mode: "replay" }))).rejects.toThrow(message);
});

test('"auto" replays the runs that match, and records the rest from their first difference', async () => {
  const { file, text, replaying } = newCassetteFile();
  /** Resolves to the steps whose model was really called. */
  async function runAll(prompts, { second = "Check.", tags = undefined } = {}) {
    const called: string[] = [];
    const model = (name) =>
      withRandomIds(
        scriptedProvider(({ messages }) => {
          called.push(name);
          return name === "A" && messages.at(-1).role === "user" ? { toolCalls: [call("mail")] } : `${name} is done`;
        }),
      );
    const steps = [
      agent("A", model("A"), [spyTool("mail")]),
      classless({ name: "B", provider: model("B"), prompt: second }),
    ];
    const app = await appWith(flow(...steps), cassette({ file, mode: "auto" }));
    for (const prompt of prompts) expect(await app.run({ prompt, tags })).toBe("B is done");
    return called.join("");
  }

  expect(await runAll(["One."])).toBe("AAB");
  const first = text();
  expect(await runAll(["One."])).toBe("");
  expect(text()).toBe(first);
  expect(await runAll(["Two."])).toBe("AAB");
  expect(await runAll(["One.", "Two."], { second: "Check twice." })).toBe("BB");
  expect(await runAll(["Two.", "One."], { second: "Check twice." })).toBe("");
  expect(await runAll(["One."], { second: "Other.", tags: { variant: "b" } })).toBe("AAB");
  expect(JSON.parse(text()).runs.map(({ calls }) => calls.length)).toEqual([4, 4, 4]);

  const steps = [
    agent("A", noModel(), [spyTool("mail")]),
    classless({ name: "B", provider: noModel(), prompt: "Other." }),
  ];
  expect(await (await replaying(flow(...steps))).run({ prompt: "One.", tags: { variant: "b" } })).toBe("B is done");
});

test('"auto" makes a failed call again, drops calls that are gone, and leaves a damaged file alone', async () => {
  const { file, text } = newCassetteFile();
  const run = async (...turnsOfSteps) => {
    const steps = turnsOfSteps.map((turns, index) => agent(`Step${index}`, scriptedProvider(turns)));
    return (await appWith(flow(...steps), cassette({ file, mode: "auto" }))).run(go);
  };
  await expect(run(["First."], [new ProviderError("Busy.")])).rejects.toThrow("Busy.");
  expect(await run([], ["Second."])).toBe("Second.");
  expect(await run([])).toBe("First.");
  expect(JSON.parse(text()).runs).toMatchObject([{ calls: [{ agent: "Step0" }] }]);

  writeFileSync(file, "{");
  await expect(run(["First."])).rejects.toThrow("is not a cassette");
  expect(text()).toBe("{");
});

test('"auto" records a changed sent message, and delivers an unchanged one once', async () => {
  const { file, replaying } = newCassetteFile();
  const echo = () => scriptedProvider(({ messages }) => messages.map(({ content }) => content).join(" "));
  async function run(sent, model, prompt = "Echo.") {
    const app = await appWith(classless({ name: "A", provider: model, prompt }), cassette({ file, mode: "auto" }));
    const handle = app.run(go);
    handle.send(sent);
    return handle;
  }
  expect(await run("In euros.", echo())).toBe("Echo. Go. In euros.");
  expect(await run("In euros.", noModel())).toBe("Echo. Go. In euros.");
  expect(await run("In yen.", echo())).toBe("Echo. Go. In yen.");
  expect(await run("In yen.", echo(), "Say.")).toBe("Say. Go. In yen.");
  const replay = await replaying(classless({ name: "A", provider: noModel(), prompt: "Say." }));
  expect(await replay.run(go)).toBe("Say. Go. In yen.");
});

test('"auto" keeps parallel branches and nested runs whole when a later step changes', async () => {
  const { file, replaying } = newCassetteFile();
  const app = (model, last, prompt) =>
    flow(
      parallel([team(model).definition, agent("C", model("C"), [spyTool("mail")])]),
      classless({ name: "Last", provider: last, prompt }),
    );
  const run = async (definition) => (await appWith(definition, cassette({ file, mode: "auto" }))).run(go);
  expect(await run(app((name) => withRandomIds(plan(name)), scriptedProvider(["Old."]), "One."))).toBe("Old.");
  expect(await run(app(noModel, scriptedProvider(["New."]), "Two."))).toBe("New.");
  expect(await (await replaying(app(noModel, noModel(), "Two."))).run(go)).toBe("New.");
});

test('"auto" replays a conversation of 69bfd14, whose runs have only a prompt', async () => {
  const { file, text, recording } = newCassetteFile();
  const converse = async (app) => {
    const first = app.run(go);
    return [await first, await app.run({ prompt: "Again.", state: first.state })];
  };
  await converse(await recording(agent("A", scriptedProvider(["One.", "Two."]))));
  const runs = JSON.parse(text()).runs.map(({ prompt, calls }) => ({ prompt, calls }));
  writeFileSync(file, JSON.stringify({ version: 1, runs }));
  expect(await converse(await appWith(agent("A", noModel()), cassette({ file, mode: "auto" })))).toEqual([
    "One.",
    "Two.",
  ]);
});
