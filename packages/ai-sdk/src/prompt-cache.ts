import type { LanguageModelV3CallOptions, SharedV3ProviderOptions } from "@ai-sdk/provider";
import type { PromptCache } from "@thenajs/core/provider";

/** Bedrock refuses a request for these models that has a cache point. */
const TOO_OLD = /anthropic\.claude-(v2|instant|3-(haiku|sonnet|opus|5-sonnet))/;

/** Claude caches only what is marked. A user who has set the package's own `cacheControl` has chosen the marks. */
export const needsMarks = (modelId: string, options: SharedV3ProviderOptions | undefined) =>
  modelId.includes("claude") && !TOO_OLD.test(modelId) && !options?.anthropic?.cacheControl;

/**
 * Sets three of the four breakpoints that Claude allows: after the prefix that the agent's runs share, at the end of
 * this request, and at the end of the previous one. The server looks back only a limited number of blocks for a cached
 * prefix, so after a large batch of tool calls it would miss the previous request.
 */
export function markForCache({ prompt, tools }: LanguageModelV3CallOptions, duration: PromptCache): void {
  const ttl = duration === "1h" && { ttl: duration };
  // Each package reads its own key, and ignores the other.
  const providerOptions = {
    anthropic: { cacheControl: { type: "ephemeral", ...ttl } },
    bedrock: { cachePoint: { type: "default", ...ttl } },
  };
  const shared =
    prompt.find(({ role }) => role === "system") ??
    tools?.findLast((tool) => tool.type === "function" && !tool.providerOptions);
  const ends = prompt.filter(
    ({ role }, index) =>
      (role === "user" || role === "tool") && (prompt[index + 1]?.role ?? "assistant") === "assistant",
  );
  for (const marked of [shared, ...ends.slice(-2)]) if (marked) Object.assign(marked, { providerOptions });
}
