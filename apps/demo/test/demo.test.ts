import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { hasLlama, startLlama } from "#support/llama";
import { freePort } from "#support/programs";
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

test.skipIf(!hasLlama)("with OPENAI_BASE_URL it asks a real server, and the cache saves those tokens", async () => {
  const llama = await startLlama();
  onTestFinished(llama.stop);
  const { code, stdout, stderr } = await demo(makeRepository(), {
    OPENAI_BASE_URL: `${llama.url}/v1`,
    OPENAI_MODEL: "tiny",
  });
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout).toContain("Model: tiny");
  // The tiny model knows none of the demo's tools, so it answers at once.
  expect(stdout).toContain("Hello from the tiny model.");
  const { data } = JSON.parse(readFileSync(stdout.match(/report {2}(.*)/)[1], "utf8")).children[0];
  expect(data.tools).toEqual(["read_log", "read_diff", "find_todos", "deploy"]);
  expect(stdout.match(/answered .*/g)).toEqual([
    "answered 0 of 1 model calls",
    `answered 1 of 1 model calls, and saved ${data.promptTokens + data.completionTokens} tokens`,
  ]);
});

test("a model server that is down gets one line with the cure", async () => {
  const { code, stderr } = await demo(makeRepository(), { OPENAI_BASE_URL: `http://127.0.0.1:${await freePort()}/v1` });
  expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringContaining("Check that it is running")]]);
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
