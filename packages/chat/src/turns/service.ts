import type { App } from "@thenajs/core";
import { type Question, RunLocked } from "@thenajs/durable";
import type { Caller, ChatOptions } from "../options.js";
import type { Access } from "../threads/access.js";
import type { StoredThread } from "../threads/stored-thread.js";
import { removeLiveLog } from "./live-log.js";

/** How often a driver looks for a stop or a sent message, and a process looks at a turn that another is driving. */
export const POLL_MS = 200;

/** What all requests of one handler share. */
export interface Service {
  app: App<unknown, unknown>;
  options: ChatOptions;
  access: Access;
}

/** A thread, and the caller for whom its turns run. */
export interface Visit extends Service {
  caller: Caller;
  stored: StoredThread;
}

/**
 * Removes what a closed turn no longer needs. The journal goes last, so that it marks a clean-up that was cut short.
 * Resolves to false if the journal is locked: another request is forgetting it, or has died while it did.
 */
export async function forgetTurn({ access, options, stored }: Visit, number: number): Promise<boolean> {
  const runId = stored.runIdOf(number);
  await removeLiveLog(access, runId);
  try {
    await options.journal.forget(runId);
    return true;
  } catch (error) {
    if (error instanceof RunLocked) return false;
    throw error;
  }
}

/** Forgets each of these closed turns whose journal is still there. Resolves to those whose journal was locked. */
export async function tidy(visit: Visit, numbers: number[]): Promise<number[]> {
  const locked: number[] = [];
  for (const number of new Set(numbers)) {
    const hasJournal = number > 0 && (await visit.access.hasJournal(visit.stored.runIdOf(number)));
    if (hasJournal && !(await forgetTurn(visit, number))) locked.push(number);
  }
  return locked;
}

export async function mayAnswer({ options, caller }: Visit, question: Question): Promise<boolean> {
  return (await options.canApprove?.(question, caller)) === true;
}
