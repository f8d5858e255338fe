import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

test("remember.ts prints its result and exits", async () => {
  const options = { cwd: fileURLToPath(new URL("..", import.meta.url)), timeout: 55_000 };
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "recipes/remember.ts"], options);
  expect(stdout.trimEnd().split("\n")).toEqual([
    "to ada: I will keep that in mind.",
    "to ada: Lentil soup.",
    "to bob: Roast chicken.",
    "erasing: Eats no meat.",
    "to ada: Roast chicken.",
  ]);
});
