import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { listPackages } from "../scripts/packages.mjs";

const fromRoot = (path: string) => new URL(`../${path}`, import.meta.url);
const read = (path: string) => readFileSync(fromRoot(path), "utf8");

// Turbo passes over a missing script in silence, and `npm start` would then fail on an import of the unbuilt package.
test("every package and app has the scripts build and build:js", () => {
  const apps = listPackages([], fileURLToPath(fromRoot("apps")));
  const manifests = [...listPackages(), ...apps].map(({ manifest }) => manifest);
  const lacking = manifests.filter(({ scripts }) => !scripts?.build || !scripts["build:js"]);
  expect(
    lacking.map(({ name }) => name),
    "Copy the two scripts from packages/core/package.json",
  ).toEqual([]);
});

test("GitHub has a job for each stage of .ci/run", () => {
  const stages = read(".ci/run").match(/^STAGES=\((.+)\)$/m)![1];
  const jobs = read(".github/workflows/ci.yml").match(/^ +stage: \[(.+)\]$/m)![1];
  expect(jobs.split(", ")).toEqual(stages.split(" "));
});
