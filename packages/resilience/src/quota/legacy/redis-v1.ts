// Version 1 of the totals, which 6b0c833 wrote: a Redis hash for each key and period, which expires by itself.
import type { Store } from "@thenajs/store";
import type { RedisStore } from "@thenajs/store/redis";
import { ANSWER_MS } from "../../redis.js";
import { withDeadline } from "../../wait.js";
import type { Period } from "../period.js";
import { type Amount, NOTHING } from "../totals.js";

/** A store of another kind may well have a `client` too. */
const isRedisStore = (store: Store & Partial<RedisStore>): store is RedisStore =>
  typeof store.client === "function" && typeof store.ask === "function";

/** It is read at each check, since a process of the old release may still add to it during a deploy. */
export async function oldTotal(store: Store, prefix: string, period: Period, key: string): Promise<Amount> {
  if (!isRedisStore(store)) return NOTHING;
  const late = () => new Error(`no answer in ${ANSWER_MS} ms`);
  const [tokens, nanoUsd] = await withDeadline({ ms: ANSWER_MS, steps: 4, late }, () =>
    store.ask((client) => client.hmget(`${prefix}:v1:${period.name}:${key}`, "tokens", "nanoUsd")),
  );
  return [Number(tokens), Number(nanoUsd)];
}
