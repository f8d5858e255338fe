// Formats 1 and 2. Each line is one JSON object. Its first field is a checksum of the rest of the line and of the
// previous line's checksum, and the first line also holds the version.
import { createHash } from "node:crypto";
import type { Entry, Identity, Line } from "../../journal/entries.js";
import type { Question } from "../../journal/questions.js";
import { Unreadable } from "./old-store.js";

export const NEWEST_OLD_VERSION = 2;

/** What 6b0c833 wrote to tie a question to the call at the path `at`. 69bfd14 wrote only the question's id. */
export interface OldAsked extends Identity {
  type: "asked";
  at: string;
  question: Pick<Question, "id" | "name" | "args" | "reason">;
}

export interface OldLine extends Omit<Line, "entries"> {
  entries: (Exclude<Entry, { type: "question" }> | { type: "question"; id: string } | OldAsked)[];
}

const OPENING = '{"sum":"';
const SUM_LENGTH = 12;
const BODY_START = OPENING.length + SUM_LENGTH + '",'.length;

function isIntact(row: string, previous: string): boolean {
  const body = row.slice(BODY_START);
  const hash = createHash("sha256").update(previous.slice(OPENING.length, OPENING.length + SUM_LENGTH));
  return row === `${OPENING}${hash.update(body).digest("hex").slice(0, SUM_LENGTH)}",${body}`;
}

/** Drops a last line that a crash cut short. Throws on any other damage. */
export function parseJournal(text: string, place: string): OldLine[] {
  // `trim` also takes off a BOM and a carriage return.
  const rows = text.split("\n").map((row) => row.trim());
  const intact: string[] = [];
  for (const [index, row] of rows.entries()) {
    if (!row) continue;
    const previous = intact.at(-1) ?? "";
    const version = previous ? 0 : Number(/"version":\s*(\d+)/.exec(row)?.[1]);
    if (version > NEWEST_OLD_VERSION) {
      throw new Unreadable(
        `The journal in ${place} has format ${version}, and this @thenajs/durable imports up to ${NEWEST_OLD_VERSION}. Upgrade it.`,
      );
    }
    if (isIntact(row, previous)) intact.push(row);
    else if (index < rows.length - 1 || !(previous || OPENING.startsWith(row.slice(0, OPENING.length)))) {
      throw new Unreadable(
        `The journal in ${place} is damaged at line ${index + 1}, and was left as it is. Restore it from a backup, or forget() the run to start it afresh.`,
      );
    }
  }
  return intact.map((row) => {
    const { at, usage, notes, entries } = JSON.parse(row);
    return { at, usage, notes, entries };
  });
}

/** Finds the ids without parsing, so it works on a damaged journal, and on the lines that an import has written. */
export function questionIdsIn(text: string): string[] {
  const found = text.matchAll(/(?:\{"type":"question",|"question":\{)"id":"((?:result-)?[\da-f]{32})"/g);
  return [...new Set(Array.from(found, ([, id]) => id as string))];
}
