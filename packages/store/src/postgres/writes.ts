import { createHash } from "node:crypto";
import type { Change } from "../store.js";
import { encode } from "../text.js";
import type { Statement } from "./client.js";
import { textArray } from "./text-array.js";

export const MAX_INTEGER = 2 ** 31 - 1;

/** A group gives up on a row that somebody keeps locked. Its writes then go one by one, and only one of them waits. */
const LOCK_TIMEOUT = " FROM set_config('lock_timeout', '250ms', true)";

const ARGUMENTS = 7;

/** A change whose texts are fit for Postgres. */
export interface Write extends Pick<Change, "expect" | "version" | "keep" | "head" | "sync"> {
  key: string;
  lines: string[];
  listings: string | undefined;
  size: number;
}

export function toWrite(key: string, { expect, version, keep, append = [], head, listings, sync }: Change): Write {
  return {
    key,
    expect,
    version,
    keep,
    lines: append.map(encode),
    head: head && encode(head),
    listings: listings && JSON.stringify(listings),
    sync,
    size: append.reduce((size, line) => size + line.length, head?.length ?? 0),
  };
}

const prepared = (text: string) => ({
  text,
  name: `thena_${createHash("sha256").update(text).digest("hex").slice(0, 24)}`,
});

/** Makes the statements that call `writeFunction` for each of some writes. Their `outcomes` has a "t" or an "f" for each. */
export function writeStatements(writeFunction: string) {
  const bySize: { text: string; name: string }[] = [];

  function make(size: number) {
    const call = (_: unknown, at: number) =>
      `${writeFunction}(${Array.from({ length: ARGUMENTS }, (_, n) => `$${2 + at * ARGUMENTS + n}`)},$1)`;
    return prepared(`SELECT concat(${Array.from({ length: size }, call)}) AS outcomes${size > 1 ? LOCK_TIMEOUT : ""}`);
  }

  return (writes: Write[]): Statement => {
    const { text, name } = bySize[writes.length] ?? make(writes.length);
    bySize[writes.length] ??= { text, name };
    // The writes share one commit, which is synced if any of them needs that.
    const values: unknown[] = [writes.some((write) => write.sync !== false)];
    for (const { key, expect, version, keep = MAX_INTEGER, lines, head, listings } of writes) {
      values.push(key, expect, version, `${Math.min(keep, MAX_INTEGER)}`, textArray(lines), head, listings);
    }
    return { text, values, name };
  };
}

/**
 * Most writes come alone, add one line and set the head. Makes a statement for such a write that needs neither the
 * function nor a row in reply. It inserts one row if the log has the version that the write expects.
 */
export function appendStatements(logs: string, lines: string) {
  const { text, name } = prepared(`WITH log AS (
    UPDATE ${logs} SET length = length + 1, version = $3, head = coalesce($4, head)
    WHERE key = $1 AND version = $2 RETURNING id, length
  ) INSERT INTO ${lines} SELECT id, length - 1, $5 FROM log`);

  return (writes: Write[]): Statement | undefined => {
    const { key, expect, version, keep, lines, head, listings, sync } = writes[0] as Write;
    const isAppend = expect && lines.length === 1 && keep === undefined && !listings && sync !== false;
    if (!isAppend || writes.length > 1) return undefined;
    return { text, values: [key, expect, version, head, lines[0]], name, isShortcut: true };
  };
}
