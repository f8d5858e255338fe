import { createHash } from "node:crypto";
import type { Change } from "../store.js";
import { encode } from "../text.js";
import { textArray } from "./text-array.js";

export const MAX_INTEGER = 2 ** 31 - 1;

/** A group gives up on a row that somebody keeps locked. Its writes then go one by one, and only one of them waits. */
const LOCK_TIMEOUT = " FROM set_config('lock_timeout', '250ms', true)";

const ARGUMENTS = 7;

export interface Write {
  key: string;
  size: number;
  isSynced: boolean;
  /** The first `ARGUMENTS` of the SQL function. */
  values: unknown[];
}

export function toWrite(key: string, { expect, version, keep, append = [], head, listings, sync }: Change): Write {
  const lines = textArray(append.map(encode));
  const kept = `${Math.min(keep ?? MAX_INTEGER, MAX_INTEGER)}`;
  const values = [key, expect, version, kept, lines, head && encode(head), listings && JSON.stringify(listings)];
  return { key, size: lines.length + (head?.length ?? 0), isSynced: sync !== false, values };
}

/** Makes the statements that call `writeFunction` for each of some writes. Their `outcomes` has a "t" or an "f" for each. */
export function writeStatements(writeFunction: string) {
  const bySize: { text: string; name: string }[] = [];

  function make(size: number) {
    const call = (_: unknown, at: number) =>
      `${writeFunction}(${Array.from({ length: ARGUMENTS }, (_, n) => `$${2 + at * ARGUMENTS + n}`)},$1)`;
    const text = `SELECT concat(${Array.from({ length: size }, call)}) AS outcomes${size > 1 ? LOCK_TIMEOUT : ""}`;
    return { text, name: `thena_${createHash("sha256").update(text).digest("hex").slice(0, 24)}` };
  }

  return (writes: Write[]): [text: string, values: unknown[], name: string] => {
    const { text, name } = bySize[writes.length] ?? make(writes.length);
    bySize[writes.length] ??= { text, name };
    // The writes share one commit, which is synced if any of them needs that.
    const values: unknown[] = [writes.some((write) => write.isSynced)];
    for (const write of writes) values.push(...write.values);
    return [text, values, name];
  };
}
