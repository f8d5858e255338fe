import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, vi } from "vitest";

/** Bundles a file in a package's `test/programs/`, so that each of the many processes that run it starts quickly. */
export function useBundle(file: string) {
  const dir = join(file, "../../../node_modules/.cache", crypto.randomUUID());
  const outfile = join(dir, "program.mjs");
  const entryPoints = [file];
  const tsconfig = fileURLToPath(new URL("../../tsconfig.json", import.meta.url));
  const external = ["ioredis", "bullmq", "pg", "run"];
  beforeAll(async () => {
    await build({
      entryPoints,
      outfile,
      tsconfig,
      external,
      bundle: true,
      platform: "node",
      format: "esm",
      target: "node20",
    });
  });
  afterAll(() => rmSync(dir, { recursive: true, force: true }));
  return outfile;
}

/** Starts a process that cannot outlive its test. `ended` gives what it printed, and the signal that killed it. */
export function start(command: string, ...args: string[]) {
  const child = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let printed = "";
  child.stdout.setEncoding("utf8").on("data", (text: string) => {
    printed += text;
  });
  const ended = once(child, "close").then(([, signal]) => ({ printed, signal }));
  const prints = (text: string) => vi.waitFor(() => expect(printed).toContain(text), { timeout: 50_000, interval: 10 });
  return { child, ended, prints };
}
