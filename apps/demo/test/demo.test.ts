import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { makeRepository } from "#support/repository";

const main = fileURLToPath(new URL("../dist/main.js", import.meta.url));
const newDir = () => mkdtempSync(join(tmpdir(), "thena-"));

const demo = (path, env = {}) =>
  new Promise<any>((resolve) => {
    const options = { cwd: newDir(), env: { PATH: process.env.PATH, ...env } };
    execFile(process.execPath, [main, path], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

test("it drafts notes from a real repository through the window, the guard and the cache, and exits", async () => {
  const { code, stdout, stderr } = await demo(makeRepository());
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("rule-based stand-in");
  expect(stdout).toMatch(/120 commits since the start, of which \d+ did not fit/);
  expect(stdout).toMatch(/## Fixed\n- Fix part 118 of the billing service \(\w+, 1 file changed/);
  expect(stdout).toContain("- billing.js:1:// TODO: round the total");
  expect(stdout.match(/denied deploy|cut short: 1|answered \d of \d/g)).toEqual(
    [0, 5].flatMap((hits) => ["denied deploy", "cut short: 1", `answered ${hits} of 5`]),
  );
  expect(readFileSync(stdout.match(/Deployed to staging: (.*)/)[1], "utf8")).toContain("# Release notes");
  const reports = [...stdout.matchAll(/report {2}(.*)/g)].map(([, file]) => JSON.parse(readFileSync(file, "utf8")));
  expect(reports.map(({ status }) => status)).toEqual(["ok", "ok"]);
});

test("it starts at the last tag, and a commit's escape codes do not reach the terminal", async () => {
  const path = makeRepository(["Add the old thing", "Add \x1b[2Jcolour"]);
  execFileSync("git", ["-C", path, "tag", "v1", "HEAD^"]);
  const { stdout } = await demo(path);
  expect(stdout).toContain("since v1");
  expect(stdout).toContain("Add \\u{1b}[2Jcolour");
  expect(stdout).not.toContain("old thing");
});

test.each([
  [() => newDir(), /not a git repository/],
  [() => join(newDir(), "missing"), /Cannot read .*missing/],
  [() => makeRepository([]), /has no commits/],
])("a path that is no repository gets one line with the cure (%#)", async (path, message) => {
  const { code, stderr } = await demo(path());
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(message)]]);
  expect(stderr).toContain("npm start -- <path>");
});
