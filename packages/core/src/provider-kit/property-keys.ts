// Anthropic refuses a whole request if one tool has a parameter such as `filter[state]`. So the model gets another name.
import { parseExactJson } from "../checks/big-integers.js";
import { isPlainObject } from "../checks/json.js";
import type { ToolSpec } from "../messages/provider.js";
import { digest } from "./digest.js";
import type { Part } from "./parts.js";
import type { Prompt } from "./prompt.js";

type Names = Map<string, string>;

const LEGAL = /^[\w.-]{1,64}$/;

/** For each tool that needs them, the names that the model gets, by the tool's own names. */
function aliasesOf(tools: ToolSpec[]): Map<string, Names> {
  const byTool = new Map<string, Names>();
  for (const { name, parameters } of tools) {
    const keys = Object.keys(parameters.properties ?? {});
    const taken = new Set(keys);
    const aliases: Names = new Map();
    for (const key of keys.filter((key) => !LEGAL.test(key))) {
      const plain = key.replace(/[^\w.-]/g, "_");
      const alias = LEGAL.test(plain) && !taken.has(plain) ? plain : `${plain.slice(0, 55)}_${digest(key).slice(0, 8)}`;
      taken.add(alias);
      aliases.set(key, alias);
    }
    if (aliases.size > 0) byTool.set(name, aliases);
  }
  return byTool;
}

const renamed = (object: object, names: Names) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [names.get(key) ?? key, value]));

function renamedIn(parts: Part[], byTool: Map<string, Names>): Part[] {
  return parts.map((part) => {
    const names = part.type === "call" && byTool.get(part.name);
    if (!names) return part;
    try {
      const given = (part.mayBeRounded ? JSON.parse : parseExactJson)(part.arguments);
      return isPlainObject(given) ? { ...part, arguments: JSON.stringify(renamed(given, names)) } : part;
    } catch {
      // Arguments that are not JSON stay as the model wrote them.
      return part;
    }
  });
}

function renamedTool(tool: ToolSpec, aliases: Names | undefined): ToolSpec {
  if (!aliases) return tool;
  const properties = { ...(tool.parameters.properties as Record<string, object>) };
  // An alias may have lost all of its name's meaning, and a validation error uses the real name.
  for (const key of aliases.keys()) properties[key] = { title: key, ...properties[key] };
  const required = (tool.parameters.required as string[] | undefined)?.map((key) => aliases.get(key) ?? key);
  const parameters = { ...tool.parameters, properties: renamed(properties, aliases), ...(required && { required }) };
  return { ...tool, parameters };
}

export function withLegalKeys(prompt: Prompt): Prompt {
  const byTool = aliasesOf(prompt.tools);
  if (byTool.size === 0) return prompt;
  return {
    ...prompt,
    tools: prompt.tools.map((tool) => renamedTool(tool, byTool.get(tool.name))),
    entries: prompt.entries.map((entry) =>
      entry.role === "assistant" ? { ...entry, parts: renamedIn(entry.parts, byTool) } : entry,
    ),
  };
}

/** Undoes `withLegalKeys` in a reply. `tools` are the tools as they were before it. */
export function withOwnKeys(parts: Part[], tools: ToolSpec[]): Part[] {
  const inverse = (aliases: Names): Names => new Map(Array.from(aliases, ([key, alias]) => [alias, key]));
  return renamedIn(parts, new Map(Array.from(aliasesOf(tools), ([name, aliases]) => [name, inverse(aliases)])));
}
