import { join } from "node:path";
import { expect, test } from "vitest";
import { skills } from "../src/index.js";
import { folderWith, reader, skillMd } from "./harness.js";

const plain = skillMd("pdf");
const withFields = (fields) => `---\n${fields}\n---\nDo pdf.`;

test.each([
  ["a BOM", `\uFEFF${plain}`],
  ["CRLF", plain.replaceAll("\n", "\r\n")],
  ["CR", plain.replaceAll("\n", "\r")],
  ["empty lines first", `\n \n${plain}`],
  ["spaces after each line", plain.replaceAll("\n", "  \n")],
  ["an indent on each line", plain.replace(/^/gm, "  ")],
  ["tabs", withFields("name:\tpdf\ndescription:\tFor\n\tpdf.\nmetadata:\n\tauthor: me")],
  ["capitals and no spaces", withFields("Name:pdf\nDescription:For pdf.")],
  ["no name", withFields("description: For pdf.")],
  ["comments", withFields("# Mine\nname: pdf # short\ndescription: 'For pdf.' # long")],
  ["a block", withFields("description: >-\n  For\n\n  pdf.\nname: pdf")],
  [
    "other fields",
    withFields("description: For pdf.\nargument-hint: [a] [b]\nallowed-tools:\n- Read\nlicense: See: MIT"),
  ],
])("a SKILL.md with %s loads", async (_, text) => {
  const app = await reader(skills({ dir: folderWith({ "pdf/SKILL.md": text }) }));
  expect(await app.listed()).toEqual(["- pdf: For pdf."]);
  expect(await app.load("pdf")).toBe("Do pdf.");
});

test.each(["Use when: asked", "Fixes bug #12 and C#", "[Beta] **PDF** files", "`pdf` in C:\\new", "> 5 pages", "null"])(
  "the description %s is read as it stands",
  async (description) => {
    const dir = folderWith({ "pdf/SKILL.md": withFields(`description: ${description}`) });
    expect(await (await reader(skills({ dir }))).listed()).toEqual([`- pdf: ${description}`]);
  },
);

test("a name may be a number or differ from its folder, the file may be skill.md, and a body keeps its rules", async () => {
  const app = await reader(skills({ dir: folderWith({ "spy/skill.md": skillMd("007", "One\n---\nTwo") }) }));
  expect(await app.load("007")).toBe("One\n---\nTwo");
});

test("a skill that only a person may start is left out", async () => {
  const deploy = withFields("description: Deploys.\ndisable-model-invocation: true");
  const app = await reader(skills({ dir: folderWith({ "deploy/SKILL.md": deploy, "pdf/SKILL.md": plain }) }));
  expect(await app.listed()).toEqual(["- pdf: For pdf."]);
  expect(await app.load("deploy")).toMatch("Error: There is no skill");
});

test.each([
  ["is not UTF-8 text. If it is text, save it as UTF-8", Buffer.from(`\uFEFF${plain}`, "utf16le")],
  ["is not UTF-8 text", Buffer.from(skillMd("café"), "latin1")],
  ["has no front matter", "# PDF"],
  ["has no front matter", ""],
  ["has front matter that does not end", "---\nname: pdf\n"],
  ['has no "description"', withFields("name: pdf\ndescription:")],
  ['has no "description"', withFields("Just words")],
  ['has a "name" that is not text', withFields("name: [a]\ndescription: b")],
  ["has invalid YAML at line 5", `\n${withFields("description: a\n  b\ndescription: c")}`],
  ["has invalid YAML at line 2", withFields('description: "PDF" files')],
  ["has invalid YAML at line 3", withFields("description: For\nfiles")],
])("start-up names a file that %s", async (cause, text) => {
  const dir = folderWith({ "pdf/SKILL.md": text });
  await expect(reader(skills({ dir }))).rejects.toThrow(`${join(dir, "pdf/SKILL.md")} ${cause}`);
});
