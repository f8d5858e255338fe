import { createHash } from "node:crypto";
import type { Redis } from "ioredis";
import { checked, checkOptionNames } from "../checked.js";
import { DamagedLog, listedAsDamaged } from "../damaged.js";
import { DEFAULT_TIMEOUT_MS } from "../deadline.js";
import { rangeOf } from "../entries.js";
import type { Head, Store } from "../store.js";
import { decode, encode, fromBytes } from "../text.js";
import type { RedisClient } from "./client.js";
import { redisConnection } from "./connection.js";
import { LIST, MEMORY, NOW, READ, REMOVE, WRITE } from "./scripts.js";

export interface RedisOptions {
  /** Starts every key. The default is "thena:durable". A cluster needs a hash tag in it, as in "{thena}". */
  prefix?: string | undefined;
  /** A synced write resolves only once this many replicas have it. The default is 0. */
  replicas?: number | undefined;
  /** How long a call may take. The default is 10,000. */
  timeoutMs?: number | undefined;
}

export interface RedisStore extends Store {
  /** The store keeps to the keys that start with `<prefix>:store-v1:`. */
  readonly prefix: string;
  /** The store's client, which is opened on first use. */
  client(): Promise<Redis>;
  /** Calls `command` with that client, under the store's time limit. */
  ask<T>(command: (client: Redis) => Promise<T>): Promise<T>;
}

type Fields = [version: string, length: string, head: string, listings: string];

/** A store in Redis. It connects on first use. */
export function redis(target: string | RedisClient, options: RedisOptions = {}): RedisStore {
  checkOptionNames("redis()", options, "prefix", "replicas", "timeoutMs");
  const { prefix = "thena:durable", replicas = 0, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const connection = redisConnection(target, { timeoutMs });
  if (typeof prefix !== "string" || !prefix) throw new TypeError('redis(): "prefix" must be a string.');
  if (!Number.isInteger(replicas) || replicas < 0) throw new TypeError('redis(): "replicas" must be a whole number.');
  if (replicas && Object(target).isCluster) throw new TypeError('redis(): "replicas" does not work on a cluster.');

  const keysOf = (key: string) => [`head:${key}`, `lines:${key}`, "listings"].map((end) => `${prefix}:store-v1:${end}`);

  async function run<Reply>(client: Redis, script: string, key: string, args: string[] = []): Promise<Reply> {
    const reply = await evaluate(client, script, keysOf(key).concat(args)).catch(explainCluster);
    if (typeof reply === "number" && reply < 0) throw new DamagedLog(`the Redis key ${keysOf(key)[1]}`, -reply);
    return reply as Reply;
  }
  const ask = <Reply>(script: string, key: string, args?: string[]) =>
    connection.ask((client) => run<Reply>(client, script, key, args));

  let isPolicyChecked = false;
  function change(script: string, key: string, args: string[], isSynced: boolean): Promise<boolean> {
    return connection.ask(async (client) => {
      if (!isPolicyChecked) run<string>(client, MEMORY, "").then(warnOfEviction, () => {});
      isPolicyChecked = true;
      const socket = client.stream;
      const isDone = (await run(client, script, key, args)) === 1;
      const copies = isDone && isSynced && replicas ? await client.wait(replicas, Math.ceil(timeoutMs / 2)) : undefined;
      // ioredis sends a command again after a reconnection. The first may have landed, and a rival's write after it.
      if (socket && socket !== client.stream && (!isDone || copies !== undefined)) {
        throw new Error("The connection to Redis broke during a write, which may have landed.");
      }
      if (copies !== undefined && copies < replicas) {
        throw new Error(`Redis has a write, but only ${copies} of ${replicas} replica(s) confirmed it.`);
      }
      return isDone;
    });
  }

  const store = checked({
    async read(key, from = 0) {
      const log = await ask<[...Fields, string[]] | null>(READ, key, [key, `${Math.min(from, 2 ** 32)}`]);
      return log ? { ...headOf(key, log), lines: log[4].map(decode) } : undefined;
    },

    async write(key, { expect, version, keep = Infinity, append = [], head, listings, sync }) {
      // The script takes "" for "no log". No log has that version, though `list` shows it for a damaged one.
      if (expect === "") return false;
      const args = [
        key,
        expect ?? "",
        version,
        keep === Infinity ? "" : `${keep}`,
        head === undefined ? "" : `=${encode(head)}`,
        listings ? JSON.stringify(listings) : "",
      ];
      return change(WRITE, key, args.concat(append.map(encode)), sync !== false);
    },

    remove: (key, expect) => change(REMOVE, key, expect === undefined ? [key] : [key, expect], true),

    async list(listing, page) {
      const { low, high, reverse } = rangeOf(listing, page);
      const [min, max] = [`[${fromBytes(low)}`, `(${fromBytes(high)}`];
      const range = reverse ? ["ZREVRANGEBYLEX", max, min] : ["ZRANGEBYLEX", min, max];
      const found = await ask<[string, string, Fields?][]>(LIST, "", [...range, `${Math.min(page.limit, 2 ** 31)}`]);
      return found.map(([key, sort, log]) => (log ? { ...headOf(key, log), sort } : listedAsDamaged(key, sort)));
    },

    now: () => ask(NOW, ""),
    close: connection.close,
  });
  return {
    ...store,
    prefix,
    client: connection.client,
    ask: (command) => connection.ask(command).catch(explainCluster),
  };
}

let writeHash: string | undefined;

/** Writes are most of the calls, so their script goes by its hash. A server that lacks it has done nothing, and gets it whole. */
function evaluate(client: Redis, script: string, args: string[]): Promise<unknown> {
  if (script !== WRITE) return client.eval(script, 3, args);
  writeHash ??= createHash("sha1").update(WRITE).digest("hex");
  return client.evalsha(writeHash, 3, args).catch((error) => {
    if (!/^NO(SCRIPT|PERM)/.test(error?.message)) throw error;
    return client.eval(script, 3, args);
  });
}

const headOf = (key: string, [version, length, head, listings]: [...Fields, ...unknown[]]): Head => ({
  key,
  version,
  length: Number(length),
  head: decode(head),
  listings: JSON.parse(listings),
});

function explainCluster(cause: Error): never {
  if (!/CROSSSLOT|same slot/.test(cause?.message)) throw cause;
  throw new Error('On a Redis cluster, "prefix" needs a hash tag, as in { prefix: "{thena}" }.', { cause });
}

function warnOfEviction(info: string): void {
  const policy = /^maxmemory_policy:(allkeys\S+)/m.exec(info)?.[1];
  if (!policy) return;
  const risk = `Redis has the maxmemory-policy "${policy}", so it may evict what Thena stores, such as journals and quotas.`;
  process.emitWarning(`${risk} Set it to "noeviction".`, { code: "THENA_REDIS_EVICTS" });
}
