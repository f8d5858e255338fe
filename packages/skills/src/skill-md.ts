import { parseDocument } from "yaml";
import { FileProblem } from "./files.js";

export interface SkillMd {
  /** Empty if the front matter has none. */
  name: string;
  description: string;
  /** The author has set `disable-model-invocation`, so only a person may start the skill. */
  isDisabled: boolean;
  body: string;
}

const FENCE = /^[ \t]*---+[ \t]*$/;
/** A key at the start of a line, and its value with the indented lines that continue it. */
const FIELD = /^([\w-]+)[ \t]*:([^\n]*(?:\n+ [^\n]*)*)/gm;
/** In these fields, ` #` starts a comment. */
const WORD_FIELDS = ["name", "disable-model-invocation"];

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

export function parseSkillMd(text: string): SkillMd {
  const lines = text.split("\n");
  const start = lines.findIndex((line) => line.trim());
  const opening = lines[start] ?? "";
  if (!FENCE.test(opening)) {
    throw new FileProblem(
      'has no front matter. Start it with four lines: "---", "name: …", "description: …" and "---".',
    );
  }
  const isClosing = (line: string) => FENCE.test(line) && line.indexOf("-") <= opening.indexOf("-");
  const end = lines.findIndex((line, at) => at > start && isClosing(line));
  if (end < 0) throw new FileProblem('has front matter that does not end. Put a line "---" after the description.');

  // The failsafe schema reads every value as text, so that the name 007 does not become 7.
  const fields = parseDocument(asYaml(lines.slice(start + 1, end)), { schema: "failsafe" });
  const [error] = fields.errors;
  if (error) {
    const line = start + 1 + (error.linePos?.[0].line ?? 1);
    throw new FileProblem(
      `has invalid YAML at line ${line}: ${error.message.split(" at line ")[0]}. ` +
        'Write each field once, as "key: value". Indent a value\'s further lines, and quote all of it or none.',
    );
  }
  function textOf(key: string): string {
    const value = fields.get(key) ?? "";
    if (typeof value !== "string") throw new FileProblem(`has a "${key}" that is not text. Put its value in quotes.`);
    return oneLine(value);
  }
  const description = textOf("description");
  if (!description) throw new FileProblem('has no "description". Add one that says when to use the skill.');
  const isDisabled = /^(true|yes)$/i.test(textOf("disable-model-invocation"));
  return {
    name: textOf("name"),
    description,
    isDisabled,
    body: lines
      .slice(end + 1)
      .join("\n")
      .trim(),
  };
}

/**
 * People type front matter as prose. YAML would refuse a tab or "Use when: asked", and would silently cut "Fix bug #12"
 * short. So each value without quotes is quoted as it stands. Lines keep their numbers.
 */
function asYaml(lines: string[]): string {
  const spaced = lines.map((line) => line.replace(/^\s+/, (indent) => " ".repeat(indent.length)));
  const margin = spaced.find((line) => line.trim())?.search(/\S/) ?? 0;
  const text = spaced.map((line) => line.replace(/^ +/, (indent) => indent.slice(margin))).join("\n");
  return text.replace(FIELD, (_, typedKey: string, value: string) => {
    const key = typedKey.toLowerCase();
    const isYaml = WORD_FIELDS.includes(key) || /^\s*(["']|[|>][\d+-]*[ \t]*(#.*)?\n|[|>][+-]?\s*$|$)/.test(value);
    if (isYaml) return `${key}: ${value.replace(/^[^\S\n]+/, "")}`;
    return `${key}: ${JSON.stringify(oneLine(value))}${value.replace(/[^\n]/g, "")}`;
  });
}
