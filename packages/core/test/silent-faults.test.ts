import { loop, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { agent, calls, collect, failure, lines, results, setup, toolOf, workflow } from "./kit.js";

function warnings() {
  const seen = [];
  const spy = vi.spyOn(process, "emitWarning").mockImplementation((message) => void seen.push(message));
  onTestFinished(() => spy.mockRestore());
  return seen;
}

describe("a reply that did not stream", () => {
  const answers = { name: "answers", chat: () => ({ assistant: { role: "assistant", content: "a b" } }) };
  const replacing = (from, to) => (onToken) => (text) => onToken(text.replace(from, to));
  const inPlace = (wrap) => ({
    name: "inPlace",
    chat(inv, next) {
      inv.onToken = wrap(inv.onToken);
      return next();
    },
  });
  const byAttempt = (wrap) => ({
    name: "byAttempt",
    chat: (inv, next) => inv.attempt(next, { onToken: wrap(inv.onToken) }),
  });

  test.each([
    [inPlace, inPlace],
    [inPlace, byAttempt],
    [byAttempt, inPlace],
    [byAttempt, byAttempt],
  ])("passes each layer's onToken once, the innermost first (%#)", async (outer, inner) => {
    const { run } = await setup({ plugins: [outer(replacing("X", "Y")), inner(replacing("a", "X")), answers] });
    expect(await collect(run().textStream)).toEqual(["Y b"]);
  });

  test("passes the layers outside one that held the tokens back", async () => {
    const { run } = await setup({ turns: ["a b"], plugins: [inPlace(replacing("a", "X")), inPlace(() => undefined)] });
    expect(await collect(run().textStream)).toEqual(["X b"]);
  });

  test("passes them when the provider ignores onToken", async () => {
    const provider = { name: "whole", model: "whole", chat: async () => answers.chat() };
    const app = await Thena.create(agent("Main", { provider })).use(inPlace(replacing("a", "X")));
    expect(await collect(app.run({ prompt: "Go." }).textStream)).toEqual(["X b"]);
  });
});

test.each([undefined, { promptTokens: 0, completionTokens: 0 }])(
  "maxTokens counts an estimate for the usage %j, with one warning",
  async (usage) => {
    const seen = warnings();
    const turns = () => ({ ...calls("look"), content: "word ".repeat(80), usage });
    const { run, provider } = await setup({ turns, tools: [toolOf("look", () => "found")] });
    expect(await failure(run({ budget: { maxTokens: 300 } }))).toMatchObject({ limit: "maxTokens" });
    expect(provider.requests).toHaveLength(2);
    expect(seen).toEqual([expect.stringContaining('Provider "scripted" reports no token usage')]);
  },
);

test("with no maxTokens, no usage is estimated", async () => {
  const handle = (await setup()).run();
  await handle;
  expect(handle.usage.tokens).toBe(0);
});

test.each([[["a", "b"]], [["a"]], [["a", "b", "c"]]])(
  "the events of a loop of %j grow in step with it, and still give each request",
  async (names) => {
    const bytesFor = async (maxIterations) => {
      const provider = scriptedProvider(() => `Answer ${provider.requests.length}.`);
      const steps = names.map((name) => agent(name, { provider }));
      const numbered = [];
      let bytes = 0;
      let wrong = 0;
      const log = (event) => {
        bytes += JSON.stringify(event).length;
        if (event.kind !== "chat" || event.phase !== "end") return;
        numbered.push(...event.data.newMessages);
        const rebuilt = event.data.prompt.flatMap(([from, to]) => numbered.slice(from, to));
        if (lines(rebuilt).join() !== lines(provider.requests.at(-1).messages).join()) wrong++;
      };
      await Thena.create(workflow([loop({ steps, until: () => false, maxIterations })]), { log }).run({
        prompt: "Go.",
      });
      expect(wrong).toBe(0);
      return bytes;
    };
    expect((await bytesFor(400)) / (await bytesFor(100))).toBeLessThan(4.8);
  },
);

test("a call to an unknown tool is told only of the tools that the model was shown", async () => {
  const hides = { name: "hides", chat: (inv, next) => inv.attempt(next, { tools: inv.tools.slice(0, 1) }) };
  let offered;
  const reads = { name: "reads", chat: (inv, next) => next().finally(() => (offered = inv.offeredTools)) };
  const tools = ["look", "wipe"].map((name) => toolOf(name, () => "ok"));
  const handle = (await setup({ turns: [calls("lok"), "done"], tools, plugins: [reads, hides] })).run();
  await handle;
  expect(results(handle)[0].content).toBe('There is no tool named "lok". The tools are: look.');
  expect(offered).toEqual(["look"]);
});

test("a hidden tool stays unnamed when the layer restores inv.tools, or has made another attempt first", async () => {
  const chat = async (inv, next) => {
    const all = inv.tools;
    await inv.attempt(next, { tools: [] });
    inv.tools = all.slice(0, 1);
    return next().finally(() => (inv.tools = all));
  };
  const tools = ["look", "wipe"].map((name) => toolOf(name, () => "ok"));
  const turns = ["aside", calls("lok"), "aside", "done"];
  const handle = (await setup({ turns, tools, plugins: [{ name: "hides", chat }] })).run();
  await handle;
  expect(results(handle)[0].content).toBe('There is no tool named "lok". The tools are: look.');
});

test("a layer can read the messages that were added during its call alone", async () => {
  const seen = [];
  const reads = (inv, next) => next().finally(() => seen.push(inv.addedMessages));
  const adds = (inv, next) => {
    inv.ctx.addMessage(inv.path);
    return next();
  };
  const plugins = [reads, adds].map((layer) => ({ name: layer.name, chat: layer, tool: layer }));
  await (await setup({ turns: [calls("look"), "done"], tools: [toolOf("look", () => "ok")], plugins })).run();
  expect(seen).toEqual([["Main/chat:1"], ["Main/tool:1.0"], ["Main/chat:2"]]);
});

test.each([
  [{ content: "", error: "not found" }, "not found", true],
  [{ content: " ", error: new Error("gone") }, "gone", true],
  [{ content: "", error: null }, "", undefined],
  [{ content: "", error: "ignored", isError: false }, "", undefined],
])("the tool result %j shows the model %j", async (returned, content, isError) => {
  const handle = (await setup({ turns: [calls("look"), "done"], tools: [toolOf("look", () => returned)] })).run();
  await handle;
  const [result] = results(handle);
  expect([result.content, result.isError]).toEqual([content, isError]);
});

describe("use() warns", () => {
  const passes = (_inv, next) => next();

  test.each([
    [{ chat: passes, onevent() {} }, 'Rename it to "onEvent"'],
    [{ chat: passes, Tool: passes }, 'Rename it to "tool"'],
    [{ chat: passes, on_event() {} }, 'Rename it to "onEvent"'],
    [{ chat: passes, tools: [] }, 'an array of "tools"'],
  ])("of a key that is ignored (%#)", async (fields, words) => {
    const seen = warnings();
    await setup({ plugins: [{ name: "mine", ...fields }] });
    expect(seen).toEqual([expect.stringContaining(words)]);
  });

  test("of nothing for the fields of a plugin's own", async () => {
    const seen = warnings();
    await setup({ plugins: [{ name: "observer", onEvent() {}, tools() {}, runs() {} }] });
    expect(seen).toEqual([]);
  });
});

test.each(["notes", "history"])("a state whose %s contain themselves makes the run reject", async (key) => {
  const cyclic = { role: "user", content: "Hello." };
  cyclic.self = cyclic;
  const handle = (await setup()).run({ state: { [key]: key === "notes" ? cyclic : [cyclic] } });
  await expect(handle).rejects.toThrow("A value contains itself");
});

test("a beforeTool that returns bare arguments is warned that they are ignored", async () => {
  const seen = warnings();
  class Hooks {
    beforeTool = () => ({ env: "staging" });
  }
  await (await setup({ turns: [calls("look"), "done"], tools: [toolOf("look", () => "ok")], Class: Hooks })).run();
  expect(seen).toEqual([expect.stringContaining("Return { args }.")]);
});
