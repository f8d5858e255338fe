// 6b0c833 kept a thread as one JSON document, under a hash of its owner and id. Durable's importer moves that document
// unchanged into the log `thread:<hash>`. Only a request of the owner tells whose it is, and which handler's.
import { randomUUID } from "node:crypto";
import type { Message } from "@thenajs/core";
import { RunLocked } from "@thenajs/durable";
import { Files, fileId } from "../threads/files.js";
import { type Item, isText } from "../threads/items.js";
import type { Delta } from "../threads/state-delta.js";
import { type Ending, isOpen, newTurn, type StateChange, type Turn, type UserMessage } from "../threads/thread.js";
import { hashOf, type ThreadLog } from "../threads/thread-log.js";
import { removeLiveLog } from "../turns/live-log.js";
import { queuedRunFor } from "../turns/queued-run.js";
import { isLost, type Service, type ThreadRequest, threadAt } from "../turns/service.js";
import { Transcript } from "../turns/transcript.js";

interface OldMessage {
  id: string;
  parts: ({ type: "text"; text: string } | { type: "file"; mediaType: string; url: string; filename?: string })[];
}

interface OldTurn extends Omit<Ending, "status"> {
  status: Ending["status"] | "queued";
  number: number;
  message: OldMessage;
  sent: OldMessage[];
  items: Item[];
  delta?: { keys: [string, Delta | null][] };
  attempts: number;
}

interface OldThread {
  id: string;
  count: number;
  updatedAt: number;
  turns: OldTurn[];
  leftovers?: number[];
}

const NEVER = 8.64e15;
const hashFor = ({ address }: ThreadLog) => hashOf(address.owner, address.id);
const runIdOf = (hash: string, number: number) => `chat-${hash}-${number}`;
const oldListingOf = (owner: string) => `threads:${hashOf(owner)}`;

function parse(key: string, text = ""): OldThread {
  try {
    const thread: OldThread = JSON.parse(text.trim());
    if (Array.isArray(thread.turns)) return thread;
  } catch {}
  throw new SyntaxError(`Thread ${key} is damaged in the store. Restore it from a backup, or delete it.`);
}

/** Turns the owner's old thread with this id into today's, if there is one. Each step can be repeated. */
export async function adoptThread(service: Service, thread: ThreadLog, { isRemoving = false } = {}): Promise<void> {
  const { store, address } = thread;
  const key = `thread:${hashFor(thread)}`;
  await service.options.journal.importStored({ key, listing: oldListingOf(address.owner) });
  const log = await store.read(key);
  // The head names the handler that has claimed the thread.
  if (!log || (log.head && log.head !== address.name)) return;
  const version = log.head ? log.version : randomUUID();
  if (!log.head && !(await store.write(key, { expect: log.version, version, head: address.name }))) {
    return adoptThread(service, thread, { isRemoving });
  }
  try {
    await convert(service, thread, parse(key, log.lines[0]));
  } catch (error) {
    if (!(isRemoving && error instanceof SyntaxError)) throw error;
  }
  await store.remove(key, version);
}

export async function adoptThreadsOf(service: Service, owner: string, { isRemoving = false } = {}): Promise<void> {
  const { journal } = service.options;
  const listing = oldListingOf(owner);
  await journal.importStored({ listing });
  for (let after: string | undefined; ; ) {
    const [listed] = await journal.store.list(listing, { after, limit: 1 });
    if (!listed) return;
    after = listed.sort;
    try {
      const log = await journal.store.read(listed.key);
      if (log) await adoptThread(service, threadAt(service, { owner, id: parse(listed.key, log.lines[0]).id }));
    } catch (error) {
      // One damaged thread must not hide the rest.
      if (!(error instanceof SyntaxError || isLost(error))) throw error;
      if (isRemoving) await journal.store.remove(listed.key);
    }
  }
}

async function convert(service: Service, thread: ThreadLog, old: OldThread): Promise<void> {
  const hash = hashFor(thread);
  const files = new Files(thread);
  const turns: Turn[] = [];
  for (const turn of old.turns) turns.push(...(await convertTurn(thread, files, runIdOf(hash, turn.number), turn)));
  await thread.read();
  const edit = { set: turns, head: { updatedAt: old.updatedAt }, fileSize: files.size };
  await thread.commit(() => (thread.head || !turns.length ? undefined : edit));

  // That release removed a closed turn's journal at the thread's next request.
  const open = new Set(turns.filter(isOpen).map(({ id }) => id));
  const closed = [...(old.leftovers ?? []), old.count - 1, old.count].map((number) => runIdOf(hash, number));
  for (const runId of closed) if (!open.has(runId)) await forgetRun(service, runId);
}

