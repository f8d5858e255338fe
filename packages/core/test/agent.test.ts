import { ProviderError } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { expectLegal } from "#support/invariants";
import { calls, failure, gate, lines, results, setup, tick, toolOf } from "./kit.js";

describe("the loop", () => {
  test.each([
    [undefined, ["slow in", "quick", "slow out"]],
    [1, ["slow in", "slow out", "quick"]],
  ])("with toolConcurrency %s, results are in the order asked", async (toolConcurrency, expected) => {
    const order = [];
    const slow = toolOf("slow", async () => {
      order.push("slow in");
      await tick();
      return order.push("slow out") && "s";
    });
    const tools = [slow, toolOf("quick", () => order.push("quick") && "q")];
    const handle = (await setup({ turns: [calls("slow", "quick"), "done"], tools, toolConcurrency })).run();
    await handle;
    expect(order).toEqual(expected);
    expect(results(handle).map((message) => message.content)).toEqual(["s", "q"]);
  });

  test("missing and repeated call ids are replaced, the same way every time", async () => {
    const turn = { toolCalls: [{ name: "t" }, { name: "t", id: "x" }, { name: "t", id: "x" }] };
    const idsOfRun = async () => {
      const handle = (await setup({ turns: [turn, turn, "done"], tools: [toolOf("t", () => "")] })).run();
      await handle;
      expectLegal(handle.state.history);
      return results(handle).map((message) => message.toolCallId);
    };
    const ids = await idsOfRun();
    expect(ids[1]).toBe("x");
    for (const id of ids) expect(id).toMatch(/^[\w-]{1,40}$/);
    expect(await idsOfRun()).toEqual(ids);
  });

  test("maxRounds counts cached rounds", async () => {
    const cached = await scriptedProvider([calls("t")]).chat({ messages: [] });
    const plugins = [{ name: "cache", chat: () => cached }];
    const handle = (await setup({ tools: [toolOf("t", () => "")], maxRounds: 3, plugins })).run();
    await expect(handle).rejects.toMatchObject({ name: "BudgetExceededError", limit: "maxRounds" });
    expect(results(handle)).toHaveLength(3);
  });

  test.each(["length", "content_filter"])(
    "an answer cut by %s is returned, unless it is empty",
    async (finishReason) => {
      const { run } = await setup({ turns: [{ content: "half", finishReason }, { finishReason }] });
      const handle = run();
      expect([await handle, handle.finishReason]).toEqual(["half", finishReason]);
      await expect(run()).rejects.toThrow(finishReason);
    },
  );

  test("provider and tool functions are asked once per run, with the run", async () => {
    const scripted = scriptedProvider([calls("acme"), "done"]);
    const provider = vi.fn(() => scripted);
    const source = vi.fn(async (run) => [toolOf(run.data.tenant, () => "")]);
    await (await setup({ provider, tools: [source, toolOf("fixed", () => "")] })).run({ data: { tenant: "acme" } });
    expect(scripted.requests[1].tools.map((spec) => spec.name)).toEqual(["acme", "fixed"]);
    expect([provider.mock.calls.length, source.mock.calls.length]).toEqual([1, 1]);
  });

  test("a tool from a function may not take another's name", async () => {
    const tools = [() => [toolOf("t", () => "")], toolOf("t", () => "")];
    await expect((await setup({ tools })).run()).rejects.toThrow(/two tools named "t"/);
  });
});

describe("state", () => {
  test("it carries a conversation on as JSON, with memory for the model and notes and data kept from it", async () => {
    const chat = (inv, next) => {
      inv.run.notes.p.seen++;
      return next();
    };
    const { run, provider, events } = await setup({ turns: ["one", "two"], plugins: [{ name: "p", chat }] });
    const state = { memory: ["Likes tea."], notes: { p: { seen: 0, word: "hidden" } } };
    const first = run({ state, data: { word: "hidden" } });
    await first;
    const second = run({ prompt: "More.", state: JSON.parse(JSON.stringify(first.state)) });
    await second;
    expect(lines(provider.requests[1].messages)).toEqual([
      "system: Work.",
      "system: Likes tea.",
      "user: Go.",
      "assistant: one",
      "user: More.",
    ]);
    expect([state.notes.p.seen, second.state.notes.p.seen]).toEqual([0, 2]);
    expect(JSON.stringify([provider.requests, events])).not.toContain("hidden");
  });

  test("attachments of the prompt and of a tool result reach the model, and events get their size", async () => {
    const attachments = [{ mediaType: "image/png", data: "AAAA" }];
    const tools = [toolOf("t", () => ({ content: "see", attachments }))];
    const { run, provider, events } = await setup({ turns: [calls("t"), "ok"], tools });
    await run({ attachments });
    const sent = provider.requests[1].messages;
    expect([sent[1].attachments, sent[3].attachments]).toEqual([attachments, attachments]);
    expect(JSON.stringify(events)).toContain('{"mediaType":"image/png","size":4}');
    expect(JSON.stringify(events)).not.toContain("AAAA");
  });
});

