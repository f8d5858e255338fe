import { createHash, randomUUID } from "node:crypto";
import { Refusal } from "../http/refusal.js";
import type { Access } from "./access.js";
import { isUnderWay, THREAD_VERSION, type Thread } from "./thread.js";

/** Past this, a thread takes no new turn. Each turn reads and writes the whole of it. */
const MAX_THREAD_CHARS = 100_000_000;

/** Ids come from users, so only their hashes appear in file names and keys. */
export const hashOf = (...parts: string[]) =>
  createHash("sha256").update(JSON.stringify(parts)).digest("hex").slice(0, 32);

const LOG_PREFIX = "thread:";
const listingOf = (owner: string) => `threads:${hashOf(owner)}`;

/** The thread as one version of its log has it. The log has one line, which each write replaces. */
interface Snapshot {
  version: string | undefined;
  text: string;
}

/** One owner's thread in the store. */
export class StoredThread {
  readonly #key: string;
  /** The version at which each thread object was read or written. */
  readonly #versions = new WeakMap<Thread, string | undefined>();
  /** The last write. A turn writes at its start and its end, and need not read back what it wrote if nobody has written since. */
  #written: Snapshot | undefined;

  constructor(
    private readonly access: Access,
    private readonly owner: string,
    readonly id: string,
  ) {
    this.#key = hashOf(owner, id);
  }

  runIdOf(turnNumber: number): string {
    return `chat-${this.#key}-${turnNumber}`;
  }

  async read(): Promise<Thread> {
    return (await this.#load()).thread;
  }

  /** Resolves to `known` itself if nobody has written the thread since. */
  async readIfChanged(known: Thread): Promise<Thread> {
    return (await this.#version()) === this.#versions.get(known) ? known : this.read();
  }

  /** Lets `change` edit the thread, and stores it. If someone else has written meanwhile, `change` is called again. */
  async update(change: (thread: Thread) => unknown): Promise<Thread> {
    for (;;) {
      const { version: expect, text, thread } = await this.#load();
      const { count } = thread;
      const wasUnderWay = isUnderWay(thread.turns.at(-1));
      await change(thread);
      const changed = JSON.stringify(thread);
      if (changed === text) return thread;
      // A turn that unread messages begin is never refused, as the turn before it could then not be saved.
      if (thread.count > count && changed.length > MAX_THREAD_CHARS && !wasUnderWay) {
        throw new Refusal(413, "This thread has reached its limit of 100 MB. Start a new one.");
      }
      const version = randomUUID();
      // The owner's listing sorts by time. A thread with no turns is not in it.
      const sort = `${String(thread.updatedAt).padStart(15, "0")}-${this.#key}`;
      const listings = thread.turns.length ? { [listingOf(this.owner)]: sort } : {};
      const write = { expect, version, keep: 0, append: [changed], listings };
      if (!(await this.access.store.write(LOG_PREFIX + this.#key, write))) continue;
      this.#versions.set(thread, version);
      this.#written = { version, text: changed };
      return thread;
    }
  }

  async #version(): Promise<string | undefined> {
    return (await this.access.store.read(LOG_PREFIX + this.#key, Infinity))?.version;
  }

  async #load(): Promise<Snapshot & { thread: Thread }> {
    const written = this.#written;
    const { version, text } = written && written.version === (await this.#version()) ? written : await this.#fetch();
    const thread = parse(text, this.#key);
    this.#versions.set(thread, version);
    return { version, text, thread };
  }

  async #fetch(): Promise<Snapshot> {
    const { store, importThread } = this.access;
    const key = LOG_PREFIX + this.#key;
    const log =
      (await store.read(key)) ??
      ((await importThread(this.#key, hashOf(this.owner))) ? await store.read(key) : undefined);
    const empty: Thread = { version: THREAD_VERSION, id: this.id, count: 0, updatedAt: 0, turns: [] };
    return log
      ? { version: log.version, text: log.lines[0] ?? "" }
      : { version: undefined, text: JSON.stringify(empty) };
  }
}

/** A page of an owner's threads, the newest first. `next` is the `after` of the following page. */
export async function listThreads(access: Access, owner: string, limit: number, after: string | undefined) {
  await access.importThreadsOf(hashOf(owner));
  const page = await access.store.list(listingOf(owner), { before: after, limit: limit + 1, reverse: true });
  const logs = await Promise.all(page.slice(0, limit).map(({ key }) => access.store.read(key)));
  const threads = logs.flatMap((log) => (log ? parse(log.lines[0] ?? "", log.key.slice(LOG_PREFIX.length)) : []));
  return {
    // A thread may have been deleted since it was listed.
    threads: threads.filter(({ turns }) => turns.length),
    next: page.length > limit ? page[limit - 1]?.sort : undefined,
  };
}

function parse(text: string, key: string): Thread {
  let thread: Thread | undefined;
  try {
    thread = JSON.parse(text.trim());
  } catch {}
  if (thread && thread.version > THREAD_VERSION) {
    throw new Error(
      `Thread ${key} has format ${thread.version}, which is newer than this release. Upgrade @thenajs/chat.`,
    );
  }
  if (thread && Array.isArray(thread.turns)) return thread;
  throw new Error(`Thread ${key} is damaged in the store. Restore it from a backup, or remove it there.`);
}
