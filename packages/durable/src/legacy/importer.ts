// Brings what 69bfd14 and 6b0c833 stored into today's logs. Only `stored/` knows their formats.
import { isRunId } from "@thenajs/core";
import type { FileStore, Store } from "@thenajs/store";
import type { RedisStore } from "@thenajs/store/redis";
import { RunLocked } from "../errors.js";
import type { Importer } from "../runs/runs.js";
import { GRACE_MS, within } from "../runs/waiting.js";
import { oldFiles } from "./stored/files.js";
import { type OldStore, Unreadable } from "./stored/old-store.js";
import { oldRedis } from "./stored/redis.js";
import { OldRuns } from "./stored/runs.js";
import { OldThreads, threadOfEntry, threadOfRun } from "./stored/threads.js";

/** How many runs or threads are imported at once, so that they share their waits for the disk or the network. */
const AT_ONCE = 16;

const NOTHING_TO_IMPORT: Importer = {
  importAll: async () => {},
  importRun: async () => false,
  importThread: async () => false,
  importThreadsOf: async () => {},
  forgetRun: async () => false,
  oldRunIds: async () => [],
  stop: async () => {},
};

export function importerFor(store: Store): Importer {
  const { dir, prefix, ask } = store as Partial<FileStore & RedisStore>;
  if (typeof dir === "string") return importerFrom(oldFiles(dir), store);
  return prefix && ask ? importerFrom(oldRedis(store as RedisStore), store) : NOTHING_TO_IMPORT;
}

function importerFrom(old: OldStore, store: Store): Importer {
  const warned = new Set<string>();
  function warn(message: string): void {
    if (!warned.has(message)) process.emitWarning(message, "ThenaWarning");
    warned.add(message);
  }
  const runs = new OldRuns(old, store, warn);
  const threads = new OldThreads(old, store, warn);
  let sweep: { done: Promise<void>; stopping: AbortController } | undefined;
  let hasAllThreads = false;

  async function moveRun(runId: string): Promise<void> {
    const thread = threadOfRun(runId);
    // An old process that could still write the thread would find its turn's journal refused, and fail the turn.
    if (thread) await threads.freeze(thread).catch(skipUnreadable);
    await runs.import(runId);
  }

  function skipUnreadable(error: unknown): void {
    if (!(error instanceof Unreadable)) throw error;
    warn(error.message);
  }

  /** Resolves to false if an old process holds any of the items. */
  async function moveEach<Item>(items: Item[], move: (item: Item) => Promise<void>, signal?: AbortSignal) {
    const left = [...items];
    let isComplete = true;
    async function work(): Promise<void> {
      for (let item = left.pop(); item !== undefined; item = left.pop()) {
        signal?.throwIfAborted();
        await move(item).catch((error) => {
          if (!(error instanceof RunLocked)) return skipUnreadable(error);
          isComplete = false;
        });
      }
    }
    // Wait for all, so that nothing uses the store after a failure has been reported.
    const outcomes = await Promise.allSettled(Array.from({ length: Math.min(AT_ONCE, left.length) }, work));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    return isComplete;
  }

  async function moveThread([owner, entry]: [string, string]): Promise<void> {
    const key = threadOfEntry(entry);
    // An entry without a thread stays, as an old process adds the entry first.
    if (key && (await threads.import(key, owner))) await old.removeFromIndex(owner, entry);
  }

  async function moveThreadsOf(owners: string[], signal?: AbortSignal): Promise<boolean> {
    signal?.throwIfAborted();
    const entriesOf = async (owner: string) =>
      (await old.readIndex(owner)).map((entry): [string, string] => [owner, entry]);
    return moveEach((await Promise.all(owners.map(entriesOf))).flat(), moveThread, signal);
  }

  async function moveAll(signal: AbortSignal): Promise<void> {
    if (!hasAllThreads) hasAllThreads = await old.visitOwners((owners) => moveThreadsOf(owners, signal));
    signal.throwIfAborted();
    await moveEach((await old.runIds()).filter(isRunId.test), moveRun, signal);
  }

  return {
    async importAll(options) {
      if (options?.again) {
        // A sweep that is under way may have looked before the caller's run was stored.
        await sweep?.done;
        hasAllThreads = false;
      }
      if (!sweep) {
        const stopping = new AbortController();
        const done = moveAll(stopping.signal).finally(() => {
          sweep = undefined;
        });
        sweep = { done, stopping };
      }
      return sweep.done;
    },
    async importRun(runId) {
      if (!(await runs.has(runId))) return false;
      await moveRun(runId);
      return true;
    },
    importThread: (key, owner) => threads.import(key, owner),
    importThreadsOf: async (owner) => void (await moveThreadsOf([owner])),
    oldRunIds: async () => (await old.runIds()).filter(isRunId.test),
    forgetRun: (runId) => runs.forget(runId),
    async stop() {
      if (!sweep) return;
      // A sweep with nothing to do ends well in this time. A long one is then stopped, and goes on at the next use.
      const { done, stopping } = sweep;
      await within(done, GRACE_MS / 2).catch(() =>
        stopping.abort(new Error("durable() was disposed during an import")),
      );
      await within(done, GRACE_MS / 2).catch(() => {});
    },
  };
}

/** `journal.importStored()`. Threads are the only logs that an earlier release kept for another package. */
export async function importStored(importer: Importer, which?: { listing: string; key?: string | undefined }) {
  if (!which) return importer.importAll({ again: true });
  const owner = /^threads:([\da-f]{32})$/.exec(which.listing)?.[1];
  const thread = /^thread:([\da-f]{32})$/.exec(which.key ?? "")?.[1];
  if (owner && thread) await importer.importThread(thread, owner);
  else if (owner && which.key === undefined) await importer.importThreadsOf(owner);
}
