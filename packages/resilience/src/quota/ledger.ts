import { randomUUID } from "node:crypto";
import { type Store, update } from "@thenajs/store";
import { untilAborted } from "../wait.js";
import { QuotaUnavailable, storeRefusal } from "./errors.js";
import { oldTotal } from "./legacy/redis-v1.js";
import type { Period } from "./period.js";
import {
  type Amount,
  beyond,
  isNothing,
  logKey,
  NOTHING,
  plus,
  type Totals,
  totalsIn,
  withCarried,
  withShare,
} from "./totals.js";

export interface Spent {
  tokens: number;
  costUsd: number;
}

/** What one ledger has charged to one key in one period. */
interface Share {
  id: string;
  period: Period;
  charged: Amount;
  /** The part of `charged` that the store has confirmed. */
  confirmed: Amount;
  /** The write under way. Charges that come meanwhile go out together after it. */
  saving?: Promise<void> | undefined;
}

const NANO = 1e9;
/** How long totals outlive their period, for processes whose clocks are behind. */
const GRACE_MS = 24 * 60 * 60 * 1000;
/** Lists all totals by the end of their period. */
const BY_END = "quota:ends";
/** Each new total removes up to this many old ones, so the old ones go faster than new ones come. */
const SWEEP = 4;

/** The totals of each key. */
export class Ledger {
  readonly #store: Store;
  readonly #prefix: string;
  /** By the key of their log. A Map keeps insertion order, so the shares of past periods come first. */
  readonly #shares = new Map<string, Share>();
  #hasFailed = false;

  constructor(store: Store, prefix: string) {
    this.#store = store;
    this.#prefix = prefix;
  }

  /** Neither waits nor throws, so that an outage of the store cannot lose a reply that was paid for. */
  charge(key: string, period: Period, { tokens, costUsd }: Spent): void {
    for (const [name, share] of this.#shares) {
      if (share.period.endsAt + GRACE_MS > Date.now()) break;
      this.#shares.delete(name);
    }
    const name = logKey(this.#prefix, period, key);
    const share = this.#shares.get(name) ?? {
      id: randomUUID().slice(-12),
      period,
      charged: NOTHING,
      confirmed: NOTHING,
    };
    this.#shares.set(name, share);
    share.charged = plus(share.charged, [Math.ceil(tokens), Math.round(costUsd * NANO)]);
    this.#save(name, share).catch(() => {});
  }

  async read(key: string, period: Period, signal?: AbortSignal): Promise<Spent> {
    const [tokens, nanoUsd] = await untilAborted(this.#total(key, period), signal).catch((cause) => {
      signal?.throwIfAborted();
      throw storeRefusal(cause);
    });
    if (this.#hasFailed) {
      // The store is back, so send it the charges that it has missed.
      this.#hasFailed = false;
      this.flush().catch(() => {});
    }
    return { tokens, costUsd: nanoUsd / NANO };
  }

  /** Resolves once the store has every charge. */
  async flush(): Promise<void> {
    const results = await Promise.allSettled(Array.from(this.#shares, ([name, share]) => this.#save(name, share)));
    const failures = results.filter((result) => result.status === "rejected");
    if (!failures[0]) return;
    const message = `quota() could not store the last charges of ${failures.length} key(s).`;
    throw new QuotaUnavailable(`${message} Their totals may be too low.`, { cause: failures[0].reason });
  }

  async #total(key: string, period: Period): Promise<Amount> {
    const name = logKey(this.#prefix, period, key);
    const share = this.#shares.get(name);
    // A process that spent on while its charges lost to those of others, or met a full store, would overrun the cap.
    if (share) await this.#save(name, share);
    const stored = totalsIn(await this.#store.read(name, Infinity));
    const old = await oldTotal(this.#store, this.#prefix, period, key);
    const totals = withCarried(stored, old);
    if (totals !== stored) await this.#edit(name, period, (latest) => withCarried(latest, old));
    return totals.total;
  }

  /** Resolves once the store has what has been charged so far. */
  async #save(name: string, share: Share): Promise<void> {
    const wanted = share.charged;
    while (!isNothing(beyond(wanted, share.confirmed))) {
      share.saving ??= this.#send(name, share).finally(() => {
        share.saving = undefined;
      });
      await share.saving;
    }
  }

  async #send(name: string, share: Share): Promise<void> {
    const { id, period, charged, confirmed } = share;
    try {
      await this.#edit(name, period, (totals) => withShare(totals, id, charged, confirmed));
      share.confirmed = charged;
    } catch (error) {
      this.#hasFailed = true;
      throw error;
    }
  }

  async #edit(name: string, period: Period, edit: (totals: Totals) => Totals): Promise<void> {
    const listings = { [BY_END]: new Date(period.endsAt).toISOString() };
    let isNew = false;
    await update(this.#store, name, (log) => {
      isNew = !log;
      const totals = totalsIn(log);
      const edited = edit(totals);
      return edited === totals ? undefined : { head: JSON.stringify(edited), listings };
    });
    // The next new total tries again.
    if (isNew) await this.#sweep().catch(() => {});
  }

  async #sweep(): Promise<void> {
    // One clock that is far ahead must not remove totals that are in use.
    const now = Math.min(Date.now(), await this.#store.now());
    const ended = await this.#store.list(BY_END, { before: new Date(now - GRACE_MS).toISOString(), limit: SWEEP });
    for (const { key } of ended) await this.#store.remove(key);
  }
}
