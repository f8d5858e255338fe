import { describe, expect, test } from "vitest";
import { executablePath } from "#support/chromium";
import { scriptedDesk, startDesk, useProfiles } from "./desk.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const photo = { name: "lamp.png", mimeType: "image/png", buffer: Buffer.from(PIXEL, "base64") };
const pdf = (bytes) => ({ name: "bill.pdf", mimeType: "application/pdf", buffer: Buffer.alloc(bytes, "%PDF") });

describe.runIf(executablePath)("conversations", () => {
  const { visit } = useProfiles();

  test("two that begin alike can be told apart, and renamed", async () => {
    const tab = await visit((await scriptedDesk({ text: ["**Hello.**"] }, { text: ["**Hello.**"] })).url);
    for (const _ of [1, 2]) {
      await tab.button("New conversation").click();
      await tab.sees("How can we help?");
      await tab.say("Hi");
      await tab.button("Regenerate").waitFor();
    }
    await tab.lists("nav a span + small", "Hello.", "Hello.");
    const [open, other] = await tab.page.locator("nav a").allTextContents();
    const reference = await tab.page.locator("h1 small").textContent();
    expect([open.includes(reference), other.includes(reference)]).toEqual([true, false]);
    await tab.answers("My lamp", () => tab.button('Rename "Hi"').first().click());
    await tab.lists("nav a span", "My lamp", "Hi");
    await tab.page.reload();
    await tab.lists("nav a span", "My lamp", "Hi");
  });

  test("files reach the model, and stay through a reload and an edit", async () => {
    const desk = await scriptedDesk({ text: ["I see."] }, { text: ["Still."] });
    const tab = await visit(desk.url);
    const attach = async (...files) => {
      const [chooser] = await Promise.all([
        tab.page.waitForEvent("filechooser"),
        tab.button("Attach a photo or PDF").click(),
      ]);
      await chooser.setFiles(files);
    };
    await attach({ ...photo, name: "lamp.svg", mimeType: "image/svg+xml" });
    await tab.sees("photos and PDFs only");
    await attach(pdf(5_000_001));
    await tab.sees("5 MB in all");
    await attach(photo, pdf(100_000), { ...photo, name: "wrong.png" });
    await tab.button("Remove wrong.png").click();
    await tab.say("It is broken");
    await tab.shows("It is broken", "I see.");
    expect(await tab.button("Remove lamp.png").count()).toBe(0);
    await tab.page.reload();
    await tab.button("Edit").click();
    await tab.page.keyboard.type("!\n");
    await tab.shows("It is broken!", "Still.");
    await tab.page.getByAltText("lamp.png").evaluate((image) => image.decode());
    const link = await tab.page.getByRole("link", { name: "bill.pdf" }).evaluate(({ href }) => href);
    expect((await (await tab.page.request.get(link)).body()).equals(pdf(100_000).buffer)).toBe(true);
    const sent = desk.model.requests.map(({ body }) => JSON.stringify(body));
    expect(sent.map((body) => body.includes(PIXEL) && body.includes("bill.pdf"))).toEqual([true, true]);
  });

  test("the largest file can be sent with no text, and the stand-in says that it cannot read it", async () => {
    const tab = await visit((await startDesk()).url);
    await tab.page.locator("[type=file]").setInputFiles(pdf(5_000_000));
    await tab.button("Send").click();
    await tab.shows("Thank you for the file. Only a real model can read it.");
    await tab.lists("nav a span", "bill.pdf");
  });
});
