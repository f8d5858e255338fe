import { setImmediate as nextTurn } from "node:timers/promises";
import {
  BudgetExceededError,
  type ChatInvocation,
  type ChatTurn,
  type ExecutionEvent,
  type RunContext,
  RunInterrupt,
  type RunInvocation,
  type Tool,
  type ToolInvocation,
  type ToolOutput,
} from "@thenajs/core";
import { RunPaused } from "../errors.js";
import {
  differenceBetween,
  entriesOf,
  inputOf,
  type Line,
  type Outcome,
  statusOf,
  type ToolIdentity,
} from "../journal/entries.js";
import { digest, reviveError, reviveOutput, saveError, saveOutput } from "../journal/values.js";
import { JournalWriter } from "../journal/writer.js";
import { ancestorsOf } from "../placement.js";
import { type Decision, type Question, type Questions, questionId } from "../questions.js";
import type { Lease } from "../store/store.js";
import { Failures } from "./failures.js";
import { Ledger } from "./ledger.js";
import { forgetInside, type Past, readPast } from "./past.js";
import { Replay } from "./replay.js";

/** The part of what `guard({ approve })` passes that the approver reads. */
export interface ApprovalRequest {
  path: string;
  name: string;
  args: Record<string, unknown>;
  reason?: string | undefined;
  run: RunContext;
}

export interface OpenJournal {
  place: string;
  lease: Lease;
  lines: Line[];
  texts: string[];
}

const OUTCOME_UNKNOWN =
  "Outcome unknown: this call was interrupted, and may or may not have taken effect. Check before you repeat it.";

const isRepeatable = ({ annotations }: Tool) => Boolean(annotations?.readOnly || annotations?.idempotent);

/** One `app.run` of an id, from taking its lock to letting go of it. */
export class Session {
  readonly run: RunContext;
  readonly #inv: RunInvocation;
  readonly #lines: Line[];
  readonly #questions: Questions;
  readonly #past: Past;
  readonly #ledger: Ledger;
  readonly #replay: Replay;
  readonly #journal: JournalWriter;
  readonly #failures = new Failures();
  /** The names of the running tools that could not be resumed, by path. */
  readonly #unrepeatable = new Map<string, string>();
  readonly #questionIds: Set<string>;
  readonly #asking: Promise<unknown>[] = [];
  readonly #unanswered: Question[] = [];
  readonly #began: number;
  #replayed = 0;
  /** Whether this run has done anything that the journal does not have. */
  #advanced = false;