async function convertTurn(thread: ThreadLog, files: Files, id: string, old: OldTurn): Promise<Turn[]> {
  const { status, finishReason, error, questions } = old;
  const items = status === "running" ? await withLiveLog(thread, id, old) : old.items;
  const read = new Set(items.flatMap((item) => (item.type === "message" ? item.id : [])));
  const turn: Turn = {
    ...newTurn(id, await convertMessage(files, id, old.message), status === "queued" ? "running" : status),
    finishReason,
    error,
    questions,
    items,
    sent: old.sent.filter((message) => read.has(message.id)) as UserMessage[],
    change: old.delta && (await convertDelta(files, id, old.delta)),
  };
  if (isOpen(turn)) turn.needsCaller = true;
  // That release did not note which calls change anything, so each that the page showed as made counts as an effect.
  else
    turn.effects = items.flatMap((item) =>
      item.type === "tool" && item.result && "output" in item.result && !item.isHidden
        ? ({ name: item.name, args: item.input, outcome: "done", isShown: true } as const)
        : [],
    );

  const unread = old.sent.filter((message) => !read.has(message.id)) as UserMessage[];
  const waiting = unread.map(
    (message, index): Turn => ({ ...newTurn(`${id}-${index}`, message, "waiting"), isSent: true, needsCaller: true }),
  );
  return [turn, ...(isOpen(turn) ? waiting : [])];
}

/** The items of a turn whose process died, with what its live log adds to them. */
async function withLiveLog({ store }: ThreadLog, id: string, { items, attempts }: OldTurn): Promise<Item[]> {
  const transcript = new Transcript(items);
  let number = 0;
  for (const text of (await store.read(`live:${id}`))?.lines ?? []) {
    try {
      const line: { attempt: number; number: number; changes: Parameters<Transcript["apply"]>[] } = JSON.parse(text);
      if (line.attempt !== attempts || line.number !== number + 1) continue;
      number++;
      for (const change of line.changes) transcript.apply(...change);
    } catch {
      // A crash may have cut a line short.
    }
  }
  return transcript.items.map((item) => (isText(item) ? { ...item, pieces: [item.pieces.join("")] } : item));
}

async function convertMessage(files: Files, turnId: string, { id, parts }: OldMessage): Promise<UserMessage> {
  const converted: UserMessage["parts"] = [];
  for (const part of parts) {
    if (part.type === "text") converted.push(part);
    else {
      const { url, ...rest } = part;
      const data = url.slice(url.indexOf(",") + 1);
      const file = fileId(turnId, data);
      await files.save(file, part.mediaType, data);
      converted.push({ ...rest, file });
    }
  }
  return { id, parts: converted };
}

async function convertDelta(
  files: Files,
  turnId: string,
  { keys }: NonNullable<OldTurn["delta"]>,
): Promise<StateChange> {
  const history = keys.find(([key]) => key === "history")?.[1] as { keep: number; add: Message[] } | undefined;
  const rest = { keys: keys.filter(([key]) => key !== "history") };
  return { kept: history?.keep, added: await files.withIds(history?.add ?? [], turnId), rest };
}

/** Enqueues the runs of the turns that 6b0c833 left open, with the caller of this request. */
export async function giveCaller(asked: ThreadRequest, { isStopping = false } = {}): Promise<void> {
  const { thread, options } = asked;
  if (!thread.turns.length) await thread.read();
  for (const { id, items } of thread.turns.filter(({ needsCaller }) => needsCaller)) {
    const input = await options.journal.input(id).catch((error) => (isLost(error) ? undefined : Promise.reject(error)));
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

/** Removes the runs of old turns that have no caller yet. Those have no tags by which they could be found. */
export async function forgetOldRuns(service: Service, thread: ThreadLog): Promise<void> {
  const next = await thread.store
    .read(thread.key, Infinity)
    .then(
      (log) => log && JSON.parse(log.head).next,
      () => undefined,
    )
    .catch(() => undefined);
  if (next?.needsCaller) await forgetRun(service, next.id);
}

async function forgetRun({ options: { journal } }: Service, runId: string): Promise<void> {
  await removeLiveLog(journal.store, runId);
  await journal.forget(runId).catch((error) => error instanceof RunLocked || Promise.reject(error));
}