describe("hooks", () => {
  test("each run has its own instance, and undefined leaves things be", async () => {
    class Hooks {
      count = 0;
      async beforePrompt(prompt, ctx) {
        return ctx.data.formal && `${prompt} Be formal.`;
      }
      afterResponse(text) {
        return `${text} ${++this.count}`;
      }
    }
    const { run, provider } = await setup({ turns: ["a", "b"], Class: Hooks });
    const handle = run({ data: { formal: true } });
    expect([await handle, await run()]).toEqual(["a 1", "b 1"]);
    expect(provider.requests.map(({ messages }) => messages[0].content)).toEqual(["Work. Be formal.", "Work."]);
    expect(handle.state.history.at(-1).content).toBe("a 1");
  });

  test("afterTool gets the data, its string keeps isError, and its messages follow the results in order", async () => {
    const first = gate();
    class Hooks {
      afterTool({ name, data }, ctx) {
        ctx.addMessage(`${name} gave ${data}`);
        first.open();
        return name === "a" ? "reworded" : { content: "fine" };
      }
    }
    const failing = (data) => ({ content: "bad", isError: true, data });
    const tools = [toolOf("a", () => first.opened.then(() => failing(1))), toolOf("b", () => failing(2))];
    const { run, provider } = await setup({ turns: [calls("a", "b"), "ok"], tools, Class: Hooks });
    await run();
    expect(provider.requests[1].messages.slice(3).map(({ content, isError }) => [content, isError])).toEqual([
      ["reworded", true],
      ["fine", undefined],
      ["a gave 1", undefined],
      ["b gave 2", undefined],
    ]);
  });

  describe("onError", () => {
    class Soft {
      onError(error) {
        return error.message === "pass" ? undefined : `sorry: ${error.message}`;
      }
    }
    const throwing = (error) => [{ name: "p", chat: () => Promise.reject(error) }];

    test("answers for what the provider threw, and for any ProviderError", async () => {
      expect(await (await setup({ turns: [new TypeError("odd")], Class: Soft })).run()).toBe("sorry: odd");
      expect(await (await setup({ plugins: throwing(new ProviderError("429")), Class: Soft })).run()).toBe(
        "sorry: 429",
      );
    });

    test("may pass, and never sees a middleware's throw, an interrupt or an abort", async () => {
      await expect((await setup({ turns: [new Error("pass")], Class: Soft })).run()).rejects.toThrow("pass");
      await expect((await setup({ plugins: throwing(new Error("mine")), Class: Soft })).run()).rejects.toThrow("mine");
      await expect((await setup({ Class: Soft })).run({ budget: { maxChatCalls: 0 } })).rejects.toThrow("maxChatCalls");
      const reason = new ProviderError("aborted");
      const aborts = () => {
        handle.abort(reason);
        return reason;
      };
      const handle = (await setup({ turns: [aborts], Class: Soft })).run();
      expect(await failure(handle)).toBe(reason);
    });
  });
});

describe("output", () => {
  const output = z.object({ n: z.number(), unit: z.string().default("m") });

  test("the provider gets the JSON Schema, and the run gives the parsed value", async () => {
    const { run, provider } = await setup({ turns: ['```json\n{"n": 1}\n```'], output });
    expect(await run()).toEqual({ n: 1, unit: "m" });
    expect(provider.requests[0].output).toMatchObject({ type: "object", required: ["n"] });
  });

  test("a misfit goes back with the reasons, and stays out of the history", async () => {
    const { run, provider } = await setup({ turns: ["soon", '{"n":"1"}', '{"n":1}'], output });
    const handle = run();
    expect(await handle).toMatchObject({ n: 1 });
    expect(lines(provider.requests[2].messages.slice(2)).join("\n")).toMatch(
      /soon\nuser.*not valid JSON.*\n.*\nuser.*n: /,
    );
    expect(handle.state.history).toHaveLength(2);
  });

  test("the third misfit fails the run", async () => {
    const { run, provider } = await setup({ turns: () => "{}", output });
    await expect(run()).rejects.toThrow(/"Main" does not fit its "output" schema: n: /);
    expect(provider.requests).toHaveLength(3);
  });
});
