import type { Usage } from "../messages/provider.js";

/** US dollars per million tokens. `cachedInput` and `cacheWrite` default to `input`. */
export interface Pricing {
  input: number;
  output: number;
  cachedInput?: number;
  cacheWrite?: number;
}

/** The token counts that a server reported. `prompt` includes the `cached` and `cacheWrite` tokens. */
export interface TokenCounts {
  prompt?: number | null;
  completion?: number | null;
  cached?: number | null;
  cacheWrite?: number | null;
}

/** The usage of all the requests that one call made. */
export function totalUsage(requests: (TokenCounts | undefined)[], pricing: Pricing | undefined): Usage | undefined {
  const sum = (key: keyof TokenCounts) => requests.reduce((total, tokens) => total + (tokens?.[key] ?? 0), 0);
  const [prompt, completion, cached, written] = [sum("prompt"), sum("completion"), sum("cached"), sum("cacheWrite")];
  // Zero tokens means that the server did not count. Report no usage, so that a cost budget does not treat the call as
  // free.
  if (!(prompt + completion > 0)) return undefined;
  const usage: Usage = { promptTokens: prompt, completionTokens: completion, cachedTokens: cached };
  if (written > 0) usage.cacheWriteTokens = written;
  if (!pricing) return usage;

  const { input, output, cachedInput = input, cacheWrite = input } = pricing;
  const fresh = Math.max(0, prompt - cached - written);
  const perMillion = fresh * input + cached * cachedInput + written * cacheWrite + completion * output;
  return { ...usage, costUsd: perMillion / 1e6 };
}
