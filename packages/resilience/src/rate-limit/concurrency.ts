import type { RunContext } from "@thenajs/core";
import type { Patience } from "./patience.js";
import type { Shared } from "./redis.js";
import { type Release, Slots } from "./slots.js";

const POLL_MS = 25;

/** Gives out `size` slots for each key. A call that holds one lends it to the calls nested in it, one at a time. */
export function concurrencyLimit(size: number, prefix: string, shared: Shared | undefined) {
  const slots = new Slots(size);
  /** For each run, the slots on loan, by the path of their holder. */
  const loans = new WeakMap<RunContext, Map<string, Slots>>();

  async function fromPool(key: string, patience: Patience): Promise<Release> {
    const release = await patience.queue("concurrency", slots, key);
    if (!shared) return release;
    const ticket = shared.ticket(`${prefix}:concurrency:${key}`, size);
    const releaseBoth = () => {
      ticket.leave();
      release();
    };
    try {
      while (!(await ticket.holdsSlot(patience.signal))) await patience.sleep("concurrency", POLL_MS);
      return releaseBoth;
    } catch (error) {
      releaseBoth();
      throw error;
    }
  }

  /** Whichever comes first: the loan, or a slot of the pool. */
  async function fromEither(loan: Slots, key: string, patience: Patience): Promise<Release> {
    const settled = new AbortController();
    const untilSettled = patience.orUntil(settled.signal);
    const offers = [untilSettled.queue("concurrency", loan, key), fromPool(key, untilSettled)];
    let taken: Release | undefined;
    try {
      taken = await Promise.race(offers);
      return taken;
    } finally {
      settled.abort();
      for (const offer of offers) offer.then((release) => release !== taken && release()).catch(() => {});
    }
  }

  return async function take(run: RunContext, path: string, key: string, patience: Patience): Promise<Release> {
    const holders = loans.get(run) ?? new Map<string, Slots>();
    loans.set(run, holders);
    const loan = nearestAbove(path, holders);
    const release = loan
      ? (loan.takeIfFree(key) ?? (await fromEither(loan, key, patience)))
      : await fromPool(key, patience);
    const own = new Slots(1);
    holders.set(path, own);
    return () => {
      if (holders.get(path) === own) holders.delete(path);
      release();
    };
  };
}

function nearestAbove(path: string, holders: Map<string, Slots>): Slots | undefined {
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) {
    const loan = holders.get(path.slice(0, end));
    if (loan) return loan;
  }
  return undefined;
}
