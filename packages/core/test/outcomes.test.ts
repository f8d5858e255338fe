import { Agent, ProviderError, parallel, RunInterrupt, Thena, tool, Workflow } from "@thenajs/core";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { gate } from "#support/gate";

const never = () => new Promise<never>(() => {});
const says = (content: string) => ({ assistant: { role: "assistant" as const, content } });
const provider = (model: string, chat: any) => ({ name: "stand-in", model, chat });
const agent = (name: string, chat: any, tools: any[] = []) =>
  Agent({ name, prompt: "Be brief.", provider: provider(`${name}-model`, chat), tools })(class {});

/** An agent that calls its tool once, and then answers. */
function worker(execute: any = () => "worked") {
  const toolCalls = [{ id: "", name: "work", arguments: { invoice: 7, password: "hunter22" } }];
  const chat = async ({ messages }) =>
    messages.at(-1).role === "tool" ? says("Done.") : { assistant: { ...says("").assistant, toolCalls } };
  return agent("Worker", chat, [tool({ name: "work", description: "Works.", schema: z.looseObject({}), execute })]);
}

async function observe(definition: any, plugins: any[] = [], options = {}) {
  const events: any[] = [];
  await using app = Thena.create(definition);
  for (const plugin of [{ name: "watch", layers: true, onEvent: (event) => events.push(event) }, ...plugins]) {
    await app.use(plugin);
  }
  await app.run({ prompt: "Go.", ...options }).catch(() => {});
  const ends = Object.fromEntries(events.filter(({ phase }) => phase === "end").map((end) => [end.name, end]));
  return { ends, outcomes: Object.fromEntries(Object.values(ends).map(({ name, outcome }) => [name, outcome])) };
}

const throwing = (error: unknown) => () => Promise.reject(error);
const layer = (middleware: any) => [{ name: "layer", tool: middleware }];
const pause = Object.assign(new RunInterrupt("Waits for Ann."), { questions: [] });

describe("how a node ended", () => {
  test.each([
    ["a tool that returns", worker(), [], "completed", "completed"],
    ["a tool that throws", worker(throwing(new Error("Disk full."))), [], "failed", "completed"],
    [
      "a plugin's error result",
      worker(),
      layer(async () => ({ content: "No.", isError: true })),
      "refused",
      "completed",
    ],
    ["a plugin's throw", worker(), layer(throwing(new Error("Oops."))), "crashed", "failed"],
    ["an interrupt with questions", worker(), layer(throwing(pause)), "paused", "paused"],
    ["any other interrupt", worker(), layer(throwing(new RunInterrupt("Enough."))), "not_reached", "stopped"],
    ["an abort", worker((_, ctx) => ctx.run.abort()), [], "cancelled", "cancelled"],
    ["an abort with an error", worker((_, ctx) => ctx.run.abort(new Error("No store."))), [], "cancelled", "failed"],
  ])("%s is named on the call and on the root", async (_, definition, plugins, work, Worker) => {
    const { ends, outcomes } = await observe(definition, plugins);
    expect(outcomes).toMatchObject({ work, Worker });
    expect(ends.work.status).toBe(work === "completed" ? "ok" : "error");
  });

  test.each(["handle", "signal"])("the caller's abort by %s cancels the root, whatever its reason", async (way) => {
    const [called, controller, outcomes] = [gate(), new AbortController(), [] as unknown[]];
    await using app = Thena.create(
      agent("A", () => {
        called.open();
        return never();
      }),
    );
    const run = app.run({ prompt: "Go.", signal: controller.signal });
    run.onEvent(({ outcome }) => outcome && outcomes.push(outcome));
    await called.opened;
    (way === "handle" ? run : controller).abort(new Error("The user left."));
    await expect(run).rejects.toThrow("The user left.");
    expect(outcomes).toEqual(["cancelled", "cancelled"]);
  });

  test("a transfer after the one that counted is not reached, and the target says who handed off", async () => {
    const toolCalls = ["B", "C"].map((name) => ({ id: name, name: `transfer_to_${name}`, arguments: {} }));
    const transfers = provider("model", async () => ({ assistant: { ...says("").assistant, toolCalls } }));
    const handoffs = ["B", "C"].map((name) =>
      Agent({ name, description: name, prompt: "", provider: provider(name + name, async () => says("Hi.")) })(
        class {},
      ),
    );
    const { ends, outcomes } = await observe(Agent({ name: "A", prompt: "", provider: transfers, handoffs })(class {}));
    expect(outcomes).toMatchObject({ transfer_to_B: "completed", transfer_to_C: "not_reached", A: "completed" });
    expect(ends.B.data).toMatchObject({ handoffFrom: "A" });
  });

  test("a request that a plugin answered is in unsent, masked, and not among what was sent", async () => {
    const canned = { name: "canned", chat: async () => says("Hi.") };
    const { data } = (await observe(agent("A", never), [canned], { prompt: "password=hunter22" })).ends["A-model"];
    expect(data.unsent).toMatchObject({
      prompt: [[0, 2]],
      newMessages: [{ content: "Be brief." }, { content: "password=[redacted]" }],
    });
    expect([data.prompt, data.newMessages]).toEqual([undefined, undefined]);
  });

  test("one failing branch cancels the others, and the log prints its error on that branch alone", async () => {
    const steps = [parallel([agent("A", never), agent("B", throwing(new Error("Down.")))])];
    const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
    const { outcomes } = await observe(Workflow({ name: "All", steps })(class {}), [], { log: true });
    const lines = write.mock.calls.map(([line]) => String(line));
    write.mockRestore();
    expect(outcomes).toMatchObject({ A: "cancelled", "A-model": "cancelled", B: "failed", "B-model": "failed" });
    expect(outcomes).toMatchObject({ parallel: "failed", All: "failed" });
    expect(lines.find((line) => line.includes("A-model"))).toMatch(/– chat A-model .* cancelled\n$/);
  });

  test("the layer that threw is marked, also after next(), and the layers around it are not", async () => {
    const outer = { name: "outer", tool: (_, next) => next() };
    const { ends } = await observe(worker(), [outer, ...layer((_, next) => next().then(throwing(new Error("Oops."))))]);
    expect(ends.work.data.layers.map(({ threw }) => threw)).toEqual([undefined, true]);
    expect(ends.work).toMatchObject({ outcome: "crashed", attempts: [{ name: "work", outcome: "completed" }] });
  });

  test("an error that a plugin removed from a tool's result is not in the attempts either", async () => {
    const clean = layer((_, next) => next().then(() => ({ content: "It failed.", isError: true })));
    const { ends } = await observe(worker(throwing(new Error("Ann's address is unknown."))), clean);
    expect(ends.work).toMatchObject({ outcome: "failed", attempts: [{ outcome: "failed" }] });
    expect(JSON.stringify(ends.work)).not.toContain("Ann");
  });

  test("each attempt has its own time and its own masked error", async () => {
    const backup = provider("backup", async () => says("Hello."));
    const fallback = {
      name: "second",
      chat: (inv, next) => inv.attempt(next).catch(() => inv.attempt(next, { provider: backup })),
    };
    const { ends } = await observe(agent("A", throwing(new ProviderError("Bad password=hunter22"))), [fallback]);
    const { attempts, durationMs } = ends["A-model"];
    expect(attempts).toMatchObject([
      { name: "A-model", provider: "stand-in", outcome: "failed", error: "Bad password=[redacted]" },
      { name: "backup", outcome: "completed" },
    ]);
    expect(attempts[1].startMs).toBeGreaterThanOrEqual(attempts[0].startMs + attempts[0].durationMs);
    expect(attempts[1].startMs + attempts[1].durationMs).toBeLessThanOrEqual(durationMs);
  });
});

