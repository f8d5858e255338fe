// A resume trusts its journal, whatever has become of the tools and their schemas.
import { scriptedProvider } from "@thenajs/core/testing";
import { RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { rateLimit } from "@thenajs/resilience";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { deploys, run } from "./deploys.js";
import { agent, appWith, asksFor, call, flow, gate, spyTool } from "./setup.js";

const withSchema = (tool, schema) => ({ ...tool, schema });
const STRICT = z.object({ account: z.string() });

describe("a call that has ended", () => {
  const model = asksFor([call("look", { at: "2020-01-01" })], [call("wire")]);

  test.each([
    [
      "has gained its tool",
      undefined,
      z.object({}),
      /^There is no tool named "look". The tools are: wire. \| wire done$/,
    ],
    ["has become valid", STRICT, z.object({}), /^The arguments for "look" are not valid.* \| wire done$/],
    ["has lost its tool", z.object({}), undefined, /^look done \| wire done$/],
    ["has become invalid", z.object({}), STRICT, /^look done \| wire done$/],
  ])("is replayed as it ended when it %s", async (_, before, after, output) => {
    const { pause, answerAll, drive } = deploys();
    const [first, later] = [spyTool("look"), spyTool("look")];
    const release = (look, schema) =>
      agent("A", model, [spyTool("wire"), ...(schema ? [withSchema(look, schema)] : [])]);
    await pause(release(first, before));
    await answerAll();
    expect([await drive(release(later, after)), later.calls]).toEqual([expect.stringMatching(output), []]);
  });

  class Day {
    constructor(readonly text: string) {}
  }
  const dated = z.object({ at: z.string() }).transform(({ at }) => ({ at: new Date(at), page: 1n }));
  const classed = z.object({ at: z.string().transform((text) => new Day(text)) });

  test.each([
    ["values that JSON lacks, without its tool", dated, undefined, { at: new Date("2020-01-01"), page: 1n }],
    ["an instance of a class", classed, classed, { at: new Day("2020-01-01") }],
  ])("shows its hooks %s", async (_, before, after, args) => {
    const { pause, answerAll, drive } = deploys();
    const seen: unknown[] = [];
    class Watching {
      afterTool = (result) => void (result.name === "look" && seen.push(result.args));
    }
    const release = (schema) =>
      agent("A", model, [spyTool("wire"), ...(schema ? [withSchema(spyTool("look"), schema)] : [])], {}, Watching);
    await pause(release(before));
    await answerAll();
    await drive(release(after));
    expect(seen).toStrictEqual([args, args]);
  });

  test.each([true, false])("ends its agent or not as it did, when final was %s", async (final) => {
    const { pause, answerAll, drive } = deploys();
    const release = (final) =>
      flow(
        agent("A", asksFor([call("look")]), [{ ...spyTool("look"), final }]),
        agent(
          "B",
          scriptedProvider(({ messages }) =>
            messages.at(-1).toolName === "wire" ? "paid" : { toolCalls: [call("wire")] },
          ),
          [spyTool("wire")],
        ),
      );
    await pause(release(final));
    await answerAll();
    expect(await drive(release(!final))).toBe("paid");
  });
});

describe("a call that was asked about", () => {
  const payer = (...tools) => agent("A", asksFor([call("wire", { sum: 5 })]), tools);

  test.each([
    ["has lost its tool", () => []],
    ["has become invalid", (wire) => [withSchema(wire, STRICT)]],
  ])("does not run if it %s, and the run goes on", async (_, toolsOf) => {
    const { pause, answerAll, drive, outcomes } = deploys();
    const wire = spyTool("wire");
    await pause(payer(wire));
    await answerAll();
    const output = await drive(payer(...toolsOf(wire)));
    expect(output).toMatch(/^The call to "wire" did not run/);
    expect([await drive(payer(wire)), wire.calls, await outcomes()]).toEqual([output, [], ["wire not_run"]]);
  });

  test("is asked about again if its schema now gives other arguments", async () => {
    const { pause, answerAll, drive, journal } = deploys();
    const wire = spyTool("wire");
    const inCents = payer(withSchema(wire, z.object({ sum: z.number().transform((sum) => sum * 100) })));
    await pause(payer(wire));
    await answerAll();
    await pause(inCents);
    expect([await journal.pending(), wire.calls]).toMatchObject([[{ args: { sum: 500 } }], []]);
    await answerAll();
    expect([await drive(inCents), wire.calls]).toEqual(["wire done", [{ sum: 500 }]]);
  });

  test("is not asked about again after a no, whatever its schema now gives", async () => {
    const { pause, answerAll, drive } = deploys();
    const wire = spyTool("wire");
    await pause(payer(wire));
    await answerAll(false);
    const grown = withSchema(wire, z.object({ sum: z.number(), fast: z.boolean().default(true) }));
    expect([await drive(payer(grown)), wire.calls]).toEqual([expect.stringContaining("was not approved"), []]);
  });

  test("runs with the random default that was shown", async () => {
    const { pause, answerAll, drive, journal } = deploys();
    const wire = withSchema(spyTool("wire"), z.object({ key: z.string().default(() => crypto.randomUUID()) }));
    await pause(payer(wire));
    const [{ args }] = await journal.pending();
    await answerAll();
    expect([await drive(payer(wire)), wire.calls]).toEqual(["wire done", [args]]);
  });
});

test.each(["gone", "stricter"])("a call that waits for its result gets it when its tool is %s", async (change) => {
  const { pause, answerAll, drive, journal } = deploys([]);
  const asking = (schema) => journal.tool({ name: "ask", description: "Asks.", schema });
  const release = (...tools) => agent("A", asksFor([call("ask")]), tools);
  const changed = change === "gone" ? release() : release(asking(STRICT));
  await pause(release(asking(z.object({}))));
  await pause(changed);
  await answerAll({ output: "Blue." });
  expect(await drive(changed)).toBe("Blue.");
});

describe("a tool that has paused inside", () => {
  function nesting() {
    const wire = spyTool("wire");
    const inner = agent("Inner", asksFor([call("wire")]), [wire]);
    return { wire, nest: spyTool("nest", (_, ctx) => ctx.runWorkflow(inner, { prompt: "Pay." }), { reentrant: true }) };
  }

  test("ends as unknown if it is gone, and its questions are withdrawn", async () => {
    const { pause, drive, outcomes, journal } = deploys();
    const { nest, wire } = nesting();
    await pause(agent("A", asksFor([call("nest")]), [nest]));
    expect(await drive(agent("A", asksFor([call("nest")])))).toMatch(/^Outcome unknown/);
    expect([await outcomes(), wire.calls]).toEqual([["nest unknown", "wire not_run"], []]);
    expect(await journal.inspect("r1")).toMatchObject({ questions: [], usage: { toolCalls: 1 } });
  });

  test("is entered again while another run has every slot of rateLimit", async () => {
    const { pause, answerAll, deploy } = deploys();
    const { nest } = nesting();
    const [entered, finished] = [gate(), gate<string>()];
    const slow = spyTool("slow", () => entered.open() ?? finished.opened);
    const desk = agent("A", asksFor([call("nest"), call("nest")]), [nest]);
    await pause(desk);
    await answerAll();

    const limit = rateLimit({ concurrency: 1, tools: ["nest", "slow"], chat: false });
    const other = (await appWith(agent("B", asksFor([call("slow")]), [slow]), limit)).run({ prompt: "Go." });
    await entered.opened;
    expect(await (await deploy(desk, limit)).run(run)).toBe("wire done | wire done");
    finished.open("done");
    await other;
  });
});

test("the text of addMessage replays as it was, unless no journalled reply has read it", async () => {
  const { deploy, answerAll } = deploys();
  async function historyAt(price) {
    class Noting {
      afterTool = ({ name }, ctx) => ctx.addMessage(`${name} at ${price}`);
    }
    const quote = (ctx) => void ["bid", "offer"].map((side) => ctx.addMessage(`${side} ${price}`));
    const model = scriptedProvider(({ messages }) => {
      const name = ["look", "wire"][messages.filter(({ toolCalls }) => toolCalls).length];
      return name ? { toolCalls: [call(name)] } : "Bought.";
    });
    const app = await deploy(flow(quote, agent("A", model, [spyTool("look"), spyTool("wire")], {}, Noting)));
    const running = app.run(run);
    await running.catch(() => answerAll());
    return running.state.history.filter(({ role }) => role === "user").map(({ content }) => content);
  }
  await historyAt(10);
  const history = await historyAt(900);
  expect(history).toEqual(["Go.", "bid 10", "offer 10", "look at 10", "wire at 900"]);
  expect(await historyAt(5)).toEqual(history);
});

test("the journal keeps a guard's deadline, which the guard reports as expired", async () => {
  const { journal, outcomes } = deploys();
  const [wire, decisions] = [spyTool("wire"), []];
  const onDecision = ({ decision }) => decisions.push(decision);
  const asking = guard({ ask: [{ tool: "wire", expireAfterMs: 1 }], approve: journal.approver, onDecision });
  const app = await appWith(agent("A", asksFor([call("wire")]), [wire]), journal, asking);
  await expect(app.run(run)).rejects.toThrow(RunPaused);
  await expect.poll(outcomes).toEqual(["wire expired"]);
  expect(await app.run(run)).toMatch(/Nobody answered in time/);
  expect([decisions, wire.calls, await outcomes()]).toEqual([["expired"], [], ["wire expired"]]);
});
