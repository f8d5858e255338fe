// A thread is a log. Each line holds what one write changed in its turns, so a turn writes about what it adds.
import { createHash, randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { DurablePlugin } from "@thenajs/durable";
import { LRUCache } from "lru-cache";
import { textOf } from "./items.js";
import { RETRY_MS } from "./retrying.js";
import { applyDelta, type Delta, deltaBetween } from "./state-delta.js";
import { filesOf, isOpen, promptOf, shownTurns, type Turn, type UserMessage } from "./thread.js";

export type Store = DurablePlugin["store"];

const THREAD_VERSION = 2;

/** Which thread of which handler. */
export interface Address {
  name: string;
  owner: string;
  id: string;
}

/** All that a list or a poll needs, so that neither reads the lines. */
export interface ThreadHead extends Address {
  version: number;
  /** Random, and new whenever lines are erased. A reader that knows another must start again. */
  epoch: string;
  /** When its last turn began, in epoch milliseconds. */
  updatedAt: number;
  title: string;
  /** The title was given, and does not follow the first message. */
  isNamed?: true | undefined;
  preview: string;
  metadata?: Record<string, unknown> | undefined;
  status: Turn["status"];
  /** The first turn that has not ended. */
  next?: Pick<Turn, "id" | "status" | "questions" | "pauses" | "needsCaller"> | undefined;
  /** The turn that was last taken over, and the fencing token of its driver. */
  driver?: [id: string, fence: number] | undefined;
  /** The turn that ended last may have left a live log. If its run is lost, the next turn removes that. */
  mayHaveLiveLog?: true | undefined;
  /** The ids of the turns that have left the thread, until their runs and files are gone too. */
  removedTurns?: string[] | undefined;
  /** The characters of its lines and files. */
  size: number;
  /** Its removal has begun. */
  isRemoved?: true | undefined;
}

/** A turn's id, and how it changed. `null` removes the turn. */
type Patch = [id: string, change: Delta | null];

/** One write. */
export interface Edit {
  /** New turns, or new values of turns. */
  set?: Turn[];
  remove?: string[];
  /** Erases this turn and all after it. */
  cutFrom?: string | undefined;
  head?: Partial<ThreadHead>;
  /** The characters of the files that were stored for this write. */
  fileSize?: number;
}

/** Stores `turn`, and makes the messages of the turns that it has `read` its own. */
export const withRead = (turn: Turn, read: Turn[]): Edit => ({
  set: [{ ...turn, sent: [...turn.sent, ...read.map(({ message }) => message)] }],
  remove: read.map(({ id }) => id),
});

/** Ids come from users, so only their hashes appear in keys. */
export const hashOf = (...parts: string[]) =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);

export const listingOf = (name: string, owner?: string) =>
  `chats:${owner === undefined ? hashOf(name) : hashOf(name, owner)}`;
export const timeKey = (ms: number) => String(Math.ceil(ms)).padStart(15, "0");

export function parseHead(key: string, text: string): ThreadHead {
  let head: ThreadHead | undefined;
  try {
    head = JSON.parse(text);
  } catch {}
  if (head && head.version > THREAD_VERSION) {
    throw new Error(
      `Thread ${key} has format ${head.version}, which is newer than this release. Upgrade @thenajs/chat.`,
    );
  }
  if (head?.epoch) return head;
  throw new Error(`Thread ${key} is damaged in the store. Restore it from a backup, or delete it.`);
}

const startOf = (text: string) => Array.from(text.trim().slice(0, 200)).slice(0, 100).join("");

const summaryOf = (message: UserMessage) => startOf(promptOf(message)) || startOf(filesOf(message)[0]?.filename ?? "");

/** A thread at one version. It is never changed, so all requests of a handler can share it. */
interface Snapshot {
  head?: ThreadHead | undefined;
  version?: string | undefined;
  lines: string[];
  turns: Turn[];
  /** Each turn, with the first and the last line that changed it. */
  byId: Map<string, { turn: Turn; first: number; last: number }>;
}

