import { ShardedMap } from "./sharded-map.js";
import type { Span } from "./span.js";
import { hashAt } from "./value-search.js";
import { CHARACTERS_PER_STEP, VALUES_PER_STEP, type Work } from "./work.js";

/** The kind of a fragment, and the text that the model gets in its place. */
export const CUT = "<cut>";

const WINDOW = 8;
const SHORTEST_FRAGMENT = 4;
const MOST_SEARCHES = 64;

/**
 * Finds what a cut has left of a value, which no pattern would match. It knows nothing of how texts are cut. It
 * remembers each window of 8 characters that lies on a value in a whole text, and looks for those in the excerpt.
 */
export class Fragments {
  /** By a window's hash, one bit for each of its characters that belongs to a value. A collision hides too much, never too little. */
  readonly #windows = new ShardedMap<number, number>();
  #hasValues = false;
  readonly #maskedTexts: string[] = [];
  /** Most conversations are never cut, so texts are indexed only when an excerpt turns up. */
  readonly #unindexed: { text: string; values: Span[] }[] = [];

  learn(text: string, values: Span[], masked: string): void {
    this.#maskedTexts.push(masked);
    if (!values.length) return;
    this.#unindexed.push({ text, values });
    this.#hasValues = true;
  }

  /** The fragments in `excerpt`, outside those of its `values` that `isWhole` knows. */
  *find(excerpt: string, values: Span[], isWhole: (value: string) => boolean): Work<Span[]> {
    if (!this.#hasValues) return [];
    // A text leaves the list only once it is indexed, since an abort may end the work at any yield.
    for (let last = this.#unindexed.at(-1); last; last = this.#unindexed.at(-1)) {
      for (const [index, value] of last.values.entries()) {
        this.#index(last.text, value);
        if (index % VALUES_PER_STEP === 0) yield;
      }
      this.#unindexed.pop();
    }

    const marks = new Uint8Array(excerpt.length);
    for (let at = 0; at + WINDOW <= excerpt.length; at++) {
      const bits = this.#windows.get(hashAt(excerpt, at, WINDOW)) ?? 0;
      for (let i = 0; bits >> i; i++) if ((bits >> i) & 1) marks[at + i] = 1;
      if (at % CHARACTERS_PER_STEP === 0) yield;
    }
    for (const [index, { start, end }] of values.entries()) {
      if (isWhole(excerpt.slice(start, end))) marks.fill(0, start, end);
      if (index % VALUES_PER_STEP === 0) yield;
    }

    const fragments: Span[] = [];
    let searches = 0;
    for (let start = marks.indexOf(1), end = start; start >= 0; start = marks.indexOf(1, end)) {
      for (end = start; marks[end]; ) end++;
      if (end - start < SHORTEST_FRAGMENT) continue;
      // Text that also stands outside any value is no secret, such as a link to the domain of an e-mail address.
      // Each search reads the whole conversation, so their number is bounded, and what is left over stays hidden.
      const around = excerpt.slice(Math.max(0, start - 2), end + 2);
      const isPublic = searches++ < MOST_SEARCHES && this.#maskedTexts.some((text) => text.includes(around));
      if (!isPublic) fragments.push({ kind: CUT, start, end });
      if (searches < MOST_SEARCHES || searches % VALUES_PER_STEP === 0) yield;
    }
    return fragments;
  }

  #index(text: string, { start, end }: Span): void {
    const last = Math.min(end - SHORTEST_FRAGMENT, text.length - WINDOW);
    for (let at = Math.max(0, start + SHORTEST_FRAGMENT - WINDOW); at <= last; at++) {
      const bits = (1 << Math.min(WINDOW, end - at)) - (1 << Math.max(0, start - at));
      const hash = hashAt(text, at, WINDOW);
      this.#windows.set(hash, bits | (this.#windows.get(hash) ?? 0));
    }
  }
}
