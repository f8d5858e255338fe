import { follow, transport } from "@thenajs/chat/client";
import { describe, expect, onTestFinished, test } from "vitest";
import { gate } from "#support/gate";
import { API, calls, desk, SDKS, slowly, textsOf } from "./desk.js";

const eventually = (read) => expect.poll(read, { timeout: 10_000 });

function following(chat, options) {
  const unfollow = follow(chat, { api: API, everyMs: 10, ...options });
  onTestFinished(unfollow);
  return unfollow;
}

describe.each(SDKS)("%s", (_, sdk) => {
  test("it joins a turn that another tab began, and goes on after an answer from the back office", async () => {
    const { open, opened } = gate();
    const { client, settled, fetch, journal } = await desk([calls("refund"), slowly("It is ", opened, "done.")]);
    const chat = client(sdk);
    following(chat, { fetch });
    await client(sdk).sendMessage({ text: "Refund it" });
    await settled(sdk, chat, "paused");
    await journal.answer((await journal.pending())[0].id, true);
    await eventually(() => [chat.status, textsOf(chat.lastMessage)]).toEqual(["streaming", ["It is "]]);
    open();
    await settled(sdk, chat, "done");
  });

  test("it reports an outage, and afterwards hands back the message that was not sent", async () => {
    const { client, fetch: reach } = await desk(["Hello."]);
    let isDown = false;
    const fetch = (url, init) => (isDown ? Promise.reject(new TypeError("fetch failed")) : reach(url, init));
    const chat = client(sdk, { transport: transport({ api: API, fetch }) });
    const [loads, unsent] = [[], []];
    following(chat, {
      fetch,
      onLoad: (error) => loads.push(error?.message),
      onUnsent: (message, error) => unsent.push([...textsOf(message), error.message]),
    });
    await chat.sendMessage({ text: "Hi" });
    isDown = true;
    await chat.sendMessage({ text: "Edited", messageId: chat.messages[0].id });
    await eventually(() => loads.at(-1)).toBe("fetch failed");
    isDown = false;
    await eventually(() => chat.messages.map(textsOf)).toEqual([["Hi"], ["Hello."]]);
    expect([unsent, chat.status, loads.at(-1)]).toEqual([[["Edited", "fetch failed"]], "ready", undefined]);
  });

  test("it hands back a refused message that a later turn follows, and not a lost one that the turn has", async () => {
    const { client, fetch: reach } = await desk(["Hello."]);
    const failures = [
      async () => new Response("No.", { status: 403 }),
      () => Promise.reject(new TypeError("fetch failed")),
    ];
    const fetch = (url, init) => (failures.shift() ?? reach)(url, init);
    const chat = client(sdk, { transport: transport({ api: API, fetch }) });
    for (const text of ["One", "Two", "Three"]) await chat.sendMessage({ text });
    const unsent = [];
    following(chat, { fetch, onUnsent: (message) => unsent.push(...textsOf(message)) });
    await eventually(() => chat.messages.map(textsOf)).toEqual([["Two", "Three"], ["Hello."]]);
    expect(unsent).toEqual(["One"]);
  });

  test("a load that the user has overtaken is dropped", async () => {
    const { client, fetch } = await desk(["Hello."]);
    const chat = client(sdk);
    const slow = gate();
    const seen = [];
    following(chat, {
      fetch: (url, init) => fetch(url, init).finally(() => slow.opened),
      onLoad: () => seen.push(chat.messages.length),
    });
    await chat.sendMessage({ text: "Hi" });
    slow.open();
    await eventually(() => seen[0]).toBe(2);
  });
});
