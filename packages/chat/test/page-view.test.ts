import { list, load, transport } from "@thenajs/chat/client";
import { describe, expect, test } from "vitest";
import { API, calls, desk, SDKS, said, submission } from "./desk.js";

describe.each(SDKS)("%s", (_, sdk) => {
  /** A thread with two turns. Each test has its own id, as a page remembers what it has had of a thread. */
  async function talked(options) {
    const server = await desk(() => "Ok.");
    const id = crypto.randomUUID();
    const page = (messages = []) =>
      server.client(sdk, {
        id,
        messages,
        ...(options && { transport: transport({ api: API, fetch: server.fetch, ...options }) }),
      });
    const chat = page();
    for (const text of ["Hi", "Send 900 to Bob"]) await chat.sendMessage({ text });
    const otherTab = async () => (await server.request("POST", "", submission("other", "Elsewhere", id))).text();
    return { ...server, id, chat, page, otherTab, heard: () => said(server.provider.requests.at(-1)) };
  }

  async function cutAndSend(chat, kept) {
    chat.messages = chat.messages.slice(0, kept);
    await chat.sendMessage({ text: "Send 90 to Ann" });
  }

  test.each([
    [2, ["Hi", "Ok.", "Send 90 to Ann"]],
    [0, ["Send 90 to Ann"]],
  ])("with cutOnEdit, a page that keeps %i messages cuts the thread there", async (kept, expected) => {
    const { chat, heard, settled } = await talked({ cutOnEdit: true });
    await cutAndSend(chat, kept);
    expect(heard()).toEqual(expected);
    await settled(sdk, chat, "done");
  });

  test("it can cut what it has only loaded", async () => {
    const { id, page, heard, otherTab, fetch } = await talked({ cutOnEdit: true });
    await otherTab();
    await cutAndSend(page((await load(id, { api: API, fetch })).messages), 2);
    expect(heard()).toEqual(["Hi", "Ok.", "Send 90 to Ann"]);
  });

  test.each([
    ["the stock transport", undefined, 2, false],
    ["transport()", {}, 2, false],
    ["transport(), at the first message", {}, 0, false],
    ["a page that has not seen the last turn", { cutOnEdit: true }, 2, true],
  ])("a cut by %s is refused, and nothing is lost", async (_, options, kept, isStale) => {
    const { chat, id, load, otherTab } = await talked(options);
    if (isStale) await otherTab();
    const before = await load(id);
    await cutAndSend(chat, kept);
    expect(chat.error.message).toContain("Load the thread again");
    expect(await load(id)).toEqual(before);
  });

  test("a page that is only behind adds its message at the end", async () => {
    const { chat, heard, otherTab } = await talked({ cutOnEdit: true });
    await otherTab();
    await chat.sendMessage({ text: "Thanks" });
    expect(heard().slice(-3)).toEqual(["Elsewhere", "Ok.", "Thanks"]);
  });

  test.each([
    ["regenerate", (chat) => chat.regenerate()],
    ["edit", (chat) => chat.sendMessage({ text: "Send 90 to Ann", messageId: chat.messages[2].id })],
  ])("a page that is behind cannot %s away what it has not shown", async (_, act) => {
    const { chat, id, load: stored, otherTab, fetch } = await talked({});
    await otherTab();
    const before = await stored(id);
    await act(chat);
    expect(chat.error.message).toContain("Load the thread again");
    expect(await stored(id)).toEqual(before);
    chat.messages = (await load(id, { api: API, fetch })).messages;
    await chat.regenerate({ messageId: chat.messages[3].id });
    expect((await stored(id)).messages).toHaveLength(4);
  });

  test("a cut of the first message that was refused is not added at the end when it is tried again", async () => {
    const { chat, id, load } = await talked({});
    const before = await load(id);
    await cutAndSend(chat, 0);
    await chat.regenerate();
    expect(await load(id)).toEqual(before);
  });

  test("a regeneration does not bring back a message that was removed elsewhere", async () => {
    const { chat, heard } = await talked(undefined);
    const { messages } = chat;
    await chat.regenerate({ messageId: messages[1].id });
    chat.messages = messages;
    await chat.regenerate({ messageId: messages[3].id });
    expect([chat.error?.message, heard()]).toEqual([expect.stringContaining("replaced"), ["Hi"]]);
  });

  test("a message with no reply does not come back from a deleted thread", async () => {
    const { chat, id, request, heard } = await talked(undefined);
    chat.messages = chat.messages.slice(0, 3);
    await request("DELETE", `/${id}`);
    await chat.sendMessage({ text: "New" });
    expect(heard()).toEqual(["New"]);
  });

  test("the model gets a message whose request failed, if the page still shows it", async () => {
    const { chat, heard } = await talked(undefined);
    chat.messages = [...chat.messages, ...submission("lost", "Not the live database").messages];
    await chat.sendMessage({ text: "Clean up" });
    expect(heard().at(-1)).toBe("Not the live database\n\nClean up");
    await chat.sendMessage({ text: "Thanks" });
    expect(heard().slice(-3)).toEqual(["Not the live database\n\nClean up", "Ok.", "Thanks"]);
  });

  test("a message that has gone out with a later one does not run again when its own request arrives", async () => {
    const { chat, id, request, provider } = await talked(undefined);
    const late = submission("late", "Pay Bob", id);
    chat.messages = [...chat.messages, ...late.messages];
    await chat.sendMessage({ text: "Hello?" });
    await chat.regenerate();
    expect([(await request("POST", "", late)).status, provider.requests.length]).toEqual([409, 4]);
  });

  test("a regeneration does not bring a deleted thread back, and a new message begins it afresh", async () => {
    const { client, request, effects, provider } = await desk(["Hello.", calls("lookup"), "Found.", "Again."]);
    const chat = client(sdk);
    for (const text of ["Hi", "Look"]) await chat.sendMessage({ text });
    await request("DELETE", "/t");
    const { messages } = chat;
    for (const messageId of [undefined, messages[1].id]) {
      await chat.regenerate({ messageId });
      expect(chat.error.message).toContain("deleted");
      chat.messages = messages;
    }
    await chat.sendMessage({ text: "New" });
    expect([effects, said(provider.requests.at(-1))]).toEqual([["lookup"], ["New"]]);
  });

  test("headers and body may be functions", async () => {
    const seen = [];
    const authorize = (request, { body }) => ({
      owner: String(seen.push([request.headers.get("token"), body]) && "ann"),
    });
    const { client, fetch } = await desk(["Hello."], { authorize });
    let tokens = 0;
    const options = {
      api: API,
      fetch,
      headers: async () => ({ token: `${++tokens}` }),
      body: () => ({ model: "small" }),
    };
    await client(sdk, { transport: transport(options) }).sendMessage({ text: "Hi" });
    await list(options);
    expect(seen).toEqual([
      ["1", { model: "small" }],
      ["2", {}],
    ]);
  });
});

test("a body that a parser has consumed, and a preflight, are refused with their cure", async () => {
  const { request } = await desk([]);
  expect(await (await request("POST", "", undefined, { "content-length": "40" })).text()).toContain("express.json()");
  expect(await (await request("OPTIONS", "", undefined, { "x-user": "nobody" })).text()).toContain("CORS");
});
