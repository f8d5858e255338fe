import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { messageOf } from "@thenajs/core";
import { RunLocked } from "../errors.js";
import type { Checkpoint, Ending, Entry, Line } from "../journal/entries.js";
import { expiriesIn } from "../journal/standing.js";
import { saveError } from "../journal/values.js";
import { isStoreFailure } from "./guarded.js";
import { type Custody, keyOf } from "./head.js";
import { fateOf, isHeld, newToken, retireToken } from "./holder.js";
import { type Draft, freeze, type RunLog } from "./run-log.js";

export const underWayElsewhere = (runId: string) =>
  new RunLocked(runId, `Run "${runId}" is already under way, here or in another process. Wait for it to end.`);

const lostLease = (runId: string) =>
  new RunLocked(
    runId,
    `Run "${runId}" lost its lock, and another process may be driving it. If this one was only busy, raise lockMs.`,
  );

/**
 * The right to drive one run, and the writer of its journal. Taking a lease changes the log's version, so the next write
 * of an earlier holder is refused. That holder then reads the head, finds another token in it, and stops.
 *
 * Entries from the same iteration of the event loop share one line, and so one disk sync.
 */
export class Lease {
  /** Aborts when the lease is lost, a write fails, or `journal.abort()` is noticed. */
  readonly signal: AbortSignal;
  /** What to store with each line. */
  checkpoint: () => Checkpoint = () => ({});
  /** Called after each write or poll, which may have brought in lines from other processes. */
  onRead: () => void = () => {};
  /** How the run ended. It is stored by `release()`, so a worker can first add to it. */
  ending: Ending | undefined;
  readonly #token = newToken();
  readonly #stop = new AbortController();
  #queued: Entry[] = [];
  /** The latest call of the store. Calls take turns, as each builds on the version that the last one left. */
  #turn: Promise<unknown> = Promise.resolve();
  #nextWrite: Promise<void> | undefined;
  #nextPoll: Promise<void> | undefined;
  /** Once a write has failed, a later one would leave a gap in the journal. */
  #failure: Error | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  #isSealed = false;
  #isOver = false;

  constructor(
    readonly log: RunLog,
    private readonly lockMs: number,
  ) {
    this.signal = this.#stop.signal;
  }

