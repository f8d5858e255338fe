// The window's summaries, with files, failing summarisers, privacy, journals and budgets.
import { agent, BudgetExceededError, contextWindow, ProviderError, summarizeWith, Thena, tool } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { privacy } from "@thenajs/privacy";
import { fallback } from "@thenajs/resilience";
import { memory } from "@thenajs/store";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";

const EMAIL = "maria.lopez@example.com";
const textOf = (request) => request.messages.map(({ content }) => content).join("\n");
const factsIn = (request) => [...new Set(textOf(request).match(/fact\d+/g))];
/** A summariser's model that takes `room` characters, and lists the facts that it is told. */
const listing = (room) => (request) =>
  textOf(request).length > room
    ? new ProviderError("Too long.", { code: "context_overflow", status: 400 })
    : `Known: ${factsIn(request).join(" ")}`;
const turns = (count, chars = 1000, from = 0) =>
  Array.from({ length: count }, (_, n) => [
    { role: "user", content: `fact${from + n} ${"x".repeat(chars)}` },
    { role: "assistant", content: "Noted.", agent: "Desk" },
  ]).flat();

const asJson =
  (summarizer) =>
  ({ dropped, previous }, inv) =>
    inv.ctx.runWorkflow(summarizer, { prompt: JSON.stringify({ summary: previous, messages: dropped }) });

describe.each([
  ["summarizeWith", summarizeWith],
  ["a summarize that sends the messages as JSON", asJson],
])("with %s", (_, summarizeOf) => {
  async function deskOf(summaries, { before = [], after = [], script = () => "Done.", tools = [] }: any = {}) {
    const [desk, writer] = [scriptedProvider(script), scriptedProvider(summaries)];
    const summarize = summarizeOf(agent({ name: "Summarizer", provider: writer, prompt: "Sum up." }));
    const app = Thena.create(agent({ name: "Desk", provider: desk, prompt: "Help.", tools }));
    onTestFinished(() => app.dispose());
    for (const plugin of [...before, contextWindow({ maxChars: 3000, trimTo: 0.5, summarize }), ...after]) {
      await app.use(plugin);
    }
    let state: any = { history: [] };
    async function say(added, options = {}) {
      const history = [...state.history, ...added];
      const run = app.run({ prompt: "Go.", state: { ...state, history }, ...options });
      await run.catch(() => {});
      state = run.state;
      return run;
    }
    return { app, say, desk: desk.requests, writer: writer.requests };
  }

  test("the summariser gets a file's name, but no bytes, signatures or personal data", async () => {
    const data = Buffer.from(`${EMAIL},`.repeat(20_000)).toString("base64");
    const attachments = [
      { mediaType: "image/png", data, filename: "cat.png" },
      { mediaType: "text/csv", url: `data:text/csv;base64,${data}` },
    ];
    const { say, writer } = await deskOf(listing(20_000), { after: [privacy({ secret: "s" })] });
    await say([
      { role: "user", content: `I am ${EMAIL}`, attachments },
      { role: "assistant", content: "Hello.", providerData: { signature: data } },
      ...turns(4),
    ]);
    expect(writer).toHaveLength(1);
    expect(textOf(writer[0])).toMatch(/<email:.*cat\.png/s);
    expect(JSON.stringify(writer[0]!.messages)).not.toMatch(new RegExp(`maria|${data.slice(0, 20)}`));
  });

  test("a long history, and a huge message in it, reach a small summariser in pieces, and none is lost", async () => {
    const { say, desk, writer } = await deskOf(listing(4000));
    expect(await say([...turns(20), ...turns(1, 500_000, 20), ...turns(20, 1000, 21)])).toBe("Done.");
    expect(factsIn(desk[0])).toHaveLength(41);
    expect(Math.max(...writer.map((request) => textOf(request).length))).toBeLessThan(10_000);
    expect(writer.filter((request) => textOf(request).length > 4000).length).toBeLessThan(3);
  });

  test.each([
    ["is blank", " \n"],
    ["is refused", new ProviderError("Filtered.", { status: 400 })],
    ["fails", new ProviderError("Down.", { status: 503, retryable: true })],
  ])("a summary that %s keeps the one before, and later ones are written", async (how, outcome) => {
    let isBroken = false;
    const { say, desk } = await deskOf((request) => (isBroken ? outcome : listing(Infinity)(request)));
    await say(turns(4));
    isBroken = true;
    expect(await say(turns(4, 1000, 4))).toBe("Done.");
    expect(textOf(desk[1])).toContain("Known: fact0 fact1 fact2\n");
    expect(textOf(desk[1]).length).toBeLessThan(3000);
    isBroken = false;
    await say(turns(4, 1000, 8));
    expect(textOf(desk[2])).toMatch(/Known: fact0 .* fact10\n/);
    if (how === "fails") expect(factsIn(desk[2])).toHaveLength(12);
  });

  test("behind fallback, a piece that is too long for every provider is halved too", async () => {
    const { say, desk } = await deskOf(listing(4000), { before: [fallback([scriptedProvider(listing(4000))])] });
    await say(turns(20));
    expect(factsIn(desk[0])).toHaveLength(20);
  });

  test("a summariser with a wrong key gives a warning", async () => {
    const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    onTestFinished(() => warn.mockRestore());
    const { say } = await deskOf(() => new ProviderError("Bad key.", { status: 401, code: "authentication" }));
    expect(await say(turns(20))).toBe("Done.");
    expect(warn.mock.calls).toEqual([[expect.stringMatching(/could not write a summary.*Bad key/), "ThenaWarning"]]);
  });

  test("a budget that runs out ends the run, and the pieces that it paid for are kept", async () => {
    const { say, writer } = await deskOf(listing(Infinity));
    await expect(say(turns(40), { budget: { maxChatCalls: 2 } })).rejects.toThrow(BudgetExceededError);
    expect(await say([])).toBe("Done.");
    expect(writer.filter((request) => textOf(request).includes("fact0 x"))).toHaveLength(1);
  });

  test.each([1, 2])("a run that failed at call %i resumes from its journal, though pieces were refused", async (at) => {
    let calls = 0;
    const script = ({ messages }) => {
      if (++calls === at) return new Error("Crashed.");
      return messages.at(-1).role === "tool" ? "Done." : { toolCalls: [{ name: "look" }] };
    };
    const tools = [tool({ name: "look", description: "", schema: z.object({}), execute: () => "ok" })];
    const { app, desk } = await deskOf(listing(4000), { before: [durable({ store: memory() })], script, tools });
    const run = () => app.run({ prompt: "Go.", runId: "r", state: { history: turns(20) as never } });
    await expect(run()).rejects.toThrow("Crashed.");
    expect(await run()).toBe("Done.");
    expect(factsIn(desk.at(-1))).toHaveLength(20);
  });
});

test("summarizeWith asks once more after a blank summary", async () => {
  const answers = ["", "Known."];
  const inv = { ctx: { runWorkflow: async () => answers.shift() as never } };
  expect(await summarizeWith(class {})({ dropped: [], previous: undefined }, inv)).toBe("Known.");
});

test("summarizeWith refuses a provider in place of an agent", () => {
  expect(() => summarizeWith(scriptedProvider([]) as never)).toThrow("takes an agent, but got an object");
});
