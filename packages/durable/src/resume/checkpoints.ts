import type { RunContext, RunUsage } from "@thenajs/core";
import type { Checkpoint, Line } from "../journal/entries.js";
import { applyChange, changesBetween } from "../journal/notes.js";
import { spentOn } from "../journal/values.js";
import type { JournalIndex } from "./journal-index.js";

const AMOUNTS = ["chatCalls", "toolCalls", "tokens", "costUsd", "elapsedMs"] as const;

/** What one call spent, and the path of that call. */
type Charge = [path: string, amounts: Partial<RunUsage>];

/**
 * Saves a run's usage and notes with each journal line, and restores them on a resume. They are restored line by line
 * as the replay advances, so that a step that runs again reads the values that it read the first time.
 */
export class Checkpoints {
  isRestored = false;
  /** The charges of each line. They are spent by path, so that a nested run's own budget counts them too. */
  readonly #charges: Charge[][];
  /** For each line, the most usage that may be restored up to it. See `ceilingsOf`. */
  readonly #ceilings: RunUsage[];
  /**
   * The paths of the unfinished tools that will run again. The journal has counted each of them, and core will count
   * each again when it executes. So they are left out of the restored usage, and added to the saved usage.
   */
  readonly #repeats = new Set<string>();
  /** The notes as of the last line that was restored or written. A new line stores only the changes to these. */
  #notes: Record<string, unknown>;
  /** The next line whose usage is to be restored. It can be ahead of `#notesLine`. */
  #usageLine = 0;
  #notesLine = 0;

  constructor(
    private readonly run: RunContext,
    private readonly lines: Line[],
    index: JournalIndex,
    firstNotes: object = {},
  ) {
    this.#notes = JSON.parse(JSON.stringify(firstNotes));
    this.#charges = lines.map(() => []);
    for (const [path, attempts] of index.starts) {
      if (index.unfinished.get(path)) this.#repeats.add(path);
      for (const { line, tool } of attempts.slice(this.#repeats.has(path) ? 1 : 0)) {
        this.#charges[line]?.push([path, tool ? { toolCalls: 1 } : { chatCalls: 1 }]);
      }
      const outcome = index.outcomes.get(path);
      if (outcome?.type === "reply") this.#charges[outcome.line]?.push([path, spentOn(outcome.turn)]);
    }
    const total = lines.findLast((line) => line.usage)?.usage;
    this.#ceilings = total ? ceilingsOf(total, this.#charges) : [];
  }

  /** True for the first attempt of a tool that runs again. That attempt replaces the unfinished one in the count. */
  takeRepeat(path: string): boolean {
    return this.#repeats.delete(path);
  }

  /** Restores the usage and notes up to and including the line `last`. */
  restoreThrough(last: number): void {
    this.restoreUsage(last);
    const touched = new Set<string>();
    for (; this.#notesLine <= last; this.#notesLine++) {
      for (const change of this.lines[this.#notesLine]?.notes ?? []) {
        applyChange(this.#notes, change);
        touched.add(change[0][0] as string);
      }
    }
    for (const name of touched) applyChange(this.run.notes, [[name], structuredClone(this.#notes[name])]);
  }

  restoreUsage(last = this.lines.length - 1): void {
    for (; this.#usageLine <= last; this.#usageLine++) {
      for (const [path, amounts] of this.#charges[this.#usageLine] ?? []) this.run.spend(amounts, path);
      const usage = this.lines[this.#usageLine]?.usage;
      const ceiling = this.#ceilings[this.#usageLine];
      if (!usage || !ceiling) continue;

      // Restore the usage that no call accounts for: time, discarded attempts, and what a layer spent itself.
      const most = { ...ceiling, toolCalls: ceiling.toolCalls - this.#repeats.size };
      const rest = { ...this.run.usage() };
      for (const name of AMOUNTS) rest[name] = Math.max(0, Math.min(usage[name], most[name]) - rest[name]);
      this.run.spend(rest);
    }
  }

  /** Restores all that is left. From here on, new lines carry checkpoints. */
  restoreAll(): void {
    if (!this.isRestored) this.restoreThrough(this.lines.length - 1);
    this.isRestored = true;
  }

  /** Makes the run end with the full usage and notes of its journal, even if it stopped during the replay. */
  close(): void {
    this.restoreAll();
    this.run.spend({ toolCalls: this.#repeats.size });
    this.#repeats.clear();
  }

  /** What to store with the next line. Empty during the replay, when usage and notes are only partly restored. */
  checkpoint(): Checkpoint {
    if (!this.isRestored) return {};
    const used = this.run.usage();
    const usage = { ...used, toolCalls: used.toolCalls + this.#repeats.size, elapsedMs: Math.round(used.elapsedMs) };
    const now = JSON.parse(JSON.stringify(this.run.notes));
    const notes = changesBetween(this.#notes, now);
    this.#notes = now;
    return notes.length ? { usage, notes } : { usage };
  }
}

/**
 * The most usage that may be restored after each line: the final total, less the charges of the later lines. A line's
 * own `usage` can be higher, since it counts calls that were later refunded or will run again. Restoring that figure
 * would count those calls twice.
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
