import { rmSync } from "node:fs";
import type { Provider } from "@thenajs/core";
import { thenaFlow } from "@thenajs/flow";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually, useBrowser } from "#support/browser";
import { executablePath } from "#support/chromium";
import { gate } from "#support/gate";
import { makeRepository } from "#support/repository";
import { createApp } from "../src/app.js";
import { standIn } from "../src/stand-in.js";

const prompt = "Release this to production.";

describe.skipIf(!executablePath)("the demo in Flow", () => {
  const open = useBrowser();

  test("its nodes appear live, the denied deploy is marked, and the inspector names the guard", async () => {
    const repository = makeRepository();
    onTestFinished(() => rmSync(repository, { recursive: true }));
    const secondCall = gate();
    const held: Provider = {
      ...standIn,
      async chat(request) {
        if (request.messages.some(({ role }) => role === "tool")) await secondCall.opened;
        return standIn.chat(request);
      },
    };
    await using app = await createApp(repository, held);
    const flow = thenaFlow({ port: 0 });
    await app.use(flow);
    const { page, texts, press } = await open(flow.url);
    await eventually(() => texts(".connection")).toEqual(["Live"]);

    const run = app.run({ prompt });
    await eventually(() => texts(".card .name")).toEqual(["rules", "read_log", "rules"]);
    expect(await texts(".box[data-status=running] .name")).toEqual(["Releaser", "rules"]);
    secondCall.open();
    await run;
    await eventually(() => texts(".box[data-status=running]")).toEqual([]);

    await eventually(() => texts(".card[data-status=error] :is(.name, .badge)")).toEqual(["deploy", "denied"]);
    await page.locator(".card[data-status=error]").click();
    await eventually(() => texts(".layer :is(.name, .did)")).toEqual(["guard", "refused", "deploy", "not reached"]);
    expect(await texts("[aria-label=Arguments] pre")).toEqual([
      '"production"',
      expect.stringContaining("Release notes\n"),
    ]);
    expect(await texts("[aria-label=Result] pre")).toEqual([expect.stringContaining("Deploy to staging instead.")]);

    await app.run({ prompt });
    await eventually(() => page.locator(".run-row .icon-ok").count()).toBe(2);
    await press("p", "2");
    await eventually(() => texts(".row .badge.good")).toEqual(Array(5).fill("cache hit"));
  });
});
