import { setImmediate as nextTurn } from "node:timers/promises";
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

/** Appends to one journal. Entries that are ready in the same turn of the event loop share a line, and so a sync. */
export class JournalWriter {
  readonly #options: WriterOptions;
  #queued: string[] = [];
  #previous: string | undefined;
  #scheduled = false;
  /** The last write. After one has failed, so do all that follow. */
  #written = Promise.resolve();

  constructor(options: WriterOptions) {
    this.#options = options;
  }

  /** Lets the entry go out with the next write. */
  add(entry: Entry): void {
    this.#queued.push(JSON.stringify(entry));
  }

  /** Resolves once the entry is safely stored. */
  write(entry: Entry): Promise<void> {
    this.add(entry);
    if (!this.#scheduled) {
      this.#scheduled = true;
      this.#written = this.#written.then(() => nextTurn()).then(() => this.#flush());
      this.#written.catch(this.#options.onFailure);
    }
    return this.#written;
  }

  /** Waits for the writes under way, and for what their writers add at once on hearing of it. */
  async settle(): Promise<void> {
    await this.#written;
    await nextTurn();
  }

  /** Refuses every later write. */
  close(): void {
    this.#scheduled = true;
    this.#written = Promise.reject(new Error(`Run "${this.#options.runId}" has ended.`));
    this.#written.catch(() => {});
  }

  async #flush(): Promise<void> {
    const { runId, place, lease, earlier, checkpoint } = this.#options;
    const line = formatLine(this.#queued, checkpoint(), this.#previous ?? earlier.at(-1) ?? "");
    // Writing the earlier lines again drops a torn one, and shuts out the last holder.
    const storing = this.#previous ? lease.append(`${line}\n`) : lease.replace(`${[...earlier, line].join("\n")}\n`);
    this.#queued = [];
    this.#previous = line;
    this.#scheduled = false;

    const held = await storing.catch((cause) => {
      throw new Error(
        `Could not write the journal in ${place}: ${messageOf(cause)}. What it held is intact: once the store can be written, run "${runId}" again.`,
        { cause },
      );
    });
    if (!held) throw lostLock(runId);
  }
}
