import { type App, checkOptions, is, messageOf, type Untyped } from "@thenajs/core";
import { RunLocked } from "../errors.js";
import { isStoreFailure } from "../runs/guarded.js";
import { isReady } from "../runs/head.js";
import { takeLease } from "../runs/hold.js";
import { isHeld } from "../runs/holder.js";
import { Lease, underWayElsewhere } from "../runs/lease.js";
import { checkRunId, type DueRun, type Runs } from "../runs/runs.js";
import { Backlog } from "./backlog.js";
import { backoffMs, type DriveOptions, drive, HANDED_BACK, isAppDisposed, MAX_DEATHS } from "./drive.js";
import { DEFAULT_QUEUE, type EnqueueOptions, isQueue, readQueuedRun } from "./enqueue.js";

export interface WorkerOptions<Data = Untyped> extends DriveOptions<Data> {
  /** `thena` by default. */
  queue?: string | undefined;
  /** How many runs this worker drives at once. 10 by default. */
  concurrency?: number | undefined;
  /**
   * How often it looks for due runs. A second by default. With `false` it takes runs only in `drain()` and `take()`,
   * as on a serverless host.
   */
  pollMs?: number | false | undefined;
  /** With `false`, an idle worker does not keep its process alive. */
  keepAlive?: boolean | undefined;
}

export interface Worker {
  /** True once it takes no more runs: after `close()`, or when it has found its app disposed. */
  readonly isClosed: boolean;
  /** Drives the runs that are due until none is. After `forMs` it takes no more, and hands back those under way. */
  drain(options?: { forMs?: number | undefined }): Promise<void>;
  /**
   * Drives one run now, if it is due and nobody holds it. For a job queue that carries wake-ups: it resolves to the
   * time at which to call it again, or to undefined if no time will wake the run. It waits for a free place first.
   */
  take(runId: string): Promise<number | undefined>;
  /**
   * Enqueues a new run with its lease already held, and drives it here at once, whatever `concurrency` is. `around`
   * replaces the worker's own for this one attempt. Resolves when the run has ended, paused or been handed back.
   */
  start(run: Omit<EnqueueOptions, "queue" | "at">, around?: DriveOptions<unknown>["around"]): Promise<void>;
  /** Takes no more runs, lets those under way go on for `drainMs`, and hands the rest back to the queue. */
  close(options?: { drainMs?: number | undefined }): Promise<void>;
}

const RULES = {
  queue: isQueue,
  concurrency: is.positiveCount,
  pollMs: is.either(
    is.oneOf(false),
    is.rule("whole milliseconds, 1 or more", (ms) => is.delay.test(ms) && ms !== 0),
  ),
  keepAlive: is.boolean,
  data: is.function,
  around: is.function,
  onError: is.function,
};

/** How often `drain()` looks for more runs while others are under way. */
const DRAIN_POLL_MS = 1000;
/** How long runs have to be handed back. That takes a few writes, which never end if the store is down. */
const HAND_BACK_MS = 5000;
/** A worker drives only one run at a time that has seen this many deaths, so that the runs beside it are not given up too. */
const SUSPECT_DEATHS = MAX_DEATHS / 2;

const warn = (error: unknown) => process.emitWarning(`Thena's worker: ${messageOf(error)}`, "ThenaWarning");

/** A run that is being claimed or driven. */
interface ActiveRun {
  controller: AbortController;
  /** True if `take()` asked for it. */
  isTaken: boolean;
  isSuspect?: boolean;
  /** Set by `start()`. */
  create?(): Promise<Lease>;
  around?: DriveOptions<unknown>["around"];
}

/** Finds the due runs of one queue, and drives as many at once as it may. */
export class QueueWorker<Data> implements Worker {
  isClosed = false;
  readonly #queue: string;
  readonly #concurrency: number;
  readonly #backlog: Backlog;
  readonly #active = new Map<string, ActiveRun>();
  /** These are called whenever a run or a look has ended. */
  readonly #waiters = new Set<() => void>();
  /** How many calls of `take()` wait for a free place. They go before the backlog. */
  #takers = 0;
  #looking: Promise<void> | undefined;
  /** How many runs of the backlog this worker has driven. */
  #driven = 0;
  #storeFailures = 0;
  /** A worker whose store fails takes no runs for a while, or it would spend them all on back-offs. */
  #restsUntil = 0;
  #drains = 0;
  readonly #timer: NodeJS.Timeout | undefined;
  readonly #stopListening: () => void;

