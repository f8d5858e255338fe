// Takes released commits out of git history, so that checks and benchmarks can run them beside this checkout.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { listPackages } from "./packages.mjs";

/** The commits that users have. Add each new release. */
export const RELEASES = ["69bfd14", "6b0c833"];

const root = fileURLToPath(new URL("..", import.meta.url));

/** Copies these paths of a commit into a new temporary folder, which the caller removes. */
export function extract(commit, paths) {
  if (spawnSync("git", ["cat-file", "-e", `${commit}^{commit}`], { cwd: root }).status !== 0) {
    throw new Error(
      `Commit ${commit} is not in this clone's history. If the clone is shallow, run \`git fetch --unshallow\`, ` +
        "or give GitHub's checkout action `fetch-depth: 0`.",
    );
  }
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "thena-release-")));
  const archive = execFileSync("git", ["archive", commit, ...paths], { cwd: root, maxBuffer: Infinity });
  execFileSync("tar", ["-x", "-C", folder], { input: archive });
  return folder;
}

/** Lets programs in `folder` import `packages` by name, and what this checkout's root and tests use, with no install. */
export function linkModules(folder, packages) {
  for (const { manifest, path } of packages) link(path, join(folder, "node_modules", manifest.name));
  for (const modules of ["node_modules", "tests/node_modules"]) {
    for (const name of readdirSync(join(root, modules))) {
      if (name.startsWith(".") || name === "@thenajs") continue;
      link(join(root, modules, name), join(folder, modules, name));
    }
  }
}

/**
 * Builds a commit's libraries in a new temporary folder, which the caller removes. A program in that folder gets them
 * from `@thenajs/*` or `packages/<name>/dist`. The build is ESM only, with no types, commands or page for Flow, and its
 * dependencies are the versions that this checkout has installed.
 */
export async function buildRelease(commit) {
  const folder = extract(commit, ["packages", "tsconfig.base.json"]);
  const libraries = listPackages([], join(folder, "packages")).filter(({ entries }) => entries.length > 0);
  linkModules(folder, libraries);
  await Promise.all(libraries.map((library) => buildLibrary(library, folder, commit)));
  return folder;
}

function buildLibrary({ folder: name, path, manifest, entries }, folder, commit) {
  const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
  for (const dependency of dependencies.filter((other) => !other.startsWith("@thenajs/"))) {
    const places = [join(root, "packages", name), root].map((parent) => join(parent, "node_modules", dependency));
    const installed = places.find(existsSync);
    if (!installed)
      throw new Error(`${manifest.name} at ${commit} needs ${dependency}. Add it to the root package.json.`);
    link(installed, join(path, "node_modules", dependency));
  }
  // The settings of tsup.config.ts, so that a benchmark compares like with like.
  return build({
    absWorkingDir: path,
    entryPoints: entries.map((entry) => `src/${entry.name.slice(manifest.name.length + 1) || "index"}.ts`),
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    tsconfig: join(folder, "tsconfig.base.json"),
    external: dependencies,
    // Core bundles this package. Its source spares building one before the other.
    alias: { "@thenajs/context-window": join(folder, "packages/context-window/src/index.ts") },
  });
}

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}
