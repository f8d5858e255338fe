import { EventEmitter } from "node:events";
import { checkOptions, is, isRunId, messageOf } from "@thenajs/core";
import type { Store } from "@thenajs/store";
import { type Caller, GuardedStore } from "./guarded.js";
import { keyOf, NO_HEAD, parseHead, type RunHead } from "./head.js";
import type { Lease } from "./lease.js";
import { RequestTurns } from "./request-turns.js";
import { RunLog } from "./run-log.js";

/** A queued run that nobody holds, and the time at which a worker is to take it. */
export interface DueRun {
  runId: string;
  queue: string;
  /** Epoch milliseconds, by the store's clock. */
  dueAt: number;
}

/** A lease that a worker has taken before `app.run()`. Only the run that has this signal may borrow it. */
export interface Loan {
  lease: Lease;
  signal: AbortSignal;
  wasBorrowed?: true;
}

/** Brings in what earlier releases stored. `legacy/` has the only one. */
export interface Importer {
  /**
   * Imports all that no old process holds. Once it has every thread, it looks for more only if `again` is set.
   * Give it no time limit, as there may be much to import.
   */
  importAll(options?: { again: true }): Promise<void>;
  /** Imports one run, if it has old data. Resolves to whether it had. Throws `RunLocked` if an old process holds it. */
  importRun(runId: string): Promise<boolean>;
  /** The same for one thread of `@thenajs/chat`, by the hashes of its key and its owner. */
  importThread(key: string, owner: string): Promise<boolean>;
  /** Imports those of an owner's threads that no old process holds. */
  importThreadsOf(owner: string): Promise<void>;
  /** The runs that are still in an old format. It changes nothing. */
  oldRunIds(): Promise<string[]>;
  /** Erases what is left of a run in an old format, such as a damaged journal. Resolves to whether there was any. */
  forgetRun(runId: string): Promise<boolean>;
  /** Ends an `importAll()` that is under way, which would otherwise open a closed store again. */
  stop(): Promise<void>;
}

export const checkRunId = (owner: string, runId: string) =>
  checkOptions(owner, { runId }, { runId: is.required(isRunId) });

export const noSuchRun = (runId: string) =>
  Object.assign(new Error(`Run "${runId}" has no journal. runs() lists those that do.`), { code: "run_unknown" });

/** The least time that a store has for a call. It includes the time to connect, for which a short `lockMs` is too little. */
const MIN_TIMEOUT_MS = 5000;

const ANY_RUN = Symbol();

/** The runs of one `durable()`: what its middleware, its workers and its methods share. */
export class Runs {
  /** By the id of the run. */
  readonly loans = new Map<string, Loan>();
  readonly turns = new RequestTurns((runId, kept) => this.read(runId, kept));
  /** Has an event for each write that this process makes to a run: one named after the run, and `ANY_RUN`. */
  readonly #writes = new EventEmitter().setMaxListeners(0);
  #disposal = new AbortController();

  constructor(
    readonly store: Store,
    readonly lockMs: number,
    readonly importer: Importer,
  ) {}

  /** Without a signal, the view's calls end with `giveUpWaiting()`. */
  view(caller: Partial<Caller> = {}): GuardedStore {
    const timeoutMs = Math.max(this.lockMs, MIN_TIMEOUT_MS);
    return new GuardedStore(this.store, { signal: this.#disposal.signal, ...caller }, timeoutMs);
  }

  /** A log that has not been read yet. */
  log(runId: string, view = this.view({ runId })): RunLog {
    return new RunLog(view, runId, (log) => {
      this.#writes.emit(keyOf(runId), log);
      this.#writes.emit(ANY_RUN, log);
    });
  }

  /** Reads a run's whole log, or what `kept` lacks of it. It is empty if there is no such run. */
  async read(runId: string, kept?: RunLog): Promise<RunLog> {
    // Its view may have ended with `dispose()`.
    if (kept) kept.store = this.view({ runId });
    const log = kept ?? this.log(runId);
    await this.prepare(log);
    await log.read();
    return log;
  }

  async readBegun(runId: string): Promise<RunLog> {
    const log = await this.read(runId);
    if (!log.standing.input) throw noSuchRun(runId);
    return log;
  }

  /** It has no status if there is no such run. */
  async head(runId: string): Promise<RunHead> {
    const log = this.log(runId);
    await this.prepare(log);
    const found = await log.store.read(keyOf(runId), Infinity);
    return found ? parseHead(runId, found.head) : NO_HEAD;
  }

  /** Makes sure that a run which an earlier release stored is not taken for a new one. */
  async prepare({ store, runId }: RunLog): Promise<void> {
    await store.wait(this.importer.importRun(runId));
  }

  /** Tells `listener` of this process's writes to one run, or to all. Returns a function that stops this. */
  listen(listener: (log: RunLog) => void, runId?: string): () => void {
    const event = runId === undefined ? ANY_RUN : keyOf(runId);
    this.#writes.on(event, listener);
    return () => void this.#writes.off(event, listener);
  }

  onDue(listener: (run: DueRun) => void): () => void {
    checkOptions("onDue()", { listener }, { listener: is.required(is.function) });
    return this.listen(({ runId, head: { queue, dueAt, custody } }) => {
      if (!queue || dueAt === undefined || custody.holder) return;
      // The write has landed, so a listener's error must not reach the writer.
      const tell = async () => listener({ runId, queue, dueAt });
      tell().catch((error) => process.emitWarning(`An onDue() listener failed: ${messageOf(error)}`, "ThenaWarning"));
    });
  }

  giveUpWaiting(): void {
    this.#disposal.abort(new Error("durable() was disposed while its store had not answered"));
    // The methods still work after `dispose()`, on a new connection.
    this.#disposal = new AbortController();
  }
}