  constructor(
    private readonly runs: Runs,
    private readonly app: App<Data, Untyped>,
    private readonly options: WorkerOptions<Data> = {},
  ) {
    if (typeof app?.run !== "function") throw new TypeError("worker() takes an app from Thena.create(), then options.");
    checkOptions("worker()", options, RULES);
    const { queue = DEFAULT_QUEUE, concurrency = 10, pollMs = 1000 } = options;
    this.#queue = queue;
    this.#concurrency = concurrency;
    this.#backlog = new Backlog(runs, queue);
    this.#stopListening = runs.onDue((run) => this.#onDue(run));
    if (pollMs === false) return;
    const poll = () => {
      this.#backlog.rewind();
      this.#fill();
    };
    this.#timer = setInterval(poll, pollMs);
    if (options.keepAlive === false) this.#timer.unref();
    // The caller may still be adding plugins to the app.
    setImmediate(() => this.isClosed || runs.importer.importAll({ again: true }).catch(this.#report).then(poll));
  }

  async drain(options: { forMs?: number | undefined } = {}): Promise<void> {
    checkOptions("drain()", options, { forMs: is.delay });
    if (this.isClosed) return;
    const deadline = performance.now() + (options.forMs ?? Infinity);
    const msLeft = () => deadline - performance.now();
    const isDrained = () =>
      !this.#looking &&
      (this.#backlog.isEmpty || !this.#isTaking) &&
      [...this.#active.values()].every(({ isTaken }) => isTaken);
    await this.runs.importer.importAll();
    this.#drains++;
    try {
      for (let driven = -1; msLeft() > 0; ) {
        if (driven === this.#driven && isDrained()) return;
        driven = this.#driven;
        // A look that is under way may have begun before a run became due.
        await this.#looking?.catch(() => {});
        this.#backlog.rewind({ withAbandoned: true });
        if (this.#isTaking) await this.#look();
        await this.#until(isDrained, Math.min(msLeft(), DRAIN_POLL_MS));
      }
    } finally {
      this.#drains--;
    }
    await this.#handBack();
  }

  async take(runId: string): Promise<number | undefined> {
    checkRunId("take()", runId);
    // A closed worker leaves the store alone, as a call would open its connection again.
    if (this.isClosed) return Date.now();
    // A head is enough to tell that somebody else is at work, however long the journal is.
    const first = await this.runs.head(runId);
    const isElsewhere = !this.#active.has(runId) && isHeld(first.custody.holder, await this.runs.view().now());
    while (!this.isClosed && !isElsewhere) {
      const restMs = this.#restsUntil - performance.now();
      if (restMs > 0) await this.#until(() => this.isClosed, restMs);
      else if (this.#active.has(runId)) await this.#until(() => !this.#active.has(runId));
      else if (this.#active.size >= this.#concurrency) {
        this.#takers++;
        await this.#until(() => this.#active.size < this.#concurrency);
        this.#takers--;
      } else {
        await this.#start(runId, true);
        break;
      }
    }
    if (this.isClosed) return Date.now();
    const { queue, dueAt, custody } = isElsewhere ? first : await this.runs.head(runId);
    if (queue !== this.#queue) return undefined;
    // Its holder may die, so a held run is worth another look when the lease would expire.
    return custody.holder ? custody.holder.renewedAt + custody.holder.lockMs + 1 : dueAt;
  }

  async start(run: Omit<EnqueueOptions, "queue" | "at">, around = this.options.around): Promise<void> {
    checkOptions("start()", { around }, { around: is.function });
    const { runId, entriesFor } = readQueuedRun("start()", { ...run, queue: this.#queue });
    const lease = new Lease(this.runs.log(runId), this.runs.lockMs);
    const create = async () => {
      await takeLease(this.runs, lease, () => {
        if (!lease.log.standing.input) return entriesFor(lease.log.standing);
        throw new Error(`Run "${runId}" exists already. start() takes a new runId, and enqueue() any.`);
      });
      // The run goes straight back to the queue, for a worker that is not closing.
      if (this.isClosed) this.#active.get(runId)?.controller.abort(HANDED_BACK);
      return lease;
    };
    if (this.#active.has(runId)) throw underWayElsewhere(runId);
    await this.#start(runId, true, { create, around });
  }

  /** For `dispose()` of the journal. Runs that have just ended may still have work to do in `around`. */
  async closeWithJournal({ isShared }: { isShared: boolean }): Promise<void> {
    // A journal that several apps use is disposed with each of them, and the workers of the others go on.
    if (!isShared || (await isAppDisposed(this.app))) await this.close({ drainMs: HAND_BACK_MS });
  }

  async close(options: { drainMs?: number | undefined } = {}): Promise<void> {
    checkOptions("close()", options, { drainMs: is.delay });
    this.#stop();
    await this.#until(() => !this.#active.size && !this.#looking, options.drainMs ?? 30_000);
    await this.#handBack();
  }

  #stop(): void {
    this.isClosed = true;
    clearInterval(this.#timer);
    this.#stopListening();
    this.#fill();
  }

  #report = (error: unknown): void => {
    try {
      (this.options.onError ?? warn)(error);
    } catch (failure) {
      warn(failure);
    }
  };

  get #isTaking(): boolean {
    return !this.isClosed && (this.#timer !== undefined || this.#drains > 0) && performance.now() >= this.#restsUntil;
  }

  /** What this process has made due starts at once. */
  #onDue({ runId, queue, dueAt }: DueRun): void {
    if (queue !== this.#queue || !this.#isTaking || dueAt > this.runs.view().lastNow() + 1) return;
    this.#backlog.add(runId);
    queueMicrotask(() => this.#fill());
  }

  #look(): Promise<void> {
    this.#looking ??= this.#backlog.list().finally(() => {
      this.#looking = undefined;
      this.#fill();
    });
    return this.#looking;
  }

  /** Gives each free place a run. A worker that has no free place does not look for runs. */
  #fill(): void {
    while (this.#isTaking && this.#active.size + this.#takers < this.#concurrency) {
      // A run that is still being let go of here is tried when that has ended.
      const runId = this.#backlog.next(this.#active);
      if (runId === undefined) {
        if (this.#backlog.hasMore && !this.#looking) this.#look().catch(this.#report);
        break;
      }
      this.#start(runId, false).catch(this.#report);
    }
    for (const check of this.#waiters) check();
  }

  #start(runId: string, isTaken: boolean, fresh?: Pick<ActiveRun, "create" | "around">): Promise<void> {
    const active = { controller: new AbortController(), isTaken, ...fresh };
    this.#active.set(runId, active);
    return this.#work(runId, active).finally(() => {
      this.#active.delete(runId);
      this.#fill();
    });
  }

  async #work(runId: string, active: ActiveRun): Promise<void> {
    let lease: Lease | undefined;
    try {
      lease = await (active.create?.() ?? this.#claim(runId, active));
      if (!lease) return;
      if (!active.isTaken) this.#driven++;
      const options = { ...this.options, ...(active.around && { around: active.around }), onError: this.#report };
      const outcome = await drive(this.runs, this.app, options, lease, active.controller);
      this.#storeFailures = 0;
      if (outcome !== "disposed" || this.isClosed) return;
      // A worker whose app is disposed would otherwise take every run, and could drive none.
      this.#stop();
      if (this.options.keepAlive === false) return;
      this.#report(new Error("The worker's app was disposed, so it takes no more runs. close() it first."));
    } catch (cause) {
      // The caller of `start()` must hear that its run was not created. The run that has this id is not at fault.
      if (active.create && !lease && !isStoreFailure(cause, runId)) throw cause;
      // The lease was lost, and its new holder goes on.
      if (cause instanceof RunLocked) return;
      if (!isStoreFailure(cause, runId)) {
        this.#backlog.setAside(runId);
        throw cause;
      }
      if (performance.now() >= this.#restsUntil)
        this.#restsUntil = performance.now() + backoffMs(this.#storeFailures++);
      throw new Error(`Run "${runId}" goes back to the queue, as its store failed: ${messageOf(cause)}`, { cause });
    }
  }

  async #claim(runId: string, active: ActiveRun): Promise<Lease | undefined> {
    const began = performance.now();
    const lease = new Lease(this.runs.log(runId), this.runs.lockMs);
    const { log } = lease;
    const admit = (now: number) => {
      const { queue, dueAt = Infinity, custody } = log.head;
      if (queue !== this.#queue || !(custody.holder || dueAt <= now || isReady(log.head))) return undefined;
      if (!custody.holder || (custody.deaths ?? 0) < SUSPECT_DEATHS) return [];
      active.isSuspect ||= ![...this.#active.values()].some(({ isSuspect }) => isSuspect);
      return active.isSuspect ? [] : undefined;
    };
    await log.read();
    try {
      if (await lease.take(admit)) return lease;
    } catch (error) {
      if (!(error instanceof RunLocked)) throw error;
    }
    if (!active.isTaken) this.#backlog.lost(began);
  }

  /** Waits until `isSo`, or for `ms`. */
  #until(isSo: () => boolean, ms = Infinity): Promise<void> {
    return new Promise((resolve) => {
      const end = () => {
        clearTimeout(timer);
        this.#waiters.delete(check);
        resolve();
      };
      const check = () => isSo() && end();
      const timer = ms === Infinity ? undefined : setTimeout(end, Math.max(ms, 0));
      this.#waiters.add(check);
      check();
    });
  }

  async #handBack(): Promise<void> {
    const left = [...this.#active];
    for (const [, { controller }] of left) controller.abort(HANDED_BACK);
    await this.#until(() => left.every(([runId, active]) => this.#active.get(runId) !== active), HAND_BACK_MS);
  }
}
