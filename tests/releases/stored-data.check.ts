import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { RELEASES } from "../../scripts/releases.mjs";
import { hasRedis, startRedis } from "../support/redis.js";
import { standIn } from "../support/stand-in.js";
import { TOKENS } from "../support/wire/format.js";
import { programOn, programOnThisBuild } from "./builds.js";

const flowCli = fileURLToPath(new URL("../../packages/flow/bin.js", import.meta.url));

const call = (name: string) => ({ id: `call_${name}`, name, json: '{"city":"Paris"}' });
const TRIP = [
  { reasoning: "First the weather.", text: ["Let me look."], calls: [call("weather")] },
  { reasoning: "Now the booking.", calls: [call("book")] },
  { text: ["All ", "set."] },
];
const TRIP_TOKENS = TRIP.length * (TOKENS.prompt + TOKENS.completion);

/** Each API, and what it must get back of the first reply's reasoning. That travels in the message's `providerData`. */
const APIS = [
  { api: "Chat Completions", carried: [] },
  { api: "Responses", carried: ['"encrypted_content":"sealed"', "First the weather."] },
  { api: "Messages", carried: ['"signature":', "First the weather."] },
];
const HISTORY = ["Book this city", "iVBORw0KGgo=", "Zoë likes trains.", "Let me look.", "Sunny in Paris."];

