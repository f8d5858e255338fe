import { type ExecutionEvent, RunInterrupt, type RunInvocation } from "@thenajs/core";
import { isOwn, ResumeRefused, RunPaused, refuseResume } from "../errors.js";
import type { Ending } from "../journal/entries.js";
import { callEnded } from "../journal/neighbours.js";
import { saveError } from "../journal/values.js";
import type { Lease } from "../runs/lease.js";
import { AddedMessages } from "./added-messages.js";
import { Approvals } from "./approvals.js";
import { Callers } from "./callers.js";
import { Calls } from "./calls.js";
import { Checkpoints } from "./checkpoints.js";
import { Deliveries } from "./deliveries.js";
import { Failures } from "./failures.js";
import { JournalIndex, type JournalledCall } from "./journal-index.js";
import { Rehearsal } from "./rehearsal.js";
import { RejectedAnswers } from "./rejected-answers.js";
import { Replay } from "./replay.js";
import { Validations } from "./validations.js";

const HELD_CURE =
  "The tools that were running when it stopped must all run at once again. Raise the concurrency limit, or resume it when there is less load.";

/** The entries that a run can have before it is first driven. */
const BEFORE_A_RUN = new Set(["input", "tags", "queued", "reserved", "message", "signal"]);

const placeOf = ({ path, tool }: JournalledCall) => (tool ? `${path} (a call of "${tool.name}")` : path);

/**
 * One `app.run()` with a journal: the first run of a `runId`, or a resume. Start reading this folder here.
 *
 * A resume runs the workflow from its first step, in two phases. During the replay, each call that the journal has is
 * answered from it. After the replay, new calls are made and journalled. A first run has nothing to replay.
 *
 * - `JournalIndex` works out what the journal says about each call.
 * - `Validations` decides which tool calls are checked against today's tools.
 * - `Calls` is the middleware that replays or journals a call.
 * - `Replay` orders the replayed calls, and blocks new calls until the replay is complete.
 * - `Callers` fails a tool that calls other tools than it did before.
 * - `Checkpoints` saves and restores usage and notes.
 * - `Failures` decides which failed calls the next resume makes again.
 * - `Approvals` stores questions, pauses the run, and holds each call to its answers.
 * - `Deliveries` stores and replays the messages of `handle.send()`.
 * - `AddedMessages` does that for the texts of `ctx.addMessage()`.
 * - `Rehearsal` stops a resume that `check()` has started.
 */
export class DurableRun {
  readonly replay: Replay;
  readonly calls: Calls;
  readonly approvals: Approvals;
  readonly deliveries: Deliveries;
  readonly validations: Validations;
  readonly added: AddedMessages;
  readonly rehearsal: Rehearsal | undefined;
  /** The start event of every span below the root that has not ended, by id. */
  readonly #openSpans = new Map<string, ExecutionEvent>();
  readonly #failures = new Failures(new RejectedAnswers(this.#openSpans));
  readonly #checkpoints: Checkpoints;
  readonly #isResume: boolean;

