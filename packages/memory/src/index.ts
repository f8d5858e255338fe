export type { Fact } from "./facts.js";
export { type Memory, type MemoryKey, type MemoryOptions, memory } from "./memory.js";
