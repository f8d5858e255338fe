import { agent, BudgetExceededError, loop, RunInterrupt, Thena, workflow } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { calls, collect, failure, lines, results, tick, toolOf } from "./kit.js";

/** Triage can hand to Billing and Shipping, and Billing can hand back. */
async function desk({ triage = {}, billing = {}, shipping = {}, plugins = [], around = (first) => first }: any) {
  const providers: any = {};
  const member = (name, { turns = [], ...options }, handoffs) => {
    providers[name] = scriptedProvider(turns);
    return agent({
      name,
      description: `${name} work.`,
      prompt: `You are ${name}.`,
      provider: providers[name],
      handoffs,
      ...options,
    });
  };
  const first = member("Triage", triage, () => [second, third]);
  const second = member("Billing", billing, () => [first]);
  const third = member("Shipping", shipping, undefined);
  const app = Thena.create(around(first));
  for (const plugin of plugins) await app.use(plugin);
  return { providers, run: (more = {}) => app.run({ prompt: "Help.", stream: true, ...more }) };
}

const toBilling = calls("transfer_to_Billing");

test("the target answers with its own prompt, tools and path, and its answer is the output", async () => {
  const { run, providers } = await desk({ triage: { turns: [toBilling] }, billing: { turns: ["Refunded."] } });
  const handle = run();
  expect(await handle).toBe("Refunded.");
  expect(providers.Triage.requests[0].tools).toMatchObject([
    { name: "transfer_to_Billing", description: "Billing work." },
    { name: "transfer_to_Shipping" },
  ]);
  expect(providers.Billing.requests[0].messages[0].content).toBe("You are Billing.");
  expect((await collect(handle.parts())).map(({ type, path, to }) => [type, path, to].join(" ").trim())).toEqual([
    "reply Triage/chat:1",
    "tool-result Triage/tool:1.0",
    "handoff Triage Billing",
    "text Triage/Billing/chat:1",
    "reply Triage/Billing/chat:1",
    "answer Triage/Billing",
  ]);
});

test("with another tool in the same reply, that result is kept and the handoff happens", async () => {
  const slow = toolOf("lookup", () => tick().then(() => "Order 7 is late."));
  const shared = toolOf("note", () => "Noted.");
  const { run, providers } = await desk({
    triage: {
      tools: [slow, shared],
      turns: [{ content: "One moment.", ...calls("transfer_to_Billing", ["lookup", { id: 7 }], "note") }],
    },
    billing: { tools: [shared], turns: ["Sorry."] },
  });
  expect(await run()).toBe("Sorry.");
  const { messages } = providers.Billing.requests[0];
  expect(lines(messages.slice(1))).toEqual([
    "user: Help.",
    "assistant: One moment.\n\n[Triage called transfer_to_Billing with {}. Result: Transferred to Billing.]\n\n" +
      '[Triage called lookup with {"id":7}. Result: Order 7 is late.]',
    "tool: Noted.",
  ]);
  expect(messages[2].toolCalls).toMatchObject([{ name: "note", id: messages[3].toolCallId }]);
});

test("of two handoffs in one reply the first counts, and the other is an error result", async () => {
  const turns = [calls("transfer_to_Shipping", "transfer_to_Billing")];
  const handle = (await desk({ triage: { turns }, shipping: { turns: ["Shipped."] } })).run();
  expect(await handle).toBe("Shipped.");
  expect(results(handle).map(({ isError, handoff }) => [isError, handoff])).toEqual([
    [undefined, "Shipping"],
    [true, undefined],
  ]);
  const shown = (await collect(handle.parts())).filter(({ type }) => type === "tool-result");
  expect(shown.map(({ isError }) => isError)).toEqual([false, true]);
});

test("a denied transfer does not count, even if afterTool drops its isError, and the next one does", async () => {
  const deny = {
    name: "deny",
    tool: (inv, next) => (inv.name.endsWith("Billing") ? { content: "No.", isError: true } : next()),
  };
  const hooks = { afterTool: ({ output }) => ({ content: output }) };
  const turns = [calls("transfer_to_Billing", "transfer_to_Shipping")];
  const handle = (await desk({ triage: { turns, hooks }, shipping: { turns: ["Shipped."] }, plugins: [deny] })).run();
  expect(await handle).toBe("Shipped.");
  expect(results(handle)[0]).toMatchObject({ content: "No.", isError: true });
});

test("a reply that is interrupted before its transfer leaves the conversation where it was", async () => {
  const pause = toolOf("pause", () => Promise.reject(new RunInterrupt("Wait.")));
  const { run } = await desk({
    triage: { tools: [pause], turns: [calls("transfer_to_Billing", "pause"), "Still me."] },
  });
  const first = run();
  await failure(first);
  expect(await run({ state: first.state })).toBe("Still me.");
});

