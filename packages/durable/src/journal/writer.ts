import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { messageOf } from "@thenajs/core";
import { lostLock } from "../store/lock.js";
import type { Lease } from "../store/store.js";
import type { Checkpoint, Entry } from "./entries.js";
import { formatLine } from "./format.js";

interface WriterOptions {
  runId: string;
  place: string;
  lease: Lease;
  /** The lines that the journal already has. */
  earlier: string[];
  checkpoint(): Checkpoint;
  onFailure(error: unknown): void;
}

/** Appends to one journal. Entries from the same iteration of the event loop share one line, and so one disk sync. */
export class JournalWriter {
  readonly #options: WriterOptions;
  #queued: string[] = [];
  #previous: string | undefined;
  #scheduled = false;
  /** The latest write. Each write is chained to the previous one, so after one fails, all later writes fail too. */
  #written = Promise.resolve();

  constructor(options: WriterOptions) {
    this.#options = options;
  }

  /** Queues the entry for the next `write()`, without starting a write. */
  add(entry: Entry): void {
    this.#queued.push(JSON.stringify(entry));
  }

  /** Resolves once the entry is safely stored. */
  write(entry: Entry): Promise<void> {
    this.add(entry);
    if (!this.#scheduled) {
      this.#scheduled = true;
      this.#written = this.#written.then(() => yieldToEventLoop()).then(() => this.#flush());
      this.#written.catch(this.#options.onFailure);
    }
    return this.#written;
  }

  /** Waits for the pending writes, and for any entry that a caller adds right after its write, such as `unstart`. */
  async settle(): Promise<void> {
    await this.#written;
    await yieldToEventLoop();
  }

  /** Refuses every later write. */
  close(): void {
    this.#scheduled = true;
    this.#written = Promise.reject(new Error(`Run "${this.#options.runId}" has ended.`));
    this.#written.catch(() => {});
  }

  async #flush(): Promise<void> {
    const { runId, place, earlier, checkpoint } = this.#options;
    const line = formatLine(this.#queued, checkpoint(), this.#previous ?? earlier.at(-1) ?? "");
    const storing = this.#store(line);
    this.#queued = [];
    this.#scheduled = false;

    const held = await storing.catch((cause) => {
      throw new Error(
        `Could not write the journal in ${place}: ${messageOf(cause)}. What it held is intact: once the store can be written, run "${runId}" again.`,
        { cause },
      );
    });
    if (!held) throw lostLock(runId);
  }

  async #store(line: string): Promise<boolean> {
    const { lease, earlier } = this.#options;
    const isFirst = !this.#previous;
    this.#previous = line;
    // The first write replaces the whole journal. That drops a last line that a crash cut short, and keeps the lock's
    // previous holder from appending to the journal.
    return isFirst ? lease.replace(`${[...earlier, line].join("\n")}\n`) : lease.append(`${line}\n`);
  }
}
