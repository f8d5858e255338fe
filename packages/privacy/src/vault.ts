import type { Detect } from "./detect/detector.js";
import { plainAddress } from "./detect/email.js";
import { CUT, Fragments } from "./fragments.js";
import type { NotedValues } from "./notes.js";
import { idOf, type Lookup, placeholderOf } from "./placeholder.js";
import { ShardedMap } from "./sharded-map.js";
import { merge, replaceSpans, type Span } from "./span.js";
import { SHORTEST_VALUE, ValueSearch } from "./value-search.js";
import { VALUES_PER_STEP, type Work } from "./work.js";

interface Known {
  kind: string;
  id: string;
  value: string;
  /** How a URL has written this value. */
  inUrl?: string;
  isNoted?: boolean;
}

export interface Origin {
  /** False if the text may hold pieces of whole texts, and so pieces of their values. */
  isWhole: boolean;
  isFromModel: boolean;
}

/** A value without the escapes of the text around it, which a tool could not use. */
export function plainValue(kind: string, written: string): string {
  if (kind === "email") return plainAddress(written);
  return kind === "phone" ? written.replace(/^%2B/, "+") : written;
}

const inJsonString = (value: string) => JSON.stringify(value).slice(1, -1);

/** A lookup for placeholders in JSON text, which a quote in a restored value would break. */
export const forJson =
  (lookup: Lookup): Lookup =>
  (id, previous) => {
    const value = lookup(id, previous);
    return value && inJsonString(value);
  };

/** The values that one conversation has seen. It is never stored: the history and the notes rebuild it. */
export class Vault {
  readonly #byText = new ShardedMap<string, Known>();
  readonly #byId = new ShardedMap<string, Known>();
  readonly #search = new ValueSearch();
  readonly #fragments = new Fragments();

  constructor(
    private readonly secret: string,
    private readonly detect: Detect,
    private readonly noted: NotedValues,
  ) {}

  *mask(text: string, { isWhole, isFromModel }: Origin): Work<string> {
    const noted = yield* this.noted.find(text);
    const detected = yield* this.#withoutMisreadings(text, yield* this.detect(text), noted, isFromModel);
    let values = yield* merge(noted, detected);
    if (!isWhole) {
      // A fragment may look like a value, as "ann@example.co" does. With a placeholder, a tool would get a wrong address.
      // So a fragment is listed first, and gives its kind to a value that covers the same characters.
      const whole = yield* merge(values, yield* this.#findKnown(text, values));
      const fragments = yield* this.#fragments.find(text, whole, (value) => Boolean(this.#byText.get(value)));
      values = yield* merge(fragments, whole);
    }
    for (const [index, { kind, start, end }] of values.entries()) {
      if (kind !== CUT) this.#learn(kind, text.slice(start, end));
      if (index % VALUES_PER_STEP === 0) yield;
    }
    values = yield* merge(values, yield* this.#findKnown(text, values));
    const masked = yield* replaceSpans(text, values, this.#hide);
    if (isWhole) this.#fragments.learn(text, values, masked);
    return masked;
  }

  /** A value that is restored enters the history among the model's words, where no pattern may match it. So it is noted. */
  lookup: Lookup = (id, previous) => {
    const known = this.#byId.get(id);
    if (!known) return undefined;
    if (known.inUrl && (previous === "=" || previous === "/")) return known.inUrl;
    this.#note(known);
    return known.value;
  };

  #note(known: Known): void {
    if (known.isNoted) return;
    known.isNoted = true;
    for (const form of formsOf(known.value)) this.noted.add(known.kind, form);
  }

  /**
   * A pattern may take a restored value together with what the model wrote beside it, as in "_ann@example.com". That
   * would be a new value, and a wrong one. In the text of others, only punctuation is taken for such a neighbour.
   */
  *#withoutMisreadings(text: string, detected: Span[], noted: Span[], isFromModel: boolean): Work<Span[]> {
    if (!noted.length) return detected;
    const kept: Span[] = [];
    let next = 0;
    for (const [index, span] of detected.entries()) {
      while ((noted[next]?.end ?? Infinity) <= span.start) next++;
      const { start, end } = noted[next] ?? { start: Infinity, end: Infinity };
      const isMisread =
        start < span.end &&
        !this.#byText.get(text.slice(span.start, span.end)) &&
        (isFromModel || !/[\p{L}\p{N}]/u.test(text.slice(span.start, start) + text.slice(end, span.end)));
      if (!isMisread) kept.push(span);
      if (index % VALUES_PER_STEP === 0) yield;
    }
    return kept;
  }

  /** Detection depends on the words around a value. Once seen, a value is also found where the words are different. */
  #findKnown(text: string, found: Span[]): Work<Span[]> {
    let next = 0;
    return this.#search.find(text, (start, end) => {
      while ((found[next]?.end ?? Infinity) <= start) next++;
      const around = found[next];
      if (around && around.start <= start && end <= around.end) return undefined;
      const known = this.#byText.get(text.slice(start, end));
      // The text that showed it to be a value may be gone in the next run, as a sub-agent's history is.
      if (known) this.#note(known);
      return known?.kind;
    });
  }

  #hide = (kind: string, written: string): string => {
    if (kind === CUT) return CUT;
    const known = this.#learn(kind, written);
    return placeholderOf(known.kind, known.id);
  };

  #learn(kind: string, written: string): Known {
    let known = this.#byText.get(written);
    if (known) return known;
    const value = plainValue(kind, written);
    if (value === written) {
      known = { kind, id: idOf(this.secret, value), value };
      this.#byId.set(known.id, known);
      for (const form of formsOf(value)) this.#byText.set(form, known);
      // An e-mail address is detected whatever the words around it.
      if (kind !== "email") this.#searchFor(value);
    } else {
      known = this.#learn(kind, value);
      this.#byText.set(written, known);
      if (/%40|^%2B/.test(written)) known.inUrl = written;
    }
    return known;
  }

  #searchFor(value: string): void {
    if (value.length < SHORTEST_VALUE) return;
    for (const form of formsOf(value)) this.#search.add(this.#search.hash(form, 0, SHORTEST_VALUE), form.length);
  }
}

/** A value as it is, and as a JSON string holds it if that differs. */
const formsOf = (value: string) => (/["\\\p{Cc}]/u.test(value) ? [value, inJsonString(value)] : [value]);
