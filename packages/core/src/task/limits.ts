import { is } from "../checks/options.js";

/** Bounds on what a model or a tool can make a process hold. Each is far above ordinary use. */
export interface Limits {
  /** One tool result, its attachments included. A larger one becomes an error result. */
  maxToolResultChars: number;
  /** The arguments of one tool call, as JSON. A reply with larger ones fails the run. */
  maxArgumentChars: number;
  /** A reply with more fails the run. */
  maxToolCallsPerReply: number;
  /** Runs nested in runs, and tools called by tools. One deeper fails the run. */
  maxDepth: number;
  /** The parts that a run keeps, and the unread items of a stream. With more the stream throws, and the run goes on. */
  maxStreamBuffer: number;
}

export const DEFAULT_LIMITS: Limits = {
  maxToolResultChars: 32_000_000,
  maxArgumentChars: 8_000_000,
  maxToolCallsPerReply: 1000,
  maxDepth: 32,
  maxStreamBuffer: 1_000_000,
};

export const isLimits = is.shape(Object.fromEntries(Object.keys(DEFAULT_LIMITS).map((key) => [key, is.positiveCount])));
