import type { Usage } from "../model/provider.js";

/** US dollars per million tokens. `cachedInput` and `cacheWrite` default to `input`. */
export interface Pricing {
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
}

/** What a server counted. The tokens read from its cache, and those written to it, are part of `prompt`. */
export interface TokenCounts {
  prompt: number;
  completion: number;
  cached?: number | null;
  cacheWrite?: number | null;
}

export function usageOf(tokens: TokenCounts, pricing: Pricing | undefined): Usage {
  const cached = tokens.cached ?? 0;
  const usage = { promptTokens: tokens.prompt, completionTokens: tokens.completion, cachedTokens: cached };
  if (!pricing) return usage;

  const { input, output, cachedInput = input, cacheWrite = input } = pricing;
  const written = tokens.cacheWrite ?? 0;
  const fresh = Math.max(0, tokens.prompt - cached - written);
  const perMillion = fresh * input + cached * cachedInput + written * cacheWrite + tokens.completion * output;
  return { ...usage, costUsd: perMillion / 1e6 };
}
