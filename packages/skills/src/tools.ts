import type { Schema, Tool, ToolOutput } from "@thenajs/core";
import { listFiles, problemOf, readText } from "./files.js";
import { isSkillMd, type Skill } from "./scan.js";

const MAX_LISTED_FILES = 100;

/** A Standard Schema for an object of strings. Two small tools do not justify a dependency on a schema library. */
function strings<Key extends string>(descriptions: Record<Key, string>): Schema<Record<Key, string>> {
  const required = Object.keys(descriptions) as Key[];
  const properties = Object.fromEntries(
    required.map((key) => [key, { type: "string", description: descriptions[key] }]),
  );
  const json = () => ({ type: "object", properties, required });
  function validate(value: unknown) {
    const wrong = required.filter((key) => typeof Object(value)[key] !== "string");
    const issues = wrong.map((key) => ({ message: "expected a string", path: [key] }));
    return issues.length ? { issues } : { value: value as Record<Key, string> };
  }
  return { "~standard": { version: 1, vendor: "thena", validate, jsonSchema: { input: json, output: json } } };
}

const NAME = "The skill's name.";
const loadSchema = strings({ name: NAME });
const readSchema = strings({
  name: NAME,
  path: "The file's path from the skill's folder, such as references/forms.md.",
});

/** A file may change between two calls with the same arguments, so no cache may keep a result. */
const READS_FILES = { annotations: { readOnly: true, idempotent: true }, cacheable: false };

const refusal = (content: string): ToolOutput => ({ content, isError: true });
const NO_SUCH_SKILL = "There is no skill of that name. The description of load_skill lists the skills.";

function filesNote({ folder }: Skill): string {
  let files: string[];
  try {
    files = listFiles(folder, MAX_LISTED_FILES + 2).filter((path) => !isSkillMd(path));
  } catch (error) {
    return `\n\nThe skill's other files cannot be listed. A folder ${problemOf(error)}`;
  }
  if (files.length === 0) return "";
  const lines = files.slice(0, MAX_LISTED_FILES).map((path) => `- ${path}`);
  if (files.length > MAX_LISTED_FILES) lines.push("There are more files than these.");
  return `\n\nThis skill has files, which read_skill_file reads:\n${lines.join("\n")}`;
}

export function toolsFor(skills: Skill[]): Tool[] {
  // With nothing to load, the tools would only mislead the model.
  if (skills.length === 0) return [];
  const named = (name: string) => skills.find((skill) => skill.name === name);

  const load: Tool<{ name: string }> = {
    name: "load_skill",
    description: [
      "Loads a skill: instructions for one kind of task. When a task matches a skill, load it first, and follow it. The skills:",
      ...skills.map(({ name, description }) => `- ${name}: ${description}`),
    ].join("\n"),
    schema: loadSchema,
    ...READS_FILES,
    pinned: true,
    execute({ name }) {
      const skill = named(name);
      return skill ? (skill.body || skill.description) + filesNote(skill) : refusal(NO_SUCH_SKILL);
    },
  };

  const read: Tool<{ name: string; path: string }> = {
    name: "read_skill_file",
    description: "Reads a text file that belongs to a skill. It does not run scripts.",
    schema: readSchema,
    ...READS_FILES,
    execute({ name, path }) {
      const skill = named(name);
      if (!skill) return refusal(NO_SUCH_SKILL);
      try {
        return readText(skill.folder, path);
      } catch (error) {
        return refusal(`That file ${problemOf(error)}`);
      }
    },
  };

  return [load, read];
}
