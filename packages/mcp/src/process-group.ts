import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

export const HAS_GROUPS = process.platform !== "win32";

const GRACE_MS = 1000;
const POLL_MS = 10;

/** Waits for its stdin to close, and then ends the group `$0` in the same steps as `ownGroup` does. */
const WATCHDOG = 'read _; sleep 1; kill -s TERM -- "-$0" && sleep 1 && kill -s KILL -- "-$0"';

/** All process groups share one "exit" listener, because Node warns of a leak when an event has more than ten. */
const killers = new Set<() => void>();
function killAll(): void {
  for (const kill of killers) kill();
}

/**
 * Takes charge of a child that leads a process group, and returns a function that stops the group. That function waits
 * for the group to exit by itself, then sends SIGTERM, then SIGKILL. If this process exits first, the group is killed
 * at once.
 */
export function ownGroup(leader: ChildProcess, pid: number): () => Promise<void> {
  const running = () => leader.exitCode === null && leader.signalCode === null;

  /** Signals the group, and returns whether any of its processes still exists. Signal 0 only checks. */
  function signal(name: NodeJS.Signals | 0): boolean {
    if (!HAS_GROUPS) {
      if (name && running()) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
      return running();
    }
    try {
      return process.kill(-pid, name);
    } catch {
      return false;
    }
  }

  const kill = () => signal("SIGKILL");
  if (killers.size === 0) process.on("exit", killAll);
  killers.add(kill);
  // A process that dies of a signal, such as Ctrl-C, runs no "exit" listener, but its pipes close.
  const watchdog = HAS_GROUPS
    ? spawn("/bin/sh", ["-c", WATCHDOG, String(pid)], { stdio: ["pipe", "ignore", "ignore"], detached: true })
    : undefined;
  // An image with no shell can still run a server.
  watchdog?.on("error", () => {});

  return async () => {
    for (const name of [0, "SIGTERM", "SIGKILL"] as const) {
      if (!signal(name)) break;
      for (let waited = 0; waited < GRACE_MS && signal(0); waited += POLL_MS) await sleep(POLL_MS);
    }
    watchdog?.kill("SIGKILL");
    killers.delete(kill);
    if (killers.size === 0) process.off("exit", killAll);
    // Leave time to read the group's last output, which may still be in the pipe.
    await sleep(POLL_MS);
  };
}
