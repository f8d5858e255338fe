import { inspect, isDeepStrictEqual } from "node:util";
import type { Page, Store } from "../store.js";
import type { Edit } from "../update.js";

/** Each check gets an empty store, and throws if the store breaks the rule that names it. */
export type Rules = Record<string, (store: Store) => Promise<void>>;

const show = (value: unknown) => inspect(value, { maxStringLength: 40, maxArrayLength: 12, breakLength: Infinity });

export function same(actual: unknown, expected: unknown, what: string): void {
  if (!isDeepStrictEqual(actual, expected)) throw new Error(`${what} gave ${show(actual)}, not ${show(expected)}.`);
}

export const newVersion = () => crypto.randomUUID();

/** Makes a write that must succeed, and gives its version. */
export async function put(store: Store, key: string, edit: Edit, expect?: string): Promise<string> {
  const version = newVersion();
  same(await store.write(key, { ...edit, expect, version }), true, `a write to ${show(key)}`);
  return version;
}

export const keysIn = async (store: Store, listing: string, page: Partial<Page> = {}) =>
  (await store.list(listing, { limit: 1000, ...page })).map(({ key }) => key);

export const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));

/** Like `Promise.all`, but waits for every promise, so that no call is under way when the store is closed. */
export async function all<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}
