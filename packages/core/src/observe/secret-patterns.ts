// To stay linear, each pattern starts on a literal, and its one long loop is last or cannot span another start.
// The first group of each pattern is the part to keep, and the rest of the match is the secret.
const { raw } = String;

export const SECRET_NAME =
  "(?:(?:passw(?:or)?d|secret|(?:api|access|secret|private)[ _-]?key|credential)s?|passphrase|token|authorization|cookie" +
  "|secret[_-]?key[_-]?base|(?:account|encryption|master|signing)[_-]?key|(?:db|smtp|mail|redis|admin)[_-]?pass" +
  // The shell's PWD holds a path.
  raw`|pwd(?!\W{1,4}[/~$]))`;

// Most tool results are JSON, perhaps inside JSON, where a quote, a tab or a line's end comes after backslashes.
const QUOTE = raw`\\{0,7}["']`;
const SPACE = raw`(?:[ \t\xa0]|\\{1,4}t){0,32}`;
const NEWLINE = raw`(?:\r?\n|(?:\\{1,4}r)?\\{1,4}n)`;
const LINE_START = raw`(?:^|\\n|\ufeff)[ \t]{0,32}`;
const LINE_ENDS = raw`\\{0,7}"|\\{1,4}[nr]|$`;
const TEXT_ENDS = raw`${QUOTE}|\\{1,4}[nr]|$`;
/** `&`, `,` and `;` may be part of a password, so they end it only before a space or another field. */
const WORD_ENDS = raw`\s|\\{1,4}t|${TEXT_ENDS}|[&,;](?:[\s&]|[\w.%-]{1,32}(?: \w{1,16}){0,2}[=:]|${TEXT_ENDS})`;

const ASSIGNS = `${SPACE}(?:=>|:=?|=(?!>))${SPACE}`;
const EMPHASIS = "(?:\\*{1,3}|_{1,2}|`|</(?:b|strong|em|i|code)>)";
/** The middle of `"name": "DB_PASSWORD", "value": "…"`, and of the same pair in YAML or in XML attributes. */
const VALUE_FIELD = `(?:${QUOTE})?,?${NEWLINE}?${SPACE}(?:${QUOTE})?value`;
const LABEL_END = `(?:${VALUE_FIELD})?(?:${QUOTE}|${EMPHASIS})?${ASSIGNS}(?:${EMPHASIS} ${SPACE})?(?!${EMPHASIS} |[ \\t])`;
/** A flag's value is the next word of a command, or the next item of a list of arguments in JSON or YAML. */
const NEXT_ARGUMENT = [
  // In a shell script, a backslash continues the command on the next line.
  raw` {1,32}\\{1,8}${NEWLINE}${SPACE}(?![-\s])`,
  raw` (?![-<[|=:(]|\\{1,8}${NEWLINE})`,
  raw`${QUOTE},${NEWLINE}?${SPACE}(?=${QUOTE}(?!-|[\w-]{1,64}${QUOTE}:))`,
  raw`(?<=- --[\w-]{1,48})${NEWLINE} {0,32}- (?!-)`,
].join("|");
const FLAG_END = raw`(?<=(?:--|[\s"']-(?=[a-z]))[\w-]{1,48})(?:${NEXT_ARGUMENT})`;
const XML_NAME_END = raw`(?:(?<=<[\w:.-]{1,32} (?:name|key)=${QUOTE}[\w.-]{1,64})${QUOTE}>|</key>${NEWLINE}?${SPACE}<string>)`;
const NAMED = `${SECRET_NAME}(?:${LABEL_END}|${FLAG_END})`;
const SCHEME = "(?:bearer|basic|token|api-?key|bot) ";

