import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, expect, test, vi } from "vitest";
import { connect, overStdio, SERVER } from "./harness.js";

const folder = realpathSync(mkdtempSync(join(tmpdir(), "thena-mcp-")));
afterAll(() => rmSync(folder, { recursive: true }));

/** A zombie process counts as ended: it has exited, and is only waiting to be reaped. */
function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const stubborn = JSON.stringify({ stubborn: true });

test("no server outlives dispose: one that ignores SIGTERM, or sits behind sh or npx", async () => {
  const listeners = process.listenerCount("exit");
  const servers = [
    overStdio(),
    overStdio({ stubborn: true }),
    { command: "sh", args: ["-c", '"$@"; exit', "sh", process.execPath, SERVER, stubborn] },
    { command: "npx", args: ["--offline", "-c", `node '${SERVER}' '${stubborn}'`] },
  ];
  const beforeAndAfter = servers.map(async (options) => {
    const { app, json } = await connect(options);
    const { pid } = await json("status");
    const before = isRunning(pid);
    await app.dispose();
    return [before, isRunning(pid)];
  });
  expect(await Promise.all(beforeAndAfter)).toEqual(servers.map(() => [true, false]));
  expect(process.listenerCount("exit")).toBe(listeners);
});

test("a server that dies takes its helpers along, and is started again for the next call", async () => {
  const { app, call, json } = await connect(overStdio({ helper: true }));
  const first = await json("status");
  expect(isRunning(first.env.HELPER_PID)).toBe(true);
  expect((await call("die")).content).toContain("exited with code 3");
  expect(isRunning(first.env.HELPER_PID)).toBe(false);

  const second = await json("status");
  expect(second.pid).not.toBe(first.pid);
  await app.dispose();
  expect(isRunning(second.env.HELPER_PID)).toBe(false);
});

test.each(["dispose", "exit", "SIGKILL"])("a program that ends by %s leaves no server", async (ending) => {
  const program = fileURLToPath(new URL("program.ts", import.meta.url));
  const root = fileURLToPath(new URL("../../..", import.meta.url));
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", program, SERVER, ending], {
    cwd: root,
  }).catch((error) => (error.signal === ending ? error : Promise.reject(error)));
  expect(stdout).toMatch(/^\d+\n$/);
  await vi.waitFor(() => expect(isRunning(Number(stdout))).toBe(false), { timeout: 10_000 });
});

test("a program that never answers is ended, and the error names the option", async () => {
  const file = join(folder, "pid");
  const options = { command: "sh", args: ["-c", 'echo $$ > "$0"; sleep 60', file], connectTimeoutMs: 50 };
  await expect(connect(options)).rejects.toThrow(/"sh".*no answer in 50 ms.*connectTimeoutMs/);
  expect(isRunning(Number(readFileSync(file, "utf8")))).toBe(false);
});

test("a server gets its own env and cwd, and none of this process's secrets", async () => {
  vi.stubEnv("OPENAI_API_KEY", "not for servers");
  const { json } = await connect({ ...overStdio(), env: { MINE: "a b; $c" }, cwd: folder });
  const { env, cwd } = await json("status");
  expect([env.MINE, env.PATH, env.OPENAI_API_KEY, cwd]).toEqual(["a b; $c", process.env.PATH, undefined, folder]);
});

test("banners and logs on stdout are passed over, but a broken answer fails its call", async () => {
  const { call } = await connect(overStdio({ banner: true }));
  expect((await call("large", { size: 2 })).content).toBe("éé");
  expect((await call("answer", { nothing: true })).content).toContain("not valid JSON-RPC");
});

test.each([
  [{ command: "node server.js" }, /did not start \(ENOENT\).*program alone.*"args"/],
  [{ ...overStdio(), cwd: join(folder, "missing") }, /did not start.*"cwd"/],
  [overStdio({ pages: "endless" }), /list of tools does not end/],
  [{ command: "sh", args: ["-c", "exit 7"] }, /exited with code 7/],
  [{ command: "head", args: ["-c", "100100000", "/dev/zero"] }, /message of over 100000000 characters/],
])("a server that cannot be used rejects use() and says why: %#", async (options, message) => {
  await expect(connect(options)).rejects.toThrow(message);
});
