import type { RedisStore } from "@thenajs/store/redis";
import { type OldLock, type OldStore, STUB } from "./old-store.js";

// Every script is idempotent, because ioredis sends a command again if the connection broke before the response.
const NOW = "local time = redis.call('TIME') local now = time[1] * 1000 + math.floor(time[2] / 1000)";
const PEEK = "return { redis.call('STRLEN', KEYS[1]), redis.call('EXISTS', KEYS[2]) }";
const HOLDER = `${NOW}
  local lock = redis.call('HMGET', KEYS[1], 'token', 'renewed')
  return lock[1] and { lock[1], now - lock[2] }`;
const TAKE = `${NOW}
  local token = redis.call('HGET', KEYS[1], 'token')
  if token and token ~= ARGV[1] and token ~= ARGV[2] then return 0 end
  -- A full Redis allows the rest of a script whose first write was a removal, and forget() needs the lock.
  redis.call('DEL', KEYS[1])
  redis.call('HSET', KEYS[1], 'token', ARGV[1], 'renewed', now)
  return 1`;

/** KEYS are the lock, the journal and the set of runs. ARGV starts with the token and the run's id. */
const fenced = (write: string) => `${NOW}
  if redis.call('HGET', KEYS[1], 'token') ~= ARGV[1] then return 0 end
  ${write}
  return 1`;
const UNLIST = "redis.call('SREM', KEYS[3], ARGV[2])";
const REPLACE = fenced("redis.call('SET', KEYS[2], ARGV[3])");
const REPLACE_AND_UNLIST = fenced(`${UNLIST} redis.call('SET', KEYS[2], ARGV[3])`);
const REMOVE = fenced(`${UNLIST} redis.call('DEL', KEYS[2])`);
const RENEW = fenced("redis.call('HSET', KEYS[1], 'renewed', now)");
const RELEASE = fenced("redis.call('DEL', KEYS[1])");

const REMOVE_FIELDS = "for at, key in ipairs(KEYS) do redis.call('HDEL', key, ARGV[at]) end";
const WRITE_THREAD = `if redis.call('HGET', KEYS[1], 'revision') ~= ARGV[1] then return 0 end
  redis.call('HSET', KEYS[1], 'revision', ARGV[1] + 1, 'text', ARGV[2])
  return 1`;

/** The start of the keys is passed as a key, so that it gets a client's `keyPrefix`, and finds its node in a cluster. */
const SCAN_OWNERS = String.raw`if ARGV[1] == '0' and redis.call('EXISTS', KEYS[2]) == 1 then return { '0', {} } end
  local page = redis.call('SCAN', ARGV[1], 'MATCH', KEYS[1]:gsub('[%[%]*?\\]', '\\%0') .. '*', 'COUNT', 2000)
  for at, key in ipairs(page[2]) do page[2][at] = key:sub(#KEYS[1] + 1) end
  return page`;
const NOTE_SCAN = "redis.pcall('SET', KEYS[1], 1, 'EX', 86400)";

export function oldRedis({ prefix, ask }: RedisStore): OldStore {
  const script = <Reply = void>(source: string, keys: string[], ...args: (string | number)[]) =>
    ask((client) =>
      client.eval(source, keys.length, ...keys.map((key) => `${prefix}:${key}`), ...args),
    ) as Promise<Reply>;
  const command = <Reply = void>(name: string, key: string, ...args: (string | number)[]) =>
    script<Reply>(`return redis.call('${name}', KEYS[1], unpack(ARGV))`, [key], ...args);

  function lockOf(runId: string, token: string): OldLock {
    const whileHeld = async (source: string, ...args: string[]) =>
      (await script<number>(source, [`lock:${runId}`, `journal:${runId}`, "runs"], token, runId, ...args)) === 1;
    return {
      replaceJournal: (text) => whileHeld(text === STUB ? REPLACE_AND_UNLIST : REPLACE, text),
      removeJournal: () => whileHeld(REMOVE),
      renew: () => whileHeld(RENEW),
      release: async () => void (await whileHeld(RELEASE)),
    };
  }

  return {
    locate: (runId) => `the Redis key ${prefix}:journal:${runId}`,
    runIds: () => command("SMEMBERS", "runs"),
    async peek(runId) {
      const [bytes, locks] = await script<[number, number]>(PEEK, [`journal:${runId}`, `lock:${runId}`]);
      return { bytes: bytes || undefined, isLocked: locks > 0 };
    },
    readJournal: async (runId) => (await command<string | null>("GET", `journal:${runId}`)) ?? "",

    async holder(runId) {
      const held = await script<[string, number] | null>(HOLDER, [`lock:${runId}`]);
      return held ? { token: held[0], silentMs: held[1] } : undefined;
    },
    take: async (runId, token, stale = "") =>
      (await script<number>(TAKE, [`lock:${runId}`], token, stale)) === 1 ? lockOf(runId, token) : undefined,

    documentIds: (kind) => command("HKEYS", kind),
    readDocument: async (kind, id) => (await command<string | null>("HGET", kind, id)) ?? undefined,
    removeDocuments: (documents) =>
      script(
        REMOVE_FIELDS,
        documents.map(([kind]) => kind),
        ...documents.map(([, id]) => id),
      ),
    blockAnswer: (id) => command("HSETNX", "answers", id, STUB),

    // Nothing lists the owners, so this scans every key. In a large Redis, a scan that left nothing holds for a day.
    async visitOwners(visit) {
      const note = "shared:scanned";
      let [cursor, pages, isComplete] = ["0", 0, true];
      do {
        const [next, owners] = await script<[string, string[]]>(SCAN_OWNERS, ["shared:index:", note], cursor);
        isComplete = (await visit(owners)) && isComplete;
        cursor = next;
        pages++;
      } while (cursor !== "0");
      if (isComplete && pages > 2) await script(NOTE_SCAN, [note]);
      return isComplete;
    },
    readIndex: (owner) => command("ZRANGE", `shared:index:${owner}`, 0, -1),
    removeFromIndex: (owner, entry) => command("ZREM", `shared:index:${owner}`, entry),
    async readThread(key) {
      const [revision, text] = await command<(string | null)[]>("HMGET", `shared:document:${key}`, "revision", "text");
      return typeof text === "string" ? { revision: Number(revision), text } : undefined;
    },
    writeThread: async (key, revision, text) =>
      (await script<number>(WRITE_THREAD, [`shared:document:${key}`], revision, text)) === 1,
    async pruneThread() {},
    readLiveLog: async (runId) => (await command<string | null>("GET", `shared:log:${runId}`)) ?? "",
    removeLiveLog: (runId) => command("DEL", `shared:log:${runId}`),
  };
}
