import { hashAt } from "./value-search.js";

/** A Map copies all its entries when it grows, which for a million of them holds the event loop. Many small ones do not. */
export class ShardedMap<Key extends string | number, Value> {
  readonly #shards: Map<Key, Value>[] = [];

  get = (key: Key): Value | undefined => this.#shards[shardOf(key)]?.get(key);

  set(key: Key, value: Value): void {
    const index = shardOf(key);
    this.#shards[index] ??= new Map();
    this.#shards[index].set(key, value);
  }
}

const shardOf = (key: string | number) => (typeof key === "number" ? key : hashAt(key, 0, key.length)) >>> 26;
