import type { ChatRequest, ToolSpec } from "../messages/provider.js";

/** How a server refuses a request for its deferred tools, as an older model or a gateway may. */
export const REFUSES_DEFERRAL = /defer_loading|deferred tool|tool.reference|additional_tools/i;

/**
 * The tools for an API that can defer them. The list is the same before and after a tool is found, so the provider's
 * prompt cache holds. `found` has the names that each call's result revealed, by the call's id.
 */
export function deferring({ messages, tools, deferredTools = [], toolChoice }: ChatRequest) {
  const found = new Map<string | undefined, string[]>();
  if (deferredTools.length === 0) return { tools, found };
  const shown = new Set(tools.map(({ name }) => name));
  const results = new Set(messages.map(({ toolCallId }) => toolCallId));
  const forced = typeof toolChoice === "object" && toolChoice.name;
  const deferred: ToolSpec[] = [];
  for (const { foundBy = [], ...spec } of deferredTools) {
    // A provider that wraps this one may have removed a found tool.
    if (!spec.deferred && !shown.has(spec.name)) continue;
    if (shown.has(spec.name)) {
      // If the result that first revealed it has been trimmed away, the tool has to be shown from the start.
      if (!results.has(foundBy[0] ?? "") || spec.name === forced) continue;
      shown.delete(spec.name);
      for (const id of foundBy) found.set(id, [...(found.get(id) ?? []), spec.name]);
    }
    deferred.push({ ...spec, deferred: true });
  }
  // An API refuses a request in which every tool is deferred.
  if (shown.size === 0) return { tools, found: new Map<string | undefined, string[]>() };
  return { tools: [...tools.filter(({ name }) => shown.has(name)), ...deferred], found };
}
