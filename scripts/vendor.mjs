// Installs this clone's packages in another project, as tarballs in its vendor/ folder.
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { listPackages } from "./packages.mjs";

const clone = resolve(fileURLToPath(new URL("..", import.meta.url)));
const libraries = listPackages().filter(({ entries }) => entries.length > 0);

/** npm runs a script in the clone's root. A path is relative to the folder in which the user typed the command. */
export const userFolder = process.env.INIT_CWD ?? process.cwd();

/**
 * Installs the named packages, and the Thena packages that they need. The Thena packages that the project already has
 * are packed again too, since packages from different commits may not work together.
 */
export function vendor(project, names = []) {
  const file = join(project, "package.json");
  if (project === clone) throw new Error("That is this clone. Give the folder of your own project.");
  if (!existsSync(file))
    throw new Error(`${project} has no package.json. Run \`npm init\` there, or \`npm run create\`.`);
  const text = readFileSync(file, "utf8").trimStart();
  const manifest = parse(text, file);
  const present = librariesIn({ ...manifest.dependencies, ...manifest.devDependencies });
  const named = names.map(findLibrary);
  const chosen = withNeeded([...named, ...present]);
  if (chosen.length === 0) throw new Error(`Name the packages to add. Choose from: ${choices()}.`);

  build(chosen);
  const folder = join(project, "vendor");
  mkdirSync(folder, { recursive: true });
  const before = readdirSync(folder);
  const outdated = [];
  const isPlugin = librariesIn({ ...manifest.peerDependencies }).length > 0;
  if (isPlugin) makePeers(manifest, [...named, ...librariesIn({ ...manifest.dependencies })]);
  for (const library of chosen) {
    const { name } = library.manifest;
    const list = isPlugin || manifest.devDependencies?.[name] ? "devDependencies" : "dependencies";
    const source = `file:vendor/${pack(library, folder)}`;
    const previous = manifest[list]?.[name];
    outdated.push(...before.filter((tarball) => previous === `file:vendor/${tarball}` && previous !== source));
    manifest[list] = { ...manifest[list], [name]: source };
  }
  writeFileSync(file, `${JSON.stringify(manifest, null, text.match(/^[ \t]+/m)?.[0] ?? 2)}\n`);
  install(project);
  for (const tarball of outdated) rmSync(join(folder, tarball));
  return chosen.map((library) => library.manifest.name);
}

/** A plugin is published without vendor/. So only its tests use those copies, and its users bring their own. */
function makePeers(plugin, needed) {
  for (const { manifest } of needed) {
    plugin.peerDependencies[manifest.name] ??= `>=${manifest.version} <1`;
    delete plugin.dependencies?.[manifest.name];
  }
}

function parse(text, file) {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`${file} is not valid JSON: ${cause.message}`, { cause });
  }
}

const choices = () => libraries.map(({ folder }) => folder).join(", ");
const librariesIn = (dependencies) => libraries.filter(({ manifest }) => manifest.name in dependencies);

function findLibrary(name) {
  const library = libraries.find(({ folder, manifest }) => [folder, manifest.name].includes(name.toLowerCase()));
  if (!library) throw new Error(`There is no package ${JSON.stringify(name)}. Choose from: ${choices()}.`);
  return library;
}

function withNeeded(wanted) {
  // A loop over a Set also visits what is added during the loop.
  const all = new Set(wanted);
  for (const { manifest } of all) {
    for (const needed of librariesIn({ ...manifest.dependencies, ...manifest.peerDependencies })) all.add(needed);
  }
  return [...all];
}

// Through node, since Windows starts a package's command only through a shell, which would split a path at its spaces.
const runTool = (script, args, options) =>
  execFileSync(process.execPath, [join(clone, "node_modules", script), ...args], options);

function build(chosen) {
  const args = [
    "run",
    "build",
    "--output-logs=errors-only",
    ...chosen.map(({ manifest }) => `--filter=${manifest.name}`),
  ];
  // Not `pnpm turbo`, which puts the relative ./node_modules/.bin first on the PATH. Turbo would find pnpm there, and
  // then fail to start it from a package's folder.
  runTool("turbo/bin/turbo", args, { cwd: clone, stdio: "inherit" });
}

/** The tarball's name has a hash of its content, so that no lockfile or cache takes it for an earlier one. */
function pack({ folder: name, path }, folder) {
  const draft = join(folder, `thenajs-${name}.draft.tgz`);
  runTool("pnpm/bin/pnpm.cjs", ["pack", "--config.ignore-scripts=true", "--out", draft], { cwd: path });
  const tarball = `thenajs-${name}-${createHash("sha256").update(readFileSync(draft)).digest("hex").slice(0, 8)}.tgz`;
  renameSync(draft, join(folder, tarball));
  return tarball;
}

const INSTALL_COMMANDS = {
  "pnpm-lock.yaml": "pnpm install --no-frozen-lockfile",
  "yarn.lock": "yarn install",
  "bun.lock": "bun install",
  "package-lock.json": "npm install",
};

/** By the nearest lockfile, which in a monorepo is above the project. The clone's own lockfile does not count. */
function installCommand(folder) {
  if (folder === clone || folder === dirname(folder)) return "npm install";
  const lockfile = Object.keys(INSTALL_COMMANDS).find((name) => existsSync(join(folder, name)));
  return INSTALL_COMMANDS[lockfile] ?? installCommand(dirname(folder));
}

function install(project) {
  const command = installCommand(project);
  // The user's own pnpm made the project's node_modules, and may be of another version than the clone's.
  const paths = process.env.PATH.split(delimiter).filter((path) => !path.startsWith(join(clone, "node_modules")));
  const env = { ...process.env, PATH: paths.join(delimiter) };
  if (spawnSync(command, { cwd: project, env, shell: true, stdio: "inherit" }).status !== 0) {
    throw new Error(`The packages are in vendor/, but \`${command}\` failed. Fix the cause, and run it in ${project}.`);
  }
}
