import { describe, expect, test } from "vitest";
import { executablePath } from "#support/chromium";
import { standIn } from "#support/stand-in";
import { ASK, call, heldReply, PHONE, scriptedDesk, startDesk, useProfiles } from "./desk.js";
import { eventually } from "./launch.js";

const TO_REFUND = [call("transfer_to_Billing"), { text: ["One moment."], ...call("refund", { order: 1041 }) }];
const REFUNDED = [ASK, "One moment.", "Your money is on its way."];
const lastReply = () => heldReply("Your money ", "is on its way.");

describe.runIf(executablePath)("the chat page", () => {
  const { newProfile, visit, askForRefund, approve } = useProfiles();

  async function expectOneRefund(desk, ...tabs) {
    for (const tab of tabs) {
      await tab.button("Regenerate").waitFor();
      await tab.shows(...REFUNDED);
      expect(await tab.cards()).toEqual(["Done"]);
    }
    expect(await desk.accounts()).toMatchObject([{ changes: [{ order: 1041, status: "refunded" }] }]);
  }

  test("a reload in mid-stream shows the text once", async () => {
    const reply = lastReply();
    const desk = await scriptedDesk(...TO_REFUND, reply);
    const { tab } = await askForRefund(desk);
    await approve(desk);
    await tab.shows(ASK, "One moment.", "Your money");
    await Promise.all([tab.page.waitForResponse(/stream$/), tab.page.reload()]);
    await tab.shows(ASK, "One moment.", "Your money");
    reply.finish();
    await expectOneRefund(desk, tab);
    await tab.sees("Billing has taken over from Triage");
    expect(desk.model.requests).toHaveLength(3);
  });

  test("after a reload a refund still waits for staff, and the page goes on once they answer", async () => {
    const desk = await scriptedDesk(...TO_REFUND, { text: [REFUNDED[2]] });
    const { tab } = await askForRefund(desk);
    await tab.page.reload();
    await tab.sees("Waiting for our staff");
    expect([await tab.button("Confirm").count(), await desk.accounts()]).toEqual([0, []]);
    await approve(desk);
    await expectOneRefund(desk, tab);
  });

  test("two tabs follow one thread, whichever of them acts", async () => {
    const reply = lastReply();
    const desk = await scriptedDesk(...TO_REFUND, reply, { text: ["Welcome."] });
    const { profile, tab } = await askForRefund(desk);
    const second = await profile.open(tab.page.url());
    await approve(desk);
    for (const each of [tab, second]) await each.shows(ASK, "One moment.", "Your money");
    reply.finish();
    await expectOneRefund(desk, tab, second);
    await second.say("Thanks");
    await tab.shows(...REFUNDED, "Thanks", "Welcome.");
  });

  test("the page recovers from a SIGKILL during the refund, and from another during the reply", async () => {
    const reply = lastReply();
    const desk = await scriptedDesk(...TO_REFUND, reply, reply, reply);
    const { tab } = await askForRefund(desk);
    await approve(desk);
    await eventually(async () => expect(await desk.accounts()).toHaveLength(1));
    await desk.kill();
    await desk.restart();
    await tab.shows(ASK, "One moment.", "Your money");
    await desk.kill();
    await tab.sees("Reconnecting");
    await Promise.all([tab.page.waitForResponse(/stream$/), desk.restart()]);
    await tab.shows(ASK, "One moment.", "Your money");
    reply.finish();
    await expectOneRefund(desk, tab);
  });

  test("an approved refund is made while the customer's page is closed, and only staff can approve it", async () => {
    const desk = await startDesk();
    const { tab } = await askForRefund(desk);
    const stranger = await visit(tab.page.url());
    await stranger.sees("How can we help?");
    await tab.page.goto(`${desk.url}staff#wrong`);
    await tab.sees("needs the staff key");
    expect((await tab.page.request.post(`${desk.url}api/refunds/1`, { data: { approved: true } })).status()).toBe(401);
    await approve(desk);
    await eventually(async () => expect(await desk.accounts()).toHaveLength(1));
  });

  test("the customer is told in plain words of a rejected refund, with staff's reason, and of a failed tool", async () => {
    const desk = await startDesk();
    const tab = await visit(desk.url);
    await tab.say("Where is order 7?");
    await tab.sees("This could not be done.");
    await tab.button("Regenerate").waitFor();
    await tab.say(ASK);
    const office = await visit(desk.staffUrl);
    await office.page.getByLabel("Reason for a rejection").fill("It is past 30 days.");
    await office.button("Reject").click();
    await tab.sees("That was not approved, so I have changed nothing. It is past 30 days.");
    expect(await tab.cards()).toEqual(["This could not be done.", "Our staff did not approve this"]);
    await office.lists("article .outcome", "Rejected by Sam. It is past 30 days.");
    expect(await desk.accounts()).toEqual([]);
    expect(desk.printed()).not.toContain("THENA_UNMATCHED_TOOL");
  });

  test("markup, script links and images in a model's text run and load nothing", async () => {
    const text = [
      `<script>window.ran = 1</script>\n\n<img src="/leak" onerror="window.ran = 1">\n\n`,
      "[one](javascript:window.ran=1) [two](JaVaScRiPt&colon;window.ran=1) [three](data:text/html,x)\n\n",
      "![chart](/leak?secret) ![again][ref] **bold** [help](/help)\n\n[ref]: /leak",
    ];
    const desk = await scriptedDesk({ text });
    const profile = await newProfile();
    const { page, say, sees, button } = await profile.open(desk.url);
    await say("<b>Hi</b>");
    await button("Regenerate").waitFor();
    for (const literal of ["<script>window.ran = 1</script>", "[image: chart]", "<b>Hi</b>"]) await sees(literal);
    const elements = await page.locator(".markdown :not(p, em)").evaluateAll((all) => all.map((one) => one.outerHTML));
    expect(elements).toEqual(["<strong>bold</strong>", expect.stringMatching(/^<a href="\/help"/)]);
    expect([await page.evaluate("window.ran"), profile.requested.filter((url) => /leak/.test(url))]).toEqual([
      undefined,
      [],
    ]);
    const policy = (await fetch(desk.url)).headers.get("content-security-policy");
    expect(policy).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  });

  test("a message in mid-turn is read, or stays unanswered after a stop; regenerate replaces, and an edit begins at the end", async () => {
    const first = heldReply("To Rome", ".");
    const says = (text) => ({ text: [text] });
    const desk = await scriptedDesk(first, heldReply("To Oslo", "."), says("To Bern."), says("Bern!"), says("Kept."));
    const tab = await visit(desk.url);
    await tab.say("Ship it");
    await tab.sees("To Rome");
    await tab.say("No, Oslo");
    await tab.sees("not read yet");
    first.finish();
    await tab.shows("Ship it", "To Rome.", "No, Oslo", "To Oslo");
    await tab.say("No, Bern");
    await tab.sees("not read yet");
    await tab.button("Stop").click();
    const earlier = ["Ship it", "To Rome.", "No, Oslo", "To Oslo", "No, Bern"];
    await tab.page.getByText("Stopped").nth(1).waitFor();
    await tab.shows(...earlier);
    await tab.button("Regenerate").click();
    await tab.shows(...earlier, "To Bern.");
    await tab.button("Regenerate").click();
    await tab.shows(...earlier, "Bern!");
    await tab.button("Edit").first().click();
    await tab.page.keyboard.type(" later");
    await tab.button("Save").click();
    await tab.shows("Ship it later", "Kept.");
  });

  test("the model sees no e-mail address, and a spent quota or a refused message is explained", async () => {
    const model = await standIn({ text: ["Noted."] });
    const tab = await visit((await startDesk({ OPENAI_BASE_URL: model.url, DAILY_TOKENS: "1" })).url);
    await tab.say("I am ann@example.com");
    await tab.shows("I am ann@example.com", "Noted.");
    expect(model.requests[0].body.messages.at(-1).content).toMatch(/^I am <email:\w+>$/);
    await tab.button("Regenerate").waitFor();
    await tab.say("More");
    await tab.sees("today's allowance");
    const long = "word ".repeat(14_000).trim();
    await tab.say(long);
    await tab.lists("[role=status]", "Your message was not sent. It is too long, so shorten it.");
    expect(await tab.box.inputValue()).toBe(long);
  });

  test("a keyboard alone can ask, confirm after a reload, and switch threads", async () => {
    const desk = await startDesk();
    const { page, sees, button } = await visit(desk.url);
    async function press(target) {
      await target.waitFor();
      await eventually(async () => {
        await page.keyboard.press("Shift+Tab");
        expect(await target.evaluate((element) => element.matches(":focus-visible"))).toBe(true);
      });
      await page.keyboard.press("Enter");
    }
    await sees("How can we help?");
    await page.keyboard.type("Change my e-mail to ann@example.com\n");
    await sees("Needs your confirmation");
    await page.reload();
    await press(button("Confirm"));
    await sees("Your e-mail address is now ann@example.com.");
    expect(await page.locator(":focus").getAttribute("aria-label")).toBe("Message");
    expect(await desk.accounts()).toMatchObject([{ email: "ann@example.com" }]);
    await press(button("New conversation"));
    await sees("How can we help?");
    await press(page.getByRole("link", { name: /Change my e-mail/ }));
    await sees("Your e-mail address is now");
  });

  test("at 390 px everything fits, and the thread list opens from a button", async () => {
    const desk = await startDesk();
    const { page, say, sees, button } = await visit(desk.url, PHONE);
    await sees("Stand-in, no model");
    await button("Show my orders").tap();
    await button("Regenerate").waitFor();
    expect(await page.getByRole("row").count()).toBe(4);
    await say("Where is 1042?");
    await page.getByRole("progressbar").waitFor();
    await button("Regenerate").waitFor();
    await say(`Cancel 1043 ${"x".repeat(200)}`);
    await button("Confirm").waitFor();
    for (const element of await page.locator("main :is(button, textarea, .bubble, .tool, table)").all()) {
      const { x, width } = await element.boundingBox();
      expect([x >= 0, x + width <= 390]).toEqual([true, true]);
    }
    await button("Decline").tap();
    await sees("You declined this");
    expect([await page.getByRole("navigation").isVisible(), await desk.accounts()]).toEqual([false, []]);
    await button("Conversations").tap();
    page.once("dialog", (dialog) => dialog.accept());
    await button('Delete "Show my orders"').tap();
    await sees("How can we help?");
    expect(await page.getByRole("navigation").isVisible()).toBe(false);
  });
});

test("with --chat, Flow runs beside the page and the tenants' routes still work", async () => {
  const { url, flowUrl } = await startDesk();
  expect(await (await fetch(flowUrl)).text()).toContain("Flow");
  const run = await fetch(`${url}runs`, {
    method: "POST",
    headers: { authorization: "Bearer a" },
    body: '{"prompt":"Hi"}',
  });
  expect(await run.text()).toContain("acme mug");
  expect([(await fetch(`${url}approvals`)).status, (await fetch(`${url}api/chat`)).status]).toEqual([401, 401]);
});
