import { append, type Span } from "./span.js";
import { CHARACTERS_PER_STEP, type Work } from "./work.js";

/** A shorter value is too common in other words to be masked wherever it stands. */
export const SHORTEST_VALUE = 4;

/** FNV-1a. */
export function hashAt(text: string, at: number, length: number, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let i = at; i < at + length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash | 0;
}

/** Searches a text for many values in one pass. It holds only their lengths, by a hash of their first characters. */
export class ValueSearch {
  readonly #lengths = new Map<number, number[]>();

  constructor(private readonly seed?: number) {}

  /** A hash of only 16 bits, so that one which is stored fits a great many values. */
  hash = (text: string, at: number, length: number) => hashAt(text, at, length, this.seed) >>> 16;

  add(firstHash: number, length: number): void {
    const lengths = this.#lengths.get(firstHash) ?? [];
    if (lengths.includes(length)) return;
    this.#lengths.set(
      firstHash,
      [...lengths, length].sort((a, b) => b - a),
    );
  }

  /** `kindOf` says whether a stretch that may be a value is one. */
  *find(text: string, kindOf: (start: number, end: number) => string | undefined): Work<Span[]> {
    const spans: Span[] = [];
    for (let from = 0; this.#lengths.size && from < text.length; from += CHARACTERS_PER_STEP) {
      this.#findIn(text, from, spans, kindOf);
      yield;
    }
    return spans;
  }

  #findIn(text: string, from: number, spans: Span[], kindOf: (start: number, end: number) => string | undefined) {
    const to = Math.min(from + CHARACTERS_PER_STEP, text.length - SHORTEST_VALUE + 1);
    for (let start = from; start < to; start++) {
      const lengths = this.#lengths.get(this.hash(text, start, SHORTEST_VALUE));
      if (!lengths) continue;
      for (const length of lengths) {
        const end = start + length;
        // A value inside one that is already found adds nothing.
        if (end <= (spans.at(-1)?.end ?? 0)) break;
        const kind = end <= text.length && kindOf(start, end);
        if (kind) append(spans, { kind, start, end });
      }
    }
  }
}
