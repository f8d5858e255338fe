// Chat Completions cannot add a tool in the middle of a request, and a change to `tools` loses the whole prompt cache. So a
// found tool is described in the search's result, and the model calls it through one function that never changes.
import type { ToolSpec } from "@thenajs/core";
import { type Entry, type Part, parseExactJson, type Streaming } from "@thenajs/core/provider";
import type { PartData, WirePrompt } from "../wire.js";

const WRAPPER: Omit<ToolSpec, "name"> = {
  description: "Calls a tool that a search has found. Its arguments must fit the schema in the search's result.",
  parameters: {
    type: "object",
    properties: {
      name: { type: "string", description: "The tool's name." },
      // A string, because the API may not show the model a parameter that is an object with no `properties`.
      arguments: { type: "string", description: "The tool's arguments, as a JSON object." },
    },
    required: ["name", "arguments"],
  },
};

/** The name of the function that calls found tools, or `undefined` if no tool is deferred. */
export function wrapperIn({ tools }: WirePrompt): string | undefined {
  if (!tools.some(({ deferred }) => deferred)) return undefined;
  let wrapper = "call_found_tool";
  while (tools.some(({ name }) => name === wrapper)) wrapper += "_";
  return wrapper;
}

/** The prompt as the model sees it, with no deferred tool in `tools`. */
export function withFoundToolsInResults(prompt: WirePrompt): WirePrompt {
  const wrapper = wrapperIn(prompt);
  if (!wrapper) return prompt;
  const deferred = new Map(prompt.tools.filter((tool) => tool.deferred).map((tool) => [tool.name, tool]));
  const undescribed = new Map(deferred);

  const wrapped = (part: Part<PartData>) =>
    part.type === "call" && deferred.has(part.name)
      ? { ...part, name: wrapper, arguments: JSON.stringify({ name: part.name, arguments: part.arguments }) }
      : part;

  function rewritten(entry: Entry<PartData>): Entry<PartData> {
    if (entry.role === "assistant") return { ...entry, parts: entry.parts.map(wrapped) };
    if (entry.role !== "tool" || !entry.found) return entry;
    const lines = [entry.text, `Call them through ${wrapper}.`];
    for (const name of entry.found) {
      const tool = undescribed.get(name);
      if (tool) lines.push(JSON.stringify({ name, description: tool.description, parameters: tool.parameters }));
      undescribed.delete(name);
    }
    return { ...entry, text: lines.join("\n") };
  }

  const tools = [...prompt.tools.filter((tool) => !tool.deferred), { name: wrapper, ...WRAPPER }];
  return { ...prompt, tools, entries: prompt.entries.map(rewritten) };
}

/** Hides the streamed arguments of a wrapped call, and of the calls after it, whose places in the reply would be miscounted. */
export function withoutWrappedInput(stream: Streaming, wrapper: string): Streaming {
  let hasWrapped = false;
  return {
    ...stream,
    countArguments(call, piece, name) {
      hasWrapped ||= name === wrapper;
      stream.countArguments(call, piece, hasWrapped ? undefined : name);
    },
  };
}

/** Turns a call of `wrapper` into a call of the tool that it names, so that no plugin or history sees the detour. */
export function unwrapped(part: Part<PartData>, wrapper: string): Part<PartData> {
  if (part.type !== "call" || part.name !== wrapper) return part;
  try {
    const { name, arguments: given = {}, ...stray } = parseExactJson(part.arguments) as Record<string, unknown>;
    if (typeof name !== "string") return part;
    // The tool must not run without what the model meant to pass. Core refuses arguments that are not JSON.
    if (Object.keys(stray).length > 0)
      return { ...part, name, arguments: `Only "name" and "arguments" are allowed in ${part.arguments}` };
    return { ...part, name, arguments: typeof given === "string" ? given : JSON.stringify(given) };
  } catch {
    // A call that is cut off or malformed keeps its text, so core refuses it, but under the tool's name.
    return { ...part, name: /^\s*\{\s*"name"\s*:\s*"([\w-]+)"/.exec(part.arguments)?.[1] ?? wrapper };
  }
}
