import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";

export const sleep = (ms: number) => new Promise<void>((resolve) => setTimeout(resolve, ms));

/** Seeded draws. */
export class Dice {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  /** From 0 up to 1. */
  next = (): number => {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };

  below = (limit: number) => Math.floor(this.next() * limit);
  chance = (share: number) => this.next() < share;
  pick = <Item>(items: readonly Item[]) => items[this.below(items.length)] as Item;
  /** Mostly short, and now and then longer than a poll. */
  delay = () => this.below(this.pick([1, 1, 5, 30, 30, 400]));
}

const realImmediate = setImmediate;

/**
 * Runs `work` in virtual time and with seeded ids, so that no wait takes real time and a seed always gives the same
 * order of events. Vitest's fake timers have no `node:timers/promises`. Timers that are left at the end are dropped.
 */
export async function simulate<Result>(seed: number, work: () => Promise<Result>): Promise<Result> {
  let now = 0;
  /** The next to fire is the last. */
  const queue: Timer[] = [];

  class Timer {
    at = 0;
    constructor(
      readonly fire: () => void,
      readonly ms: number,
      readonly repeats = false,
    ) {
      this.refresh();
    }
    refresh() {
      this.clear();
      this.at = now + this.ms;
      queue.splice(queue.findLastIndex(({ at }) => at > this.at) + 1, 0, this);
      return this;
    }
    clear() {
      const index = queue.lastIndexOf(this);
      if (index >= 0) queue.splice(index, 1);
    }
    ref = () => this;
    unref = () => this;
  }

  const after = (fire: () => void, ms = 1) => new Timer(fire, Math.max(1, Math.ceil(ms)));
  const clear = (timer: unknown) => timer instanceof Timer && timer.clear();
  const dice = new Dice(~seed);
  const hex = () =>
    dice
      .below(2 ** 32)
      .toString(16)
      .padStart(8, "0");
  const restores = [
    replace(globalThis, {
      setTimeout: after,
      setInterval: (fire: () => void, ms: number) => new Timer(fire, ms, true),
      setImmediate: (fire: () => void) => new Timer(fire, 0),
      clearTimeout: clear,
      clearInterval: clear,
      clearImmediate: clear,
    }),
    replace(timers, {
      setImmediate: () => new Promise<void>((resolve) => new Timer(resolve, 0)),
      setTimeout: (ms: number, _: unknown, { signal }: { signal?: AbortSignal } = {}) =>
        new Promise<void>((resolve, reject) => {
          after(resolve, ms);
          signal?.addEventListener("abort", () => reject(signal.reason));
        }),
    }),
    replace(Date, { now: () => 1_800_000_000_000 + now }),
    replace(performance, { now: () => now }),
    replace(Math, { random: dice.next }),
    replace(crypto, {
      randomUUID: () => `${hex()}${hex()}${hex()}${hex()}`.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
    }),
  ];
  syncBuiltinESMExports();
  try {
    let isOver = false;
    const result = work().finally(() => (isOver = true));
    result.catch(() => {});
    await new Promise(realImmediate);
    for (let fired = 0; !isOver; fired++) {
      const timer = queue.pop();
      if (!timer || now > 3_600_000 || fired > 1_000_000) throw new Error("The simulation hangs.");
      now = timer.at;
      if (timer.repeats) timer.refresh();
      timer.fire();
      // A tick that is asked for inside a promise job comes after all other promise jobs.
      await new Promise((resolve) => process.nextTick(resolve));
    }
    return await result;
  } finally {
    for (const restore of restores) restore();
    syncBuiltinESMExports();
  }
}

/** Returns a function that puts the old values back. */
function replace(target: object, values: Record<string, unknown>): () => void {
  const old = Object.fromEntries(Object.keys(values).map((name) => [name, Reflect.get(target, name)]));
  Object.assign(target, values);
  return () => Object.assign(target, old);
}
