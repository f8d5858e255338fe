// The totals of one key in one period are the head of one log.
import { createHash } from "node:crypto";
import type { Head } from "@thenajs/store";
import type { Period } from "./period.js";

/** The cost is in whole billionths of a dollar, which add up without rounding errors. */
export type Amount = readonly [tokens: number, nanoUsd: number];
export const NOTHING: Amount = [0, 0];

export interface Spent {
  tokens: number;
  costUsd: number;
}

const NANO = 1e9;
export const amountOf = ({ tokens, costUsd }: Spent): Amount => [Math.ceil(tokens), Math.round(costUsd * NANO)];
export const spentOf = ([tokens, nanoUsd]: Amount): Spent => ({ tokens, costUsd: nanoUsd / NANO });

export const plus = (a: Amount, b: Amount): Amount => [a[0] + b[0], a[1] + b[1]];
/** What `a` has beyond `b`. */
export const beyond = (a: Amount, b: Amount): Amount => [Math.max(a[0] - b[0], 0), Math.max(a[1] - b[1], 0)];
export const isNothing = ([tokens, nanoUsd]: Amount) => tokens === 0 && nanoUsd === 0;

const VERSION = 2;
/** Keeps the head small when processes come and go all month. */
const MAX_SHARES = 32;
/** A hold lapses unless it is renewed, so a process that dies gives back what it had reserved. */
const HOLD_MS = 30_000;
export const RENEW_MS = HOLD_MS / 3;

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
  /** What each writer has reserved for its calls under way. It is no part of `total`. `until` is by the store's clock. */
  holds?: [id: string, amount: Amount, until: number][];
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

const othersHolds = ({ holds = [] }: Totals, id: string, now: number) =>
  holds.filter(([writer, , until]) => writer !== id && until > now);

export const heldByOthers = (totals: Totals, id: string, now: number): Amount =>
  othersHolds(totals, id, now).reduce((sum, [, amount]) => plus(sum, amount), NOTHING);

export function withHold(totals: Totals, id: string, amount: Amount, now: number): Totals {
  const [, stored = NOTHING, until = Infinity] = totals.holds?.find(([writer]) => writer === id) ?? [];
  const isFresh = until > now + HOLD_MS - RENEW_MS / 2;
  if (isFresh && stored[0] === amount[0] && stored[1] === amount[1]) return totals;
  const holds = othersHolds(totals, id, now);
  if (!isNothing(amount)) holds.push([id, amount, now + HOLD_MS]);
  return { ...totals, holds };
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
