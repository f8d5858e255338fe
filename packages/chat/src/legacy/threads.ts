// A thread of 6b0c833 does not say whose it is, or which handler's. So a handler adopts it when its owner first asks for it.
import { randomUUID } from "node:crypto";
import { RunLocked } from "@thenajs/durable";
import { Files } from "../threads/files.js";
import { logsIn } from "../threads/listing.js";
import { isOpen, type Turn } from "../threads/thread.js";
import type { ThreadLog } from "../threads/thread-log.js";
import { queuedRunFor } from "../turns/queued-run.js";
import { isLost, type Service, type ThreadRequest, threadAt, unlessLost } from "../turns/service.js";
import { type OldThread, oldKeyOf, oldListingOf, parseOldThread, runPrefixOf } from "./old-thread.js";
import { convertTurn, oldLiveLogOf } from "./turns.js";

const NEVER = 8.64e15;
const PAGE = 100;

/** Reads a thread, which an earlier release may have stored. */
export async function readThread(service: Service, thread: ThreadLog): Promise<ThreadLog> {
  await thread.read();
  if (!thread.head) await adoptThread(service, thread);
  return thread;
}

/** Turns the owner's old thread with this id into today's, if there is one. Each step can be repeated. */
async function adoptThread(service: Service, thread: ThreadLog): Promise<void> {
  const key = await importThread(service, thread);
  const log = await claim(service, key);
  if (!log) return;
  await convert(service, thread, parseOldThread(key, log.lines[0]));
  await thread.store.remove(key, log.version);
}

export async function adoptThreadsOf(service: Service, owner: string): Promise<void> {
  for await (const key of oldKeysOf(service, owner)) {
    try {
      const log = await service.options.journal.store.read(key);
      if (log) await adoptThread(service, threadAt(service, { owner, id: parseOldThread(key, log.lines[0]).id }));
    } catch (error) {
      // One damaged thread must not hide the rest.
      if (!(error instanceof SyntaxError || isLost(error))) throw error;
    }
  }
}

export async function removeOldThread(service: Service, thread: ThreadLog): Promise<void> {
  await remove(service, await importThread(service, thread));
}

export async function removeOldThreadsOf(service: Service, owner: string): Promise<void> {
  for await (const key of oldKeysOf(service, owner)) await remove(service, key);
}

/** Resolves to the key of the old thread's log. */
async function importThread({ options }: Service, { address }: ThreadLog): Promise<string> {
  const key = oldKeyOf(address);
  await options.journal.importStored({ key, listing: oldListingOf(address.owner) });
  return key;
}

async function* oldKeysOf({ options: { journal } }: Service, owner: string): AsyncIterable<string> {
  const listing = oldListingOf(owner);
  await journal.importStored({ listing });
  for await (const { key } of logsIn(journal.store, listing)) yield key;
}

/** Writes the handler's name into the log's head. Resolves to nothing if there is no log, or another handler has it. */
async function claim({ options, name }: Service, key: string) {
  const { store } = options.journal;
  for (;;) {
    const log = await store.read(key);
    if (!log || log.head) return log?.head === name ? log : undefined;
    await store.write(key, { expect: log.version, version: randomUUID(), head: name });
  }
}

async function convert(service: Service, thread: ThreadLog, old: OldThread): Promise<void> {
  const runIdOf = (number: number) => runPrefixOf(oldKeyOf(thread.address)) + number;
  const files = new Files(thread);
  const turns: Turn[] = [];
  for (const turn of old.turns) turns.push(...(await convertTurn(thread.store, files, runIdOf(turn.number), turn)));
  await thread.read();
  const edit = { set: turns, head: { updatedAt: old.updatedAt }, fileSize: files.size };
  await thread.commit(() => (thread.head || !turns.length ? undefined : edit));

  // That release removed a closed turn's journal at the thread's next request.
  const open = new Set(turns.filter(isOpen).map(({ id }) => id));
  const closed = [...(old.leftovers ?? []), old.count - 1, old.count].map(runIdOf);
  for (const runId of open) await thread.store.remove(oldLiveLogOf(runId));
  for (const runId of closed) if (!open.has(runId)) await forgetRun(service, runId);
}

/** Removes an old thread and its runs, even if its document is damaged. */
async function remove(service: Service, key: string): Promise<void> {
  const { journal } = service.options;
  const prefix = runPrefixOf(key);
  try {
    const log = await claim(service, key);
    if (!log) return;
    // The last turn's live log may have outlived its run.
    await journal.store.remove(oldLiveLogOf(prefix + parseOldThread(key, log.lines[0]).turns.at(-1)?.number));
  } catch (error) {
    if (!(error instanceof SyntaxError || isLost(error))) throw error;
  }
  const runs = await journal.runs({ after: prefix, limit: PAGE });
  for (const { runId } of runs) if (runId.startsWith(prefix)) await forgetRun(service, runId);
  await journal.store.remove(key);
}

/** Enqueues the runs of the turns that 6b0c833 left open, with the caller of this request. */
export async function giveCaller(asked: ThreadRequest, { isStopping = false } = {}): Promise<void> {
  const { thread, options } = asked;
  if (!thread.turns.length) await thread.read();
  for (const { id, items } of thread.turns.filter(({ needsCaller }) => needsCaller)) {
    const input = await options.journal.input(id).catch(unlessLost);
    const queued = queuedRunFor(asked, id);
    // A turn that has shown something and has no journal gets no run, and is then closed as lost.
    if (input || !items.length) {
      // A run that is about to be stopped must not start meanwhile.
      await options.journal.enqueue({
        ...queued,
        ...input,
        queue: asked.name,
        tags: queued.tags,
        budget: queued.budget,
        at: isStopping ? NEVER : undefined,
      });
    }
    await thread.commit(() => {
      const turn = thread.turn(id);
      return turn?.needsCaller && { set: [{ ...turn, needsCaller: undefined }] };
    });
  }
}

async function forgetRun({ options: { journal } }: Service, runId: string): Promise<void> {
  await journal.store.remove(oldLiveLogOf(runId));
  await journal.forget(runId).catch((error) => error instanceof RunLocked || Promise.reject(error));
}
