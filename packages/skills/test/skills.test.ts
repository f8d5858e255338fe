import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { cache } from "@thenajs/cache";
import { agent, contextWindow, summarizeWith, tool } from "@thenajs/core";
import { checkPlugin, scriptedProvider } from "@thenajs/core/testing";
import { durable } from "@thenajs/durable";
import { pagedResults, toolSearch } from "@thenajs/on-demand";
import { privacy } from "@thenajs/privacy";
import { expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { skills } from "../src/index.js";
import { appOf, call, folderWith, reader, skillMd, warnings, write } from "./harness.js";

const twoSkills = () => folderWith({ "a/SKILL.md": skillMd("a"), "b/SKILL.md": skillMd("b") });
const schema = z.looseObject({});
const work = tool({ name: "work", description: "Works.", schema, execute: () => "w".repeat(900) });

test("it keeps the rules for plugins", () => {
  const dir = twoSkills();
  return checkPlugin(() => skills({ dir }));
});

test("a bad dir is named", async () => {
  const dir = twoSkills();
  expect(() => skills({} as never)).toThrow('"dir" must be');
  expect(() => skills({ dir: [new URL("https://example.com")] })).toThrow('"dir[0]" must be');
  await expect(reader(skills({ dir: join(dir, "c") }))).rejects.toThrow(`${join(dir, "c")} does not exist`);
  await expect(reader(skills({ dir: join(dir, "a") }))).rejects.toThrow("give the folder above");
});

test("several folders give one sorted list, in which the earlier folder wins", async () => {
  const own = folderWith({ "z/SKILL.md": skillMd("b", "Mine."), "c/SKILL.md": skillMd("c"), "README.md": "" });
  const app = await reader(skills({ dir: [pathToFileURL(own), twoSkills()] }));
  expect(await app.listed()).toEqual(["- a: For a.", "- b: For b.", "- c: For c."]);
  expect(await app.load("b")).toBe("Mine.");
});

test("with no skills there are no tools, and a warning says why", async () => {
  const seen = warnings();
  const dir = [folderWith({}), folderWith({ "a/SKILL.md.txt": skillMd("a"), ".git/config": "" })];
  expect(await (await reader(skills({ dir }))).listed()).toBeUndefined();
  expect(seen).toEqual([expect.stringContaining("has no skills"), expect.stringContaining("a has no SKILL.md")]);
});

test.each([0, 60_000])(
  "a changed, added or removed skill reaches the next run, %i ms later, past a cache",
  async (ms) => {
    const dir = twoSkills();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms });
    onTestFinished(() => void vi.useRealTimers());
    const app = await reader(skills({ dir }), cache({ tools: ["*"], scope: "global" }));
    expect(await app.load("a")).toBe("Do a.");
    write(dir, { "a/SKILL.md": skillMd("a", ms ? "Do more." : "Do A."), "c/SKILL.md": skillMd("c") });
    expect(await app.load("a")).toBe(ms ? "Do more." : "Do A.");
    rmSync(join(dir, "b"), { recursive: true });
    expect(await app.listed()).toEqual(["- a: For a.", "- c: For c."]);
  },
);

test("while the app runs, each mistake is reported once, and the runs go on", async () => {
  const seen = warnings();
  const dir = twoSkills();
  const app = await reader(skills({ dir }));
  write(dir, { "a/SKILL.md": "", "a copy of b/SKILL.md": skillMd("b", "Copy."), "c/SKILL.md": "New" });
  expect([await app.load("a"), await app.load("b")]).toEqual(["Do a.", "Do b."]);
  expect(await app.listed()).toHaveLength(2);
  const causes = ["a/SKILL.md has no front matter", 'both named "b"', "c/SKILL.md has no front matter"];
  expect(seen).toEqual(causes.map((cause) => expect.stringContaining(cause)));
  for (const cause of causes) await expect(reader(skills({ dir }))).rejects.toThrow(cause);

  rmSync(dir, { recursive: true });
  expect(await app.listed()).toBeUndefined();
  expect(seen.slice(3)).toEqual([expect.stringContaining("does not exist")]);
});

test("a loaded skill stays whole in a long run and the next turn, beside the other plugins", async () => {
  const body = `Write to ada@example.com. ${"Be exact. ".repeat(200)}End.`;
  const rounds = Array.from({ length: 12 }, (_, n) => call("work", { n }));
  const provider = scriptedProvider([call("load_skill", { name: "a" }), ...rounds, "Done.", ...rounds, "Done."]);
  const summaries = scriptedProvider(() => "So far.");
  const summarize = summarizeWith(agent({ name: "Summarizer", provider: summaries, prompt: "Summarise." }));
  const plugins = [
    toolSearch(),
    skills({ dir: folderWith({ "a/SKILL.md": skillMd("a", body) }) }),
    pagedResults({ maxChars: 1000 }),
    contextWindow({ maxChars: 6000, maxCharsPerTool: 1000, trimTo: 0.7, summarize }),
    privacy({ secret: "a secret that is long enough for any check" }),
  ];
  const app = await appOf(provider, plugins, [work]);
  const first = app.run({ prompt: "One." });
  await first;
  await app.run({ prompt: "Two.", state: JSON.parse(JSON.stringify(first.state)) });

  expect(provider.requests[0]?.tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["load_skill", "read_skill_file"]),
  );
  for (const { messages } of provider.requests.slice(1)) {
    const loaded = messages.find(({ toolName }) => toolName === "load_skill");
    expect(loaded?.content.replace(/<email:\w+>/, "ada@example.com")).toBe(body);
  }
  expect(summaries.requests[0]?.tools).toEqual([]);
});

test("it must come after toolSearch", () =>
  expect(reader(skills({ dir: twoSkills() }), toolSearch())).rejects.toThrow('"toolSearch" must come before "skills"'));

test.each([
  ["changed", (dir) => write(dir, { "a/SKILL.md": "---\ndescription: New.\n---\nNew." })],
  ["added", (dir) => write(dir, { "0/SKILL.md": skillMd("0") })],
  ["removed", (dir) => rmSync(join(dir, "a"), { recursive: true })],
])("a paused run resumes with the text that it loaded, after a skill was %s", async (_, change) => {
  warnings();
  const dir = folderWith({ "a/SKILL.md": skillMd("a") });
  const journal = durable({ dir: folderWith({}) });
  const provider = scriptedProvider([call("load_skill", { name: "a" }), call("ask"), "Done."]);
  const ask = journal.tool({ name: "ask", description: "Asks a person.", schema });
  const app = await appOf(provider, [journal, skills({ dir })], [ask]);
  const paused = await app.run({ prompt: "Go.", runId: "one" }).catch((error) => error);
  expect(paused.name).toBe("RunPaused");
  change(dir);
  for (const { id } of await journal.pending()) await journal.answer(id, { output: "Yes." });
  expect(await app.run(await journal.input("one"))).toBe("Done.");
  expect(provider.requests[2]?.messages.find(({ role }) => role === "tool")?.content).toBe("Do a.");
});
