const MASK = "[redacted]";
const SECRET_NAME =
  "(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|secret|private)[_-]?key|authorization|cookie|credentials?)";
const SECRET_KEY = new RegExp(`${SECRET_NAME}$`, "i");
const NAMED = String.raw`${SECRET_NAME}\\{0,7}["']?[ \t]{0,4}[:=][ \t]{0,4}`;
const SCHEME = "(?:(?:bearer|basic|token) )?";

// To stay linear, each pattern starts on a literal, and its one long loop is last or cannot span another start.
// The first group is the part to keep.
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w+/=\s\\]+/g,
  /(:\/\/[^\s:/@]{0,256}:)[^\s/]{1,256}(?=@)/g,
  /\b(bearer[ \t]{1,4}|basic[ \t](?=[a-z\d+/]{6,200}=))(?=[a-z]{0,19}[\d_~+/=.-]\w|[a-z]{19})[\w~+/=.-]{6}[\w~+/=.-]*/gi,
  /()\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|gsk_|xai-|hf_|npm_(?=[A-Za-z\d]{30}))[\w-]{16}[\w-]*/g,
  /()\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /()(?<![\w.-])eyJ[\w-]{8}[\w-]*\.[\w.-]+/g,
  // A quoted value ends at a quote that is escaped as the opening one is, which holds for JSON inside JSON too.
  new RegExp(String.raw`(${NAMED}(\\{0,7}["'])${SCHEME})(?!\2).+?(?=(?<!\\)\2|$)`, "gim"),
  new RegExp(String.raw`(${NAMED}${SCHEME})(?!\[redacted\](?!\w)|(?:bearer|basic|token) |\\+["'])[^\s"'&,;=]+`, "gi"),
];
const NAMED_BRACKET = new RegExp(`${NAMED}(?=[[{])`, "gi");

/** Hides API keys, tokens and passwords in a text. It is what observers get by default. */
export function maskSecrets(text: string): string {
  text = maskBrackets(text);
  for (const pattern of PATTERNS) text = text.replace(pattern, `$1${MASK}`);
  return text;
}

/** Hides a whole object or array that is written after a secret's name. */
function maskBrackets(text: string): string {
  let masked = "";
  let from = 0;
  while (NAMED_BRACKET.test(text)) {
    masked += text.slice(from, NAMED_BRACKET.lastIndex) + MASK;
    from = NAMED_BRACKET.lastIndex = pastClosingBracket(text, NAMED_BRACKET.lastIndex);
  }
  return masked + text.slice(from);
}

function pastClosingBracket(text: string, opening: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = opening; at < text.length; at++) {
    const char = text[at];
    if (char === "\\") at++;
    else if (char === '"') quoted = !quoted;
    else if (quoted) continue;
    else if (char === "[" || char === "{") depth++;
    else if ((char === "]" || char === "}") && --depth === 0) return at + 1;
  }
  return text.length;
}

export type Mask = ((text: string) => string) | undefined;

/** A frozen copy of JSON-like data, with its strings masked, and whatever is under a key such as `password`. */
export function maskedCopy(value: unknown, key: string, mask: Mask): unknown {
  if (value == null || typeof value === "boolean") return value;
  if (mask && SECRET_KEY.test(key)) return MASK;
  if (typeof value === "string") return mask ? mask(value) : value;
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return Object.freeze(value.map((item) => maskedCopy(item, "", mask)));
  const copy: Record<string, unknown> = { ...value };
  for (const name in copy) copy[name] = maskedCopy(copy[name], name, mask);
  return Object.freeze(copy);
}
