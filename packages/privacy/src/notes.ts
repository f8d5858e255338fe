import { idOf } from "./placeholder.js";
import type { Span } from "./span.js";
import { SHORTEST_VALUE, ValueSearch } from "./value-search.js";
import { VALUES_PER_STEP, type Work } from "./work.js";

const VERSION = 1;
const ENTRY = /^(\w{1,32}):([\da-f]{12}):(\d{1,9}):(\d{1,5}):(\d{1,5})$/;

/**
 * The values that later runs must find in the history, although no pattern may match them there. `state.notes.privacy`
 * holds no value. An entry has a value's kind, id and length, and two short hashes that spare the search an HMAC at each
 * index of a text. The secret keys all three hashes.
 */
export class NotedValues {
  readonly #search: ValueSearch;
  readonly #kinds = new Map<string, string>();
  readonly #hashes = new Set<string>();
  #read = { entries: [] as unknown[], count: 0 };

  constructor(
    private readonly secret: string,
    private readonly run: { readonly notes: Record<string, unknown> },
  ) {
    this.#search = new ValueSearch(Number.parseInt(idOf(secret, "").slice(0, 7), 16));
  }

  add(kind: string, value: string): void {
    const id = idOf(this.secret, value);
    if (value.length < SHORTEST_VALUE || this.#kinds.has(id)) return;
    const hashes = [SHORTEST_VALUE, value.length].map((length) => this.#search.hash(value, 0, length));
    const values = this.#entries();
    values.push([kind, id, value.length, ...hashes].join(":"));
    this.#kinds.set(id, kind);
    this.run.notes.privacy = { version: VERSION, values };
  }

  *find(text: string): Work<Span[]> {
    yield* this.#readNewEntries();
    const ids = new Map<string, string>();
    return yield* this.#search.find(text, (start, end) => {
      if (!this.#hashes.has(`${end - start}:${this.#search.hash(text, start, end - start)}`)) return undefined;
      const value = text.slice(start, end);
      if (!ids.has(value)) ids.set(value, idOf(this.secret, value));
      return this.#kinds.get(ids.get(value) as string);
    });
  }

  /** The notes are looked up on every use, because a journal replaces them when it resumes a run. */
  #entries(): unknown[] {
    const { version, values } = Object(this.run.notes.privacy);
    return version === VERSION && Array.isArray(values) ? values : [];
  }

  *#readNewEntries(): Work<void> {
    const entries = this.#entries();
    if (entries !== this.#read.entries) this.#read = { entries, count: 0 };
    while (this.#read.count < entries.length) {
      // Notes come back from the caller's storage, so they may hold anything.
      const [, kind, id, length, firstHash, hash] = ENTRY.exec(String(entries[this.#read.count++])) ?? [];
      if (!kind || !id) continue;
      this.#kinds.set(id, kind);
      this.#hashes.add(`${length}:${hash}`);
      this.#search.add(Number(firstHash), Number(length));
      if (this.#read.count % VALUES_PER_STEP === 0) yield;
    }
  }
}
