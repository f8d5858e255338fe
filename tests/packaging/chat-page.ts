import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { launch } from "../support/chromium.js";
import { userEnv } from "./shell.js";

async function start(project: string, port: string) {
  // In a process group of its own, so that the server ends together with npm.
  const npm = spawn("npm", ["start"], { cwd: project, env: { ...userEnv, PORT: port }, detached: true });
  const closed = once(npm, "close");
  async function stop() {
    if (npm.exitCode === null && npm.signalCode === null) process.kill(-npm.pid!);
    await closed;
  }
  onTestFinished(stop);
  const errors = text(npm.stderr);
  const url = await new Promise<string>((resolve, reject) => {
    npm.stdout.on("data", (chunk) => {
      const printed = String(chunk).match(/http:\/\/127\S+/);
      if (printed) resolve(printed[0]);
    });
    npm.on("exit", async () => reject(new Error(await errors)));
  });
  return { url, stop };
}

/** Runs `npm start` in a project made from the chat template, and opens its page. */
export async function openChat(project: string) {
  const { url, stop } = await start(project, "0");
  const browser = await launch();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  return { page, restart: () => stop().then(() => start(project, new URL(url).port)) };
}

/** Gives an approval in the template's page, after a reload. */
export async function expectToChat(project: string) {
  const { page } = await openChat(project);
  const approve = page.getByRole("button", { name: "Approve" });
  await page.getByLabel("Message").fill("Cancel order 7");
  await page.keyboard.press("Enter");
  await approve.waitFor();
  await page.reload({ waitUntil: "networkidle" });
  await approve.click();
  await expect
    .poll(() => page.locator("p").allTextContents(), { timeout: 20_000 })
    .toEqual(["Cancel order 7", 'cancel_order {"order":"7"}', "Done. Order 7 is cancelled."]);
}
