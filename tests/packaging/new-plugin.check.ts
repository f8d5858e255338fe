import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyCheckout } from "./checkout.js";
import { sh } from "./shell.js";

const copy = await copyCheckout();
await sh(copy, "npm run setup");

test.each([
  ["", "Give one name"],
  ["audit log", "Give one name"],
  ["AuditLog", "cannot be the name"],
  ["../audit", "cannot be the name"],
  ["@thenajs/audit", "cannot be the name"],
  ["cache", "is taken"],
  ["demo", "is taken"],
  ["create-thena", "is in use"],
])("new-plugin %j is refused, and changes nothing", async (args, message) => {
  await expect(sh(copy, `pnpm new-plugin ${args}`)).rejects.toThrow(message);
  expect(await sh(copy, "git status --porcelain")).toBe("");
});

test("a new plugin passes CI's checks untouched", async () => {
  await sh(copy, "pnpm new-plugin just-made");
  await sh(
    copy,
    `npm run setup
    pnpm lint
    pnpm tsc
    pnpm check:docs packages/just-made/README.md
    pnpm check:api just-made
    pnpm check:tarballs just-made`,
  );
  expect(await sh(copy, "pnpm --filter @thenajs/just-made test")).toContain("3 passed");
  const naming = await sh(
    copy,
    "git grep --untracked -l just-made -- tests/composition tests/runtimes bench docs README.md",
  );
  expect(naming.trim().split("\n")).toHaveLength(6);
  await sh(copy, "pnpm vitest run tests/composition/composition.test.ts");
  expect(await sh(copy, "pnpm changeset status")).toContain("@thenajs/just-made");
});

test("those checks catch a changed API, a packed test and a missing licence", async () => {
  const edit = (file: string, from: string, to: string) => {
    const path = join(copy, "packages/just-made", file);
    writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
  };
  edit("src/just-made.ts", "maxCalls?: number", "maxCalls?: 1 | 2");
  edit("package.json", '"files": [', '"files": ["test",');
  edit("LICENSE", "MIT", "");

  await expect(sh(copy, "pnpm check:api just-made")).rejects.toThrow(/^\+ +maxCalls\?: 1 \| 2/m);
  await expect(sh(copy, "pnpm check:tarballs just-made")).rejects.toThrow(/should not be packed.*LICENSE/s);
});
