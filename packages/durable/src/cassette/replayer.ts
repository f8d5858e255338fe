import { readFile } from "node:fs/promises";
import { setTimeout as sleep, setImmediate as yieldToEventLoop } from "node:timers/promises";
import {
  BudgetExceededError,
  type BudgetLimit,
  type ChatInvocation,
  messageOf,
  type RunContext,
  RunInterrupt,
  type ToolInvocation,
} from "@thenajs/core";
import { callerOf, parentPaths } from "@thenajs/core/plugin";
import { repeatEffects } from "../journal/effects.js";
import { reviveError, reviveOutput, spentOn } from "../journal/values.js";
import { maskedAsAtFirst } from "../legacy/cassettes.js";
import { diff } from "./diff.js";
import { parseCassette, type RecordedCall, type RecordedRun } from "./format.js";
import { MASK, type Mask } from "./mask.js";
import type { CassetteRun, Mode } from "./mode.js";
import { isSameRun, requestsWith } from "./requests.js";
import { replaySent } from "./sent.js";

const RECORD_AGAIN = 'If that is meant, record it again with mode: "record".';
const MASKED = `If nothing has changed, a schema or hook may have tripped on a value that was replayed as ${MASK}. If that is no secret, give the cassette redact: false.`;
/** How long a call that was aborted in the recording waits to be aborted again, before the replay fails. */
const ABORT_MS = 5000;

/** Answers each call from the cassette, and fails the run if its calls differ from the recorded ones. */
export function replayer(file: string, masked: Mask): Mode {
  const { runRequest } = requestsWith(masked);
  let runs: RecordedRun[] = [];

  return {
    async load() {
      const bytes = await readFile(file).catch((cause) => {
        throw new Error(`Cannot read the cassette (${messageOf(cause)}). Make it with mode: "record".`, { cause });
      });
      runs = parseCassette(bytes, file);
    },

    start({ input, run }) {
      // With no exact match, use the closest unused run. Older cassettes have no `state`, and an error can show a diff.
      const request = runRequest(input);
      const { prompt, state } = request;
      const prompts = [prompt, input.prompt, maskedAsAtFirst(input.prompt)];
      let index = runs.findIndex((recorded) => isSameRun(recorded, request));
      if (index < 0) index = runs.findIndex((recorded) => recorded.prompt === prompt && recorded.state === state);
      if (index < 0) index = runs.findIndex((recorded) => prompts.includes(recorded.prompt));
      const [recorded] = runs.splice(Math.max(index, 0), 1);
      if (!recorded) throw new Error(`The cassette ${file} has no run left to replay. ${RECORD_AGAIN}`);
      return replayRun(recorded, run, file, masked);
    },
  };
}

export type Invocation = ChatInvocation | ToolInvocation;

interface ReplayedRun extends CassetteRun {
  /** Whether the recording has this very call, with a reply or a result. */
  succeeded(inv: Invocation): boolean;
  /** Whether the replay itself makes this call, for a tool that does not run. */
  isMadeAgain(inv: Invocation): boolean;
  replayedCalls(): RecordedCall[];
}

