import { send, stop, transport } from "@thenajs/chat/client";
import { agent, agentTool, tool } from "@thenajs/core";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { gate } from "#support/gate";
import { API, calls, desk, SDKS, said, slowly, textsOf, toolsOf } from "./desk.js";

const patiently = { timeout: 10_000 };
const approve = (chat, name, approved = true) =>
  chat.addToolApprovalResponse({
    id: toolsOf(chat.lastMessage).find(({ type }) => type === `tool-${name}`).approval.id,
    approved,
  });

describe.each(SDKS)("%s", (_, sdk) => {
  test("turns build on each other, and leave no journal", async () => {
    const { client, settled, provider, journal } = await desk([
      { content: "Looking.", ...calls("lookup") },
      "It has shipped.",
      "Welcome.",
    ]);
    const chat = client(sdk, { onToolCall: () => expect.unreachable() });
    await chat.sendMessage({ text: "Where is it?" });
    expect(toolsOf(chat.lastMessage)).toMatchObject([{ state: "output-available", output: "lookup done" }]);
    await chat.sendMessage({ text: "Thanks" });
    await settled(sdk, chat, "done");
    expect(said(provider.requests[2])).toEqual([
      "Where is it?",
      "Looking.",
      "lookup done",
      "It has shipped.",
      "Thanks",
    ]);
    expect(await journal.runs()).toEqual([]);
  });

  test.each([true, false])("an approval answered with %s continues the same message", async (approved) => {
    const { client, settled, effects } = await desk([
      { content: "One moment.", ...calls("lookup", "cancel") },
      "Settled.",
    ]);
    const chat = client(sdk);
    await chat.sendMessage({ text: "Cancel it" });
    await settled(sdk, chat, "paused");
    await approve(chat, "cancel", approved);
    await settled(sdk, chat, "done");
    expect(textsOf(chat.lastMessage)).toEqual(["One moment.", "Settled."]);
    expect(toolsOf(chat.lastMessage)[1].state).toBe(approved ? "output-available" : "output-denied");
    expect(effects).toEqual(approved ? ["lookup", "cancel"] : ["lookup"]);
  });

  test("after a reload an open approval is shown once, and can be answered", async () => {
    const { client, settled, load, effects } = await desk([
      { content: "One moment.", ...calls("cancel") },
      "Cancelled.",
    ]);
    await client(sdk).sendMessage({ text: "Cancel it" });
    const chat = client(sdk, { messages: (await load()).messages });
    await chat.resumeStream();
    await settled(sdk, chat, "paused");
    expect(toolsOf(chat.lastMessage)).toMatchObject([{ state: "approval-requested" }]);
    await approve(chat, "cancel");
    await settled(sdk, chat, "done");
    expect(effects).toEqual(["cancel"]);
  });

  test.each([true, false])("an answer of %s from the back office resumes the turn on a reconnect", async (approved) => {
    const { client, settled, journal, effects } = await desk([calls("refund", "cancel"), "Settled."]);
    const chat = client(sdk);
    await chat.sendMessage({ text: "Refund it" });
    expect(chat.lastMessage.metadata.questions.map(({ canAnswer }) => canAnswer).sort()).toEqual([false, true]);
    for (const { id } of await journal.pending()) await journal.answer(id, approved);
    await chat.resumeStream();
    await settled(sdk, chat, "done");
    expect(effects.sort()).toEqual(approved ? ["cancel", "refund"] : []);
  });

  test("the customer's answer takes effect while another question waits for staff", async () => {
    const { client, settled, effects } = await desk([calls("refund", "cancel")]);
    const chat = client(sdk);
    await chat.sendMessage({ text: "Do both" });
    await approve(chat, "cancel");
    await expect.poll(() => chat.lastMessage.metadata.questions.length, patiently).toBe(1);
    await settled(sdk, chat, "paused");
    expect(effects).toEqual(["cancel"]);
  });

  test("a message stays valid when staff have answered one of its questions and the customer answers the other", async () => {
    const { client, journal, effects } = await desk([calls("refund", "cancel"), "Both done."]);
    const chat = client(sdk);
    await chat.sendMessage({ text: "Do both" });
    await journal.answer((await journal.pending()).find(({ name }) => name === "refund").id, true);
    await approve(chat, "cancel");
    await expect.poll(() => chat.lastMessage.metadata.status, patiently).toBe("done");
    await sdk.validateUIMessages({ messages: chat.messages });
    expect(effects.sort()).toEqual(["cancel", "refund"]);
  });

  test("the browser gives the result of a journal.tool call, and is asked once", async () => {
    const { client, settled, provider } = await desk([calls("lookup", "locate"), "Near you."]);
    const asked = [];
    const chat = client(sdk, {
      onToolCall({ toolCall }) {
        asked.push(toolCall.toolName);
        chat.addToolOutput({ tool: "locate", toolCallId: toolCall.toolCallId, output: { city: "Porto" } });
      },
    });
    await chat.sendMessage({ text: "Nearest shop?" });
    await settled(sdk, chat, "done");
    expect(asked).toEqual(["locate"]);
    expect(said(provider.requests[1]).at(-1)).toBe('{"city":"Porto"}');
  });

  test("a sub-agent's question gets a tool part of its own, and its other work stays hidden", async () => {
    const define = ({ provider, tools }) =>
      agent({
        name: "Lead",
        provider,
        prompt: "Lead.",
        tools: [
          agentTool(agent({ name: "Clerk", description: "Clerk", provider, prompt: "Do.", tools }), { name: "clerk" }),
        ],
      });
    const delegate = { toolCalls: [{ name: "clerk", arguments: { task: "Cancel" } }] };
    const { client, settled, effects } = await desk([delegate, calls("lookup", "cancel"), "Inner.", "Outer."], {
      define,
    });
    const chat = client(sdk);
    await chat.sendMessage({ text: "Cancel it" });
    await approve(chat, "cancel");
    await settled(sdk, chat, "done");
    expect(toolsOf(chat.lastMessage)).toMatchObject([
      { type: "tool-clerk", output: "Inner." },
      { type: "tool-cancel", output: null },
    ]);
    expect(textsOf(chat.lastMessage)).toEqual(["Outer."]);
    expect(effects).toEqual(["lookup", "cancel"]);
  });

  test("a reload and two reconnects in mid-stream show the text once", async () => {
    const { open, opened } = gate();
    const { client, settled, load } = await desk([slowly("Hello ", opened, "world.")]);
    const first = client(sdk);
    first.sendMessage({ text: "Hi" });
    await expect.poll(() => textsOf(first.lastMessage), patiently).toEqual(["Hello "]);
    await first.stop();
    const chat = client(sdk, { messages: (await load()).messages });
    chat.resumeStream();
    await expect.poll(() => chat.status, patiently).toBe("streaming");
    await chat.stop();
    chat.resumeStream();
    await expect.poll(() => chat.status, patiently).toBe("streaming");
    open();
    await settled(sdk, chat, "done");
    expect(chat.messages.map(textsOf)).toEqual([["Hi"], ["Hello world."]]);
  });

  test("stop keeps the text so far, for the user and for the model", async () => {
    const { client, settled, fetch, provider } = await desk([slowly("Once upon", gate().opened, ""), "All right."]);
    const chat = client(sdk);
    chat.sendMessage({ text: "A story" });
    await expect.poll(() => textsOf(chat.lastMessage), patiently).toEqual(["Once upon"]);
    await stop("t", { api: API, fetch });
    await settled(sdk, chat, "stopped");
    await chat.sendMessage({ text: "Never mind" });
    expect(said(provider.requests[1])).toEqual(["A story", "Once upon", "Never mind"]);
  });

  test("a message sent in mid-turn is read once, also when it is sent twice", async () => {
    const { open, opened } = gate();
    const { client, settled, fetch, provider } = await desk([slowly("To Rome", opened, "."), "To Oslo."]);
    const chat = client(sdk);
    chat.sendMessage({ text: "Book it" });
    await expect.poll(() => chat.status, patiently).toBe("streaming");
    const correct = () => send("t", { id: "m2", text: "No, Oslo" }, { api: API, fetch });
    expect([await correct(), await correct()]).toEqual([true, true]);
    open();
    await settled(sdk, chat, "done");
    expect(said(provider.requests[1])).toEqual(["Book it", "To Rome.", "No, Oslo"]);
    expect(chat.lastMessage.parts).toContainEqual({ type: "data-message", data: { id: "m2", text: "No, Oslo" } });
    expect(await correct()).toBe(true);
    expect(await send("t", { id: "m3", text: "Late" }, { api: API, fetch })).toBe(false);
  });

  test("regenerating and editing cut the thread back, with its memory and notes", async () => {
    const seen = [];
    const note = tool({
      name: "note",
      description: "Notes.",
      schema: z.object({}),
      execute(_, { run: { state } }) {
        seen.push([state.memory.length, state.notes.count]);
        state.memory.push("a fact");
        state.notes.count = (state.notes.count ?? 0) + 1;
        return "noted";
      },
    });
    const { client, settled, provider, fetch } = await desk(
      ({ messages }) => (messages.at(-1).role === "user" ? calls("note") : "Noted."),
      {
        define: ({ provider }) => agent({ name: "Desk", provider, prompt: "Help.", tools: [note] }),
      },
    );
    const chat = client(sdk, { transport: transport({ api: API, fetch }) });
    await chat.sendMessage({ text: "One" });
    await chat.sendMessage({ text: "Two" });
    await chat.regenerate();
    await settled(sdk, chat, "done");
    await chat.sendMessage({ text: "Uno", messageId: chat.messages[0].id });
    await settled(sdk, chat, "done");
    expect(seen).toEqual([
      [0, undefined],
      [1, 1],
      [1, 1],
      [0, undefined],
    ]);
    expect(said(provider.requests.at(-1))).toEqual([
      expect.stringMatching(/(note with \{\} was made\.\D*){3}/),
      "Uno",
      "",
      "noted",
    ]);
    const made = { name: "note", input: {}, outcome: "done" };
    expect(chat.lastMessage.parts[0]).toEqual({ type: "data-effects", data: { calls: [made, made, made] } });
  });

  test("a handoff is shown, and the next turn goes to the agent that took over", async () => {
    const define = ({ provider }) =>
      agent({
        name: "Triage",
        provider,
        prompt: "Triage.",
        handoffs: [agent({ name: "Billing", description: "Bills.", provider, prompt: "Billing." })],
      });
    const transfer = (request) => calls(request.tools[0].name);
    const { client, settled, provider } = await desk([transfer, "Billing here.", "Still billing."], { define });
    const chat = client(sdk);
    await chat.sendMessage({ text: "My invoice" });
    expect(chat.lastMessage.parts).toContainEqual({ type: "data-handoff", data: { from: "Triage", to: "Billing" } });
    await chat.sendMessage({ text: "And?" });
    await settled(sdk, chat, "done");
    expect(provider.requests[2].messages[0].content).toBe("Billing.");
  });

  test("a failed turn shows a generic error, and can be tried again", async () => {
    const { client, settled, errors } = await desk([new Error("key sk-123 is wrong"), "Fine now."]);
    const chat = client(sdk);
    await chat.sendMessage({ text: "Hi" });
    await settled(sdk, chat, "failed");
    expect(chat.error.message).toBe("Something went wrong. Please try again.");
    expect(errors).toMatchObject([{ message: "key sk-123 is wrong" }]);
    await chat.regenerate();
    await settled(sdk, chat, "done");
    expect(chat.messages.map(textsOf)).toEqual([["Hi"], ["Fine now."]]);
  });

  test.each([true, false])("reasoning, a result's data and a hidden tool show only if asked for: %s", async (shown) => {
    const options = { reasoning: shown, toolData: shown, showTool: () => shown };
    const { client, settled } = await desk([{ reasoning: "Pondering", ...calls("lookup") }, "Done."], options);
    const chat = client(sdk);
    await chat.sendMessage({ text: "Hi" });
    await settled(sdk, chat, "done");
    for (const secret of ["Pondering", "internal", "lookup"])
      expect(JSON.stringify(chat.messages).includes(secret)).toBe(shown);
  });
});
