/** At most `limit` characters: the start and the end of `text`, around a mark of the cut. */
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

const splitsPair = (text: string, at: number) => (text.codePointAt(at - 1) ?? 0) > 0xffff;
