import type { Measured } from "./measure.js";

/** How much some messages take of each limit. */
export interface Load {
  readonly turns: number;
  readonly chars: number;
  readonly size: number;
  readonly tokens: number;
}

export interface MostLoad {
  readonly maxTurns: number;
  readonly maxChars: number;
  /** The limit that was learnt from a provider's refusal. It counts files too, since one may be the cause. */
  readonly maxSize: number;
  readonly maxTokens: number;
  /** The tokens of the leading system messages and the schemas. They count against `maxTokens`, and cannot be cut. */
  readonly fixedTokens: number;
}

export const NO_LOAD: Load = { turns: 0, chars: 0, size: 0, tokens: 0 };

/** Adds `messages` to a load. With a `sign` of -1, it takes them away. */
export function plus({ turns, chars, size, tokens }: Load, messages: Measured[], sign = 1): Load {
  for (const one of messages) {
    turns += sign;
    chars += sign * one.chars;
    size += sign * one.size;
    tokens += sign * one.tokens;
  }
  return { turns, chars, size, tokens };
}

/** Whether `load` is within `share` (a fraction) of every limit. */
export const isWithin = (load: Load, limits: MostLoad, share = 1) =>
  load.turns <= limits.maxTurns * share &&
  load.chars <= limits.maxChars * share &&
  load.size <= limits.maxSize * share &&
  load.tokens + limits.fixedTokens <= limits.maxTokens * share;
