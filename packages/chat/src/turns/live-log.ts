// The live log lets other processes show a turn while it runs. The thread has the last word, so it may lose lines.
// A thread has one, which its turns take over from each other. So deleting the thread finds it, whatever became of the runs.
import { randomUUID } from "node:crypto";
import { type Item, isText } from "../threads/items.js";
import { isOpen, type Turn } from "../threads/thread.js";
import type { ThreadLog } from "../threads/thread-log.js";
import { isLost } from "./service.js";
import { Cursor, Transcript } from "./transcript.js";

type Line = [index: number, item: Item, text: string][];

interface LiveHead {
  turnId: string;
  /** Random, and new whenever a driver replaces the lines. */
  attempt: string;
  /** A log from before the turn's last pause is out of date. */
  pauses: number;
}

type Place = Pick<ThreadLog, "store" | "key">;

export const liveKeyOf = ({ key }: Place) => `live:${key}`;

/** A damaged log is removed, as it would otherwise fail every later turn of the thread. */
async function readLiveLog(thread: Place, from = Infinity) {
  try {
    const log = await thread.store.read(liveKeyOf(thread), from);
    return log && { ...log, head: log.head ? (JSON.parse(log.head) as LiveHead) : undefined };
  } catch (error) {
    if (!(isLost(error) || error instanceof SyntaxError)) throw error;
    await thread.store.remove(liveKeyOf(thread));
    return undefined;
  }
}

/** Removes the log, unless an open turn other than `ownId` has taken it over. */
export async function removeLiveLog(thread: ThreadLog, ownId: string): Promise<void> {
  const log = await readLiveLog(thread);
  if (!log) return;
  const { turnId = ownId } = log.head ?? {};
  const other = turnId !== ownId && (await thread.read().then(() => thread.turn(turnId)));
  if (!other || !isOpen(other)) await thread.store.remove(liveKeyOf(thread), log.version);
}

/** Returns a function that logs what has changed in the transcript since it was last called. */
export function liveWriter(thread: ThreadLog, { id, pauses }: Turn, transcript: Transcript, lease: AbortSignal) {
  const { store } = thread;
  const key = liveKeyOf(thread);
  const newHead = () => JSON.stringify({ turnId: id, attempt: randomUUID(), pauses } satisfies LiveHead);
  let cursor = new Cursor();
  let expect: string | undefined;

  /** A process that has stalled may get here after the thread was deleted. So no text is written until that is ruled out. */
  async function open(): Promise<void> {
    const version = randomUUID();
    const known = await readLiveLog(thread);
    const isOurs = known?.version ?? ((await store.write(key, { expect: undefined, version, sync: false })) && version);
    await thread.read();
    if (thread.turn(id)?.status === "running" || thread.turn(id)?.status === "stuck") expect = isOurs || undefined;
    else if (isOurs === version) await store.remove(key, version);
  }

  return async () => {
    const isFirst = expect === undefined;
    if (isFirst) await open();
    if (expect === undefined || lease.aborted) return;
    if (isFirst) cursor = new Cursor();
    const line: Line = cursor
      .read(transcript.items)
      .map(({ index, item, text }) => [
        index,
        isText(item) && !item.isRewritten ? { ...item, pieces: [] } : item,
        text,
      ]);
    if (!line.length && !isFirst) return;
    const change = { expect, version: randomUUID(), append: [JSON.stringify(line)], sync: false as const };
    // If this write fails or is refused, the next call starts the log afresh.
    expect = undefined;
    if (await store.write(key, isFirst ? { ...change, keep: 0, head: newHead() } : change)) expect = change.version;
  };
}

/** Keeps a copy of what a turn's driver has shown. */
export class LiveReader {
  #attempt: string | undefined;
  #length = 0;
  #copy = new Transcript([]);

  constructor(private readonly thread: Place) {}

  /** Resolves to the turn's items, as far as they are known. */
  async read(turn: Turn): Promise<Item[]> {
    const log = await readLiveLog(this.thread, this.#length);
    const head = log?.head;
    if (!log || head?.turnId !== turn.id || head.pauses !== turn.pauses) return turn.items;
    if (this.#length && (head.attempt !== this.#attempt || log.length < this.#length)) {
      this.#length = 0;
      this.#copy = new Transcript([]);
      return this.read(turn);
    }
    this.#attempt = head.attempt;
    this.#length += log.lines.length;
    for (const line of log.lines) for (const change of JSON.parse(line) as Line) this.#copy.apply(...change);
    return this.#copy.items;
  }
}
