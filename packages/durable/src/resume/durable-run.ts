import type { ExecutionEvent, RunContext, RunInvocation } from "@thenajs/core";
import { isRefusedResume, RunPaused, refuseResume } from "../errors.js";
import { differenceBetween, entriesOf, inputOf, type Line, statusOf } from "../journal/entries.js";
import type { Tags } from "../journal/tags.js";
import { digest } from "../journal/values.js";
import { JournalWriter } from "../journal/writer.js";
import type { Questions } from "../questions.js";
import type { Lease } from "../store/store.js";
import { Approvals } from "./approvals.js";
import { Calls } from "./calls.js";
import { Checkpoints } from "./checkpoints.js";
import { Deliveries } from "./deliveries.js";
import { Failures } from "./failures.js";
import { JournalIndex, type JournalledCall } from "./journal-index.js";
import { Replay } from "./replay.js";

interface OpenJournal {
  /** Names the journal in error messages. */
  place: string;
  lease: Lease;
  lines: Line[];
  /** The same lines, as they are stored. */
  texts: string[];
}

const HELD_CURE =
  "The tools that were running when it stopped must all run at once again. Raise the concurrency limit, or resume it when there is less load.";

const placeOf = ({ path, tool }: JournalledCall) => (tool ? `${path} (a call of "${tool.name}")` : path);

/**
 * One `app.run()` with a journal: the first run of a `runId`, or a resume. Start reading this folder here.
 *
 * A resume runs the workflow from its first step, in two phases. During the replay, each call that the journal has is
 * answered from it. After the replay, new calls are made and journalled. A first run has nothing to replay.
 *
 * - `JournalIndex` works out what the journal says about each call.
 * - `Calls` is the middleware that replays or journals a call.
 * - `Replay` orders the replayed calls, and blocks new calls until the replay is complete.
 * - `Checkpoints` saves and restores usage and notes.
 * - `Failures` decides which failed calls the next resume makes again.
 * - `Approvals` stores questions, pauses the run, and holds each call to its answers.
 * - `Deliveries` stores and replays the messages of `handle.send()`.
 */
export class DurableRun {
  readonly run: RunContext;
  readonly replay: Replay;
  readonly calls: Calls;
  readonly approvals: Approvals;
  readonly deliveries: Deliveries;
  readonly #inv: RunInvocation;
  readonly #lines: Line[];
  readonly #checkpoints: Checkpoints;
  readonly #journal: JournalWriter;
  readonly #began: number;
  /** The tags that this run was given or, if it was given none, those in the journal. */
  readonly #tags: Tags;

  constructor(inv: RunInvocation, { place, lease, lines, texts }: OpenJournal, questions: Questions) {
    const { run } = inv;
    const index = new JournalIndex(lines);
    this.run = run;
    this.#inv = inv;
    this.#lines = lines;
    this.#began = entriesOf(lines, "input")[0]?.began ?? Date.now();
    this.#tags = Object.keys(run.tags).length ? run.tags : (inputOf(lines)?.tags ?? {});
    this.#checkpoints = new Checkpoints(run, lines, index, inv.input.state?.notes);
    this.#journal = new JournalWriter({
      runId: run.runId,
      place,
      lease,
      earlier: texts,
      checkpoint: () => this.#checkpoints.checkpoint(),
      onFailure: (error) => run.abort(error),
    });
    const refuse = (why: string, cure?: string) => this.approvals.pause ?? refuseResume(run, why, cure);
    this.replay = new Replay({
      order: index.replayOrder,
      onRelease: ({ line }) => this.#checkpoints.restoreThrough(line),
      onDiverged: (expected, found) =>
        refuse(`its journal goes on at ${placeOf(expected)}, but it has come to ${found}`),
      onHeld: (path) => refuse(`a plugin holds back ${path}, whose nested calls must be replayed first`, HELD_CURE),
    });
    this.approvals = new Approvals({
      questions,
      journal: this.#journal,
      began: this.#began,
      asked: new Set(entriesOf(lines, "question").map(({ id }) => id)),
      tags: this.#tags,
      index,
      replay: this.replay,
      run,
    });
    const { replay, approvals } = this;
    const shared = { checkpoints: this.#checkpoints, failures: new Failures(), replay, journal: this.#journal };
    this.deliveries = new Deliveries({ ...shared, lines });
    this.calls = new Calls({ ...shared, index, approvals, deliveries: this.deliveries });
  }

  observe(event: ExecutionEvent): void {
    this.replay.observe(event);
    this.calls.failures.answers.observe(event);
  }

  async drive(next: () => Promise<unknown>): Promise<unknown> {
    await this.#open();
    let output: unknown;
    try {
      output = await next();
      const { expected } = this.replay;
      const missed = expected ? placeOf(expected) : this.deliveries.missed;
      if (missed) throw refuseResume(this.run, `it ended without coming to ${missed}, which is in its journal`);
    } catch (error) {
      await this.#close({ error });
      throw error;
    }
    await this.#close();
    return output;
  }

  /** Stores the input of a first run, or checks that a resume was given the same input. */
  async #open(): Promise<void> {
    const { input, run } = this.#inv;
    const { prompt, attachments, state, budget } = input;
    const given = { runId: run.runId, prompt, attachments, state, budget };
    const first = inputOf(this.#lines);
    if (digest(this.#tags) !== digest(first?.tags ?? {})) this.#journal.add({ type: "tags", tags: this.#tags });
    if (!first) return this.#journal.write({ type: "input", began: this.#began, input: given });

    const difference = differenceBetween(first, given);
    if (difference) {
      throw new Error(
        `Run "${run.runId}" was begun with a different "${difference}". To resume it, pass what input(runId) gives. For a new run, use a new runId.`,
      );
    }
    if (budget && digest(budget) !== digest(first.budget ?? {})) this.#journal.add({ type: "budget", budget });
  }

  /** Journals how the run ended, and which failed calls the next resume should make again. */
  async #close(failed?: { error: unknown }): Promise<void> {
    const journal = this.#journal;
    const wentPastJournal = this.#checkpoints.isRestored;
    this.replay.stop();
    this.#checkpoints.close();
    if (this.#lines.length) this.#inv.meta({ resumed: true, replayedCalls: this.calls.replayed });
    try {
      await this.approvals.settle();
      await journal.settle();
      if (isRefusedResume(failed?.error) && !wentPastJournal) return;
      const paused = failed?.error instanceof RunPaused;
      const retries = failed ? this.calls.failures.notSurvived(failed.error) : new Set<string>();
      // A run that ended during its replay leaves the journal unchanged, so that the original code can still resume it.
      // The exception is a replayed failure that was about to end the run when its process died. Every resume would
      // stop at that failure, so its `retry` entry must be written.
      if (this.replay.expected && !paused && !(retries.size && this.replay.haveAllArrived)) return;

      for (const path of retries) journal.add({ type: "retry", path });
      const status = paused ? "paused" : failed ? "failed" : "done";
      if (wentPastJournal || retries.size || status !== statusOf(this.#lines))
        await journal.write({ type: "end", status });
      // An error from the store must not replace the error that ended the run.
      if (!paused) await this.approvals.withdraw().catch((error) => (failed ? undefined : Promise.reject(error)));
    } finally {
      journal.close();
    }
  }
}
