import type { RunContext, RunInvocation } from "@thenajs/core";
import { RunPaused, refuseResume } from "../errors.js";
import { differenceBetween, entriesOf, inputOf, type Line, statusOf } from "../journal/entries.js";
import { digest } from "../journal/values.js";
import { JournalWriter } from "../journal/writer.js";
import type { Questions } from "../questions.js";
import type { Lease } from "../store/store.js";
import { Approvals } from "./approvals.js";
import { Calls } from "./calls.js";
import { Ledger } from "./ledger.js";
import { readPast } from "./past.js";
import { Replay } from "./replay.js";

interface OpenJournal {
  place: string;
  lease: Lease;
  lines: Line[];
  texts: string[];
}

/** One `app.run` of an id: it opens the journal, wires the parts that use it, and writes how the run ended. */
export class Session {
  readonly run: RunContext;
  readonly replay: Replay;
  readonly calls: Calls;
  readonly approvals: Approvals;
  readonly #inv: RunInvocation;
  readonly #lines: Line[];
  readonly #ledger: Ledger;
  readonly #journal: JournalWriter;
  readonly #began: number;

  constructor(inv: RunInvocation, { place, lease, lines, texts }: OpenJournal, questions: Questions) {
    const { run } = inv;
    const past = readPast(lines);
    this.run = run;
    this.#inv = inv;
    this.#lines = lines;
    this.#began = entriesOf(lines, "input")[0]?.began ?? Date.now();
    this.#ledger = new Ledger(run, lines, past, inv.input.state?.notes);
    this.#journal = new JournalWriter({
      runId: run.runId,
      place,
      lease,
      earlier: texts,
      checkpoint: () => this.#ledger.checkpoint(),
      onFailure: (error) => run.abort(error),
    });
    this.replay = new Replay({
      way: past.way,
      onPass: ({ line }) => this.#ledger.restoreThrough(line),
      onStuck: (expected, found) =>
        refuseResume(run, `its journal goes on at ${expected}, but it has come to ${found}`),
    });
    this.calls = new Calls(past, this.#ledger, this.replay, this.#journal);
    this.approvals = new Approvals({
      questions,
      journal: this.#journal,
      began: this.#began,
      asked: new Set(entriesOf(lines, "question").map(({ id }) => id)),
      unrepeatable: this.calls.unrepeatable,
    });
  }

  async drive(next: () => Promise<unknown>): Promise<unknown> {
    await this.#open();
    let output: unknown;
    try {
      output = await next();
      const { expected } = this.replay;
      if (expected)
        throw refuseResume(this.run, `it ended without coming to ${expected.path}, which is in its journal`);
    } catch (error) {
      await this.#close({ error });
      throw error;
    }
    await this.#close();
    return output;
  }

  async #open(): Promise<void> {
    const { input, run } = this.#inv;
    const { prompt, attachments, state, budget } = input;
    const given = { runId: run.runId, prompt, attachments, state, budget };
    const first = inputOf(this.#lines);
    if (!first) return this.#journal.write({ type: "input", began: this.#began, input: given });

    const difference = differenceBetween(first, given);
    if (difference) {
      throw new Error(
        `Run "${run.runId}" was begun with a different "${difference}". To resume it, pass what input(runId) gives. For a new run, use a new runId.`,
      );
    }
    if (budget && digest(budget) !== digest(first.budget ?? {})) this.#journal.add({ type: "budget", budget });
  }

  async #close(failed?: { error: unknown }): Promise<void> {
    const journal = this.#journal;
    const advanced = this.#ledger.isLive;
    this.replay.stop();
    this.#ledger.close();
    if (this.#lines.length) this.#inv.meta({ resumed: true, replayedCalls: this.calls.replayed });
    try {
      await this.approvals.settle();
      await journal.settle();
      const paused = failed?.error instanceof RunPaused;
      const retries = failed ? this.calls.failures.notSurvived(failed.error) : new Set<string>();
      // A run that did not get through its journal leaves it as it was, for the code that can. But no code could get
      // past a failure that was about to end the run when its process died.
      if (this.replay.expected && !paused && !(retries.size && this.replay.isAllHere)) return;

      for (const path of retries) journal.add({ type: "retry", path });
      const status = paused ? "paused" : failed ? "failed" : "done";
      if (advanced || retries.size || status !== statusOf(this.#lines)) await journal.write({ type: "end", status });
      if (!failed) await this.approvals.withdraw();
    } finally {
      journal.close();
    }
  }
}
