import { createHmac } from "node:crypto";

const raw = String.raw;
const OPEN = raw`(?<![\w:\\])\\{1,2}<|<|&lt;|&#60;|&#x3c;|\\u003c|%3c`;
const CLOSE = raw`\\{0,2}>|&gt;|&#62;|&#x3e;|\\u003e|%3e`;
const COLON = raw`(?:\\{0,2}:|&#58;|%3a)`;
const WORD_START = raw`(?:(?<![a-z\d])|(?<=\\[nrt]))`;
const ID = raw`([\da-f]{12})(?![\da-f])`;
/** No placeholder is longer, however it is escaped. */
const LONGEST = 128;

export const idOf = (secret: string, value: string) =>
  createHmac("sha256", secret).update(value).digest("hex").slice(0, 12);

export const placeholderOf = (kind: string, id: string) => `<${kind}:${id}>`;

/** Gives the text to put in place of a placeholder, if its id is known. `previous` is the character before it. */
export type Lookup = (id: string, previous: string | undefined) => string | undefined;

/** Reads placeholders as models write them: also without brackets, or escaped for HTML, Markdown, JSON or a URL. */
export class PlaceholderReader {
  readonly #whole: RegExp;
  readonly #alone = new RegExp(raw`^[<[({]?(?:\w{1,32}: ?)?${ID}[>\])}]?$`, "i");
  readonly #unfinished: RegExp;
  readonly #ours: RegExp;

  constructor(kinds: readonly string[]) {
    const anyOf = (names: readonly string[]) =>
      `${WORD_START}(?:${names.map((name) => name.replaceAll("_", raw`\\{0,2}_`)).join("|")})`;
    const beginnings = kinds.flatMap((kind) => Array.from(kind, (_, index) => kind.slice(0, index + 1)));
    this.#whole = new RegExp(raw`(?:${OPEN})[\w\\]{1,64}${COLON}${ID}(?:${CLOSE})?|${anyOf(kinds)}${COLON}${ID}`, "gi");
    this.#unfinished = new RegExp(
      raw`(?:${anyOf(beginnings)}(?![a-z\d])|(?=[<\\&%]))[\w<\\&#;:%]*$|${anyOf(beginnings)}$`,
      "gi",
    );
    this.#ours = new RegExp(`${anyOf(kinds)}${COLON}${ID}`, "gi");
  }

  /** The ids of the placeholders in a text, known or not. With only digits, "phone:…" is more likely a real number. */
  idsIn = (text: string) =>
    Array.from(text.matchAll(this.#ours), ([, id]) => id as string).filter((id) => /\D/.test(id));

  restore = (text: string, lookup: Lookup) => this.#restore(text, 0, text.length, lookup).restored;

  /** An argument that is nothing but a placeholder is also read in other brackets, or without its kind. */
  restoreArgument(text: string, lookup: Lookup): string {
    const id = this.#alone.exec(text)?.[1];
    return (id && lookup(id.toLowerCase(), undefined)) ?? this.restore(text, lookup);
  }

  /** A placeholder may be split across pieces, so text that could be the start of one is held back. */
  async *restoreStream(pieces: AsyncIterable<string>, lookup: Lookup): AsyncIterable<string> {
    // The text before `from` has been sent. Its end is kept, as the patterns look behind.
    let [text, from] = ["", 0];
    for await (const piece of pieces) {
      text += piece;
      this.#unfinished.lastIndex = Math.max(from, text.length - LONGEST);
      const { restored, end } = this.#restore(text, from, this.#unfinished.exec(text)?.index ?? text.length, lookup);
      yield restored;
      from = Math.min(end, 2);
      text = text.slice(end - from);
    }
    yield this.#restore(text, from, text.length, lookup).restored;
  }

  /** Restores from `from` to `to`, or to the start of a placeholder that reaches past `to`. */
  #restore(text: string, from: number, to: number, lookup: Lookup) {
    let [restored, at, end] = ["", from, to];
    this.#whole.lastIndex = from;
    for (let match = this.#whole.exec(text); match && match.index < end; match = this.#whole.exec(text)) {
      const { 0: written, index } = match;
      if (index + written.length > end) end = index;
      else {
        const id = (match[1] ?? match[2]) as string;
        restored += text.slice(at, index) + (lookup(id.toLowerCase(), text[index - 1]) ?? written);
        at = index + written.length;
      }
    }
    return { restored: restored + text.slice(at, end), end };
  }
}
