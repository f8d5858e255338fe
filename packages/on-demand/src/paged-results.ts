import {
  type ChatInvocation,
  checkOptions,
  is,
  type Message,
  type RunContext,
  type ThenaPlugin,
  type ToolContext,
} from "@thenajs/core";
import { argumentsSchema, isOwnTool, ownTool, READ_RESULT } from "./own-tool.js";
import { MAX_QUERY_CHARS, MIN_PAGE_CHARS, matchesOf, pageOf } from "./pages.js";

export interface PagedResultsOptions {
  /** The most characters that the model gets of one result or page, with the note on how to go on. At least 1,000. */
  maxChars: number;
}

const isPageSize = is.rule(
  `a whole number of at least ${MIN_PAGE_CHARS}`,
  (value) => Number.isInteger(value) && Number(value) >= MIN_PAGE_CHARS,
);

const schema = argumentsSchema<{ id: string; offset?: number; query?: string }>(
  {
    id: { type: "string", description: "The id in the note at the end of the result." },
    offset: { type: "integer", minimum: 0, description: "The character to start at. 0 by default." },
    query: { type: "string", maxLength: MAX_QUERY_CHARS, description: "Plain text to find. Leave it out to read." },
  },
  ["id"],
);

/**
 * Shows the model only the start of a long tool result, and gives it `read_result` to page or search the rest.
 * The history keeps the whole result.
 *
 * @example
 * await app.use(pagedResults({ maxChars: 8_000 }));
 */
export function pagedResults(options: PagedResultsOptions): ThenaPlugin {
  checkOptions("pagedResults()", options, { maxChars: is.required(isPageSize) });
  const { maxChars } = options;
  /** By run: the agents that were given `read_result`. */
  const readers = new WeakMap<RunContext, Set<string>>();
  // Each paged message is made once, because inner layers and observers recognise a message by its identity.
  const pagedCopies = new WeakMap<Message, Message>();

  const isLong = ({ role, toolName, content }: Message) =>
    role === "tool" && content.length > maxChars && !isOwnTool(toolName);

  const firstPageOf = ({ toolCallId: id = "", content: text }: Message) => pageOf({ id, text }, 0, maxChars);

  /** After a handoff, a teammate's exchanges with tools that this agent lacks are part of an assistant message's text. */
  function withQuotedResultsPaged({ agent, content }: Message, history: readonly Message[]): string {
    // Longest first, since one result may hold another.
    return history
      .filter((result) => result.agent === agent && isLong(result))
      .sort((a, b) => b.content.length - a.content.length)
      .reduce((text, result) => text.replaceAll(result.content, () => firstPageOf(result)), content);
  }

  function paged(message: Message, { agent, ctx }: ChatInvocation): Message {
    if (message.content.length <= maxChars) return message;
    const isTeammates = message.role === "assistant" && (message.agent ?? agent.name) !== agent.name;
    if (!isTeammates && !isLong(message)) return message;
    let copy = pagedCopies.get(message);
    if (!copy) {
      const content = isTeammates ? withQuotedResultsPaged(message, ctx.state.history) : firstPageOf(message);
      copy = content === message.content ? message : Object.freeze({ ...message, content });
      pagedCopies.set(message, copy);
    }
    return copy;
  }

  const readTool = (agent: string) =>
    ownTool({
      name: READ_RESULT,
      description: "Reads or searches the rest of a tool result that was too long to show whole.",
      schema,
      execute({ id, offset = 0, query }, ctx) {
        const text = resultSeenBy(agent, id, ctx);
        if (text === undefined) return refusal("You have no result with that id. Use the id in the result's note.");
        if (offset > text.length) return refusal(`That offset is past the end, which is at ${text.length}.`);
        return query ? matchesOf({ id, text }, query, offset, maxChars) : pageOf({ id, text }, offset, maxChars);
      },
    });

  return {
    name: "pagedResults",
    // contextWindow would measure the whole result, and drop or shorten messages that fit once it is paged.
    before: ["contextWindow"],
    provideTools({ agent, tools, run }) {
      if (tools.length === 0) return [];
      readers.set(run, (readers.get(run) ?? new Set<string>()).add(agent.name));
      return [readTool(agent.name)];
    },
    chat(inv, next) {
      if (!readers.get(inv.run)?.has(inv.agent.name)) return next();
      const whole = inv.messages;
      inv.messages = whole.map((message) => paged(message, inv));
      const resultsPaged = inv.messages.filter((message, at) => message !== whole[at]).length;
      if (resultsPaged) inv.meta({ resultsPaged });
      return next();
    },
  };
}

const refusal = (content: string) => ({ content, isError: true });

/** The agent, and all that the handoffs in the history link it to. */
function teamOf(agent: string, history: ToolContext["state"]["history"]): Set<string> {
  const links = history.flatMap(({ agent: from, handoff: to }) => (from && to ? [[from, to]] : []));
  const team = new Set([agent]);
  // Iterating a Set also visits the members that are added on the way.
  for (const member of team) for (const name of links.filter((link) => link.includes(member)).flat()) team.add(name);
  return team;
}

/** Agents share a history, but each is shown only the results of its team's replies, and of those that name no agent. */
function resultSeenBy(agent: string, id: string, { state }: ToolContext): string | undefined {
  const { history } = state;
  const team = teamOf(agent, history);
  const replyAt = history.findLastIndex(
    (message) => team.has(message.agent ?? agent) && message.toolCalls?.some((call) => call.id === id),
  );
  if (replyAt < 0) return undefined;
  return history.find((message, at) => at > replyAt && message.toolCallId === id)?.content;
}
