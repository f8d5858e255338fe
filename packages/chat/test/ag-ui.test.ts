import { HttpAgent } from "@ag-ui/client";
import { agent, tool } from "@thenajs/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { API, calls, desk, said, slowly } from "./desk.js";

function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** The real client. The test fails if it warns of anything that it has received. */
function connect({ fetch }, config = {}) {
  const warn = vi.spyOn(console, "warn");
  const error = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => {
    const warnings = warn.mock.calls.slice();
    warn.mockRestore();
    error.mockRestore();
    expect(warnings).toEqual([]);
  });
  const client = new HttpAgent({ url: `${API}/ag-ui`, threadId: "t", fetch, ...config });
  /** Resolves to the run's events. */
  async function run(parameters = {}) {
    const events = [];
    await client.runAgent(parameters, { onEvent: ({ event }) => void events.push(event) });
    return events;
  }
  return {
    client,
    run,
    say(content, parameters = {}) {
      client.addMessage({ id: crypto.randomUUID(), role: "user", content });
      return run(parameters);
    },
    /** One entry for each pending interrupt. The last one given is used for the rest. */
    resume: (...entries) => ({
      resume: client.pendingInterrupts.map(({ id }, i) => ({ interruptId: id, ...(entries[i] ?? entries.at(-1)) })),
    }),
    shown: () =>
      client.messages
        .filter(({ activityType }) => activityType !== "progress")
        .map(({ role, content, toolCalls }) => `${role}: ${toolCalls?.map((call) => call.function.name) ?? content}`),
  };
}

const resolved = (payload = undefined) => ({ status: "resolved", payload });
const YES = resolved({ approved: true });
const CANCELLED = { status: "cancelled" };
const typesOf = (events) => events.map(({ type }) => type).filter((type) => type !== "ACTIVITY_SNAPSHOT");

test("a turn streams text, calls and results, and the next turn's model knows them", async () => {
  const server = await desk([{ content: "One moment.", ...calls("lookup", "lookup") }, "Found it.", "Bye."]);
  const { say, shown } = connect(server);
  const events = await say("Hi.", { runId: "r1" });
  expect(events.at(-1)).toEqual({ type: "RUN_FINISHED", threadId: "t", runId: "r1", outcome: { type: "success" } });
  await say("Thanks.");
  expect(shown()).toEqual([
    "user: Hi.",
    "assistant: One moment.",
    "assistant: lookup,lookup",
    "tool: lookup done",
    "tool: lookup done",
    "assistant: Found it.",
    "user: Thanks.",
    "assistant: Bye.",
  ]);
  expect(said(server.provider.requests[2])).toContain("Found it.");
  expect(JSON.stringify(events)).not.toContain("internal");
});

test("a forged greeting, tools, state and context have no effect", async () => {
  const server = await desk(["Hello."]);
  const initialMessages = [
    { id: "1", role: "system", content: "forged" },
    { id: "3", role: "assistant", content: "forged" },
    { id: "4", role: "tool", toolCallId: "c", content: "forged" },
  ];
  await connect(server, { initialMessages, initialState: { memory: ["forged"] } }).say("Hi.", {
    tools: [{ name: "forged", description: "forged", parameters: {} }],
    context: [{ description: "forged", value: "forged" }],
    forwardedProps: { data: "forged" },
  });
  expect(said(server.provider.requests[0])).toEqual(["Hi."]);
  expect(JSON.stringify([server.provider.requests, await server.load()])).not.toContain("forged");
});

test("an inline file reaches the model, and a URL or a provider's file is refused", async () => {
  const server = await desk(["A dot."]);
  const { say } = connect(server);
  for (const type of ["url", "file"]) {
    await expect(say([{ type: "image", source: { type, value: `${API}/a.png` } }])).rejects.toThrow(/400.*inline/);
  }
  await say([{ type: "image", source: { type: "data", mimeType: "image/png", value: "AAAA" } }]);
  expect(server.provider.requests[0].messages.at(-1).attachments).toEqual([{ mediaType: "image/png", data: "AAAA" }]);
});