export function replayRun(recorded: RecordedRun, run: RunContext, file: string, masked: Mask): ReplayedRun {
  const requests = requestsWith(masked);
  const asAtFirst = requestsWith(maskedAsAtFirst);
  const pending = new Map(recorded.calls.map((call) => [call.path, call]));
  const inside = new Map<string, RecordedCall[]>();
  for (const call of recorded.calls) {
    for (const path of parentPaths(call.path).filter((parent) => pending.has(parent))) {
      if (!inside.get(path)?.push(call)) inside.set(path, [call]);
    }
  }
  /** The calls nested in a replayed call. Only those that hooks make, or must see, will be made again. */
  const skipped = new Map<string, RecordedCall>();
  /** By the path of a replayed tool, the recorded path of the call that is being made again for it. */
  const madeAgain = new Map<string, string>();
  const isMadeAgain = ({ path }: Invocation) => madeAgain.has(callerOf(path) ?? "");

  /** The path of a `ctx.callTool()` call holds a hash of its arguments, and so changes if they are masked. */
  function recordedPathOf(path: string): string {
    const caller = parentPaths(path).findLast((parent) => madeAgain.has(parent));
    return caller ? madeAgain.get(caller) + path.slice(caller.length).replace(/^\/[^/]+/, "") : path;
  }

  /** A replayed tool does not run, but `afterTool` must see its calls, or what the hook kept of them would be lost. */
  async function replayCallsOf(inv: ToolInvocation, { called = [] }: RecordedCall): Promise<void> {
    for (const { path, name, written } of called) {
      madeAgain.set(inv.path, path);
      await inv.callTool?.(name, written as object).finally(() => madeAgain.delete(inv.path));
    }
  }

  /** Also aborts the run, so that a tool or step cannot catch the returned error and go on. */
  function mismatch(what: string): Error {
    const hint = JSON.stringify(recorded.calls.map(({ turn, output }) => turn ?? output)).includes(MASK)
      ? `\n${MASKED}`
      : "";
    const error = new Error(`The run has left the cassette ${file}: ${what}\n${RECORD_AGAIN}${hint}`);
    run.abort(error);
    return error;
  }

  function spend({ path, agent, attempts = 1, turn: reply }: RecordedCall): void {
    const calls = agent === undefined ? { toolCalls: attempts } : { chatCalls: attempts };
    run.spend({ ...calls, ...(reply && attempts ? spentOn(reply) : {}) }, path);
    pending.delete(path);
  }

  /** The recorded call at this place, and how the request differs from it, if it does. */
  function compare(inv: Invocation) {
    const path = recordedPathOf(inv.path);
    const call = pending.get(path) ?? skipped.get(path);
    // Its result reaches only the hook, and its request came from the cassette.
    if (isMadeAgain(inv)) return { call, changes: undefined };
    const changesBy = ({ chatRequest, toolRequest }: typeof requests, stored = call?.request) =>
      stored && diff(stored, "args" in inv ? toolRequest(inv) : chatRequest(inv));
    const changes = changesBy(requests);
    // The release that made the recording may have known fewer kinds of secret.
    const isChanged = changes && changesBy(asAtFirst) && changesBy(requests, masked(call?.request));
    return { call, changes: isChanged ? changes : undefined };
  }

  async function replay<Key extends "turn" | "output">(inv: Invocation, key: Key) {
    const { path } = inv;
    const { call, changes } = compare(inv);
    if (!call) throw mismatch(`it has no call at ${path}.`);
    if (changes) throw mismatch(`the call at ${path} has changed (- recorded, + now).\n${changes}`);

    inv.meta({ cassette: "replayed" });
    for (const replayed of [call, ...(inside.get(call.path) ?? [])].filter((one) => pending.has(one.path))) {
      spend(replayed);
      if (replayed !== call) skipped.set(replayed.path, replayed);
    }
    if ("args" in inv && !inv.isResultFinal) await replayCallsOf(inv, call);
    repeatEffects(inv, call);
    if (call.aborted) {
      await sleep(ABORT_MS, 0, { signal: inv.signal });
      throw mismatch(`the call at ${path} was aborted when it was recorded, and now is not.`);
    }
    if (!call.error) {
      const outcome = call[key];
      if (!outcome) throw mismatch(`the call at ${path} has no outcome.`);
      return outcome;
    }
    // Yield before throwing, so that parallel branches can make the calls that they made in the recording.
    await yieldToEventLoop();
    if (!call.interrupt) throw reviveError(call.error, call.agent !== undefined && call.attempts !== 0);
    const { limit, message } = call.error;
    throw limit ? new BudgetExceededError(limit as BudgetLimit, message) : new RunInterrupt(message);
  }

  return {
    succeeded(inv) {
      const { call, changes } = compare(inv);
      return call !== undefined && !changes && !call.error && !call.aborted;
    },
    isMadeAgain,
    replayedCalls: () => recorded.calls.filter(({ path }) => !pending.has(path)),
    async chat(inv) {
      // `spend` has counted the usage. Left on the reply, it would be reported as spent again.
      const { usage: _alreadySpent, ...reply } = await replay(inv, "turn");
      return reply;
    },
    tool: async (inv) => reviveOutput(await replay(inv, "output")),
    deliverSent: replaySent(recorded.sent ?? {}, masked, mismatch),
    async end(failed) {
      const missed = !failed && [...pending.values()].find((call) => !call.aborted);
      if (missed) throw mismatch(`it ended without the call at ${missed.path}.`);
    },
  };
}