  constructor(inv: RunInvocation, { place, lease, lines, texts }: OpenJournal, questions: Questions) {
    const { run } = inv;
    this.run = run;
    this.#inv = inv;
    this.#lines = lines;
    this.#questions = questions;
    this.#questionIds = new Set(entriesOf(lines, "question").map(({ id }) => id));
    this.#began = entriesOf(lines, "input")[0]?.began ?? Date.now();
    this.#past = readPast(lines);
    this.#ledger = new Ledger(run, lines, this.#past, inv.input.state?.notes);
    this.#replay = new Replay({
      way: this.#past.way,
      onPass: ({ line }) => this.#ledger.restoreThrough(line),
      onStuck: (expected, found) => this.#refuse(`its journal goes on at ${expected}, but it has come to ${found}`),
    });
    this.#journal = new JournalWriter({
      runId: run.runId,
      place,
      lease,
      earlier: texts,
      checkpoint: () => this.#ledger.checkpoint(),
      onFailure: (error) => run.abort(error),
    });
  }

  async drive(next: () => Promise<unknown>): Promise<unknown> {
    await this.#open();
    let output: unknown;
    try {
      output = await next();
      const { expected } = this.#replay;
      if (expected) throw this.#refuse(`it ended without coming to ${expected.path}, which is in its journal`);
    } catch (error) {
      await this.#close({ error });
      throw error;
    }
    await this.#close();
    return output;
  }

  observe(event: ExecutionEvent): void {
    this.#replay.observe(event);
  }

  async chat(inv: ChatInvocation, next: () => Promise<ChatTurn>): Promise<ChatTurn> {
    const { path } = inv;
    const outcome = await this.#recall(inv);
    if (outcome?.type === "reply") {
      const { usage: _spentThen, ...turn } = outcome.turn;
      return turn;
    }

    let started = false;
    inv.beforeExecute(async (final) => {
      await this.#start(final);
      started = true;
    });
    const turn = await next().catch((error) => this.#fail(inv, error, { fromProvider: started }));
    await this.#finish(inv, { type: "reply", path, turn });
    return turn;
  }

  async tool(inv: ToolInvocation, next: () => Promise<ToolOutput>): Promise<ToolOutput> {
    const { path, name } = inv;
    const tool = { name, args: digest(inv.args) };
    const outcome = await this.#recall(inv, tool);
    if (outcome?.type === "result") return reviveOutput(outcome.output);

    let output: ToolOutput = { content: OUTCOME_UNKNOWN, isError: true };
    let started = false;
    if (this.#past.unfinished.get(path) === false) inv.meta({ outcomeUnknown: true });
    else {
      inv.beforeExecute(async (final) => {
        const repeatable = isRepeatable(final.tool);
        const isRepeat = this.#ledger.takeRepeat(path);
        if (isRepeat) inv.meta({ repeated: true });
        else if (started) forgetInside(this.#past, path);
        // A repeat is in the journal already, and may have to run for the replay to get to the calls nested in it.
        if (!isRepeat || !repeatable) await this.#start(final, { tool, repeatable });
        if (!repeatable) this.#unrepeatable.set(path, name);
        started = true;
      });
      output = await next()
        .catch((error) => this.#fail(inv, error, { tool, running: started }))
        .finally(() => this.#unrepeatable.delete(path));
    }

    let saved = saveOutput(name, { ...output, data: undefined });
    try {
      saved = saveOutput(name, output);
    } finally {
      // The tool has run, and the journal must say so even if its data cannot be kept.
      await this.#finish(inv, { type: "result", path, tool, output: saved });
    }
    return output;
  }

  async approve(request: ApprovalRequest): Promise<Decision> {
    const asking = this.#ask(request);
    this.#asking.push(asking);
    const decision = await asking;
    if (decision !== undefined) return decision;

    // A pause stops the other calls of the batch. First let those put their questions, or start on their answers.
    await Promise.allSettled(this.#asking);
    await nextTurn();
    throw new RunPaused(request.run.runId, this.#unanswered);
  }

  async #ask({ path, name, args, reason, run }: ApprovalRequest): Promise<Decision | undefined> {
    const outer = ancestorsOf(path).find((above) => this.#unrepeatable.has(above));
    if (outer) {
      // An interrupt, as the guard would take any other error for a refusal, and the run would go on.
      throw new RunInterrupt(
        `"${name}" cannot wait for approval inside tool "${this.#unrepeatable.get(outer)}" (${outer}), which a resume may not run again. If it is safe to, give that tool annotations: { idempotent: true }.`,
      );
    }
    const id = questionId(run.runId, this.#began, path, name, args);
    try {
      if (this.#questionIds.has(id)) {
        const decision = await this.#questions.decision(id);
        if (decision !== undefined) return decision;
      } else await this.#journal.write({ type: "question", id });
      this.#questionIds.add(id);
      this.#unanswered.push(await this.#questions.ask({ id, runId: run.runId, name, args, reason }));
    } catch (error) {
      // A store that is down has not said no.
      run.abort(error);
      throw error;
    }
  }

  /** Gives the outcome that the journal has for this call, or nothing once the call may go ahead. */
  async #recall(inv: ChatInvocation | ToolInvocation, tool?: ToolIdentity): Promise<Outcome | undefined> {
    const { path } = inv;
    const outcome = this.#past.outcomes.get(path);
    const known = (outcome ?? this.#past.starts.get(path)?.[0])?.tool;
    if (known && (known.name !== tool?.name || known.args !== tool.args)) {
      const other = known.name === tool?.name ? "with other arguments" : `and not "${tool?.name}"`;
      throw this.#refuse(`at ${path} its journal has a call of "${known.name}" ${other}`);
    }
    this.#failures.callBegan();
    await this.#replay.pass(inv);

    if (!outcome) {
      // The replay cannot get to what is nested in a call without entering it.
      if (!this.#replay.leadsInto(path)) await this.#goLive(inv);
      else if (!this.#past.unfinished.get(path)) this.#ledger.restoreUsage();
    }
    if (!outcome || outcome.type === "refusal") return undefined;

    inv.meta({ replayed: true });
    this.#replayed++;
    if (outcome.type !== "failure") return outcome;
    const error = reviveError(outcome.error, outcome.fromProvider);
    this.#failures.add({ path, error, replayed: true });
    throw error;
  }

  async #goLive(inv: ChatInvocation | ToolInvocation): Promise<void> {
    await this.#replay.end(inv);
    this.#ledger.goLive();
    this.#advanced = true;
  }

  async #start(inv: ChatInvocation | ToolInvocation, more?: { tool: ToolIdentity; repeatable: boolean }) {
    await this.#goLive(inv);
    await this.#journal.write({ type: "start", path: inv.path, ...more });
    if (inv.signal.aborted) this.#journal.add({ type: "unstart", path: inv.path });
    inv.signal.throwIfAborted();
  }

  async #finish(inv: ChatInvocation | ToolInvocation, outcome: Outcome): Promise<void> {
    await this.#goLive(inv);
    await this.#journal.write(outcome);
  }

  /** A failure waits for the next write: if the run dies first, nothing rests on it, and it is tried again. */
  #fail(
    { path, ctx, run }: ChatInvocation | ToolInvocation,
    error: unknown,
    { tool, fromProvider = false, running }: { tool?: ToolIdentity; fromProvider?: boolean; running?: boolean },
  ): never {
    const isBudget = error instanceof BudgetExceededError;
    // Time is the one thing that a replay does not spend again.
    const nestedRunTimedOut = isBudget && error.limit === "maxDurationMs" && !run.signal.aborted;
    if (nestedRunTimedOut || !(ctx.signal.aborted || error instanceof RunInterrupt)) {
      this.#journal.add({
        type: "failure",
        path,
        tool,
        error: saveError(error),
        fromProvider: fromProvider && !isBudget,
      });
    } else if (isBudget && !running && !this.#past.unfinished.has(path)) {
      this.#journal.add({ type: "refusal", path, tool });
    } else throw error;
    this.#failures.add({ path, error, replayed: false });
    throw error;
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
    this.#replay.stop();
    if (this.#lines.length) this.#inv.meta({ resumed: true, replayedCalls: this.#replayed });
    try {
      await Promise.allSettled(this.#asking);
      await journal.settle();
      const paused = failed?.error instanceof RunPaused;
      // A run that did not get through its journal leaves it as it was, for the code that can.
      if (this.#replay.expected && !paused) return;
      if (!this.#replay.expected) this.#ledger.goLive();

      const retries = failed ? this.#failures.notSurvived(failed.error) : new Set<string>();
      for (const path of retries) journal.add({ type: "retry", path });
      const status = paused ? "paused" : failed ? "failed" : "done";
      if (this.#advanced || retries.size || status !== statusOf(this.#lines))
        await journal.write({ type: "end", status });
      if (!failed) await this.#questions.withdraw(this.#questionIds);
    } finally {
      journal.close();
    }
  }

  /** Aborts the run too, so that no tool or step in between can catch the error and go on. */
  #refuse(what: string): Error {
    const { run } = this;
    const error = new Error(
      `Run "${run.runId}" cannot be resumed: ${what}. The workflow has changed, or a step or hook is not repeatable. Resume it with the code that began it, or forget() it.`,
    );
    run.abort(error);
    return error;
  }
}
