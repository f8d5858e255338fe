// Makes packages/<name> from create-thena's plugin template, with all else that CI asks of a package.
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { scaffold } from "../packages/create-thena/src/scaffold.ts";
import { enlist } from "./enlist-plugin.mjs";

const [name, ...rest] = process.argv.slice(2);
const folder = `packages/${name}`;
const packageName = `@thenajs/${name}`;

const pnpm = (...args) => execFileSync("pnpm", args, { stdio: ["ignore", "inherit", "inherit"] });
const output = (command, ...args) => execFileSync(command, args, { encoding: "utf8" });
const readManifest = (path) => JSON.parse(readFileSync(`${path}/package.json`, "utf8"));

try {
  if (name === undefined || rest.length) throw new Error("Give one name, as in: pnpm new-plugin audit-log");
  const workspace = JSON.parse(output("pnpm", "list", "--recursive", "--depth=-1", "--json"));
  const hasProgram = existsSync(`tests/runtimes/programs/${name}.mjs`);
  if (name === "dist" || hasProgram || workspace.some((project) => project.name === packageName)) {
    throw new Error(`The name "${name}" is taken in this repository. Choose another.`);
  }
  scaffold(["plugin"], folder, { name, packageName });
} catch (error) {
  console.error(error.message);
  process.exit(1);
}

// Here the tools are the root's, and every package builds and tests the same way.
const { license, scripts } = readManifest("packages/core");
const manifest = { ...readManifest(folder), license, scripts, devDependencies: { "@thenajs/core": "workspace:*" } };
writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
copyFileSync("LICENSE", `${folder}/LICENSE`);
writeFileSync(`.changeset/add-${name}.md`, `---\n"${packageName}": minor\n---\n\nThe first release.\n`);
const edited = enlist(name, manifest);

pnpm("install", "--no-frozen-lockfile", "--prefer-offline");
pnpm("biome", "check", "--write", folder, ...edited);
// `pnpm api` would first build every package, which takes minutes.
pnpm("run", "build", `--filter=${packageName}`);
pnpm("exec", "node", "scripts/api-report.mjs", name);
console.log(`\nStart in ${folder}/src/${name}.ts, and test with: pnpm --filter ${packageName} test`);
console.log("Then rewrite its description, in its package.json and in README.md.");
console.log(`It is now listed in these files, where you give it any options that it needs:\n  ${edited.join("\n  ")}`);
