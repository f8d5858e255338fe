export { isRedis, type RedisConnection, redisConnection } from "./redis/connection.js";
export { type RedisOptions, type RedisStore, redis } from "./redis/store.js";
