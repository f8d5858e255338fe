import { type Item, isText, mayChange, type TextItem, textOf } from "../threads/items.js";
import type { Ending } from "../threads/thread.js";

/** A turn's items as this process knows them. Every reader of the turn in this process follows the same transcript. */
export class Transcript {
  readonly items: Item[];
  ending: Ending | undefined;
  /** How many streams are open on it. */
  readers = 0;
  #changed: Promise<void> | undefined;
  #wake: (() => void) | undefined;

  constructor(items: Item[], ending?: Ending) {
    this.items = structuredClone(items);
    this.ending = ending;
  }

  set(index: number, item: Item): void {
    this.items[index] = item;
    this.#notify();
  }

  addText(item: TextItem, text: string): void {
    if (text) item.pieces.push(text);
    this.#notify();
  }

  /** Replaces an item, or adds one. `text` is added to what a text item already has. */
  apply(index: number, item: Item, text: string): void {
    const pieces = (this.items[index] as TextItem | undefined)?.pieces ?? [];
    if (text) pieces.push(text);
    this.set(index, isText(item) && !item.isRewritten ? { ...item, pieces } : item);
  }

  /** Catches up with stored items. Returns false, and changes nothing, if they contradict what readers have seen. */
  adopt(items: Item[]): boolean {
    const texts = (item: Item | undefined) => (item && isText(item) ? textOf(item) : "");
    const agrees = (seen: Item, item: Item | undefined) =>
      seen.key === item?.key && (!isText(item) || item.isRewritten || textOf(item).startsWith(texts(seen)));
    if (!this.items.every((seen, index) => agrees(seen, items[index]))) return false;
    for (const [index, item] of items.entries()) {
      const known = this.items[index];
      if (!known || mayChange(known)) this.apply(index, item, texts(item).slice(texts(known).length));
    }
    return true;
  }

  end(ending: Ending): void {
    this.ending ??= ending;
    this.#notify();
  }

  changed(): Promise<void> {
    this.#changed ??= new Promise((resolve) => {
      this.#wake = resolve;
    });
    return this.#changed;
  }

  /** Readers wake once the event loop has turned, so that tokens which arrived together are sent together. */
  #notify(): void {
    if (this.#wake) setImmediate(this.#wake);
    this.#wake = undefined;
    this.#changed = undefined;
  }
}

export interface Change {
  index: number;
  item: Item;
  /** The item as the reader last saw it. */
  before: Item | undefined;
  /** What a text item has gained. */
  text: string;
}

/** Remembers what one reader has seen of a transcript. */
export class Cursor {
  readonly #seen: { item: Item; pieces: number }[] = [];
  /** No item before this index can change any more. */
  #firstOpen = 0;

  read(items: Item[]): Change[] {
    const changes: Change[] = [];
    for (let index = this.#firstOpen; index < items.length; index++) {
      const item = items[index] as Item;
      const seen = this.#seen[index];
      const pieces = isText(item) ? item.pieces : [];
      if (seen?.item !== item || seen.pieces < pieces.length) {
        changes.push({ index, item, before: seen?.item, text: pieces.slice(seen?.pieces).join("") });
        this.#seen[index] = { item, pieces: pieces.length };
      }
      if (index === this.#firstOpen && !mayChange(item)) this.#firstOpen++;
    }
    return changes;
  }
}
