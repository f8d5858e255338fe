import type { ChatTurn, RunContext, RunUsage } from "@thenajs/core";
import type { Checkpoint, Line } from "../journal/entries.js";
import { applyChange, changesBetween } from "../journal/notes.js";
import type { Past } from "./past.js";

const AMOUNTS = ["chatCalls", "toolCalls", "tokens", "costUsd", "elapsedMs"] as const;

type Charge = [path: string, amounts: Partial<RunUsage>];

export const spentOn = ({ usage = {} }: ChatTurn) => ({
  tokens: (usage.promptTokens ?? 0) + (usage.completionTokens ?? 0),
  costUsd: usage.costUsd ?? 0,
});

/**
 * Carries usage and notes from one run of an id to the next. They come back line by line as the journal is
 * replayed, so that a step that runs again reads what it read the first time.
 */
export class Ledger {
  readonly #run: RunContext;
  readonly #lines: Line[];
  /** What each line's calls spent, by path, for the own budgets of nested runs. */
  readonly #charges: Charge[][];
  readonly #ceilings: RunUsage[];
  /** Tools that will run again. Each has been counted, and core is about to count it once more. */
  readonly #repeats = new Set<string>();
  /** The notes as the journal has them. */
  #notes: Record<string, unknown>;
  #usageLine = 0;
  #notesLine = 0;
  #live = false;

  constructor(run: RunContext, lines: Line[], past: Past, firstNotes: object = {}) {
    this.#run = run;
    this.#lines = lines;
    this.#notes = JSON.parse(JSON.stringify(firstNotes));
    this.#charges = lines.map(() => []);
    for (const [path, attempts] of past.starts) {
      if (past.unfinished.get(path)) this.#repeats.add(path);
      for (const { line, tool } of attempts.slice(this.#repeats.has(path) ? 1 : 0)) {
        this.#charges[line]?.push([path, tool ? { toolCalls: 1 } : { chatCalls: 1 }]);
      }
      const outcome = past.outcomes.get(path);
      if (outcome?.type === "reply") this.#charges[outcome.line]?.push([path, spentOn(outcome.turn)]);
    }
    const total = lines.findLast((line) => line.usage)?.usage;
    this.#ceilings = total ? ceilingsOf(total, this.#charges) : [];
  }

  /** True once for a tool that runs again: its first attempt takes the place of the one that was cut off. */
  takeRepeat(path: string): boolean {
    return this.#repeats.delete(path);
  }

  restoreThrough(last: number): void {
    this.restoreUsage(last);
    const touched = new Set<string>();
    for (; this.#notesLine <= last; this.#notesLine++) {
      for (const change of this.#lines[this.#notesLine]?.notes ?? []) {
        applyChange(this.#notes, change);
        touched.add(change[0][0] as string);
      }
    }
    for (const name of touched) applyChange(this.#run.notes, [[name], structuredClone(this.#notes[name])]);
  }

  restoreUsage(last = this.#lines.length - 1): void {
    for (; this.#usageLine <= last; this.#usageLine++) {
      for (const [path, amounts] of this.#charges[this.#usageLine] ?? []) this.#run.spend(amounts, path);
      const { usage } = this.#lines[this.#usageLine] as Line;
      const ceiling = this.#ceilings[this.#usageLine];
      if (!usage || !ceiling) continue;

      // The rest belongs to no one call: time, discarded attempts, what a layer spent itself.
      const most = { ...ceiling, toolCalls: ceiling.toolCalls - this.#repeats.size };
      const rest = { ...this.#run.usage() };
      for (const name of AMOUNTS) rest[name] = Math.max(0, Math.min(usage[name], most[name]) - rest[name]);
      this.#run.spend(rest);
    }
  }

  get isLive(): boolean {
    return this.#live;
  }

  /** From here on the run is ahead of its journal. */
  goLive(): void {
    if (!this.#live) this.restoreThrough(this.#lines.length - 1);
    this.#live = true;
  }

  /** However far the run got, it ends with all that its id has spent and noted. */
  close(): void {
    this.goLive();
    this.#run.spend({ toolCalls: this.#repeats.size });
    this.#repeats.clear();
  }

  checkpoint(): Checkpoint {
    if (!this.#live) return {};
    const { chatCalls, toolCalls, tokens, costUsd, elapsedMs } = this.#run.usage();
    const usage = {
      chatCalls,
      toolCalls: toolCalls + this.#repeats.size,
      tokens,
      costUsd,
      elapsedMs: Math.round(elapsedMs),
    };
    const now = JSON.parse(JSON.stringify(this.#run.notes));
    const notes = changesBetween(this.#notes, now);
    this.#notes = now;
    return notes.length ? { usage, notes } : { usage };
  }
}

/**
 * The most that may be back after each line: the total, less what the later lines charge. A line's own usage can be
 * more, as it counts calls that were then given back or will run again.
 */
function ceilingsOf(total: RunUsage, charges: Charge[][]): RunUsage[] {
  const left = { ...total };
  const backwards = charges.toReversed().map((ofLine) => {
    const ceiling = { ...left };
    for (const [, amounts] of ofLine) for (const name of AMOUNTS) left[name] -= amounts[name] ?? 0;
    return ceiling;
  });
  return backwards.reverse();
}
