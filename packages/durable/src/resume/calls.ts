import {
  BudgetExceededError,
  type ChatInvocation,
  type ChatTurn,
  RunInterrupt,
  type Tool,
  type ToolInvocation,
  type ToolOutput,
} from "@thenajs/core";
import { refuseResume } from "../errors.js";
import type { Outcome, ToolIdentity } from "../journal/entries.js";
import { digest, reviveError, reviveOutput, saveError, saveOutput } from "../journal/values.js";
import type { JournalWriter } from "../journal/writer.js";
import { Failures } from "./failures.js";
import type { Ledger } from "./ledger.js";
import { forgetInside, type Past } from "./past.js";
import type { Replay } from "./replay.js";

type Call = ChatInvocation | ToolInvocation;

const OUTCOME_UNKNOWN =
  "Outcome unknown: this call was interrupted, and may or may not have taken effect. Check before you repeat it.";

const isRepeatable = ({ annotations }: Tool) => Boolean(annotations?.readOnly || annotations?.idempotent);

/** The two layers of one run. Each answers a call from the journal, or lets it through and writes it down. */
export class Calls {
  readonly failures = new Failures();
  /** The names of the running tools that could not be resumed, by path. */
  readonly unrepeatable = new Map<string, string>();
  replayed = 0;
  readonly #past: Past;
  readonly #ledger: Ledger;
  readonly #replay: Replay;
  readonly #journal: JournalWriter;

  constructor(past: Past, ledger: Ledger, replay: Replay, journal: JournalWriter) {
    this.#past = past;
    this.#ledger = ledger;
    this.#replay = replay;
    this.#journal = journal;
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
        if (!repeatable) this.unrepeatable.set(path, name);
        started = true;
      });
      output = await next()
        .catch((error) => this.#fail(inv, error, { tool, running: started }))
        .finally(() => this.unrepeatable.delete(path));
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

  /** Gives the outcome that the journal has for this call, or nothing once the call may go ahead. */
  async #recall(inv: Call, tool?: ToolIdentity): Promise<Outcome | undefined> {
    const { path } = inv;
    const outcome = this.#past.outcomes.get(path);
    const known = (outcome ?? this.#past.starts.get(path)?.[0])?.tool;
    if (known && (known.name !== tool?.name || known.args !== tool.args)) {
      const other = known.name === tool?.name ? "with other arguments" : `and not "${tool?.name}"`;
      throw refuseResume(inv.run, `at ${path} its journal has a call of "${known.name}" ${other}`);
    }
    this.failures.callBegan();
    await this.#replay.pass(inv);

    if (!outcome) {
      // The replay cannot get to what is nested in a call without entering it.
      if (!this.#replay.leadsInto(path)) await this.#goLive(inv);
      else if (!this.#past.unfinished.get(path)) this.#ledger.restoreUsage();
    }
    if (!outcome || outcome.type === "refusal") return undefined;

    inv.meta({ replayed: true });
    this.replayed++;
    if (outcome.type !== "failure") return outcome;
    const error = reviveError(outcome.error, outcome.fromProvider);
    this.failures.add({ path, error, replayed: true });
    throw error;
  }

  async #goLive(inv: Call): Promise<void> {
    await this.#replay.end(inv);
    this.#ledger.goLive();
  }

  async #start(inv: Call, more?: { tool: ToolIdentity; repeatable: boolean }) {
    await this.#goLive(inv);
    await this.#journal.write({ type: "start", path: inv.path, ...more });
    if (inv.signal.aborted) this.#journal.add({ type: "unstart", path: inv.path });
    inv.signal.throwIfAborted();
  }

  async #finish(inv: Call, outcome: Outcome): Promise<void> {
    await this.#goLive(inv);
    await this.#journal.write(outcome);
  }

  /** A failure waits for the next write: if the run dies first, nothing rests on it, and it is tried again. */
  #fail(
    { path, ctx, run }: Call,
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
    this.failures.add({ path, error, replayed: false });
    throw error;
  }
}
