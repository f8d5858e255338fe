import { setTimeout as sleep } from "node:timers/promises";
import { RunLocked } from "../../errors.js";
import { isHeld, newToken, retireToken } from "../../runs/holder.js";
import type { OldLock, OldStore } from "./old-store.js";

/** Shorter than the time limit of a store call, so that a caller outlasts an importer that died on another machine. */
const LOCK_MS = 4000;
const POLL_MS = 10;
/** In an importer's token, this is followed by a token of today's kind. */
const IMPORTER = "_importer_";

/** Runs `use` under a run's old lock. It waits for another importer, and throws `RunLocked` for an old process. */
export async function withOldLock<Result>(old: OldStore, runId: string, use: (lock: OldLock) => Promise<Result>) {
  const own = newToken();
  // An old process reads the machine, the pid and `lockMs` from the start of a token.
  const token = `${own.split("_", 2).join("_")}_${LOCK_MS}${IMPORTER}${own}`;
  try {
    const lock = await take(old, runId, token);
    const heartbeat = setInterval(() => lock.renew().catch(() => {}), LOCK_MS / 4).unref();
    try {
      return await use(lock);
    } finally {
      clearInterval(heartbeat);
      // If the release fails, the lock expires.
      await lock.release().catch(() => {});
    }
  } finally {
    retireToken(own);
  }
}

async function take(old: OldStore, runId: string, token: string): Promise<OldLock> {
  for (let stale: string | undefined; ; ) {
    const lock = await old.take(runId, token, stale);
    if (lock) return lock;
    const holder = await old.holder(runId);
    stale = holder && isGone(holder.token, holder.silentMs) ? holder.token : undefined;
    if (stale) continue;
    if (holder && !holder.token.includes(IMPORTER)) {
      throw new RunLocked(runId, `Run "${runId}" is under way in a process of an earlier release. Wait for it to end.`);
    }
    await sleep(POLL_MS);
  }
}

const isGone = (token: string, silentMs: number) =>
  !isHeld({ token: token.split(IMPORTER)[1] ?? token, renewedAt: 0, lockMs: Number(token.split("_")[2]) }, silentMs);

export async function whileHeld(runId: string, write: Promise<boolean>): Promise<void> {
  if (!(await write)) throw new RunLocked(runId, `Another process took run "${runId}" during its import. Try again.`);
}
