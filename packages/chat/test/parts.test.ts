import { agent, agentTool, tool } from "@thenajs/core";
import { filterText } from "@thenajs/core/plugin";
import { defineProvider } from "@thenajs/core/provider";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { gate } from "#support/gate";
import { calls, desk, SDKS, submission, toolsOf } from "./desk.js";

const withTool =
  (name, execute, more = {}) =>
  ({ provider, tools }) =>
    agent({
      ...{ name: "Desk", provider, prompt: "Help.", ...more },
      tools: [...tools, tool({ name, description: name, schema: z.looseObject({}), execute })],
    });
const dataOf = ({ parts }) =>
  parts.filter(({ type }) => type.startsWith("data-")).map(({ type, data }) => [type, data]);
const weather = { toolCalls: [{ name: "weather", arguments: { city: "Lima" } }] };

/** A scripted turn that writes the start of a call's arguments, waits, and then writes the rest. */
const writing =
  (opened, name = "weather") =>
  async ({ onToolInput }) => {
    onToolInput?.({ index: 0, name, text: '{"city": "Li' });
    await opened;
    onToolInput?.({ index: 0, name, text: 'ma"}' });
    return weather;
  };

describe.each(SDKS)("%s", (_, sdk) => {
  test.each([
    [{ degrees: 21 }, { degrees: 21 }],
    [[1], [1]],
    ['{"degrees":21}', '{"degrees":21}'],
  ])("a tool that returns %j has the output %j", async (value, output) => {
    const { client, settled } = await desk([weather, "Warm."], { define: withTool("weather", () => value) });
    const chat = client(sdk);
    await chat.sendMessage({ text: "Weather?" });
    await settled(sdk, chat, "done");
    expect(toolsOf(chat.lastMessage)[0].output).toEqual(output);
  });

  test("an emitted value is replaced by its id, and is shown once after a resume", async () => {
    const execute = (_, ctx) => {
      ctx.emit("status", "looking", { id: "s" });
      for (const card of [1, 2]) ctx.emit("card", card);
      ctx.emit("status", "found", { id: "s" });
    };
    const define = withTool("weather", execute, { hooks: { afterTool: ({ name }, ctx) => ctx.emit("card", name) } });
    const { client, settled } = await desk([weather, calls("cancel"), "Done."], { define });
    const chat = client(sdk);
    await chat.sendMessage({ text: "Go" });
    await settled(sdk, chat, "paused");
    await chat.addToolApprovalResponse({ id: chat.lastMessage.metadata.questions[0].id, approved: true });
    await settled(sdk, chat, "done");
    const cards = [1, 2, "weather", "cancel"].map((value) => ["data-card", value]);
    expect(dataOf(chat.lastMessage)).toEqual([["data-status", "found"], ...cards]);
    expect(JSON.stringify(chat.lastMessage)).not.toContain("Desk");
  });

  test("a tool's input is shown as the model writes it", async () => {
    const { open, opened } = gate();
    const { client, settled } = await desk([writing(opened), "Warm."], { define: withTool("weather", () => "21") });
    const chat = client(sdk);
    void chat.sendMessage({ text: "Weather?" });
    const shown = () => toolsOf(chat.lastMessage ?? { parts: [] });
    await expect.poll(shown).toMatchObject([{ state: "input-streaming", input: { city: "Li" } }]);
    open();
    await settled(sdk, chat, "done");
    expect(shown()).toMatchObject([{ state: "output-available", input: { city: "Lima" }, output: "21" }]);
  });

  test("an input that the reply does not have is closed, and the real call is shown beside it", async () => {
    const { client, settled } = await desk([writing(undefined, "lookup"), "Warm."], {
      define: withTool("weather", () => "21"),
    });
    const chat = client(sdk);
    await chat.sendMessage({ text: "Weather?" });
    await settled(sdk, chat, "done");
    expect(toolsOf(chat.lastMessage)).toMatchObject([
      { type: "tool-lookup", errorText: expect.stringContaining("not made") },
      { type: "tool-weather", output: "21" },
    ]);
  });

  test("an input that Stop cuts short is closed", async () => {
    const { client, settled, request } = await desk([writing(new Promise(() => {}))]);
    const chat = client(sdk);
    void chat.sendMessage({ text: "Weather?" });
    await expect.poll(() => chat.lastMessage?.parts.at(-1)?.state).toBe("input-streaming");
    await request("POST", "/t/stop");
    await settled(sdk, chat, "stopped");
    expect(toolsOf(chat.lastMessage)).toMatchObject([{ errorText: expect.stringContaining("not made") }]);
  });

  test("messageMetadata adds to the message, and cannot hide its status", async () => {
    const usage = { promptTokens: 10, completionTokens: 5 };
    const messageMetadata = ({ usage, caller }) => ({ tokens: usage.tokens, owner: caller.owner, status: "forged" });
    const { client, settled } = await desk(
      [
        { ...calls("cancel"), usage },
        { content: "Done.", usage },
      ],
      { messageMetadata },
    );
    const chat = client(sdk);
    await chat.sendMessage({ text: "Go" });
    await settled(sdk, chat, "paused");
    expect(chat.lastMessage.metadata).toMatchObject({ tokens: 15, owner: "ann" });
    await chat.addToolApprovalResponse({ id: chat.lastMessage.metadata.questions[0].id, approved: true });
    await settled(sdk, chat, "done");
    expect(chat.lastMessage.metadata.tokens).toBe(30);
  });

  test("a user's metadata and data parts are kept, and a file that the model made is sent", async () => {
    const assistant = {
      role: "assistant",
      content: "Here.",
      attachments: [{ mediaType: "image/png", data: btoa("png") }],
    };
    const { client, settled, fetch, provider } = await desk([{ assistant }]);
    const chat = client(sdk);
    const parts = [
      { type: "text", text: "Draw" },
      { type: "data-page", data: { url: "/orders/7" } },
    ];
    await chat.sendMessage({ parts, metadata: { locale: "pt" } });
    await settled(sdk, chat, "done");
    const { url } = chat.lastMessage.parts.find(({ type }) => type === "file");
    expect(await (await fetch(new URL(url, "http://localhost"))).text()).toBe("png");
    expect(JSON.stringify(provider.requests[0].messages)).not.toMatch(/orders|locale/);
  });
});

