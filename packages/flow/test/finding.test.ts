// A run must stay findable among many, by a link, and on a phone.
import { FatalToolError } from "@thenajs/core";
import { describe, expect, test } from "vitest";
import { eventually, useBrowser } from "#support/browser";
import { executablePath } from "#support/chromium";
import { Runs } from "../page/model/runs.js";
import { agent, watched, worker } from "./apps.js";

const PHONE = { viewport: { width: 390, height: 664 } };

/** Run 5 fails, and each even run recovers from a tool's error. */
const flaky = () =>
  worker((_, { data: { n } }) => {
    if (n === 5) throw new FatalToolError("Disk full.");
    if (n % 2 === 0) throw new RangeError("Try again.");
    return "worked";
  });

async function runMany(app, count: number) {
  for (let n = 0; n < count; n++) {
    await app.run({ prompt: `Job ${n}.`, data: { n }, tags: { team: n < 2 ? "red" : "blue" } }).catch(() => {});
  }
}

test("an open page forgets recovered runs before the failed one and the newest", async () => {
  const runs = new Runs();
  await using server = await watched(flaky(), {}, [{ name: "page", onEvent: (event) => runs.add(event) }]);
  await runMany(server.app, 30);
  runs.trim(6, Infinity, []);
  const tasks = [...runs.all].map(({ task }) => task);
  expect(tasks).toEqual(expect.arrayContaining(["Job 5.", "Job 27.", "Job 28.", "Job 29."]));
});

describe.skipIf(!executablePath)("finding a run", () => {
  const open = useBrowser();

  test("of 300 runs, the failed one and the newest are kept, and the failed one can be listed alone", async () => {
    await using server = await watched(flaky());
    await runMany(server.app, 300);
    const { page, texts } = await open(server.url);
    const newest = Array.from({ length: 10 }, (_, n) => `Job ${299 - n}.`);
    await eventually(async () => (await texts(".task")).slice(0, 10)).toEqual(newest);
    expect(await texts(".sidebar footer p")).toEqual(["200 older runs forgotten, successes first"]);
    await page.getByRole("button", { name: "Failed" }).click();
    await eventually(() => texts(".task")).toEqual(["Job 5."]);
  });

  test("the filters are in the address, and outlast picking a run", async () => {
    await using server = await watched(flaky());
    await runMany(server.app, 13);
    const { page, texts } = await open(server.url);
    await page.getByRole("button", { name: "team=blue" }).click();
    await page.getByRole("button", { name: "Errors" }).click();
    await page.getByLabel("Search runs").pressSequentially("job 0.");
    await page.locator(".run-row").click();
    const linked = await open(page.url());
    await eventually(() => linked.texts(".task")).toEqual(["Job 10."]);
    expect(await linked.page.getByLabel("Search runs").inputValue()).toBe("job 0.");
    expect(await linked.texts(".sidebar [aria-pressed=true]")).toEqual(["Errors", "team=blue"]);
    expect(await texts(".task")).toEqual(["Job 10."]);
  });

  test.for([
    ["the end of a long prompt", "needle"],
    ["the end of a long error", "thimble"],
    ["an error's name", "rangeerror"],
  ])("search finds %s", async ([, word]) => {
    const hay = "hay ".repeat(1000);
    const work = (_, { data }) => (data.fails ? Promise.reject(new RangeError(`${hay}thimble`)) : "worked");
    await using server = await watched(worker(work));
    await server.app.run({ prompt: `${hay}needle`, data: { fails: true } });
    await server.app.run({ prompt: "Other." });
    const { page, texts } = await open(server.url);
    await page.getByLabel("Search runs").fill(word);
    await eventually(() => texts(".sidebar footer")).toEqual(["1 of 2 runs"]);
  });

  test("on a phone, / opens the search", async () => {
    await using server = await watched(agent("Quick"));
    for (const prompt of ["Entry 3", "Other"]) await server.app.run({ prompt });
    const { page, texts } = await open(server.url, PHONE);
    await eventually(() => texts("h1")).toEqual(["Quick"]);
    await page.keyboard.type("/entry 3");
    await eventually(() => texts(".task")).toEqual(["Entry 3"]);
    expect(await texts(".tabs [aria-current=true]")).toEqual(["graph"]);
  });

  test.for(["the Runs button", "the search field"])("on a phone, Esc closes the list from %s", async (from) => {
    await using server = await watched(agent("Quick"));
    await server.app.run({ prompt: "Work." });
    const { page, press } = await open(server.url, PHONE);
    await page.getByRole("button", { name: "Runs (1)" }).click();
    if (from === "the search field") await page.getByLabel("Search runs").click();
    await press("Escape");
    await eventually(() => page.locator(".graph").isVisible()).toBe(true);
  });

  test("on a phone, j keeps the selected row of a comparison in view", async () => {
    await using server = await watched(worker(undefined, 6));
    for (const prompt of ["One.", "Two."]) await server.app.run({ prompt });
    const { page, press } = await open(`${server.url}/#view=compare`, PHONE);
    await page.getByText("First difference").waitFor();
    const isInView = () =>
      page.locator(".pair[aria-current=true]").evaluate((row) => {
        const { x, top, bottom } = row.getBoundingClientRect();
        return [top + 2, bottom - 2].every((y) => row.contains(document.elementFromPoint(x + 20, y)));
      });
    for (const key of "jjjjjjjjkkkkkk") {
      await press(key);
      await eventually(isInView).toBe(true);
    }
  });
});
