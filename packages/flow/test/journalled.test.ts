// The page must show a journalled run as one run, say what it waits for, and tell a chat's threads apart.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chatHandler } from "@thenajs/chat";
import { Workflow } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory } from "@thenajs/store";
import { describe, expect, test } from "vitest";
import { eventually, useBrowser } from "#support/browser";
import { executablePath } from "#support/chromium";
import { start } from "#support/processes";
import { freePort } from "#support/programs";
import { agent, model, watched, worker } from "./apps.js";
import { install } from "./installed.js";

const prompt = "Work.";
const STATUS = ".inspector .figures > :first-child dd";

async function asking(rule: object = {}) {
  const journal = durable({ store: memory() });
  const asks = guard({ ask: [{ tool: "work", ...rule }], approve: journal.approver });
  const server = await watched(worker(), {}, [journal, asks]);
  return { ...server, journal, pause: () => server.app.run({ prompt, runId: "r1" }).catch((paused) => paused) };
}

describe.skipIf(!executablePath)("journalled runs", () => {
  const open = useBrowser();

  test("a run that takes the id of a paused run whose journal was removed is another run", async () => {
    await using server = await asking();
    await server.pause();
    await server.journal.forget("r1");
    const { questions } = await server.pause();
    await server.journal.answer(questions[0].id, true);
    await server.pause();
    const { texts } = await open(server.url);
    await eventually(() => texts(".run-row .figures > :first-child")).toEqual([
      expect.stringMatching(/240 tokens · \$0.02$/),
      expect.stringMatching(/120 tokens · \$0.01$/),
    ]);
  });

  test("a run whose process was killed and its resume are one run", async () => {
    using project = install();
    const port = await freePort();
    const [program, tsconfig] = ["programs/journalled.ts", "../../../tsconfig.json"].map((path) =>
      fileURLToPath(new URL(path, import.meta.url)),
    );
    process.env.TSX_TSCONFIG_PATH = tsconfig;
    const run = (mode: string) =>
      start(process.execPath, "--import", "tsx", program, String(port), join(project.dir, "journals"), mode);
    const first = run("hang");
    await first.prints("listening");
    const { page, texts, box } = await open(`http://127.0.0.1:${port}`);
    await box("work").click();
    await eventually(() => texts("[aria-label='Waiting for'] p")).toEqual(["The tool"]);
    first.child.kill("SIGKILL");
    await first.ended;

    run("finish");
    await eventually(() => texts(".notice")).toEqual([expect.stringMatching(/^This run was cut off, and went on/)]);
    await page.getByRole("link", { name: "its resume" }).click();
    await eventually(() => texts(STATUS)).toEqual(["ok"]);
    const finished = page.locator(".run-row", { hasText: "tokens · $" });
    expect(await finished.locator(".figures").allTextContents()).toEqual([
      expect.stringContaining("240 tokens · $0.02"),
    ]);
  });

  test("a call that waits for approval shows the guard's reason", async () => {
    await using server = await asking({ reason: "Over 500 euros." });
    await server.pause();
    const { texts } = await open(server.url);
    await eventually(() => texts(".card .badge")).toEqual(["Over 500 euros."]);
    expect(await texts(".notice")).toEqual(["Waiting: work needs an approval. Over 500 euros."]);
  });

  test("a report without content has no reason of a question", async () => {
    using project = install();
    await using server = await asking({ reason: "Over 500 euros." });
    const report = { dir: project.dir, content: false };
    await expect(server.app.run({ prompt, runId: "r1", report })).rejects.toThrow(/approval/);
    expect(readFileSync(join(project.dir, "r1", "report.json"), "utf8")).not.toContain("euros");
  });

  test("a failed run that was resumed is not listed as failed once runs are forgotten", async () => {
    let calls = 0;
    const chat = (request) => (calls++ === 0 ? Promise.reject(new Error("Down.")) : model().chat(request));
    const journal = durable({ store: memory() });
    const asks = guard({ ask: ["work"], approve: journal.approver });
    const steps = [
      agent("Desk", { ...model(), chat }),
      (ctx) => ctx.runId !== "r1" && ctx.runWorkflow(worker(), { prompt }),
    ];
    await using server = await watched(Workflow({ name: "All", steps })(class {}), { maxRuns: 6 }, [journal, asks]);
    await expect(server.app.run({ prompt, runId: "r1" })).rejects.toThrow("Down.");
    await server.app.run({ prompt, runId: "r1" });
    for (let n = 0; n < 8; n++) await expect(server.app.run({ prompt })).rejects.toThrow(/approval/);
    const { texts } = await open(`${server.url}/#only=failed`);
    await eventually(() => texts(".sidebar footer")).toEqual([expect.stringMatching(/^0 of 5 runs/)]);
  });

  test("a turn that was resumed after the next one began keeps its place in the thread", async () => {
    await using server = await asking();
    const turn = (runId: string) =>
      server.app.run({ prompt: runId, runId, tags: { thread: "t1" } }).catch((paused) => paused);
    const { questions } = await turn("first");
    await turn("second");
    await server.journal.answer(questions[0].id, true);
    await turn("first");
    const { texts } = await open(`${server.url}/#view=thread&tag=thread%3Dt1`);
    await eventually(() => texts(".thread pre")).toEqual(["first", "Done.", "second"]);
    expect(await texts(".task")).toEqual(["first", "second"]);
  });

  test("a long thread has the selected turn in view, and says that turns may be forgotten", async () => {
    await using server = await watched(agent("Desk"), { maxRuns: 12 });
    for (let n = 0; n < 14; n++) await server.app.run({ prompt: `Turn ${n}.`, tags: { thread: "t1" } });
    const { page, texts } = await open(`${server.url}/#view=thread`);
    const inView = () =>
      page.locator(".thread > [aria-current=true]").evaluate((turn) => {
        const { top } = turn.getBoundingClientRect();
        return top > 0 && top < innerHeight && turn.querySelector("pre")?.textContent;
      });
    await eventually(inView).toBe("Turn 13.");
    await page.getByLabel("Thread", { exact: true }).selectOption({ index: 1 });
    await eventually(inView).toBe("Turn 2.");
    expect(await texts(".notice")).toEqual([expect.stringContaining("turns may be missing")]);
  });

  test("a run whose question runs out of time is expired, with no event to say so", async () => {
    await using server = await asking({ expireAfterMs: 3_600_000 });
    await server.pause();
    const { page, texts } = await open(server.url);
    await eventually(() => texts(".run-row .state")).toEqual(["waiting"]);
    await page.clock.setFixedTime(Date.now() + 3_600_000);
    await eventually(() => texts(".run-row .state")).toEqual(["expired"]);
    expect(await texts(".notice")).toEqual([expect.stringMatching(/^Expired: The time to answer for work ran out/)]);
  });

  test("a run that sleeps says until when", async () => {
    const journal = durable({ store: memory() });
    const sleeper = agent("Sleeper", model([[["sleep", { seconds: 3600 }]]]), [
      journal.sleepTool({ maxMs: 3_600_000 }),
    ]);
    await using server = await watched(sleeper, {}, [journal]);
    await expect(server.app.run({ prompt })).rejects.toThrow(/sleeps/);
    const { texts } = await open(server.url);
    await eventually(() => texts(".run-row .state")).toEqual(["sleeping"]);
    expect(await texts(".notice")).toEqual([expect.stringMatching(/^Sleeping: It is due on .*\d/)]);
  });

  test("a run that its changed code cannot resume is stuck", async () => {
    const journal = durable({ store: memory() });
    let isChanged = false;
    const [before, after] = [worker(), agent("Other")];
    const steps = [(ctx) => ctx.runWorkflow(isChanged ? after : before, { prompt })];
    const asks = guard({ ask: ["work"], approve: journal.approver });
    await using server = await watched(Workflow({ name: "All", steps })(class {}), {}, [journal, asks]);
    await expect(server.app.run({ prompt, runId: "r1" })).rejects.toThrow(/approval/);
    isChanged = true;
    await expect(server.app.run({ prompt, runId: "r1" })).rejects.toThrow(/cannot be resumed/);
    const { texts } = await open(server.url);
    await eventually(() => texts(".run-row .state")).toEqual(["stuck"]);
    expect((await texts(".notice"))[0]).toMatch(/^Stuck: .*cannot be resumed/);
  });

  test("one of a customer's threads can be picked, and its turns read in order", async () => {
    const journal = durable({ store: memory() });
    const chat = (request) => model([], `On ${request.messages.at(-1).content}`).chat(request);
    await using server = await watched(agent("Desk", { ...model(), chat }), {}, [journal]);
    const handler = chatHandler(server.app, { journal, authorize: ({ headers }) => ({ owner: headers.get("user")! }) });
    const turns = ["ann t1 refunds", "ann t2 parcels", "bob t1 prices", "ann t1 fees", "ann t2 delays"];
    for (const [user, id, text] of turns.map((turn) => turn.split(" "))) {
      const body = JSON.stringify({ id, messages: [{ id: text, role: "user", parts: [{ type: "text", text }] }] });
      const headers = { user, "content-type": "application/json" };
      const response = await handler.fetch(new Request("http://localhost/api/chat", { method: "POST", headers, body }));
      expect(await response.text()).toContain(`On ${text}`);
    }
    const { page, texts } = await open(server.url);
    await page.getByRole("button", { name: "owner=ann" }).click();
    await eventually(() => texts(".threads option")).toEqual([
      "All threads (2)",
      "parcels · 2 turns · t2",
      "refunds · 2 turns · t1",
    ]);
    await page.getByLabel("Thread", { exact: true }).selectOption({ label: "refunds · 2 turns · t1" });
    await eventually(() => texts(".thread pre")).toEqual(["refunds", "On refunds", "fees", "On fees"]);
    expect(await texts(".task")).toEqual(["refunds", "fees"]);
  });
});
