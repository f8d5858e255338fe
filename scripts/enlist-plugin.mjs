// Adds a new plugin to each list that should hold every plugin.
import { readFileSync, writeFileSync } from "node:fs";
import { factoryName } from "../packages/create-thena/src/names.ts";

const MARK = /^ *\/\/ `pnpm new-plugin` adds a plugin above this line\.$/m;

const read = (path) => readFileSync(path, "utf8");

function above(place, line, text) {
  if (!place.test(text)) throw new Error(`No line matches ${place}, so there is no place for: ${line}`);
  return text.replace(place, (found) => `${line}\n${found}`);
}

/** Returns the paths that it wrote. */
export function enlist(folder, { name: packageName, description }) {
  const [, factory] = read(`packages/${folder}/src/${folder}.ts`).match(/export function (\w+)/);

  const withFactory = (from) => (code) => {
    const local = factoryName(factory, code);
    const imported = `import { ${factory}${local === factory ? "" : ` as ${local}`} } from "${from}";`;
    return above(/^import /m, imported, above(MARK, `${local}: () => ${local}(),`, code));
  };

  function withDependency(json) {
    const manifest = JSON.parse(json);
    const names = Object.entries({ ...manifest.devDependencies, [packageName]: "workspace:*" });
    return JSON.stringify({ ...manifest, devDependencies: Object.fromEntries(names.sort()) }, null, 2);
  }

  const smokeCase = `"${folder}": ["${folder}", async () => ({}), twice("Live on staging.")],`;
  const link = `[\`${packageName}\`](packages/${folder}/README.md)`;
  const edits = {
    "tests/package.json": withDependency,
    "tests/composition/plugins.ts": withFactory(packageName),
    "bench/prompt-cache.mjs": withFactory(`../packages/${folder}/dist/index.js`),
    "tests/runtimes/smoke.check.ts": (code) => above(MARK, smokeCase, code),
    "docs/install.md": (text) => above(/^\| flow \|/m, `| ${folder} | Yes | Yes | Yes | none |`, text),
    "README.md": (text) => above(/^\| \[`create-thena`\]/m, `| ${link} | ${description} |`, text),
  };
  for (const [path, edit] of Object.entries(edits)) writeFileSync(path, edit(read(path)));

  const program = `tests/runtimes/programs/${folder}.mjs`;
  writeFileSync(
    program,
    `import { ${factory} } from "${packageName}";
import { createApp } from "./shared.mjs";

const app = await createApp([${factory}()]);

export default () => app.run({ prompt: "Ship billing." });
`,
  );
  return [...Object.keys(edits), program];
}
