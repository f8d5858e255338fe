// A log's file is a series of records, one for each write. A record is one line of text, with a tab before each field:
//
//   <tab>"first line"<tab>"second line"<tab><checksum>{"at":0,"previous":0,...,"state":{...}}<newline>
//
// The last field, the commit, holds the whole state of the log, so the end of the file is enough to read its head.
//
// Writers take no lock, so one that is killed or frozen blocks nobody. A commit names the size that its writer saw, and
// counts only if its record begins exactly there. The system puts appends in order, so of several rivals one wins, and
// readers skip the others. A torn record has no newline, and becomes an unread prefix of the next line.
import { DamagedLog } from "../damaged.js";
import type { Reader } from "./reader.js";
import { sha256 } from "./sha256.js";

const TAB = 9;
const NEWLINE = 10;
const SUM_LENGTH = 8;

/** Ends a file for good. A draft takes the file's place, unless the log is removed. */
export interface Seal {
  id: string;
  hasDraft: boolean;
}

export interface Commit<State> {
  /** The file's id. */
  file: string;
  /** Where the record must begin. */
  at: number;
  /** Where the last record that counts before this one ends, or 0. */
  previous: number;
  /** The size and the checksum of the record's lines. */
  bytes: number;
  sum: string;
  /** Absent in a seal. */
  state?: State;
  seal?: Seal;
}

export interface Found<State> extends Commit<State> {
  /** Where the record really begins and ends. */
  start: number;
  end: number;
}

const sumOf = (data: Buffer | string) => sha256(data).slice(0, SUM_LENGTH);

export function toRecord<State>(lines: string[], commit: Omit<Commit<State>, "bytes" | "sum">): Buffer {
  const each = lines.map((line) => Buffer.from(`\t${JSON.stringify(line)}`));
  const fields = each.length === 1 ? (each[0] as Buffer) : Buffer.concat(each);
  const json = JSON.stringify({ bytes: fields.length, sum: sumOf(fields), ...commit });
  return Buffer.concat([fields, Buffer.from(`\t${sumOf(json)}${json}\n`)]);
}

export class Records<State> {
  readonly #reader: Reader;
  readonly #path: string;

  constructor(reader: Reader, path: string) {
    this.#reader = reader;
    this.#path = path;
  }

  /** The last record that counts. */
  last(): Found<State> | undefined {
    let seenByLosers = 0;
    for (let end = this.#lineEndBefore(this.#reader.size); end > 0; ) {
      const record = this.#endingAt(end);
      if (record.start === record.at && end >= seenByLosers) return record;
      // An edit that shifts the file makes the later records look like losers. But a real loser is whole, begins later
      // than it meant to, and follows a record that counts.
      if (record.start <= record.at) throw this.damagedAt(record.start);
      this.#linesOf(record);
      seenByLosers = Math.max(seenByLosers, record.previous);
      end = this.#lineEndBefore(record.start);
    }
    if (seenByLosers) throw this.damagedAt(0);
  }

  /** The last `count` lines, up to the record `last`. */
  lines(last: Found<State>, count: number): string[] {
    const groups: string[][] = [];
    let missing = count;
    for (let record = last; ; record = this.#endingAt(record.previous)) {
      const lines = this.#linesOf(record).slice(-missing);
      groups.push(lines);
      missing -= lines.length;
      if (missing === 0) break;
    }
    return groups.reverse().flat();
  }

  #lineEndBefore(position: number): number {
    return this.#reader.previous(NEWLINE, position) + 1;
  }

  #endingAt(end: number): Found<State> {
    const tab = this.#reader.previous(TAB, end);
    const text = this.#reader.slice(tab + 1, Math.max(end - 1, 0)).toString();
    const json = text.slice(SUM_LENGTH);
    if (sumOf(json) !== text.slice(0, SUM_LENGTH)) throw this.damagedAt(end - 1);
    const commit: Commit<State> = JSON.parse(json);
    return { start: tab - commit.bytes, end, ...commit };
  }

  #linesOf({ start, end, bytes, sum }: Found<State>): string[] {
    const fields = this.#reader.slice(Math.max(start, 0), start + bytes);
    if (sumOf(fields) !== sum) throw this.damagedAt(end - 1);
    const lines: string[] = [];
    for (let tab = 0; tab < bytes; ) {
      const next = fields.indexOf(TAB, tab + 1);
      const stop = next < 0 ? bytes : next;
      lines.push(JSON.parse(fields.toString("utf8", tab + 1, stop)));
      tab = stop;
    }
    return lines;
  }

  damagedAt(position: number): DamagedLog {
    let line = 1;
    for (let at = this.#reader.next(NEWLINE, 0); at < position; at = this.#reader.next(NEWLINE, at + 1)) line++;
    return new DamagedLog(this.#path, line);
  }
}
