import type { Change } from "../store.js";
import { encode } from "../text.js";
import { textArray } from "./text-array.js";

export const MAX_INTEGER = 2 ** 31 - 1;

/** A group gives up on a row that somebody keeps locked. Its writes then go one by one, and only one of them waits. */
const LOCK_TIMEOUT = " FROM set_config('lock_timeout', '250ms', true)";

export interface Write {
  key: string;
  size: number;
  isSynced: boolean;
  /** The arguments of the SQL function, but for the last. */
  values: unknown[];
}

export function toWrite(key: string, { expect, version, keep, append = [], head, listings, sync }: Change): Write {
  const lines = textArray(append.map(encode));
  const kept = `${Math.min(keep ?? MAX_INTEGER, MAX_INTEGER)}`;
  const values = [key, expect, version, kept, lines, head && encode(head), listings && JSON.stringify(listings)];
  return { key, size: lines.length + (head?.length ?? 0), isSynced: sync !== false, values };
}

/** One statement that calls the function `name` for each write. Its column `outcomes` has a "t" or an "f" for each. */
export function statementFor(name: string, writes: Write[]): [text: string, values: unknown[]] {
  // The writes share one commit, which is synced if any of them needs that.
  const isSynced = writes.some((write) => write.isSynced);
  const values: unknown[] = [];
  const calls = writes.map(
    (write) => `${name}(${write.values.map((value) => `$${values.push(value)}`).join()},${isSynced})`,
  );
  return [`SELECT concat(${calls.join()}) AS outcomes${writes.length > 1 ? LOCK_TIMEOUT : ""}`, values];
}
