export { type ChatHandler, chatHandler } from "./chat.js";
export type { Caller, ChatOptions } from "./options.js";
export type { ThreadSummary, Threads, ThreadsFilter } from "./threads.js";
