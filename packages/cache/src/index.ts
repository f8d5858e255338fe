export { type CachePlugin, type CacheStats, cache } from "./cache.js";
export type { CacheOptions } from "./options.js";
export type { CacheStore } from "./storage.js";
