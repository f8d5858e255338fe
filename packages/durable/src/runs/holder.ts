import { createHash, randomUUID } from "node:crypto";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { is } from "@thenajs/core";

/** Who has a run's lease. */
export interface Holder {
  token: string;
  /** By the store's clock. */
  renewedAt: number;
  /** Other processes judge the lease's expiry by its holder's setting. */
  lockMs: number;
}

export const isLockMs = is.rule(
  "whole milliseconds, from 100 to 2147483647",
  (ms) => is.delay.test(ms) && (ms as number) >= 100,
);

let tokensMade = 0;
let mark: string | undefined;
/** The end of every token that this module makes. The pid would not do, since threads share it. */
function ownMark(): string {
  // Made on first use, since workerd forbids random numbers while a module loads.
  mark ??= randomUUID();
  return mark;
}

/** The tokens that are in use. Any other token with `ownMark()` is a lease that an outage kept us from releasing. */
const inUse = new Set<string>();

export function newToken(): string {
  const token = [machine(), process.pid, ++tokensMade, ownMark()].join("_");
  inUse.add(token);
  return token;
}

export function retireToken(token: string): false {
  inUse.delete(token);
  return false;
}

/** False if the lease has expired or was given up by this process, or its process was on this machine and has exited. */
export function isHeld(holder: Holder | undefined, now: number): boolean {
  if (!holder) return false;
  // A renewal far in the future was made before a clock was set back, and its holder would have renewed it since.
  if (now - holder.renewedAt > holder.lockMs || holder.renewedAt - now > 2 * holder.lockMs) return false;
  return holder.token.endsWith(ownMark()) ? inUse.has(holder.token) : fateOf(holder) !== "dead";
}

/** What has become of the holder's process. That is known only on the same machine. */
export function fateOf({ token }: Pick<Holder, "token">): "alive" | "dead" | "unknown" {
  const [where, pid] = token.split("_");
  if (token.endsWith(ownMark())) return "alive";
  if (where !== machine()) return "unknown";
  try {
    process.kill(Number(pid), 0);
    return "alive";
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH" ? "dead" : "unknown";
  }
}

const PID_SPACE = "/proc/self/ns/pid";
const BOOT_ID = "/proc/sys/kernel/random/boot_id";
let machineId: string | undefined;

/**
 * An id that is equal for processes that can see each other's pids. The host name is not enough, since containers can
 * share a host name and have separate pid namespaces. A process that may not look at other processes is a machine of its
 * own, so its leases and theirs pass to one another only by expiry.
 */
function machine(): string {
  machineId ??= isSandboxed() ? ownMark() : hostId();
  return machineId;
}

function hostId(): string {
  return createHash("sha256")
    .update(hostname())
    .update(existsSync(PID_SPACE) && existsSync(BOOT_ID) ? readlinkSync(PID_SPACE) + readFileSync(BOOT_ID) : "")
    .digest("hex")
    .slice(0, 16);
}

declare const Deno: { permissions: { querySync(permission: { name: string }): { state: string } } } | undefined;
const DENO_PERMISSIONS = ["read", "write", "net", "env", "sys", "run", "ffi", "import"];

/** Deno lets a program read /proc only with every permission. Catching the refusal would not do, as Deno prompts first. */
const isSandboxed = () =>
  typeof Deno !== "undefined" &&
  DENO_PERMISSIONS.some((name) => Deno.permissions.querySync({ name }).state !== "granted");
