import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { createMcpHandler, inputRequired } from "@modelcontextprotocol/server";
import { cache } from "@thenajs/cache";
import { durable, RunPaused } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { retry } from "@thenajs/resilience";
import { describe, expect, onTestFinished, test } from "vitest";
import { askingServer, COUNT } from "./asking-server.mjs";
import { connect, httpServer, overStdio, serve } from "./harness.js";
import { newerServer } from "./newer-server.mjs";

const newer = async (options = {}) => ({ url: (await serve(createMcpHandler(() => newerServer(options)).fetch)).url });
const older = async (options = {}) => ({ url: (await httpServer({ make: askingServer, ...options })).url });

function newFolder() {
  const dir = mkdtempSync(join(tmpdir(), "thena-mcp-"));
  onTestFinished(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

/** One run that calls `name`. Each step has a new app and journal, as after a restart. */
function runOf(server, name, { dir = newFolder(), plugins = (_journal): any[] => [] } = {}) {
  async function step() {
    const journal = durable({ dir, lockMs: 3000 });
    const { app } = await connect({ ...server, journal }, ...plugins(journal));
    const run = app.run({ runId: "r", prompt: JSON.stringify({ name, arguments: {} }), budget: { maxToolCalls: 1 } });
    const error = await run.then(
      () => undefined,
      (thrown) => thrown,
    );
    await app.dispose();
    if (error instanceof RunPaused) return error.questions[0] as any;
    if (error) throw error;
    return run.state.history.find(({ role }) => role === "tool")?.content;
  }
  const outside = durable({ dir });
  onTestFinished(() => outside.dispose());
  async function answer(reply) {
    const [question] = await outside.pending();
    await outside.answer(question!.id, reply);
    return step();
  }
  return { step, answer, journal: outside, dir };
}

describe("a server of 2026-07-28", () => {
  test("has each of its requests asked, and acts once on the answers", async () => {
    let orders = 0;
    const { step, answer, journal } = runOf(await newer({ onOrder: () => orders++ }), "order");
    const first = await step();
    expect(first).toMatchObject({ kind: "result", name: "order", reason: "How many?", isFromTool: true });
    expect(first.args).toEqual({ message: "How many?", schema: COUNT });
    expect(JSON.stringify(await journal.pending())).not.toContain("sealed");
    expect((await journal.inspect("r")).calls).toMatchObject([{ outcome: "waiting", args: {} }]);
    expect((await step()).id).toBe(first.id);

    for (const _ of [1, 2]) {
      expect((await answer({ output: { count: "many" } })).args.problem).toBe("count must be integer.");
    }
    const second = await answer({ output: { count: 3 } });
    expect(second.args).toEqual({ message: "Pay first.", url: "https://shop.example/pay" });
    expect(await answer({ output: true })).toBe("Ordered 3.");
    expect(await step()).toBe("Ordered 3.");
    expect(orders).toBe(1);
    expect(await journal.inspect("r")).toMatchObject({ usage: { toolCalls: 1 }, calls: [{ outcome: "done" }] });
  });

  test("is told of a no, also after a guard's approval", async () => {
    const plugins = (journal) => [guard({ ask: ["order"], approve: journal.approver })];
    const { step, answer } = runOf(await newer(), "order", { plugins });
    expect((await step()).kind).toBe("approval");
    expect((await answer(true)).reason).toBe("How many?");
    expect(await answer({ error: "No." })).toBe("Not ordered: decline.");
  });

  test("is not told yes by an answer that the question did not ask for", async () => {
    let orders = 0;
    const server = await newer({ onOrder: () => orders++ });
    const form = runOf(server, "wipe");
    await form.step();
    expect((await form.answer({ output: { approved: false } })).args?.problem).toContain('"approved"');
    expect(await form.answer({ output: true })).toBe("accept");

    const page = runOf(server, "order");
    await page.step();
    await page.answer({ output: { count: 3 } });
    for (const output of ["no", { approved: false }]) {
      expect((await page.answer({ output })).args?.problem).toContain("must be true");
    }
    expect(orders).toBe(0);
  });

  test("has no result that came of one run's answer given to another by a cache", async () => {
    const journal = durable({ dir: newFolder() });
    const { call } = await connect({ ...(await newer()), journal }, cache({ tools: ["*"], scope: "global" }));
    for (const [runId, output, result] of [
      ["ann", true, "accept"],
      ["bob", false, "decline"],
    ] as const) {
      await expect(call("wipe", {}, { runId })).rejects.toThrow(RunPaused);
      await journal.answer((await journal.pending(runId))[0]!.id, { output });
      expect((await call("wipe", {}, { runId })).content).toBe(result);
    }
  });

  test("is not sent an answer again after a crash", async () => {
    const [dir, atCrash] = [newFolder(), newFolder()];
    let orders = 0;
    // The journal as it is while the server acts is what a crash would leave.
    const onOrder = () => orders++ || cpSync(dir, atCrash, { recursive: true });
    const server = await newer({ onOrder });
    const { step, answer } = runOf(server, "order", { dir });
    await step();
    await answer({ output: { count: 3 } });
    await answer({ output: true });
    const resumed = runOf(server, "order", { dir: atCrash });
    await expect.poll(resumed.step, { timeout: 20_000, interval: 500 }).toMatch(/^Outcome unknown/);
    expect(orders).toBe(1);
  });

  test("does not have a call retried from its start if a later request of it gets a 429", async () => {
    let orders = 0;
    const handler = createMcpHandler(() => {
      const server = newerServer();
      server.registerTool("slow", {}, () => inputRequired({ requestState: `order ${++orders}` }));
      return server;
    });
    const { url } = await serve(async (request) =>
      (await request.clone().text()).includes("requestState")
        ? new Response("", { status: 429 })
        : handler.fetch(request),
    );
    const { call } = await connect({ url }, retry({ tools: ["slow"] }));
    const { content } = await call("slow");
    expect([orders, content]).toEqual([1, expect.stringContaining("outcome is unknown")]);
  });

  test("has its request in the error, if there is no journal", async () => {
    const { call } = await connect(await newer());
    expect(await call("order")).toMatchObject({
      isError: true,
      content: expect.stringMatching(/no "journal".*\n"How many\?" Fields: count/),
    });
    expect((await call("visit", { url: "https://a.example/b" })).content).toContain("Open https://a.example/b");
    expect((await call("visit", { url: "javascript:alert(1)" })).content).toContain("neither a form nor an http");
  });
});

describe("an older server", () => {
  test.each([
    ["HTTP", older],
    ["stdio", () => overStdio({ asking: true })],
  ])("that asks during a call over %s is called again, and gets the answer", async (_, start) => {
    const { step, answer } = runOf(await start(), "order");
    expect((await step()).args).toEqual({ message: "How many?", schema: COUNT, startsAgain: true });
    expect(await answer({ output: '{"count":2}' })).toBe("Ordered 2.");
  });

  test("is not called again after a no, or if it has done without the answer", async () => {
    let calls = 0;
    const server = await older({ beforeAsking: () => calls++ });
    const { step, answer } = runOf(server, "order");
    await step();
    expect([await answer({ error: "No." }), calls]).toEqual([expect.stringContaining("declined"), 1]);
    expect(await runOf(server, "orderAnyway").step()).toBe("Ordered 1.");
  });

  test("has no question shown to a run that it may not be about", async () => {
    const waiting: any[] = [];
    const beforeAsking = () =>
      new Promise((resolve) => waiting.push(resolve) === 2 && waiting.map((release) => release()));
    const journal = durable({ dir: newFolder() });
    const { call } = await connect({ ...(await older({ beforeAsking })), journal });
    const results = await Promise.allSettled([call("order"), call("order")]);
    expect(results).toContainEqual({
      status: "fulfilled",
      value: expect.objectContaining({ content: expect.stringContaining("cannot tell which call") }),
    });
  });

  test("has no question of a cancelled call shown to the next run", async () => {
    const controller = new AbortController();
    // The first call is cancelled, and asks only once the second is under way.
    let askLate: (() => Promise<unknown>) | undefined;
    function make() {
      const server = new McpServer({ name: "late", version: "1" });
      server.registerTool("order", {}, async ({ requestId: relatedRequestId }) => {
        const ask = (message, options) => server.server.elicitInput({ message, requestedSchema: COUNT }, options);
        if (!controller.signal.aborted) {
          askLate = () => ask("How many, Ann?", {}).catch(() => {});
          controller.abort();
          return new Promise(() => {});
        }
        await askLate?.();
        askLate = undefined;
        await ask("How many, Bob?", { relatedRequestId });
        return { content: [] };
      });
      return server;
    }
    const journal = durable({ dir: newFolder() });
    const { call } = await connect({ ...(await older({ make })), journal });
    await expect(call("order", {}, { signal: controller.signal })).rejects.toThrow();
    await call("order").catch(() => {});
    await expect(call("order")).rejects.toThrow(RunPaused);
    expect((await journal.pending()).map(({ reason }) => reason)).toEqual(["How many, Bob?"]);
  });

  test("that needs a URL opened is called again once that is done", async () => {
    let isDone = false;
    const { step, answer } = runOf(await older({ isSignedIn: () => isDone }), "inbox");
    expect((await step()).args.url).toMatch(/^https:\/\/mail.example\/connect/);
    isDone = true;
    expect(await answer({ output: true })).toBe("No mail.");
  });

  test("with no journal is not invited to ask, and its URL is in the error", async () => {
    const { call } = await connect(await older());
    expect((await call("order")).content).toBe("Ordered the usual.");
    expect((await call("inbox")).content).toContain("Open https://mail.example/connect?token=abcdef0123456789");
  });
});
