// A snapshot is a file of sorted entries that never changes, so a binary search finds a page in it.
import type { Range } from "../entries.js";
import type { Reader } from "./reader.js";

/** Ends each entry. UTF-8 never has this byte. */
const END = 0xff;

export const toSnapshot = (entries: string[]) =>
  Buffer.from(entries.map((entry) => entry + String.fromCharCode(END)).join(""), "latin1");

export function* entriesIn(snapshot: Reader, { low, high, reverse }: Range): Generator<string> {
  let [start, end] = [find(snapshot, low), find(snapshot, high)];
  while (start < end) {
    const at = reverse ? snapshot.previous(END, end - 1) + 1 : start;
    const entry = entryAt(snapshot, at);
    if (reverse) end = at;
    else start += entry.length + 1;
    yield entry;
  }
}

const entryAt = (snapshot: Reader, start: number) =>
  snapshot.slice(start, snapshot.next(END, start)).toString("latin1");

/** The position of the first entry that is not below `bound`. */
function find(snapshot: Reader, bound: string): number {
  let [low, high] = [0, snapshot.size];
  while (low < high) {
    const start = snapshot.previous(END, Math.floor((low + high) / 2)) + 1;
    const entry = entryAt(snapshot, start);
    if (entry < bound) low = start + entry.length + 1;
    else high = start;
  }
  return Math.min(low, snapshot.size);
}
