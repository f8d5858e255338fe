// Packs built packages (the given folders of packages/, or all) and checks each tarball as a user would get it.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listPackages } from "./packages.mjs";

const SHIPPED = /^(dist\/(?!.*\.test\.)|templates\/|(package\.json|bin\.js|LICENSE|README\.md|CHANGELOG\.md)$)/;
const temp = mkdtempSync(join(tmpdir(), "thena-pack-"));
process.on("exit", () => rmSync(temp, { recursive: true }));

for (const { folder, path, manifest } of listPackages(process.argv.slice(2))) {
  const tarball = join(temp, `${folder}.tgz`);
  execFileSync("pnpm", ["pack", "--config.ignore-scripts=true", "--out", tarball], { cwd: path });
  const problems = [
    ...contentProblems(tarball),
    ...complaints("publint", "run", tarball, "--strict"),
    // A package that is only a command has nothing to import, and so no types to get wrong.
    ...(manifest.exports ? complaints("attw", tarball, "--no-definitely-typed") : []),
  ];
  console.log(`${manifest.name}: ${problems.length ? `\n${problems.join("\n")}` : "ok"}`);
  if (problems.length) process.exitCode = 1;
}

function* contentProblems(tarball) {
  const tar = (...args) => execFileSync("tar", ["-f", tarball, ...args], { encoding: "utf8" });
  const files = tar("-t")
    .trim()
    .replace(/^package\//gm, "")
    .split("\n");
  const packed = tar("-xO", "package/package.json");
  const { license, exports } = JSON.parse(packed);

  for (const file of files) {
    if (!SHIPPED.test(file)) yield `${file} should not be packed. See "files" in package.json.`;
  }
  if (!files.includes("README.md")) yield "README.md is missing.";
  const hasLicence = files.includes("LICENSE") && tar("-xO", "package/LICENSE") === readFileSync("LICENSE", "utf8");
  if (!hasLicence || license !== "MIT") yield 'It needs the repository\'s LICENSE, and "license": "MIT".';
  // attw passes a package that has no types at all.
  if (exports && !files.includes("dist/index.d.ts")) yield "It has no types. Run `pnpm build`.";
  if (/"(workspace|link|file|catalog):/.test(packed)) yield "package.json links to a local package. Give a range.";
}

function* complaints(command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: "utf8" });
  if (status !== 0) yield `${command}: ${error ?? stdout + stderr}`;
}
