import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { findProgram, freePort } from "./programs.js";

const program = findProgram("llama-server");
export const hasLlama = program !== undefined;

const FLAGS =
  "--alias tiny --jinja --offline --no-ui --host 127.0.0.1 -c 16384 -np 2 -t 1 --threads-http 64 --cache-ram 0";

/** A llama.cpp server of the test's own, with the model "tiny". tests/tiny-model/README.md lists its answers. */
export async function startLlama(...flags: string[]) {
  const dir = mkdtempSync(join(tmpdir(), "thena-llama-"));
  const model = join(dir, "tiny.gguf");
  execFileSync(process.execPath, [fileURLToPath(new URL("../tiny-model/make.mjs", import.meta.url)), model]);

  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const child = spawn(program!, ["-m", model, "--port", `${port}`, ...FLAGS.split(" "), ...flags]);
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (chunk) => (output = (output + chunk).slice(-4000)));

  const stop = async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
    rmSync(dir, { recursive: true, force: true });
  };
  const deadline = Date.now() + 45_000;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`llama-server did not start:\n${output}`);
    }
    await sleep(50);
  }
  return { url, stop };
}
