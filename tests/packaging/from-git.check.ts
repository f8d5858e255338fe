import { appendFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { applyDiffs } from "../support/diffs.js";
import { startPostgres } from "../support/postgres.js";
import { expectToChat, openChat } from "./chat-page.js";
import { copyCheckout } from "./checkout.js";
import { codeBlock, expectToShip, writePrograms } from "./readme.js";
import { startRegistry } from "./registry.js";
import { newFolder, root, sh } from "./shell.js";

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

  const publishAndInstall = codeBlock("docs/writing-plugins.md", "sh", "In another terminal").replaceAll(
    "127.0.0.1:4873",
    new URL(registry.url).host,
  );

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
    await sh(plugin, publishAndInstall);
    const load = `node -p 'require("my-plugin").myPlugin().name'`;
    expect(await sh(join(home, "my-app"), load)).toBe("myPlugin");
  });

  test("the chat grows as its guide says, and a published plugin stores data in its Postgres", async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.stop);
    const [chat, plugin] = [join(home, "my-chat"), join(home, "my-plugin")];
    const write = (path: string, text: string) =>
      writeFileSync(path, text.replace("postgres://localhost:5432/chat", postgres.url));

    await inClone("npm run add-to ../my-plugin store");
    const [counter] = codeBlock("docs/writing-plugins.md", "ts", "## Storing data").split("const store = files()");
    write(
      join(plugin, "src/index.ts"),
      `${counter!.replaceAll("run.data.userId", "run.tags.owner")}export { runCounter };`,
    );
    await sh(plugin, publishAndInstall.replace("1.0.0", "2.0.0").replace("../my-app", "../my-chat"));
    expect(Object.keys(manifestOf(plugin).peerDependencies)).toEqual(["@thenajs/core", "@thenajs/store"]);

    const guide = readFileSync(join(root, "docs/chat.md"), "utf8");
    await sh(chat, "npm install pg; mkdir -p skills/refunds");
    await inClone(guide.match(/npm run add-to [^`]+/)![0]);
    write(join(chat, "skills/refunds/SKILL.md"), codeBlock("packages/skills/README.md", "md"));
    write(join(chat, "src/staff.ts"), codeBlock("docs/chat.md", "ts", "`src/staff.ts`"));
    const sources = ["src/chat.ts", "src/scripted-model.ts"].map((file) => join(chat, file));
    const texts = () => sources.map((path) => readFileSync(path, "utf8"));
    const counted = texts()[0]!.replace("await app.use(journal);", "$& await app.use(runCounter(journal.store));");
    write(sources[0]!, `import { runCounter } from "my-plugin";\n${counted}`);

    // Staff first decide on the model's own call, and then on one from its script.
    for (const steps of guide.split("### Add skills")) {
      for (const [at, text] of applyDiffs(steps, texts()).entries()) write(sources[at]!, text);
      await sh(chat, "npm run typecheck; npm test");
      const { page, restart } = await openChat(chat);
      await page.getByLabel("Message").fill("Cancel order 700");
      await page.keyboard.press("Enter");
      await page.getByText("Staff will decide.").waitFor();
      expect(await page.getByRole("button").allTextContents()).toEqual(["Send"]);
      const server = await restart();
      await sh(chat, "npx tsx src/staff.ts 700");
      await page.getByText("Done. Order 700 is cancelled.").waitFor();
      await server.stop();
    }

    const read = `require("@thenajs/store/postgres").postgres("${postgres.url}").read("runCounter:local")`;
    // Each of the two runs began, and resumed once.
    expect(await sh(chat, `node -e '${read}.then((log) => console.log(log.head))'`)).toBe('{"version":1,"runs":4}');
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
