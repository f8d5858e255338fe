// What the finders share. Every repetition in their patterns has a bound, which keeps the time linear.

/** Calls `found` with each value in a text. */
export type Finder = (text: string, found: (start: number, end: number) => void) => void;

export const raw = String.raw;
/** In JSON text and in URLs, an escape such as "\n" or "%20" is not part of a word. */
export const AFTER_ESCAPE = raw`(?<=\\[nrt]|\\u[\da-fA-F]{4}|%20|%3[ADad])`;
/** A value does not start inside a word or a number. */
export const START = raw`(?:(?<!\w|\d[.-])|${AFTER_ESCAPE})`;

export const before = (text: string, at: number, length: number) => text.slice(Math.max(0, at - length), at);

const DIGITS = "\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\u09e6-\u09ef\u0e50-\u0e59\u1040-\u1049\uff10-\uff19";
const UNUSUAL = new RegExp(
  `[${DIGITS}\u00a0\u2007\u2009\u202f\u3000\u2010-\u2013\u2212（）＋－．／]|ー(?<=[\\d${DIGITS}]ー)`,
  "g",
);

/** Writes digits, spaces and dashes in ASCII. Each character keeps its index. */
export const inAscii = (text: string) =>
  text.replace(UNUSUAL, (character) => {
    const code = character.charCodeAt(0);
    if (code > 0xff00) return String.fromCharCode(code - 0xfee0);
    // The zero of a script is at a multiple of 16, or 6 past one in the scripts of India.
    if (code >= 0x660 && code < 0x2000) return String((code >= 0x966 && code < 0xe00 ? code - 6 : code) % 16);
    return character.trim() ? "-" : " ";
  });

/**
 * Finds the matches of `pattern` that are valid. Spaces may join a value to the numbers around it, so a match that is
 * not valid is tried without its last words, and then from the next word that `restart` matches.
 */
export function checked(
  pattern: RegExp,
  isValid: (value: string, text: string, at: number) => boolean,
  { shortest = 7, restart = /\s/ } = {},
): Finder {
  return (text, found) => {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      let value = match[0];
      while (value.length >= shortest && !isValid(value, text, match.index)) value = withoutLastWord(value);
      const isFound = value.length >= shortest;
      if (isFound) found(match.index, match.index + value.length);
      const skipped = isFound ? value.length : match[0].search(restart);
      if (skipped > 0) pattern.lastIndex = match.index + skipped;
    }
  };
}

export function withoutLastWord(value: string): string {
  let end = value.length - 1;
  while (end > 0 && value.charCodeAt(end) > 32) end--;
  // A separator may have a space on each side.
  while (end > 0 && " \t/-".includes(value[end - 1] as string)) end--;
  return value.slice(0, end);
}
