// The totals of one key in one period are the head of one log.
import { createHash } from "node:crypto";
import type { Head } from "@thenajs/store";
import type { Period } from "./period.js";

/** The cost is in whole billionths of a dollar, which add up without rounding errors. */
export type Amount = readonly [tokens: number, nanoUsd: number];
export const NOTHING: Amount = [0, 0];

export const plus = (a: Amount, b: Amount): Amount => [a[0] + b[0], a[1] + b[1]];
/** What `a` has beyond `b`. */
export const beyond = (a: Amount, b: Amount): Amount => [Math.max(a[0] - b[0], 0), Math.max(a[1] - b[1], 0)];
export const isNothing = ([tokens, nanoUsd]: Amount) => tokens === 0 && nanoUsd === 0;

const VERSION = 2;
/** Keeps the head small when processes come and go all month. */
const MAX_SHARES = 32;

export interface Totals {
  version: typeof VERSION;
  total: Amount;
  /**
   * What each of the latest writers has put into `total`, by its id. A writer sends its whole share, and the total grows
   * by what is new in it. So a charge that is sent twice counts once.
   */
  shares: [id: string, amount: Amount][];
  /** What `total` has taken over from version 1. */
  carried: Amount;
}

export function totalsIn(log: Head | undefined): Totals {
  if (!log) return { version: VERSION, total: NOTHING, shares: [], carried: NOTHING };
  const totals: Totals = JSON.parse(log.head);
  if (totals.version !== VERSION) throw new Error(`${log.key} is from a newer release of @thenajs/resilience`);
  return totals;
}

/** `known` is what the writer knows to be stored, for the case that its share has made way for those of others. */
export function withShare(totals: Totals, id: string, share: Amount, known: Amount): Totals {
  const stored = totals.shares.find(([writer]) => writer === id)?.[1];
  const more = beyond(share, stored ?? (totals.shares.length < MAX_SHARES ? NOTHING : known));
  if (isNothing(more)) return totals;
  const others = totals.shares.filter(([writer]) => writer !== id).slice(1 - MAX_SHARES);
  return { ...totals, total: plus(totals.total, more), shares: [...others, [id, share]] };
}

export function withCarried(totals: Totals, old: Amount): Totals {
  const more = beyond(old, totals.carried);
  return isNothing(more) ? totals : { ...totals, total: plus(totals.total, more), carried: plus(totals.carried, more) };
}

/** A store refuses long keys and some characters, and a tenant's key may be any string. */
export function logKey(prefix: string, period: Period, key: string): string {
  const name = JSON.stringify([prefix, key]);
  return `quota:${period.name}:${name.length > 200 ? createHash("sha256").update(name).digest("hex") : name}`;
}
