import { describe, expect, test } from "vitest";
import { executablePath } from "#support/chromium";
import { refuse } from "#support/stand-in";
import { ASK, call, PHONE, scriptedDesk, startDesk, useProfiles } from "./desk.js";

const WITHDRAWS = "This withdraws the refund that waits for our staff.";
const EARLIER = "Done earlier, and it still stands";
const CANNOT = "This could not be done.";

describe.runIf(executablePath)("a customer's refund", () => {
  const { askForRefund, approve } = useProfiles();

  async function expectWaiting(desk, count) {
    const headers = { authorization: `Bearer ${desk.staffUrl.split("#")[1]}` };
    const { refunds }: any = await (await fetch(`${desk.url}api/refunds`, { headers })).json();
    expect(refunds.filter(({ outcome }) => outcome === "waiting")).toHaveLength(count);
  }

  test("of an order that is shipped, unknown or refunded is refused at once, and so is a late cancellation", async () => {
    const desk = await startDesk();
    const { tab } = await askForRefund(desk);
    await approve(desk);
    for (const [asked, told] of [
      ["Refund order 1042", "Order 1042 is shipped, and only an order that is delivered can be refunded."],
      ["Refund order 7", "There is no order 7."],
      [ASK, "Order 1041 has already been refunded."],
      ["Cancel order 1042", "can be cancelled."],
    ]) {
      await tab.button("Regenerate").waitFor();
      await tab.say(asked);
      await tab.sees(told);
    }
    expect(await tab.cards()).toEqual(["Done", CANNOT, CANNOT, CANNOT, CANNOT]);
    await expectWaiting(desk, 0);
  });

  test("still waits after more messages, which are answered once staff have decided", async () => {
    const desk = await startDesk();
    const { tab } = await askForRefund(desk);
    for (const [index, text] of ["any news?", "Show my orders"].entries()) {
      await tab.say(text);
      await tab.page.getByText("once your earlier request is settled").nth(index).waitFor();
    }
    await tab.sees("Your refund still waits for our staff.");
    expect(await tab.cards()).toEqual([expect.stringContaining("Waiting for our staff")]);
    await approve(desk);
    await tab.sees("Refunded $64.00");
    await tab.page.getByRole("cell", { name: "refunded" }).waitFor();
  });

  test("stays in view after Try again and Regenerate, and is not filed again", async () => {
    const toRefund = [call("transfer_to_Billing"), call("refund", { order: 1041 })];
    const fails = refuse(400, { message: "Broken." });
    const desk = await scriptedDesk(...toRefund, fails, ...toRefund, { text: ["Paid."] }, { text: ["All set."] });
    const { tab } = await askForRefund(desk);
    await approve(desk);
    await tab.button("Try again").click();
    await tab.shows(ASK, "Paid.");
    expect(await tab.cards()).toEqual([EARLIER, CANNOT]);
    await tab.button("Regenerate").click();
    await tab.shows(ASK, "All set.");
    await tab.page.reload();
    await tab.lists(".tool :is(strong, small)", ASK, EARLIER);
    await expectWaiting(desk, 0);
  });

  test("is withdrawn by Stop, Delete or an edit only once the customer has agreed to that", async () => {
    const desk = await startDesk();
    const { tab } = await askForRefund(desk);
    await tab.say("any news?");
    await tab.sees("once your earlier request is settled");
    await tab.button("Edit").first().click();
    expect(await tab.button("Save").isDisabled()).toBe(true);
    await tab.page.keyboard.type(", please");
    for (const name of ["Save", "Stop", `Delete "${ASK}"`])
      expect(await tab.answers(false, () => tab.button(name).click())).toContain(WITHDRAWS);
    await expectWaiting(desk, 1);
    await tab.answers(true, () => tab.button("Stop").click());
    await tab.lists(".tool-minus small", "Withdrawn. Nothing was changed.");
    await expectWaiting(desk, 0);
    expect(await tab.answers(false, () => tab.button(`Delete "${ASK}"`).click())).toBe(`Delete "${ASK}"?`);
  });

  test("is not touched by the tap that closes a phone's drawer", async () => {
    const desk = await startDesk();
    const { tab } = await askForRefund(desk, PHONE);
    const asked: string[] = [];
    tab.page.on("dialog", (dialog) => asked.push(dialog.message()) && dialog.accept());
    const stop = await tab.button("Stop").boundingBox();
    await tab.button("Conversations").tap();
    await tab.page.touchscreen.tap(stop.x + stop.width - 4, stop.y + stop.height / 2);
    await tab.page.getByRole("navigation").waitFor({ state: "hidden" });
    expect(asked).toEqual([]);
    await expectWaiting(desk, 1);
  });
});
