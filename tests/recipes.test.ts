import { execFile } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { cache } from "@thenajs/cache";
import { Agent, Thena, tool } from "@thenajs/core";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { hasPostgres, startPostgres } from "#support/postgres";

const root = fileURLToPath(new URL("..", import.meta.url));

const OUTPUTS = {
  "agent-as-tool.ts": ["The capital is Lima. One topic failed.", "7 model calls in all"],
  "audit-log.ts": [
    'contractor-7 refund {"usd":20} started',
    'contractor-7 refund {"usd":20} succeeded',
    'contractor-7 refund {"usd":900} refused',
  ],
  "cheaper-model.ts": [
    "Say hello. -> small answered",
    "Plan the move of our billing database. -> large answered",
    "Say goodbye. -> large answered",
  ],
  "check-reply.ts": [
    "streamed: Index funds spread the risk.",
    "finishReason: stop",
    "streamed: I cannot advise on that.",
    "finishReason: content_filter",
  ],
  "code-mode.ts": ["asked about order 2", "asked about order 4", "Refunded 2 orders.", "2 model calls in all"],
  "graphile-wake-ups.ts": ["Back again. Slept for 1 seconds."],
  "mask-personal-data.ts": [
    "model got: Invite <email:3dc17ca8cff8>.",
    "tool got: guest@example.com",
    "model got: Invited <email:3dc17ca8cff8>.",
    "user saw: I wrote to guest@example.com.",
  ],
  "mcp-server.ts": ["served: You have 25 days of leave.", "answered: 25 days."],
  "metrics.ts": [
    "agent.ok{Forecaster} 2",
    "chat.cacheHit{scripted} 2",
    "chat.completionTokens{scripted} 20",
    "chat.costUsd{scripted} 0.5",
    "chat.ok{scripted} 4",
    "chat.promptTokens{scripted} 200",
    "tool.error{unknown} 2",
    "tool.ok{weather} 2",
  ],
  "moderate-stream.ts": [
    "streamed: Funds spread the risk.",
    "streamed: [removed]",
    "streamed: Fees are 0.2% a year.",
    "stored: Funds spread the risk. [removed] Fees are 0.2% a year.",
  ],
  "remember.ts": [
    "to ada: I will keep that in mind.",
    "to ada: Lentil soup.",
    "to bob: Roast chicken.",
    "erasing: Eats no meat.",
    "to ada: Roast chicken.",
  ],
  "retention.ts": ["today: 0 forgotten", "in 31 days: 1 forgotten", "left: waiting"],
  "retrieval.ts": [
    'searching "refunds" for a',
    "Refunds take 5 days. (a/refunds.md)",
    'searching "refunds" for b',
    "Refunds take 30 days. (b/refunds.md)",
    "Refunds take 5 days. (a/refunds.md)",
  ],
  "schedule.ts": ["1 run waits for New Year", "All is well."],
  "skills.ts": ["Shoes can be returned for 30 days."],
  "sqlite-store.ts": ["The store keeps the contract.", "RunPaused", "Shipped."],
  "tenant-quota.ts": [
    "Done.",
    "Done.",
    'Tenant "a" has no quota left this month.',
    "Done.",
    "a spent $1",
    "b spent $0.5",
  ],
  "webhook.ts": ["first: ok, signed: true", "second: error, signed: true"],
  "writer-and-critic.ts": [
    "approved after 2 drafts: Backups that restore.",
    "not approved after 3 drafts: Backups that restore.",
  ],
};

test("every recipe is tested here and listed in its README", () => {
  const files = readdirSync(`${root}recipes`).filter((name) => name.endsWith(".ts"));
  expect(files.sort()).toEqual(Object.keys(OUTPUTS));
  for (const file of files) expect(readFileSync(`${root}recipes/README.md`, "utf8")).toContain(`](${file})`);
});

test.for(Object.entries(OUTPUTS))("%s prints its result and exits", async ([file, lines], { skip }) => {
  const needsPostgres = readFileSync(`${root}recipes/${file}`, "utf8").includes("DATABASE_URL");
  skip(needsPostgres && !hasPostgres, "Postgres is not installed");
  const postgres = needsPostgres ? await startPostgres() : undefined;
  onTestFinished(() => postgres?.stop());
  const options = { cwd: root, timeout: 55_000, env: { ...process.env, DATABASE_URL: postgres?.url } };
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", `recipes/${file}`], options);
  expect(stdout.trimEnd().split("\n")).toEqual(lines);
});

// Importing a recipe also runs its example.
const log = vi.spyOn(console, "log").mockImplementation(() => {});
const { auditLog } = await import("../recipes/audit-log.js");
const { checkReply } = await import("../recipes/check-reply.js");
const { metrics } = await import("../recipes/metrics.js");
const { moderateStream } = await import("../recipes/moderate-stream.js");
const { webhook } = await import("../recipes/webhook.js");
log.mockRestore();

async function appOf({ provider, execute = () => "done", options = {} }, ...plugins) {
  const act = tool({ name: "act", description: "", schema: z.looseObject({}), execute });
  const app = Thena.create(Agent({ provider, prompt: "Help.", tools: [act] })(class Helper {}), options);
  for (const plugin of plugins) await app.use(plugin);
  return app;
}