/** What follows a name such as `token` in source code and in prose, and is not a value. */
const CODE_OR_PROSE = [
  raw`(?:string|str|number|int|boolean|bool|bytes|any|unknown|undefined|none|nil)(?:[\s,;)\]|[]|${TEXT_ENDS})`,
  "(?:await|new|async|function|typeof|an?|the|this|that|it|is|if|in|to|of|or|and|for|with|must|should) [^ ]",
  "(?<= )(?:option|flag|argument)[ ,.]",
  raw`(?<= )(?:optional|promise|list|array|option)[[<]|(?<= )[a-z_.]{1,64}\[\w{1,16}\](?:[;,)]|$)`,
  raw`(?:process\.env|os\.environ|this\.|self\.)|\$\{\{? ?[a-z_][\w.]{0,64} ?\}`,
  raw`(?<= )[a-z_.]{1,64}\((?:[)"'{]|[a-z_.]{1,64}[,)]|$)|(?<= )[a-z_]{1,32}(?:\??\.[a-z_]{1,32}){1,4}(?:[,;)]| [?|}])`,
].join("|");
const YAML_BLOCK = raw`[|>][+\d-]{0,2}(?: {1,32}#[^\r\n\\"]{0,200})?`;
const NO_VALUE =
  raw`\[redacted\](?!\w)|(?:null|true|false)(?:[}\],;]|${WORD_ENDS})|${YAML_BLOCK}${NEWLINE}|${SCHEME}|=|(?<=:):|` +
  WORD_ENDS;
const NO_SECRET = `${NO_VALUE}|${CODE_OR_PROSE}`;
/** What follows a quote that closes a JSON string, as in `{"label":"Password:","size":8}`. */
const AFTER_STRING = raw`[}\]]{0,16}(?:$|[,:] ?(?:\2|[[{]))`;
/** A value that has its line to itself may hold spaces. It ends at a comment, a flag or another field. */
const REST_OF_LINE = raw`.+?(?= [#&|\\-]|[ ;]\w{1,32}(?: \w{1,16})?[=:]|[,;]?(?:${LINE_ENDS}))`;

/** Secrets that are known by the name before them. */
export const LABELLED = [
  new RegExp(raw`(cookie: ?)[\w.-]{1,64}=.*?(?=${TEXT_ENDS})`, "gim"),
  // A YAML block: the lines that are indented at least as far as its first.
  new RegExp(
    raw`(${SECRET_NAME}: {1,32}${YAML_BLOCK}${NEWLINE}( {1,32}))\S.*?` +
      raw`(?=\\{0,7}"(?:,|\s{0,64}[}\]]|$)|${NEWLINE}(?!\2|${NEWLINE})|$)`,
    "gis",
  ),
  // An XML element. Without its closing tag it may be a placeholder in a usage line, so only one word is taken.
  new RegExp(
    raw`(${SECRET_NAME}(?<=<[\w:.-]{1,64})(?: [^<>]{1,200})?>(?:<!\[CDATA\[)?)` +
      raw`(?:(?!\[redacted\])(?:(?!"[,:]\s{0,64}\\{0,7}")[^<>]){1,4096}?(?=(?:\]\]>)?<\/[\w:.-]{0,48}${SECRET_NAME}>)|\w[^\s<"\\]*)`,
    "gi",
  ),
  // An XML element that is named by an attribute, or by the `<key>` before it as in a property list.
  new RegExp(raw`(${SECRET_NAME}${XML_NAME_END})(?!\[redacted\])[^\s<"\\][^<"\\\r\n]*`, "gi"),
  // A row of a Markdown table. The digit tells a value from the next column's heading.
  new RegExp(
    raw`(${SECRET_NAME}${EMPHASIS}?(?: {1,32}\| {1,32}|(?<=\|[\w *]{1,48})\|))` +
      raw`(?=[^\s|]{0,64}\d)[^\s|"\\]{6,256}(?= {0,32}(?:\||$))`,
    "gim",
  ),
  // A string in triple quotes, as in TOML and Python.
  new RegExp(raw`(${NAMED}(${QUOTE})\2\2)(?!\2{3}).+?(?=\2{3}|$)`, "gis"),
  // A quoted value ends at a quote that is escaped as the opening one is, which holds for JSON inside JSON too.
  new RegExp(
    raw`(${NAMED}(?:\r?\n[ \t]{0,32})?(${QUOTE})(?:${SCHEME})?)(?!\2|${AFTER_STRING}).+?(?=(?<!\\)\2|$)`,
    "gim",
  ),
  new RegExp(raw`(pass(?:word|phrase)(?<=${LINE_START}(?:- )?[\w.-]{1,64}): )(?!${NO_SECRET})${REST_OF_LINE}`, "gim"),
  new RegExp(raw`(${NAMED}(?:${SCHEME})?)(?!${NO_SECRET})\S+?(?=${WORD_ENDS})`, "gim"),
];

