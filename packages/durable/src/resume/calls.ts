import {
  BudgetExceededError,
  type ChatInvocation,
  type ChatTurn,
  RunInterrupt,
  type RunOptions,
  type ToolInvocation,
  type ToolOutput,
} from "@thenajs/core";
import { refuseResume } from "../errors.js";
import { type Effects, repeatEffects, watchEffects } from "../journal/effects.js";
import type { Identity, Outcome, Start } from "../journal/entries.js";
import { watchNeighbours } from "../journal/neighbours.js";
import { OUTCOME_UNKNOWN } from "../journal/results.js";
import { reviveError, reviveOutput, saveError, saveOutput } from "../journal/values.js";
import { onlyGainedDefaults } from "../legacy/gained-defaults.js";
import type { Approvals, OpenCall } from "./approvals.js";
import type { Callers } from "./callers.js";
import type { Deliveries } from "./deliveries.js";
import { describeDifference, identifyChat, identifyTool } from "./identity.js";
import type { Parts } from "./parts.js";
import type { Rehearsal } from "./rehearsal.js";
import { type Admission, isRepeatable, type Validations } from "./validations.js";

type Call = ChatInvocation | ToolInvocation;

/** What the journal answers in place of a call that it cannot make. */
type GivenUp = { output: ToolOutput; givenUp?: "unknown" | "not_run" };

interface AllParts extends Parts {
  approvals: Approvals;
  callers: Callers;
  deliveries: Deliveries;
  validations: Validations;
  rehearsal: Rehearsal | undefined;
  input: Readonly<RunOptions>;
}

/** The chat and tool middleware of one run. Each replays a call from the journal, or makes the call and journals it. */
export class Calls {
  replayed = 0;

  constructor(private readonly parts: AllParts) {}

