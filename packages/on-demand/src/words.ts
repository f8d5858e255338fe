// How a tool's text and a query are cut into words that can be compared.

/** English words that say nothing of what a tool does. */
const FILLERS = new Set(
  `a about also am an and any are as at be been but by can could did do does for from had has have he her his how i if in into is it
  its me my need of on or our please she should so some than that the their them there these they this those to us want was we
  were what when where which who will with would you your`.split(/\s+/),
);

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

let segmenter: Intl.Segmenter | undefined;

/** People leave out accents and Arabic vowels. In other scripts a mark is part of the word. */
export const folded = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/(?<=[\p{sc=Latin}\p{sc=Greek}\p{sc=Arabic}])\p{Mn}+/gu, "")
    .normalize("NFC")
    .toLowerCase();

/** Splits prose, snake_case and text without spaces. A camelCase word gives its parts and itself, so `github` finds GitHub. */
export function wordsOf(text: string): string[] {
  const runs = text.normalize("NFKC").match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return runs
    .flatMap((run) => (UNSPACED.test(run) ? segmentsOf(run) : run))
    .flatMap((word) => {
      const parts = word.split(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u);
      return parts.length > 1 ? [word, ...parts, ...parts.slice(1).map((part, at) => parts[at] + part)] : word;
    })
    .map(folded);
}

function segmentsOf(run: string): string[] {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: "word" });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}

/** A query of fillers alone keeps them, as they may be words of another language. */
export function keywordsOf(query: string): string[] {
  const words = [...new Set(wordsOf(query))];
  const keywords = words.filter((word) => !FILLERS.has(word));
  return keywords.length ? keywords : words;
}
