// The masking of the first cassettes. A replay compares masked requests, so any change here makes those cassettes fail.
const MASK = "[redacted]";
const { raw } = String;

const SECRET_NAME =
  "(?:(?:passw(?:or)?d|secret|(?:api|access|secret|private)[_-]?key|credential)s?|passphrase|token|authorization|cookie)";

// Most tool results are JSON, perhaps inside JSON, where a quote, a tab or a line's end comes after backslashes.
const QUOTE = raw`\\{0,7}["']`;
const SPACE = raw`(?:[ \t]|\\{1,4}t){0,32}`;
const ASSIGNS = `${SPACE}(?:=>|:=?|=(?!>))${SPACE}`;
const NAMED = `${SECRET_NAME}(?:${QUOTE})?${ASSIGNS}`;
const SCHEME = "(?:bearer|basic|token|api-?key|bot) ";
const TEXT_ENDS = raw`${QUOTE}|\\{1,4}[nr]|$`;
const WORD_ENDS = raw`[\s&,;]|\\{1,4}t|${TEXT_ENDS}`;
const NO_SECRET = raw`\[redacted\](?!\w)|(?:null|true|false)(?:[}\]]|${WORD_ENDS})|${SCHEME}|=|${WORD_ENDS}`;
/** What follows a quote that closes a JSON string, as in `{"label":"Password:","size":8}`. */
const AFTER_STRING = raw`[}\]]{0,16}(?:$|[,:] ?(?:\2|[[{]))`;

/** `start` where a word begins. Escapes such as `\n`, `%20` and a terminal's colours end in a letter or a digit. */
const word = (start: string, inWord = raw`\w`) =>
  raw`(?:${start})(?<=(?:^|[^${inWord}]|\\[nrtbf]|\\u\w{4}|%\w\w|\[[\d;]{0,12}m)(?:${start}))`;
const KEY_PREFIX = "sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|gsk_|xai-|hf_";

// To stay linear, each pattern starts on a literal, and its one long loop is last or cannot span another start.
// The first group is the part to keep.
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w+/=\s\\]+/g,
  /(:\/\/[^\s:/@"]{0,256}:)[^\s/"]{1,256}(?=@)/g,
  new RegExp(
    raw`(${word("bearer")}[ \t]{1,4}|${word("basic")}[ \t](?=[a-z\d+/]{6,200}=))` +
      raw`(?=[a-z]{0,19}[\d_~+/=.-]\w|[a-z]{19})[\w~+/=.-]{6}[\w~+/=.-]*`,
    "gi",
  ),
  new RegExp(raw`()${word(raw`${KEY_PREFIX}|npm_(?=[A-Za-z\d]{30})`)}[\w-]{16}[\w-]*`, "g"),
  new RegExp(raw`()${word("AKIA|ASIA")}[A-Z\d]{16}\b`, "g"),
  new RegExp(raw`()${word("eyJ", raw`\w.-`)}[\w-]{8}[\w-]*\.[\w.-]+`, "g"),
  new RegExp(raw`(cookie: ?)[\w.-]{1,64}=.*?(?=${TEXT_ENDS})`, "gim"),
  // A quoted value ends at a quote that is escaped as the opening one is, which holds for JSON inside JSON too.
  new RegExp(
    raw`(${NAMED}(?:\r?\n[ \t]{0,32})?(${QUOTE})(?:${SCHEME})?)(?!\2|${AFTER_STRING}).+?(?=(?<!\\)\2|$)`,
    "gim",
  ),
  new RegExp(raw`(${NAMED}(?:${SCHEME})?)(?!${NO_SECRET})\S+?(?=${WORD_ENDS})`, "gi"),
];
const NAMED_JSON = new RegExp(raw`${SECRET_NAME}(${QUOTE})?${ASSIGNS}(?=[[{]|(-?\d[\w.+-]{0,64})[,}\s\\])`, "gi");

export function firstMask(text: string): string {
  text = maskJsonValues(text);
  for (const pattern of PATTERNS) text = text.replace(pattern, `$1${MASK}`);
  return text;
}

/** Hides an object, an array or a number after a secret's name. It is quoted as the name is, so JSON stays JSON. */
function maskJsonValues(text: string): string {
  let masked = "";
  let from = 0;
  for (let found = NAMED_JSON.exec(text); found; found = NAMED_JSON.exec(text)) {
    const [, quote = "", number] = found;
    if (number && !quote) continue;
    const start = NAMED_JSON.lastIndex;
    masked += text.slice(from, start) + quote + MASK + quote;
    from = number ? start + number.length : pastClosingBracket(text, start, quote.length || 1);
    NAMED_JSON.lastIndex = from;
  }
  return masked + text.slice(from);
}

/** `quoteLength` is 1 in plain JSON, 2 in JSON inside JSON, then 4. */
function pastClosingBracket(text: string, opening: number, quoteLength: number): number {
  let depth = 0;
  let quoted = false;
  let backslashes = 0;
  for (let at = opening; at < text.length; at++) {
    const char = text[at];
    if (char === '"' && backslashes % (2 * quoteLength) === quoteLength - 1) quoted = !quoted;
    backslashes = char === "\\" ? backslashes + 1 : 0;
    if (quoted) continue;
    if (char === "[" || char === "{") depth++;
    else if ((char === "]" || char === "}") && --depth === 0) return at + 1;
  }
  return text.length;
}