  async chat(inv: ChatInvocation, next: () => Promise<ChatTurn>): Promise<ChatTurn> {
    const { journal, failures, input } = this.parts;
    const { path } = inv;
    const identity = identifyChat(inv);
    const outcome = await this.#replayOutcome(inv, identity);
    if (outcome?.type === "reply") {
      // `Checkpoints` restores the usage. Left on the reply, it would be reported as spent again.
      const { usage: _alreadySpent, ...reply } = outcome.turn;
      failures.answers.replied(inv, reply);
      return outcome.repairable ? reply : { ...reply, asWritten: true };
    }

    const effects = watchEffects(inv);
    let started = false;
    inv.beforeExecute(async (final) => {
      // The start of a model call matters only to a budget of calls, which must count those that a crash cut short.
      await this.#start(final, undefined, input.budget?.maxChatCalls !== undefined);
      started = true;
    });
    const reply = await next().catch((error) => this.#fail(inv, error, { ...identity, ...effects() }, started));
    await this.#finishReplay(inv);
    const writing = journal.write({
      type: "reply",
      path,
      ...identity,
      ...effects(reply),
      turn: reply,
      repairable: true,
    });
    // Nobody outside sees a reply that only leads to tools, and each tool waits for the write of its own start. So the
    // two can share one write. If that write fails, the lease aborts the run.
    if (reply.assistant.toolCalls?.length && !inv.onToken && !input.stream) writing.catch(() => {});
    else await writing;
    failures.answers.replied(inv, reply);
    return reply;
  }

  async tool(inv: ToolInvocation, next: () => Promise<ToolOutput>): Promise<ToolOutput> {
    const { index, journal, validations } = this.parts;
    const { path, name } = inv;
    const admission = validations.take(inv.id);
    const identity = identifyTool(inv, admission?.valid);
    const outcome = await this.#replayOutcome(inv, identity, admission);
    if (outcome?.type === "result") return reviveOutput(outcome.output);

    const effects = watchEffects(inv);
    const { output, givenUp }: GivenUp =
      index.unfinished.get(path) === false || admission?.obstacle
        ? await this.#giveUp(inv, admission?.obstacle)
        : { output: await this.#runTool(inv, next, identity, effects) };

    let saved = saveOutput(name, { ...output, data: undefined });
    try {
      saved = saveOutput(name, output);
    } finally {
      // The tool has run. Journal its result even if `data` cannot be stored, or a resume would not know that.
      const isFinal = inv.isResultFinal || undefined;
      const result: Outcome = { type: "result", path, ...identity, ...effects(), output: saved, givenUp, isFinal };
      await this.#finishReplay(inv);
      await journal.write(result);
    }
    return output;
  }

  /** Ends a call that has started and may not run again, or whose tool or schema no longer takes it. */
  async #giveUp(inv: ToolInvocation, obstacle: ToolOutput | undefined): Promise<GivenUp> {
    const { index, checkpoints, approvals } = this.parts;
    const { path, name, run } = inv;
    // This drops the calls that are nested in this one.
    await this.#finishReplay(inv);
    if (checkpoints.takeRepeat(path)) run.spend({ toolCalls: 1 }, path);
    const repeatable = index.unfinished.get(path);
    const refusal = repeatable === false ? undefined : approvals.refusalAt(path);
    if (refusal) return { output: refusal };
    if (repeatable !== undefined) {
      inv.meta({ outcomeUnknown: true });
      return { output: { content: OUTCOME_UNKNOWN, isError: true, outcomeUnknown: true }, givenUp: "unknown" };
    }
    const content = `The call to "${name}" did not run, since the tools changed while it waited. ${obstacle?.content}`;
    return { output: { content, isError: true }, givenUp: "not_run" };
  }

  /** Passes a tool call to the inner layers. Whatever they decide, the tool starts only if no question holds it back. */
  async #runTool(inv: ToolInvocation, next: () => Promise<ToolOutput>, identity: Identity, effects: () => Effects) {
    const { index, callers, checkpoints, replay, approvals, rehearsal } = this.parts;
    const { path } = inv;
    const call: OpenCall = { identity, toolCallId: inv.toolCallId };
    inv.beforeExecute(async (final) => {
      replay.passedLayers(inv);
      const refusal = await approvals.enforce(final);
      if (refusal) return refusal;
      const repeatable = isRepeatable(final.tool);
      if (rehearsal && !final.tool.annotations?.reentrant) {
        rehearsal.isPartial ||= replay.hasPendingInside(path);
        await this.#finishReplay(final);
      }
      const isRepeat = checkpoints.takeRepeat(path);
      if (isRepeat) inv.meta({ repeated: true });
      else if (call.running) index.forgetInside(path);
      // Skip `#start` for a repeat. The journal already has its start, and waiting for the replay would block the
      // journalled calls nested in this tool.
      if (!isRepeat || !repeatable)
        await this.#start(final, { ...identity, repeatable, readOnly: final.tool.annotations?.readOnly || undefined });
      call.isUnrepeatable ||= !repeatable;
      call.running = final.tool.name;
    });

    approvals.openCalls.set(path, call);
    try {
      // Pause on an open question at once, unless an inner layer has nested calls to replay first. After a no, the
      // call still goes to the inner layers, so that the guard can report it.
      if (!replay.hasPendingInside(path)) await approvals.enforce(inv);
      else if (index.unfinished.has(path)) inv.markReentered();
      // What the tool makes of an answer is for this call alone, so a cache must neither keep it nor stand in for it.
      if (approvals.answerToTool(path)) inv.markReentered();
      const output = await callers.enter(inv, next);
      approvals.withdrawInside(path);
      // A layer such as a cache can answer without the tool. A refused call must not get that answer either.
      return call.running || output.isError ? output : ((await approvals.enforce(inv)) ?? output);
    } catch (error) {
      if (error === approvals.pause) approvals.pauseLeaves(path);
      return this.#fail(inv, error, { ...identity, ...effects() }, Boolean(call.running));
    } finally {
      approvals.openCalls.delete(path);
    }
  }

