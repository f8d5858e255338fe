// Type-checks every `ts` block of the given Markdown files (all of them by default), each as a module of its own.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";

const tracked = () => execFileSync("git", ["ls-files", "-co", "--exclude-standard", "*.md"], { encoding: "utf8" });
const pages = process.argv.length > 2 ? process.argv.slice(2) : tracked().trim().split("\n");

const examples = new Map();
for (const page of pages.filter((name) => !name.endsWith(".api.md"))) {
  const text = readFileSync(page, "utf8");
  for (const block of text.matchAll(/^```ts\r?\n(.*?)^```/gms)) {
    // Padded, so that an error's line number is the page's.
    const line = text.slice(0, block.index).split("\n").length;
    examples.set(resolve(`${page}.${line}.ts`).replaceAll("\\", "/"), `${"\n".repeat(line)}${block[1]}export {};`);
  }
}

const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
const host = ts.createCompilerHost(options);
host.readFile = (name) => examples.get(name) ?? ts.sys.readFile(name);
const program = ts.createProgram([...examples.keys()], options, host);
const errors = [...examples.keys()].flatMap((name) => ts.getPreEmitDiagnostics(program, program.getSourceFile(name)));

process.stderr.write(ts.formatDiagnostics(errors, host));
console.log(`${examples.size} examples type-checked, ${errors.length} errors`);
process.exitCode = errors.length ? 1 : 0;
