import { frontendTools } from "@thenajs/chat";
import { ThenaAgent } from "@thenajs/chat/ag-ui";
import { expect, test } from "vitest";
import { gate } from "#support/gate";
import { API, calls, desk, said, slowly } from "./desk.js";

function page({ fetch }) {
  const agent = new ThenaAgent({ url: `${API}/ag-ui`, threadId: "t", fetch });
  const add = (content, id = crypto.randomUUID()) => agent.addMessage({ id, role: "user", content });
  const say = (content, parameters = {}) => {
    add(content);
    return agent.runAgent(parameters);
  };
  const answer = (payload) =>
    agent.runAgent({
      resume: agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, status: "resolved", payload })),
    });
  const shown = () => agent.messages.filter(({ activityType }) => activityType !== "progress");
  return { agent, add, say, answer, shown };
}
const heard = ({ provider }) => said(provider.requests.at(-1));
const sorted = (messages) => messages.toSorted((a, b) => a.id.localeCompare(b.id));

test("abortRun stops the turn on the server", async () => {
  const server = await desk([slowly("One ", new Promise(() => {}), ""), "Stopped."]);
  const { agent, say } = page(server);
  const running = say("Count");
  await expect.poll(() => agent.messages.at(-1).content).toBe("One ");
  agent.abortRun();
  await running;
  expect((await server.load()).status).toBe("stopped");
  await say("No, don't");
  expect(heard(server)).toEqual(["Count", "One ", "No, don't"]);
});

test("connectAgent gives a new page the messages and the open question", async () => {
  const server = await desk([{ content: "Wait.", ...calls("lookup") }, "Found.", calls("cancel"), "Cancelled."]);
  const first = page(server);
  await first.say("Look");
  await first.say("Cancel");
  const second = page(server);
  await second.agent.connectAgent();
  expect(second.shown()).toEqual(first.shown());
  await second.answer({ approved: true });
  expect(server.effects).toEqual(["lookup", "cancel"]);
  const third = page(server);
  await third.agent.connectAgent();
  expect(sorted(third.shown())).toEqual(sorted(second.shown()));
});

test("connectAgent to an unknown thread makes none, and a loaded file can be posted again", async () => {
  const server = await desk(["A dot.", "Still a dot."]);
  await page(server).agent.connectAgent();
  expect((await server.request("GET", "/t")).status).toBe(404);
  const source = { type: "data", mimeType: "image/png", value: "AAAA" };
  await page(server).say([{ type: "image", source, metadata: { filename: "dot.png" } }]);
  const { agent } = page(server);
  await agent.connectAgent();
  agent.setMessages(agent.messages.slice(0, 1));
  await agent.runAgent();
  expect(agent.messages[1].content).toBe("Still a dot.");
  expect(server.provider.requests[1].messages.at(-1).attachments).toEqual([
    { mediaType: "image/png", data: "AAAA", filename: "dot.png" },
  ]);
});

test("cutting the messages is a regeneration or an edit, also in a clone", async () => {
  const server = await desk(["One.", "Two.", "Three.", "Four.", "Five."]);
  const { agent, say, add } = page(server);
  await say("Hi");
  await say("Send 900");
  agent.setMessages(agent.messages.slice(0, 3));
  await agent.runAgent();
  expect(agent.messages.map(({ content }) => content)).toEqual(["Hi", "One.", "Send 900", "Three."]);

  const { id } = agent.messages[2];
  agent.setMessages(agent.messages.slice(0, 2));
  add("Send 90", id);
  await agent.runAgent();
  expect(heard(server)).toEqual(["Hi", "One.", "Send 90"]);

  const clone = agent.clone();
  clone.setMessages([{ id: "new", role: "user", content: "Hello" }]);
  await clone.runAgent();
  expect(heard(server)).toEqual(["Hello"]);
});

test("running again after a failure tries the turn again", async () => {
  const server = await desk([new Error("down"), "Hello."]);
  const { agent, say } = page(server);
  await say("Hi");
  await agent.runAgent();
  expect(agent.messages.at(-1).content).toBe("Hello.");
});

test("a message whose request failed reaches the model with the next", async () => {
  const server = await desk(["Ok."]);
  const { add, say } = page(server);
  add("Not the live database");
  await say("Clean up");
  expect(heard(server)).toEqual(["Not the live database\n\nClean up"]);
});

