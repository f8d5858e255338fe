import type { Redis } from "ioredis";
import { checkTimeout, DEFAULT_TIMEOUT_MS, reasonOf, withDeadline } from "../deadline.js";
import type { RedisClient } from "./client.js";

export interface RedisConnection {
  /** The client, which is opened on first use. It keeps the process alive until `close()`. */
  client(): Promise<Redis>;
  /** True while the client is reconnecting. */
  isAway(): boolean;
  /**
   * Calls `command` once the client is connected, unless `signal` has aborted by then. If Redis does not answer in time,
   * it rejects with an error named "TimeoutError".
   */
  ask<T>(command: (client: Redis) => Promise<T>, signal?: AbortSignal): Promise<T>;
  /** Closes a client that was opened from a URL. A later `ask` opens another, which lets an idle process exit. */
  close(): Promise<void>;
}

/** True for a Redis URL or an ioredis client. A client of the `redis` package has `eval` too, but no `defineCommand`. */
export const isRedis = (value: unknown): value is string | RedisClient =>
  typeof value === "string" ? /^rediss?:\/\//.test(value) : typeof Object(value).defineCommand === "function";

const AWAY = ["close", "reconnecting", "connecting", "connect"];
const RECONNECT_POLL_MS = 25;

/** A connection with a time limit. Given a URL, it also follows a failover and replaces a socket that has gone silent. */
export function redisConnection(
  target: string | RedisClient,
  { timeoutMs = DEFAULT_TIMEOUT_MS }: { timeoutMs?: number | undefined } = {},
): RedisConnection {
  if (!isRedis(target)) throw new TypeError('redis() takes a "redis://" or "rediss://" URL, or an ioredis client.');
  checkTimeout("redis()", timeoutMs);
  const given = typeof target === "string" ? undefined : (target as Redis);
  let opening: Promise<Redis> | undefined;
  let current = given;
  /** Work in the background may make a call after `close()`, and nobody would close the client that it opens. */
  let isClosed = false;

  async function client(): Promise<Redis> {
    if (given) return given;
    opening ??= connect(target as string, Math.max(timeoutMs, DEFAULT_TIMEOUT_MS), () => isClosed);
    const attempt = opening;
    try {
      current = await attempt;
      return current;
    } catch (error) {
      if (opening === attempt) opening = undefined;
      throw error;
    }
  }

  const isAway = () => !current || AWAY.includes(current.status);

  function late(): Error {
    const reason = isAway() ? "the connection is down" : `no answer in ${timeoutMs} ms`;
    // After a failover, a socket can stay open with no server behind it, and ioredis reconnects only when it closes.
    if (!given && current?.status !== "connecting") current?.stream.destroy();
    return Object.assign(unreachable(reason), { name: "TimeoutError" });
  }

  return {
    async client() {
      const mayBeUnreferenced = isClosed && !given;
      isClosed = false;
      const redis = await client();
      if (mayBeUnreferenced) redis.stream.ref();
      return redis;
    },
    isAway,
    ask: (command, signal) =>
      withDeadline(timeoutMs, late, async (isLate) => {
        const redis = await client();
        // Wait here for a reconnection. ioredis would queue the command, and send it after the call has given up.
        while (AWAY.includes(redis.status) && !isLate() && !signal?.aborted) {
          await new Promise((wake) => setTimeout(wake, RECONNECT_POLL_MS));
        }
        signal?.throwIfAborted();
        if (isLate()) throw unreachable("too late");
        return command(redis).catch((error) => {
          throw error?.name === "MaxRetriesPerRequestError" ? unreachable("the connection is down", error) : error;
        });
      }),
    async close() {
      const closing = opening;
      opening = undefined;
      isClosed = true;
      (await closing?.catch(() => {}))?.disconnect();
    },
  };
}

const unreachable = (reason: string, cause?: unknown) =>
  Object.assign(new Error(`Redis cannot be reached (${reason})`, { cause }), { reason });

async function importIoredis() {
  // Bundlers treat an import as optional only inside `try`. With `.catch()`, Next.js fails unless ioredis is installed.
  try {
    return await import("ioredis");
  } catch (cause) {
    throw new Error(`A Redis URL needs ioredis (${reasonOf(cause)}). Install it: npm install ioredis`, { cause });
  }
}

async function connect(url: string, timeoutMs: number, isClosed: () => boolean): Promise<Redis> {
  const { Redis } = await importIoredis();
  const client = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: 5,
    retryStrategy: (attempt) => Math.min(attempt * 50, 500),
    // A primary that has been demoted keeps its sockets open. A new socket finds the new primary at the same address.
    reconnectOnError: (error) => error.message.includes("READONLY"),
  });
  // Without a listener, ioredis prints every failed reconnection. An outage is reported by the calls that it fails.
  let trouble: unknown;
  client.on("error", (error) => {
    trouble ??= error;
  });
  // Neither its socket nor its timer keeps the process alive after `close()`. While a call waits, that call's deadline does.
  client.on("connect", () => isClosed() && client.stream.unref());
  client.on("reconnecting", () => isClosed() && Reflect.get(client, "reconnectTimeout")?.unref());
  try {
    const late = () => new Error("no answer");
    await withDeadline(timeoutMs, late, () => client.connect());
    return client;
  } catch (error) {
    client.disconnect();
    throw unreachable(reasonOf(trouble ?? error), trouble ?? error);
  }
}
