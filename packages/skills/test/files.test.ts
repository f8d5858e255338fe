import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skills } from "../src/index.js";
import { folderWith, reader, skillMd } from "./harness.js";

test("a skill's files are listed and read, also where its folder is a link", async () => {
  const real = folderWith({ "SKILL.md": skillMd("pdf"), "refs/a.md": "A\r\nB", "z.txt": "Z", ".env": "secret" });
  const dir = folderWith({});
  symlinkSync(real, join(dir, "pdf"));
  symlinkSync("z.txt", join(real, "alias.txt"));
  const app = await reader(skills({ dir }));
  expect(await app.load("pdf")).toMatch(/^Do pdf\.\n\n.*:\n- alias.txt\n- z.txt\n- refs\/a.md$/);
  expect(await app.read("pdf", "./refs/a.md")).toBe("A\nB");
  expect(await app.read("pdf", "alias.txt")).toBe("Z");
});

test("a long list of files is cut, and says so", async () => {
  const files = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [`pdf/${n}.md`, ""]));
  const app = await reader(skills({ dir: folderWith({ ...files, "pdf/SKILL.md": skillMd("pdf") }) }));
  const text = await app.load("pdf");
  expect(text.match(/^- /gm)).toHaveLength(100);
  expect(text).toMatch(/more files than these\.$/);
});

test("no path or link leads out of the folder, and only small text files are read", async () => {
  const dir = folderWith({
    "pdf/SKILL.md": skillMd("pdf"),
    "pdf/.git/config": "secret",
    "pdf/huge.txt": "x".repeat(256_001),
    "pdf/logo.png": Buffer.from([0x89, 0x50, 0, 1]),
    "pdf-2/SKILL.md": skillMd("other", "secret"),
  });
  symlinkSync("../pdf-2/SKILL.md", join(dir, "pdf/file-link"));
  symlinkSync("../pdf-2", join(dir, "pdf/folder-link"));
  symlinkSync("loop", join(dir, "pdf/loop"));
  execFileSync("mkfifo", [join(dir, "pdf/pipe")]);
  const app = await reader(skills({ dir }));
  const causes = {
    "../pdf-2/SKILL.md": "outside",
    "a/../../missing": "outside",
    [join(dir, "pdf-2/SKILL.md")]: "outside",
    ".git/config": "hidden",
    "file-link": "leads out",
    "folder-link/SKILL.md": "leads out",
    loop: "ELOOP",
    "SKILL.md\0": "cannot be read",
    pipe: "not a regular file",
    "": "not a regular file",
    "huge.txt": "the limit is 256000",
    "logo.png": "not UTF-8",
    "missing.md": "does not exist",
  };
  for (const [path, cause] of Object.entries(causes)) {
    const answer = await app.read("pdf", path);
    expect(answer).toMatch(new RegExp(`^Error: That file .*${cause}`));
    expect(answer).not.toContain(dir);
  }
  expect(await app.read("../pdf-2", "SKILL.md")).toMatch("Error: There is no skill");
});

test("a SKILL.md that links out of its folder is refused", async () => {
  const dir = folderWith({ "elsewhere.md": skillMd("pdf"), "pdf/a.md": "" });
  symlinkSync("../elsewhere.md", join(dir, "pdf/SKILL.md"));
  await expect(reader(skills({ dir }))).rejects.toThrow("SKILL.md is a link that leads out");
});
