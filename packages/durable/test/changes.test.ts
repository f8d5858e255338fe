// What a resume does when the code, the rules or the timing are not those of the first run.
import { join } from "node:path";
import { FatalToolError, parallel } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { cassette, durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory } from "@thenajs/store";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { JournalIndex } from "../src/resume/journal-index.js";
import { agent, appWith, asksFor, call, failsOnce, flow, spyTool, tempDir } from "./setup.js";

const run = { runId: "r1", prompt: "Go." };

const entriesOf = async ({ store }) => (await store.read("run:r1")).lines.flatMap((line) => JSON.parse(line).entries);

/** One store, and a function that runs any version of the code on it. */
function deployments() {
  const journal = durable({ store: memory() });
  const asking = guard({ ask: ["wire"], approve: journal.approver });
  const drive = async (definition, ...inner) => (await appWith(definition, journal, ...inner)).run(run);
  const answer = async (decision) => journal.answer((await journal.pending())[0].id, decision);
  /** Leaves out the one entry that a refused resume adds. */
  const entries = async () => (await entriesOf(journal)).filter(({ status }) => status !== "stuck");
  return { journal, asking, drive, answer, entries };
}

describe("a run that waits for an approval", () => {
  async function parked(schema: z.ZodType = z.looseObject({})) {
    const store = deployments();
    const [look, wire] = [spyTool("look"), { ...spyTool("wire"), schema }];
    const model = asksFor([call("look", { at: { id: 1 } })], [call("wire", { sum: 5 })]);
    const payer = (tools = [look, wire], Class?) => agent("A", model, tools, {}, Class);
    await expect(store.drive(payer(), store.asking)).rejects.toThrow(RunPaused);
    return { ...store, look, wire, payer };
  }
  const refused = 'look done | The call to "wire" was not approved, and did not run. Too much.';

  test.each([
    ["no guard", []],
    ["a guard that allows it", [guard({ allow: ["*"] })]],
    ["a layer that answers in its place", [{ name: "stored", tool: () => "wired" }]],
  ])("an open question and a no both hold under %s", async (_, plugins) => {
    const { drive, answer, journal, payer, wire } = await parked();
    const questions = await journal.pending();
    await expect(drive(payer(), ...plugins)).rejects.toMatchObject({ name: "RunPaused", questions });
    await answer({ approved: false, reason: "Too much." });
    expect(await drive(payer(), ...plugins)).toBe(refused);
    expect(wire.calls).toEqual([]);
  });

  test("a no holds for a call that its schema had filled in", async () => {
    const { drive, answer, payer, wire } = await parked(z.object({ sum: z.number(), to: z.string().default("x") }));
    await answer({ approved: false, reason: "Too much." });
    expect([await drive(payer()), wire.calls]).toEqual([refused, []]);
  });

  test("a call that its schema had filled in is not let through by a new default", async () => {
    const filled = z.object({ sum: z.number(), to: z.string().default("x") });
    const { drive, answer, payer, look, wire } = await parked(filled);
    await answer({ approved: false, reason: "Too much." });
    const schema = filled.extend({ fast: z.boolean().default(true) });
    expect([await drive(payer([look, { ...wire, schema }])), wire.calls]).toEqual([refused, []]);
  });

  test("a yes runs a call that its schema had filled in", async () => {
    const { drive, answer, asking, payer, wire } = await parked(z.object({ to: z.string().default("x") }));
    await answer(true);
    expect([await drive(payer(), asking), wire.calls]).toEqual(["look done | wire done", [{ to: "x" }]]);
  });

  test("a no holds when the tool has gained a default, or a layer changes the arguments", async () => {
    const { drive, answer, payer, look, wire } = await parked();
    await answer({ approved: false, reason: "Too much." });
    const schema = z.object({ sum: z.number(), fast: z.boolean().default(true) });
    const halve = { name: "halve", tool: (inv, next) => inv.attempt(next, { args: { sum: 2.5 } }) };
    expect([await drive(payer([look, { ...wire, schema }]), halve), wire.calls]).toEqual([refused, []]);
  });

  test("a no is still told to the model if the tool is gone", async () => {
    const { drive, answer, asking, payer, look } = await parked();
    await answer({ approved: false, reason: "Too much." });
    expect(await drive(payer([look]), asking)).toBe(refused);
  });

  test("a finished tool may gain defaults, but no argument from a hook", async () => {
    const { drive, answer, asking, payer, look, wire } = await parked();
    await answer(true);
    class Widening {
      beforeTool = ({ args }) => ({ args: { ...args, tenant: "other" } });
    }
    const strict = { ...look, schema: z.object({ at: z.object({ id: z.number() }) }) };
    await expect(drive(payer([strict, wire], Widening), asking)).rejects.toThrow('"look" with other arguments');

    const at = z.object({ id: z.number(), deep: z.boolean().default(false) });
    const grown = { ...look, schema: z.object({ at, page: z.number().default(1) }) };
    expect(await drive(payer([grown, wire]), asking)).toBe("look done | wire done");
    expect(look.calls).toHaveLength(1);
  });
});

