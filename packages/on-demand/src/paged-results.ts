import {
  checkOptions,
  is,
  type Message,
  type RunContext,
  type StartingAgent,
  type ThenaPlugin,
  type ToolContext,
} from "@thenajs/core";
import { argumentsSchema, withToolResults } from "@thenajs/core/plugin";
import { isOwnTool, ownTool, READ_RESULT } from "./own-tool.js";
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
  ["offset", "query"],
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

  /** Pinned results that were in a request which a model refused as too long. */
  const tooLong = new WeakSet<Message>();

  const firstPageOf = ({ toolCallId: id = "", toolName, content: text }: Message) =>
    text.length > maxChars && !isOwnTool(toolName) ? pageOf({ id, text }, 0, maxChars) : text;

  function paged(message: Message): Message {
    if (message.content.length <= maxChars) return message;
    const copy = pagedCopies.get(message) ?? withToolResults(message, firstPageOf);
    pagedCopies.set(message, copy);
    return copy;
  }

  const readTool = (reader: Reader) =>
    ownTool({
      name: READ_RESULT,
      description: "Reads or searches the rest of a tool result that was too long to show whole.",
      schema,
      execute({ id, offset = 0, query }, ctx) {
        const text = resultSeenBy(reader, id, ctx);
        if (text === undefined) return refusal("You have no result with that id. Use the id in the result's note.");
        if (offset > text.length) return refusal(`That offset is past the end, which is at ${text.length}.`);
        return query ? matchesOf({ id, text }, query, offset, maxChars) : pageOf({ id, text }, offset, maxChars);
      },
    });

  return {
    name: "pagedResults",
    // contextWindow would measure the whole result, and drop or shorten messages that fit once it is paged.
    before: ["contextWindow"],
    provideTools({ agent, tools, run, seesCallsOf }) {
      if (tools.length === 0) return [];
      readers.set(run, (readers.get(run) ?? new Set<string>()).add(agent.name));
      return [readTool({ agent, seesCallsOf })];
    },
    chat(inv, next) {
      if (!readers.get(inv.run)?.has(inv.agent.name)) return next();
      const whole = inv.messages;
      const pinnedTools = new Set(inv.tools.filter(({ pinned }) => pinned).map(({ name }) => name));
      // Older results of a call stay whole too, because paging one later would lose the provider's prompt cache.
      const isPinned = ({ toolName = "", isError }: Message) => pinnedTools.has(toolName) && !isError;
      const kept = whole.filter((one) => one.content.length > maxChars && isPinned(one) && !tooLong.has(one));
      function request(): Message[] {
        const messages = whole.map((one) => (isPinned(one) && !tooLong.has(one) ? one : paged(one)));
        const resultsPaged = messages.filter((message, at) => message !== whole[at]).length;
        if (resultsPaged) inv.meta({ resultsPaged });
        return messages;
      }
      inv.messages = request();
      if (kept.length === 0) return next();
      return inv.attempt(next).catch((error) => {
        if (Object(error).code !== "context_overflow" || inv.streamed) throw error;
        for (const result of kept) tooLong.add(result);
        return inv.attempt(next, { messages: request() });
      });
    },
  };
}

const refusal = (content: string) => ({ content, isError: true });

type Reader = Pick<StartingAgent, "agent" | "seesCallsOf">;

/** Agents share a history, but each is shown only the results of its team's replies, and of those that name no agent. */
function resultSeenBy({ agent, seesCallsOf }: Reader, id: string, { state }: ToolContext): string | undefined {
  const { history } = state;
  const replyAt = history.findLastIndex(
    (message) => seesCallsOf(message.agent ?? agent.name) && message.toolCalls?.some((call) => call.id === id),
  );
  if (replyAt < 0) return undefined;
  return history.find((message, at) => at > replyAt && message.toolCallId === id)?.content;
}
