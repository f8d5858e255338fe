import { mkdir, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { type ChatInvocation, RunInterrupt, type RunInvocation, type ToolInvocation } from "@thenajs/core";
import { callerOf } from "@thenajs/core/plugin";
import { warnOfLostData } from "../journal/data.js";
import { watchEffects } from "../journal/effects.js";
import { saveError, saveOutput } from "../journal/values.js";
import { formatCassette, type RecordedCall, type RecordedRun } from "./format.js";
import type { Mask } from "./mask.js";
import type { CassetteRun } from "./mode.js";
import { requestsWith } from "./requests.js";

/** Returns a function that writes `runs` to the file as they then are, one write at a time. */
export function saverOf(file: string, runs: RecordedRun[]): () => Promise<void> {
  let saving = Promise.resolve();
  async function write(): Promise<void> {
    const draft = `${file}.${process.pid}.draft`;
    await mkdir(dirname(file), { recursive: true });
    await writeFile(draft, formatCassette(runs));
    await rename(draft, file);
  }
  return () => {
    saving = saving.then(write, write);
    return saving;
  };
}

/** Adds each call of a run to `recorded`, and calls `save` at its end. */
export function recordRun(
  { input }: RunInvocation,
  masked: Mask,
  save: () => Promise<void>,
): Required<CassetteRun> & { recorded: RecordedRun } {
  const { runRequest, chatRequest, toolRequest } = requestsWith(masked);
  const calls: RecordedCall[] = [];
  const byPath = new Map<string, RecordedCall>();
  const written = new Map<string, unknown>();
  const interrupts = new Map<RecordedCall, RunInterrupt>();
  const recorded: RecordedRun = { ...runRequest(input), repairable: true, calls };

  async function record<Result>(
    inv: ChatInvocation | ToolInvocation,
    given: Pick<RecordedCall, "agent" | "request">,
    next: () => Promise<Result>,
    outcomeOf: (result: Result) => Partial<RecordedCall>,
  ): Promise<Result> {
    // A call counts as aborted until it has an outcome. `attempts` is set here to fix its place in the JSON.
    const call: RecordedCall = { path: inv.path, ...given, attempts: undefined, aborted: true };
    const effects = watchEffects(inv);
    let attempts = 0;
    calls.push(call);
    byPath.set(inv.path, call);
    inv.meta({ cassette: "recorded" });
    inv.beforeExecute(() => void attempts++);
    try {
      const result = await next();
      Object.assign(call, outcomeOf(result), { aborted: undefined });
      return result;
    } catch (error) {
      if (error instanceof RunInterrupt) interrupts.set(call, error);
      else if (inv.ctx.signal.aborted) throw error;
      Object.assign(call, { error: masked(saveError(error)), aborted: undefined });
      throw error;
    } finally {
      if (attempts !== 1) call.attempts = attempts;
      Object.assign(call, masked(effects(call.turn)));
    }
  }

  return {
    recorded,
    chat: (inv, next) =>
      record(inv, { agent: inv.agent.name, request: chatRequest(inv) }, next, (reply) => ({ turn: masked(reply) })),
    noteWritten: (inv) => written.set(inv.path, inv.arguments),
    tool: (inv, next) =>
      record(inv, { request: toolRequest(inv) }, next, ({ error, ...output }) => {
        // Check `data` before it is masked. Masking copies a `Response`, say, as an empty object.
        warnOfLostData(inv.name, output.data);
        const saved = saveOutput(inv.name, masked(output));
        const { path, name } = inv;
        const caller = byPath.get(callerOf(path) ?? "");
        if (caller) {
          caller.called ??= [];
          caller.called.push({ path, name, written: masked(written.get(path)) });
        }
        return { output: error === undefined ? saved : { ...saved, error: masked(saveError(error)) } };
      }),
    async deliverSent({ path }, next) {
      const messages = await next();
      if (messages.length) recorded.sent = { ...recorded.sent, [path]: masked(messages) };
      return messages;
    },
    async end(failed) {
      // Mark only the interrupt that ended the run. The others ended nested runs, whose callers saw ordinary
      // errors.
      for (const [call, error] of interrupts) if (error === failed?.error) call.interrupt = true;
      await save();
    },
  };
}