const ENV_REFERENCE = raw`process\.env|os\.environ|\$\{\{? ?[A-Za-z_][\w.]{0,64} ?\}`;
/** The end of a name such as `API_KEY_PROD` or `DB_PASSWORD_2`. Other endings, as in `TOKEN_URL`, name no secret. */
const ENV_VARIANT = raw`_(?:V?\d{1,3}|PROD|PRODUCTION|STAGING|DEV|TEST|LIVE|OLD|NEW)`;
/** A line of a `.env` file. Capitals tell it from source code and prose, so a value such as `the blue door` is masked. */
export const ENV_LINE = new RegExp(
  raw`((?:PASSWORD|PASSPHRASE|SECRET|TOKEN|_PASS|_PWD|(?:API|ACCESS|SECRET|PRIVATE)_?KEY)(?:${ENV_VARIANT})?` +
    raw`(?<=${LINE_START}(?:export )?[A-Z\d_]{1,64})=(${QUOTE})?)` +
    raw`(?:(?<=["'])(?!\2|${AFTER_STRING}|${SCHEME}).+?(?=(?<!\\)\2|$)|(?<==)(?!${NO_VALUE}|${ENV_REFERENCE})${REST_OF_LINE})`,
  "gm",
);

/** An object, an array or a number after a secret's name. */
export const NAMED_JSON = new RegExp(
  raw`${SECRET_NAME}(${QUOTE})?${ASSIGNS}(?=[[{]|(-?\d[\w.+-]{0,64})[,}\s\\])`,
  "gi",
);

/** Every match of `LABELLED` and `NAMED_JSON` starts with a match of this. */
export const ANY_LABEL = new RegExp(
  raw`${SECRET_NAME}(?:${LABEL_END}|${FLAG_END}|${XML_NAME_END}|${ASSIGNS}|${EMPHASIS}? {0,32}\||(?<=<[\w:.-]{1,64})[ >])`,
  "i",
);

/** `start` where a word begins. Escapes such as `\n`, `%20` and a terminal's colours end in a letter or a digit. */
const word = (start: string, inWord = raw`\w`) =>
  raw`(?:${start})(?<=(?:^|[^${inWord}]|\\[nrtbf]|\\u\w{4}|%\w\w|\[[\d;]{0,12}m)(?:${start}))`;
const KEY_PREFIX = "sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AIza|gsk_|xai-|hf_";

const BASE64 = raw`[A-Za-z\d+/]`;
const NEXT_LINE = raw`${NEWLINE}[ \t]{0,32}`;
/** A whole line of a PEM, PGP or OpenSSH key. Both letter cases are required, so that a hex digest is none. */
const KEY_LINE = `(?=${BASE64}{0,63}[A-Z])(?=${BASE64}{0,63}[a-z])${BASE64}{64}(?:${BASE64}{6})?(?![\\w+/=-]|\\.\\w)`;
const PART_LINE = raw`[A-Za-z\d+/=]{1,70}`;
const CUT_LINE = raw`(?<=^|[\n"\]…]|\\n)${PART_LINE}`;
const PRIVATE = "[A-Z ]{0,20}PRIVATE KEY";
/** The body of a key whose BEGIN line was cut off. The first branch keeps certificates and public keys whole. */
const KEY_BODY = new RegExp(
  raw`(-----BEGIN (?!${PRIVATE})[A-Z ]{1,32}-----[\w+/=\s\\]+)` +
    raw`|(?:${CUT_LINE})?(?:${NEXT_LINE}${KEY_LINE}){1,256}(?:${NEXT_LINE}${PART_LINE}(?=${LINE_ENDS}|[[…])){0,2}` +
    `|${CUT_LINE}(?:${NEXT_LINE}${PART_LINE}){0,2}(?=${NEXT_LINE}-----END ${PRIVATE})`,
  "gm",
);

