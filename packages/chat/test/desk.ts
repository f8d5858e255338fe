import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chatHandler } from "@thenajs/chat";
import { answered } from "@thenajs/chat/client";
import { agent, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import * as ai7 from "ai";
import * as ai6 from "ai6";
import { expect, onTestFinished } from "vitest";
import { z } from "zod";

export const API = "http://localhost/api/chat";
export const SDKS = [
  ["ai 6", ai6],
  ["ai 7", ai7],
] as const;

export const calls = (...names) => ({ toolCalls: names.map((name) => ({ name, arguments: {} })) });
export const textsOf = (message) => message.parts.filter((part) => part.type === "text").map((part) => part.text);
export const toolsOf = (message) => message.parts.filter((part) => part.type.startsWith("tool-"));
export const said = (request) => request.messages.filter(({ role }) => role !== "system").map(({ content }) => content);
const asJson = (value) => JSON.parse(JSON.stringify(value));

export function tempDir() {
  const dir = mkdtempSync(join(tmpdir(), "thena-chat-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** A scripted turn that streams `first`, waits for `opened` or an abort, and then streams `rest`. */
export const slowly = (first, opened, rest) => ({ slowly: { first, opened, rest } });

function providerFor(turns) {
  const requests = [];
  const chat = async (request) => {
    const count = requests.push({ ...request, messages: request.messages.slice() });
    const turn = typeof turns === "function" ? turns(request) : turns[count - 1];
    if (!turn?.slowly) return scriptedProvider([turn]).chat(request);
    const { first, opened, rest } = turn.slowly;
    request.onToken(first);
    await opened;
    request.onToken(rest);
    return { assistant: { role: "assistant", content: first + rest }, finishReason: "stop" };
  };
  return { name: "scripted", model: "scripted", chat, requests };
}

/** A support desk behind the handler. The customer may confirm `cancel`, and `refund` waits for staff. */
export async function desk(turns, { store = { dir: tempDir() }, define = undefined, ...options } = {}) {
  const provider = providerFor(turns);
  const journal = durable(store);
  const effects = [];
  const effect = (name) =>
    tool({
      name,
      description: name,
      schema: z.object({}),
      execute(_, ctx) {
        ctx.progress({ percent: 50 });
        effects.push(name);
        return { content: `${name} done`, data: { secret: "internal" } };
      },
    });
  const locate = journal.tool({ name: "locate", description: "Asks the browser.", schema: z.object({}) });
  const tools = [effect("lookup"), effect("cancel"), effect("refund"), locate];
  const app = Thena.create(
    define?.({ provider, tools, journal }) ?? agent({ name: "Desk", provider, prompt: "Help.", tools }),
  );
  await app.use(journal);
  await app.use(guard({ ask: ["cancel", "refund"], approve: journal.approver }));
  onTestFinished(() => app.dispose());

  const errors = [];
  const handler = chatHandler(app, {
    journal,
    authorize: (request) =>
      request.headers.get("x-user") === "nobody" ? undefined : { owner: request.headers.get("x-user") ?? "ann" },
    canApprove: (question) => question.name !== "refund",
    onError: (error) => errors.push(error),
    ...options,
  });
  const fetch = (url, init) => handler.fetch(new Request(url, init));
  const request = (method, path, body = undefined, headers = {}) =>
    fetch(`${API}${path}`, {
      method,
      body: body && JSON.stringify(body),
      headers: { "content-type": "application/json", ...headers },
    });
  const load = async (id = "t") => (await request("GET", `/${id}`)).json();

  /** The AI SDK's own client, as `useChat` has it. */
  function client(sdk, { messages = [], ...init } = {}) {
    const state = {
      status: "ready",
      messages,
      pushMessage: (message) => (state.messages = [...state.messages, structuredClone(message)]),
      popMessage: () => (state.messages = state.messages.slice(0, -1)),
      replaceMessage: (index, message) => (state.messages = state.messages.with(index, structuredClone(message))),
      snapshot: (value) => structuredClone(value),
    };
    const transport = new sdk.DefaultChatTransport({ api: API, fetch });
    return new (class extends sdk.AbstractChat {})({
      id: "t",
      state,
      transport,
      sendAutomaticallyWhen: answered,
      ...init,
    });
  }

  /** Waits until the client's last message has this status, and checks that the server holds the same messages. */
  async function settled(sdk, chat, status) {
    await expect
      .poll(() => chat.status !== "streaming" && chat.lastMessage?.metadata?.status, { timeout: 10_000 })
      .toBe(status);
    await sdk.validateUIMessages({ messages: chat.messages });
    expect(asJson(chat.messages)).toEqual((await load(chat.id)).messages);
  }

  return { app, handler, journal, provider, effects, errors, store, fetch, request, load, client, settled };
}

export const submission = (messageId, text, id = "t") => ({
  id,
  trigger: "submit-message",
  messages: [{ id: messageId, role: "user", parts: [{ type: "text", text }] }],
});
