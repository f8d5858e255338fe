import { randomUUID } from "node:crypto";
import { RunLocked } from "@thenajs/durable";
import { Refusal } from "../http/refusal.js";
import { forgetOldRuns } from "../legacy/threads.js";
import { Files } from "../threads/files.js";
import type { ThreadLog } from "../threads/thread-log.js";
import { removeLiveLog } from "./live-log.js";
import { isLost, type Service } from "./service.js";
import { STOPPED, waitUntilDone } from "./stopping.js";

/**
 * Marks the thread, so that no turn can begin or be saved in it. Then removes its runs, live logs and files, and the
 * thread last. Each step can be repeated, and none needs the thread's lines, which may be damaged.
 */
export async function removeThread(service: Service, thread: ThreadLog): Promise<void> {
  const { journal } = service.options;
  const { store, key, address } = thread;
  const version = await mark(thread);

  async function removeRuns(): Promise<boolean> {
    const tags = { owner: address.owner, thread: address.id };
    const runs = (await journal.runs({ tags })).filter(({ queue }) => queue === service.name);
    let isDone = true;
    for (const { runId } of runs) {
      await journal.abort(runId, STOPPED).catch((error) => isLost(error) || Promise.reject(error));
      await removeLiveLog(store, runId);
      await journal.forget(runId).catch((error) => {
        if (!(error instanceof RunLocked)) throw error;
        isDone = false;
      });
    }
    return isDone;
  }
  if (!(await waitUntilDone(Promise.resolve(), removeRuns))) {
    throw new Refusal(503, "The thread is deleted, but another process still holds one of its runs. Delete it again.");
  }
  await forgetOldRuns(service, thread);
  // Another request may have finished this removal, and a new message may have begun the thread again.
  // A first message that failed may have left files, and no thread.
  const isSame = version === undefined || ((await store.read(key, Infinity))?.version ?? null) === version;
  if (isSame) await new Files(thread).remove();
  if (version !== null) await store.remove(key, version);
  await thread.read();
}

/** Resolves to the version of the marked log, to null if there is none, and to undefined if it is damaged. */
async function mark({ store, key }: ThreadLog): Promise<string | null | undefined> {
  for (;;) {
    try {
      const log = await store.read(key, Infinity);
      if (!log) return null;
      const head = JSON.parse(log.head);
      if (head.isRemoved) return log.version;
      const version = randomUUID();
      if (await store.write(key, { expect: log.version, version, head: JSON.stringify({ ...head, isRemoved: true }) }))
        return version;
    } catch (error) {
      if (isLost(error) || error instanceof SyntaxError) return undefined;
      throw error;
    }
  }
}
