// A log is a hash, which holds its head, and a list, which holds its lines. One sorted set holds the entries of all
// listings, each as `<listing> NUL <sort key> NUL <key>`. No key has a TTL, so the `volatile-*` policies evict none.

/** Gives a log's head and no line number, or the number of its first missing line, or neither if there is no log. */
const LOAD = String.raw`
local function entry(listing, sort, key) return listing .. '\0' .. sort .. '\0' .. key end
local function load(headKey, linesKey, entries, key)
  local log = redis.pcall('HMGET', headKey, 'version', 'length', 'head', 'listings')
  local length = redis.pcall('LLEN', linesKey)
  if log.err or type(length) ~= 'number' then return nil, 1 end
  if log[1] and log[3] and log[4] and tonumber(log[2]) then
    if tonumber(log[2]) == length then return log end
    return nil, math.min(length, tonumber(log[2])) + 1
  end
  if log[1] or length > 0 or redis.call('ZSCORE', entries, entry('', key, key)) then return nil, 1 end
end`;

/** KEYS are the head, the lines and the entries. ARGV starts with the log's key. Damage is given as a negative number. */
const ONE_LOG = `${LOAD}
local key = ARGV[1]
local log, damage = load(KEYS[1], KEYS[2], KEYS[3], key)`;

/** ARGV: key, from. */
export const READ = `${ONE_LOG}
if not log then return damage and -damage end
log[5] = tonumber(ARGV[2]) < tonumber(log[2]) and redis.call('LRANGE', KEYS[2], ARGV[2], -1) or {}
return log`;

/** ARGV: key, expect, version, keep, "=" and the head, listings, and then the lines. What is left out is empty. */
export const WRITE = `${ONE_LOG}
if damage then return -damage end
local old = log or { '', 0, '', '{}' }
if old[1] == ARGV[3] then
  -- WAIT covers only what its own connection has written.
  redis.pcall('HSET', KEYS[1], 'version', ARGV[3])
  return 1
end
if old[1] ~= ARGV[2] then return 0 end

-- A full Redis judges a script by its first write. So a change that cuts lines or adds none starts with a removal.
local length = tonumber(old[2])
local keep = tonumber(ARGV[4]) or length
if keep < length then
  if keep == 0 then redis.call('DEL', KEYS[2]) else redis.call('LTRIM', KEYS[2], 0, keep - 1) end
  length = keep
elseif log and #ARGV == 6 then redis.call('HDEL', KEYS[1], 'version') end
for first = 7, #ARGV, 1000 do
  length = redis.call('RPUSH', KEYS[2], unpack(ARGV, first, math.min(first + 999, #ARGV)))
end

local listings = ARGV[6] == '' and old[4] or ARGV[6]
local head = ARGV[5] == '' and old[3] or ARGV[5]:sub(2)
redis.call('HSET', KEYS[1], 'version', ARGV[3], 'length', length, 'head', head, 'listings', listings)
if not log then redis.call('ZADD', KEYS[3], 0, entry('', key, key)) end
if listings ~= old[4] then
  local before, after = cjson.decode(old[4]), cjson.decode(listings)
  for listing, sort in pairs(before) do
    if after[listing] ~= sort then redis.call('ZREM', KEYS[3], entry(listing, sort, key)) end
  end
  for listing, sort in pairs(after) do
    if before[listing] ~= sort then redis.call('ZADD', KEYS[3], 0, entry(listing, sort, key)) end
  end
end
return 1`;

/** ARGV: key, and perhaps expect. */
export const REMOVE = String.raw`${ONE_LOG}
if damage and ARGV[2] then return -damage end
if not damage and (not log or (ARGV[2] and ARGV[2] ~= log[1])) then return 0 end
redis.call('UNLINK', KEYS[1], KEYS[2])
if log then
  redis.call('ZREM', KEYS[3], entry('', key, key))
  for listing, sort in pairs(cjson.decode(log[4])) do redis.call('ZREM', KEYS[3], entry(listing, sort, key)) end
else
  -- A damaged log may not know its listings.
  for _, found in ipairs(redis.call('ZRANGE', KEYS[3], 0, -1)) do
    if found:sub(-#key - 1) == '\0' .. key then redis.call('ZREM', KEYS[3], found) end
  end
end
return 1`;

/** KEYS are those of a log whose key is empty, so they are the prefixes of all logs. ARGV: command, start, stop, limit. */
export const LIST = `${LOAD}
local page = {}
for at, found in ipairs(redis.call(ARGV[1], KEYS[3], ARGV[2], ARGV[3], 'LIMIT', 0, ARGV[4])) do
  local sort, key = found:match('^%Z*%z(%Z*)%z(.*)$')
  page[at] = { key, sort, (load(KEYS[1] .. key, KEYS[2] .. key, KEYS[3], key)) }
end
return page`;

export const NOW = "local time = redis.call('TIME') return time[1] * 1000 + math.floor(time[2] / 1000)";

export const MEMORY = "return redis.call('INFO', 'memory')";