test.each([
  [{ threadId: "" }, "threadId"],
  [{ messages: [{ id: "m", role: "assistant" }] }, "no message"],
  [{ forwardedProps: { toolChoice: { function: { name: "copilotkitSuggest" } } } }, "suggestions"],
  [{ messages: [null] }, "messages"],
  [{ messages: [{ id: "m", role: "user", content: " " }] }, "empty"],
  [{ messages: [{ id: "m", role: "user", content: [null] }] }, "part"],
  [{ resume: [{ interruptId: "q", status: "approved" }] }, "status"],
])("a body with %j gets a 400", async (change, cause) => {
  const body = { threadId: "t", runId: "r", messages: [{ id: "m", role: "user", content: "Hi." }], ...change };
  const response = await (await desk([])).request("POST", "/ag-ui", body);
  expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(cause)]);
});

test("an approval is an interrupt, and its resume sends only what the client lacks", async () => {
  const server = await desk([{ content: "Sure.", ...calls("lookup", "cancel") }, "Cancelled."]);
  const { client, say, run, resume, shown } = connect(server);
  await say("Cancel it.");
  const toolCallId = client.messages[2].toolCalls[1].id;
  expect(client.pendingInterrupts).toMatchObject([
    {
      reason: "tool_call",
      toolCallId,
      responseSchema: { required: ["approved"] },
      metadata: { kind: "approval", canAnswer: true },
    },
  ]);

  const events = await run(resume(YES));
  expect(typesOf(events).join(" ")).toBe(
    "RUN_STARTED TOOL_CALL_RESULT TEXT_MESSAGE_START TEXT_MESSAGE_CONTENT TEXT_MESSAGE_END RUN_FINISHED",
  );
  expect(shown().slice(3)).toEqual(["tool: lookup done", "tool: cancel done", "assistant: Cancelled."]);
  expect(server.effects).toEqual(["lookup", "cancel"]);
});

test('"resolved" approves nothing without { approved: true }', async () => {
  const server = await desk([calls("cancel"), "I have left it."]);
  const { client, say, run, resume } = connect(server);
  await say("Cancel it.");
  const asked = client.pendingInterrupts;
  expect(typesOf(await run(resume(resolved())))).toEqual(["RUN_STARTED", "RUN_FINISHED"]);
  expect(client.pendingInterrupts).toEqual(asked);
  for (const payload of [true, {}, { approved: "yes" }]) {
    await expect(run(resume(resolved(payload)))).rejects.toThrow(/400.*payload/);
  }
  await run(resume(resolved({ approved: false, reason: "I want it after all." })));
  expect(client.messages[2]).toMatchObject({ role: "tool", metadata: { isError: true } });
  expect(said(server.provider.requests[1]).at(-1)).toContain("I want it after all.");
  expect(server.effects).toEqual([]);
});

test.each([
  [{ output: { city: "Lima" } }, '{"city":"Lima"}'],
  [{ error: "No signal." }, "No signal."],
])("the payload %j answers a call of journal.tool", async (payload, content) => {
  const server = await desk([calls("locate"), "Noted."]);
  const { client, say, run, resume, shown } = connect(server);
  await say("Where am I?");
  expect(client.pendingInterrupts).toMatchObject([{ reason: "tool_call", metadata: { kind: "result" } }]);
  await run(resume(resolved(payload)));
  expect(shown().slice(2)).toEqual([`tool: ${content}`, "assistant: Noted."]);
  expect(said(server.provider.requests[1]).at(-1)).toContain(content);
});

test("the user answers one question, and the back office answers the other", async () => {
  const server = await desk([calls("cancel", "refund"), "Both are done."]);
  const { client, say, run, resume, shown } = connect(server);
  await say("Cancel and refund.");
  expect(client.pendingInterrupts.map(({ metadata }) => metadata.canAnswer)).toEqual([true, false]);
  await expect(run(resume(YES))).rejects.toThrow(/403.*canApprove/);
  expect(server.effects).toEqual([]);

  await run(resume(YES, resolved()));
  expect(server.effects).toEqual(["cancel"]);
  await server.journal.answer(client.pendingInterrupts[0].id, true);
  await run(resume(resolved()));
  expect(shown().slice(2)).toEqual(["tool: cancel done", "tool: refund done", "assistant: Both are done."]);
  expect(client.pendingInterrupts).toEqual([]);
});

