// Reads the files of one skill, and nothing outside its folder.
import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, join, relative, resolve, sep } from "node:path";

const MAX_FILE_BYTES = 256_000;

/** Why a file cannot be used, and the cure. The message follows the file's name, and holds no path of the server. */
export class FileProblem extends Error {}

export function problemOf(error: unknown): string {
  if (error instanceof FileProblem) return error.message;
  const { code } = Object(error);
  if (code === "ENOENT" || code === "ENOTDIR") return "does not exist. Check the path.";
  return `cannot be read (${code ?? Object(error).name}). Check the path and its permissions.`;
}

/** Hidden files, such as `.env` and `.git`, may hold secrets. */
export const isHidden = (name: string) => name.startsWith(".") || name === "node_modules";

export function readText(folder: string, path: string): string {
  const root = realpathSync(folder);
  const asked = relative(root, resolve(root, path));
  // Checked before the disk is asked, so that the answer does not tell which files exist elsewhere.
  if (isAbsolute(path) || isAbsolute(asked) || asked.split(sep).some(isHidden)) {
    throw new FileProblem("is hidden, or outside the skill's folder. Give a path from that folder.");
  }
  const file = realpathSync(join(root, asked));
  if (!`${file}${sep}`.startsWith(join(root, sep))) {
    throw new FileProblem("is a link that leads out of the skill's folder. Copy the file, or link the whole folder.");
  }
  const stats = statSync(file);
  // Reading a pipe or a device might never end.
  if (!stats.isFile()) throw new FileProblem("is not a regular file. Name a text file.");
  if (stats.size > MAX_FILE_BYTES) {
    throw new FileProblem(`has ${stats.size} bytes, and the limit is ${MAX_FILE_BYTES}. Split it into smaller files.`);
  }
  const bytes = readFileSync(file);
  // UTF-16 and most binary formats have NUL bytes.
  if (bytes.includes(0) || !isUtf8(bytes)) throw new FileProblem("is not UTF-8 text. If it is text, save it as UTF-8.");
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** The paths of at most `most` files in `folder`, the shallowest first. It does not enter links. */
export function listFiles(folder: string, most: number): string[] {
  const files: string[] = [];
  const folders = [""];
  for (const inner of folders) {
    const entries = readdirSync(join(folder, inner), { withFileTypes: true }).filter(({ name }) => !isHidden(name));
    for (const entry of entries.sort(byName)) {
      if (entry.isDirectory()) folders.push(`${inner}${entry.name}/`);
      else if (files.push(inner + entry.name) === most) return files;
    }
  }
  return files;
}

/** Not `localeCompare`: the order must be the same on every machine, or the prompt cache would be lost. */
export const byName = (a: { name: string }, b: { name: string }) => (a.name < b.name ? -1 : 1);
