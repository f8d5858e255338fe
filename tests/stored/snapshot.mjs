// Saves a folder or a Redis as a fixture, and puts it back. Nothing here knows how Thena lays out its data.
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";

/** The recorder's clock starts here. It is in the past, so every lock has expired and every delayed job is due. */
export const RECORDED_AT = Date.parse("2025-06-15T12:00:00Z");

export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
export const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, null, 2)}\n`);

const pathsIn = (dir) => readdirSync(dir, { recursive: true }).sort();
const isEmptyFolder = (path) => statSync(path).isDirectory() && readdirSync(path).length === 0;

export function saveFiles(dir, fixture) {
  cpSync(dir, join(fixture, "files"), { recursive: true });
  // Git keeps no empty folder, and the lock of a killed process is one.
  const emptyFolders = pathsIn(dir).filter((path) => isEmptyFolder(join(dir, path)));
  writeJson(join(fixture, "empty-folders.json"), emptyFolders);
}

export function loadFiles(fixture, dir) {
  cpSync(join(fixture, "files"), dir, { recursive: true });
  for (const path of readJson(join(fixture, "empty-folders.json"))) mkdirSync(join(dir, path), { recursive: true });
  // Git keeps no times either. With a fresh time, a dead process's lock would look as if it had just been renewed.
  for (const path of pathsIn(dir)) utimesSync(join(dir, path), new Date(RECORDED_AT), new Date(RECORDED_AT));
}

const pairsOf = (flat) => flat.flatMap((item, index) => (index % 2 ? [] : [[item, flat[index + 1]]]));

/** How each type of key is read into JSON, and written back. A string is a list of its lines. */
const TYPES = {
  string: {
    read: async (redis, key) => (await redis.get(key)).split("\n"),
    write: (redis, key, lines) => redis.set(key, lines.join("\n")),
  },
  hash: {
    read: (redis, key) => redis.hgetall(key),
    write: (redis, key, fields) => redis.hset(key, fields),
  },
  list: {
    read: (redis, key) => redis.lrange(key, 0, -1),
    write: (redis, key, items) => redis.rpush(key, items),
  },
  set: {
    read: async (redis, key) => (await redis.smembers(key)).sort(),
    write: (redis, key, members) => redis.sadd(key, members),
  },
  zset: {
    read: async (redis, key) => Object.fromEntries(pairsOf(await redis.zrange(key, 0, -1, "WITHSCORES"))),
    write: (redis, key, scores) => redis.zadd(key, ...Object.entries(scores).flatMap((pair) => pair.reverse())),
  },
  stream: {
    read: async (redis, key) =>
      (await redis.xrange(key, "-", "+")).map(([, fields]) => Object.fromEntries(pairsOf(fields))),
    // Entries get new ids. An id is a time, and Redis's clock here may be behind that of the recording.
    write: (redis, key, entries) =>
      Promise.all(entries.map((fields) => redis.xadd(key, "*", ...Object.entries(fields).flat()))),
  },
};

export async function withRedis(url, work) {
  const redis = new Redis(url);
  try {
    return await work(redis);
  } finally {
    redis.disconnect();
  }
}

/** Gives `{ [key]: { type, value, ttlMs? } }`. A key's life is relative, so it starts again with each load. */
export const dumpRedis = (url) =>
  withRedis(url, async (redis) => {
    const dump = {};
    for (const key of (await redis.keys("*")).sort()) {
      const [type, ttlMs] = await Promise.all([redis.type(key), redis.pttl(key)]);
      dump[key] = { type, ...(ttlMs > 0 && { ttlMs }), value: await TYPES[type].read(redis, key) };
    }
    return dump;
  });

/** Empties the Redis at `url`, and fills it with the fixture's keys, if it has any. */
export const loadRedis = (fixture, url) =>
  withRedis(url, async (redis) => {
    await redis.flushall();
    const file = join(fixture, "redis.json");
    for (const [key, { type, value, ttlMs }] of Object.entries(existsSync(file) ? readJson(file) : {})) {
      await TYPES[type].write(redis, key, value);
      if (ttlMs) await redis.pexpire(key, ttlMs);
    }
  });
