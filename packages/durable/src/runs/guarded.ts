import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@thenajs/core";
import { brand } from "@thenajs/core/plugin";
import { DamagedLog, type Store } from "@thenajs/store";
import { causesOf, RunLocked, RunPaused } from "../errors.js";
import { GRACE_MS, noAnswerIn, unlessAborted } from "./waiting.js";

/** The store failed or stalled while it served `runId`. The run is not at fault, so a worker hands it back. */
class StoreFailure extends Error {
  readonly runId: string | undefined;
  readonly code: unknown;

  constructor(runId: string | undefined, cause: unknown) {
    super(messageOf(cause), { cause });
    this.runId = runId;
    this.code = Object(cause).code;
  }
}
brand(StoreFailure, "thena.durable.StoreFailure");

/** True if `error`, or any of its causes, is a failure of the store of this run. */
export const isStoreFailure = (error: unknown, runId: string) =>
  causesOf(error).some((cause) => cause instanceof StoreFailure && cause.runId === runId);

/** For `catch()`: gives undefined for a run that cannot be read, and rethrows a failure of its store. */
export const unlessStoreFailed = (runId: string) => (error: unknown) =>
  isStoreFailure(error, runId) ? Promise.reject(error) : undefined;

export interface Caller {
  runId?: string | undefined;
  signal: AbortSignal;
  /** What is left of `maxDurationMs`. The signal does not cover this, since a run's clock stops with its last step. */
  msLeft?: (() => number) | undefined;
}

/** The pauses before a call that failed is sent again. Together they outlast the restart of a database. */
const RETRY_MS = [0, 30, 100, 300, 600, 1000, 1000];
/** The longest of those pauses that a caller which has stopped still makes. */
const STOPPED_RETRY_MS = 100;
/** A call that has taken this long to fail has had its tries inside the store's client. */
const SLOW_FAILURE_MS = 1000;

/** How often a call that waits looks at its limits. Most calls end sooner, and listening to a signal would cost more. */
const LOOK_MS = 100;

/** Node drops its list of timers of one length when the last is cleared, unless that is unref'd. Making it again is slow. */
const cancel = (timer: NodeJS.Timeout) => clearTimeout(timer.unref?.() ?? timer);

/** How long a reading of the store's clock is carried forward by this machine's clock. */
const CLOCK_FRESH_MS = 5000;
const clocks = new WeakMap<Store, { readAt: number; aheadMs: number }>();

/**
 * One caller's view of a store, which adds the rules that hold for every kind of store:
 *
 * - A call that fails is sent again for a few seconds. That is safe, as a store applies a write at most once.
 * - A call is given up after `timeoutMs`, or `GRACE_MS` after the caller has stopped.
 * - Whatever goes wrong in the store is thrown as a `StoreFailure`.
 */
export class GuardedStore implements Omit<Store, "close"> {
  /** True if the latest call was given up. */
  hasStalled = false;

  constructor(
    private readonly store: Store,
    private readonly caller: Caller,
    private readonly timeoutMs: number,
  ) {}

  read: Store["read"] = (key, from) => this.#retry(() => this.store.read(key, from));
  write: Store["write"] = (key, change) => this.#retry(() => this.store.write(key, change));
  remove: Store["remove"] = (key, expect) => this.#retry(() => this.store.remove(key, expect));
  list: Store["list"] = (listing, page) => this.#retry(() => this.store.list(listing, page));

  /** The store's clock, without a round trip for each write. */
  async now(): Promise<number> {
    return this.freshNow() ?? this.#readClock();
  }

  /** The same, if the store need not be asked. */
  freshNow(): number | undefined {
    const clock = clocks.get(this.store);
    const now = Date.now();
    return clock && Math.abs(now - clock.readAt) < CLOCK_FRESH_MS ? now + clock.aheadMs : undefined;
  }

  async #readClock(): Promise<number> {
    const before = Date.now();
    const now = await this.#retry(() => this.store.now());
    const readAt = Date.now();
    // The reading was taken between `before` and `readAt`, so only what lies outside of them is a difference.
    const aheadMs = Math.round(Math.max(0, now - readAt) - Math.max(0, before - now));
    clocks.set(this.store, { readAt, aheadMs });
    return readAt + aheadMs;
  }

  /** The same without ever asking the store, for a caller that cannot wait. */
  lastNow = () => Date.now() + (clocks.get(this.store)?.aheadMs ?? 0);

  async #retry<T>(call: () => Promise<T>): Promise<T> {
    for (const pauseMs of RETRY_MS) {
      const began = performance.now();
      try {
        return await this.wait(call());
      } catch (error) {
        const { signal, msLeft } = this.caller;
        // A pause or a failure aborts the run's signal too, and the write that says how the run ended comes after that.
        const isWanted = !signal.aborted || signal.reason instanceof RunPaused || pauseMs <= STOPPED_RETRY_MS;
        const hasTime = isWanted && (msLeft?.() ?? Infinity) > pauseMs;
        if (!(error instanceof StoreFailure && hasTime && performance.now() - began < SLOW_FAILURE_MS)) throw error;
        await unlessAborted(sleep(pauseMs), signal.aborted ? undefined : signal).catch(() => {});
      }
    }
    return this.wait(call());
  }

  /** Applies the time limits to other work on the store. */
  wait<T>(call: Promise<T>): Promise<T> {
    const { signal, msLeft } = this.caller;
    const limitMs = Math.min(Math.max(msLeft?.() ?? Infinity, 0) + GRACE_MS, this.timeoutMs);
    // A caller that has stopped waits for one stalled call. Later calls are still sent, but are not waited for.
    const isHopeless = this.hasStalled && (signal.aborted || limitMs <= GRACE_MS);
    return new Promise((resolve, reject) => {
      let waitedMs = 0;
      let stoppedMs = 0;
      let isGivenUp = false;
      const look = () => {
        waitedMs += LOOK_MS;
        if (signal.aborted) stoppedMs += LOOK_MS;
        isGivenUp = isHopeless || waitedMs >= limitMs || stoppedMs >= GRACE_MS;
        if (!isGivenUp) return void timer.refresh();
        this.hasStalled = true;
        reject(this.#failure(signal.aborted ? signal.reason : noAnswerIn(isHopeless ? 0 : limitMs)));
      };
      const timer: NodeJS.Timeout = setTimeout(look, isHopeless ? 0 : LOOK_MS);
      const end = () => {
        cancel(timer);
        if (!isGivenUp) this.hasStalled = false;
      };
      call.then(
        (result) => {
          end();
          resolve(result);
        },
        (cause) => {
          end();
          reject(this.#failure(cause));
        },
      );
    });
  }

  #failure(cause: unknown): unknown {
    const isNoFailure = cause instanceof DamagedLog || cause instanceof RunLocked;
    return isNoFailure ? cause : new StoreFailure(this.caller.runId, cause);
  }
}
