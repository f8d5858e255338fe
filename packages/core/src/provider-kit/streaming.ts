import { LimitError } from "../messages/errors.js";
import type { ChatRequest } from "../messages/provider.js";
import type { Limits } from "../task/limits.js";
import type { TokenCounts } from "./pricing.js";

/** What `send` uses to read a streamed reply. */
export interface Streaming {
  /** Yields `events` up to and including the end mark, whatever the connection does after that. */
  untilEnd<Event>(events: AsyncIterable<Event>, isEnd: (event: Event) => boolean): AsyncIterable<Event>;
  /**
   * Counts a piece of a tool call's arguments, and throws a LimitError once the reply is clearly over the app's limits.
   * `call` is any value that tells the reply's calls apart. Once the tool's `name` is given, the caller sees the pieces.
   */
  countArguments(call: unknown, piece: string, name?: string): void;
  /** Reports this request's tokens so far, so that they are charged even if `send` goes on to throw. */
  countTokens(tokens: TokenCounts | undefined): void;
}

type ReplyLimits = Pick<Limits, "maxArgumentChars" | "maxToolCallsPerReply">;

/** How long a server has to end its response after the end mark. */
const LINGER_MS = 1000;

/** `request` aborts the request that the stream belongs to. */
export function streaming(
  request: AbortController,
  limits: ReplyLimits | undefined,
  countTokens: Streaming["countTokens"],
  onToolInput: ChatRequest["onToolInput"],
): Streaming {
  const sizes = new Map<unknown, { chars: number; escapes: number }>();
  /** A call that the provider runs itself is given no name, and is not among the reply's calls. */
  const named = new Map<unknown, { index: number; name: string }>();

  function refuse(limit: keyof ReplyLimits, value: number, what: string): never {
    // Aborting closes the connection, and makes defineProvider rethrow this error as it is.
    request.abort(new LimitError(limit, value, what));
    throw request.signal.reason;
  }

  return {
    countTokens,

    async *untilEnd(events, isEnd) {
      let ended = false;
      const iterator = events[Symbol.asyncIterator]();
      try {
        while (!ended) {
          const { done, value } = await iterator.next();
          if (done) return;
          ended = isEnd(value);
          yield value;
        }
      } finally {
        if (ended) void discardRest(iterator, request);
        else await iterator.return?.();
      }
    },

    countArguments(call, piece, name) {
      const { maxArgumentChars = Infinity, maxToolCallsPerReply = Infinity } = limits ?? {};
      const size = sizes.get(call) ?? { chars: 0, escapes: 0 };
      if (sizes.set(call, size).size > maxToolCallsPerReply) {
        refuse("maxToolCallsPerReply", maxToolCallsPerReply, `A reply with ${sizes.size} tool calls or more`);
      }
      size.chars += piece.length;
      size.escapes += piece.split("\\u").length - 1;
      // The limit is on the parsed arguments, which are checked exactly later. So a six-character `\u00e9` counts as
      // one here, and the factor of two leaves room for white space.
      if (Math.max(size.chars - 5 * size.escapes, size.chars / 6) > 2 * maxArgumentChars) {
        refuse("maxArgumentChars", maxArgumentChars, `A tool call with ${size.chars} characters of arguments or more`);
      }
      if (name && !named.has(call)) named.set(call, { index: named.size, name });
      const known = named.get(call);
      if (piece && known) onToolInput?.({ ...known, text: piece });
    },
  };
}

/** Reads a response to its end in the background. Cancelling it would close a connection that the next call can reuse. */
async function discardRest(iterator: AsyncIterator<unknown>, request: AbortController): Promise<void> {
  const timer = setTimeout(() => request.abort(), LINGER_MS).unref();
  try {
    while (!(await iterator.next()).done);
  } catch {
    // The reply is already whole, so a later failure does not matter.
  } finally {
    clearTimeout(timer);
  }
}
