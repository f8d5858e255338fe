// A cluster in a temporary folder. It syncs as a real one does, and makes no vacuum or checkpoint, which would add WAL.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";

const SETTINGS = ["autovacuum=off", "checkpoint_timeout=1h", "max_wal_size=8GB", "unix_socket_directories="];
/** Debian keeps the server's programs off the PATH. */
const DEBIAN = "/usr/lib/postgresql";

function findPrograms() {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const folder = [...process.env.PATH.split(delimiter), ...debian].findLast((at) => existsSync(join(at, "initdb")));
  if (!folder) throw new Error("There is no initdb on the PATH. Install Postgres, or set DATABASE_URL.");
  return folder;
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startCluster() {
  const [programs, port] = [findPrograms(), await freePort()];
  const dir = mkdtempSync(join(tmpdir(), "thena-postgres-bench-"));
  const options = { cwd: dir, env: { ...process.env, LC_ALL: "C" } };
  // Postgres refuses to run as root.
  if (process.getuid?.() === 0) {
    [options.uid, options.gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
    chownSync(dir, options.uid, options.gid);
  }
  execFileSync(join(programs, "initdb"), ["-D", dir, "-U", "postgres", "-A", "trust", "-E", "UTF8"], options);

  const flags = [...SETTINGS, `port=${port}`, "listen_addresses=127.0.0.1"].flatMap((setting) => ["-c", setting]);
  const server = spawn(join(programs, "postgres"), ["-D", dir, ...flags], options);
  await new Promise((resolve, reject) => {
    let output = "";
    server.stderr.on("data", (chunk) => {
      output += chunk;
      if (output.includes("ready to accept connections")) resolve();
    });
    server.on("exit", () => reject(new Error(`Postgres did not start:\n${output}`)));
  });

  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    async stop() {
      if (server.kill("SIGQUIT")) await once(server, "exit");
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
