import { agentTool, branch, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { expect, test } from "vitest";
import { expectLegal } from "#support/invariants";
import { agent, calls, lines, says, toolOf, workflow } from "./kit.js";

const refund = toolOf("refund", () => "refund no. 1");
const lookup = toolOf("lookup", () => "order 7");
const billing = () =>
  agent("Billing", { provider: scriptedProvider([calls("lookup", "refund"), "All done."]), tools: [lookup, refund] });

/** What an agent with these options is sent in the turn after the one of `old`. */
async function nextRequest(old, options = {}, define = (reader) => reader) {
  const first = Thena.create(old).run({ prompt: "Refund it." });
  await first;
  const provider = scriptedProvider(["Yes."]);
  const app = Thena.create(define(agent("Desk", { provider, ...options })));
  await app.run({ prompt: "Did you?", state: JSON.parse(JSON.stringify(first.state)) });
  const messages = provider.requests[0].messages.slice(1);
  expectLegal(messages);
  return messages;
}

test("a renamed agent sees the history as it did under its old name", async () => {
  expect(lines(await nextRequest(billing(), { tools: [lookup, refund] }))).toEqual([
    "user: Refund it.",
    "assistant: ",
    "tool: order 7",
    "tool: refund no. 1",
    "assistant: All done.",
    "user: Did you?",
  ]);
});

test("a removed handoff target's calls are kept, as text where the reader lacks the tool", async () => {
  const old = agent("Desk", { provider: scriptedProvider([calls("transfer_to_Billing")]), handoffs: [billing()] });
  expect(lines(await nextRequest(old, { tools: [lookup] })).slice(3)).toEqual([
    "assistant: [Billing called refund with {}. Result: refund no. 1]",
    "tool: order 7",
    "assistant: All done.",
    "user: Did you?",
  ]);
});

test("an agent with no tools gets no tool call, and roles that take turns", async () => {
  const messages = await nextRequest(billing());
  expect(messages.map(({ role }) => role[0]).join("")).toBe("uauau");
  expect(messages.some(({ toolCalls }) => toolCalls)).toBe(false);
  expect(messages[1].content).toContain("refund no. 1");
});

test("an agent that has become a sub-agent leaves its calls to the conversation", async () => {
  const messages = await nextRequest(billing(), { tools: [agentTool(billing())] });
  expect(messages[1].content).toContain("refund no. 1");
});

test.each([
  ["a later step", () => says("Billing", "Bye.")],
  ["in an inner workflow", () => workflow([says("Billing", "Bye.")], { name: "Inner" })],
  ["a case that is not chosen", () => branch({ choose: () => undefined, cases: { money: billing() } })],
  [
    "another step's handoff target",
    () => agent("Other", { provider: scriptedProvider(["Bye."]), handoffs: [billing()] }),
  ],
])("an agent that is still %s keeps its calls to itself", async (_, step) => {
  const messages = await nextRequest(billing(), { tools: [refund] }, (reader) => workflow([reader, step()]));
  expect(lines(messages)).toEqual(["user: Refund it.", "user: [Billing] All done.", "user: Did you?"]);
});

test("the agents of a nested run keep their calls from each other", async () => {
  const provider = scriptedProvider(["Noted."]);
  const inner = workflow([billing(), agent("Writer", { provider })], { name: "Inner" });
  await Thena.create(workflow([(ctx) => ctx.runWorkflow(inner, { prompt: "Refund it." })])).run({ prompt: "Go." });
  expect(lines(provider.requests[0].messages.slice(1))).toEqual(["user: Refund it.", "user: [Billing] All done."]);
});
