// The examples of docs/chat.md, as they are printed. Each is found by a name that it exports.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { importExample } from "#support/examples";

const guide = readFileSync(new URL("../../docs/chat.md", import.meta.url), "utf8");
const blocks = Array.from(guide.matchAll(/^```(\w+)\r?\n(.*?)^```/gms), ([, language, code]) => ({ language, code }));

export function exampleOf(name: string) {
  const block = blocks.find(({ code }) => new RegExp(`^export [a-z ]+ ${name}\\b`, "m").test(code));
  if (!block) throw new Error(`No example in docs/chat.md exports ${name}.`);
  return block;
}

export async function fromGuide(name: string) {
  const { language, code } = exampleOf(name);
  if (language === "ts") return importExample("docs/chat.md", code);
  // Here its imports lead to this folder's packages, which the workspace does not have.
  const folder = join(import.meta.dirname, "node_modules", ".guide");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.mjs`), code);
  return import(join(folder, `${name}.mjs`));
}
