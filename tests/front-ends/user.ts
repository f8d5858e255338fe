// What a user does in each client's page.
import type { Page } from "playwright-core";
import { eventually } from "#support/browser";

const button = (page: Page, name: string) => page.getByRole("button", { name }).last();

/** assistant-ui shows this after a text that is still being written. */
const CURSOR = "●";

const PLAIN = {
  texts: "#root p",
  stop: (page: Page) => button(page, "Stop").click(),
  async edit(page: Page, text: string) {
    page.once("dialog", (dialog) => dialog.accept(text));
    await button(page, "Edit").click();
  },
};

export const CLIENTS: Record<string, typeof PLAIN & { page: string }> = {
  "Stock `useChat`": { ...PLAIN, page: "stock" },
  "`transport()`": { ...PLAIN, page: "transport" },
  Vue: { ...PLAIN, page: "vue" },
  "assistant-ui": {
    ...PLAIN,
    page: "assistant-ui",
    async edit(page, text) {
      await button(page, "Edit").click();
      await page.getByLabel("New text").fill(text);
      await page.keyboard.press("Enter");
    },
  },
  CopilotKit: {
    ...PLAIN,
    page: "copilotkit",
    texts: "#root p, [data-testid=copilot-user-message] > :first-child",
    stop: (page) => page.getByTestId("copilot-send-button").click(),
    async edit(page, text) {
      await page.getByTestId("copilot-user-message").last().hover();
      await PLAIN.edit(page, text);
    },
  },
};

export function userOf(page: Page, client = PLAIN) {
  const texts = async () =>
    (await page.locator(client.texts).allTextContents()).map((text) => text.replace(CURSOR, "").trim()).filter(Boolean);
  /** A reply's last word shows before its stream ends, so each page says whether its client is still at work. */
  const idle = () => page.locator("[data-busy=false]").waitFor({ state: "attached" });
  return {
    page,
    texts,
    /** Sends a message, and waits for the page to show `reply`. */
    async say(text: string, reply: string) {
      await idle();
      await page.getByRole("textbox").fill(text);
      await page.keyboard.press("Enter");
      await page.getByText(reply).last().waitFor();
    },
    sees: (...expected: string[]) => eventually(texts).toEqual(expected),
    click: (name: string) => idle().then(() => button(page, name).click()),
    edit: (text: string) => idle().then(() => client.edit(page, text)),
    stop: () => client.stop(page).then(idle),
    reload: () => page.reload().then(() => page.getByRole("textbox").waitFor()),
  };
}
