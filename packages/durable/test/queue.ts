// What the tests of queued runs share.
import { type DurablePlugin, durable } from "@thenajs/durable";
import { guard } from "@thenajs/guard";
import { memory, type Store } from "@thenajs/store";
import { expect, onTestFinished, vi } from "vitest";
import { appWith } from "./setup.js";

export const run = { runId: "r1", prompt: "Go." };
/** A guard warns of a pattern that matches no tool, and few of these agents can deploy. */
const DEPLOY = { tool: "*", when: ({ tool }) => tool.name === "deploy" };
export const HOUR = 3_600_000;
export const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 10 });
export const never = () => new Promise<never>(() => {});
export const statusOf = async (journal: DurablePlugin, runId = "r1") => (await journal.inspect(runId)).status;

/** Moves the clock of the process, and with it that of `memory()`. Timers stay real. */
export function useClock() {
  const realNow = Date.now;
  let aheadMs = 0;
  const spy = vi.spyOn(Date, "now").mockImplementation(() => realNow() + aheadMs);
  onTestFinished(() => spy.mockRestore());
  return (ms: number) => {
    aheadMs += ms;
  };
}

/** A client's journal, and `work`, which starts a worker with a journal of its own, as another process would. */
export function newQueue(store: Store = memory()) {
  /** `define` is a definition, or an arrow function that makes one from the journal. The worker polls only if told to. */
  async function work(define, { ask = [DEPLOY], lockMs, through = store, ...options }: Record<string, never> = {}) {
    const journal = durable({ store: through, lockMs });
    const definition = typeof define === "function" && !define.prototype ? define(journal) : define;
    const app = await appWith(definition, journal, guard({ ask, approve: journal.approver }));
    const errors: Error[] = [];
    const worker = journal.worker(app, { pollMs: false, onError: (error) => errors.push(error as Error), ...options });
    onTestFinished(() => worker.close({ drainMs: 0 }));
    return { journal, app, worker, errors, drain: (options?) => worker.drain(options) };
  }
  const journal = durable({ store });
  async function question() {
    await eventually(async () => expect(await journal.pending()).toHaveLength(1));
    return (await journal.pending())[0];
  }
  return { store, journal, work, question, outputOf: async (runId = "r1") => (await journal.result(runId)).output };
}

/** Counts the calls of a store, and the heads and lines that they give. `spent()` also resets the counts. */
export function counted(store: Store = memory()) {
  let count = { calls: 0, rows: 0 };
  const counting =
    (name) =>
    async (...args) => {
      const got = await store[name](...args);
      count.calls++;
      count.rows += name === "list" ? got.length : 1 + (got?.lines?.length ?? 0);
      return got;
    };
  function spent() {
    const sofar = count;
    count = { calls: 0, rows: 0 };
    return sofar;
  }
  return { store: { ...store, read: counting("read"), write: counting("write"), list: counting("list") }, spent };
}
