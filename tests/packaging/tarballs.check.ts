import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { beforeAll, describe, expect, test } from "vitest";
import { listPackages } from "../../scripts/packages.mjs";
import { expectToShip, writePrograms } from "./readme.js";
import { startRegistry } from "./registry.js";
import { newFolder, root, sh } from "./shell.js";

const registry = await startRegistry();
const TARBALLS = newFolder();
beforeAll(async () => {
  await sh(root, 'pnpm --filter "./packages/*" pack --config.ignore-scripts=true --pack-destination "$TARBALLS"', {
    TARBALLS,
  });
});

// Without this flag, require() could load an ES module and hide a broken CommonJS build. Early Node 20 cannot do that.
const NODE = "node --no-experimental-require-module";
const TSC = "node_modules/.bin/tsc --strict --target es2022 --module node16 --types node";
const entries = listPackages().flatMap(({ entries }) => entries.map(({ name }) => name));

describe.each(["npm", "pnpm"])("installed with %s", (manager) => {
  const project = registry.newProject();
  beforeAll(async () => {
    await sh(project, `${manager} add "$TARBALLS"/*.tgz zod@4 typescript@6 @types/node@20`, { TARBALLS });
    writePrograms(project);
  });

  test.each(["plain.mjs", "plain.cjs"])("the README's program runs as %s", (file) =>
    expectToShip(project, `${NODE} ${file}`),
  );

  test.each([
    ["standard", ""],
    ["experimental", "--experimentalDecorators"],
  ])("it compiles with %s decorators, and runs as ESM and as CJS", async (kind, flag) => {
    await sh(project, `${TSC} --skipLibCheck ${flag} --outDir ${kind} main.mts main.cts decorated.mts decorated.cts`);
    await expectToShip(project, `${NODE} ${kind}/decorated.mjs`);
    await expectToShip(project, `${NODE} ${kind}/decorated.cjs`);
  });

  test("errors and definitions are recognised across two copies of core", async () => {
    copyFileSync(new URL("two-copies.mjs", import.meta.url), join(project, "two-copies.mjs"));
    expect(await sh(project, `${NODE} two-copies.mjs`)).toBe("recognised");
  });

  test("Flow serves its page as ESM and as CJS, and its command runs", async () => {
    const script = `(async () => {
      for (const { thenaFlow } of [require("@thenajs/flow"), await import("@thenajs/flow")]) {
        const flow = thenaFlow({ port: 0 });
        await flow.setup();
        console.log((await (await fetch(flow.url)).text()).slice(0, 15).toLowerCase());
        await flow.dispose();
      }
    })()`;
    expect((await sh(project, 'node -e "$SCRIPT"', { SCRIPT: script })).match(/<!doctype html>/g)).toHaveLength(2);
    expect(await sh(project, "node_modules/.bin/thena-flow --help")).toContain("Usage:");
  });

  test("durable and resilience can be bundled without ioredis", async () => {
    await expect(sh(project, `node -e 'require("ioredis")'`)).rejects.toThrow("Cannot find module");
    const contents = 'export * from "@thenajs/durable"; export * from "@thenajs/resilience";';
    // esbuild also accepts `import().catch()`, which Next.js does not, so look for the `try` that both accept.
    const { outputFiles } = await build({
      stdin: { contents, resolveDir: project },
      bundle: true,
      platform: "node",
      format: "esm",
      write: false,
    });
    expect(outputFiles[0]!.text.match(/try \{\s+return await import\("ioredis"\)/g)).toHaveLength(1);
  });

  test("the types of durable, resilience and the store compile without ioredis and pg", async () => {
    await expect(sh(project, `node -e 'require("pg")'`)).rejects.toThrow("Cannot find module");
    const names = ["durable", "resilience", "store", "store/postgres", "store/testing"];
    const code = names.map((name, index) => `export * as entry${index} from "@thenajs/${name}";\n`).join("");
    for (const file of ["stored.mts", "stored.cts"]) writeFileSync(join(project, file), code);
    await sh(project, `${TSC} --noEmit stored.mts stored.cts`);
  });

  test("every entry point has the same exports either way, and only /bullmq and /client need an optional peer", async () => {
    const compare = async (name: string) => {
      const imported = await sh(
        project,
        `${NODE} -e 'import("${name}").then((m) => console.log(Object.keys(m).sort()))'`,
      );
      expect(await sh(project, `${NODE} -p 'Object.keys(require("${name}")).sort()'`), name).toBe(imported);
    };
    const needPeers = ["@thenajs/durable/bullmq", "@thenajs/chat/client", "@thenajs/chat/ag-ui"];
    for (const name of entries.filter((entry) => !needPeers.includes(entry))) await compare(name);
    // `ai` 7 has no CommonJS build, and the types of `ai` 6 need those of json-schema.
    await sh(project, `${manager} add bullmq@6 ioredis@6 ai@6 @ag-ui/client@1 @types/json-schema`);
    for (const name of needPeers) await compare(name);
  });

  test("the types of every entry point compile, and import nothing that is not installed", async () => {
    const code = entries.map((name, index) => `export * as entry${index} from "${name}";\n`).join("");
    for (const file of ["all.mts", "all.cts"]) writeFileSync(join(project, file), code);
    await sh(project, `${TSC} --noEmit all.mts all.cts`);
  });
});
