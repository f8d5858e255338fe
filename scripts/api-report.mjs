// Writes the public API of built packages to packages/<folder>/<folder>.api.md. With --check, fails on a difference.
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { listPackages } from "./packages.mjs";

const { values, positionals } = parseArgs({ options: { check: { type: "boolean" } }, allowPositionals: true });
const temp = mkdtempSync(join(tmpdir(), "thena-api-"));
process.on("exit", () => rmSync(temp, { recursive: true }));

for (const { folder, path, entries } of listPackages(positionals)) {
  if (entries.length === 0) continue;
  const sections = entries.map(({ name, types }) => `## ${name}\n\n\`\`\`ts\n${declarations(path, types)}\n\`\`\`\n`);
  const [kept, fresh] = [path, temp].map((parent) => join(parent, `${folder}.api.md`));
  writeFileSync(fresh, ["# Public API\n\nWritten by `pnpm api`.\n", ...sections].join("\n"));

  if (!values.check) copyFileSync(fresh, kept);
  else if (differ(existsSync(kept) ? kept : devNull, fresh)) {
    console.error(`The API of packages/${folder} has changed. If that is meant, run \`pnpm api\` and add a changeset.`);
    process.exitCode = 1;
  }
}

function differ(...files) {
  const args = ["--no-pager", "diff", "--no-index", "--ignore-cr-at-eol", "--exit-code", ...files];
  return spawnSync("git", args, { stdio: "inherit" }).status !== 0;
}

/** An entry point's types, and the unexported ones that they reach. Comments are left out: they break nobody. */
function declarations(projectFolder, types) {
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: join(projectFolder, "package.json"),
    configObject: {
      projectFolder,
      mainEntryPointFilePath: types,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { extends: "../../tsconfig.base.json", files: [types], include: [] } },
      apiReport: {
        enabled: true,
        includeForgottenExports: true,
        reportFileName: "entry",
        reportFolder: temp,
        reportTempFolder: temp,
      },
      messages: { compilerMessageReporting: { default: { logLevel: "error" } } },
    },
  });
  const messageCallback = (message) => (message.handled = message.logLevel !== "error");
  if (!Extractor.invoke(config, { localBuild: true, messageCallback }).succeeded)
    throw new Error(`See above: ${types}`);
  const [, code] = readFileSync(join(temp, "entry.api.md"), "utf8").match(/^```ts\n(.*)^```/ms);
  return code.replace(/^ *\/\/.*\n/gm, "").trim();
}
