import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { importCode, importExample } from "#support/examples";

test("the conversations plugin stores each message once across a pause and its resume", async () => {
  const { conversations } = await importExample("docs/writing-plugins.md", "export const conversations");
  const provider = scriptedProvider(["Hello.", { toolCalls: [{ name: "refund" }] }, "Refunded.", "Bye."]);
  const refund = tool({ name: "refund", description: "Refunds.", schema: z.object({}), execute: () => "paid" });
  const app = Thena.create(Agent({ name: "Desk", provider, prompt: "", tools: [refund] })(class {}));
  const journal = durable({ dir: mkdtempSync(join(tmpdir(), "thena-")) });
  await app.use(conversations(new Map()));
  await app.use(journal);
  await app.use(guard({ ask: ["refund"], approve: journal.approver }));
  const say = (prompt, runId) => app.run({ prompt, runId, data: { chatId: "c" } });

  await say("Hi.", "1");
  await expect(say("Refund me.", "2")).rejects.toThrow(RunPaused);
  await journal.answer((await journal.pending())[0].id, true);
  await say("Refund me.", "2");
  await say("Thanks.", "3");
  const sent = provider.requests.at(-1).messages.map(({ content }) => content);
  expect(sent).toEqual(["Hi.", "Hello.", "Refund me.", "", "paid", "Refunded.", "Thanks."]);
});

test("the saveSent plugin saves a sent message under the call that reads it", async () => {
  const { saveSent } = await importExample("docs/writing-plugins.md", "export const saveSent");
  const save = vi.fn();
  const app = Thena.create(Agent({ provider: scriptedProvider(["Hello."]), prompt: "" })(class Desk {}));
  await app.use(saveSent(save));
  const run = app.run({ prompt: "Hi.", runId: "1" });
  run.send("Be brief.");
  await run;
  expect(save.mock.calls).toEqual([["1/Desk/chat:1", [{ role: "user", content: "Be brief.", sent: true }]]]);
});

test("the nightly agent gives up when nobody has answered in a day", async () => {
  const guide = readFileSync(new URL("../docs/storage-and-workers.md", import.meta.url), "utf8");
  const untilThePause = guide
    .match(/^```ts\r?\n(.*?)^\/\/ In the back office/ms)[1]
    .replace("durable()", "durable({ store: (await import('@thenajs/store')).memory() })");
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(console, "log").mockImplementation(() => {});
  vi.spyOn(process, "once").mockReturnThis();
  const { journal, worker, runId } = await importCode(`${untilThePause}export { journal, worker, runId };`);
  onTestFinished(() => worker.close());

  const now = Date.now;
  vi.spyOn(Date, "now").mockImplementation(() => now() + 86_400_000);
  expect((await journal.result(runId)).output).toMatch(/did not run.*nobody answered in time/i);
});
