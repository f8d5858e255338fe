// Chat Completions cannot add a tool in the middle of a request, and a change to `tools` loses the whole prompt cache. So a
// found tool is described in the search's result, and the model calls it through one function that never changes.
import type { ToolSpec } from "@thenajs/core";
import { type Entry, type Part, parseExactJson, type Streaming } from "@thenajs/core/provider";
import type { PartData, WirePrompt } from "../wire.js";

const CALL_FOUND_TOOL: ToolSpec = {
  name: "call_found_tool",
  description: "Calls a tool that a search has found. Its arguments must fit the schema in the search's result.",
  parameters: {
    type: "object",
    properties: { name: { type: "string" }, arguments: { type: "object", additionalProperties: true } },
    required: ["name", "arguments"],
  },
};

export const hasDeferredTools = ({ tools }: WirePrompt) => tools.some(({ deferred }) => deferred);

/** The prompt as the model sees it, with no deferred tool in `tools`. */
export function withFoundToolsInResults(prompt: WirePrompt): WirePrompt {
  const deferred = new Map(prompt.tools.filter((tool) => tool.deferred).map((tool) => [tool.name, tool]));
  const undescribed = new Map(deferred);

  const wrapped = (part: Part<PartData>) =>
    part.type === "call" && deferred.has(part.name)
      ? { ...part, name: CALL_FOUND_TOOL.name, arguments: `{"name":"${part.name}","arguments":${part.arguments}}` }
      : part;

  function rewritten(entry: Entry<PartData>): Entry<PartData> {
    if (entry.role === "assistant") return { ...entry, parts: entry.parts.map(wrapped) };
    if (entry.role !== "tool" || !entry.found) return entry;
    const lines = [entry.text, `Call them through ${CALL_FOUND_TOOL.name}.`];
    for (const name of entry.found) {
      const tool = undescribed.get(name);
      if (tool) lines.push(JSON.stringify({ name, description: tool.description, parameters: tool.parameters }));
      undescribed.delete(name);
    }
    return { ...entry, text: lines.join("\n") };
  }

  const tools = [...prompt.tools.filter((tool) => !tool.deferred), CALL_FOUND_TOOL];
  return { ...prompt, tools, entries: prompt.entries.map(rewritten) };
}

/** Hides the streamed arguments of a wrapped call, and of the calls after it, whose places in the reply would be miscounted. */
export function withoutWrappedInput(stream: Streaming): Streaming {
  let hasWrapped = false;
  return {
    ...stream,
    countArguments(call, piece, name) {
      hasWrapped ||= name === CALL_FOUND_TOOL.name;
      stream.countArguments(call, piece, hasWrapped ? undefined : name);
    },
  };
}

/** Turns a call through `call_found_tool` into a call of the tool itself, so that no plugin or history sees the detour. */
export function unwrapped(part: Part<PartData>): Part<PartData> {
  if (part.type !== "call" || part.name !== CALL_FOUND_TOOL.name) return part;
  try {
    const { name, arguments: given = {} } = parseExactJson(part.arguments) as Record<string, unknown>;
    // Models that know `arguments` as a string of JSON sometimes write it so here too.
    if (typeof name === "string")
      return { ...part, name, arguments: typeof given === "string" ? given : JSON.stringify(given) };
  } catch {
    // The call stays as it is, and the model is told that it is not valid.
  }
  return part;
}
