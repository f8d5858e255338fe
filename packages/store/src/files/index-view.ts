import { Entries, type Range } from "../entries.js";
import type { Reader } from "./reader.js";
import { entriesIn } from "./snapshot.js";

export const ADD = "+";
export const DROP = "-";

/** What the lines of the index have changed since its snapshot. */
export class IndexView {
  /** Names the index's file and its snapshot. The view is of no use once either is replaced. */
  readonly basis: string;
  /** The number of the first line that the view has not taken in. */
  next: number;
  readonly #added = new Entries();
  readonly #changed = new Set<string>();

  constructor(basis: string, from: number) {
    this.basis = basis;
    this.next = from;
  }

  takeIn(lines: string[]): void {
    this.next += lines.length;
    for (const line of lines) {
      const entry = line.slice(1);
      // An entry that is added hides its twin in the snapshot, so that it is not seen twice.
      this.#changed.add(entry);
      if (line.startsWith(ADD)) this.#added.add(entry);
      else this.#added.delete(entry);
    }
  }

  take(snapshot: Reader | undefined, range: Range, limit: number): string[] {
    const entries = this.#added.take(range, limit);
    let wanted = limit;
    for (const entry of snapshot ? entriesIn(snapshot, range) : []) {
      if (this.#changed.has(entry)) continue;
      entries.push(entry);
      if (--wanted === 0) break;
    }
    entries.sort();
    return (range.reverse ? entries.reverse() : entries).slice(0, limit);
  }
}

/** What is left of a range after a page that ended with `last`. */
export const rest = (range: Range, last: string): Range =>
  range.reverse ? { ...range, high: last } : { ...range, low: `${last}\0` };
