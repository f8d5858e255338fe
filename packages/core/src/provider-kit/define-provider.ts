import { checkValue, is } from "../checks/options.js";
import { matchTools } from "../define/patterns.js";
import type { Provider, Sampling } from "../messages/provider.js";
import { digest } from "./digest.js";
import { explain, type Identity } from "./failure.js";
import { relay } from "./listeners.js";
import { negotiator } from "./negotiate.js";
import { wholeReply } from "./paused-turns.js";
import { type Pricing, type TokenCounts, totalUsage } from "./pricing.js";
import type { Dialect, Prompt } from "./prompt.js";
import { type Streaming, streaming } from "./streaming.js";
import { checkCanChoose, checkChoiceKept } from "./tool-choice.js";
import { type Reply, turnOf } from "./turn.js";

export interface ProviderDefinition<Data = unknown> extends Identity {
  sampling?: Sampling | undefined;
  pricing?: Pricing | undefined;
  /** The user's list of the media types that this model reads. It narrows what `dialect.reads` accepts. */
  mediaTypes?: readonly string[] | undefined;
  /** Any other JSON settings that affect replies. They are hashed into the provider's `fingerprint`. */
  settings?: unknown;
  dialect?: Dialect;
  /** Makes one request. It may throw an SDK's error, or `{ status, message, headers }`. */
  send(prompt: Prompt<Data>, stream: Streaming): Promise<Reply<Data>>;
}

const isMediaTypes = is.list(
  is.rule('a media type in lower case, such as "image/png" or "image/*"', (type) =>
    /^[a-z*]+\/[a-z\d.+*-]+$/.test(String(type)),
  ),
);

/**
 * Makes a provider from the only part that differs between servers: the wire format. The result normalises the history,
 * sends reasoning signatures back, prices usage and explains failures.
 */
export function defineProvider<Data = unknown>(definition: ProviderDefinition<Data>): Provider {
  const { name, model, address, sampling: defaults, pricing, settings, mediaTypes } = definition;
  if (mediaTypes) checkValue(`Provider "${name}"`, mediaTypes, "mediaTypes", isMediaTypes);
  const dialect = narrowed(definition.dialect ?? {}, mediaTypes);
  const owner = digest(name, model, address);
  const negotiate = negotiator(model, dialect, owner);
  return {
    name,
    model,
    fingerprint: digest(address, defaults, settings, ...(mediaTypes ? [mediaTypes] : [])),
    async chat({ signal, onToken, onReasoning, onToolInput, limits, ...request }) {
      signal.throwIfAborted();
      // Each call gets its own signal, because SDKs never remove their abort listeners, which would leak on the run's
      // signal.
      const call = new AbortController();
      const abort = () => call.abort(signal.reason);
      signal.addEventListener("abort", abort);

      const streamed = relay({ onToken, onReasoning }, call);
      /** The tokens of each request. There are several requests if the server pauses its turn. */
      const billed: (TokenCounts | undefined)[] = [];
      const send = async (prompt: Prompt) => {
        const index = billed.push(undefined) - 1;
        const countTokens = (tokens: TokenCounts | undefined) => {
          billed[index] = tokens ?? billed[index];
        };
        const reply = await definition.send(prompt as Prompt<Data>, streaming(call, limits, countTokens, onToolInput));
        countTokens(reply.tokens);
        // An SDK may end an aborted stream without throwing, so check the signal before trusting the reply.
        call.signal.throwIfAborted();
        return reply;
      };
      const chosen = Object.entries(request.sampling).filter(([, value]) => value !== undefined);
      const sampling = { ...defaults, ...Object.fromEntries(chosen) };
      let hadFiles = false;
      try {
        checkCanChoose(request, dialect);
        const { reply, origin } = await negotiate(
          { ...request, sampling, signal: call.signal, ...streamed?.listeners },
          (prompt) => {
            hadFiles = prompt.entries.some((entry) => entry.role !== "assistant" && entry.files.length > 0);
            return wholeReply(prompt, send);
          },
          () => !call.signal.aborted && !streamed?.hasBegun(),
        );
        const turn = turnOf(reply, origin, totalUsage(billed, pricing));
        checkChoiceKept(request, reply);
        streamed?.end(turn.assistant.reasoning);
        call.signal.throwIfAborted();
        return turn;
      } catch (error) {
        if (call.signal.aborted) throw call.signal.reason;
        const usage = totalUsage(billed, pricing);
        throw Object.assign(explain(error, definition, hadFiles), usage && { usage });
      } finally {
        signal.removeEventListener("abort", abort);
      }
    },
  };
}

function narrowed(dialect: Dialect, mediaTypes: readonly string[] = ["*"]): Dialect {
  const isListed = matchTools(mediaTypes);
  return { ...dialect, reads: (file) => isListed(file.mediaType) && Boolean(dialect.reads?.(file)) };
}
