import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { RunLocked } from "@thenajs/durable";
import { Refusal } from "../http/refusal.js";
import { Files } from "../threads/files.js";
import { retrying } from "../threads/retrying.js";
import type { ThreadHead, ThreadLog } from "../threads/thread-log.js";
import { DRIVER_NOTICES_MS } from "./closing.js";
import { liveKeyOf } from "./live-log.js";
import { isLost, runsWith, type Service, threadAt } from "./service.js";
import { STOPPED, waitUntilDone } from "./stopping.js";

type Marked = { version?: string } & Pick<ThreadHead, "next">;

/**
 * Marks the thread, so that no turn can begin or be saved in it. Then removes its runs, live log and files, and the
 * thread last. Each step can be repeated, and none needs the thread's lines, which may be damaged.
 * With `onlyIfMarked`, it only finishes a removal that another request has begun.
 */
export async function removeThread(service: Service, thread: ThreadLog, { onlyIfMarked = false } = {}): Promise<void> {
  const { store, key, address } = thread;
  const marked = await retrying(() => mark(thread, onlyIfMarked));
  if (onlyIfMarked && !marked) return thread.read();
  const { version, next } = marked ?? {};
  const isDamaged = marked && version === undefined;
  // Another request may have finished this removal, and a new message may have begun the thread again.
  const isUnfinished = async () => isDamaged || (await store.read(key, Infinity))?.version === version;
  const tags = { owner: address.owner, thread: address.id };
  const listRuns = async () => (await runsWith(service, tags)).map(({ runId }) => runId);

  async function removeRuns(): Promise<boolean> {
    // A run that is damaged, or comes from an earlier release, has no tags.
    const runIds = new Set((await listRuns()).concat(next?.id ?? []));
    if (!runIds.size || !(await isUnfinished())) return true;
    let isDone = true;
    for (const runId of runIds) if (!(await removeRun(service, runId))) isDone = false;
    return isDone;
  }

  // If a running turn has lost its journal, no lease tells when its driver has stopped.
  if (next?.status === "running" && !(await retrying(listRuns)).includes(next.id)) await sleep(DRIVER_NOTICES_MS);
  if (!(await waitUntilDone(Promise.resolve(), () => retrying(removeRuns)))) {
    throw new Refusal(503, "The thread is deleted, but another process still holds one of its runs. Delete it again.");
  }
  await retrying(async () => {
    if (await isUnfinished()) {
      // A first message that failed may have left files, and no thread.
      await new Files(thread).remove();
      await store.remove(liveKeyOf(thread));
      if (marked) await store.remove(key, version);
    }
    await thread.read();
  });
}

/** Removes a thread whose head no longer tells its id. If it has a run, that run's tags do. */
export async function removeDamagedThread(service: Service, owner: string, key: string): Promise<void> {
  const { store } = service.options.journal;
  for (const { tags } of await runsWith(service, { owner })) {
    const thread = threadAt(service, { owner, id: tags?.thread as string });
    if (thread.key === key) return removeThread(service, thread);
  }
  await new Files({ store, key }).remove();
  await store.remove(liveKeyOf({ store, key }));
  await store.remove(key);
}

/** Resolves to false if the run is under way. */
async function removeRun({ options: { journal } }: Service, runId: string): Promise<boolean> {
  try {
    await journal.forget(runId, { force: true });
    return true;
  } catch (error) {
    if (!(error instanceof RunLocked)) throw error;
    // A full store refuses the abort. The run's driver then stops when it sees the thread's mark.
    await journal.abort(runId, STOPPED).catch(() => {});
    return false;
  }
}

/** Resolves to the marked log's version and its first open turn. A damaged log tells neither. Undefined if no log is marked. */
async function mark({ store, key }: ThreadLog, onlyIfMarked: boolean): Promise<Marked | undefined> {
  try {
    for (;;) {
      const log = await store.read(key, Infinity);
      if (!log) return undefined;
      const head: Partial<ThreadHead> = { ...JSON.parse(log.head) };
      if (head.isRemoved) return { version: log.version, next: head.next };
      if (onlyIfMarked) return undefined;
      const version = randomUUID();
      const change = { expect: log.version, version, head: JSON.stringify({ ...head, isRemoved: true }) };
      if (await store.write(key, change)) return { version, next: head.next };
    }
  } catch (error) {
    if (isLost(error) || error instanceof SyntaxError) return {};
    throw error;
  }
}
