import { randomUUID } from "node:crypto";
import type { Change } from "@thenajs/store";
import type { Checkpoint, Entry, Line } from "../journal/entries.js";
import { after, NOT_BEGUN, type Standing } from "../journal/standing.js";
import type { GuardedStore } from "./guarded.js";
import { type Custody, damaged, headOf, keyOf, listingsOf, NO_HEAD, parseHead } from "./head.js";

/** A resume holds the whole journal in memory. */
const MAX_JOURNAL_CHARS = 500 * 2 ** 20;

const frozen = new WeakMap<Entry, string>();

/** Takes the JSON of an entry that waits for a later write, because the caller may go on to change the entry's parts. */
export function freeze(entry: Entry): Entry {
  frozen.set(entry, JSON.stringify(entry));
  return entry;
}

/** One write. */
export interface Draft {
  entries?: Entry[] | undefined;
  checkpoint?: Checkpoint | undefined;
  /** The fields of the custody that change. */
  custody?: Custody | undefined;
  sync?: false | undefined;
}

/**
 * One run's log, as this process last saw it. The holder of the lease and every other writer change it in the same
 * way: by compare-and-set, and by reading the new lines whenever somebody else was first.
 */
export class RunLog {
  lines: Line[] = [];
  standing: Standing = NOT_BEGUN;
  head = NO_HEAD;
  /** Undefined if there is no such log. */
  version: string | undefined;
  /** True once lines that were seen here have gone, as after `forget()` or a failover. */
  hasShrunk = false;
  /** The JSON of the log's listings, if the last write was made here. Most writes leave them as they are. */
  #listed: string | undefined;
  #chars = 0;
  #lastLine: string | undefined;

  constructor(
    public store: GuardedStore,
    readonly runId: string,
    private readonly onWritten: (log: RunLog) => void,
  ) {}

  /** Takes in what others have written. Resolves to the text of the new lines. */
  async read(): Promise<string[]> {
    // Read the last known line again, to notice a log that has lost lines and gained others.
    const overlap = this.lines.length ? 1 : 0;
    const log = await this.store.read(keyOf(this.runId), this.lines.length - overlap);
    if (overlap && log?.lines[0] !== this.#lastLine) {
      Object.assign(this, { lines: [], standing: NOT_BEGUN, hasShrunk: true });
      this.#chars = 0;
      return this.read();
    }
    const head = log ? parseHead(this.runId, log.head) : NO_HEAD;
    const texts = log?.lines.slice(overlap) ?? [];
    const lines = texts.map((text, index) => this.#parse(text, this.lines.length + index + 1));
    const entries = lines.flatMap((line) => line.entries);
    this.standing = after(this.standing, entries);
    for (const line of lines) this.lines.push(line);
    for (const text of texts) this.#count(text);
    this.head = head;
    this.version = log?.version;
    this.#listed = undefined;
    return texts;
  }

  /** Like `read`, but costs only a head while nobody has written. */
  async readIfChanged(): Promise<void> {
    if ((await this.store.read(keyOf(this.runId), Infinity))?.version !== this.version) await this.read();
  }

  /**
   * Writes what `decide` returns, and asks it again whenever somebody else has written first.
   * Resolves to false if it has returned nothing.
   */
  async commit(decide: (now: number) => Draft | undefined): Promise<boolean> {
    for (;;) {
      const now = this.store.freshNow() ?? (await this.store.now());
      const draft = decide(now);
      if (!draft) return false;
      if (await this.#apply(draft, now)) break;
    }
    this.onWritten(this);
    return true;
  }

  async #apply({ entries = [], checkpoint, custody, sync }: Draft, now: number): Promise<boolean> {
    const version = randomUUID().slice(-17);
    const jsons = entries.map((entry) => frozen.get(entry) ?? JSON.stringify(entry));
    // A run that has reached the limit must still be able to fail.
    const isFailing = entries.every((entry) => entry.type === "abort" || (entry.type === "end" && !entry.result));
    if (!isFailing && jsons.reduce((sum, json) => sum + json.length, this.#chars) > MAX_JOURNAL_CHARS)
      throw tooLarge(this.runId);
    const text = entries.length ? formatLine(jsons, { id: version, at: now, ...checkpoint }) : undefined;
    const standing = after(this.standing, entries);
    const head = headOf(standing, { ...this.head.custody, ...custody }, text ? now : this.head.updatedAt);
    const change: Change = { expect: this.version, version, append: text ? [text] : [], head: JSON.stringify(head) };
    if (sync === false) change.sync = sync;
    const listings = listingsOf(this.runId, head, standing.locators);
    const listed = JSON.stringify(listings);
    if (listed !== this.#listed || !this.version) change.listings = listings;
    const isWritten = await this.store.write(keyOf(this.runId), change);
    // A write that was sent twice is refused if it landed and another has followed. The line's `id` shows that.
    if (!isWritten) return (await this.read()).includes(text as string);
    this.standing = standing;
    this.head = head;
    this.version = version;
    this.#listed = listed;
    if (!text) return true;
    this.lines.push({ at: now, ...checkpoint, entries });
    this.#count(text);
    return true;
  }

  #count(text: string): void {
    this.#chars += text.length;
    this.#lastLine = text;
  }

  #parse(text: string, number: number): Line {
    try {
      const line: Line = JSON.parse(text);
      if (Array.isArray(line.entries)) return line;
    } catch {}
    throw damaged(this.runId, `at line ${number}`);
  }
}

const formatLine = (entries: string[], fields: Omit<Line, "entries">) =>
  `${JSON.stringify(fields).slice(0, -1)},"entries":[${entries.join(",")}]}`;

const tooLarge = (runId: string) =>
  new Error(
    `The journal of run "${runId}" needs more than the limit of 500 MiB. Have tools return references to large results, or split the work into several runs. forget() removes this one.`,
  );
