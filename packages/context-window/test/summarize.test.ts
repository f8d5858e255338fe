import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { history, toolLoop, trim, windowInRun, words } from "./histories.js";

const listing = () =>
  vi.fn(async ({ dropped, previous }) => `(${[previous, words(dropped)].filter(Boolean).join(" ")})`);

test("the summary stands in for what was dropped, after the notice, in one user message", async () => {
  const { sent } = await trim({ maxTurns: 4, notice: "Cut.", summarize: listing() }, history(toolLoop(3)));
  expect(words(sent)).toBe("S Cut.\n\n(A[0] T0 A[1] T1) U A[2] T2");
  expect(sent.map((message) => message.role)).toEqual(["system", "user", "user", "assistant", "tool"]);
});

test("it is asked once per cut, for the newly dropped messages and with the last summary", async () => {
  const summarize = listing();
  const call = windowInRun({ maxTurns: 8, trimTo: 0.5, summarize });
  const messages = history(toolLoop(9));
  for (let end = 2; end <= messages.length; end += 2) await call(messages.slice(0, end));
  expect(summarize.mock.calls.map(([{ dropped, previous }]) => [previous, words(dropped)])).toEqual([
    [undefined, "A[0] T0 A[1] T1 A[2] T2"],
    ["(A[0] T0 A[1] T1 A[2] T2)", "A[3] T3 A[4] T4 A[5] T5"],
  ]);
});

test("a task is summarised with the last of its messages", async () => {
  const call = windowInRun({ maxTurns: 4, summarize: listing() });
  await call(history(toolLoop(2)));
  expect(words((await call(history(`${toolLoop(2)} A U2`))).sent)).toBe("S ((A[0] T0) A[1] T1) U A U2");
  const { sent } = await call(history(`${toolLoop(2)} A U2 A U3`));
  expect(words(sent)).toBe("S (((A[0] T0) A[1] T1) U A) U2 A U3");
});

test("a summary that needs room makes a deeper cut, which is summarised too", async () => {
  const summarize = vi.fn(() => "s".repeat(20));
  const { sent } = await trim({ maxChars: 40, summarize }, history(toolLoop(8)));
  expect(words(sent.slice(2))).toBe("U A[6] T6 A[7] T7");
  expect(summarize.mock.calls.map(([{ dropped }]) => dropped.length)).toEqual([8, 4]);
});

test("a summary too long for the window is shortened", async () => {
  const { sent, meta } = await trim({ maxChars: 200, summarize: () => "s".repeat(1000) }, history(toolLoop(40)));
  expect(sent[1].content).toMatch(/^s+\n\[… cut from 1000 characters …]\ns+$/);
  expect(words(sent.slice(1)).length).toBeLessThanOrEqual(200);
  expect(meta.windowOverflow).toBeUndefined();
});

test("an empty summary adds no empty message", async () => {
  expect(words((await trim({ maxTurns: 4, summarize: () => "" }, history(toolLoop(2)))).sent)).toBe("S U A[1] T1");
});

test("a summary is not used for a history that it does not cover", async () => {
  const notes = {};
  const options = { maxTurns: 2, summarize: listing() };
  await windowInRun(options, notes)(history("S U1 A1 U2"));
  expect(words((await windowInRun(options, notes)(history("S U1 A9 U2"))).sent)).toBe("S (U1 A9) U2");
});

test("the notes keep a few summaries, and others do not cost an agent its own", async () => {
  const notes: any = {};
  const summarize = listing();
  const call = windowInRun({ maxTurns: 2, summarize }, notes);
  await call(history("S U1 A U2"));
  for (let n = 0; n < 20; n++) await call(history(`S U1 A${n} U2`), { agent: { name: "Nested" } });
  await call(history("S U1 A U2"));
  expect(summarize).toHaveBeenCalledTimes(21);
  expect(notes.contextWindow.summaries).toHaveLength(8);
  expect(notes.contextWindow.summaries.at(-1).text).toBe("(U1 A)");
});

test("calls at once with one history ask once, and ask again if that fails", async () => {
  const summarize = listing().mockRejectedValueOnce(new Error("down"));
  const call = windowInRun({ maxTurns: 2, summarize });
  const branches = ["a", "b", "c", "d"].map((name) => call(history("S U1 A U2"), { path: name, agent: { name } }));
  const results = await Promise.allSettled(branches);
  expect(results.map(({ status }) => status)).toEqual(["rejected", "fulfilled", "fulfilled", "fulfilled"]);
  expect(summarize).toHaveBeenCalledTimes(2);
});

test("notes of version 1 are read", async () => {
  const notes = JSON.parse(readFileSync(new URL("fixtures/notes-v1.json", import.meta.url), "utf8"));
  const summarize = listing();
  const { sent } = await windowInRun({ maxTurns: 4, summarize }, notes)(history(toolLoop(3)));
  expect(words(sent)).toBe("S Two rounds went well. U A[2] T2");
  expect(summarize).not.toHaveBeenCalled();
});

test.each([
  null,
  "text",
  { version: 2, summaries: [] },
  { version: 1, summaries: [null, { cut: -1, task: -2, text: "" }] },
])("notes that cannot be read cost a new summary: %j", async (contextWindow) => {
  const call = windowInRun({ maxTurns: 2, summarize: listing() }, { contextWindow });
  expect(words((await call(history("S U1 A U2"))).sent)).toBe("S (U1 A) U2");
});

test("a summary that is no string is an error", async () => {
  await expect(trim({ maxTurns: 2, summarize: async () => {} }, history("S U1 A U2"))).rejects.toThrow(
    '"summarize" returned undefined. Return the summary as a string.',
  );
});
