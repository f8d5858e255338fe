// A thread of `@thenajs/chat` is imported in the same steps as a run. It has no lock, so each step is a compare-and-set.
import { randomUUID } from "node:crypto";
import type { Store } from "@thenajs/store";
import { withOldLock } from "./lock.js";
import { type OldStore, STUB, Unreadable } from "./old-store.js";

/** What the importer needs to know of a thread of 6b0c833. */
interface OldThread {
  updatedAt: number;
  turns: { number: number; status: string }[];
  leftovers?: number[];
}

/** A thread that no old process can change any more. It has no `text` once it is imported. */
interface Frozen {
  revision: number;
  text: string | undefined;
}

const runIdOf = (key: string, turn: number) => `chat-${key}-${turn}`;
export const threadOfRun = (runId: string) => /^chat-([\da-f]{32})-\d+$/.exec(runId)?.[1];
export const threadOfEntry = (entry: string) => /^\d{15}-([\da-f]{32})$/.exec(entry)?.[1];

export class OldThreads {
  constructor(
    private readonly old: OldStore,
    private readonly store: Store,
    private readonly warn: (message: string) => void,
  ) {}

  /** `owner` is the hash of the thread's owner. Resolves to whether the old thread is now a stub. */
  async import(key: string, owner: string): Promise<boolean> {
    const { old, store } = this;
    const frozen = await this.freeze(key);
    if (!frozen) return false;
    const { revision, text } = frozen;
    if (text !== undefined) {
      const { turns, updatedAt, leftovers = [] } = parse(key, text);
      const runIds = [...leftovers, ...turns.slice(-2).map(({ number }) => number)].map((turn) => runIdOf(key, turn));
      if (!(await this.#isInStore(key))) {
        const create = (log: string, append: string[], listings = {}) =>
          store.write(log, { expect: undefined, version: randomUUID(), append, listings });
        const lastRunId = runIdOf(key, turns.at(-1)?.number ?? 0);
        const live = (await old.readLiveLog(lastRunId)).split("\n").filter((line) => line.trim());
        if (live.length) await create(`live:${lastRunId}`, live);
        const entry = `${String(updatedAt).padStart(15, "0")}-${key}`;
        await create(`thread:${key}`, [text], turns.length ? { [`threads:${owner}`]: entry } : {});
      }
      for (const runId of runIds) await old.removeLiveLog(runId);
      // If this is refused, another importer has written the same.
      await old.writeThread(key, revision, STUB);
    }
    await old.pruneThread(key);
    return true;
  }

  /**
   * Wraps the thread's text in the stub, which old processes refuse. Throws `RunLocked` while one drives its turn.
   * Resolves to `undefined` if there is no thread to import.
   */
  async freeze(key: string): Promise<Frozen | undefined> {
    const { old } = this;
    for (;;) {
      const stored = await old.readThread(key);
      if (!stored) return undefined;
      const { revision, text } = stored;
      const wrapper = tryParse(text);
      if (wrapper?.movedTo) return { revision, text: wrapper.text };

      const last = parse(key, text).turns.at(-1);
      if (await this.#isInStore(key)) {
        // Another importer may have frozen and imported it since it was read.
        if ((await old.readThread(key))?.revision !== revision) continue;
        this.warn(
          `Thread ${key} of an earlier release was not imported, since the store has another with its id. Stop the processes of that release.`,
        );
        return undefined;
      }
      const write = () => old.writeThread(key, revision, JSON.stringify({ ...JSON.parse(STUB), text }));
      const isOpen = last && ["queued", "running", "paused"].includes(last.status);
      if (await (isOpen ? withOldLock(old, runIdOf(key, last.number), write) : write())) {
        return { revision: revision + 1, text };
      }
    }
  }

  #isInStore = async (key: string) => (await this.store.read(`thread:${key}`, Infinity)) !== undefined;
}

function tryParse(text: string) {
  try {
    return JSON.parse(text.trim());
  } catch {}
}

function parse(key: string, text: string): OldThread {
  const thread = tryParse(text);
  if (thread?.version === 1 && Array.isArray(thread.turns)) return thread;
  throw new Unreadable(`Thread ${key} is damaged in the store. Restore it from a backup, or remove it there.`);
}
