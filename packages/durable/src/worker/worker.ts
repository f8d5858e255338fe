import { setTimeout as sleep } from "node:timers/promises";
import { type App, checkOptions, is, messageOf, type Untyped } from "@thenajs/core";
import { RunLocked } from "../errors.js";
import { isStoreFailure } from "../runs/guarded.js";
import { Lease } from "../runs/lease.js";
import { checkRunId, type DueRun, type Runs } from "../runs/runs.js";
import { within } from "../runs/waiting.js";
import { backoffMs, type DriveOptions, drive, HANDED_BACK } from "./drive.js";
import { abandonedRuns, dueRuns } from "./due.js";
import { DEFAULT_QUEUE, isQueue } from "./enqueue.js";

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
  data: is.function,
  around: is.function,
  onError: is.function,
};

/** How many due runs are listed at once. */
const PAGE = 100;
/** The longest wait between two looks for runs whose holder has died. */
const TAKEOVER_MS = 5000;
/** How long runs have to be handed back. That takes a few writes, which never end if the store is down. */
const HAND_BACK_MS = 5000;

const REST_POLL_MS = 100;

const warn = (error: unknown) => process.emitWarning(`Thena's worker: ${messageOf(error)}`, "ThenaWarning");

/** Finds the due runs of one queue, and drives as many at once as it may. */
export class QueueWorker<Data> implements Worker {
  readonly #queue: string;
  readonly #concurrency: number;
  /** The runs that are being taken or driven. */
  readonly #active = new Map<string, { controller: AbortController; ended: Promise<unknown> }>();
  /** The runs that were found due, in the order in which to try them. */
  #candidates = new Set<string>();
  /** The runs that could not be opened, and when to try each again. They must not keep the worker from the others. */
  readonly #unreadable = new Map<string, number>();
  /** Where the next page of due runs starts, if the last one was full. */
  #nextPage: string | undefined;
  #looking: Promise<void> | undefined;
  #lookedForAbandonedAt = -Infinity;
  /** How many runs this worker has driven. */
  #driven = 0;
  #storeFailures = 0;
  /** A worker whose store fails takes no runs for a while, or it would spend them all on back-offs. */
  #restsUntil = 0;
  #drains = 0;
  #isStopped = false;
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
    this.#stopListening = runs.onDue((run) => this.#onDue(run));
    if (pollMs === false) return;
    const poll = () => this.#look().catch(this.#report);
    this.#timer = setInterval(poll, pollMs);
    // The caller may still be adding plugins to the app.
    setImmediate(() => runs.importAll({ again: true }).catch(this.#report).then(poll));
  }

  get isClosed(): boolean {
    return this.#isStopped;
  }

  async drain(options: { forMs?: number | undefined } = {}): Promise<void> {
    checkOptions("drain()", options, { forMs: is.delay });
    const deadline = performance.now() + (options.forMs ?? Infinity);
    await this.runs.importAll();
    this.#lookedForAbandonedAt = -Infinity;
    this.#drains++;
    try {
      for (let driven = -1; driven !== this.#driven && performance.now() < deadline; ) {
        driven = this.#driven;
        await this.#looking?.catch(() => {});
        await this.#look();
        await this.#untilIdle(deadline - performance.now());
      }
    } finally {
      this.#drains--;
    }
    if (performance.now() >= deadline) await this.#handBack();
  }

  async take(runId: string): Promise<number | undefined> {
    checkRunId("take()", runId);
    while (!this.#isStopped && performance.now() < this.#restsUntil) await sleep(REST_POLL_MS);
    while (this.#active.has(runId) || this.#active.size >= this.#concurrency) {
      await Promise.race([...this.#active.values()].map(({ ended }) => ended));
    }
    if (!this.#isStopped) await this.#start(runId);
    const { queue, dueAt, custody } = await this.runs.head(runId);
    if (queue !== this.#queue) return undefined;
    // Its holder may die, so a held run is worth another look when the lease would expire.
    return custody.holder ? custody.holder.renewedAt + custody.holder.lockMs + 1 : dueAt;
  }

  async close(options: { drainMs?: number | undefined } = {}): Promise<void> {
    checkOptions("close()", options, { drainMs: is.delay });
    this.#stop();
    await this.#untilIdle(options.drainMs ?? 30_000);
    await this.#handBack();
  }

  #stop(): void {
    this.#isStopped = true;
    clearInterval(this.#timer);
    this.#stopListening();
  }

  #report = (error: unknown): void => {
    try {
      (this.options.onError ?? warn)(error);
    } catch (failure) {
      warn(failure);
    }
  };

  get #isTaking(): boolean {
    return !this.#isStopped && (this.#timer !== undefined || this.#drains > 0) && performance.now() >= this.#restsUntil;
  }

  /** What this process has made due starts at once. */
  #onDue({ runId, queue, dueAt }: DueRun): void {
    if (queue !== this.#queue || !this.#isTaking || this.#candidates.size >= PAGE) return;
    if (dueAt > this.runs.view().lastNow() + 1) return;
    this.#candidates.add(runId);
    queueMicrotask(() => this.#fill());
  }

  #look(): Promise<void> {
    this.#looking ??= this.#findCandidates().finally(() => {
      this.#looking = undefined;
      this.#fill();
    });
    return this.#looking;
  }

  async #findCandidates(): Promise<void> {
    if (!this.#isTaking) return;
    const store = this.runs.view();
    if (performance.now() - this.#lookedForAbandonedAt >= Math.min(this.runs.lockMs / 2, TAKEOVER_MS)) {
      this.#lookedForAbandonedAt = performance.now();
      this.#candidates = new Set([...(await abandonedRuns(store, this.#queue)), ...this.#candidates]);
    }
    if (this.#candidates.size >= PAGE) return;
    const after = this.#nextPage;
    this.#nextPage = undefined;
    const { runIds, next } = await dueRuns(store, this.#queue, PAGE, after);
    for (const runId of runIds)
      if ((this.#unreadable.get(runId) ?? 0) <= performance.now()) this.#candidates.add(runId);
    this.#nextPage = next;
  }

  #fill(): void {
    for (const runId of this.#candidates) {
      if (!this.#isTaking || this.#active.size >= this.#concurrency) return;
      // A run that is still being let go of here is tried when that has ended.
      if (this.#active.has(runId)) continue;
      this.#candidates.delete(runId);
      this.#start(runId).catch(this.#report);
    }
    if (this.#nextPage && this.#isTaking && this.#active.size < this.#concurrency && !this.#looking) {
      this.#look().catch(this.#report);
    }
  }

  #start(runId: string): Promise<void> {
    const controller = new AbortController();
    const working = this.#work(runId, controller).finally(() => {
      this.#active.delete(runId);
      this.#fill();
    });
    this.#active.set(runId, { controller, ended: working.catch(() => {}) });
    return working;
  }

  async #work(runId: string, controller: AbortController): Promise<void> {
    try {
      const lease = await this.#claim(runId);
      if (!lease) return this.#stepAside();
      this.#driven++;
      const outcome = await drive(this.runs, this.app, { ...this.options, onError: this.#report }, lease, controller);
      this.#storeFailures = 0;
      if (outcome !== "disposed" || this.#isStopped) return;
      // A worker whose app is disposed would otherwise take every run, and could drive none.
      this.#stop();
      this.#report(new Error("The worker's app was disposed, so it takes no more runs. close() it first."));
    } catch (cause) {
      if (cause instanceof RunLocked) return this.#stepAside();
      if (!isStoreFailure(cause, runId)) {
        this.#unreadable.set(runId, performance.now() + backoffMs(Infinity));
        throw cause;
      }
      if (performance.now() >= this.#restsUntil)
        this.#restsUntil = performance.now() + backoffMs(this.#storeFailures++);
      throw new Error(`Run "${runId}" goes back to the queue, as its store failed: ${messageOf(cause)}`, { cause });
    }
  }

  async #claim(runId: string): Promise<Lease | undefined> {
    const lease = new Lease(this.runs.log(runId), this.runs.lockMs);
    const { log } = lease;
    await log.read();
    this.#unreadable.delete(runId);
    const isTaken = await lease.take((now) => {
      const { queue, dueAt = Infinity, custody } = log.head;
      return queue === this.#queue && (custody.holder || dueAt <= now) ? [] : undefined;
    });
    return isTaken ? lease : undefined;
  }

  /** Another worker was first, and is going through the same list. In an order of its own, this one meets it less. */
  #stepAside(): void {
    const drawn = [...this.#candidates].map((runId) => ({ runId, lot: Math.random() }));
    this.#candidates = new Set(drawn.sort((a, b) => a.lot - b.lot).map(({ runId }) => runId));
  }

  async #untilIdle(ms: number): Promise<void> {
    const idle = async () => {
      while (this.#active.size || this.#looking) {
        await Promise.allSettled([this.#looking, ...[...this.#active.values()].map(({ ended }) => ended)]);
      }
    };
    await (ms === Infinity ? idle() : within(idle(), Math.max(ms, 0)).catch(() => {}));
  }

  async #handBack(): Promise<void> {
    this.#candidates.clear();
    const left = [...this.#active.values()];
    for (const { controller } of left) controller.abort(HANDED_BACK);
    await within(Promise.all(left.map(({ ended }) => ended)), HAND_BACK_MS).catch(() => {});
  }
}
