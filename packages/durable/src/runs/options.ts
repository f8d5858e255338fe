import { checkOptions, is } from "@thenajs/core";
import { files, type RedisClient, type Store } from "@thenajs/store";
import { isRedis as isUrlOrClient, redis as redisStore } from "@thenajs/store/redis";
import { isPath } from "../paths.js";
import { isLockMs } from "./holder.js";

export interface DurableOptions {
  /** Where the journals are kept. It stays yours to close. Files in `.thena/journals` by default. */
  store?: Store | undefined;
  /** Short for `store: files({ dir })`. */
  dir?: string | URL | undefined;
  /** Short for `store: redis(redis, { prefix })`. A URL, or an ioredis client, which stays yours to close. */
  redis?: string | RedisClient | undefined;
  /** What the Redis keys start with. `thena:durable` by default. */
  prefix?: string | undefined;
  /** How long a process may fail to renew a run's lease before another can take it. 30 seconds by default. */
  lockMs?: number | undefined;
}

const isMethod = is.required(is.function);
const isStore = is.thatHas("a store from @thenajs/store", {
  read: isMethod,
  write: isMethod,
  remove: isMethod,
  list: isMethod,
  now: isMethod,
});

export const isRedis = is.rule('a "redis://" or "rediss://" URL, or an ioredis client', isUrlOrClient);

/** Checks the options, and opens the store that they name. */
export function storeFor(options: DurableOptions): Store {
  const rules = { store: isStore, dir: isPath, redis: isRedis, prefix: is.text, lockMs: isLockMs };
  checkOptions("durable()", options, rules);
  const { store, dir, redis, prefix } = options;
  const [one, another] = (["store", "dir", "redis"] as const).filter((name) => options[name]);
  if (another) throw new TypeError(`durable() keeps its journals in "${one}" or in "${another}". Give one of them.`);
  if (redis) return redisStore(redis, { prefix });
  if (prefix) throw new TypeError('durable(): "prefix" names Redis keys. Give "redis" too, or leave it out.');
  return store ?? files({ dir });
}
