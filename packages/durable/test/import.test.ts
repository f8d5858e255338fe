// Old journals that the recordings in tests/stored/ do not have: damaged ones, and those that meet changed code.
import { createHash } from "node:crypto";
import fs, { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { durable, RunLocked, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { callHash } from "../src/journal/questions.js";
import { digest } from "../src/journal/values.js";
import { agent, appWith, asksFor, call, spyTool, tempDir } from "./setup.js";

const run = { runId: "r1", prompt: "Go." };
const BEGAN = 1_750_000_000_000;
const WIRE = "A/tool:2.0";
const [LOOK_CALL, WIRE_CALL] = [call("look", { at: { id: 1 } }), call("wire", { sum: 5 })];

/** The text of a journal of format 1, with one entry in each line. */
function journalOf(entries: object[]): string {
  let sum = "";
  const rows = entries.map((entry, index) => {
    const body = JSON.stringify({ version: index ? undefined : 1, at: BEGAN + index, entries: [entry] }).slice(1);
    sum = createHash("sha256").update(sum).update(body).digest("hex").slice(0, 12);
    return `{"sum":"${sum}",${body}\n`;
  });
  return rows.join("");
}

const reply = (path: string, toolCall) => [
  { type: "start", path },
  {
    type: "reply",
    path,
    turn: { assistant: { role: "assistant", content: "", toolCalls: [{ id: `call_${toolCall.name}`, ...toolCall }] } },
  },
];
const LOOKING = { path: "A/tool:1.0", tool: { name: "look", args: digest(LOOK_CALL.arguments) } };
const UP_TO_WIRE = [
  { type: "input", began: BEGAN, input: run },
  ...reply("A/chat:1", LOOK_CALL),
  { type: "start", ...LOOKING, repeatable: true },
  { type: "result", ...LOOKING, output: { content: "café" } },
  ...reply("A/chat:2", WIRE_CALL),
];
const end = (status: string) => ({ type: "end", status });

/** What 69bfd14 stored of a run that has called "look", and waits for the approval of "wire". */
function parked(schema: z.ZodType = z.looseObject({}), endings = ["paused"]) {
  const dir = tempDir();
  const write = (path: string, text: string | Buffer) => {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  };
  const args = schema.parse(WIRE_CALL.arguments);
  const id = callHash("r1", BEGAN, WIRE, "wire", args);
  const text = journalOf([...UP_TO_WIRE, { type: "question", id }, ...endings.map(end)]);
  write("r1.jsonl", text);
  const question = { id, runId: "r1", name: "wire", args };
  write(`questions/${id}.json`, JSON.stringify({ version: 1, at: BEGAN, question }));

  const journal = durable({ dir });
  const [look, wire] = [spyTool("look", () => "café", { readOnly: true }), { ...spyTool("wire"), schema }];
  const model = asksFor([LOOK_CALL], [WIRE_CALL]);
  return {
    ...{ dir, file: join(dir, "r1.jsonl"), text, id, write, journal, look, wire, model },
    asking: guard({ ask: ["wire"], approve: journal.approver }),
    payer: (tools = [look, wire], Class?) => agent("A", model, tools, {}, Class),
    drive: async (definition, ...inner) => (await appWith(definition, journal, ...inner)).run(run),
    answer: async (decision) => journal.answer((await journal.pending())[0].id, decision),
  };
}

describe("with a journal of 69bfd14", () => {
  const refused = 'café | The call to "wire" was not approved, and did not run. Too much.';
  const no = { approved: false, reason: "Too much." };
  const filled = z.object({ sum: z.number(), to: z.string().default("x") });

  test.each([
    ["no guard", []],
    ["a guard that allows it", [guard({ allow: ["*"] })]],
    ["a layer that answers in its place", [{ name: "stored", tool: () => "wired" }]],
  ])("an open question and a no both hold under %s", async (_, plugins) => {
    const { drive, answer, journal, payer, wire } = parked();
    const questions = await journal.pending();
    await expect(drive(payer(), ...plugins)).rejects.toMatchObject({ name: "RunPaused", questions });
    await answer(no);
    expect([await drive(payer(), ...plugins), wire.calls]).toEqual([refused, []]);
  });

  test("a no holds for a call that its schema had filled in", async () => {
    const { drive, answer, payer, wire } = parked(filled);
    await answer(no);
    expect([await drive(payer()), wire.calls]).toEqual([refused, []]);
  });

  test("a call that its schema had filled in is not dropped by a rename, nor let through by a new default", async () => {
    const { drive, answer, payer, look, wire } = parked(filled);
    await answer(no);
    await expect(drive(payer([look, { ...wire, name: "send" }]))).rejects.toThrow(/cannot be resumed.*"wire"/);
    const schema = filled.extend({ fast: z.boolean().default(true) });
    expect([await drive(payer([look, { ...wire, schema }])), wire.calls]).toEqual([refused, []]);
  });

  test("a yes runs a call that its schema had filled in", async () => {
    const { drive, answer, asking, payer, wire } = parked(z.object({ to: z.string().default("x") }));
    await answer(true);
    expect([await drive(payer(), asking), wire.calls]).toEqual(["café | wire done", [{ to: "x" }]]);
  });

  test("a no holds when the tool has gained a default, or a layer changes the arguments", async () => {
    const { drive, answer, payer, look, wire } = parked();
    await answer(no);
    const schema = z.object({ sum: z.number(), fast: z.boolean().default(true) });
    const halve = { name: "halve", tool: (inv, next) => inv.attempt(next, { args: { sum: 2.5 } }) };
    expect([await drive(payer([look, { ...wire, schema }]), halve), wire.calls]).toEqual([refused, []]);
  });

  test("the resume is refused, naming the tool, if an approved tool is gone", async () => {
    const { drive, answer, asking, payer, look } = parked();
    await answer(true);
    await expect(drive(payer([look, spyTool("transfer")]), asking)).rejects.toThrow(/cannot be resumed.*"wire"/);
    expect(await drive(payer(), asking)).toBe("café | wire done");
  });

  test("a finished tool may gain defaults, but no argument from a hook", async () => {
    const { drive, answer, asking, payer, look, wire } = parked();
    await answer(true);
    class Widening {
      beforeTool = ({ args }) => ({ args: { ...args, tenant: "other" } });
    }
    const strict = { ...look, schema: z.object({ at: z.object({ id: z.number() }) }) };
    await expect(drive(payer([strict, wire], Widening), asking)).rejects.toThrow('"look" with other arguments');

    const at = z.object({ id: z.number(), deep: z.boolean().default(false) });
    const grown = { ...look, schema: z.object({ at, page: z.number().default(1) }) };
    expect([await drive(payer([grown, wire]), asking), look.calls]).toEqual(["café | wire done", []]);
  });

  test("one answered and one open question are resumed, with the usage and the notes", async () => {
    const dir = tempDir();
    cpSync(fileURLToPath(new URL("fixtures/journal-v1", import.meta.url)), dir, { recursive: true });
    const journal = durable({ dir });
    const [look, deploy] = [spyTool("look"), spyTool("deploy", ({ env }) => `deployed ${env}`)];
    const rules = guard({ ask: ["deploy"], approve: journal.approver });
    const app = await appWith(agent("A", asksFor([], []), [look, deploy]), journal, rules);

    const questions = await journal.pending();
    expect(questions).toMatchObject([{ runId: "r1", name: "deploy", args: { env: "production" } }]);
    await journal.answer(questions[0].id, true);
    const resumed = app.run(await journal.input("r1"));
    expect(await resumed).toBe("looked | deployed staging | deployed production");
    expect([look.calls, resumed.usage.tokens, resumed.state.notes.mine]).toEqual([[], 45, { seen: 1 }]);
  });
});

describe("an old question", () => {
  test("that a failed run has withdrawn stays so, until a resume asks it again", async () => {
    const { journal, id, drive, payer } = parked(undefined, ["paused", "failed"]);
    expect(await journal.pending()).toEqual([]);
    await expect(journal.answer(id, true)).rejects.toMatchObject({ code: "question_withdrawn" });
    await expect(drive(payer())).rejects.toMatchObject({ questions: [{ id }] });
  });

  test("that an old resume had asked again is open", async () => {
    const { journal, id } = parked(undefined, ["failed", "paused"]);
    expect(await journal.pending()).toMatchObject([{ id, path: WIRE, toolCallId: "call_wire", askedAt: BEGAN }]);
    expect(await journal.runs()).toEqual([{ runId: "r1", status: "paused", updatedAt: BEGAN + 9 }]);
  });

  test("that is damaged is taken from the journal", async () => {
    const { journal, id, write } = parked();
    write(`questions/${id}.json`, "{");
    expect(await journal.pending()).toMatchObject([{ id, name: "wire", args: { sum: 5 } }]);
  });

  test("whose answer is damaged makes the run unreadable, until the answer is repaired", async () => {
    const { journal, id, write, drive, payer, asking } = parked();
    write(`answers/${id}.json`, '{"version":1,"decision":"yes"}');
    await expect(drive(payer(), asking)).rejects.toThrow(`The answer to question "${id}" is damaged`);
    expect(await journal.runs()).toEqual([{ runId: "r1", status: "unreadable" }]);
    write(`answers/${id}.json`, '{"version":1,"decision":true}');
    expect(await drive(payer(), asking)).toBe("café | wire done");
  });
});

describe("an old journal file", () => {
  test("that was cut off anywhere is resumed", async () => {
    const bytes = Buffer.from(journalOf(UP_TO_WIRE));
    const lineEnds = [...bytes.keys()].filter((at) => bytes[at] === 10);
    for (const length of [0, 3, 30, bytes.indexOf("é") + 1, ...lineEnds.flatMap((at) => [at - 1, at, at + 9])]) {
      const { write, drive, payer, journal, look } = parked();
      write("r1.jsonl", bytes.subarray(0, length));
      expect(await drive(payer())).toBe("café | wire done");
      expect(look.calls).toHaveLength(length < lineEnds[4] ? 1 : 0);
      expect(await journal.runs()).toMatchObject([{ status: "done" }]);
    }
  });

  test("is read as it was after an editor or git has added a BOM, CRLF and empty lines", async () => {
    const { write, text, drive, payer, model, file } = parked();
    const edited = (text: string) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`;
    write("r1.jsonl", edited(text));
    await expect(drive(payer())).rejects.toThrow(RunPaused);
    // The same may befall the stub.
    write("r1.jsonl", edited(readFileSync(file, "utf8")));
    await expect(drive(payer())).rejects.toThrow(RunPaused);
    expect(model.requests).toEqual([]);
  });

  const lines = (change) => (text) => change(text.split("\n")).join("\n");
  describe.each([
    ["a changed character", (text) => text.replace("café", "cafe"), /damaged at line 5/],
    ["a lost line", lines((all) => all.toSpliced(7, 1)), /damaged at line 8/],
    ["a doubled line", lines((all) => all.toSpliced(2, 0, all[1])), /damaged at line 3/],
    ["a last line that is whole but wrong", (text) => text.replace('"paused"', '"posed"'), /damaged at line 9/],
    ["somebody's notes", () => "buy milk", /damaged at line 1/],
    ["a newer format", (text) => text.replace('"version":1', '"version":3'), /has format 3.*Upgrade/],
  ])("with %s", (_, spoil, message) => {
    test("is refused, left as it was, and forgotten with its question", async () => {
      const { dir, drive, payer, journal, model, file, text } = parked();
      writeFileSync(file, spoil(text));
      const error = await drive(payer()).catch((thrown) => thrown);
      expect(error.message).toMatch(message);
      expect(error.message).toContain(file);
      expect([readFileSync(file, "utf8"), model.requests]).toEqual([spoil(text), []]);
      expect(await journal.runs()).toEqual([{ runId: "r1", status: "unreadable" }]);
      await journal.forget("r1");
      expect([existsSync(file), readdirSync(join(dir, "questions")), await journal.runs()]).toEqual([false, [], []]);
    });

    test("is imported once it is restored", async () => {
      const { journal, file, text, id } = parked();
      writeFileSync(file, spoil(text));
      expect(await journal.runs()).toMatchObject([{ status: "unreadable" }]);
      writeFileSync(file, text);
      expect(await journal.pending()).toMatchObject([{ id }]);
    });
  });

  test("under the name of another run is not taken for that run", async () => {
    const { journal, write, text } = parked();
    write("copy.jsonl", text);
    await expect(journal.input("copy")).rejects.toThrow('belongs to run "r1"');
    expect(await journal.pending()).toMatchObject([{ runId: "r1" }]);
  });

  test("that is put back after its import does not undo what the run has done since", async () => {
    const { drive, answer, asking, payer, wire, file, text } = parked();
    await answer(true);
    await drive(payer(), asking);
    writeFileSync(file, text);
    const warning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warning.mockRestore());
    expect([await drive(payer(), asking), wire.calls.length]).toEqual(["café | wire done", 1]);
    expect(warning).toHaveBeenCalledExactlyOnceWith(
      expect.stringContaining(`${file} was not imported`),
      "ThenaWarning",
    );
    expect(readFileSync(file, "utf8")).toBe(text);
  });

  test("that is empty may be another program's, and is left alone", async () => {
    const { dir, journal, write } = parked();
    write("events.jsonl", "");
    expect(await journal.runs()).toMatchObject([{ runId: "r1" }]);
    expect(existsSync(join(dir, "events.jsonl"))).toBe(true);
  });

  test("is imported on Windows, where a rename fails on an empty lock folder, and while a scanner has the file", async () => {
    const { dir, journal } = parked();
    mkdirSync(join(dir, "locks", "r1.lock"), { recursive: true });
    const { renameSync } = fs;
    let scans = 2;
    const windows = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      const isRefused = String(to).endsWith(".lock") ? existsSync(to) : String(to).endsWith(".jsonl") && scans-- > 0;
      if (isRefused) throw Object.assign(new Error("EPERM"), { code: "EPERM" });
      renameSync(from, to);
    });
    onTestFinished(() => windows.mockRestore());
    expect(await journal.runs()).toMatchObject([{ runId: "r1", status: "paused" }]);
  });

  test("whose lock can never be taken gives the system's error", async () => {
    const { journal } = parked();
    const refusing = vi.spyOn(fs, "renameSync").mockImplementation(() => {
      throw Object.assign(new Error("EPERM: operation not permitted"), { code: "EPERM" });
    });
    onTestFinished(() => refusing.mockRestore());
    await expect(journal.runs()).rejects.toThrow("EPERM");
  });

  test("is not begun afresh while an old process on another machine has its lock, but no line yet", async () => {
    const { dir, journal } = parked();
    mkdirSync(join(dir, "locks", "r2.lock", "elsewhere_1_600000_token"), { recursive: true });
    await expect(journal.enqueue({ runId: "r2", prompt: "Go." })).rejects.toThrow(RunLocked);
    await expect(journal.forget("r2")).rejects.toThrow(RunLocked);
  });
});
