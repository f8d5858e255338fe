import {
  checkOptions,
  is,
  type Message,
  matchTools,
  type RunContext,
  type ThenaPlugin,
  type Tool,
  type ToolContext,
  type Untyped,
} from "@thenajs/core";
import { argumentsSchema } from "@thenajs/core/plugin";
import { isOwnTool, ownTool, SEARCH_TOOLS } from "./own-tool.js";
import { keywordRanking } from "./ranking.js";

export interface ToolSearchOptions<Data = Untyped> {
  /** The tools that are always shown: name patterns, with `*` as the wildcard. */
  always?: readonly string[];
  /** The most tools that one search finds. 5 by default. */
  limit?: number;
  /** Ranks the hidden tools in place of MiniSearch. It returns their names, the best first. */
  search?(
    query: string,
    tools: readonly Tool[],
    ctx: ToolContext<Data>,
  ): readonly string[] | Promise<readonly string[]>;
}

const MAX_NAMES = 100;

const schema = argumentsSchema<{ query: string }>({
  query: { type: "string", maxLength: 500, description: "A few keywords for what you need to do, or a tool's name." },
});

/**
 * Hides an agent's tools from the model until the model finds them with `search_tools`.
 *
 * @example
 * await app.use(toolSearch({ always: ["read_file"] }));
 */
export function toolSearch<Data = Untyped>(options: ToolSearchOptions<Data> = {}): ThenaPlugin<Data> {
  checkOptions("toolSearch()", options, { always: is.list(is.text), limit: is.positiveCount, search: is.function });
  const { always = [], limit = 5, search = keywordRanking() } = options;
  const isAlwaysShown = matchTools([...always, "transfer_to_*"]);
  // By run and agent: the tools that a search can find. A tool that a later plugin brings is not among them, so hiding
  // it would put it out of reach.
  const searchable = new WeakMap<RunContext, Map<string, Set<string>>>();

  const searchTool = (tools: readonly Tool[]) =>
    ownTool({
      name: SEARCH_TOOLS,
      description: "You have more tools than are shown. Search for them here, and then call the ones that you find.",
      schema,
      async execute({ query }, ctx) {
        const ranked = await search(query, tools, ctx);
        checkOptions("toolSearch()", { "search()": ranked }, { "search()": is.required(is.list(is.string)) });
        const names = new Set(tools.map(({ name }) => name));
        const found = [...new Set(ranked)].filter((name) => names.has(name)).slice(0, limit);
        ctx.meta({ toolsFound: found });
        return found.length ? listOf(found) : noMatchAmong([...names]);
      },
    });

  return {
    name: "toolSearch",
    // contextWindow would drop the searches that say which tools were found, and count the schemas of hidden tools.
    before: ["contextWindow"],
    provideTools({ agent, tools, run }) {
      const hidden = tools.filter(({ name }) => !isAlwaysShown(name) && !isOwnTool(name));
      if (hidden.length === 0) return [];
      const byAgent = searchable.get(run) ?? new Map<string, Set<string>>();
      // Two agents of one run may share a name, so add to the set.
      const names = byAgent.get(agent.name) ?? new Set<string>();
      for (const { name } of hidden) names.add(name);
      searchable.set(run, byAgent.set(agent.name, names));
      return [searchTool(hidden)];
    },
    chat(inv, next) {
      const names = searchable.get(inv.run)?.get(inv.agent.name);
      if (!names) return next();
      const found = foundIn(inv.messages);
      if (typeof inv.toolChoice === "object") found.set(inv.toolChoice.name, undefined);
      const isHidden = (name: string) => names.has(name) && !found.has(name);
      inv.meta({ toolsHidden: inv.tools.filter(({ name }) => isHidden(name)).length });
      inv.tools = inv.tools.map((spec) => {
        if (isHidden(spec.name)) return { ...spec, deferred: true };
        const foundBy = found.get(spec.name);
        return foundBy ? { ...spec, foundBy } : spec;
      });
      return next();
    },
  };
}

/** Stored histories hold this text, and `foundIn` reads it back. Keep the form of its lines. */
function listOf(names: string[]): string {
  return ["You can now call these tools:", ...names.map((name) => `- ${name}`)].join("\n");
}

/** The names give the model words to search for. */
function noMatchAmong(names: string[]): string {
  const more = names.length > MAX_NAMES ? `, and ${names.length - MAX_NAMES} more` : "";
  return `No tool matches. Try other words, or search for one of these names: ${names.slice(0, MAX_NAMES).join(", ")}${more}.`;
}

/** The tools to show, each with the ids of the searches that found it, or with none if it must be shown from the start. */
function foundIn(messages: Message[]): Map<string, string[] | undefined> {
  const found = new Map<string, string[] | undefined>();
  for (const { toolCalls = [], toolCallId = "", toolName, isError, content } of messages) {
    // A tool that was called counts as found, because some APIs refuse a history that calls a tool which is not shown.
    for (const { name } of toolCalls) if (!found.has(name)) found.set(name, undefined);
    if (toolName !== SEARCH_TOOLS || isError) continue;
    const names = content.match(/(?<=^- )[\w-]+$/gm) ?? [];
    // An API may send the tools in place of this text, which would lose whatever a hook has added to it.
    const isPlain = content === listOf(names);
    for (const name of names) {
      if (!found.has(name)) found.set(name, isPlain ? [] : undefined);
      if (isPlain) found.get(name)?.push(toolCallId);
    }
  }
  return found;
}
