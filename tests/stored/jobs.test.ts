import { client, worker } from "@thenajs/durable/bullmq";
import { describe, expect, onTestFinished, test } from "vitest";
import { hasRedis } from "../support/redis.js";
import { PICTURE } from "./app.mjs";
import { openFixture, RECORDINGS } from "./open.js";

const CHARGED = "Please charge. | Charged 7.";
const REFUNDED = "Please charge, then refund. | Charged 7. | Refunded 7.";
// The ended jobs are as old as the recording, so a worker with the default `keepMs` would remove them.
const A_CENTURY_MS = 100 * 365 * 86_400_000;

describe.skipIf(!hasRedis).for(RECORDINGS)(
  "the jobs that $commit queued, with journals in $store",
  ({ commit, store }) => {
    const isFirstRelease = commit === "69bfd14";
    const waiting = isFirstRelease ? ["waiting"] : ["waiting", "waiting-tagged"];

    async function open() {
      const opened = await openFixture(`${commit}/jobs-${store}`);
      const queue = client({ redis: opened.redis, journal: opened.journal });
      onTestFinished(() => queue.close());
      return { ...opened, queue };
    }

    /** Starts a worker, and waits until it has ended the jobs that need nobody. */
    async function openAndWork() {
      const opened = await open();
      const { app, redis, journal, queue } = opened;
      const dataOf: Record<string, unknown> = {};
      const data = (enqueued: unknown, runId: string) => (dataOf[runId] = enqueued);
      const working = worker(app, { redis, journal, data, keepMs: A_CENTURY_MS });
      onTestFinished(() => working.close());
      const results = await Promise.all(["answered", ...waiting].map((runId) => queue.result(runId)));
      return { ...opened, dataOf, results, firstCalls: opened.calls.splice(0) };
    }

    test("give a result, an error and the open questions with no worker", async () => {
      const { queue, journal, seen } = await open();
      expect(await queue.result("done")).toMatchObject({ ...seen.result, output: CHARGED });
      await expect(queue.result("failed")).rejects.toThrow("The model is down.");
      const pending = await journal.pending();
      expect(pending.map(({ runId }) => runId)).toEqual(isFirstRelease ? ["paused"] : ["paused", "result-open"]);
      expect(pending).toMatchObject(seen.pending);
    });

    test("run once, with what was enqueued, if they were waiting or answered", async () => {
      const { journal, results, firstCalls, dataOf } = await openAndWork();
      expect(results.map(({ output }) => output)).toEqual([REFUNDED, ...waiting.map(() => CHARGED)]);
      const expected = ["refund", "model", ...waiting.flatMap(() => ["model", "charge", "model"])];
      expect(firstCalls.sort()).toEqual(expected.sort());
      expect(dataOf).toMatchObject({ answered: { user: "ada" }, waiting: { user: "ada" } });
      expect(await journal.input("waiting")).toMatchObject({ attachments: [PICTURE], budget: { maxChatCalls: 9 } });
      const ofGlobex = await journal.runs({ tags: { tenant: "globex" } });
      expect(ofGlobex.map(({ runId }) => runId)).toEqual(waiting.slice(1));
    });

    test("go on after an approval", async () => {
      const { queue, calls, dataOf, seen } = await openAndWork();
      await queue.answer(seen.pending[0].id, true);
      expect(await queue.result("paused")).toMatchObject({ output: REFUNDED, usage: { chatCalls: 3, toolCalls: 2 } });
      expect(calls).toEqual(["refund", "model"]);
      expect(dataOf.paused).toEqual({ user: "ada" });
    });

    if (!isFirstRelease) {
      test("go on after a result from outside", async () => {
        const { queue, calls, seen } = await openAndWork();
        await queue.answer(seen.pending[1].id, { output: "An aisle seat." });
        const { output } = await queue.result("result-open");
        expect(output).toBe("Please charge, then ask_user. | Charged 7. | An aisle seat.");
        expect(calls).toEqual(["model"]);
      });
    }

    test("resume when enqueued again if they had failed, and do nothing if they were done", async () => {
      const { queue, calls } = await openAndWork();
      for (const runId of ["done", "failed"]) {
        await queue.enqueue({ runId, prompt: "Please charge.", data: { user: "ada" } });
        expect((await queue.result(runId)).output).toBe(CHARGED);
      }
      expect(calls).toEqual(["model"]);
    });
  },
);