  /**
   * Returns the journalled outcome of a call, or throws its journalled error. If the call has to be made, resolves to
   * `undefined` once the replay allows that. Refuses the resume if the journal has a different call at this path.
   */
  async #replayOutcome(inv: Call, identity: Identity, admission?: Admission): Promise<Outcome | undefined> {
    const { index, checkpoints, replay, approvals, failures, rehearsal } = this.parts;
    const { path } = inv;
    const outcome = index.outcomes.get(path);
    const known = index.identityAt(path);
    const difference = known && !admission?.hasChanged && describeDifference(known, identity);
    if (difference && !("args" in inv && !known.valid && (await onlyGainedDefaults(inv, known, admission?.written)))) {
      throw approvals.pause ?? refuseResume(inv.run, `at ${path} its journal has ${difference}`);
    }
    failures.callBegan(inv.id);
    await replay.waitUntilNext(inv);
    rehearsal?.passed(path);

    if (!outcome) {
      // A call with journalled calls nested in it must not wait for the replay, which can reach those calls only
      // through it. Unless it is a repeat, it is about to be counted, so the budget needs the full usage now.
      if (!replay.hasPendingInside(path)) await this.#finishReplay(inv);
      else {
        replay.enteredLayers(inv);
        if (!index.unfinished.get(path)) checkpoints.restoreUsage();
      }
    }
    if (!outcome || outcome.type === "refusal") return undefined;

    inv.meta({ replayed: true });
    inv.markReplayed();
    this.replayed++;
    if ("args" in inv && !inv.isResultFinal) await this.#replayCallsOf(inv);
    repeatEffects(inv, outcome);
    if (outcome.type !== "failure") return outcome;
    const error = reviveError(outcome.error, outcome.fromProvider);
    failures.add({ path, error, replayed: true });
    throw error;
  }

  /**
   * A finished tool does not run again, but `afterTool` must see its `ctx.callTool()` calls again, or what the hook kept of
   * them would be lost.
   */
  async #replayCallsOf(inv: ToolInvocation): Promise<void> {
    // Its hook is about to run, maybe beside a live call.
    watchNeighbours(inv);
    const calls = this.parts.index.finishedCallsOf(inv.path);
    for (const { name, written } of calls) await inv.callTool?.(name, written as object);
  }

  /** Waits until every journalled call is replayed, and restores the remaining usage and notes. */
  async #finishReplay(inv: Call): Promise<void> {
    const { checkpoints, replay, deliveries, rehearsal } = this.parts;
    await replay.waitUntilComplete(inv);
    const { missed } = deliveries;
    if (missed) throw refuseResume(inv.run, `its journal goes on with ${missed}, but it has come to ${inv.path}`);
    if (rehearsal) await rehearsal.holdBack(inv);
    checkpoints.restoreAll();
  }

  /** Stores the start of an attempt before it executes, so that a resume knows that it may have had an effect. */
  async #start(inv: Call, more?: Omit<Start, "type" | "path">, isSynced = true) {
    const { journal } = this.parts;
    await this.#finishReplay(inv);
    const start: Start = { type: "start", path: inv.path, ...more };
    if (isSynced) await journal.write(start);
    else journal.add(start);
    if (inv.signal.aborted) journal.add({ type: "unstart", path: inv.path });
    inv.signal.throwIfAborted();
  }

  /**
   * Journals an error from `next()`, and rethrows it. An abort or an interrupt is not an outcome of the call, and is
   * left out.
   *
   * The entry is only queued for the next write. If the process dies before that write, no stored entry depends on the
   * failure, so a resume can make the call again.
   */
  #fail({ path, ctx, run }: Call, error: unknown, call: Identity & Effects, started: boolean): never {
    const { index, journal, failures } = this.parts;
    const { tool, valid } = call;
    const isBudget = error instanceof BudgetExceededError;
    // A replay takes almost no time, so it would not exceed a nested run's `maxDurationMs` again. Store that error as a
    // failure. For the other limits a refusal is enough, as a resume checks them against the restored usage.
    const nestedRunTimedOut = isBudget && error.limit === "maxDurationMs" && !run.signal.aborted;
    if (nestedRunTimedOut || !(ctx.signal.aborted || error instanceof RunInterrupt)) {
      journal.add({
        type: "failure",
        path,
        ...call,
        error: saveError(error),
        fromProvider: started && !tool && !isBudget,
      });
    } else if (isBudget && !(tool && started) && !index.unfinished.has(path)) {
      journal.add({ type: "refusal", path, tool, valid });
    } else throw error;
    failures.add({ path, error, replayed: false });
    throw error;
  }
}
