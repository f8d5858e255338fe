import { randomUUID } from "node:crypto";
import { RunLocked } from "@thenajs/durable";
import { Refusal } from "../http/refusal.js";
import { Files } from "../threads/files.js";
import type { ThreadHead, ThreadLog } from "../threads/thread-log.js";
import { liveKeyOf } from "./live-log.js";
import { isLost, runsWith, type Service, threadAt } from "./service.js";
import { STOPPED, waitUntilDone } from "./stopping.js";

/**
 * Marks the thread, so that no turn can begin or be saved in it. Then removes its runs, live log and files, and the
 * thread last. Each step can be repeated, and none needs the thread's lines, which may be damaged.
 */
export async function removeThread(service: Service, thread: ThreadLog): Promise<void> {
  const { store, key, address } = thread;
  const marked = await mark(thread);
  const version = marked?.version;

  async function removeRuns(): Promise<boolean> {
    const runs = await runsWith(service, { owner: address.owner, thread: address.id });
    const runIds = new Set(runs.map(({ runId }) => runId));
    // A run that is damaged, or comes from an earlier release, has no tags.
    if (marked?.nextId) runIds.add(marked.nextId);
    let isDone = true;
    for (const runId of runIds) if (!(await removeRun(service, runId))) isDone = false;
    return isDone;
  }
  if (!(await waitUntilDone(Promise.resolve(), removeRuns))) {
    throw new Refusal(503, "The thread is deleted, but another process still holds one of its runs. Delete it again.");
  }
  // Another request may have finished this removal, and a new message may have begun the thread again.
  const isDamaged = marked && version === undefined;
  if (isDamaged || (await store.read(key, Infinity))?.version === version) {
    // A first message that failed may have left files, and no thread.
    await new Files(thread).remove();
    await store.remove(liveKeyOf(thread));
    if (marked) await store.remove(key, version);
  }
  await thread.read();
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

/** Resolves to the marked log's version and its first open turn. A damaged log tells neither. Undefined if there is no log. */
async function mark({ store, key }: ThreadLog): Promise<{ version?: string; nextId?: string | undefined } | undefined> {
  try {
    for (;;) {
      const log = await store.read(key, Infinity);
      if (!log) return undefined;
      const head: Partial<ThreadHead> = { ...JSON.parse(log.head) };
      if (head.isRemoved) return { version: log.version, nextId: head.next?.id };
      const version = randomUUID();
      const change = { expect: log.version, version, head: JSON.stringify({ ...head, isRemoved: true }) };
      if (await store.write(key, change)) return { version, nextId: head.next?.id };
    }
  } catch (error) {
    if (isLost(error) || error instanceof SyntaxError) return {};
    throw error;
  }
}