/** A model server and a folder, which both builds use. The server's address is part of a provider's fingerprint. */
async function setUp(api: string, script = TRIP) {
  const { url, requests } = await standIn(...script);
  const dir = mkdtempSync(join(tmpdir(), "thena-stored-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const expectInLastRequest = (...texts: string[]) => {
    for (const text of texts) expect(JSON.stringify(requests.at(-1)!.body)).toContain(text);
  };
  return { shared: { api, url, dir }, requests, expectInLastRequest };
}

async function redisUrl() {
  const { url, stop } = await startRedis();
  onTestFinished(stop);
  return url;
}

const spent = ({ elapsedMs, ...usage }) => usage;

// toMatchObject lets this build add fields, but lose none.
describe.each(RELEASES)("of what %s stored", (commit) => {
  const released = programOn(commit);
  const current = programOnThisBuild();

  describe.each(APIS)("through $api", ({ api, carried }) => {
    test("a paused journal and its question resume with no call repeated", async () => {
      const { shared, requests, expectInLastRequest } = await setUp(api);
      const run = { ...shared, runId: "trip" };
      const { questions, ran } = await released("pause", run);
      expect([questions.length, ran, requests.length]).toEqual([1, ["weather"], 2]);
      const before = await released("inspect", run);
      expect(await current("inspect", run)).toMatchObject({ ...before, pending: questions });
      await expect(released("resume", run)).rejects.toThrow(/has format 3.*Upgrade/);

      await current("answer", { ...shared, id: questions[0].id, decision: true });
      const usage = { chatCalls: 3, toolCalls: 2, tokens: TRIP_TOKENS };
      expect(await current("resume", run)).toMatchObject({ output: "All set.", ran: ["book"], usage });
      expect(requests).toHaveLength(3);
      expectInLastRequest(...HISTORY, ...carried, "Booked Paris.");
    });

    test("a cassette replays with no model and no tool", async () => {
      const { shared, requests } = await setUp(api);
      const { usage } = await released("cassette", { ...shared, mode: "record" });
      // A replay has other call ids than the recording had, so the state to expect is that of the release's replay.
      const { state } = await released("cassette", { ...shared, mode: "replay" });
      const replay = await current("cassette", { ...shared, mode: "replay" });
      expect(replay).toMatchObject({ output: "All set.", state, usage: spent(usage), ran: [] });
      expect(requests).toHaveLength(3);
    });

    test("every cache entry hits", async () => {
      const { shared, requests } = await setUp(api);
      const { entries, state, usage } = await released("cache", shared);
      const again = await current("cache", { ...shared, entries });
      const stats = { hits: 4, misses: 0, savedTokens: TRIP_TOKENS, savedCostUsd: expect.closeTo(usage.costUsd, 9) };
      expect(again).toMatchObject({ output: "All set.", state, stats, ran: ["book"] });
      expect(requests).toHaveLength(3);
    });

    test("a state goes on as the same conversation", async () => {
      const { shared, expectInLastRequest } = await setUp(api, [...TRIP, { text: ["Enjoy."] }]);
      const { state } = await released("run", shared);
      const history = [...state.history, { content: "Thanks." }, { content: "Enjoy." }];
      expect(await current("followUp", { ...shared, state })).toMatchObject({ state: { ...state, history }, ran: [] });
      expectInLastRequest(...HISTORY, ...carried, "Booked Paris.", "All set.");
    });
  });

  test.for(["files", "Redis"])("an answer in %s holds, with its reason", async (store, { skip }) => {
    skip(store === "Redis" && !hasRedis);
    const { shared, requests, expectInLastRequest } = await setUp("Messages");
    const run = { ...shared, runId: "trip", redis: store === "Redis" ? await redisUrl() : undefined };
    const { questions } = await released("pause", run);
    await released("answer", { ...run, id: questions[0].id, decision: { approved: false, reason: "Too dear." } });

    expect(await current("resume", run)).toMatchObject({ output: "All set.", ran: [] });
    expect(requests).toHaveLength(3);
    expectInLastRequest(...HISTORY, "Too dear.");
  });

  test.skipIf(!hasRedis)("a queued job runs, and a finished job gives its result", async () => {
    const { shared, expectInLastRequest } = await setUp("Messages", [...TRIP, ...TRIP]);
    const queue = { ...shared, redis: await redisUrl(), data: { tenant: "acme" } };
    const finished = { ...queue, runId: await released("enqueue", queue) };
    const { result } = await released("work", finished);
    const waiting = { ...queue, runId: await released("enqueue", queue) };

    expect(await current("result", finished)).toMatchObject(result);
    expect(await current("work", waiting)).toMatchObject({
      result: { output: "All set.", state: result.state },
      data: queue.data,
      ran: ["weather", "book"],
    });
    expectInLastRequest(...HISTORY);
  });

  test("a question has its kind, path, call id and time", async () => {
    const run = { ...(await setUp("Messages")).shared, runId: "trip" };
    await released("pause", run);
    const fields = { kind: "approval", path: "Planner/tool:2.0", toolCallId: "call_book", tags: {} };
    expect(await current("pending", run)).toMatchObject([{ ...fields, askedAt: expect.any(Number) }]);
  });

  test("a report opens in Flow with every node and its data", async () => {
    const { shared } = await setUp("Messages");
    await released("run", { ...shared, runId: "trip", report: { dir: shared.dir } });
    const page = join(shared.dir, "page.html");
    execFileSync(process.execPath, [flowCli, shared.dir, "--html", page]);

    const events = JSON.parse(readFileSync(page, "utf8").match(/id="saved">(.*)<\/script>/s)![1]);
    const endsOf = ({ children, version, startedAt, ...node }, parentId?: string) => [
      ...children.flatMap((child) => endsOf(child, node.id)),
      { ...node, ...(parentId && { parentId }), time: startedAt + node.durationMs },
    ];
    const nodes = endsOf(JSON.parse(readFileSync(join(shared.dir, "trip/report.json"), "utf8")));
    expect(nodes.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["agent", "chat", "tool"]));
    expect(events.filter(({ phase }) => phase === "end")).toMatchObject(nodes);
  });
});

// Later releases repair such a call themselves, so they never stored it as refused.
describe("a tool call that 69bfd14 refused, and that this build would repair,", () => {
  const released = programOn("69bfd14");
  const current = programOnThisBuild();
  const encodedTwice = { ...call("weather"), json: JSON.stringify('{"city":"Paris"}') };
  const script = [{ calls: [encodedTwice] }, ...TRIP.slice(1)];

  test("stays refused on a resume", async () => {
    const run = { ...(await setUp("Chat Completions", script)).shared, runId: "trip" };
    const { questions, ran } = await released("pause", run);
    expect(ran).toEqual([]);
    await current("answer", { ...run, id: questions[0].id, decision: true });
    expect(await current("resume", run)).toMatchObject({ output: "All set.", ran: ["book"] });
  });

  test("stays refused in a cassette", async () => {
    const { shared } = await setUp("Chat Completions", script);
    expect(await released("cassette", { ...shared, mode: "record" })).toMatchObject({ ran: ["book"] });
    expect(await current("cassette", { ...shared, mode: "replay" })).toMatchObject({ output: "All set." });
  });
});
