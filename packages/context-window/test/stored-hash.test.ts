import { expect, test } from "vitest";
import { windowInRun } from "./histories.js";

const toolCalls = [
  { id: "1", name: "read", arguments: { z: [1, null], a: "b" } },
  { id: "2", name: "read", arguments: "{broken" },
];
const messages = [
  { role: "system", content: "Work." },
  { role: "user", content: 'Café "😀"\r\n' },
  { role: "assistant", content: "", reasoning: "Hm.", toolCalls },
  { role: "tool", toolCallId: "1", content: "x".repeat(300) },
  { role: "tool", toolCallId: "2", content: "Bad arguments.", isError: true },
  { role: "assistant", content: "Done." },
  { role: "user", content: "Next." },
];

// Commit 69bfd14 wrote these hashes, and users have such hashes in `state`. If one changes, their summaries are lost.
// A tool result is hashed as it is sent, so the marks that `shorten` inserts are part of the format too.
test.each([
  [{}, "q0whYCtVzll5GbISNM1MlaTiwWicmxY7IV3LcrAi8rE"],
  [{ maxCharsPerTool: 10 }, "zwNCMF8pS7Sc6gPLF-nYAYsX0AgSp3LSLLwSPIjNXr4"],
  [{ maxCharsPerTool: 100 }, "buSFtyn3avpgneNPpC9wIkLcjwkaFKmzigmXbundOq0"],
])("with %j, a summary is stored under the hash of version 1", async (options, hash) => {
  const notes = {};
  await windowInRun({ maxTurns: 2, ...options, summarize: () => "Summary." }, notes)(messages);
  expect(notes).toEqual({
    contextWindow: { version: 1, summaries: [{ cut: 5, hash, task: -1, agent: "Agent", text: "Summary." }] },
  });
});
