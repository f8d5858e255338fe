import { type Edit, type Store, update } from "@thenajs/store";

export const put = (store: Store, key: string, edit: Edit = {}) => update(store, key, () => edit, { from: Infinity });

export const keysIn = async (store: Store, listing: string) =>
  (await store.list(listing, { limit: Infinity })).map(({ key }) => key);

export const linesOf = async (store: Store, key: string) => (await store.read(key))?.lines;

export const times = <T>(count: number, make: (n: number) => T) => Array.from({ length: count }, (_, n) => make(n));