  constructor(
    private readonly inv: RunInvocation,
    private readonly journal: Lease,
    { isRehearsal = false } = {},
  ) {
    const { run } = inv;
    // A resume that was given no budget keeps the last one, or it could spend without limit.
    const input = { ...inv.input, budget: inv.input.budget ?? journal.log.standing.input?.budget };
    if (input.budget && !inv.input.budget) inv.setBudget(input.budget);
    const lines = [...journal.log.lines];
    const index = new JournalIndex(lines);
    const checkpoints = new Checkpoints(run, lines, index, input.state?.notes);
    this.#checkpoints = checkpoints;
    this.#isResume = lines.some(({ entries }) => entries.some(({ type }) => !BEFORE_A_RUN.has(type)));
    journal.checkpoint = () => checkpoints.checkpoint();
    const refuse = (why: string, cure?: string) =>
      this.approvals.pause ? replay.interrupt(this.approvals.pause) : refuseResume(run, why, cure);
    this.replay = new Replay({
      order: index.replayOrder,
      openSpans: this.#openSpans,
      onRelease: ({ line }) => checkpoints.restoreThrough(line),
      onDiverged(expected, found) {
        if (callers.stopCallerOf(expected.path)) return;
        refuse(`its journal goes on at ${placeOf(expected)}, but it has come to ${found}`);
      },
      onHeld: (path) => refuse(`a plugin holds back ${path}, whose nested calls must be replayed first`, HELD_CURE),
    });
    const { replay } = this;
    const parts = { run, journal, lines, index, replay, checkpoints, failures: this.#failures };
    const callers: Callers = new Callers(parts);
    this.approvals = new Approvals(parts);
    this.deliveries = new Deliveries(parts);
    this.added = new AddedMessages(parts);
    this.validations = new Validations({ approvals: this.approvals, ...parts });
    this.rehearsal = isRehearsal ? new Rehearsal({ deliveries: this.deliveries, ...parts }) : undefined;
    const { approvals, deliveries, validations, rehearsal } = this;
    this.calls = new Calls({ approvals, callers, deliveries, validations, rehearsal, input, ...parts });
  }

  /** It also gets the events of other runs that have the same id. */
  observe(event: ExecutionEvent): void {
    const { phase, id, parentId = "" } = event;
    if (phase === "start") {
      if (parentId !== this.inv.id && !this.#openSpans.has(parentId)) return;
      this.#openSpans.set(id, event);
    } else {
      if (!this.#openSpans.delete(id)) return;
      this.#failures.answers.spanEnded(event);
      callEnded(this.inv.run, id);
    }
    this.replay.spansChanged();
  }

  async drive(next: () => Promise<unknown>): Promise<unknown> {
    // With the run's id, this names the journal: it outlasts a crash, and changes once the journal is removed.
    if (!this.rehearsal) this.inv.meta({ journalBegan: this.journal.log.standing.began });
    if (this.#isResume) this.inv.meta({ resumed: true });
    let output: unknown;
    try {
      this.rehearsal?.passed();
      output = await next();
      const { expected } = this.replay;
      const missed = expected ? placeOf(expected) : this.deliveries.missed;
      if (missed) throw refuseResume(this.inv.run, `it ended without coming to ${missed}, which is in its journal`);
    } catch (error) {
      await this.#close({ error });
      throw error;
    }
    await this.#close();
    return output;
  }

  /** Sets how the run ended, and journals which failed calls the next resume should make again. */
  async #close(failed?: { error: unknown }): Promise<void> {
    const { journal } = this;
    const wentPastJournal = this.#checkpoints.isRestored;
    this.replay.stop();
    this.#checkpoints.close();
    if (this.#isResume) this.inv.meta({ replayedCalls: this.calls.replayed });
    try {
      await this.approvals.settle();
      await journal.settle();
      journal.ending = this.#endingFor(failed, wentPastJournal);
      this.#showEnding();
    } finally {
      journal.seal();
    }
  }

  /** Tells observers what the run's outcome does not: that it is stuck, or what it has paused for. */
  #showEnding(): void {
    const { ending, log } = this.journal;
    if (ending?.status === "stuck") this.inv.meta({ stuck: true });
    if (ending?.status !== "paused") return;
    const awaited = new Set(ending.waitsFor);
    const waitsFor = log.standing.open
      .filter(({ id }) => awaited.has(id))
      .map(({ kind, name, toolCallId, reason, expiresAt, isSleep }) => ({
        kind,
        name,
        toolCallId,
        reason,
        expiresAt,
        isSleep,
      }));
    this.inv.meta({ waitsFor });
  }

  #endingFor(failed: { error: unknown } | undefined, wentPastJournal: boolean): Ending | undefined {
    const { replay, journal } = this;
    const { run } = this.inv;
    const { status: before } = journal.log.standing;
    const error = failed?.error;
    const isPaused = isOwn(RunPaused, error, run.runId);
    const isRefused = isOwn(ResumeRefused, error, run.runId);
    const retries = failed && !isRefused ? this.#failures.notSurvived(error) : new Set<string>();

    // A run that ended during its replay adds no call to the journal, so that the original code can still resume it.
    // The exception is a replayed failure that was about to end the run when its process died. Every resume would
    // stop at that failure, so its `retry` entry must be written.
    if (isRefused || (replay.expected && !isPaused && !(retries.size && replay.haveAllArrived))) {
      if (!wentPastJournal) {
        journal.discard();
        journal.checkpoint = () => ({});
      }
      const wasStopped = !isRefused && (run.signal.aborted || error instanceof RunInterrupt);
      return wasStopped || before === "done" ? undefined : { type: "end", status: "stuck", error: saveError(error) };
    }

    for (const path of retries) journal.add({ type: "retry", path });
    if (isPaused) return { type: "end", status: "paused", waitsFor: this.approvals.waitsFor };
    if (failed) return { type: "end", status: "failed", error: saveError(error) };
    return before === "done" ? undefined : { type: "end", status: "done" };
  }
}