test("the next turn goes to the agent that took over, and its team's answers are assistant messages", async () => {
  const { run, providers } = await desk({
    triage: { turns: ["Hello.", toBilling] },
    billing: { turns: ["Refunded.", "You are welcome."] },
  });
  let state;
  for (const prompt of ["Hi.", "Refund me.", "Thanks."]) {
    const handle = run({ prompt, state });
    await handle;
    state = JSON.parse(JSON.stringify(handle.state));
  }
  expect(state.history.at(-1)).toMatchObject({ agent: "Billing", content: "You are welcome." });
  expect(lines(providers.Billing.requests[1].messages)).toContain("assistant: Hello.");
});

test("the first agent starts if the last target has left the team", async () => {
  const earlier = (await desk({ triage: { turns: [toBilling] }, billing: { turns: ["Refunded."] } })).run();
  await earlier;
  const other = agent({ name: "Other", prompt: "", provider: scriptedProvider([]) });
  const { run } = await desk({ triage: { turns: ["Me again."], handoffs: [other] } });
  expect(await run({ state: earlier.state })).toBe("Me again.");
});

test("a later pass of a loop starts with the first agent", async () => {
  const around = (first) =>
    workflow({ name: "Twice", steps: [loop({ steps: [first], until: () => false, maxIterations: 2 })] });
  const { run } = await desk({
    around,
    triage: { turns: [toBilling, "Triage again."] },
    billing: { turns: ["Refunded."] },
  });
  expect(await run()).toBe("Triage again.");
});

test("the first agent's maxRounds bounds agents that pass the turn back and forth", async () => {
  const back = vi.fn(() => calls("transfer_to_Triage"));
  const error = await failure(
    (await desk({ triage: { maxRounds: 5, turns: () => toBilling }, billing: { turns: back } })).run(),
  );
  expect(error).toBeInstanceOf(BudgetExceededError);
  expect(error.message).toContain('"Triage" has not answered after 5 rounds');
  expect(back).toHaveBeenCalledTimes(2);
});

test.each([
  [{ billing: { output: z.object({}) } }, 'can hand off to "Billing", whose output differs'],
  [{ billing: { name: "Shipping" } }, 'Two agents in one workflow are named "Shipping"'],
  [{ triage: { handoffs: () => [undefined] } }, '"handoffs[0]" must be an agent'],
  [{ triage: { tools: [toolOf("transfer_to_Billing", () => "")] } }, 'two tools named "transfer_to_Billing"'],
])("Thena.create refuses a team with a mistake (%#)", (options, message) =>
  expect(desk(options)).rejects.toThrow(message),
);

test("a step does not start with an agent that another step has handed to", async () => {
  const member = (name, turns, handoffs = []) =>
    agent({ name, prompt: "", provider: scriptedProvider(turns), handoffs });
  const legal = member("Legal", ["Allowed."]);
  const expert = member("Expert", [calls("transfer_to_Legal")], [legal]);
  const writer = member("Writer", [calls("transfer_to_Expert")], [expert]);
  const editor = member("Editor", ["Edited."], [expert]);
  const app = Thena.create(workflow({ name: "Essay", steps: [writer, editor] }));
  expect(await app.run({ prompt: "Write." })).toBe("Edited.");
});

test("the next turn goes to the last target, also if the history has lost the earlier handoffs", async () => {
  const { run } = await desk({
    triage: { turns: [toBilling] },
    billing: { handoffs: [], turns: ["Refunded.", "Still me."] },
  });
  const earlier = run();
  await earlier;
  const history = earlier.state.history.map((message) =>
    message.handoff ? { ...message, agent: "Shipping" } : message,
  );
  expect(await run({ state: { history } })).toBe("Still me.");
});

test.each([
  [
    ["Facturación", "Front desk"],
    ["transfer_to_Facturacion", "transfer_to_Front_desk"],
  ],
  [
    ["账单", "物流"],
    ["transfer_to_rvqggl", "transfer_to_mlllkx"],
  ],
])("agents named %s get tool names of their own", async ([billing, shipping], expected) => {
  const { run, providers } = await desk({
    triage: { turns: ["Hi."] },
    billing: { name: billing },
    shipping: { name: shipping },
  });
  await run();
  expect(providers.Triage.requests[0].tools.map(({ name }) => name)).toEqual(expected);
});

test("a teammate's calls, told as text, are the same message each time that an agent takes over", async () => {
  const { run, providers } = await desk({
    triage: { turns: [toBilling, toBilling] },
    billing: { turns: [calls("transfer_to_Triage"), "Refunded."] },
  });
  await run();
  const [first, second] = providers.Billing.requests.map(({ messages }) => messages[2]);
  expect(first.content).toContain("[Triage called transfer_to_Billing");
  expect(second).toBe(first);
});