  /**
   * `admit` sees a log that nobody holds. It returns the entries to write with the lease, or nothing to leave the run.
   * Resolves to false if the run was left. Throws `RunLocked` if it is held.
   */
  async take(admit: (now: number) => Entry[] | undefined): Promise<boolean> {
    const { log } = this;
    try {
      await log.commit((now) => {
        const { holder, deaths = 0, takes = 0 } = log.head.custody;
        if (holder?.token === this.#token) return undefined;
        if (isHeld(holder, now)) throw underWayElsewhere(log.runId);
        const entries = admit(now)?.concat(expiriesIn(log.standing, now));
        const hasDied = holder && fateOf(holder) !== "alive";
        const custody = { holder: this.#holder(now), takes: takes + 1, ...(hasDied && { deaths: deaths + 1 }) };
        return entries && { entries, custody, sync: entries.length ? undefined : false };
      });
    } catch (error) {
      // A stalled store may still grant the lease, when nobody is left to use it. This process then counts it as free.
      retireToken(this.#token);
      throw error;
    }
    if (log.head.custody.holder?.token !== this.#token) return retireToken(this.#token);
    log.hasShrunk = false;
    // Ignore an error from the store here. If the store stays unreachable, the next write fails.
    const renew = () => this.#inTurn(() => this.#commit({ sync: false })).catch(() => {});
    this.#heartbeat = setInterval(renew, this.lockMs / 3).unref();
    this.#noticeChanges();
    return true;
  }

  /** The journal, with the entries that no write has taken yet. */
  get lines(): Line[] {
    return [...this.log.lines, { at: 0, entries: this.#queued }];
  }

  /** Queues the entry for the next `write()`, without starting a write. */
  add(entry: Entry): void {
    if (!this.#isSealed) this.#queued.push(freeze(entry));
  }

  /** Resolves once the entry is safely stored. */
  write(entry: Entry): Promise<void> {
    if (this.#isSealed) return Promise.reject(new Error(`Run "${this.log.runId}" has ended.`));
    this.add(entry);
    this.#nextWrite ??= this.#inTurn(async () => {
      await yieldToEventLoop();
      this.#nextWrite = undefined;
      await this.#writeQueued();
    });
    return this.#nextWrite;
  }

  /** Looks for lines that other processes have written. */
  poll(): Promise<void> {
    this.#nextPoll ??= this.#inTurn(async () => {
      this.#nextPoll = undefined;
      if (this.#isOver) return;
      await this.log.readIfChanged();
      this.#noticeChanges();
    });
    return this.#nextPoll;
  }

  /** Waits for the pending writes, and for any entry that a caller adds right after its write, such as `unstart`. */
  async settle(): Promise<void> {
    await this.#turn;
    await yieldToEventLoop();
    if (this.#failure) throw this.#failure;
  }

  /** Drops the entries that no write has taken yet. */
  discard(): void {
    this.#queued = [];
  }

  /** Refuses the entries of calls that outlive their run. */
  seal(): void {
    this.#isSealed = true;
  }

  /** Stores the ending and frees the run, in one write. Throws only if there was an ending to store. */
  release(custody: Custody = {}): Promise<void> {
    clearInterval(this.#heartbeat);
    return this.#inTurn(async () => {
      const freed = { ...custody, holder: undefined };
      try {
        if (this.#isOver) return;
        // If freeing fails, the lease expires after `lockMs`.
        if (!this.#queueEnding()) return await this.#free(freed).catch(() => {});
        await this.#writeQueued(freed).catch(async (error) => {
          await this.#free(freed).catch(() => {});
          throw error;
        });
      } finally {
        this.#isOver = true;
        retireToken(this.#token);
      }
    });
  }

  /** Erases the run, which ends the lease. */
  remove(): Promise<void> {
    const { log } = this;
    return this.#inTurn(async () => {
      while (!this.#isOver) {
        this.#checkHeld();
        this.#isOver = await log.store.remove(keyOf(log.runId), log.version);
        if (!this.#isOver) await log.read();
        // A removal that was sent twice finds nothing the second time.
        this.#isOver ||= log.version === undefined;
      }
      log.version = undefined;
      clearInterval(this.#heartbeat);
    });
  }

  async #free(custody: Custody): Promise<void> {
    const { log } = this;
    // What could not be written for a reason of its own, such as its size, would fail every resume in the same way.
    const hasFailed = this.#failure && !isStoreFailure(this.#failure, log.runId);
    const entries: Entry[] = hasFailed ? [{ type: "end", status: "failed", error: saveError(this.#failure) }] : [];
    await this.#commit({ entries, custody, sync: false });
  }

  #queueEnding(): boolean {
    if (this.#failure) this.discard();
    if (this.ending) this.#queued.push(freeze(this.ending));
    this.ending = undefined;
    return this.#queued.length > 0;
  }

  async #writeQueued(custody?: Custody): Promise<void> {
    const entries = this.#queued.splice(0);
    try {
      if (this.#failure) throw this.#failure;
      const checkpoint = this.checkpoint();
      const hasProgressed = entries.some(({ type }) => type === "reply" || type === "result");
      const progress = hasProgressed && { deaths: undefined, setbacks: undefined };
      await this.#commit({ entries, checkpoint, custody: { ...progress, ...custody } });
    } catch (cause) {
      const { runId } = this.log;
      const message = `Could not write the journal of run "${runId}": ${messageOf(cause)}. What it held is intact: once the store can be written, run "${runId}" again.`;
      this.#failure ??= isStoreFailure(cause, runId) ? new Error(message, { cause }) : (cause as Error);
      this.#stop.abort(this.#failure);
      throw this.#failure;
    }
  }

  /** Writes as the holder. Each such write renews the lease, unless its draft frees the run. */
  async #commit({ entries = [], custody, ...rest }: Draft): Promise<void> {
    await this.log.commit((now) => {
      this.#checkHeld();
      const isRelease = custody && "holder" in custody;
      // Nobody else would end a run that was aborted while it was held.
      const endsAbort = isRelease && this.log.standing.aborted !== undefined && entries.at(-1)?.type !== "end";
      return {
        ...rest,
        entries: endsAbort ? [...entries, { type: "end", status: "failed" }] : entries,
        custody: { holder: this.#holder(now), ...custody },
      };
    });
    if (this.log.head.custody.holder) this.#noticeChanges();
  }

  #holder = (now: number) => ({ token: this.#token, renewedAt: now, lockMs: this.lockMs });

  #isLost = () => this.log.hasShrunk || this.log.head.custody.holder?.token !== this.#token;

  #checkHeld(): void {
    if (this.#isOver) throw new Error(`Run "${this.log.runId}" has ended.`);
    if (!this.#isLost()) return;
    this.#noticeChanges();
    throw lostLease(this.log.runId);
  }

  #noticeChanges(): void {
    const { aborted } = this.log.standing;
    if (this.#isLost()) this.#stop.abort(lostLease(this.log.runId));
    else if (aborted !== undefined) this.#stop.abort(Object.assign(new Error(aborted), { name: "AbortError" }));
    else this.onRead();
  }

  #inTurn(act: () => Promise<void>): Promise<void> {
    const acting = this.#turn.then(act);
    this.#turn = acting.catch(() => {});
    return acting;
  }
}
