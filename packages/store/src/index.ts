export { type Copied, copyStore } from "./copy.js";
export { DamagedLog } from "./damaged.js";
export { type FileStore, type FilesOptions, files } from "./files/files.js";
export { memory } from "./memory.js";
export type { RedisClient } from "./redis/client.js";
export type { Change, Head, Listed, Log, Page, Store } from "./store.js";
export { type Edit, update } from "./update.js";
