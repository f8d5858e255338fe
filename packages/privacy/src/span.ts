import { VALUES_PER_STEP, type Work } from "./work.js";

/** A stretch of a text that holds a value of one kind. `end` is the index after its last character. */
export interface Span {
  kind: string;
  start: number;
  end: number;
}

export const inOrder = (a: Span, b: Span) => a.start - b.start || b.end - a.end;

/** Adds a span to a sorted list. Spans that overlap are joined, so that no part of either is left out. */
export function append(spans: Span[], span: Span): void {
  const last = spans.at(-1);
  if (!last || span.start >= last.end) spans.push(span);
  else if (span.end > last.end) spans[spans.length - 1] = { ...last, end: span.end };
}

/** Merges two sorted lists. Where both cover the same characters, `first` gives the kind. */
export function* merge(first: Span[], second: Span[]): Work<Span[]> {
  if (!first.length || !second.length) return first.length ? first : second;
  const merged: Span[] = [];
  for (let i = 0, j = 0; i < first.length || j < second.length; ) {
    const a = first[i];
    const b = second[j];
    append(merged, (a && (!b || inOrder(a, b) <= 0) ? first[i++] : second[j++]) as Span);
    if ((i + j) % VALUES_PER_STEP === 0) yield;
  }
  return merged;
}

/** `spans` must be in order, and must not overlap. */
export function* replaceSpans(
  text: string,
  spans: Span[],
  replace: (kind: string, value: string) => string,
): Work<string> {
  let result = "";
  let at = 0;
  for (let from = 0; from < spans.length; from += VALUES_PER_STEP) {
    const pieces: string[] = [];
    for (const { kind, start, end } of spans.slice(from, from + VALUES_PER_STEP)) {
      pieces.push(text.slice(at, start), replace(kind, text.slice(start, end)));
      at = end;
    }
    result += pieces.join("");
    yield;
  }
  return result + text.slice(at);
}
