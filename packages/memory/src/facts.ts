// The stored format. Each fact is a log of its own, with the fact in its head, and each user has a listing. So writers
// never contend, and a fact is found, added or erased without reading any other.
import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { type Head, type Store, update } from "@thenajs/store";
import { sizeOf } from "./notes.js";

export interface Fact {
  id: string;
  text: string;
  /** When it was added, as an ISO 8601 time. */
  at: string;
}

export interface StoredFact extends Fact {
  /** Its size plus the `end` of the fact before it. This orders the facts, and `newestThatFit` groups them by it. */
  end: number;
}

const VERSION = 1;
const PAGE = 100;
export const MAX_FACT_CHARS = 1000;

const sha256 = (...values: string[]) => createHash("sha256").update(JSON.stringify(values)).digest();

/** The facts of one user. */
export class Facts {
  readonly #listing: string;

  constructor(
    private readonly store: Store,
    private readonly key: string,
    /** By key: the last `add` that this process has under way. */
    private readonly adding: Map<string, Promise<unknown>>,
  ) {
    // A hash, because a store limits its names, and its index may keep them for a while after they are removed.
    this.#listing = `memory:${sha256(key).toString("base64url")}`;
  }

  /** Calls take turns, so that facts which are added together keep their order, and each `end` counts those before it. */
  add(text: string): Promise<StoredFact> {
    const { adding, key } = this;
    const add = () => this.#add(text);
    const added: Promise<StoredFact> = Promise.resolve(adding.get(key))
      .then(add, add)
      .finally(() => adding.get(key) === added && adding.delete(key));
    adding.set(key, added);
    return added;
  }

  /** The id follows from the text, so a text that is added again is stored once. */
  async #add(given: string): Promise<StoredFact> {
    const text = given.trim();
    if (!text) throw new TypeError("The fact is empty. Give it some text.");
    if (text.length > MAX_FACT_CHARS) {
      throw new RangeError(
        `The fact has ${text.length} characters, and the limit is ${MAX_FACT_CHARS}. Shorten it, or split it into several.`,
      );
    }
    // Letters only, so that nothing masks an id as a phone or card number.
    const id = String.fromCharCode(...[...sha256(this.key, text).subarray(0, 12)].map((byte) => 97 + (byte % 26)));
    const [newest] = await this.store.list(this.#listing, { limit: 1, reverse: true });
    const end = (newest ? factIn(newest).end : 0) + sizeOf({ id, text });
    const head = JSON.stringify({ version: VERSION, id, text, at: new Date().toISOString(), end });
    const listings = { [this.#listing]: `${String(end).padStart(16, "0")}:${id}` };
    return factIn((await update(this.store, this.#keyOf(id), (log) => (log ? undefined : { head, listings }))) as Head);
  }

  async get(id: string): Promise<StoredFact | undefined> {
    const log = await this.store.read(this.#keyOf(id));
    return log && factIn(log);
  }

  async remove(id: string): Promise<boolean> {
    return /^[a-z]{12}$/.test(id) && this.store.remove(this.#keyOf(id));
  }

  /** It parses no fact, so it also erases those that are damaged or of a newer format. */
  async erase(): Promise<void> {
    await this.adding.get(this.key)?.catch(() => {});
    for await (const page of this.#pages()) await Promise.all(page.map(({ key }) => this.store.remove(key)));
    // No log has this key. On files, removing it clears the facts' ids from the index, and the bytes that an erase which
    // was killed may have left. Whoever guessed a fact could confirm it by its id.
    await this.store.remove(this.#listing);
  }

  async *newestFirst(): AsyncGenerator<StoredFact> {
    for await (const page of this.#pages()) for (const head of page) yield factIn(head);
  }

  async *#pages(): AsyncGenerator<Head[]> {
    let before: string | undefined;
    do {
      const page = await this.store.list(this.#listing, { limit: PAGE, reverse: true, ...(before && { before }) });
      yield page;
      before = page[PAGE - 1]?.sort;
      // A store on files reads synchronously, so 10,000 facts would hold up every other run.
      if (before) await setImmediate();
    } while (before);
  }

  #keyOf(id: string): string {
    return `${this.#listing}:${id}`;
  }
}

function factIn({ key, head }: Head): StoredFact {
  const id = key.slice(key.lastIndexOf(":") + 1);
  // A store lists a log whose head it cannot read with an empty head.
  if (!head) throw new Error(`memory(): the fact "${id}" is damaged in the store. Erase it with remove(key, "${id}").`);
  const { version, ...fact } = JSON.parse(head);
  if (version !== VERSION) {
    throw new Error(
      `memory(): the fact "${id}" is stored in format ${version}, and this release reads format ${VERSION}. Upgrade @thenajs/memory.`,
    );
  }
  return fact;
}
