// Runs each cell of the README's table of clients. A row or a column that has no test here fails.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { eventually } from "#support/browser";
import { gate } from "#support/gate";
import { calls, desk } from "./desk.js";
import { servePage, useChromium } from "./site.js";
import { CLIENTS, userOf } from "./user.js";

const readme = readFileSync(new URL("../../packages/chat/README.md", import.meta.url), "utf8");
const [[, ...columns], , ...rows] = readme
  .match(/^\| The user can .*?(?=\n\n)/ms)![0]
  .split("\n")
  .map((line) => line.split(/ ?\| ?/).slice(1, -1));

/** A reply that streams "One", and has the rest only once `opened` resolves. */
const counting =
  (opened: Promise<void>) =>
  async ({ begin, signal }) => {
    begin("One");
    await Promise.race([opened, new Promise((_, reject) => signal.addEventListener("abort", reject))]);
    return "One two.";
  };

type Start = (replies: unknown[]) => Promise<{
  server: Awaited<ReturnType<typeof desk>>;
  user: ReturnType<typeof userOf>;
  newTab(): Promise<ReturnType<typeof userOf>>;
}>;

/** `works` is what the cell says. Only a row that reads it can have a "no". */
const ROWS: Record<string, (start: Start, works: boolean) => Promise<void>> = {
  async Send(start) {
    const { server, user } = await start(["Hello.", "Fine."]);
    await user.say("Hi", "Hello.");
    await user.say("How are you?", "Fine.");
    await user.sees("Hi", "Hello.", "How are you?", "Fine.");
    expect(server.heard()).toEqual(["Hi", "Hello.", "How are you?"]);
  },

  async "Stop the turn on the server"(start, works) {
    const { open, opened } = gate();
    const { server, user } = await start([counting(opened), "Stopped."]);
    await user.say("Count", "One");
    await user.stop();
    if (!works) {
      open();
      return eventually(server.status).toBe("done");
    }
    await eventually(server.status).toBe("stopped");
    expect(server.provider.requests[0].signal.aborted).toBe(true);
    await user.say("Enough", "Stopped.");
    expect(server.heard()).toEqual(["Count", "One", "Enough"]);
  },

  async Edit(start) {
    const { server, user } = await start(["Hello.", "900 it is.", "90 it is."]);
    await user.say("Hi", "Hello.");
    await user.say("Send 900", "900 it is.");
    await user.edit("Send 90");
    await user.sees("Hi", "Hello.", "Send 90", "90 it is.");
    expect(server.heard()).toEqual(["Hi", "Hello.", "Send 90"]);
  },

  async Regenerate(start) {
    const { server, user } = await start(["Hello.", "Heads.", "Tails."]);
    await user.say("Hi", "Hello.");
    await user.say("Toss", "Heads.");
    await user.click("Regenerate");
    await user.sees("Hi", "Hello.", "Toss", "Tails.");
    expect(server.heard()).toEqual(["Hi", "Hello.", "Toss"]);
  },

  async "Reload, also in mid-turn"(start, works) {
    const { open, opened } = gate();
    const { server, user } = await start(["Hello.", counting(opened), "Three."]);
    await user.say("Hi", "Hello.");
    await user.say("Count", "One");
    await user.reload();
    // With `resume`, the turn under way comes back, and nothing before it.
    if (!works) return user.sees("One");
    await user.sees("Hi", "Hello.", "Count", "One");
    open();
    await user.sees("Hi", "Hello.", "Count", "One two.");
    await user.edit("Count on");
    await user.sees("Hi", "Hello.", "Count on", "Three.");
    expect(server.heard()).toEqual(["Hi", "Hello.", "Count on"]);
  },

  async Approve(start) {
    const { server, user } = await start([calls("refund"), "Done."]);
    await user.say("Refund me", "Approve");
    expect(server.refunds).toEqual([]);
    await user.click("Approve");
    await user.sees("Refund me", "Refund 1 is paid.", "Done.");
    expect(server.refunds).toEqual(["paid"]);
  },

  async "Approve after a reload"(start) {
    const { server, user } = await start([calls("refund"), "Done."]);
    await user.say("Refund me", "Approve");
    await user.reload();
    await user.click("Approve");
    await eventually(async () => (await user.texts()).slice(-2)).toEqual(["Refund 1 is paid.", "Done."]);
    expect(server.refunds).toEqual(["paid"]);
  },

  async "Write instead of approving"(start) {
    const { server, user } = await start([calls("refund"), "As you wish."]);
    await user.say("Refund me", "Approve");
    await user.say("Never mind", "As you wish.");
    expect(server.heard().at(-1)).toContain("Never mind");
    expect(server.refunds).toEqual([]);
  },

  async "Run a frontend tool"(start) {
    const { open, opened } = gate();
    // The first call is drawn while it is still the server's. The second may reach the page all at once.
    const slowCall = async ({ onToolInput, begin }) => {
      onToolInput({ index: 0, name: "page_title", text: "{" });
      begin("Looking.");
      await opened;
      return { content: "Looking.", ...calls("page_title") };
    };
    const { server, user } = await start([slowCall, "At your orders.", calls("page_title"), "Still there."]);
    await user.say("Where am I?", "Looking.");
    open();
    await user.page.getByText("At your orders.").waitFor();
    await user.say("And now?", "Still there.");
    expect(server.heard()).toEqual(["Where am I?", "Looking.", "Orders", "At your orders.", "And now?", "Orders"]);
    expect(await user.page.evaluate("toolRuns")).toBe(2);
  },

  async "See another tab's turn with no reload"(start, works) {
    const { user, newTab } = await start(["Hello.", "Fine."]);
    await user.say("Hi", "Hello.");
    await (await newTab()).say("How are you?", "Fine.");
    await user.sees("Hi", "Hello.", ...(works ? ["How are you?", "Fine."] : []));
  },
};

const open = useChromium();

test("the table has every row and client that is tested", () => {
  expect(rows.map(([name]) => name)).toEqual(Object.keys(ROWS));
  expect(columns).toEqual(Object.keys(CLIENTS));
});

describe.for(columns)("%s", (column) => {
  const client = CLIENTS[column];
  const start: Start = async (replies) => {
    const server = await desk(replies);
    const url = await servePage(client.page, server.chat);
    const newTab = async () => userOf(await open(url), client);
    return { server, user: await newTab(), newTab };
  };

  test.for(rows.map(([row, ...cells]) => [row, cells[columns.indexOf(column)]]))("%s: %s", async ([row, cell]) => {
    expect(ROWS[row].length > 1 ? ["yes", "no"] : ["yes"]).toContain(cell);
    await ROWS[row](start, cell === "yes");
  });
});
