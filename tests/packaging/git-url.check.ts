import { pathToFileURL } from "node:url";
import { test } from "vitest";
import { copyCheckout } from "./checkout.js";
import { codeBlock, expectToShip, writePrograms } from "./readme.js";
import { startRegistry } from "./registry.js";
import { sh } from "./shell.js";

const registry = await startRegistry();
const THENA = pathToFileURL(await copyCheckout()).href;

test.each(["npm", "pnpm"])("the manual's commands install from a git URL with %s", async (manager) => {
  const project = registry.newProject();
  await sh(project, codeBlock("docs/install.md", "sh", `## From git, with ${manager}`), { THENA });

  writePrograms(project);
  await expectToShip(project, "node plain.mjs");
  await expectToShip(project, "node plain.cjs");
});
