import { getEventListeners } from "node:events";
import { RunPaused } from "@thenajs/durable";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expectLegal, expectPaired } from "#support/invariants";
import { handlesLeftBy } from "../../packages/core/src/testing/open-handles.js";
import { scenario } from "./draws.js";
import { inFolder, NO_TIMEOUT, settings } from "./settings.js";
import { ADDRESS, buildWorld, isApproved, MAIL_LIMIT } from "./world.js";

const MOST_PAUSES = 200;
const EXPECTED_ENDS = ["ok", "Stop", "BudgetExceededError", "ProviderError", "FatalToolError", "QuotaExceeded"];

/** Runs to the end, answering and resuming at each pause. */
async function play(drawn, { app, journal }) {
  const controller = new AbortController();
  const streams = new Map();
  const events = [];
  for (let pauses = 0; ; pauses++) {
    expect(pauses, "the run never gets past its pauses").toBeLessThan(MOST_PAUSES);
    const handle = app.run({ prompt: "Go.", runId: "run", budget: drawn.budget, signal: controller.signal });
    handle.onEvent((event) => events.push(event) === drawn.abortAtEvent && controller.abort({ name: "Stop" }));
    if (drawn.streamed) handle.onToken((text, { id }) => streams.set(id, (streams.get(id) ?? "") + text));
    const error = await handle.then(
      () => undefined,
      (reason) => reason,
    );
    expectLegal(handle.state.history);
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
    if (!(error instanceof RunPaused)) return { handle, error, events, streams, pauses };

    const questions = await journal.pending("run");
    expect(questions).not.toEqual([]);
    for (const { id, args } of questions) await journal.answer(id, isApproved(args));
  }
}

function expectInvariants(drawn, { seen, has }, { handle, error, events, streams, pauses }) {
  expect(EXPECTED_ENDS, error?.stack).toContain(error?.name ?? "ok");
  expectPaired(events);

  for (const messages of seen.requests) {
    expectLegal(messages);
    expect(messages.find(({ role }) => role !== "system").role).toBe("user");
    if (has("privacy")) expect(JSON.stringify(messages)).not.toContain(ADDRESS);
    if (has("pagedResults"))
      for (const { content } of messages) expect(content).not.toContain(ADDRESS.concat(" ").repeat(60));
    expect(messages.at(-1).role).not.toBe("assistant");
  }
  for (const text of streams.values()) expect(text).toMatch(/^<\d+>?$/);

  const pathsOf = (calls) => new Set(calls.map(({ path }) => path));
  const ran = (name) => seen.executed.filter((call) => call.name === name);
  if (has("guard")) {
    expect([...ran("secret"), ...ran("write").filter(({ args }) => args.n === 3)]).toEqual([]);
    for (const { path, args } of ran("pay")) expect(seen.approvals).toContainEqual({ path, args });
    expect(pathsOf(ran("mail")).size).toBeLessThanOrEqual(MAIL_LIMIT);
  }
  // With retry installed, the "nest" tool may be retried, and it then repeats its nested calls.
  if (!has("retry"))
    for (const name of ["write", "pay", "mail"]) expect(pathsOf(ran(name)).size).toBe(ran(name).length);

  const { maxChatCalls = Infinity, maxToolCalls = Infinity } = drawn.budget;
  expect(seen.requests.length).toBeLessThanOrEqual(maxChatCalls);
  // A tool that a pause interrupted runs again on resume but counts as one call, so count distinct paths.
  expect(pauses ? pathsOf(seen.executed).size : seen.executed.length).toBeLessThanOrEqual(maxToolCalls);
  // If the abort lands between a pause and the resume, the resumed run stops before it has read the journal.
  if (pauses && error?.name === "Stop") return;
  expect(handle.usage).toMatchObject({ chatCalls: seen.requests.length, tokens: seen.tokens });
  // `seen` does not have the runs of a plugin's own tools.
  if (!pauses && !["toolSearch", "codeMode", "memory", "skills"].some(has))
    expect(handle.usage.toolCalls).toBe(seen.executed.length);
}

test("any plugins in any legal order keep their promises, whatever goes wrong", NO_TIMEOUT, async () => {
  const { options, isFull } = settings(300);
  const met = new Set();
  const holds = async (drawn) => {
    const left = await handlesLeftBy(() =>
      inFolder(async (dir) => {
        const world = await buildWorld(drawn, dir);
        const outcome = await play(drawn, world).finally(() => world.app.dispose());
        expectInvariants(drawn, world, outcome);
        met.add(outcome.error?.name ?? "ok");
        for (const { data = {} } of outcome.events) for (const key in data) if (data[key]) met.add(key);
      }),
    );
    expect(left).toEqual([]);
  };
  await fc.assert(fc.asyncProperty(scenario, holds), { ...options, endOnFailure: true });
  if (!isFull) return;

  // Check that the draws really reached the situations that the invariants cover.
  const wanted = [
    ...EXPECTED_ENDS,
    "cacheHit",
    "retries",
    "fallback",
    "timedOut",
    "windowDropped",
    "replayed",
    "guardRule",
    "toolsFound",
    "resultsPaged",
    "scriptCalls",
    "factsShown",
  ];
  expect(wanted.filter((one) => !met.has(one))).toEqual([]);
});
