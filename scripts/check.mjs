// `pnpm check`: the checks and tests that bear on what differs from main, or from the given commit.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { listPackages } from "./packages.mjs";

// Every package runs on core, core bundles context-window, and the scripts and the root's config apply to all.
const REACHES_EVERYTHING =
  /^(packages\/(core|context-window)\/|scripts\/|tests\/package\.json$|[^/]+\.(json|ts|yaml)$)/;

const changed = changedFiles(process.argv[2] ?? "main");
const code = changed.filter((file) => !file.endsWith(".md"));
const isFull = code.some((file) => REACHES_EVERYTHING.test(file));
const folders = [...new Set(code.flatMap((file) => file.match(/^(packages|apps|tests)\/[^/]+|^recipes/)?.[0] ?? []))];
const packages = listPackages().filter(
  ({ folder }) => isFull || changed.some((file) => file.startsWith(`packages/${folder}/`)),
);
console.log(`Checking ${isFull ? "everything" : ["the docs", ...folders].join(", ")}.`);

// Each of these uses about one core, so they run two at a time. The tests then have the machine to themselves.
const results = await Promise.all([checkSource(), checkBuilds()]);
process.exitCode = results.every(Boolean) && runTests() ? 0 : 1;

function git(...args) {
  return execFileSync("git", args, { encoding: "utf8" }).split("\0").filter(Boolean);
}

/** Uncommitted and new files count. A moved file counts in both places. */
function changedFiles(base) {
  if (spawnSync("git", ["merge-base", base, "HEAD"]).status !== 0) {
    console.error(`Cannot compare with "${base}". Name a branch or commit, as in: pnpm check origin/main`);
    process.exit(1);
  }
  return [
    ...git("diff", "-z", "--name-only", "--no-renames", "--merge-base", base),
    ...git("ls-files", "-z", "--others", "--exclude-standard"),
  ];
}

async function checkSource() {
  const pages = listPages().map((page) => ["types of a page", "tsc", "-p", page]);
  return inTurn([
    ["lint", "biome", "check", "--error-on-warnings"],
    ["types", "tsc", "--incremental", "--tsBuildInfoFile", "node_modules/.cache/check.tsbuildinfo"],
    ...pages,
    ["imports", "node", "scripts/check-imports.mjs"],
  ]);
}

/** A browser page has a tsconfig of its own. It is checked if its folder changed, or a package that it imports. */
function listPages() {
  const pages = git("ls-files", "-z", "*/page/tsconfig.json").map((file) => file.replace("/tsconfig.json", ""));
  return pages.filter((page) => isFull || folders.some((folder) => page.startsWith(`${folder}/`)) || usesChanged(page));
}

function usesChanged(folder) {
  const sources = git("ls-files", "-z", `${folder}/*.ts`, `${folder}/*.tsx`).filter(existsSync);
  return sources.some((file) => packages.some(({ manifest }) => readFileSync(file, "utf8").includes(manifest.name)));
}

function checkBuilds() {
  const turbo = (task, paths) => ["turbo", "run", task, "--output-logs=errors-only", ...paths.map(toFilter)];
  const toFilter = (path) => `--filter=./${path}`;
  const names = packages.map(({ folder }) => folder);
  const paths = names.map((name) => `packages/${name}`);
  const api = [
    ["declarations", ...turbo("build", paths)],
    ["API reports", "node", "scripts/api-report.mjs", "--check", ...names],
  ];
  return inTurn([
    // Tests run against source, except those that start Flow or an app. This comes first, as it clears declarations.
    ["build", ...turbo("build:js", ["packages/flow", ...appsToTest()])],
    ...(names.length ? api : []),
    ["types in the docs", "node", "scripts/check-docs.mjs"],
  ]);
}

function appsToTest() {
  return isFull ? ["apps/*"] : folders.filter((folder) => folder.startsWith("apps/") && existsSync(folder));
}

/** Stops at the first step that fails. Only that step's output is shown, since two steps run at once. */
async function inTurn(steps) {
  for (const [name, command, ...args] of steps) {
    const start = Date.now();
    const child = spawn(command, args, { stdio: ["ignore", "pipe", "pipe"] });
    const output = [];
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => output.push(chunk));
    const [status] = await once(child, "close");
    console.log(`${status === 0 ? "ok    " : "FAILED"} ${name} (${Math.round((Date.now() - start) / 1000)} s)`);
    if (status !== 0) {
      process.stderr.write(Buffer.concat(output));
      return false;
    }
  }
  return true;
}

function runTests() {
  const vitest = (args, env) => spawnSync("vitest", args, { stdio: "inherit", env }).status === 0;
  if (isFull) return vitest(["run"], process.env);

  // `vitest related` runs each test file that is one of these files, or imports one by any route.
  const inFolders = folders.length ? git("ls-files", "-z", "-co", "--exclude-standard", ...folders) : [];
  // Given a package.json or a config of Vite's or its own, it would run every test.
  const files = inFolders.filter((file) => !/\/(package\.json|vite(st)?\.config\.\w+)$/.test(file));
  // These tests read or start what they check, so no import leads to them.
  files.push("tests/docs.test.ts", "tests/workspace.test.ts");
  if (folders.includes("recipes") || usesChanged("recipes")) files.push("tests/recipes.test.ts");
  if (changed.includes("docs/evals.md") || folders.includes("packages/flow")) files.push("tests/evals.test.ts");

  const skipped = foldersLeftToCi().map((folder) => `--exclude=${folder}/**`);
  const fewerCases = {
    ...(folders.includes("tests/composition") ? {} : { DRAWS: "5" }),
    ...(folders.includes("packages/durable") ? {} : { CRASH_POINTS: "2" }),
  };
  return vitest(["related", "--run", ...skipped, ...files], { ...fewerCases, ...process.env });
}

/**
 * Most packages' tests use some other plugin, so following every import would run most of the suite. A package is tested
 * only if it changed or depends on one that did. An app is tested only if it changed, as no other was built above.
 */
function foldersLeftToCi() {
  const apps = git("ls-files", "-z", "apps/*/package.json").map((file) => file.replace("/package.json", ""));
  const dependsOnChanged = ({ dependencies, peerDependencies }) =>
    packages.some(({ manifest }) => manifest.name in { ...dependencies, ...peerDependencies });
  const unaffected = folders.includes("tests/support")
    ? []
    : listPackages().filter(({ manifest }) => !dependsOnChanged(manifest));
  return [...apps, ...unaffected.map(({ folder }) => `packages/${folder}`)].filter((path) => !folders.includes(path));
}