/** Secrets that are known by their shape. A pattern is run only on a text that has its `hint`, which is quick to find. */
export const SHAPED: { hint: RegExp; pattern: RegExp }[] = [
  { hint: /PRIVATE KEY/, pattern: new RegExp(raw`(-----BEGIN ${PRIVATE}(?: BLOCK)?-----)[\w+/=\s\\]+`, "g") },
  { hint: /(?:\n|\\n)[ \t]{0,32}[A-Za-z\d+/]{64}|PRIVATE KEY/, pattern: KEY_BODY },
  // A password in a URL. One with a slash, or cut off before its @, is told from a port by not being a number.
  {
    hint: /:\/\//,
    pattern:
      /(:\/\/(?!\[)[^\s:/@"]{0,256}:)(?:[^\s/"]{1,256}(?=@)|(?!\d{1,5}\b|[$<{[]|port\b)[^\s"@\\]{1,256}(?=@|$))/gi,
  },
  { hint: /curl /, pattern: /( (?:-u|--user) ["']?[\w.@-]{1,64}:)(?![$\d]{1,5}\b|\$)[^\s"'\\]+/g },
  // A name such as STRIPE_KEY holds a secret only if its value looks random. SORT_KEY=created_at does not.
  {
    hint: /_KEY=/,
    pattern: new RegExp(
      raw`(_KEY(?<!(?:PUBLIC|PUBLISHABLE|PUB|SITE|CACHE|SORT|PARTITION|PRIMARY|IDEMPOTENCY)_KEY)=(?:${QUOTE})?)` +
        raw`(?=[\w+/=-]{0,64}\d)(?![\w/-]{1,200}\.[a-z]{2,4}\b|/)[\w+/=-]{12}[\w+/=.-]*`,
      "g",
    ),
  },
  // SQL, where no sign comes between the word and its value.
  {
    hint: /password '|identified /i,
    pattern: /((?:password|identified(?: with \w{1,32})? by) ')(?![ ,.:]|s\b)(?:[^'\r\n]|''){1,256}(?=')/gi,
  },
  { hint: /-(?:store|key)pass /, pattern: /( -(?:src|dest)?(?:store|key)pass ["']?)(?![-$<])[^\s"'\\]+/g },
  {
    hint: /bearer|basic/i,
    pattern: new RegExp(
      raw`(${word("bearer")}[ \t]{1,4}|${word("basic")}[ \t](?=[a-z\d+/]{6,200}=))` +
        raw`(?=[a-z]{0,19}[\d_~+/=.-]\w|[a-z]{19})[\w~+/=.-]{6}[\w~+/=.-]*`,
      "gi",
    ),
  },
  {
    hint: new RegExp(`${KEY_PREFIX}|npm_`),
    pattern: new RegExp(raw`()${word(raw`${KEY_PREFIX}|npm_(?=[A-Za-z\d]{30})`)}[\w-]{16}[\w-]*`, "g"),
  },
  { hint: /A[KS]IA/, pattern: new RegExp(raw`()${word("AKIA|ASIA")}[A-Z\d]{16}\b`, "g") },
  { hint: /eyJ/, pattern: new RegExp(raw`()${word("eyJ", raw`\w.-`)}[\w-]{8}[\w-]*\.[\w.-]+`, "g") },
];

/** A text without a match of this holds nothing to mask. */
export const ANY_HINT = new RegExp(
  [...SHAPED.map(({ hint }) => hint.source), `(?:_PASS|${ENV_VARIANT})=`, ANY_LABEL.source].join("|"),
  "i",
);

/** The end of a text that stops inside an XML element with a secret's name. Its content may be many words long. */
export const OPEN_SECRET_ELEMENT = new RegExp(
  raw`${SECRET_NAME}(?<=<[\w:.-]{1,64})(?: [^<>]{1,200})?>(?:<!\[CDATA\[)?[^<>]{0,4096}>?(?:<[^<>]{0,80})?$`,
  "i",
);
