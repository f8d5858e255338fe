import { describe, expect, test } from "vitest";
import { executablePath } from "#support/chromium";
import { gate } from "#support/gate";
import { ASK, PHONE, startDesk, useProfiles } from "./desk.js";

const WAITING = "Waiting for a decision";
const PAID = "Paid. Approved by Sam.";

describe.runIf(executablePath)("the back office", () => {
  const { visit, askForRefund } = useProfiles();

  /** Keeps a page from seeing any news, until the returned function is called. */
  async function freeze({ page }) {
    const { open, opened } = gate();
    await page.route(/refunds\?/, (route) => opened.then(() => route.continue()));
    return open;
  }

  async function twoRefunds(options?) {
    const desk = await startDesk();
    const { tab } = await askForRefund(desk);
    await askForRefund(desk);
    const office = await visit(desk.staffUrl, options);
    await office.lists(".request .outcome", WAITING, WAITING);
    const places = async () => Promise.all((await office.button("Approve").all()).map((one) => one.boundingBox()));
    const before = await places();
    const clickFirst = (options?) => office.page.mouse.click(before[0].x + 20, before[0].y + 20, options);
    return { desk, tab, office, clickFirst, expectNoMove: async () => expect(await places()).toEqual(before) };
  }

  test.each([
    ["wide", {}],
    ["narrow", PHONE],
  ])("on a %s screen, a double click on Approve refunds that card alone, however slow it is", async (_, options) => {
    const { desk, tab, office, clickFirst, expectNoMove } = await twoRefunds(options);
    await clickFirst({ clickCount: 2 });
    await office.lists(".request .outcome", PAID, WAITING);
    await expectNoMove();
    await clickFirst();
    await tab.sees("Refunded $64.00");
    expect([(await desk.accounts()).length, await office.page.getByRole("alert").count()]).toEqual([1, 0]);
    await office.button("Clear settled").click();
    await office.lists(".request .outcome", WAITING);
  });

  test("a click on a request that has just been withdrawn refunds nothing", async () => {
    const { desk, tab, office, clickFirst, expectNoMove } = await twoRefunds();
    const thaw = await freeze(office);
    await tab.answers(true, () => tab.button("Stop").click());
    await tab.sees("Withdrawn");
    await clickFirst();
    await office.sees("already been answered or withdrawn");
    thaw();
    await office.lists(".outcome", "No longer waiting", WAITING);
    await expectNoMove();
    await clickFirst();
    expect(await desk.accounts()).toEqual([]);
  });

  test("the record says who, how much, who approved, and paid or not, after the thread and the server are gone", async () => {
    const desk = await startDesk({ STAFF: "Ann, Bo" });
    const { tab } = await askForRefund(desk);
    await tab.button("New conversation").click();
    await tab.sees("How can we help?");
    await tab.say(ASK);
    await tab.sees("Waiting for our staff");
    const [ann, bo] = await Promise.all(desk.staffUrls.map((url) => visit(url)));
    await bo.lists(".outcome", WAITING, WAITING);
    const thaw = await freeze(bo);
    await ann.button("Approve").last().click();
    await tab.sees("Refunded $64.00");
    await ann.lists(".request .outcome", "Order 1041 has already been refunded.", "Paid. Approved by Ann.");
    expect(await ann.button("Approve").first().isDisabled()).toBe(true);
    await bo.button("Approve").first().click();
    thaw();
    const record = ["Not paid, though approved by Bo. Order 1041 has already been refunded.", "Paid. Approved by Ann."];
    await bo.lists("article .outcome", ...record);

    for (const left of [1, 0]) {
      await tab.answers(true, () => tab.button(`Delete "${ASK}"`).first().click());
      await tab.lists("nav a span", ...Array(left).fill(ASK));
    }
    await desk.kill();
    await desk.restart();
    await ann.page.reload();
    await ann.lists(".outcome", ...record);
    expect(await ann.page.locator("article").last().textContent()).toMatch(/order 1041 \$64\.00Customer \w{8} · /);
    expect(await desk.accounts()).toMatchObject([{ changes: [{ order: 1041 }] }]);
  });

  test("after Approve by keyboard the focus stays on that card, and another Enter does nothing", async () => {
    const { office } = await twoRefunds();
    await office.button("Approve").first().press("Enter");
    await office.lists(".request .outcome", PAID, WAITING);
    await office.page.keyboard.press("Enter");
    await office.lists(".request:has(:focus) .outcome", PAID);
    await office.lists("article .outcome", PAID);
  });
});
