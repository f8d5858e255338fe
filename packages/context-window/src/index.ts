export { contextWindow } from "./context-window.js";
export type { ContextWindowOptions } from "./options.js";
export { STORED_CONTENT, withToolResults } from "./results.js";
export { summarizeWith } from "./summarize-with.js";
