// These hashes are stored in users' journals, questions and cassettes. The expected values were written by
// 69bfd14. If one changes, stored files stop matching, so fix the code and never the value.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cassette, durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory } from "@thenajs/store";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { agent, appWith, asksFor, call, spyTool, tempDir } from "./setup.js";

const run = { runId: "r1", prompt: "Go." };

/** A journal's creation time is part of its question ids. */
function freezeDate() {
  vi.useFakeTimers({ toFake: ["Date"], now: 1_700_000_000_000 });
  onTestFinished(() => void vi.useRealTimers());
}

test.each([
  ["no arguments", {}, "44136fa355b3678a1146ad16f7e8649e"],
  [
    "unsorted keys",
    { b: 1, a: { z: [3, { y: null, x: true }], B: 1.5 }, 10: 0, 9: 0 },
    "9233dcea198c45e5e7d448039acac9a9",
  ],
  ["text outside ASCII", { é: "café \u2028 😀 \ud83d", z: "" }, "6b174c0270e01bb327c15e86ccce9b6a"],
  [
    "values that JSON lacks",
    { big: 1n, pattern: /a/g, map: new Map([["k", 1]]), set: new Set([2, 1]), date: new Date(0), gone: undefined },
    "3e312ea7e4413d51951233e86ab13e33",
  ],
])("a journal stores the same digest for a tool call with %s", async (_, args, digest) => {
  const store = memory();
  const look = { ...spyTool("look"), schema: z.object({}).transform(() => args) };
  await (await appWith(agent("A", asksFor([call("look")]), [look]), durable({ store }))).run(run);
  const entries = (await store.read("run:r1")).lines.flatMap((line) => JSON.parse(line).entries);
  expect(entries.find(({ type }) => type === "result").tool).toEqual({ name: "look", args: digest });
});

// The first 12 digits of an id now locate its run. An imported question is matched to its call by the other 20.
test("a question's id has the same end", async () => {
  freezeDate();
  const journal = durable({ dir: tempDir() });
  const deployer = agent("A", asksFor([call("deploy", { env: "production", app: "billing" })]), [spyTool("deploy")]);
  const app = await appWith(deployer, journal, guard({ ask: ["deploy"], approve: journal.approver }));
  await expect(app.run(run)).rejects.toThrow(RunPaused);
  expect((await journal.pending())[0].id.slice(12)).toBe("d15b64939c8d13d2784b3399c124c274".slice(12));
});

test("a cassette stores the same digest for an attachment in a request", async () => {
  const file = join(tempDir(), "cassette.json");
  const app = await appWith(agent("A", asksFor()), cassette({ file, mode: "record" }));
  await app.run({ prompt: "Go.", attachments: [{ mediaType: "image/png", data: "AAAA" }] });
  const { request } = JSON.parse(readFileSync(file, "utf8")).runs[0].calls[0];
  expect(request.messages[1].attachments).toEqual([
    { mediaType: "image/png", data: "#331bed4d0aaca25d9c6abf77cc6438dc" },
  ]);
});
