import { randomUUID } from "node:crypto";
import type { RedisClient } from "../redis.js";

const MINUTE_MS = 60_000;

/** Each key's charges of the last 60 seconds. */
interface MinuteLog {
  /** Adds `amount`, unless that takes the key's total over `most`. `waitMs` is then the time until it fits, or else 0. */
  add(key: string, amount: number, most: number): Promise<{ waitMs: number; lowerTo(less: number): Promise<unknown> }>;
}

/** It sets no timer: an app must leave none when it is disposed, but apps that share the plugin still need the log. */
export function logInMemory(): MinuteLog {
  /** Maps and Sets keep insertion order, so the keys and the charges that expire first come first. */
  const logs = new Map<string, { total: number; endsAt: number; charges: Set<{ amount: number; endsAt: number }> }>();

  return {
    async add(key, amount, most) {
      const now = performance.now();
      for (const [idle, { endsAt }] of logs) {
        if (endsAt > now) break;
        logs.delete(idle);
      }
      const log = logs.get(key) ?? { total: 0, endsAt: now, charges: new Set() };
      for (const old of log.charges) {
        if (old.endsAt > now) break;
        log.charges.delete(old);
        log.total -= old.amount;
      }

      let excess = log.total + amount - most;
      let waitMs = 0;
      for (const earlier of log.charges) {
        if (excess <= 0) break;
        excess -= earlier.amount;
        waitMs = Math.ceil(earlier.endsAt - now);
      }

      const charge = { amount, endsAt: now + MINUTE_MS };
      if (!waitMs) {
        log.charges.add(charge);
        log.total += amount;
        log.endsAt = charge.endsAt;
        logs.delete(key);
        logs.set(key, log);
      }
      async function lowerTo(less: number) {
        if (!log.charges.has(charge)) return;
        log.total -= charge.amount - less;
        charge.amount = less;
        if (less === 0) log.charges.delete(charge);
      }
      return { waitMs, lowerTo };
    },
  };
}

// In Redis a log is one sorted set, so that it cannot be evicted in part. A charge is the member "<amount>:<id>", scored
// by its time. The member "total" is scored by minus their sum, which puts it before them all.
const SHARED = `
local log, charge = KEYS[1], ARGV[1]
local function amountOf(member) return tonumber(string.match(member, '^[^:]+')) end
local function count(amount) return -redis.call('ZINCRBY', log, -amount, 'total') end
local chargedAt = redis.call('ZSCORE', log, charge)`;

const ADD = `${SHARED}
-- ioredis sends a command again if the connection dropped before the answer came.
if chargedAt then return 0 end
local time = redis.call('TIME')
local now = time[1] * 1000 + time[2] / 1000
local start, expired = now - ${MINUTE_MS}, 0
for _, old in ipairs(redis.call('ZRANGEBYSCORE', log, 1, start)) do expired = expired + amountOf(old) end
redis.call('ZREMRANGEBYSCORE', log, 1, start)
local excess, rank = count(-expired) + amountOf(charge) - ARGV[2], 0
while excess > 0 do
  rank = rank + 1
  local earlier = redis.call('ZRANGE', log, rank, rank, 'WITHSCORES')
  excess = excess - amountOf(earlier[1])
  if excess <= 0 then return math.ceil(earlier[2] - start) end
end
redis.call('ZADD', log, now, charge)
count(amountOf(charge))
redis.call('PEXPIRE', log, ${MINUTE_MS + 1})
return 0`;

const LOWER = `${SHARED}
if not chargedAt then return end
local lowered = ARGV[2]
redis.call('ZREM', log, charge)
if amountOf(lowered) > 0 then redis.call('ZADD', log, chargedAt, lowered) end
count(amountOf(lowered) - amountOf(charge))`;

export function logInRedis(client: RedisClient, prefix: string): MinuteLog {
  return {
    async add(key, amount, most) {
      const id = randomUUID();
      const run = (script: string, argument: string | number) =>
        client.eval(script, 1, `${prefix}:log:${key}`, `${amount}:${id}`, argument);
      return { waitMs: Number(await run(ADD, most)), lowerTo: (less) => run(LOWER, `${less}:${id}`) };
    },
  };
}
