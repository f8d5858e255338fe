// The page must tell how each node ended, and show a run while it waits or streams.
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";
import { contextWindow, ProviderError, parallel, Thena, Workflow } from "@thenajs/core";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { openai } from "@thenajs/openai";
import { fallback, rateLimit } from "@thenajs/resilience";
import { describe, expect, onTestFinished, test } from "vitest";
import { BROWSERS, eventually, useBrowser } from "#support/browser";
import { gate } from "#support/gate";
import { hasLlama, startLlama } from "#support/llama";
import { freePort } from "#support/programs";
import { duration } from "../page/model/format.js";
import { thenaFlow } from "../src/index.js";
import { agent, model, toolNamed, watched, worker } from "./apps.js";
import { fixture, install } from "./installed.js";

const prompt = "Work.";
const RINGS = ".layer :is(.name, .did)";
const STATUS = ".inspector .figures > :first-child dd";
const hanging = () => ({ ...model(), chat: () => gate().opened as never });
const workflow = (...steps: any[]) => Workflow({ name: "All", steps })(class {});
const refunder = (execute = () => "Refunded." as unknown) =>
  agent("Desk", model([[["refund", { invoice: "INV-2041" }]]]), [toolNamed("refund", execute)]);

describe.for(BROWSERS)("the page in $name", ({ name, isMissing, launch }) => {
  if (isMissing) return test.skip("the browser is not installed");
  const open = useBrowser(launch);
  const openExport = (project: ReturnType<typeof install>) => {
    project.flow("report", "--html", "run.html");
    return open(pathToFileURL(join(project.dir, "run.html")).href);
  };

  test("a run that pauses for approval is waiting, and is then joined to its resume, also in an export", async () => {
    using project = install();
    const journal = durable({ dir: join(project.dir, "journals") });
    await using server = await watched(refunder(), {}, [
      journal,
      guard({ ask: ["refund"], approve: journal.approver }),
    ]);
    const run = () => server.app.run({ prompt, runId: "r1", report: { dir: join(project.dir, "report") } });
    const { questions } = await run().catch((paused) => paused);
    const live = await open(server.url);
    await eventually(() => live.texts(".run-row .state")).toEqual(["waiting"]);
    expect(await live.texts(".notice")).toEqual([expect.stringMatching(/^Waiting: .* an approval/)]);
    await live.box("refund").click();
    await eventually(() => live.texts(RINGS)).toEqual([
      "durable",
      "passed on",
      "guard",
      "paused",
      "refund",
      "not reached",
    ]);
    expect(await live.texts(".next-error, [data-status=error]")).toEqual([]);

    await journal.answer(questions[0].id, true);
    await run();
    await live.page.getByRole("link", { name: "its resume" }).click();
    for (const { page, texts } of [live, await openExport(project)]) {
      await eventually(() => texts(STATUS)).toEqual(["ok"]);
      expect(await texts(".run-row .figures")).toEqual([expect.stringMatching(/240 tokens · \$0.02$/)]);
      await page.getByRole("link", { name: "the run that paused" }).click();
      await eventually(() => texts(STATUS)).toEqual(["resumed"]);
    }
  });

  test("one failing branch is one error, its key leads there, and the other branches are cancelled", async () => {
    const broken = { ...model(), chat: () => Promise.reject(new ProviderError("No such model.")) };
    await using server = await watched(
      workflow(parallel([agent("A", hanging()), agent("B", hanging()), agent("C", broken)])),
    );
    await expect(server.app.run({ prompt })).rejects.toThrow();
    const { texts, press } = await open(server.url);
    await eventually(() => texts(".next-error")).toEqual(["1 error "]);
    expect(await texts(".card :is(.badge, .summary)")).toEqual(["cancelled", "cancelled", "No such model."]);
    await press("e");
    await eventually(() => texts(".inspector header p")).toEqual(["chat in All / parallel / C"]);
  });

  test("a waiting tool shows its arguments and what it waits for, and search finds the arguments", async () => {
    const [approved, done] = [gate(), gate()];
    const approve = () => approved.opened.then(() => true);
    await using server = await watched(
      refunder(() => done.opened),
      {},
      [guard({ ask: [{ tool: "refund", reason: "Over 500 euros." }], approve })],
    );
    const run = server.app.run({ prompt });
    const { texts, box } = await open(server.url);
    await box("refund").click();
    await eventually(() => texts("[aria-label='Waiting for'] p")).toEqual(["The plugin guard"]);
    expect(await texts("[aria-label=Arguments]")).toEqual([expect.stringContaining("INV-2041")]);
    expect(await texts(".card .badge")).toEqual(["waiting in guard", "Over 500 euros."]);
    approved.open();
    await eventually(() => texts("[aria-label='Waiting for'] p")).toEqual(["The tool"]);
    done.open();
    await run;

    const later = await open(server.url);
    await eventually(() => later.texts(".task")).toEqual([prompt]);
    await later.page.keyboard.type("/inv-2041");
    expect(await later.texts(".sidebar footer")).toEqual(["1 run"]);
    await later.page.keyboard.type("9");
    await eventually(() => later.texts(".sidebar footer")).toEqual(["0 of 1 run"]);
  });

  test("a script that is over in a moment appears on a page that has long been open", async () => {
    const port = await freePort();
    const first = await watched(agent("Quick"), { port });
    const { page, texts } = await open(first.url);
    await eventually(() => texts(".connection")).toEqual(["Live"]);
    await first.app.dispose();
    // As many failed WebSockets as this would make a browser hold the next one back.
    for (let probe = 0; probe < 8; probe++) await page.waitForRequest((request) => request.method() === "HEAD");

    const app = Thena.create(agent("Quick"));
    await app.use(thenaFlow({ port }));
    await app.run({ prompt: "In and out" });
    await app.dispose();
    await eventually(() => texts(".task")).toEqual(["In and out"]);
  });

  test("resetting the view fits 14 parallel tools", async () => {
    await using server = await watched(agent("Wide", model([Array(14).fill(["work"])]), [toolNamed("work", () => "")]));
    await server.app.run({ prompt });
    const { page } = await open(server.url);
    await page.getByRole("button", { name: "Reset the view" }).click();
    await eventually(() => page.locator(".card[data-kind=tool]").count()).toBe(14);
    const [pane, frame] = await Promise.all([".graph", ".frame"].map((part) => page.locator(part).boundingBox()));
    expect(frame!.x).toBeGreaterThanOrEqual(pane!.x);
    expect(frame!.x + frame!.width).toBeLessThanOrEqual(pane!.x + pane!.width);
  });

  // The rest does not depend on the browser.
  if (name !== "Chromium") return;

  test("a failure in a nested run counts once, though it also fails the tool that started the run", async () => {
    const broken = agent("Inner", { ...model(), chat: () => Promise.reject(new ProviderError("No such model.")) });
    await using server = await watched(worker((_, ctx) => ctx.runWorkflow(broken, { prompt })));
    await server.app.run({ prompt });
    const { texts, press } = await open(server.url);
    await eventually(() => texts(".next-error")).toEqual(["1 error "]);
    await press("e");
    await eventually(() => texts(".inspector header p")).toEqual(["chat in Worker / work / Inner"]);
  });

  test("a plugin that throws has crashed", async () => {
    const buggy = { name: "buggy", tool: () => Promise.reject(new TypeError("Oops.")) };
    await using server = await watched(worker(), {}, [buggy]);
    await expect(server.app.run({ prompt })).rejects.toThrow();
    const { texts, box } = await open(server.url);
    await box("work").click();
    await eventually(() => texts(RINGS)).toEqual(["buggy", "crashed", "work", "not reached"]);
  });

  test("a call that is aborted in a rate limiter's queue waits there, and is then cancelled", async () => {
    await using server = await watched(worker(), {}, [rateLimit({ requestsPerMinute: 1 })]);
    const run = server.app.run({ prompt });
    const { page, texts } = await open(server.url);
    await eventually(() => texts(".card .badge")).toEqual(["waiting in rateLimit"]);
    run.abort(new Error("The screen broke."));
    await page.locator(".card[data-status=cancelled]").click();
    await eventually(() => texts(RINGS)).toEqual(["rateLimit", "cancelled", "small", "not reached"]);
    expect(await texts(".next-error, .run-row .state")).toEqual(["cancelled"]);
    expect(await texts(".notice")).toEqual(["Cancelled: The screen broke."]);
  });

  test("a tool that the budget stops is not reached, and the run says why it stopped", async () => {
    await using server = await watched(worker(undefined, 2));
    await expect(server.app.run({ prompt, budget: { maxToolCalls: 1 } })).rejects.toThrow();
    const { texts, box } = await open(server.url);
    await box("work").last().click();
    await eventually(() => texts(STATUS)).toEqual(["not reached"]);
    expect(await texts(".notice, .next-error")).toEqual([expect.stringMatching(/^Stopped: .*maxToolCalls/)]);
  });

  test("a failed primary and its fallback each have their own time", async () => {
    const chat = () => sleep(300).then(() => Promise.reject(new ProviderError("Overloaded.", { retryable: true })));
    const ends: any[] = [];
    const plugins = [
      fallback([{ ...model(), model: "backup" }]),
      { name: "ends", onEvent: (event) => ends.push(event) },
    ];
    await using server = await watched(agent("Asker", { ...model(), chat }), {}, plugins);
    await server.app.run({ prompt });
    const { texts, box } = await open(server.url);
    await box("small").click();
    await eventually(() => texts(".centre :is(.name, .did, .hint)")).toEqual([
      "small",
      "failed",
      "Overloaded.",
      "backup",
      "answered",
    ]);
    const { attempts } = ends.find((event) => event.attempts);
    expect(attempts[0].durationMs).toBeGreaterThan(290);
    expect(await texts(".centre .time")).toEqual(attempts.map(({ durationMs }) => duration(durationMs)));
  });

  test("an export shows and finds the run's own prompt, though a summariser's call ended first", async () => {
    const summarize = (_, inv) => inv.ctx.runWorkflow(agent("Summariser"), { prompt: '{"messages":[]}' });
    await using server = await watched(agent("Quick"), {}, [contextWindow({ maxTurns: 3, summarize })]);
    using project = install();
    const history = Array.from({ length: 8 }, (_, n) => ({ role: n % 2 ? "assistant" : "user", content: `Old ${n}` }));
    await server.app.run({
      prompt: "Visit Lima",
      state: { history } as any,
      report: { dir: join(project.dir, "report") },
    });
    const { page, texts } = await openExport(project);
    await eventually(() => texts(".card .badge")).toContain("2 inside");
    await page.keyboard.type("/lima");
    expect(await texts(".task")).toEqual(["Visit Lima"]);
  });

  test("a link to the one failed run of 300 still leads to its node", async () => {
    let failedId = "";
    const work = (_, { data, id }) => {
      if (!data.fails) return "worked";
      failedId = id;
      throw new Error("Disk full.");
    };
    await using server = await watched(worker(work));
    for (let n = 0; n < 300; n++) await server.app.run({ prompt, data: { fails: n === 5 } });
    const { texts } = await open(`${server.url}/#node=${failedId}`);
    await eventually(() => texts(".failure pre")).toEqual([expect.stringContaining("Disk full.")]);
  });

  test.skipIf(!hasLlama)(
    "a reply from a real llama.cpp server grows on the page, and a cut one has a badge",
    async () => {
      const llama = await startLlama();
      onTestFinished(llama.stop);
      const provider = openai({ model: "tiny", baseURL: `${llama.url}/v1`, apiKey: "none" });
      // The tiny model writes faster than a page can be asked, so the test holds the reply back at two points.
      const [more, finish] = [gate(), gate()];
      const paced = {
        name: "paced",
        async chat(inv, next) {
          const pieces: string[] = [];
          const turn = await inv.attempt(next, {
            sampling: { maxTokens: 200 },
            onToken: (text) => (pieces.push(text) <= 40 ? inv.onToken(text) : undefined),
          });
          await more.opened;
          for (const text of pieces.slice(40)) inv.onToken(text);
          await finish.opened;
          return turn;
        },
      };
      await using server = await watched(agent("Clock", provider as any), {}, [paced]);
      const { texts, box } = await open(server.url);
      const run = server.app.run({ prompt: "Go on forever." });
      run.onToken(() => {});
      await box("tiny").click();
      const soFar = async () => (await texts("[aria-label='Reply so far'] pre")).join();
      await eventually(soFar).toMatch(/^(tick tock ){5}/);
      const { length } = await soFar();
      more.open();
      await eventually(soFar).toSatisfy((text) => text.length > length);
      finish.open();
      await run.catch(() => {});
      await eventually(() => texts(".card .badge")).toEqual(["cut at the length limit"]);
    },
  );

  test("a workflow that ends in a function step shows that step's output", async () => {
    await using server = await watched(
      workflow(agent("Quick"), function total() {
        return { sum: 42 };
      }),
    );
    await server.app.run({ prompt });
    const { texts } = await open(server.url);
    await eventually(() => texts("[aria-label=Output] pre")).toEqual([expect.stringMatching(/"sum": 42/)]);
  });

  test("npx finds the command in the clone, and a dangling link does not stop it", async () => {
    using project = install();
    symlinkSync(join(project.dir, "gone.json"), join(project.dir, "report.json"));
    const html = join(project.dir, "run.html");
    const cwd = fileURLToPath(new URL("../../..", import.meta.url));
    const args = ["--offline", "--no", "--", "@thenajs/flow", project.dir, fixture, "--html", html];
    const { stdout, stderr } = spawnSync("npx", args, { cwd, encoding: "utf8" });
    expect([stdout, stderr]).toEqual([
      expect.stringContaining("Wrote 1 run"),
      expect.stringMatching(/Skipped: .*report\.json/),
    ]);
    const { texts } = await open(pathToFileURL(html).href);
    await eventually(() => texts(".card .badge")).toContain("denied");
  });
});
