import { createHash } from "node:crypto";
import type { Checkpoint, Line } from "./entries.js";

/** The format of the journals, questions, answers, jobs and cassettes that this package writes. */
export const VERSION = 2;

// Each line is one JSON object. Its first field is a checksum of the rest of the line and of the previous line's
// checksum. This chain detects a changed character, and also a lost, repeated or moved line. The first line also holds
// the format version.
const OPENING = '{"sum":"';
const SUM_LENGTH = 12;
const BODY_START = OPENING.length + SUM_LENGTH + '",'.length;

const sumOf = (line: string) => line.slice(OPENING.length, OPENING.length + SUM_LENGTH);

function withChecksum(body: string, previous: string): string {
  const sum = createHash("sha256").update(sumOf(previous)).update(body).digest("hex").slice(0, SUM_LENGTH);
  return `${OPENING}${sum}",${body}`;
}

/** Each of `entries` is already JSON text. `previous` is the text of the previous line, or empty for the first line. */
export function formatLine(entries: string[], checkpoint: Checkpoint, previous: string): string {
  const head = JSON.stringify({ version: previous ? undefined : VERSION, at: Date.now(), ...checkpoint });
  return withChecksum(`${head.slice(1, -1)},"entries":[${entries.join(",")}]}`, previous);
}

const versionOf = (firstLine: string) => Number(/"version":\s*(\d+)/.exec(firstLine)?.[1] ?? 0);

export function checkVersion(what: string, version: unknown): void {
  if (typeof version !== "number" || version <= VERSION) return;
  throw new Error(`${what} has format ${version}, and this @thenajs/durable reads up to ${VERSION}. Upgrade it.`);
}

/**
 * Returns the valid lines, parsed and as text. Drops a last line that a crash cut short. Throws on any other damage.
 */
export function parseJournal(text: string, place: string): { lines: Line[]; texts: string[] } {
  const rows = text.split("\n").map((row) => row.trim());
  const texts: string[] = [];
  for (const [index, row] of rows.entries()) {
    if (!row) continue;
    const previous = texts.at(-1) ?? "";
    if (!previous) checkVersion(`The journal in ${place}`, versionOf(row));
    if (withChecksum(row.slice(BODY_START), previous) === row) texts.push(row);
    else if (index < rows.length - 1 || !(previous || OPENING.startsWith(row.slice(0, OPENING.length)))) {
      throw new Error(
        `The journal in ${place} is damaged at line ${index + 1}, and was left as it is. Restore it from a backup, or forget() the run to start it afresh.`,
      );
    }
  }
  return { lines: texts.map((row) => JSON.parse(row)), texts };
}