const EMPTY: Snapshot = { lines: [], turns: [], byId: new Map() };

/** The threads that a handler has used last, by key. A turn then reads only what has changed, however long its thread is. */
export const recentThreads = () => new LRUCache<string, Snapshot>({ max: 200, maxSize: 20_000_000 });

/** One thread, as this process last read it. */
export class ThreadLog {
  readonly key: string;
  #known = EMPTY;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    readonly store: Store,
    readonly address: Address,
    private readonly recent: ReturnType<typeof recentThreads>,
  ) {
    this.key = `chat:${hashOf(address.name, address.owner, address.id)}`;
  }

  /** Undefined if there is no such thread, or it has not been read. */
  get head(): ThreadHead | undefined {
    return this.#known.head;
  }

  /** A thread whose removal has begun has none. */
  get turns(): Turn[] {
    return this.head?.isRemoved ? [] : [...this.#known.turns];
  }

  turn(id: string): Turn | undefined {
    return this.head?.isRemoved ? undefined : this.#known.byId.get(id)?.turn;
  }

  /** Names what has been read, for `hasChangedSince`. */
  get cursor(): string {
    return `${this.head?.epoch}.${this.#known.lines.length}.${this.#known.version}`;
  }

  hasChangedSince(cursor: string, { id }: Turn): boolean {
    const [epoch, length] = cursor.split(".");
    return epoch !== this.head?.epoch || !((this.#known.byId.get(id)?.last as number) < Number(length));
  }

  /** Takes in what others have written. */
  read(): Promise<void> {
    return this.#inTurn(() => this.#read());
  }

  /**
   * Writes what `decide` returns, and asks it again whenever somebody else has written first. After a write that may
   * have landed it is asked again too, so it must return nothing once its edit is in the thread.
   */
  commit(decide: () => Edit | undefined): Promise<void> {
    return this.#inTurn(async () => {
      for (let failures = 0, edit = decide(); edit; edit = decide()) {
        const write = this.#prepare(edit);
        try {
          if (await write()) return;
          await this.#read();
        } catch (error) {
          if (failures === RETRY_MS.length) throw error;
          await sleep(RETRY_MS[failures++]);
          await this.#read().catch(() => {});
        }
      }
    });
  }

  /** Changes nothing if it fails, since `commit` then decides on what it knew before. */
  async #read(known = this.head ? this.#known : (this.recent.get(this.key) ?? EMPTY)): Promise<void> {
    const from = known.lines.length;
    // Read the last known line again, to notice a log that has lost lines and gained others, as after a failover.
    const log = await this.store.read(this.key, Math.max(from - 1, 0));
    const head = log && parseHead(this.key, log.head);
    if (from && (head?.epoch !== known.head?.epoch || log?.lines[0] !== known.lines.at(-1))) return this.#read(EMPTY);
    this.#settle(withLines(known, log?.lines.slice(from ? 1 : 0) ?? []), head, log?.version);
  }

  #settle({ lines, turns, byId }: Snapshot, head: ThreadHead | undefined, version: string | undefined): void {
    this.#known = { head, version, lines, turns, byId };
    if (!head || head.isRemoved) this.recent.delete(this.key);
    else this.recent.set(this.key, this.#known, { size: sizeOf(lines) + 1 });
  }

  #prepare({ set = [], remove = [], cutFrom, head: given, fileSize = 0 }: Edit): () => Promise<boolean> {
    const { lines, turns: all, byId, version: expect } = this.#known;
    const cut = cutFrom === undefined ? undefined : byId.get(cutFrom);
    const keep = cut?.first;
    const erased = cut ? lines.slice(keep) : [];
    const survivors = cut ? all.slice(0, all.indexOf(cut.turn)) : all;
    const turns = new Map(survivors.map((turn) => [turn.id, turn]));
    // An earlier turn may have ended after the cut turn began. Its line goes with the cut, so it is written again whole.
    const rewritten = erased.flatMap((line) => patchesIn(line).map(([id]) => id));
    const patches = [...new Set(rewritten)].map((id): Patch => [id, turns.has(id) ? { value: turns.get(id) } : null]);
    for (const given of set) {
      const turn: Turn = JSON.parse(JSON.stringify(given));
      patches.push([turn.id, deltaBetween(turns.get(turn.id), turn)]);
      turns.set(turn.id, turn);
    }
    for (const id of remove) if (turns.delete(id)) patches.push([id, null]);

    const append = patches.length ? [JSON.stringify(patches)] : [];
    const size = (this.head?.size ?? 0) + sizeOf(append) + fileSize - sizeOf(erased);
    const epoch = this.head && !cut ? this.head.epoch : randomUUID().slice(0, 8);
    const head = headOf([...turns.values()], { ...this.head, ...this.address, ...given, size, epoch });
    const removed = all.flatMap(({ id }) => (turns.has(id) ? [] : id));
    if (removed.length) head.removedTurns = removed.concat(head.removedTurns ?? []);
    const sort = `${timeKey(head.updatedAt)} ${this.key}`;
    const listings = { [listingOf(head.name)]: sort, [listingOf(head.name, head.owner)]: sort };
    const version = randomUUID();
    return async () => {
      const change = { expect, version, keep, append, head: JSON.stringify(head), listings };
      if (!(await this.store.write(this.key, change))) return false;
      const kept = cut ? withLines(EMPTY, lines.slice(0, keep)) : this.#known;
      this.#settle(withLines(kept, append), head, version);
      return true;
    };
  }

  /** Reads and writes take turns, as each builds on the lines that the last one left. */
  #inTurn(act: () => Promise<void>): Promise<void> {
    const acting = this.#turn.then(act);
    this.#turn = acting.catch(() => {});
    return acting;
  }
}

