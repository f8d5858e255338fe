import { files, memory } from "../../packages/store/dist/index.js";
import { postgres } from "../../packages/store/dist/postgres.js";
import { redis } from "../../packages/store/dist/redis.js";

/** Opens one of several separate stores at a URL, or in a folder. */
export function openStore({ kind, url, name }) {
  if (kind === "memory") return memory();
  if (kind === "files") return files({ dir: `${url}/${name}` });
  return kind === "redis" ? redis(url, { prefix: name }) : postgres(url, { schema: name });
}
