import { randomUUID } from "node:crypto";
import { sleep, untilAborted } from "../wait.js";
import { QuotaExceeded, storeRefusal } from "./errors.js";
import type { Period } from "./period.js";
import {
  type Amount,
  beyond,
  heldByOthers,
  isNothing,
  NOTHING,
  plus,
  RENEW_MS,
  type Totals,
  withHold,
  withShare,
} from "./totals.js";

/** Stores what `edit` makes of the totals, and resolves to that. `edit` runs again if another writer came between. */
export type EditTotals = (edit: (totals: Totals, now: number) => Totals) => Promise<Totals>;

const POLL_MS = 100;

const limitReached = ([tokens, nanoUsd]: Amount, cap: Amount) =>
  nanoUsd >= cap[1] ? "maxCostUsd" : tokens >= cap[0] ? "maxTokens" : undefined;

/** What one process has charged to, and reserved of, the total of one key in one period. */
export class Account {
  readonly #id = randomUUID().slice(-12);
  #charged = NOTHING;
  /** The part of `#charged` that the store has confirmed. */
  #confirmed = NOTHING;
  /** The calls that have a reservation or wait for one, in the order in which they came. */
  readonly #calls = new Set<{ estimate: Amount; isAdmitted: boolean }>();
  /** Resolves when every sync that was asked for has ended. */
  #idle: Promise<unknown> = Promise.resolve();
  #nextSync: Promise<Amount> | undefined;

  constructor(
    private readonly key: string,
    readonly period: Period,
    private readonly cap: Amount,
    private readonly editTotals: EditTotals,
  ) {}

  /**
   * Reserves `estimate`, and resolves to the function that gives it back. If only reservations fill the cap, the call
   * waits and is not refused, because the calls under way may spend less than they have reserved.
   */
  async reserve(estimate: Amount, signal: AbortSignal): Promise<() => void> {
    const call = { estimate, isAdmitted: false };
    this.#calls.add(call);
    const renewal = setInterval(() => this.#syncLater(), RENEW_MS).unref();
    const release = () => {
      clearInterval(renewal);
      if (this.#calls.delete(call)) this.#syncLater();
    };
    try {
      while (!call.isAdmitted) {
        const limit = limitReached(await untilAborted(this.total(), signal), this.cap);
        if (call.isAdmitted) break;
        if (limit) throw new QuotaExceeded(this.key, limit, new Date(this.period.endsAt));
        // All waiting calls wake together, and so share one read of the store.
        await sleep(POLL_MS - (Date.now() % POLL_MS), signal);
      }
      signal.throwIfAborted();
      return release;
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Neither waits nor throws, so that an outage of the store cannot lose a reply that was paid for. */
  charge(amount: Amount): void {
    this.#charged = plus(this.#charged, amount);
    this.#syncLater();
  }

  /** What all processes have spent, once the store has the charges of this one. */
  total(): Promise<Amount> {
    return this.#sync().catch((cause) => Promise.reject(storeRefusal(cause)));
  }

  /** Resolves once the store has every charge. */
  async flush(): Promise<void> {
    await this.#idle;
    if (!isNothing(beyond(this.#charged, this.#confirmed))) await this.#sync();
  }

  #syncLater(): void {
    this.#sync().catch(() => {});
  }

  /** One write is under way at a time. All that happens meanwhile goes out together in the next. */
  #sync(): Promise<Amount> {
    if (!this.#nextSync) {
      this.#nextSync = this.#idle.then(() => {
        this.#nextSync = undefined;
        return this.#write();
      });
      this.#idle = this.#nextSync.catch(() => {});
    }
    return this.#nextSync;
  }

  /** Stores the charges, and admits the calls that there is room for. It is one write, so no two processes take the same room. */
  async #write(): Promise<Amount> {
    const charged = this.#charged;
    const calls = [...this.#calls];
    let admitted: typeof calls = [];
    const { total } = await this.editTotals((stored, now) => {
      const totals = withShare(stored, this.#id, charged, this.#confirmed);
      const taken = plus(totals.total, heldByOthers(totals, this.#id, now));
      let held = NOTHING;
      admitted = [];
      for (const call of calls) {
        if (!call.isAdmitted && limitReached(plus(taken, held), this.cap)) break;
        admitted.push(call);
        held = plus(held, call.estimate);
      }
      return withHold(totals, this.#id, held, now);
    });
    this.#confirmed = charged;
    for (const call of admitted) call.isAdmitted = true;
    return total;
  }
}