test("edited arguments are refused, and the call does not run", async () => {
  const server = await desk([calls("cancel")]);
  const { say, answer } = page(server);
  await say("Cancel");
  await expect(answer({ approved: true, editedArgs: { amount: 90 } })).rejects.toThrow(/400.*editedArgs/);
  expect(server.effects).toEqual([]);
});

test.each([
  ["dark", "dark"],
  [{ error: "none", theme: "dark" }, '{"error":"none","theme":"dark"}'],
])("a frontend tool's payload %j is its result, and it cannot replace a server's tool", async (payload, result) => {
  const server = await desk([calls("theme", "lookup"), "Set."], {
    authorize: (_, { body }) => ({ owner: "ann", data: { tools: body.tools } }),
  });
  await server.app.use(frontendTools(server.journal, (run) => run.data.tools));
  const { say, answer } = page(server);
  await say("Go", {
    tools: ["theme", "lookup"].map((name) => ({ name, description: "", parameters: { type: "object" } })),
  });
  await answer(payload);
  expect(heard(server).slice(-2)).toEqual([result, "lookup done"]);
});

test("a call's arguments stream, and a page that reconnects in the middle gets them once", async () => {
  const { open, opened } = gate();
  const writing = async ({ onToolInput }) => {
    onToolInput({ index: 0, name: "lookup", text: '{"id": ' });
    await opened;
    onToolInput({ index: 0, name: "lookup", text: "7}" });
    return { toolCalls: [{ name: "lookup", arguments: { id: 7 } }] };
  };
  const server = await desk([writing, "Found."]);
  const pages = [page(server), page(server), page(server)];
  const written = ({ agent }) =>
    agent.messages.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.function.arguments));
  const running = [pages[0].say("Look")];
  await expect.poll(() => written(pages[0])).toEqual(['{"id": ']);
  pages[1].agent.setMessages(pages[0].agent.messages);
  running.push(pages[1].agent.runAgent(), pages[2].agent.connectAgent());
  await expect.poll(() => written(pages[2])).toEqual(['{"id": ']);
  open();
  await Promise.all(running);
  expect(pages.map((one) => written(one).map((json) => JSON.parse(json)))).toEqual(pages.map(() => [{ id: 7 }]));
});

test.each([
  [{ content: "Paris" }, "Paris"],
  [{ content: "Error: no signal", error: "no signal" }, expect.stringContaining("no signal")],
])("a run with no resume entry sends the tool message %j as the call's result", async (fields, result) => {
  const server = await desk([calls("locate"), "I see."]);
  const { agent, say } = page(server);
  await say("Where?");
  agent.addMessage({ id: "r", role: "tool", toolCallId: agent.pendingInterrupts[0].toolCallId, ...fields });
  await agent.runAgent();
  expect(heard(server).at(-1)).toEqual(result);
});

test("a new message withdraws a call, even one whose result the page has not sent", async () => {
  const server = await desk([calls("locate"), "As you wish."]);
  const { agent, say } = page(server);
  await say("Where?");
  agent.addMessage({ id: "r", role: "tool", toolCallId: agent.pendingInterrupts[0].toolCallId, content: "Paris" });
  await say("Never mind");
  expect(agent.messages.at(-1).content).toBe("As you wish.");
});

test("a tool message approves nothing, and does not hide the call's real result", async () => {
  const server = await desk([calls("cancel"), "Cancelled."]);
  const { agent, say, answer } = page(server);
  await say("Cancel");
  const [{ toolCallId }] = agent.pendingInterrupts;
  const addApproval = () => agent.addMessage({ id: "r", role: "tool", toolCallId, content: '{"approved":true}' });
  addApproval();
  await agent.runAgent();
  expect(server.effects).toEqual([]);
  addApproval();
  await answer({ approved: true });
  expect(agent.messages.filter(({ role }) => role === "tool")).toMatchObject([{ content: "cancel done" }]);
});

test("a file's URL has the server's origin, streamed or loaded", async () => {
  const attachments = [{ mediaType: "image/png", data: "BBBB" }];
  const server = await desk([{ assistant: { role: "assistant", content: "Here.", attachments } }]);
  const [first, second] = [page(server), page(server)];
  await first.say([{ type: "image", source: { type: "data", mimeType: "image/png", value: "AAAA" } }]);
  await second.agent.connectAgent();
  const made = ({ agent }) => agent.messages.find(({ activityType }) => activityType === "file").content.url;
  for (const url of [made(first), made(second), second.agent.messages[0].content[0].source.value]) {
    expect(url).toMatch(`${API}/t/files/`);
  }
});
