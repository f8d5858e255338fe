import { describe, expect, test } from "vitest";
import { executablePath } from "#support/chromium";
import { standIn } from "#support/stand-in";
import { ASK, heldReply, scriptedDesk, startDesk, useProfiles } from "./desk.js";
import { eventually } from "./launch.js";

describe.runIf(executablePath)("when something fails", () => {
  const { newProfile, visit } = useProfiles();
  const holds = (tab, text) => eventually(async () => expect(await tab.box.inputValue()).toBe(text));

  test("a draft outlives a reload, and a message sent offline outlives a switch of thread", async () => {
    const desk = await scriptedDesk({ text: ["Hello."] });
    const { context, open } = await newProfile();
    const tab = await open(desk.url);
    await tab.box.fill("My lamp");
    await tab.page.reload();
    await holds(tab, "My lamp");
    await tab.sees("How can we help?");
    // Only the message fails, as when the page has not yet noticed that it is offline.
    await context.route("**/api/chat", (route) => route.abort("internetdisconnected"), { times: 1 });
    await tab.button("Send").click();
    await tab.sees("Your message was not sent.");
    await context.setOffline(true);
    await tab.button("New conversation").click();
    await holds(tab, "");
    await tab.page.getByRole("link", { name: /My lamp.*Not sent/ }).click();
    await holds(tab, "My lamp");
    await context.setOffline(false);
    await tab.button("Send").click();
    await tab.shows("My lamp", "Hello.");
    await tab.page.reload();
    await holds(tab, "");
  });

  test("after 100 seconds without the server, both pages recover within three", async () => {
    const desk = await startDesk();
    const { context, open } = await newProfile();
    await context.clock.install();
    const [tab, office] = [await open(desk.url), await open(desk.staffUrl)];
    await tab.say(ASK);
    await office.button("Approve").waitFor();
    await tab.sees("Waiting for our staff");
    await context.clock.pauseAt(Date.now() + 60_000);
    await desk.kill();
    // A second at a time, so that each request fails and is tried again as it would be.
    const pass = async (seconds) => {
      for (let second = 0; second < seconds; second++) await context.clock.runFor(1000);
    };
    await pass(100);
    await tab.sees("Reconnecting");
    await office.sees("cannot be reached");

    await desk.restart();
    const thread = `${desk.url}api/chat/${tab.page.url().split("#")[1]}`;
    await context.request.post(`${thread}/rename`, { data: { title: "News" } });
    await pass(3);
    await tab.lists("nav a span", "News");
    await tab.sees("Your refund still waits");
    await office.lists("[role=alert]");
  });

  test("cleared cookies are explained, and the customer can start again with their text", async () => {
    const desk = await scriptedDesk({ text: ["Hello."] });
    const { context, open } = await newProfile();
    const tab = await open(desk.url);
    await tab.sees("How can we help?");
    await context.clearCookies();
    await tab.box.fill("Hi");
    await tab.box.press("Enter");
    await tab.sees("Your session has ended.");
    await Promise.all([tab.page.waitForEvent("load"), tab.button("Start again").click()]);
    await tab.button("Send").click();
    await tab.shows("Hi", "Hello.");
  });

  test("a model that hangs is given up, and the customer can try again", async () => {
    const model = await standIn(heldReply("Let me ", "see."), { text: ["Hello."] });
    const tab = await visit((await startDesk({ OPENAI_BASE_URL: model.url, MODEL_TIMEOUT_MS: "3000" })).url);
    await tab.say("Hi");
    await tab.sees("Sorry, we could not answer just now. Please try again.");
    await tab.button("Try again").click();
    await tab.shows("Hi", "Hello.");
  });
});
