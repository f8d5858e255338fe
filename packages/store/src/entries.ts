import type { Page } from "./store.js";
import { fromBytes, toBytes } from "./text.js";

/** A log's place in a listing, as a string that sorts by each part in turn. No part holds a NUL. */
export const toEntry = (...parts: string[]) => toBytes(parts.join("\0"));

export const fromEntry = (entry: string) => fromBytes(entry).split("\0");

/** The entries from `low` up to, but not including, `high`. */
export interface Range {
  low: string;
  high: string;
  reverse: boolean;
}

export function rangeOf(listing: string, { after, before, reverse = false }: Page): Range {
  return {
    low: toEntry(listing, after === undefined ? "" : `${after}\x01`),
    high: before === undefined ? toEntry(`${listing}\x01`) : toEntry(listing, before),
    reverse,
  };
}

/** A sorted set in memory. */
export class Entries {
  readonly #sorted: string[] = [];

  add(entry: string): void {
    const at = this.#find(entry);
    if (this.#sorted[at] !== entry) this.#sorted.splice(at, 0, entry);
  }

  delete(entry: string): void {
    const at = this.#find(entry);
    if (this.#sorted[at] === entry) this.#sorted.splice(at, 1);
  }

  take({ low, high, reverse }: Range, limit: number): string[] {
    const [start, end] = [this.#find(low), this.#find(high)];
    return reverse
      ? this.#sorted.slice(Math.max(start, end - limit), end).reverse()
      : this.#sorted.slice(start, Math.min(end, start + limit));
  }

  /** The position of the first entry that is not below `entry`. */
  #find(entry: string): number {
    let [low, high] = [0, this.#sorted.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#sorted[middle] as string) < entry) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
