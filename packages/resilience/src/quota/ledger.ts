import { type Store, update } from "@thenajs/store";
import { Account, type EditTotals } from "./account.js";
import { QuotaUnavailable } from "./errors.js";
import { oldTotal } from "./legacy/redis-v1.js";
import type { Period } from "./period.js";
import { type Amount, logKey, totalsIn, withCarried } from "./totals.js";

/** How long totals outlive their period, for processes whose clocks are behind. */
const GRACE_MS = 24 * 60 * 60 * 1000;
/** Lists all totals by the end of their period. */
const BY_END = "quota:ends";
/** Each new total removes up to this many old ones, so the old ones go faster than new ones come. */
const SWEEP = 4;

/** The accounts of all keys, and their totals in the store. */
export class Ledger {
  /** By the key of their log. A Map keeps insertion order, so the accounts of past periods come first. */
  readonly #accounts = new Map<string, Account>();
  #hasFailed = false;

  constructor(
    private readonly store: Store,
    private readonly prefix: string,
    private readonly cap: Amount,
  ) {}

  account(key: string, period: Period): Account {
    for (const [name, account] of this.#accounts) {
      if (account.period.endsAt + GRACE_MS > Date.now()) break;
      this.#accounts.delete(name);
    }
    const account = this.#find(key, period);
    this.#accounts.set(logKey(this.prefix, period, key), account);
    return account;
  }

  /** Keeps no account for a key that is only asked about. */
  total(key: string, period: Period): Promise<Amount> {
    return this.#find(key, period).total();
  }

  /** Resolves once the store has every charge. */
  async flush(): Promise<void> {
    const results = await Promise.allSettled(Array.from(this.#accounts.values(), (account) => account.flush()));
    const failures = results.filter((result) => result.status === "rejected");
    if (!failures[0]) return;
    const message = `quota() could not store the last charges of ${failures.length} key(s).`;
    throw new QuotaUnavailable(`${message} Their totals may be too low.`, { cause: failures[0].reason });
  }

  #find(key: string, period: Period): Account {
    const known = this.#accounts.get(logKey(this.prefix, period, key));
    return known ?? new Account(key, period, this.cap, (edit) => this.#noteOutage(this.#edit(key, period, edit)));
  }

  async #noteOutage<Result>(work: Promise<Result>): Promise<Result> {
    const result = await work.catch((error) => {
      this.#hasFailed = true;
      throw error;
    });
    if (this.#hasFailed) {
      // The store is back, so send it the charges that it has missed.
      this.#hasFailed = false;
      this.flush().catch(() => {});
    }
    return result;
  }

  async #edit(key: string, period: Period, edit: Parameters<EditTotals>[0]): ReturnType<EditTotals> {
    const { store, prefix } = this;
    const now = await store.now();
    const old = await oldTotal(store, prefix, period, key);
    const listings = { [BY_END]: new Date(period.endsAt).toISOString() };
    let isNew = false;
    const editLog: Parameters<typeof update>[2] = (log) => {
      isNew = !log;
      const totals = totalsIn(log);
      const edited = edit(withCarried(totals, old), now);
      return edited === totals ? undefined : { head: JSON.stringify(edited), listings };
    };
    const log = await update(store, logKey(prefix, period, key), editLog);
    // The next new total tries again.
    if (isNew && log) await this.#sweep(now).catch(() => {});
    return totalsIn(log);
  }

  async #sweep(storeNow: number): Promise<void> {
    // One clock that is far ahead must not remove totals that are in use.
    const now = Math.min(Date.now(), storeNow);
    const ended = await this.store.list(BY_END, { before: new Date(now - GRACE_MS).toISOString(), limit: SWEEP });
    for (const { key } of ended) await this.store.remove(key);
  }
}