const patchesIn = (line: string): Patch[] => JSON.parse(line);

const sizeOf = (lines: string[]) => lines.reduce((sum, line) => sum + line.length, 0);

function withLines(known: Snapshot, added: string[]): Snapshot {
  if (!added.length) return known;
  const lines = [...known.lines];
  const byId = new Map(known.byId);
  for (const line of added) {
    const at = lines.push(line) - 1;
    for (const [id, change] of patchesIn(line)) {
      const { turn, first = at, last = at } = byId.get(id) ?? {};
      // Others may hold a turn's value from before these lines, and `applyDelta` changes arrays in place.
      const own = last < known.lines.length ? structuredClone(turn) : turn;
      if (change) byId.set(id, { turn: applyDelta(own, change) as Turn, first, last: at });
      else byId.delete(id);
    }
  }
  return { lines, turns: [...byId.values()].map(({ turn }) => turn), byId };
}

function headOf(
  turns: Turn[],
  known: Partial<ThreadHead> & Pick<ThreadHead, keyof Address | "size" | "epoch">,
): ThreadHead {
  const [first] = turns;
  const last = shownTurns(turns).at(-1);
  const next = turns.find(isOpen);
  const reply = last?.items.findLast((item) => item.type === "text" && textOf(item));
  const questions = next?.questions?.map(({ reason: _, ...question }) => question);
  return {
    ...known,
    version: THREAD_VERSION,
    updatedAt: known.updatedAt ?? 0,
    title: known.isNamed ? (known.title as string) : first ? summaryOf(first.message) : "",
    preview: reply?.type === "text" ? startOf(textOf(reply)) : last ? summaryOf(last.message) : "",
    status: next?.status === "waiting" ? "running" : ((next ?? last)?.status ?? "stopped"),
    next: next && { id: next.id, status: next.status, questions, pauses: next.pauses, needsCaller: next.needsCaller },
  };
}
