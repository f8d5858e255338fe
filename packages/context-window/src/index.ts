export { contextWindow } from "./context-window.js";
export type { ContextWindowOptions } from "./options.js";
