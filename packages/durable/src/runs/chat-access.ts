import { RunLocked } from "../errors.js";
import { isStoreFailure } from "./guarded.js";
import { takeLease } from "./hold.js";
import { Lease } from "./lease.js";
import type { Runs } from "./runs.js";
import { within } from "./waiting.js";

// A registered symbol, by which `@thenajs/chat` finds this on a `durable()`. Its `threads/access.ts` has the type.
export const CHAT_ACCESS = Symbol.for("thena.durable.chatAccess");

/** How long `dispose()` waits for turns to be saved or handed back. */
const CLOSING_MS = 5000;

/** What `@thenajs/chat` needs of a journal beyond its public methods. */
export function openChatAccess(runs: Runs) {
  const kept = new Set<Promise<unknown>>();

  async function withLease<Result>(runId: string, use: () => Promise<Result>, onLost: () => void) {
    // Refuse even if the earlier lease has expired. A run that was meant to borrow that one would get the new lease.
    if (runs.loans.has(runId)) return undefined;
    const lease = new Lease(runs.log(runId), runs.lockMs);
    await takeLease(runs, lease);
    lease.signal.addEventListener("abort", () => lease.signal.reason instanceof RunLocked && onLost());
    runs.loans.set(runId, { lease });
    try {
      return await use();
    } finally {
      runs.loans.delete(runId);
      await lease.release();
    }
  }

  const access = {
    version: 2,
    /** The journal's store, with its time limits. */
    get store() {
      return runs.view();
    },
    importThreadsOf: (owner: string) => runs.importer.importThreadsOf(owner),
    importThread: (key: string, owner: string) => runs.importer.importThread(key, owner),
    /** True once the journal has been passed to `use()` of some app. */
    isInApp: false,
    /** True while `dispose()` waits for the work that was given to `keep`. */
    isClosing: false,
    keep(work: Promise<unknown>): void {
      const forget = () => kept.delete(work);
      kept.add(work);
      work.then(forget, forget);
    },
    hasJournal: async (runId: string) => (await runs.head(runId)).status !== undefined,
    isStoreFailure,
    /**
     * Runs `use` under a run's lease, which an `app.run` or a `forget` of that run in this process then borrows.
     * Resolves to undefined if someone else holds the lease, or `use` throws `RunLocked` because it was lost.
     */
    tryLock: <Result>(runId: string, use: () => Promise<Result>, onLost: () => void) =>
      withLease(runId, use, onLost).catch((error) => {
        if (!(error instanceof RunLocked)) throw error;
      }),
    /** Inside `tryLock`, whether a run has borrowed the lease. It does so only if its app uses this journal. */
    wasBorrowed: (runId: string) => runs.loans.get(runId)?.wasBorrowed === true,
  };

  async function close(): Promise<void> {
    if (!kept.size) return;
    access.isClosing = true;
    await within(Promise.allSettled(kept), CLOSING_MS).catch(() => {});
    access.isClosing = false;
  }

  return { access, close };
}
