import { join } from "node:path";
import { files } from "@thenajs/store";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launch as launchChromium } from "#support/chromium";
import { gate } from "#support/gate";
import { freePort } from "#support/programs";
import { sse, standIn } from "#support/stand-in";
import { eventually, launch } from "./launch.js";

/** Starts the built server with --chat. `restart` brings it back on the same port and files. */
export async function startDesk(settings = {}) {
  const env = { PORT: String(await freePort()), FLOW_PORT: "0", ...settings };
  let server;
  async function restart() {
    server = launch(env, server?.cwd, ["--chat"]);
    await eventually(() => expect(server.printed).toMatch(/Flow: .*\n/));
  }
  await restart();
  const [url, ...staffUrls] = [...server.printed.matchAll(/: +(http\S*)/g)].map((match) => match[1]);
  const flowUrl = staffUrls.pop();
  const store = files({ dir: join(server.cwd, ".thena/desk/journals") });
  onTestFinished(() => store.close());
  return {
    url,
    staffUrl: staffUrls[0],
    staffUrls,
    cwd: server.cwd,
    flowUrl,
    restart,
    printed: () => server.printed,
    kill: () => server.child.kill("SIGKILL") && server.exit,
    accounts: () => accountsIn(store),
  };
}

export async function accountsIn(store) {
  const heads = await store.list("", { after: "desk:account:", before: "desk:account;", limit: 100 });
  return heads.map(({ head }) => JSON.parse(head));
}

export const ASK = "Refund order 1041";
export const PHONE = { viewport: { width: 390, height: 780 }, isMobile: true, hasTouch: true };

export const call = (name, args = {}) => ({ calls: [{ id: name, name, json: JSON.stringify(args) }] });

/** A reply that streams `first`, and `rest` once `finish` is called. */
export function heldReply(first, rest) {
  const { open, opened } = gate();
  const chunk = (content, finish_reason?) => sse([{ choices: [{ index: 0, delta: { content }, finish_reason }] }]);
  async function reply(response) {
    response.writeHead(200, { "content-type": "text/event-stream" }).write(chunk(first));
    await opened;
    response.end(chunk(rest, "stop") + sse(["[DONE]"]));
  }
  return Object.assign(reply, { finish: open });
}

/** A desk whose OpenAI provider talks to a local server with these replies. */
export async function scriptedDesk(...script) {
  const model = await standIn(...script);
  return { model, ...(await startDesk({ OPENAI_BASE_URL: model.url })) };
}

/** `newProfile` starts a browser profile. Its test fails if a page throws, or breaks its CSP. */
export function useProfiles() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  async function newProfile(options = {}) {
    const context = await browser.newContext(options);
    const faults = [];
    const requested = [];
    context.on("weberror", (error) => faults.push(error.error().message));
    context.on("request", (request) => requested.push(request.url()));
    await context.exposeFunction("reportFault", (fault) => faults.push(fault));
    await context.addInitScript(
      `addEventListener("securitypolicyviolation", (event) => reportFault(event.blockedURI))`,
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    return { context, requested, open: async (url) => tabOf(await context.newPage(), url) };
  }

  const visit = async (url, options?) => (await newProfile(options)).open(url);

  async function askForRefund(desk, options?) {
    const profile = await newProfile(options);
    const tab = await profile.open(desk.url);
    await tab.say(ASK);
    await tab.sees("Waiting for our staff");
    return { profile, tab };
  }

  const approve = async (desk) => (await visit(desk.staffUrl)).button("Approve").click();

  return { newProfile, visit, askForRefund, approve };
}

async function tabOf(page, url) {
  await page.goto(url);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const box = page.getByLabel("Message", { exact: true });
  return {
    page,
    button,
    box,
    /** Does `act`, and answers the dialog that it opens: a text for a prompt, or yes or no. Resolves to its question. */
    async answers(answer, act) {
      const asked = page.waitForEvent("dialog").then(async (dialog) => {
        await (answer === false ? dialog.dismiss() : dialog.accept(answer === true ? undefined : answer));
        return dialog.message();
      });
      await act();
      return asked;
    },
    /** Waits until the elements' texts are exactly these. */
    lists: (selector, ...texts) =>
      eventually(async () => expect(await page.locator(selector).allTextContents()).toEqual(texts)),
    sees: (text) => page.getByText(text).first().waitFor(),
    async say(text) {
      await box.fill(text);
      await button("Send").click();
    },
    /** Waits until the conversation's texts are exactly these. */
    shows: (...texts) =>
      eventually(async () => expect(await page.locator(".bubble, .markdown").allTextContents()).toEqual(texts)),
    cards: () => page.locator(".tool small").allTextContents(),
  };
}
