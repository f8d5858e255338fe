import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { expectToChat } from "./chat-page.js";
import { copyCheckout } from "./checkout.js";
import { codeBlock, expectToShip, writePrograms } from "./readme.js";
import { startRegistry } from "./registry.js";
import { newFolder, sh } from "./shell.js";

// The registry has no Thena package, so a project that looked there for one would fail to install.
const registry = await startRegistry();
const home = join(newFolder(), "My Projects");
const clone = await copyCheckout(join(home, "thena"));
const inClone = (command: string) => sh(clone, command, { "npm_config_@thenajs:registry": registry.url });
const manifestOf = (project: string) => JSON.parse(readFileSync(join(project, "package.json"), "utf8"));

describe("npm run create", () => {
  /** Runs the manual's command for this folder, then the printed steps, except for one that starts the project. */
  async function create(folder: string) {
    const commands = codeBlock("docs/install.md", "sh", "## Start a new project").split("\n");
    const printed = await inClone(commands.find((command) => command.includes(`../${folder}`))!);
    const project = join(home, folder);
    const steps = printed.split(`${project}. In that folder:`)[1]!.match(/(?<=^ {2})npm (?!start).*/gm)!;
    expect(await sh(project, steps.join("\n"))).toMatch(/Tests +\d passed/);
    return project;
  }

  test("starts an app that runs, from a clone in which nothing is installed", async () => {
    // The clone has a copy of turbo's cache, and a user's has none. This change makes turbo really build a package.
    appendFileSync(join(clone, "packages/openai/src/index.ts"), "// Changed.\n");
    await expectToShip(await create("my-app"), "npm start --silent");
  });

  test("starts a chat that works in a browser with no key", async () => {
    await expectToChat(await create("my-chat"));
  });

  test("starts a plugin that can be published, and loads in the app", async () => {
    const plugin = await create("my-plugin");
    expect(manifestOf(plugin).dependencies).toBeUndefined();
    expect(manifestOf(plugin).peerDependencies["@thenajs/core"]).toMatch(/^>=/);
    const publishAndInstall = codeBlock("docs/writing-plugins.md", "sh", "In another terminal");
    await sh(plugin, publishAndInstall.replaceAll("127.0.0.1:4873", new URL(registry.url).host));
    const load = `node -p 'require("my-plugin").myPlugin().name'`;
    expect(await sh(join(home, "my-app"), load)).toBe("myPlugin");
  });
});

describe("npm run add-to", () => {
  function newProject(name: string) {
    const project = join(home, name);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '\uFEFF{\n\t"private": true\n}\n');
    return project;
  }

  test.each(["npm", "pnpm"])("adds packages to a project on %s, and later brings them up to date", async (manager) => {
    const project = newProject(`on ${manager}`);
    await sh(project, `${manager} add zod@4`);
    const command = codeBlock("docs/install.md", "sh", "## Add Thena to a project");
    await inClone(command.replace("../shop", `"../on ${manager}"`));
    writePrograms(project);
    await expectToShip(project, "node plain.mjs");
    await expectToShip(project, "node plain.cjs");
    expect(readdirSync(project).filter((name) => name.includes("lock"))).toHaveLength(1);

    appendFileSync(join(clone, "packages/guard/README.md"), `Changed for ${manager}.`);
    await sh(project, "npm --prefix ../thena run add-to . @thenajs/chat");
    expect(await sh(project, "tail -1 node_modules/@thenajs/guard/README.md")).toContain(`Changed for ${manager}.`);
    expect(await sh(project, `node -p 'typeof require("@thenajs/chat").chatHandler'`)).toBe("function");
    const packed = readdirSync(join(project, "vendor")).map((name) => name.split("-")[1]);
    expect(packed).toEqual(["chat", "core", "durable", "guard", "openai", "store"]);
  });

  const untouched = newProject("untouched");
  test.each([
    ["", "Give a project and packages"],
    ["../untouched", "Name the packages to add"],
    ["../untouched guard gaurd", 'There is no package "gaurd"'],
    ["../missing guard", "has no package.json"],
    [". guard", "That is this clone"],
  ])("%j is refused, and changes nothing", async (args, message) => {
    await expect(inClone(`node scripts/add-to.mjs ${args}`)).rejects.toThrow(message);
    expect(readdirSync(untouched)).toEqual(["package.json"]);
  });
});

test("the manual's commands install from a git URL with pnpm", async () => {
  const project = registry.newProject();
  const THENA = pathToFileURL(await copyCheckout()).href;
  await sh(project, codeBlock("docs/install.md", "sh", "## From a git URL, with pnpm"), { THENA });

  writePrograms(project);
  await expectToShip(project, "node plain.mjs");
  await expectToShip(project, "node plain.cjs");
});