describe("a call's progress", () => {
  test("it has a tool's masked arguments and the plugin that holds it, until the call ends", async () => {
    const [asked, approved] = [gate(), gate()];
    let start: any;
    const approver = {
      name: "approver",
      onEvent(event) {
        if (event.kind === "tool") start ??= event;
      },
      tool(_, next) {
        asked.open();
        return approved.opened.then(() => next());
      },
    };
    const run = observe(worker(), [approver]);
    await asked.opened;
    expect(start.progress()).toEqual({ input: { invoice: 7, password: "[redacted]" }, waitingIn: "approver" });
    approved.open();
    await run;
    expect(start.progress()).toBeUndefined();
  });

  test("however a reply is cut, the text so far is a start of the masked reply", async () => {
    const keyLine = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj";
    const secret = fc.constantFrom(
      `sk-${"a1B2".repeat(12)}`,
      `AKIA${"Q7".repeat(8)}`,
      `eyJ${"hbGc".repeat(30)}.cGF5bG9hZA.c2ln`,
      "Bearer abcdefghijklmnopqrstuvwxyz",
      `Basic ${"dXNlcjpw".repeat(10)}==`,
      `postgres://ann:1234/${"pw".repeat(30)}x@db/app`,
      'password: "correct horse battery staple"',
      '{"credentials": {"user": "ann", "pin": [1, 2, 3]}}',
      `<password>${"many secret words ".repeat(8)}</password>`,
      `<secret><![CDATA[${"more hidden words ".repeat(8)}]]></secret>`,
      `| token | ${"abc1".repeat(15)} |`,
      `\n-----BEGIN PRIVATE KEY-----\n${keyLine}\n${keyLine}\n-----END PRIVATE KEY-----\n`,
      `\n${keyLine.slice(9)}\n${keyLine}\n${keyLine}\n`,
      "\nDB_PASSWORD=the blue door\n",
      "4111 1111 1111 1111",
    );
    const prose = fc.constantFrom(
      "Here it is.",
      "That is all that I could find in the files.",
      "東京は晴れです。",
      "\n",
    );
    let pieces: string[] = [];
    let seen: string[] = [];
    let start: any;
    let whole = "";
    const chat = async ({ onToken }) => {
      for (const piece of pieces) {
        onToken(piece);
        seen.push(start.progress().text);
      }
      return says(pieces.join(""));
    };
    await using app = Thena.create(agent("A", chat), { redact: (text) => text.replace(/\d{4}( \d{4}){3}/g, "[card]") });
    await app.use({
      name: "watch",
      onEvent(event) {
        if (event.kind !== "chat") return;
        if (event.phase === "start") start = event;
        else whole = event.data?.response as string;
      },
    });
    const check = async (parts: string[], size: number) => {
      const reply = `${"Plain words come first. ".repeat(4)}${parts.join(" ")}`;
      pieces = reply.match(new RegExp(`.{1,${size}}`, "gs"))!;
      seen = [];
      for await (const _ of app.run({ prompt: "Go." }).textStream);
      for (const text of seen) if (!whole.startsWith(text)) expect(text).toBe(whole.slice(0, text.length));
      expect(seen.at(-1)).toContain("Plain words come first.");
    };
    const parts = fc.array(fc.oneof(secret, prose), { minLength: 1, maxLength: 6 });
    await fc.assert(fc.asyncProperty(parts, fc.integer({ min: 1, max: 7 }), check), { seed: 1, numRuns: 150 });
  });
});
