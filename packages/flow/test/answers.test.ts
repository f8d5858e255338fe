// Compare must see whatever changes the caller's answer, and every part of a request. Old reports must still open.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Agent, branch, tool, Workflow } from "@thenajs/core";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { eventually, useBrowser } from "#support/browser";
import { executablePath } from "#support/chromium";
import { agent, model, toolNamed, watched } from "./apps.js";
import { install } from "./installed.js";

const prompt = "Work.";
const desk = (options: object) => Agent({ name: "Desk", provider: model(), prompt: "Be brief.", ...options })(class {});
const finalTool = (final: boolean) => ({ ...toolNamed("work", () => "Worked."), final });
const withSchema = (schema) => tool({ name: "work", description: "Works.", schema, execute: () => "" });

describe.skipIf(!executablePath)("reports in the page", () => {
  const open = useBrowser();

  /** Runs each app once, and opens the comparison of their reports. */
  async function compare(...apps: [definition: unknown, ...plugins: unknown[]][]) {
    using project = install();
    const answers: unknown[] = [];
    for (const [index, [definition, ...plugins]] of apps.entries()) {
      await using server = await watched(definition, {}, plugins);
      const dir = join(project.dir, "report");
      answers.push(await server.app.run({ prompt, runId: `r${index}`, report: { dir } }));
      const report = JSON.parse(readFileSync(join(dir, `r${index}`, "report.json"), "utf8"));
      expect([report.version, report.data.output]).toEqual([2, answers.at(-1)]);
    }
    project.flow("report", "--html", "run.html");
    return { answers, ...(await open(`${pathToFileURL(join(project.dir, "run.html"))}#view=compare`)) };
  }

  const Hooked = Agent({ name: "Desk", provider: model(), prompt: "Be brief." })(
    class {
      afterResponse = (text: string) => `${text} Goodbye.`;
    },
  );
  const signer = { name: "signer", run: async (_, next) => `${await next()} Goodbye.` };
  test.for([
    ["afterResponse", [Hooked]],
    ["a run middleware", [desk({}), signer]],
  ] as const)("answers that differ by %s are a difference", async ([, b]) => {
    const { texts, answers } = await compare([desk({})], [...b]);
    expect(answers).toEqual(["Done.", "Done. Goodbye."]);
    await eventually(() => texts(".verdict")).toEqual(["First difference: Desk (answer)"]);
    expect(await texts("[aria-label=Answer] ins")).toEqual([expect.stringContaining("Goodbye.")]);
  });

  test("in a workflow, the first difference is the agent whose answer changed", async () => {
    const all = (first) => Workflow({ name: "All", steps: [first, agent("Next")] })(class {});
    const { texts } = await compare([all(desk({}))], [all(Hooked), signer]);
    await eventually(() => texts(".verdict")).toEqual(["First difference: Desk (answer)"]);
  });

  test("answers that differ by a final tool are a difference", async () => {
    const provider = model([[["work"], ["note"]]]);
    const note = (final: boolean) => ({ ...toolNamed("note", () => "Noted."), final });
    const { texts, answers } = await compare(
      [desk({ provider, tools: [finalTool(true), note(false)] })],
      [desk({ provider, tools: [finalTool(false), note(true)] })],
    );
    expect(answers).toEqual(["Worked.", "Noted."]);
    await eventually(() => texts(".verdict")).toEqual(["First difference: Desk (answer)"]);
  });

  test("a reply that was cut at the length limit is a difference, though its text is the same", async () => {
    const chat = async (request) => ({ ...(await model().chat(request)), finishReason: "length" });
    const { texts } = await compare([desk({})], [desk({ provider: { ...model(), chat } })]);
    await eventually(() => texts(".verdict")).toEqual(["First difference: small (cut short)"]);
  });

  const numbered = [withSchema(z.object({ order: z.number() }))];
  test.for([
    ["toolChoice", { toolChoice: "none" }, "none"],
    ["tool definitions", { tools: [withSchema(z.object({ order: z.string() }))] }, "string"],
  ] as const)("a change in %s is the first difference", async ([aspect, change, word]) => {
    const { texts } = await compare(
      [desk({ tools: numbered })],
      [desk({ tools: numbered, provider: model([], "No."), ...change })],
    );
    await eventually(() => texts(".verdict")).toEqual([`First difference: small (${aspect}, reply)`]);
    expect(await texts(`[aria-label='${aspect}' i] ins`)).toEqual([word]);
  });

  test("a branch is called a branch", async () => {
    const steps = [branch({ name: "route", choose: () => "desk", cases: { desk: agent("Desk") } })];
    await using server = await watched(Workflow({ name: "All", steps })(class {}));
    await server.app.run({ prompt });
    const { texts, press, box } = await open(server.url);
    await box("route").waitFor();
    await press("j");
    await eventually(() => texts(".inspector header p")).toEqual(["branch in All"]);
  });

  // Each folder has the reports that this commit wrote for a run that paused, and for its resume.
  test.for([
    ["69bfd14", ["workflow", "agent", "chat", "tool", "chat"]],
    ["6b0c833", ["workflow", "branch", "agent", "chat", "tool", "chat"]],
  ] as const)("the version 1 reports of %s open whole, with today's names", async ([release, kinds]) => {
    using project = install();
    const { stderr } = project.flow(
      fileURLToPath(new URL(`fixtures/${release}`, import.meta.url)),
      "--html",
      "run.html",
    );
    expect(stderr).toBe("");
    const { page, texts, box } = await open(pathToFileURL(join(project.dir, "run.html")).href);
    await eventually(() => texts(".run-row .figures")).toEqual([expect.stringMatching(/240 tokens · \$0.02$/)]);
    await box("refund").click();
    expect(await page.locator(".box").evaluateAll((boxes) => boxes.map((one) => one.dataset.kind))).toEqual(kinds);
    await eventually(() => texts(".layer .did")).toContain("changed tool");
    expect(await texts("[aria-label=Result] pre")).toEqual(["Not really refunded."]);
  });
});