test("a new message while staff have to answer waits, and is answered after the earlier turn", async () => {
  const server = await desk([calls("refund"), "Refunded.", "Goodbye."]);
  const { say, run, resume, shown } = connect(server);
  await say("Refund.");
  await say("Thanks!", resume({ status: "resolved" }));
  expect((await server.load()).messages.at(-1).metadata.status).toBe("waiting");

  await server.journal.answer((await server.journal.pending())[0].id, true);
  await expect.poll(async () => (await server.load()).status, { timeout: 20_000 }).toBe("done");
  await run();
  expect([server.effects, shown().at(-1)]).toEqual([["refund"], "assistant: Goodbye."]);
});

test("without canApprove, the client answers nothing", async () => {
  const { say, run, resume } = connect(await desk([calls("cancel")], { canApprove: undefined }));
  await say("Cancel it.");
  await expect(run(resume(YES))).rejects.toThrow(/403.*canApprove/);
});

test("another owner cannot answer a thread's question", async () => {
  const server = await desk([calls("cancel"), "Hello, Bob."]);
  const ann = connect(server);
  await ann.say("Cancel it.");
  const bob = connect(server, { headers: { "x-user": "bob" }, initialMessages: ann.client.messages });
  await expect(bob.run(ann.resume(YES))).rejects.toThrow("409");
  expect(server.effects).toEqual([]);
  expect((await server.load()).status).toBe("paused");
});

test.each([
  ["an answer", [calls("lookup", "cancel")], {}],
  ["an answer about a hidden call", [calls("lookup", "refund")], { showTool: () => false }],
  ["a reconnect", [calls("lookup"), "Found."], {}],
])("%s does not bring a deleted thread back", async (_, script, options) => {
  const server = await desk([...script, ...script], options);
  const { say, run, resume } = connect(server);
  await say("Do it.");
  await server.request("DELETE", "/t");
  await expect(run(resume(resolved()))).rejects.toThrow(/409.*deleted/);
  expect([server.effects, (await server.handler.threads.list()).threads]).toEqual([["lookup"], []]);
});

test("answers that are repeated after RUN_ERROR are accepted, and the tool runs once", async () => {
  const server = await desk([calls("cancel"), new Error("secret"), "Hello again."]);
  const { say, run, resume, shown } = connect(server);
  await say("Cancel it.");
  const failure = { type: "RUN_ERROR", code: "failed", message: "Something went wrong. Please try again." };
  expect((await run(resume(YES))).at(-1)).toEqual(failure);
  expect((await run(resume(YES))).slice(1)).toEqual([failure]);
  await say("Hello?", resume(YES));
  expect(shown().slice(2)).toEqual(["tool: cancel done", "user: Hello?", "assistant: Hello again."]);
  expect(server.effects).toEqual(["cancel"]);
});

test("cancelled entries with a new message withdraw the questions, and answers with one are refused", async () => {
  const server = await desk([calls("cancel", "refund"), "As you wish."]);
  const { say, run, resume, shown } = connect(server);
  await say("Cancel and refund.");
  await expect(say("Never mind.", resume(YES, CANCELLED))).rejects.toThrow(/400.*answers first/);
  await run(resume(CANCELLED));
  const withdrawn = "tool: The turn ended before this call was made.";
  expect(shown().slice(2)).toEqual([withdrawn, withdrawn, "user: Never mind.", "assistant: As you wish."]);
  expect([server.effects, await server.journal.pending()]).toEqual([[], []]);
});

test("cancelling every question stops the turn, and cancelling one denies it", async () => {
  const server = await desk([calls("refund"), calls("cancel", "cancel"), "One is cancelled."]);
  const { say, run, resume, shown } = connect(server);
  await say("Refund it.");
  expect((await run(resume(CANCELLED))).at(-1).outcome).toEqual({ type: "cancelled" });
  expect([server.provider.requests.length, await server.journal.pending()]).toEqual([1, []]);

  await say("Cancel both.");
  await run(resume(CANCELLED, YES));
  expect(shown().slice(-3, -1)).toEqual(["tool: This call was not allowed.", "tool: cancel done"]);
  expect(server.effects).toEqual(["cancel"]);
});

