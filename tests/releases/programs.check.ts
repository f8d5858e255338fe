import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { RELEASES } from "../../scripts/releases.mjs";
import { EXCUSES } from "./excuses.js";
import { extractPrograms, type Outcome, tryPrograms } from "./programs.js";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** The titles of the upgrade steps in a checkout. A release moves each from a changeset to a CHANGELOG.md. */
function upgradeSteps(checkout: string): string[] {
  const inFolder = (folder: string) => readdirSync(join(checkout, folder)).map((name) => join(checkout, folder, name));
  const changesets = existsSync(join(checkout, ".changeset")) ? inFolder(".changeset") : [];
  return [...changesets, ...inFolder("packages").map((folder) => join(folder, "CHANGELOG.md"))]
    .filter((file) => file.endsWith(".md") && existsSync(file))
    .flatMap((file) => [...readFileSync(file, "utf8").matchAll(/\*\*Upgrade: ([^*]+?)\.?\*\*/g)])
    .map(([, title]) => title!.replace(/\s+/g, " "));
}

test("every excuse is for a release", () => {
  expect(EXCUSES.filter(({ release }) => !RELEASES.includes(release))).toEqual([]);
});

describe.each(RELEASES)("with this build, of the doc examples and recipes of %s", (commit) => {
  const excuses = EXCUSES.filter(({ release }) => release === commit);
  let folder: string;
  let outcome: Outcome;
  beforeAll(async () => {
    folder = extractPrograms(commit);
    outcome = await tryPrograms(folder);
  });
  afterAll(() => folder && rmSync(folder, { recursive: true }));

  test("each type-checks and runs, or has an excuse", () => {
    const broken = outcome.failures.filter(({ program }) => !excuses.some((excuse) => excuse.program === program));
    const cure = "Undo the break, or add an upgrade step to a changeset and an excuse to tests/releases/excuses.ts.";
    expect(broken, cure).toEqual([]);
  });

  test("each that has an excuse fails", () => {
    const mayFail = [...outcome.failures.map(({ program }) => program), ...outcome.skipped];
    const needless = excuses.filter(({ program }) => !mayFail.includes(program));
    expect(needless, "These programs pass, or do not exist. Remove their excuses.").toEqual([]);
  });

  test("each excuse names an upgrade step that was written since", () => {
    const known = upgradeSteps(folder);
    const steps = upgradeSteps(root).filter((step) => !known.includes(step));
    const unfounded = excuses.filter(({ step }) => !steps.includes(step));
    expect(unfounded, 'Add "**Upgrade: <step>.** What to change." to a changeset.').toEqual([]);
  });
});
