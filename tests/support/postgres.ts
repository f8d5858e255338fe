import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { findProgram, freePort } from "./programs.js";

/** Debian keeps the server's programs off the PATH. */
const DEBIAN = "/usr/lib/postgresql";
const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
const initdb = findProgram("initdb", ...versions.reverse());
export const hasPostgres = initdb !== undefined;
/** A function, so that only the tests that use PgBouncer need it. */
export const hasPgBouncer = () => hasPostgres && findProgram("pgbouncer", "/usr/sbin") !== undefined;

/** Postgres and PgBouncer refuse to run as root. */
function owner() {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: idOf("-u"), gid: idOf("-g") };
}

/**
 * A cluster of the test's own, with settings such as "fsync=off". `kill` crashes it, and `start` brings it back on the
 * same port. `pgBouncer` puts a pooler in transaction mode in front of it, and gives the pooler's URL.
 */
export async function startPostgres(...settings: string[]) {
  const port = await freePort();
  const dir = mkdtempSync(join(tmpdir(), "thena-postgres-"));
  const data = join(dir, "data");
  const user = owner();
  if (user) chownSync(dir, user.uid, user.gid);
  const options = { ...user, cwd: dir, env: { ...process.env, LC_ALL: "C" } };
  const urlOf = (port: number) => `postgres://postgres@127.0.0.1:${port}/postgres`;

  const launch = (program: string, args: string[], ready: string) =>
    new Promise<ChildProcess>((resolve, reject) => {
      const child = spawn(program, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
      let output = "";
      child.stderr.on("data", (chunk) => {
        if (output.includes(ready)) return;
        output += chunk;
        if (output.includes(ready)) resolve(child);
      });
      child.on("error", reject).on("exit", () => reject(new Error(`${program} did not start:\n${output}`)));
    });
  // Postgres takes SIGQUIT as a crash, but ends its own children first. After SIGKILL they would linger.
  const quit = async (child: ChildProcess, signal: NodeJS.Signals = "SIGQUIT") => {
    if (child.kill(signal)) await once(child, "exit");
  };

  let server: ChildProcess;
  const poolers: ChildProcess[] = [];
  const flags = [`port=${port}`, "listen_addresses=127.0.0.1", "unix_socket_directories=", "shared_buffers=32MB"];
  const start = async () => {
    const args = ["-D", data, ...[...flags, ...settings].flatMap((setting) => ["-c", setting])];
    server = await launch(join(dirname(initdb!), "postgres"), args, "ready to accept connections");
  };
  const kill = () => quit(server);

  async function pgBouncer() {
    const listenPort = await freePort();
    const file = join(dir, `pgbouncer-${listenPort}.ini`);
    const config = `[databases]
postgres = host=127.0.0.1 port=${port} user=postgres
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${listenPort}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 4
server_round_robin = 1
`;
    writeFileSync(file, config, { mode: 0o644 });
    poolers.push(await launch(findProgram("pgbouncer", "/usr/sbin")!, [file], "process up"));
    return urlOf(listenPort);
  }

  const stop = async () => {
    await Promise.all([kill(), ...poolers.map((pooler) => quit(pooler, "SIGKILL"))]);
    rmSync(dir, { recursive: true, force: true });
  };

  execFileSync(initdb!, ["-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"], options);
  await start();
  return { port, url: urlOf(port), start, kill, restart: () => kill().then(start), pgBouncer, stop };
}

/** A Postgres for the whole test file. Give each test a schema of its own. */
export function usePostgres(...settings: string[]) {
  const postgres = {} as Awaited<ReturnType<typeof startPostgres>>;
  if (hasPostgres) {
    beforeAll(async () => void Object.assign(postgres, await startPostgres(...settings)));
    afterAll(() => postgres.stop?.());
  }
  return postgres;
}
