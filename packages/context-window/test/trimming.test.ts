import { contextWindow } from "@thenajs/context-window";
import { describe, expect, test } from "vitest";
import { history, toolLoop, trim, windowInRun, words } from "./histories.js";

describe("what is dropped", () => {
  test.each([
    ["a call and its results go together", "S U A[a,b] Ta Tb A[c] Tc", 4, "S U A[c] Tc"],
    ["a request never opens on a reply", "S U1 A U2 A U3", 4, "S U2 A U3"],
    ["every leading system message stays, and none counts", "S1 S2 U1 A U2", 1, "S1 S2 U2"],
    ["a later system message is history like any other", "S1 U1 S2 A U2", 2, "S1 U2"],
    ["another agent's message is not the task", "S U G1 G2 G3", 2, "S U G3"],
    ["only the caller's latest message is the task", "S U1 A U2 A[a] Ta A[b] Tb", 3, "S U2 A[b] Tb"],
    ["with no message from the caller, the first user message opens", "S G A[a] Ta A[b] Tb", 3, "S G A[b] Tb"],
    ["there need be no system message", "U1 A U2", 2, "U2"],
  ])("%s", async (_, given, maxTurns, wanted) => {
    const { sent, meta } = await trim({ maxTurns }, history(given));
    expect(words(sent)).toBe(wanted);
    expect(meta).toEqual({ windowDropped: history(given).length - sent.length });
  });

  test.each([{}, { maxTurns: 4, maxChars: 100, maxCharsPerTool: 9, notice: "Cut." }])(
    "a history that fits is sent as it is, with no meta: %j",
    async (options) => {
      const messages = history("S A U A[a] Ta");
      expect(await trim(options, messages)).toEqual({ sent: messages, meta: {} });
    },
  );

  test("a request of system messages alone, or of none, passes", async () => {
    expect(words((await trim({ maxChars: 1 }, history("S1 S2"))).sent)).toBe("S1 S2");
    expect((await trim({ maxChars: 1 }, [])).sent).toEqual([]);
  });

  test("the arguments of tool calls count as characters", async () => {
    const messages = history("S U A[a] Ta A[b] Tb");
    messages[2] = { ...messages[2], toolCalls: [{ id: "a", name: "work", arguments: { text: "x".repeat(100) } }] };
    expect(words((await trim({ maxChars: 100 }, messages)).sent)).toBe("S U A[b] Tb");
  });

  test("the task and the newest exchange are sent even when they are too much, and the meta says so", async () => {
    const { sent, meta } = await trim({ maxTurns: 2 }, history("S U A[a] Ta A[b,c] Tb Tc"));
    expect(words(sent)).toBe("S U A[b,c] Tb Tc");
    expect(meta).toEqual({ windowDropped: 2, windowOverflow: true });
  });

  test("a message added after tool results does not push them out unread", async () => {
    expect(words((await trim({ maxTurns: 3 }, history("S U A[a] Ta A[b] Tb G"))).sent)).toBe("S U A[b] Tb G");
  });

  test("a message that is not frozen is measured as it is now", async () => {
    const call = windowInRun({ maxChars: 20 });
    const messages = history("S U1 A U2");
    messages[2] = { role: "assistant", content: "short" };
    expect((await call(messages)).sent).toHaveLength(4);
    messages[2].content = "long".repeat(10);
    expect(words((await call(messages)).sent)).toBe("S U2");
  });
});

describe("maxCharsPerTool", () => {
  const withResult = (content) => [...history("S U A[a]"), Object.freeze({ role: "tool", toolCallId: "a", content })];

  test("a long result keeps its start and its end, around a mark", async () => {
    const { sent, meta } = await trim({ maxCharsPerTool: 100 }, withResult(`start${"-".repeat(990)}the end`));
    expect(sent[3]).toEqual({
      role: "tool",
      toolCallId: "a",
      content: expect.stringMatching(/^start-+\n\[… cut from 1002 characters …]\n-+the end$/),
    });
    expect(sent[3].content).toHaveLength(100);
    expect(meta).toEqual({ windowTruncated: 1 });
  });

  test.each([1, 2, 3, 4, 5, 63, 64, 65, 101, 103, 4001])("3,000 emoji cut to %i stay well formed", async (limit) => {
    const { content } = (await trim({ maxCharsPerTool: limit }, withResult("😀".repeat(3000)))).sent[3];
    expect(content.isWellFormed()).toBe(true);
    expect(content.length).toBeLessThanOrEqual(limit);
    expect(content.length).toBeGreaterThanOrEqual(limit - 2);
  });

  test("other messages are never shortened", async () => {
    expect(words((await trim({ maxCharsPerTool: 2 }, history("System User A[a] Ta"))).sent)).toBe(
      "System User A[a] Ta",
    );
  });

  test("the other limits see the shortened result", async () => {
    const { meta } = await trim({ maxCharsPerTool: 50, maxChars: 60 }, withResult("x".repeat(1000)));
    expect(meta).toEqual({ windowTruncated: 1 });
  });

  test("every call gets the same frozen copy", async () => {
    const call = windowInRun({ maxCharsPerTool: 50 });
    const messages = withResult("x".repeat(1000));
    const copy = (await call(messages)).sent[3];
    expect(Object.isFrozen(copy)).toBe(true);
    expect((await call(messages, { agent: { name: "Other" } })).sent[3]).toBe(copy);
  });
});

