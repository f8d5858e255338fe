import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { byName, FileProblem, isHidden, problemOf, readText } from "./files.js";
import { parseSkillMd, type SkillMd } from "./skill-md.js";

export interface Skill extends SkillMd {
  folder: string;
  file: string;
}

export interface Scan {
  /** Sorted by name. */
  skills: Skill[];
  /** What cannot be used, each with its path, its cause and its cure. */
  errors: string[];
  /** What may be a mistake. */
  doubts: string[];
}

/** What was last found in a folder. With an `error`, `skill` is the last version that could be read. */
interface Reading {
  file?: string | undefined;
  stamp?: string | undefined;
  skill?: Skill | undefined;
  error?: string;
}

export const isSkillMd = (name: string) => name.toLowerCase() === "skill.md";

/** Some file systems keep times only to this precision, so a younger file could change again under the same stamp. */
const CLOCK_STEP_MS = 2000;

/** Changes whenever the file does. There is none if that cannot be promised. */
function stampOf(file: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return Math.abs(Date.now() - ctimeMs) < CLOCK_STEP_MS ? undefined : `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch {
    // The file is then read again, which names the cause.
    return undefined;
  }
}

function readFolder(folder: string, last: Reading = {}): Reading {
  if (last.file && last.stamp && last.stamp === stampOf(last.file)) return last;
  let file: string | undefined;
  let stamp: string | undefined;
  try {
    const [name] = readdirSync(folder).filter(isSkillMd).sort();
    if (!name) return {};
    file = join(folder, name);
    stamp = stampOf(file);
    const parsed = parseSkillMd(readText(folder, name));
    return { file, stamp, skill: { ...parsed, name: parsed.name || basename(folder), folder, file } };
  } catch (error) {
    const { code, message } = Object(error);
    // A link to a file is no skill, and a link to nothing no longer is one.
    if (!file && code === "ENOTDIR") return {};
    const skill = code === "ENOENT" ? undefined : last.skill;
    if (error instanceof FileProblem) return { file, stamp, skill, error: `${file} ${error.message}` };
    // There is no stamp, because a failure such as too many open files may pass with no change to the file.
    return { skill, error: `${file ?? folder} cannot be read: ${message}` };
  }
}

function foldersIn(dir: string, errors: string[]): string[] {
  try {
    const entries = readdirSync(dir, { withFileTypes: true }).sort(byName);
    if (entries.some(({ name }) => isSkillMd(name))) {
      errors.push(`${dir} has a SKILL.md of its own. Put each skill in a folder, and give the folder above as "dir".`);
    }
    return entries.filter((entry) => !entry.isFile() && !isHidden(entry.name)).map(({ name }) => join(dir, name));
  } catch (error) {
    errors.push(`The folder ${dir} ${problemOf(error)}`);
    return [];
  }
}

/**
 * Returns a function that finds the skills in `dirs` as they are now. An unchanged skill costs one `stat`. The calls are
 * synchronous, which takes less of the main thread than as many promises would.
 */
export function scanner(dirs: string[]): () => Scan {
  let readings = new Map<string, Reading>();

  return () => {
    const lastReadings = readings;
    readings = new Map();
    const errors: string[] = [];
    const doubts: string[] = [];

    function skillsIn(dir: string): Map<string, Skill> {
      const found = new Map<string, Skill>();
      const folders = foldersIn(dir, errors);
      if (folders.length === 0 && errors.length === 0)
        doubts.push(`${dir} has no skills. Each is a folder with a SKILL.md.`);
      for (const folder of folders) {
        const reading = readFolder(folder, lastReadings.get(folder));
        readings.set(folder, reading);
        const { skill, error } = reading;
        if (error) errors.push(error);
        else if (!skill)
          doubts.push(`${folder} has no SKILL.md, so it is not a skill. Add that file, or move the folder.`);
        if (!skill) continue;
        const twin = found.get(skill.name);
        if (twin) errors.push(`${twin.file} and ${skill.file} are both named "${skill.name}". Change one "name".`);
        // A copy of a skill's folder must not take the place of the original.
        if (!twin || basename(folder) === skill.name) found.set(skill.name, skill);
      }
      return found;
    }

    // Reversed, so that a skill in an earlier folder replaces one of the same name in a later folder.
    const all = new Map(
      dirs
        .map(skillsIn)
        .reverse()
        .flatMap((found) => [...found]),
    );
    return { skills: [...all.values()].filter(({ isDisabled }) => !isDisabled).sort(byName), errors, doubts };
  };
}
