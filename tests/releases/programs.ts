// Type-checks and runs the doc examples and recipes of a release against this checkout's build.
import { execFile, execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { listPackages } from "../../scripts/packages.mjs";
import { extract, linkModules } from "../../scripts/releases.mjs";

export interface Outcome {
  failures: { program: string; error: string }[];
  /** The programs that could not run on this machine, which has no redis-server. */
  skipped: string[];
}

// The release's own settings, less the aliases that lead to its source: `@thenajs/*` must be this checkout's build.
const TSCONFIG = { extends: "./tsconfig.base.json", include: ["recipes", "example-*.ts"] };
const VITEST_CONFIG = String.raw`
import config from "./vitest.config.js";

// One recipe that fails to load must not take the tests of the others with it. Its own tests still fail.
const loadApart = {
  name: "load-recipes-apart",
  enforce: "pre",
  transform: (code) => code.replace(/await import\("\.\.\/recipes\/.*?"\)/g, "$&.catch(() => ({}))"),
};

export default {
  resolve: { alias: config.resolve.alias.filter(({ find }) => !find.source.includes("@thenajs")) },
  plugins: [loadApart, ...config.plugins],
  test: {
    ...config.test,
    include: ["tests/{docs,recipes}.test.ts"],
    // Links lead to source files, which are not extracted.
    testNamePattern: /^(?!every link in the docs)/,
    // A test's name holds the place of its example, which must not be cut short.
    chaiConfig: { truncateThreshold: 0 },
    server: { deps: { external: [/\/dist\//] } },
  },
};`;

/** Copies a release's docs, recipes and tests, but no package's source, into a folder that the caller removes. */
export function extractPrograms(commit: string): string {
  const folder = extract(commit, [
    "*.md",
    "recipes",
    "tests",
    "package.json",
    "tsconfig.base.json",
    "vitest.config.ts",
  ]);
  linkModules(folder, listPackages());
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(TSCONFIG));
  writeFileSync(join(folder, "built.config.ts"), VITEST_CONFIG);
  // The release's docs.test.ts asks git for the pages.
  execFileSync("git", ["init", "--quiet"], { cwd: folder });
  return folder;
}

export async function tryPrograms(folder: string): Promise<Outcome> {
  const [typeErrors, { failures, skipped }] = await Promise.all([typeCheck(folder), runTests(folder)]);
  return { failures: [...typeErrors, ...failures], skipped };
}

async function typeCheck(folder: string): Promise<Outcome["failures"]> {
  const places = writeExamples(folder);
  const { failed, output } = await node(folder, "node_modules/typescript/bin/tsc", "--noEmit", "--pretty", "false");
  const errors = Array.from(output.matchAll(/^(\S+)\(\d+,\d+\): error (.*)$/gm), ([, file, error]) => ({
    program: places.get(file!) ?? file!,
    error: error!,
  }));
  if (failed && errors.length === 0) throw new Error(`tsc failed: ${output}`);
  return errors;
}

/** Writes each `ts` block of the Markdown to a module of its own. Gives each file's place, as "page:line". */
function writeExamples(folder: string): Map<string, string> {
  const pages = execFileSync("git", ["ls-files", "--others", "*.md"], { cwd: folder, encoding: "utf8" });
  const places = new Map<string, string>();
  for (const page of pages.split("\n").filter((name) => name && !name.endsWith(".api.md"))) {
    const text = readFileSync(join(folder, page), "utf8");
    for (const { 1: code, index } of text.matchAll(/^```ts\r?\n(.*?)^```/gms)) {
      const file = `example-${places.size}.ts`;
      writeFileSync(join(folder, file), `${code}export {};`);
      places.set(file, `${page}:${text.slice(0, index).split("\n").length}`);
    }
  }
  if (places.size === 0) throw new Error("The release's Markdown has no examples, so nothing would be checked.");
  return places;
}

interface TestFile {
  assertionResults: { fullName: string; status: string; failureMessages: string[] }[];
}

async function runTests(folder: string): Promise<Outcome> {
  const report = join(folder, "results.json");
  const args = ["run", "--config=built.config.ts", "--reporter=dot", "--reporter=json", `--outputFile=${report}`];
  const { failed, output } = await node(folder, "node_modules/vitest/vitest.mjs", ...args);
  const files: TestFile[] = existsSync(report) ? JSON.parse(readFileSync(report, "utf8")).testResults : [];
  const tests = files.flatMap((file) => file.assertionResults);
  const withStatus = (wanted: string) => tests.filter(({ status }) => status === wanted);
  const failures = withStatus("failed").map(({ fullName, failureMessages }) => ({
    program: programOf(fullName),
    error: failureMessages[0]!.split("\n")[0]!,
  }));

  // These belong to no one program, so no excuse may hide them.
  const didNotLoad = files.length === 0 || files.some((file) => file.assertionResults.length === 0);
  if (didNotLoad || /Unhandled (Error|Rejection)/.test(output) || (failed && failures.length === 0)) {
    throw new Error(`The release's tests did not run to their end:\n${output}`);
  }
  return { failures, skipped: withStatus("skipped").map(({ fullName }) => programOf(fullName)) };
}

/** The example or recipe that a test runs. A test of one behaviour of a recipe goes by its own name. */
function programOf(testName: string): string {
  const example = testName.match(/^the example at '?(\S+:\d+)/)?.[1];
  const recipe = testName.match(/^(\S+\.ts) prints its result/)?.[1];
  return example ?? (recipe ? `recipes/${recipe}` : testName);
}

function node(cwd: string, ...args: string[]) {
  return new Promise<{ failed: boolean; output: string }>((resolve) => {
    execFile(process.execPath, args, { cwd, timeout: 280_000, maxBuffer: Infinity }, (error, stdout, stderr) =>
      resolve({ failed: error !== null, output: stripVTControlCharacters(stdout + stderr) }),
    );
  });
}