describe("trimTo", () => {
  const messages = history(toolLoop(100));
  const requests = Array.from({ length: 101 }, (_, round) => messages.slice(0, 2 + 2 * round));

  test("most requests begin with the whole of the one before", async () => {
    const call = windowInRun({ maxTurns: 20, trimTo: 0.5 });
    const lengthsAfterCuts = [];
    let last = "";
    for (const request of requests) {
      const { sent } = await call(request);
      expect(sent.length - 1).toBeLessThanOrEqual(20);
      if (!words(sent).startsWith(last)) lengthsAfterCuts.push(sent.length - 1);
      last = words(sent);
    }
    expect(lengthsAfterCuts).toEqual(Array(16).fill(9));
  });

  test("a follow-up to a tool loop that was cut is sent with its task and its answer", async () => {
    const { sent } = await trim({ maxTurns: 20, trimTo: 0.5 }, history(`${toolLoop(10)} A U2`));
    expect(words(sent)).toBe("S U A[6] T6 A[7] T7 A[8] T8 A[9] T9 A U2");
  });
});

describe("notice", () => {
  test("it follows the system messages as a user message, and counts", async () => {
    const messages = history("S1 S2 U A[a] Ta A[b] Tb A[c] Tc");
    const { sent, meta } = await trim({ maxTurns: 5, notice: "Cut." }, messages);
    expect(words(sent)).toBe("S1 S2 Cut. U A[c] Tc");
    expect(sent[2]).toEqual({ role: "user", agent: "contextWindow", content: "Cut." });
    expect(meta).toEqual({ windowDropped: 4 });
  });

  test("it is one message from call to call", async () => {
    const call = windowInRun({ maxTurns: 4, notice: "Cut." });
    const first = await call(history(toolLoop(3)));
    expect((await call(history(toolLoop(4)))).sent[1]).toBe(first.sent[1]);
  });

  test("it is left out where it alone would break a limit", async () => {
    const { sent, meta } = await trim({ maxTurns: 3, notice: "Cut." }, history(toolLoop(2)));
    expect(words(sent)).toBe("S U A[1] T1");
    expect(meta).toEqual({ windowDropped: 2 });
  });

  test("it is left out where nothing could be dropped", async () => {
    expect(words((await trim({ maxTurns: 1, notice: "Cut." }, history(toolLoop(1)))).sent)).toBe("S U A[0] T0");
  });
});

test.each([
  [null, /takes an object .* but got null/],
  [12, /takes an object/],
  [{ maxTurn: 4 }, /no option "maxTurn". Use one of: maxTurns, /],
  [{ constructor: 4 }, /no option "constructor"/],
  [{ maxTurns: 0 }, /"maxTurns" must be a whole number, 1 or more, but is 0/],
  [{ maxChars: 1.5 }, /"maxChars" must be .* but is 1.5/],
  [{ maxCharsPerTool: Number.NaN }, /"maxCharsPerTool" must be .* but is NaN/],
  [{ maxTurns: "4" }, /but is "4"/],
  [{ maxTokens: 100 }, /"maxTokens" needs "countTokens"/],
  [{ trimTo: 50 }, /"trimTo" must be a fraction/],
  [{ trimTo: 0 }, /"trimTo" must be a fraction/],
  [{ notice: " " }, /"notice" must be a string that is not empty/],
  [{ summarize: true }, /"summarize" must be a function/],
])("the options %j are refused at once", (options, message) => {
  expect(() => contextWindow(options)).toThrow(message);
});
