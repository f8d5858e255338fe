export { type FrontendTool, frontendTools } from "./ag-ui/frontend-tools.js";
export { type ChatHandler, chatHandler } from "./chat.js";
export type { Caller, ChatOptions, RestingTurn } from "./options.js";
export type { ThreadSummary, Threads, ThreadsFilter } from "./threads.js";