const say = async ({ request }, id, ...parts) => {
  const body = submission(id, "Look");
  body.messages[0].parts.push(...parts);
  const response = await request("POST", "", body);
  return `${response.status} ${await response.text()}`;
};

test("a tool's input does not stream past a text filter, or for a hidden tool", async () => {
  const filtered = await desk([writing(), "Warm."], { define: withTool("weather", () => "21") });
  await filtered.app.use({ name: "filter", chat: (inv, next) => filterText(inv, next, (pieces) => pieces) });
  expect(await say(filtered, "m1")).toContain("tool-input-available");
  expect(filtered.provider.requests[0].onToolInput).toBeUndefined();
  const hidden = await desk([writing(), "Warm."], { define: withTool("weather", () => "21"), showTool: () => false });
  expect(await say(hidden, "m1")).not.toMatch(/weather|city/);
});

test.each([
  ["follows a call that the provider runs itself", "{}", true],
  ["has a very large number", '{"id":12345678901234567890}', false],
  ["is null", "null", false],
  ["is blank", " ", false],
])("a streamed input that %s is shown as one call", async (_, json, hasSearched) => {
  const replies = [[{ type: "call", id: "c", name: "weather", arguments: json }], [{ type: "text", text: "Warm." }]];
  async function send(_, stream) {
    const parts = replies.shift();
    if (hasSearched) stream.countArguments("search", '{"query":"Lima"}');
    if (replies.length) stream.countArguments("c", json, "weather");
    return { parts, finishReason: "stop" };
  }
  const provider = defineProvider({ name: "searching", model: "searching", send });
  const server = await desk([], { define: ({ tools }) => withTool("weather", () => "21")({ provider, tools }) });
  await say(server, "m1");
  expect(toolsOf((await server.load()).messages[1])).toMatchObject([{ output: "21" }]);
});

test("what a sub-agent's tool emits is shown, and a journal gives it again", async () => {
  const define = (parts) => {
    const clerk = withTool("weather", (_, ctx) => ctx.emit("card", 1), { name: "Clerk", description: "Clerk" })(parts);
    return agent({
      name: "Lead",
      provider: parts.provider,
      prompt: "Lead.",
      tools: [agentTool(clerk, { name: "clerk" })],
    });
  };
  const turns = [{ toolCalls: [{ name: "clerk", arguments: { task: "Go" } }] }, weather, "Found.", "Done."];
  const server = await desk([...turns, ...turns], { define });
  await say(server, "m1");
  expect(dataOf((await server.load()).messages[1])).toEqual([["data-card", 1]]);

  await server.app.run({ runId: "r", prompt: "Go" });
  const replayed = [];
  for await (const part of server.app.run({ runId: "r", prompt: "Go", stream: true }).parts()) replayed.push(part);
  expect(replayed.filter(({ type }) => type === "data")).toMatchObject([{ name: "card", value: 1, replayed: true }]);
});

describe("a user's file", () => {
  const file = (more) => ({ type: "file", mediaType: "text/csv", url: "data:text/csv;base64,YSxi", ...more });
  async function reading(options = {}) {
    const prompts = [];
    const send = async ({ entries }) => {
      prompts.push(entries.map(({ text }) => text).join("\n"));
      return { parts: [{ type: "text", text: "Read." }], finishReason: "stop" };
    };
    const provider = defineProvider({ name: "plain", model: "plain", send });
    return {
      prompts,
      ...(await desk([], { define: () => agent({ name: "Desk", provider, prompt: "Help." }), ...options })),
    };
  }

  test("reaches the model with its name, and with its data URL's type if it has none", async () => {
    const server = await reading();
    await say(server, "m1", file({ filename: "sales.csv", mediaType: "" }));
    expect(server.prompts).toEqual(['Look\n\n(File "sales.csv")\n\na,b']);
  });

  test("that the model cannot read fails its own turn with the reason, and no later one", async () => {
    const server = await reading();
    expect(await say(server, "m1", file({ mediaType: "image/heic" }))).toContain("cannot read this type of file");
    expect(await say(server, "m2")).toContain("Read.");
  });

  test("may be named by a URL that resolveFile allows", async () => {
    const resolveFile = (url, { owner }) => (url === `uploads/${owner}` ? { data: Buffer.from("c,d") } : undefined);
    const server = await reading({ resolveFile });
    expect(await say(server, "m1", file({ url: "uploads/bob" }))).toMatch(/^400 .*not allowed/);
    await say(server, "m2", file({ url: "uploads/ann" }));
    expect(server.prompts).toEqual(["Look\n\nc,d"]);
  });
});