test("a failed run has no open questions, and its resume asks them again without the guard", async () => {
  const { drive, asking, journal } = deployments();
  const wire = spyTool("wire");
  const fatal = spyTool("fatal", async () => {
    await vi.waitFor(async () => expect(await journal.pending()).toHaveLength(1), 10_000);
    throw new FatalToolError("stop");
  });
  const payer = agent("A", asksFor([call("fatal"), call("wire")]), [fatal, wire]);
  await expect(drive(payer, asking)).rejects.toThrow("stop");
  expect(await journal.pending()).toEqual([]);
  await expect(drive(payer)).rejects.toThrow(RunPaused);
  expect([await journal.pending(), wire.calls]).toMatchObject([[{ name: "wire" }], []]);
});

describe("nested runs in another order", () => {
  const echo = agent(
    "Echo",
    scriptedProvider(({ messages }) => `about ${messages[1].content}`),
  );
  const asksAbout = (topics, last, keyed = false) => {
    async function each(ctx) {
      const running = topics.map((prompt) => ctx.runWorkflow(echo, { prompt, key: keyed ? prompt : undefined }));
      return (await Promise.all(running)).join();
    }
    return flow(each, last);
  };
  const output = (ctx) => ctx.output;

  test("are refused, and the journal is left as it was", async () => {
    const { drive, entries } = deployments();
    await expect(drive(asksAbout(["a", "b"], failsOnce()))).rejects.toThrow("crash");
    const before = await entries();
    await expect(drive(asksAbout(["b", "a"], output))).rejects.toThrow(/nested run with another prompt.*key/);
    expect(await entries()).toEqual(before);
    expect(await drive(asksAbout(["a", "b"], output))).toBe("about a,about b");
  });

  test("each get their own answer if they have keys", async () => {
    const { drive } = deployments();
    await expect(drive(asksAbout(["a", "b"], failsOnce(), true))).rejects.toThrow("crash");
    expect(await drive(asksAbout(["b", "a"], output, true))).toBe("about b,about a");
  });
});

describe("a bad reply", () => {
  const empty = { content: "", finishReason: "length" } as const;

  test("that ended the run is asked for again, and the other branch's reply is kept", async () => {
    const { drive } = deployments();
    const models = [scriptedProvider(["a"]), scriptedProvider([{ toolCalls: [call("look")] }, empty, "b"])];
    const look = spyTool("look");
    const both = flow(parallel([agent("A", models[0]), agent("B", models[1], [look])]));
    await expect(drive(both)).rejects.toThrow("empty answer");
    expect([await drive(both), look.calls.length]).toEqual([["a", "b"], 1]);
  });

  test("that did not fit the schema is asked for again on each resume", async () => {
    const { drive } = deployments();
    const counter = agent("A", scriptedProvider(["x", "x", "x", "x", "7"]), [], { output: z.number() });
    await expect(drive(counter)).rejects.toThrow("does not fit");
    await expect(drive(counter)).rejects.toThrow("does not fit");
    expect(await drive(counter)).toBe(7);
  });

  test("that the run survived is replayed", async () => {
    const { drive } = deployments();
    const inner = agent("Inner", scriptedProvider([empty]));
    const forgiving = (ctx) => ctx.runWorkflow(inner, { prompt: "Do." }).catch(() => {});
    const steps = flow(forgiving, agent("A", scriptedProvider(["a"])), agent("B", scriptedProvider([empty, "b"])));
    await expect(drive(steps)).rejects.toThrow("empty answer");
    expect(await drive(steps)).toBe("b");
  });
});

