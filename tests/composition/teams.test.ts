// The plugins, with handoffs, sub-agents, `toolChoice` and `send()`.
import { cache } from "@thenajs/cache";
import { agent, agentTool, contextWindow, ProviderError, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { guard } from "@thenajs/guard";
import { pagedResults, toolSearch } from "@thenajs/on-demand";
import { privacy } from "@thenajs/privacy";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";

const prompt = "Go.";
const EMAIL = "maria.lopez@example.com";
const ORDER = `Total: 120 EUR. ${`${EMAIL} `.repeat(2000)}The code is 7Q.`;
const call = (name, args = {}, id = "") => ({ toolCalls: [{ name, arguments: args, id }] });
const toolOf = (name, execute: any = () => "ok") => tool({ name, description: "", schema: z.looseObject({}), execute });
const shown = (request) => request.tools.map(({ name }) => name);
const textOf = (request) => request.messages.map(({ content }) => content).join("\n");
/** Calls a tool for the caller's message, and then answers. */
const calling =
  (name, args = {}) =>
  ({ messages }) =>
    messages.at(-1).role === "tool" ? "Done." : call(name, args);

function member(name, turns, options = {}) {
  const provider = scriptedProvider(turns);
  return { definition: agent({ name, provider, prompt: "Work.", ...options }), requests: provider.requests };
}

async function appOf({ definition }, ...plugins) {
  const app = Thena.create(definition);
  onTestFinished(() => app.dispose());
  for (const plugin of plugins) await app.use(plugin);
  return app;
}

test("the cache tells requests apart by their toolChoice", async () => {
  const solo = member("Solo", () => "Hi.", { tools: [toolOf("a"), toolOf("b")] });
  const choose = {
    name: "choose",
    chat: (inv, next) => inv.attempt(next, { toolChoice: inv.run.data.toolChoice }),
  };
  const app = await appOf(solo, choose, cache({ scope: "global" }));
  const choices = [undefined, "none", "required", { name: "a" }, { name: "b" }];
  for (const toolChoice of [...choices, ...choices]) await app.run({ prompt, data: { toolChoice } });
  expect(solo.requests.map(({ toolChoice }) => toolChoice)).toEqual(choices);
});

test("the id of a sent message is not part of the cache key", async () => {
  const solo = member("Solo", () => "Hi.");
  const app = await appOf(solo, cache());
  for (const id of ["1", "2"]) {
    const run = app.run({ prompt });
    run.send("In French.", { id });
    await run;
  }
  expect(solo.requests.map(textOf)).toEqual(["Work.\nGo.\nIn French."]);
});

test("a cache of every tool keeps neither a transfer nor a sub-agent", async () => {
  const write = vi.fn(() => "Written.");
  const writer = member("Writer", calling("write"), { tools: [{ ...toolOf("write", write), cacheable: false }] });
  const lead = member("Lead", calling("Writer", { task: "Write." }), { tools: [agentTool(writer.definition)] });
  const triage = member("Triage", () => call("transfer_to_Lead"), { handoffs: [lead.definition] });
  const everything = cache({ chat: false, tools: ["*"] });
  const app = await appOf(triage, everything);
  for (const _ of [1, 2]) expect(await app.run({ prompt })).toBe("Done.");
  expect(write).toHaveBeenCalledTimes(2);
  expect(everything.stats()).toMatchObject({ hits: 0, misses: 0 });
});

test("toolSearch shows a forced tool, keeps it once it is called, and leaves transfers usable", async () => {
  const billing = member("Billing", ["Refunded."]);
  const triage = member("Triage", [call("classify"), call("transfer_to_Billing")], {
    tools: [toolOf("classify"), toolOf("other")],
    toolChoice: { name: "classify" },
    handoffs: [billing.definition],
  });
  expect(await (await appOf(triage, toolSearch())).run({ prompt })).toBe("Refunded.");
  const names = ["classify", "transfer_to_Billing", "search_tools"];
  expect(triage.requests.map(shown)).toEqual([names, names]);
});

test("no plugin adds a tool to a handoff target or a sub-agent that has none", async () => {
  const [helper, target] = [member("Helper", ["Found."]), member("Target", ["Done."])];
  const lead = member("Lead", [call("Helper", { task: "Find." }), call("transfer_to_Target")], {
    tools: [agentTool(helper.definition)],
    handoffs: [target.definition],
  });
  const plugins = [toolSearch(), pagedResults({ maxChars: 1000 }), guard({ allow: ["*"] }), cache({ tools: ["*"] })];
  await (await appOf(lead, ...plugins)).run({ prompt });
  expect([...helper.requests, ...target.requests].map(shown)).toEqual([[], []]);
});

test.each([
  ["trims", { maxChars: 2500 }, Infinity],
  ["holds its cut", { maxChars: 3500, trimTo: 0.6 }, Infinity],
  ["summarises", { maxChars: 2500, summarize: () => "So far." }, Infinity],
  ["recovers from an overflow", {}, 3500],
])("a window that %s keeps the task and the newest sent message", async (_, options, room) => {
  const accepted: string[] = [];
  const turns = (request) => {
    if (textOf(request).length > room) return new ProviderError("Too long.", { code: "context_overflow" });
    const round = accepted.push(textOf(request));
    if (round <= 2) run.send(`Correction ${round}.`);
    return round < 12 ? call("read") : "Done.";
  };
  const reader = member("Reader", turns, { tools: [toolOf("read", () => "x".repeat(1000))] });
  const run = (await appOf(reader, contextWindow(options))).run({ prompt });
  await run;
  for (const text of accepted.slice(2)) expect(text).toMatch(/Go\..*Correction 2\./s);
  expect(accepted.at(-1)).not.toContain("Correction 1.");
  expect(accepted.at(-1)?.length).toBeLessThan(3600);
});

test("a window drops neither a result nor a sent message before the model has read it", async () => {
  const read = toolOf("read", () => ["One.", "Two."].map((text) => run.send(text)) && "Result.");
  const reader = member("Reader", [call("read"), "Done."], { tools: [read] });
  const run = (await appOf(reader, contextWindow({ maxTurns: 2 }))).run({ prompt });
  await run;
  expect(textOf(reader.requests[1])).toBe("Work.\nGo.\n\nResult.\nOne.\nTwo.");
});

test("a handoff target pages a teammate's long result, and sees no personal data in it", async () => {
  const long = `$& ${`${EMAIL} `.repeat(500)}The code is 7Q.`;
  const billing = member("Billing", [call("read_result", { id: "c1", query: "code" }), "Done."], {
    tools: [toolOf("refund")],
  });
  const triage = member("Triage", [call("lookup", {}, "c1"), call("transfer_to_Billing")], {
    tools: [toolOf("lookup", () => long)],
    handoffs: [billing.definition],
  });
  await (await appOf(triage, pagedResults({ maxChars: 1000 }), privacy({ secret: "s" }))).run({ prompt });
  const [first = "", second] = billing.requests.map(textOf);
  expect(first).toMatch(/called lookup .* Result: \$& <email:.*call read_result with \{"id":"c1"/s);
  expect(first.length).toBeLessThan(1300);
  expect(second).toContain("The code is 7Q.");
  expect(second).not.toMatch(/maria|lopez|example/);
});

describe.each([
  ["a teammate's", [call("lookup", {}, "c1"), call("transfer_to_Billing")], []],
  [
    "a removed agent's",
    [call("transfer_to_Billing")],
    [
      { role: "user", content: "Look." },
      { role: "assistant", content: "", agent: "Gone", toolCalls: [{ id: "c1", name: "lookup", arguments: {} }] },
      { role: "tool", content: ORDER, agent: "Gone", toolCallId: "c1", toolName: "lookup" },
    ],
  ],
])("%s long result, which is shown as text,", (_, triageTurns, history) => {
  async function seenByBilling(turns, ...plugins) {
    const billing = member("Billing", turns, { tools: [toolOf("refund")] });
    const triage = member("Triage", triageTurns, {
      tools: [toolOf("lookup", () => ORDER)],
      handoffs: [billing.definition],
    });
    await (await appOf(triage, ...plugins)).run({ prompt, state: { history: history as never } });
    return textOf(billing.requests.at(-1));
  }

  test.each([
    ["alone", []],
    ["after it was paged", [pagedResults({ maxChars: 5000 })]],
  ])("is cut to maxCharsPerTool %s, and leaves no part of an address", async (_, outer) => {
    const window = contextWindow({ maxChars: 80_000, maxCharsPerTool: 500 });
    const text = await seenByBilling(["Done."], ...outer, window, privacy({ secret: "s" }));
    expect(text).toMatch(/called lookup .* Result: Total: 120 EUR.*cut from/s);
    expect(text.length).toBeLessThan(1000);
    expect(text).not.toMatch(/maria|lopez|example/);
  });

  test("can be read with read_result", async () => {
    const turns = [call("read_result", { id: "c1", query: "code" }), "Done."];
    expect(await seenByBilling(turns, pagedResults({ maxChars: 1000 }))).toContain("The code is 7Q.");
  });
});

test("a teammate's result that the provider refuses as too long is shortened", async () => {
  const refusal = new ProviderError("Too long.", { code: "context_overflow" });
  const billing = member("Billing", (request) => (textOf(request).length > ORDER.length / 2 ? refusal : "Done."));
  const both = { toolCalls: [{ name: "lookup" }, { name: "transfer_to_Billing" }] };
  const triage = member("Triage", [both], { tools: [toolOf("lookup", () => ORDER)], handoffs: [billing.definition] });
  expect(await (await appOf(triage, contextWindow())).run({ prompt })).toBe("Done.");
});

test("privacy masks a sent message, and a handoff target's tool gets the real value", async () => {
  const mail = vi.fn((_args) => "Sent.");
  const mailIt = (request) => call("mail", { to: /<email:\w+>/.exec(textOf(request))?.[0] });
  const billing = member("Billing", [mailIt, "Done."], { tools: [toolOf("mail", mail)] });
  const transfer = () => run.send(`Write to ${EMAIL}.`) && call("transfer_to_Billing");
  const triage = member("Triage", [transfer], { handoffs: [billing.definition] });
  const run = (await appOf(triage, privacy({ secret: "s" }))).run({ prompt });
  await run;
  expect(mail.mock.calls[0][0]).toEqual({ to: EMAIL });
  expect(JSON.stringify(billing.requests)).not.toContain(EMAIL);
});

test.each([
  ["denies", { deny: ["transfer_to_*"] }, "Triage here."],
  ["asks about and is refused", { ask: ["transfer_to_Billing"], approve: () => false }, "Triage here."],
  ["asks about and is granted", { ask: ["transfer_to_Billing"], approve: () => true }, "Billing here."],
])("a handoff that a guard %s ends with the right agent", async (_, options, answer) => {
  const billing = member("Billing", ["Billing here."]);
  const triage = member("Triage", [call("transfer_to_Billing"), "Triage here."], { handoffs: [billing.definition] });
  expect(await (await appOf(triage, guard(options))).run({ prompt })).toBe(answer);
});

test("a pattern for a teammate's tool gives no warning, and a misspelt one does once every agent has run", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const provider = scriptedProvider(["Hello.", { toolCalls: [{ name: "transfer_to_Billing" }] }, "Billing here."]);
  const refund = tool({ name: "refund", description: "Refunds.", schema: z.object({}), execute: () => "Done." });
  const billing = agent({ name: "Billing", provider, prompt: "Bill.", tools: [refund] });
  const app = Thena.create(agent({ name: "Triage", provider, prompt: "Sort.", handoffs: [billing] }));
  await app.use(guard({ deny: ["refund", "refnud"] }));
  await app.run({ prompt: "Hi" });
  expect(warn).not.toHaveBeenCalled();
  await app.run({ prompt: "My invoice" });
  expect(warn.mock.calls.map(([text]) => text)).toEqual([expect.stringContaining('"refnud"')]);
});
