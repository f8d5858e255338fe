// Runs the guide's examples that need a browser or a web framework. The pages of clients.check.ts have the others.
import { getRequestListener } from "@hono/node-server";
import { scriptedProvider } from "@thenajs/core/testing";
import express from "express";
import Fastify from "fastify";
import { describe, expect, onTestFinished, test } from "vitest";
import { eventually } from "#support/browser";
import { gate } from "#support/gate";
import { calls, desk, heardBy, newJournal } from "./desk.js";
import { fromGuide } from "./guide.js";
import { serve, serveFetch, servePage, useChromium } from "./site.js";
import { CLIENTS, userOf } from "./user.js";

const open = useChromium();

const post = (url: string, body: object) =>
  fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
const HI = { id: "t", messages: [{ id: "m", role: "user", parts: [{ type: "text", text: "Hi" }] }] };

function serveFastify(fastify) {
  onTestFinished(() => {
    fastify.server.closeAllConnections();
    return fastify.close();
  });
  return fastify.listen({ host: "127.0.0.1", port: 0 });
}

describe.for([
  {
    name: "Express",
    right: async (chat) =>
      serve((await fromGuide("withExpress")).withExpress(chat).post("/echo", ({ body }, reply) => reply.json(body))),
    wrong: (chat) => serve(express().use(express.json()).all("/api/chat", getRequestListener(chat.fetch))),
  },
  {
    name: "Fastify",
    right: async (chat) =>
      serveFastify((await fromGuide("withFastify")).withFastify(chat).post("/echo", async ({ body }) => body)),
    wrong: (chat) =>
      serveFastify(
        Fastify().all("/api/chat", ({ raw }, reply) => getRequestListener(chat.fetch)(raw, reply.hijack().raw)),
      ),
  },
])("$name", ({ right, wrong }) => {
  test("streams a turn, serves the other routes, and still parses JSON for its own", async () => {
    const { open, opened } = gate();
    const greeting = ({ begin }) => {
      begin("Hello.");
      return opened.then(() => "Hello.");
    };
    const { chat } = await desk([greeting]);
    const origin = await right(chat);
    let received = "";
    for await (const text of (await post(`${origin}/api/chat`, HI)).body!.pipeThrough(new TextDecoderStream())) {
      received += text;
      // The model ends only once its first word has come through.
      if (received.includes("Hello.")) open();
    }
    expect((await post(`${origin}/api/chat/t/rename`, { title: "Greeting" })).ok).toBe(true);
    expect(await (await fetch(`${origin}/api/chat?limit=1`)).json()).toMatchObject({
      threads: [{ title: "Greeting", status: "done" }],
    });
    expect((await fetch(`${origin}/api/chat/t`, { method: "DELETE" })).status).toBe(204);
    expect(await (await post(`${origin}/echo`, { a: 1 })).json()).toEqual({ a: 1 });
  });

  test("behind the body parser, the reply names that cause", async () => {
    const response = await post(`${await wrong((await desk([])).chat)}/api/chat`, HI);
    expect(await response.text()).toMatch(/body was read before.*express\.json\(\) or Fastify's/);
    expect(response.status).toBe(500);
  });
});

test("a page on another origin passes the preflight, and shows streamed and loaded files", async () => {
  const data = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  const drawing = (content) => ({
    assistant: { role: "assistant", content, attachments: [{ mediaType: "image/png", data }] },
  });
  const { chat } = await desk([drawing("A dot."), drawing("Another.")]);
  let api = "";
  const origin = await servePage("transport", undefined, () => [api]);
  const hono = (await fromGuide("withCors")).withCors(chat, origin);
  const methods: string[] = [];
  /** Loads wait, so that what the page first shows has come from the stream. */
  const loads = gate();
  api = await serveFetch(async (request) => {
    methods.push(request.method);
    if (request.url.endsWith("/t")) await loads.opened;
    return hono.fetch(request);
  });
  const user = userOf(await open(`${origin}/?api=${api}/api/chat`));
  const widths = () =>
    user.page.locator("img").evaluateAll((images) => images.map((image) => Object(image).naturalWidth));

  await user.say("Draw", "A dot.");
  expect(methods).toContain("OPTIONS");
  await eventually(widths).toEqual([1]);
  loads.open();
  await user.reload();
  await eventually(widths).toEqual([1]);
  await user.say("Again", "Another.");
  await eventually(widths).toEqual([1, 1]);
});

test("onToolCall gives the result of the guide's browser tool", async () => {
  const provider = scriptedProvider([calls("page_title"), "Your orders."]);
  const chat = await (await fromGuide("withBrowserTool")).withBrowserTool(provider, newJournal());
  await userOf(await open(await servePage("browser-tool", chat))).say("Where am I?", "Your orders.");
  expect(heardBy(provider)).toEqual(["Where am I?", "Orders"]);
});

test("CopilotKit's context and tools reach the model of a server that opts in", async () => {
  const provider = scriptedProvider([calls("page_title"), "Your orders."]);
  const chat = await (await fromGuide("forCopilotKit")).forCopilotKit(provider, newJournal());
  await userOf(await open(await servePage("copilotkit", chat)), CLIENTS.CopilotKit).say("Where am I?", "Your orders.");
  expect(heardBy(provider)).toEqual(["Where am I?", "Orders"]);
  expect(provider.requests[1].messages[0].content).toContain("A-17");
});

test("they do not reach the model of any other server", async () => {
  const { chat, provider } = await desk(["Hello."], { tools: [] });
  await userOf(await open(await servePage("copilotkit", chat)), CLIENTS.CopilotKit).say("Hi", "Hello.");
  expect(JSON.stringify(provider.requests)).not.toMatch(/A-17|page_title/);
});

test("the page reads the last value that the guide's tool has emitted", async () => {
  const { track, citiesIn } = await fromGuide("track");
  const { chat, provider } = await desk([calls("track"), "Today."], { tools: [track] });
  const api = `${await serveFetch(chat.fetch)}/api/chat`;
  await (await post(api, HI)).text();
  expect(citiesIn((await (await fetch(`${api}/t`)).json()).messages[1])).toEqual(["York"]);
  expect(JSON.stringify(provider.requests)).not.toContain("York");
});
