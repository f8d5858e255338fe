import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const installedByCi = fileURLToPath(new URL("../../.tools/llama/bin", import.meta.url));

/** The program's path. Where it is missing, its tests skip and say why; in CI they fail. */
export function findProgram(name: string, ...otherFolders: string[]) {
  const folders = [...(process.env.PATH ?? "").split(delimiter), installedByCi, ...otherFolders];
  const path = folders.map((folder) => join(folder, name)).find((file) => existsSync(file));
  if (path) return path;
  if (process.env.CI) throw new Error(`${name} is not on the PATH, and no test may skip in CI. See .ci/run.`);
  process.stderr.write(`Skipping the tests that need ${name}: it is not on the PATH.\n`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
