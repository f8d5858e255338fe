import { RunPaused } from "@thenajs/durable";
import { describe, expect, test } from "vitest";
import { hasRedis } from "../support/redis.js";
import { PICTURE } from "./app.mjs";
import { OUTCOME_UNKNOWN, openFixture, RECORDINGS } from "./open.js";

const REFUND = "Please charge, then refund. | Charged 7.";
const ASK = "Please charge, then ask_user. | Charged 7.";
const SHIP = "Please charge, then ship. | Charged 7.";
const DENIED = 'The call to "refund" was not approved, and did not run. Too late.';

interface StoredRun {
  runId: string;
  status: string;
  /** The answer to its open question, if it has one. */
  answer?: boolean | { output: string };
  /** The calls that are left to make. */
  calls: string[];
  output: string;
  /** The model calls and the tool calls of the whole run, before and after the resume. */
  usage: [number, number];
}

const FORMAT_1: StoredRun[] = [
  { runId: "done", status: "done", calls: [], output: `${REFUND} | Refunded 7.`, usage: [3, 2] },
  { runId: "failed", status: "failed", calls: ["model"], output: "Please charge. | Charged 7.", usage: [3, 1] },
  {
    runId: "paused",
    status: "paused",
    answer: true,
    calls: ["refund", "model"],
    output: `${REFUND} | Refunded 7.`,
    usage: [3, 2],
  },
  { runId: "approved", status: "paused", calls: ["refund", "model"], output: `${REFUND} | Refunded 7.`, usage: [3, 2] },
  { runId: "denied", status: "paused", calls: ["model"], output: `${REFUND} | ${DENIED}`, usage: [3, 1] },
  { runId: "killed", status: "unfinished", calls: ["model"], output: `${SHIP} | ${OUTCOME_UNKNOWN}`, usage: [3, 2] },
  {
    runId: "killed-idempotent",
    status: "unfinished",
    calls: ["track", "model"],
    output: "Please charge, then track. | Charged 7. | Tracked 7.",
    usage: [3, 2],
  },
];

const FORMAT_2: StoredRun[] = [
  { runId: "sent-done", status: "done", calls: [], output: "Please charge. | Charged 7. | By train.", usage: [2, 1] },
  {
    runId: "sent-failed",
    status: "failed",
    calls: ["model"],
    output: "Please charge. | Charged 7. | By train.",
    usage: [3, 1],
  },
  {
    runId: "sent-paused",
    status: "paused",
    answer: true,
    calls: ["refund", "model"],
    output: `${REFUND} | By train. | Refunded 7.`,
    usage: [3, 2],
  },
  {
    runId: "sent-killed",
    status: "unfinished",
    calls: ["model"],
    output: `${SHIP} | By train. | ${OUTCOME_UNKNOWN}`,
    usage: [3, 2],
  },
  {
    runId: "result-open",
    status: "paused",
    answer: { output: "An aisle seat." },
    calls: ["model"],
    output: `${ASK} | An aisle seat.`,
    usage: [3, 2],
  },
  { runId: "result-given", status: "paused", calls: ["model"], output: `${ASK} | {"seat":12}`, usage: [3, 2] },
  { runId: "result-error", status: "paused", calls: ["model"], output: `${ASK} | Nobody is in.`, usage: [3, 2] },
  { runId: "result-done", status: "done", calls: [], output: `${ASK} | A window seat.`, usage: [3, 2] },
];

describe.for(RECORDINGS)("the runs that $commit stored in $store", ({ commit, store }) => {
  const it = test.skipIf(store === "redis" && !hasRedis);
  const open = () => openFixture(`${commit}/runs-${store}`);
  const isFirstRelease = commit === "69bfd14";
  const stored = isFirstRelease ? FORMAT_1 : [...FORMAT_1, ...FORMAT_2];
  const idsOf = (list: { runId: string }[]) => list.map(({ runId }) => runId);

  it("are listed with their status, time and tags", async () => {
    const { journal, seen } = await open();
    const runs = await journal.runs();
    const statuses = (list: { runId: string; status: string }[]) => new Map(list.map((run) => [run.runId, run.status]));
    expect(statuses(runs)).toEqual(statuses(stored));
    // toMatchObject lets today's source add fields, but lose none.
    expect(runs).toMatchObject(seen.runs);
    const ofGlobex = await journal.runs({ tags: { tenant: "globex" } });
    expect(idsOf(ofGlobex)).toEqual(isFirstRelease ? [] : ["paused", "result-open"]);
  });

  it("have their open questions listed, under the same ids", async () => {
    const { journal, seen } = await open();
    const pending = await journal.pending();
    expect(idsOf(pending)).toEqual(idsOf(stored.filter(({ answer }) => answer)));
    expect(pending).toMatchObject(seen.pending);
    expect(pending[0]).toMatchObject({ kind: "approval", path: "Desk/tool:2.0", toolCallId: "call_refund" });
    const ofGlobex = await journal.pending({ tags: { tenant: "globex" } });
    expect(ofGlobex.map(({ kind }) => kind)).toEqual(isFirstRelease ? [] : ["approval", "result"]);
  });

  it("give their input", async () => {
    const { journal } = await open();
    expect(await journal.input("paused")).toMatchObject({
      runId: "paused",
      prompt: "Please charge, then refund.",
      attachments: [PICTURE],
      state: { memory: ["Zoë likes trains."] },
      budget: { maxChatCalls: 9 },
      ...(!isFirstRelease && { tags: { tenant: "globex" } }),
    });
  });

  it("refuse a second answer", async () => {
    const { journal, seen } = await open();
    await expect(journal.answer(seen.questionIds.denied, true)).rejects.toThrow(/is not open/);
    if (isFirstRelease) return;
    await expect(journal.answer(seen.questionIds["result-given"], { output: "Other." })).rejects.toThrow(/is not open/);
  });

  it("pause again on the same question while it is open, with no call", async () => {
    const { journal, app, calls, seen } = await open();
    for (const { runId } of stored.filter(({ answer }) => answer)) {
      const pause = await app.run(await journal.input(runId)).catch((error) => error);
      expect(pause).toBeInstanceOf(RunPaused);
      expect(pause.questions).toMatchObject([{ id: seen.questionIds[runId] }]);
    }
    expect(calls).toEqual([]);
  });

  it.for(stored)("$runId resumes with no finished call repeated", async ({ runId, answer, ...expected }) => {
    const { journal, app, calls, seen } = await open();
    if (answer) await journal.answer(seen.questionIds[runId], answer);
    const run = app.run(await journal.input(runId));
    expect(await run).toBe(expected.output);
    expect(calls).toEqual(expected.calls);
    expect([run.usage.chatCalls, run.usage.toolCalls]).toEqual(expected.usage);
    expect(idsOf(await journal.runs({ status: "done" }))).toContain(runId);
    expect(await journal.pending(runId)).toEqual([]);
  });

  it("can be forgotten, with their questions", async () => {
    const { journal } = await open();
    for (const { runId } of stored) await journal.forget(runId);
    expect([await journal.runs(), await journal.pending()]).toEqual([[], []]);
  });
});