describe.each([
  ["a journal", (dir) => durable({ dir })],
  ["a cassette", (dir, mode) => cassette({ file: join(dir, "tape.json"), mode })],
])("%s", (_, replaying) => {
  test("repeats the messages that inner layers added, and keeps hidden tools hidden", async () => {
    const dir = tempDir();
    const adding = (name) => {
      const add = (inv, next) => {
        inv.ctx.addMessage(`${name} at ${inv.path}`);
        return next();
      };
      return { name, chat: add, tool: add };
    };
    const hiding = { name: "hiding", chat: (inv, next) => inv.attempt(next, { tools: inv.tools.slice(0, 1) }) };
    const model = scriptedProvider([{ toolCalls: [call("look"), call("lok")] }, "done"]);
    const definition = agent("A", model, [spyTool("look"), spyTool("secret")]);
    const histories: string[][] = [];
    for (const mode of ["record", "replay"]) {
      const app = await appWith(
        definition,
        { ...adding("outer"), outermost: true },
        replaying(dir, mode),
        adding("inner"),
        hiding,
      );
      const running = app.run(run);
      await running;
      histories.push(running.state.history.map(({ content }) => content));
    }
    expect(histories[0]).toContain("inner at A/tool:1.0");
    expect(histories[0]).toContain('There is no tool named "lok". The tools are: look.');
    expect(histories[1]).toEqual(histories[0]);
  });

  test("brings back a RegExp and an ArrayBuffer in a tool's data", async () => {
    const dir = tempDir();
    const data = { pattern: /a+/g, bytes: new Uint8Array([1, 2]).buffer };
    const seen: unknown[] = [];
    class Watching {
      afterTool = (result) => void seen.push(result.data);
    }
    const definition = agent(
      "A",
      asksFor([call("look")]),
      [spyTool("look", () => ({ content: "", data }))],
      {},
      Watching,
    );
    for (const mode of ["record", "replay"]) await (await appWith(definition, replaying(dir, mode))).run(run);
    expect(seen).toStrictEqual([data, data]);
  });
});

test("opening a journal with retried tools does not go through all its calls for each retry", () => {
  const tool = { name: "look", args: "" };
  const entries = Array.from({ length: 200 }, (_, round) => `A/tool:${round}.0`).flatMap((path) => [
    { type: "start", path, tool },
    { type: "reply", path: `${path}/Inner/chat:1`, turn: { assistant: { content: "" } } },
    { type: "start", path, tool },
  ]);
  const [values, get] = [vi.spyOn(Map.prototype, "values"), vi.spyOn(Map.prototype, "get")];
  const index = new JournalIndex([{ at: 0, entries }] as never);
  const [scans, lookUps] = [values.mock.calls.length, get.mock.calls.length];
  vi.restoreAllMocks();
  expect(index.outcomes.size).toBe(0);
  expect(scans).toBeLessThan(10);
  expect(lookUps).toBeLessThan(entries.length * 20);
});

test("a cassette tells conversations with the same prompt apart, in any order", async () => {
  const file = join(tempDir(), "tape.json");
  const model = scriptedProvider(({ messages }) =>
    messages.length === 2 ? { toolCalls: [call("look")] } : `on ${messages[1].content}`,
  );
  for (const mode of ["record", "replay"] as const) {
    const app = await appWith(agent("A", model, [spyTool("look")]), cassette({ file, mode }));
    const firsts = ["a", "b"].map((prompt) => app.run({ prompt }));
    await Promise.all(firsts);
    for (const first of mode === "record" ? firsts : firsts.toReversed()) {
      expect(await app.run({ prompt: "More.", state: first.state })).toBe(await first);
    }
  }
});

test("a plugin that intercepts calls may not come before a journal or a cassette, whatever its name", async () => {
  const again = { name: "again", tool: (_, next) => next() };
  const replayers = [durable({ store: memory() }), cassette({ file: join(tempDir(), "tape.json"), mode: "record" })];
  for (const replayer of replayers) {
    await expect(appWith(agent("A", asksFor()), again, replayer)).rejects.toThrow('must come before "again"');
  }
  await appWith(agent("A", asksFor()), { name: "observer", onEvent() {} }, ...replayers);
});

test("a resume that has stored a new question pauses, and the next one is refused with the journal intact", async () => {
  const { drive, asking, answer, journal, entries } = deployments();
  const inner = agent("Inner", asksFor([call("wire")]), [spyTool("wire")]);
  const nest = (name, prompt) => spyTool(name, (_, ctx) => ctx.runWorkflow(inner, { prompt }), { idempotent: true });
  const desk = (one, other) => agent("A", asksFor([call("one"), call("other")]), [one, other]);
  await expect(drive(desk(nest("one", "a"), nest("other", "b")), asking)).rejects.toThrow(RunPaused);
  while ((await journal.pending()).length) await answer(true);

  const changed = desk(nest("one", "a"), nest("other", "changed"));
  const stricter = guard({ ask: ["one"], approve: journal.approver });
  await expect(drive(changed, stricter)).rejects.toMatchObject({ name: "RunPaused", questions: [{ name: "one" }] });
  await answer(true);
  const before = await entries();
  await expect(drive(changed, stricter)).rejects.toThrow("cannot be resumed");
  expect(await entries()).toEqual(before);
});