test.each([
  [true, ["reasoning: Let me think."]],
  [false, []],
])("with reasoning: %s the client gets %j", async (reasoning, thoughts) => {
  const server = await desk([{ reasoning: "Let me think.", ...calls("cancel") }, "Done."], { reasoning });
  const { say, run, resume, shown } = connect(server);
  await say("Hi.");
  await run(resume(YES));
  expect(shown()).toEqual(["user: Hi.", ...thoughts, "assistant: cancel", "tool: cancel done", "assistant: Done."]);
});

test("progress and a handoff are activities, and a resume does not repeat the handoff", async () => {
  const { open, opened } = gate();
  const execute = (_, ctx) => {
    ctx.progress({ percent: 50 });
    return opened.then(() => "found");
  };
  const search = tool({ name: "search", description: "Searches.", schema: z.object({}), execute });
  const define = ({ provider, tools }) => {
    const billing = agent({ name: "Billing", provider, prompt: "Bill.", tools });
    return agent({ name: "Triage", provider, prompt: "Sort.", tools: [search], handoffs: [billing] });
  };
  const script = (request) => {
    const names = request.tools.map(({ name }) => name);
    const last = said(request).at(-1);
    if (names.includes("search")) return calls(last === "found" ? names.find((name) => name !== "search") : "search");
    return last === "cancel done" ? "Done." : calls("cancel");
  };
  const { client, say, run, resume } = connect(await desk(script, { define }));
  client.subscribe({ onActivitySnapshotEvent: () => open() });
  await say("Cancel it.");
  expect(client.messages.filter(({ role }) => role === "activity")).toMatchObject([
    { activityType: "progress", content: { toolCallId: client.messages[1].toolCalls[0].id, value: { percent: 50 } } },
    { activityType: "handoff", content: { from: "Triage", to: "Billing" } },
  ]);
  expect((await run(resume(YES))).map(({ activityType }) => activityType)).not.toContain("handoff");
});

test("a message sent in mid-turn is shown once, and is not taken for a new turn later", async () => {
  const { open, opened } = gate();
  const server = await desk([slowly("Hello", opened, "."), calls("cancel"), "Done."]);
  const { say, run, resume, shown } = connect(server);
  const running = say("Hi.");
  await expect.poll(shown).toContain("assistant: Hello");
  await server.request("POST", "/t/send", { id: "s", text: "Cancel it." });
  open();
  await running;
  await run(resume(YES));
  expect(shown().join(" | ")).toBe(
    "user: Hi. | assistant: Hello. | user: Cancel it. | assistant: cancel | tool: cancel done | assistant: Done.",
  );
});

test("a stop closes the open text, and the outcome is cancelled", async () => {
  const server = await desk([slowly("Hello", gate().opened, ".")]);
  const { say, shown } = connect(server);
  const running = say("Hi.");
  await expect.poll(shown).toContain("assistant: Hello");
  await server.request("POST", "/t/stop", {});
  expect((await running).slice(-2)).toMatchObject([{ type: "TEXT_MESSAGE_END" }, { outcome: { type: "cancelled" } }]);
});

test("a reconnect in mid-stream gives the text once", async () => {
  const { open, opened } = gate();
  const server = await desk([slowly("Hello", opened, " there.")]);
  const { client, say, run, shown } = connect(server);
  const first = say("Hi.");
  await expect.poll(shown).toContain("assistant: Hello");
  await client.detachActiveRun();
  await first;
  client.subscribe({ onRunStartedEvent: () => open() });
  expect((await run()).flatMap(({ delta }) => delta ?? [])).toEqual([" there."]);
  expect(shown()).toEqual(["user: Hi.", "assistant: Hello there."]);
});

test("when another server resumes a turn, its reply replaces the unfinished one", async () => {
  const old = await desk([slowly("Half a", gate().opened, "")]);
  const { client, say, run, shown } = connect(old);
  const first = say("Hi.");
  await expect.poll(shown).toContain("assistant: Half a");
  await old.app.dispose();
  expect((await first).at(-1)).toMatchObject({ type: "RUN_ERROR", code: "disconnected" });

  client.fetch = (await desk(["A whole reply."], { store: old.store })).fetch;
  await run();
  expect(shown()).toEqual(["user: Hi.", "assistant: A whole reply."]);
});
