// Test programs import this file, so it must not import vitest.
import { files } from "@thenajs/store";
import { postgres } from "@thenajs/store/postgres";
import { redis } from "@thenajs/store/redis";
import { flaky } from "./flaky-store.js";

/** Opens the store that `options.store` describes, if there is one. As JSON, the store is that description again. */
export function optionsFrom(options) {
  const place = options.store;
  if (!place) return options;
  const { dir, prefix, schema, flakySeed } = place;
  const plain = dir ? files({ dir }) : schema ? postgres(place.postgres, { schema }) : redis(place.redis, { prefix });
  const store = flakySeed ? flaky(plain, flakySeed) : plain;
  return { ...options, store: Object.assign(store, { toJSON: () => place }) };
}
