import { is, messageOf } from "@thenajs/core";
import type { RedisClient } from "@thenajs/store";
import { isRedis as isUrlOrClient, type RedisConnection, redisConnection } from "@thenajs/store/redis";
import { untilAborted } from "./wait.js";

export type { RedisClient };

export const isRedis = is.rule('a URL that starts with "redis://" or "rediss://", or an ioredis client', isUrlOrClient);

/** How long a model call waits for Redis before it is refused. */
export const ANSWER_MS = 2_000;

/** Says what went wrong without repeating "Redis cannot be reached". */
export const reasonOf = (error: unknown): string => Object(error).reason ?? messageOf(error);

/** Shares a connection among the apps that use one plugin. The last app to go closes it. */
export function sharedByApps(open: () => Promise<unknown>, close: () => Promise<void>) {
  let apps = 0;
  const leave = async () => (--apps === 0 ? close() : undefined);
  return {
    async open(): Promise<void> {
      apps++;
      await open().catch(async (error) => {
        await leave();
        throw error;
      });
    },
    close: leave,
  };
}

export const connectionTo = (redis: string | RedisClient) => redisConnection(redis, { timeoutMs: ANSWER_MS });

export type RedisStore = ReturnType<typeof redisStore>;

/** Wraps a connection, so that a command fails soon, with the error of `refusal`, when Redis is down. */
export function redisStore(client: RedisClient, connection: RedisConnection, refusal: (cause: unknown) => Error) {
  /**
   * Set after a timeout, so that the next commands fail at once. Otherwise each queued call would wait `ANSWER_MS` in
   * turn.
   */
  let gaveUp: { until: number; wasAway: boolean } | undefined;

  async function ask<T>(command: () => Promise<T>, signal?: AbortSignal): Promise<T> {
    try {
      if (gaveUp && Date.now() < gaveUp.until && gaveUp.wasAway === connection.isAway()) {
        throw new Error(gaveUp.wasAway ? "the connection is down" : "it has stopped answering");
      }
      const answer = await untilAborted(connection.ask(command, signal), signal);
      gaveUp = undefined;
      return answer;
    } catch (cause) {
      signal?.throwIfAborted();
      if (Object(cause).name === "TimeoutError")
        gaveUp = { until: Date.now() + ANSWER_MS, wasAway: connection.isAway() };
      throw refusal(cause);
    }
  }

  return { client, ask };
}
