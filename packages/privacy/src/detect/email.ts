import { unescape as percentDecoded } from "node:querystring";
import { type Finder, raw } from "./finder.js";

const LETTER = raw`[\p{L}\p{M}]`;
/** In these scripts, words touch an address with no space between. */
const UNSPACED = raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
/** How JSON may write a letter of the Latin, Greek or Cyrillic script that is not in ASCII. */
const ESCAPED_LETTER = raw`\\u(?:00[c-fC-F]|0[1-4][\da-fA-F]|1[eE][\da-fA-F])[\da-fA-F]`;
const AT = raw`@|%40|\\u0040|&#64;|\(at\)|\[at\]`;
const SPELLED_DOT = raw` ?(?:\(dot\)|\[dot\]) ?`;

/** Tries a part of an address without the letters of those scripts, and then with them. */
const spacedFirst = (part: (letter: (others: string) => string) => string) =>
  [`[${LETTER}--${UNSPACED}]`, LETTER]
    .map((letters) => part((others) => `(?:${ESCAPED_LETTER}|[${letters}${others}])`))
    .join("|");
const MAILBOX = spacedFirst((letter) => `${letter(raw`\d_`)}${letter(raw`\d_.%+'\-`)}{0,63}`);
const DOMAIN = spacedFirst(
  (letter) => raw`(?:${letter(raw`\d\-`)}{1,63}(?:\.|${SPELLED_DOT})){1,8}${letter("")}{2,24}`,
);
// The search starts at the "@" and looks back, so that long words cost nothing.
const EMAIL = new RegExp(raw`(${AT})(?=((?:(?<=[\)\]]) )?(?:${DOMAIN})))(?<=((?:${MAILBOX})(?: (?=[\(\[]))?)\1)`, "gv");

/** What follows the backslash in a JSON escape. */
const ESCAPE = /^(?:[nrt]|u[\da-fA-F]{4})(?=.)/;
/** Up to the last character of a URL that is encoded, and cannot be in a mailbox. */
const URL_PREFIX = /^.*%(?!2[7BDE]|5F)[0-7][\dA-F](?=.)/i;
/** The letters before the quote of a string in SQL or Python, as in N'…'. */
const STRING_PREFIX = /^(?:[nebfru]|[bf]r|r[bf]|_utf8\w*)'(?=.)/i;
const IMAGE_FILE = /^\dx\.(?:png|jpe?g|gif|svg|webp)$/i;

export const emails: Finder = (text, found) => {
  for (const { 0: at, 2: domain = "", 3: mailbox = "", index } of text.matchAll(EMAIL)) {
    const start = index - mailbox.length;
    const end = index + at.length + domain.length;
    const isGitRemote = mailbox === "git" && text[end] === ":";
    if (isGitRemote || IMAGE_FILE.test(domain)) continue;
    let syntax: RegExp | undefined;
    if (text[start - 1] === "\\") syntax = ESCAPE;
    else if (at === "%40") syntax = URL_PREFIX;
    else if (text[end] === "'" && text[start - 1] !== "'") syntax = STRING_PREFIX;
    else if (text[end] === "_") syntax = /^_+(?=.)/; // Markdown's emphasis
    found(start + (syntax?.exec(mailbox)?.[0].length ?? 0), end);
  }
};

const SPELLED = new RegExp(` ?(?:${AT}) ?|(${SPELLED_DOT})`, "g");

/** The address that a mail can go to, however the text has escaped it. */
export function plainAddress(written: string): string {
  if (!/[%\\&([]/.test(written)) return written;
  const address = written
    .replace(SPELLED, (_, dot) => (dot ? "." : "@"))
    .replace(/\\u([\da-f]{4})/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  return written.includes("%40") ? percentDecoded(address) : address;
}
