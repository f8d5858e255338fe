/** Shortens `text` to at most `limit` characters: its start and its end, with a mark where the middle was removed. */
export function shorten(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const fullMark = `\n[… cut from ${text.length} characters …]\n`;
  const mark = limit >= 2 * fullMark.length ? fullMark : "…";
  const room = limit - mark.length;
  let headEnd = Math.ceil(room / 2);
  let tailStart = text.length - (room - headEnd);
  if (splitsPair(text, headEnd)) headEnd--;
  if (splitsPair(text, tailStart)) tailStart++;
  return text.slice(0, headEnd) + mark + text.slice(tailStart);
}

/** Whether `at` falls inside a surrogate pair, such as an emoji. Half of a pair is not valid Unicode. */
const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;

/** The length to cut the longest texts to, so that all fit in `room`. What a short text does not need goes to the rest. */
export function longestWithin(lengths: number[], room: number): number {
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (lengths.length - index));
    if (length > share) return share;
    room -= length;
  }
  return Infinity;
}
