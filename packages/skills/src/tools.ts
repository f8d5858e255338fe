import type { Tool, ToolOutput } from "@thenajs/core";
import { argumentsSchema } from "@thenajs/core/plugin";
import { listFiles, problemOf, readText } from "./files.js";
import { isSkillMd, type Skill } from "./scan.js";

const MAX_LISTED_FILES = 100;

const NAME = { type: "string", description: "The skill's name." } as const;
const loadSchema = argumentsSchema<{ name: string }>({ name: NAME });
const readSchema = argumentsSchema<{ name: string; path: string }>({
  name: NAME,
  path: { type: "string", description: "The file's path from the skill's folder, such as references/forms.md." },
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
