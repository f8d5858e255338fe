import { expect, test } from "vitest";
import { connect, httpServer } from "./harness.js";

const connectTo = async (server, options = {}) => connect({ url: (await httpServer(server)).url, ...options });
const textFor = (text, ...audience) => ({ type: "text", text, annotations: { audience } });
const visibleTo = (name, ...visibility) => ({ name, inputSchema: { type: "object" }, _meta: { ui: { visibility } } });

test("the server's instructions are exposed, and not sent unasked", async () => {
  const { server, call, requests } = await connectTo({ instructions: "Search before you read." });
  await call("answer", { content: [] });
  expect(await server.instructions()).toBe("Search before you read.");
  expect(JSON.stringify(requests)).not.toContain("Search before");
});

test("content for the user alone is withheld from the model, and its text is in the meta", async () => {
  const { app, requests } = await connectTo({});
  const image = { type: "image", data: "AAAA", mimeType: "image/png", annotations: { audience: ["user"] } };
  const content = [textFor("Private.", "user"), image, textFor("Both.", "user", "assistant"), textFor("Anyone.")];
  const run = app.run({ prompt: JSON.stringify({ name: "answer", arguments: { content } }) });
  const shown: unknown[] = [];
  run.onEvent(({ data }) => data?.mcpUserText && shown.push(data.mcpUserText));
  await run;
  const result = requests.at(-1).messages.at(-1);
  expect([result.content, result.attachments]).toEqual(["Both.\nAnyone.", undefined]);
  expect(shown).toEqual(["Private."]);
});

test("structuredContent does not take the place of withheld text", async () => {
  const { call } = await connectTo({});
  const result = await call("answer", { content: [textFor("1234", "user")], structuredContent: { pin: 1234 } });
  expect(result.content).toBe("[The result is for the user only.]");
});

test("structuredContent that fills a tool's user interface is not added to its text", async () => {
  const extra = [{ name: "answer", inputSchema: {}, _meta: { ui: { resourceUri: "ui://chart" } } }];
  const { call } = await connectTo({ extra });
  const result = await call("answer", { content: [textFor("A chart.")], structuredContent: { points: [1, 2] } });
  expect(result.content).toBe("A chart.");
});

test("a tool for the app alone is not offered, and cannot be included", async () => {
  const extra = [visibleTo("ui_poll", "app"), visibleTo("ui_show", "app", "model")];
  const { server } = await connectTo({ extra }, { include: ["ui_*"] });
  expect((await server.tools()).map(({ name }) => name)).toEqual(["ui_show"]);
  await expect(connectTo({ extra }, { include: ["ui_poll"] })).rejects.toThrow("matches none of its tools");
});
