import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { checkOptions, is, type RunContext, type ThenaPlugin, type Tool } from "@thenajs/core";
import { scanner } from "./scan.js";
import { toolsFor } from "./tools.js";

export interface SkillsOptions {
  /** The folder that holds the skills' folders, or several. Of two skills with one name, the earlier folder's is used. */
  dir: string | URL | readonly (string | URL)[];
}

const isFileUrl = is.rule("a file: URL", (value) => value instanceof URL && value.protocol === "file:");
const isFolder = is.either(is.text, isFileUrl);

const pathOf = (dir: string | URL) => resolve(String(dir).startsWith("file:") ? fileURLToPath(dir) : String(dir));

/**
 * Lets agents load Agent Skills: folders with a `SKILL.md`. Each run sees the skills as they are when it starts.
 *
 * @example
 * await app.use(skills({ dir: "skills" }));
 */
export function skills(options: SkillsOptions): ThenaPlugin {
  checkOptions("skills()", options, { dir: is.required(is.either(isFolder, is.list(isFolder))) });
  const scan = scanner([options.dir].flat().map(pathOf));
  const toolsByRun = new WeakMap<RunContext, Tool[]>();
  let reported = new Set<string>();

  /** Warns of each problem once, for as long as it lasts. */
  function report(problems: string[]) {
    for (const problem of problems)
      if (!reported.has(problem)) process.emitWarning(`skills(): ${problem}`, "ThenaWarning");
    reported = new Set(problems);
  }

  function currentTools(): Tool[] {
    const { skills, errors, doubts } = scan();
    report([...errors, ...doubts]);
    return toolsFor(skills);
  }

  return {
    name: "skills",
    // toolSearch would hide load_skill, and with it the list of skills.
    after: ["toolSearch"],
    setup() {
      const { errors, doubts } = scan();
      if (errors.length > 0) throw new Error(`skills(): ${errors.join("\n")}`);
      report(doubts);
    },
    provideTools({ run, depth, tools }) {
      // A nested agent with no tools, such as a summariser, is there to answer at once.
      if (depth > 0 && tools.length === 0) return [];
      const own = toolsByRun.get(run) ?? currentTools();
      toolsByRun.set(run, own);
      return own;
    },
  };
}