const act = (args = {}) => ({ toolCalls: [{ name: "act", arguments: args }] });
const never = () => new Promise(() => {});

test.each([
  ["auditLog", () => auditLog(async () => {}), []],
  ["checkReply", () => checkReply(() => true, "No."), ["onToken"]],
  ["moderateStream", () => moderateStream(() => true), []],
  ["metrics", () => metrics({ add() {}, time() {} }, []), []],
])("%s keeps the rules of a plugin", (_name, factory, ignore) =>
  checkPlugin(factory, { data: { user: "u", tenant: "t", audited: true }, ignore }),
);

test("a webhook that keeps failing fails no run, and is reported before dispose() ends", async () => {
  const refuse = vi.fn((_request, response) => response.writeHead(500).end());
  const receiver = createServer(refuse).listen(0, "127.0.0.1");
  onTestFinished(() => void receiver.close());
  await once(receiver, "listening");
  const onObserverError = vi.fn();
  const plugin = webhook(`http://127.0.0.1:${receiver.address().port}`, "secret");
  const app = await appOf({ provider: scriptedProvider(["Hi."]), options: { onObserverError } }, plugin);
  expect(await app.run({ prompt: "Hi." })).toBe("Hi.");
  await app.dispose();
  expect(onObserverError.mock.calls).toEqual([[expect.any(Error), "webhook"]]);
  expect(refuse).toHaveBeenCalledTimes(3);
});

describe("the audit log", () => {
  const data = { user: "u", audited: true };

  test("keeps a tool from running when it cannot be written", async () => {
    const execute = vi.fn();
    const plugin = auditLog(() => Promise.reject(new Error("The disk is full.")));
    const app = await appOf({ provider: scriptedProvider([act()]), execute }, plugin);
    await expect(app.run({ prompt: "Go.", data })).rejects.toThrow("The disk is full.");
    expect(execute).not.toHaveBeenCalled();
  });

  test("says that the outcome of an aborted tool is unknown, and holds no secret", async () => {
    const entries = [];
    const execute = (_args, ctx) => {
      ctx.run.abort(new Error("Stop."));
      return never();
    };
    const plugin = auditLog(async (entry) => void entries.push(entry));
    const app = await appOf({ provider: scriptedProvider([act({ password: 'hun"ter2' })]), execute }, plugin);
    await expect(app.run({ prompt: "Go.", data })).rejects.toThrow("Stop.");
    await expect.poll(() => entries.map((entry) => entry.event)).toEqual(["started", "outcome unknown"]);
    expect(entries[0].args).toBe('{"password":"[redacted]"}');
  });
});

test("moderation checks whole sentences of a reply that streams a character at a time", async () => {
  const content = "It is 1.5 m.\n\nThat is bad! Good。Bye";
  const chat = async ({ onToken }) => {
    for (const character of content) onToken(character);
    return { assistant: { role: "assistant", content } };
  };
  const isFit = vi.fn((sentence) => !sentence.includes("bad"));
  const app = await appOf({ provider: { name: "slow", model: "slow", chat } }, moderateStream(isFit));
  let shown = "";
  const answer = await app.run({ prompt: "Go." }).onToken((text) => (shown += text));
  expect([shown, answer]).toEqual(Array(2).fill("It is 1.5 m.\n\n[removed] Good。Bye"));
  expect(isFit.mock.calls.map(([sentence]) => sentence)).toEqual(["It is 1.5 m.\n", "That is bad! ", "Good。", "Bye"]);
});

test.each([
  ["moderateStream", (isFit) => moderateStream(isFit)],
  ["checkReply", (isFit) => checkReply(isFit, "No.")],
])("%s lets no unfit reasoning reach the stream or the history", async (_name, plugin) => {
  const provider = scriptedProvider(["good", "bad"].map((word) => ({ reasoning: `A ${word} idea.`, content: "Hi." })));
  const app = await appOf(
    { provider },
    plugin((text) => !text.includes("bad")),
  );
  async function shown() {
    const run = app.run({ prompt: "Go." });
    const parts = [];
    for await (const part of run.parts()) parts.push(part);
    return JSON.stringify([parts, run.state.history]);
  }
  expect(await shown()).toContain("good");
  expect(await shown()).not.toContain("bad");
});

describe("checking a reply", () => {
  test("shows nothing when the check fails", async () => {
    const plugin = checkReply(() => Promise.reject(new Error("Moderation is down.")), "No.");
    const app = await appOf({ provider: scriptedProvider(["Anything."]) }, plugin);
    const onToken = vi.fn();
    await expect(app.run({ prompt: "Go." }).onToken(onToken)).rejects.toThrow("Moderation is down.");
    expect(onToken).not.toHaveBeenCalled();
  });

  test("runs no tool of a withheld reply, fresh or cached", async () => {
    const execute = vi.fn();
    const provider = scriptedProvider([{ content: "Unfit.", ...act() }]);
    const plugin = checkReply(() => false, "No.");
    const app = await appOf({ provider, execute }, plugin, cache());
    expect([await app.run({ prompt: "Go." }), await app.run({ prompt: "Go." })]).toEqual(["No.", "No."]);
    expect(execute).not.toHaveBeenCalled();
  });
});
