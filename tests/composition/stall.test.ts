import { setTimeout as sleep } from "node:timers/promises";
import { durable, RunPaused } from "@thenajs/durable";
import { memory } from "@thenajs/store";
import fc from "fast-check";
import { expect, test } from "vitest";
import { newLog, repeatedEffects, runOnce, unbroken } from "./deploy.js";
import { firstRelease, program } from "./releases.js";
import { NO_TIMEOUT, settings } from "./settings.js";

const scenario = fc.record({
  program,
  release: firstRelease,
  /** How many requests the journal's and the cache's stores answer before they go silent. */
  answered: fc.nat(40),
  abortAfterMs: fc.nat(3),
  /** What the person says to each question. After these, they approve. */
  answers: fc.array(fc.constantFrom("yes", "no"), { maxLength: 6 }),
});

/** `pass(send)` lets the first requests through. It never answers the others, and calls `onStall` for each. */
function stallAfter(answered, onStall) {
  let requests = 0;
  return (send) => (requests++ < answered ? send() : new Promise(() => onStall()));
}

// A stalled request is never answered, so a run that waits for the store fails by the time limit of its case.
test("a run whose store stalls ends on an abort, and resumes later", NO_TIMEOUT, async () => {
  async function holds({ program, release, answered, abortAfterMs, answers }) {
    const stop = new Error("Stop.");
    const controller = new AbortController();
    const pass = stallAfter(answered, () => sleep(abortAfterMs).then(() => controller.abort(stop)));
    const store = memory();
    const methods = ["read", "write", "remove", "list", "now"];
    const silent = Object.fromEntries(methods.map((name) => [name, (...args) => pass(() => store[name](...args))]));
    const cacheStore = { get: () => pass(() => {}), set: () => pass(() => {}), delete() {} };
    const log = newLog();
    const desk = durable({ store });
    const said = new Map();
    const hasRun = (id) => log.ran.some((call) => call.id === id);
    const stalling = () => ({ journal: durable({ store: silent }), cacheStore, signal: controller.signal });
    const recovered = () => ({ journal: durable({ store }) });

    let result;
    while (!result) {
      const isRecovered = controller.signal.aborted;
      const ended = await runOnce(program, release, { log, ...(isRecovered ? recovered() : stalling()) });
      if (!(ended.error instanceof RunPaused))
        expect(isRecovered ? [undefined] : [undefined, stop]).toContain(ended.error);
      for (const { id, args } of await desk.pending("run")) {
        expect(hasRun(args.id), "an unanswered call ran").toBe(false);
        said.set(args.id, answers[said.size] ?? "yes");
        await desk.answer(id, said.get(args.id) === "yes");
      }
      result = ended.result;
    }
    const refused = [...said.keys()].filter((id) => said.get(id) === "no");
    expect(refused.filter(hasRun), "a refused call ran").toEqual([]);
    expect(log.crossed, "a call got another's result").toEqual([]);
    expect(repeatedEffects(log), "a tool with an effect ran twice").toEqual([]);
    expect(result, "the result is not the unbroken run's").toEqual(await unbroken(program, { release, log, said }));
    // A case that ended before the stall does not count toward DRAWS.
    fc.pre(controller.signal.aborted);
  }
  await fc.assert(fc.asyncProperty(scenario, holds), { ...settings(10).options, endOnFailure: true });
});
