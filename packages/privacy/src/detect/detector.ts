import { append, inOrder, merge, type Span } from "../span.js";
import { CHARACTERS_PER_STEP, VALUES_PER_STEP, type Work } from "../work.js";
import { emails } from "./email.js";
import { type Finder, inAscii } from "./finder.js";
import { cards, ibans, ipAddresses } from "./numbers.js";
import { phones } from "./phone.js";
import { phoneColumns } from "./phone-columns.js";

export const KINDS = ["email", "iban", "card", "ip", "phone"] as const;
export type Kind = (typeof KINDS)[number];
/** Gives the values in a text, in order, with none overlapping. */
export type Detect = (text: string) => Work<Span[]>;

/** A step also reads this far to each side, which is more than any value and the words that mark it. */
const MARGIN = 768;
/** The digits of a placeholder may look like a number. Masking them again would garble a text that is already masked. */
const IN_PLACEHOLDER = /(?<=<\w{1,32}:)[\da-f]{12}>/y;

export function detector(kinds: readonly Kind[], custom: Record<string, RegExp>, countries: readonly string[]): Detect {
  const finders: Record<Kind, Finder> = {
    email: emails,
    iban: ibans,
    card: cards,
    ip: ipAddresses,
    phone: phones(countries),
  };
  const wanted = KINDS.filter((kind) => kinds.includes(kind));

  function* builtIn(text: string): Work<Span[]> {
    const spans: Span[] = [];
    for (let from = 0; from < text.length; from += CHARACTERS_PER_STEP) {
      const offset = Math.max(0, from - MARGIN);
      const part = inAscii(text.slice(offset, from + CHARACTERS_PER_STEP + MARGIN));
      const found: Span[] = [];
      for (const kind of wanted) {
        finders[kind](part, (first, last) => {
          const [start, end] = [offset + first, offset + last];
          if (end > from && start < from + CHARACTERS_PER_STEP && !isInPlaceholder(text, start))
            found.push({ kind, start, end });
        });
        yield;
      }
      for (const span of found.sort(inOrder)) append(spans, span);
    }
    return spans;
  }

  return function* (text) {
    let spans: Span[] = [];
    for (const [kind, pattern] of Object.entries(custom))
      spans = yield* merge(spans, yield* matches(text, kind, pattern));
    spans = yield* merge(spans, yield* builtIn(text));
    return wanted.includes("phone") ? yield* merge(spans, yield* phoneColumns(text)) : spans;
  };
}

function isInPlaceholder(text: string, at: number): boolean {
  IN_PLACEHOLDER.lastIndex = at;
  return text[at - 1] === ":" && IN_PLACEHOLDER.test(text);
}

/** A pattern of the user's may match a text of any length, so it gets the text whole. */
function* matches(text: string, kind: string, pattern: RegExp): Work<Span[]> {
  const spans: Span[] = [];
  let count = 0;
  for (const { 0: value, index } of text.matchAll(new RegExp(pattern, `${pattern.flags.replace(/[gy]/g, "")}g`))) {
    if (value && !isInPlaceholder(text, index)) spans.push({ kind, start: index, end: index + value.length });
    if (++count % VALUES_PER_STEP === 0) yield;
  }
  return spans;
}
