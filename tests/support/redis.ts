import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram, freePort } from "./programs.js";

const program = findProgram("redis-server");
export const hasRedis = program !== undefined;

/** A Redis of the test's own. `kill` and `start` take it away and bring it back, on the same port. */
export async function startRedis(...flags: string[]) {
  const port = await freePort();
  const dir = mkdtempSync(join(tmpdir(), "thena-redis-"));
  let child: ChildProcess;

  const start = () =>
    new Promise<void>((resolve, reject) => {
      child = spawn(program!, ["--port", `${port}`, "--bind", "127.0.0.1", "--save", "", "--dir", dir, ...flags]);
      let output = "";
      child.stdout!.on("data", (chunk) => {
        output += chunk;
        if (output.includes("Ready to accept connections")) resolve();
      });
      child.on("exit", () => reject(new Error(`redis-server did not start:\n${output}`)));
    });
  const kill = async () => {
    if (child.kill("SIGKILL")) await once(child, "exit");
  };
  const stop = async () => {
    await kill();
    rmSync(dir, { recursive: true, force: true });
  };

  await start();
  return { port, url: `redis://127.0.0.1:${port}`, start, kill, stop };
}
