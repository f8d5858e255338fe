import type { Tool } from "@thenajs/core";

export const SEARCH_TOOLS = "search_tools";
export const READ_RESULT = "read_result";

export const isOwnTool = (name: string | undefined) => name === SEARCH_TOOLS || name === READ_RESULT;

/** A result of these tools depends on the agent and its history, not only on the arguments, so no cache may keep it. */
export function ownTool<Args>(definition: Tool<Args>): Tool<Args> & { cacheable: false } {
  return { ...definition, annotations: { readOnly: true }, cacheable: false };
}
