import { type ChatRequest, type ChatTurn, is, type Provider, ProviderError, type Usage } from "@thenajs/core";
import { CHARS_PER_TOKEN, estimateTokens } from "../estimate.js";
import type { Spent } from "./totals.js";

/** The price in an estimate for a model that has not yet reported a cost. */
const DEFAULT_USD_PER_TOKEN = 10 / 1e6;

/** The price at which such a model's call is reserved. It is among the highest, as too much only makes other calls wait. */
const HIGH_USD_PER_TOKEN = 100 / 1e6;
/** What is reserved for a reply, if the request sets no `maxTokens`. */
const REPLY_TOKENS = 4_000;

const labelOf = ({ name, model }: Provider) => `${name}/${model}`;
/** Ignores a count that is negative or not finite. One NaN in a total would switch the quota off. */
const amount = (value: number | undefined) => (is.amount.test(value) ? value : undefined);

/** Works out what requests to providers spend. */
export class Meter {
  /** For each model, the sum of its calls that reported a cost. */
  readonly #priced = new Map<string, Spent>();

  knowsPriceOf(provider: Provider): boolean {
    return this.#priced.has(labelOf(provider));
  }

  /** What to reserve for a request and its reply. */
  estimate(provider: Provider, request: Pick<ChatRequest, "messages" | "tools" | "sampling">): Spent {
    const tokens = estimateTokens(request) + (amount(request.sampling.maxTokens) ?? REPLY_TOKENS);
    return { tokens, costUsd: tokens * (this.#priceOf(provider) ?? HIGH_USD_PER_TOKEN) };
  }

  /** Makes the request, and calls `charge` at most once: when the request ends, or as soon as it is aborted. */
  async chat(provider: Provider, request: ChatRequest, charge: (spent: Spent) => void): Promise<ChatTurn> {
    let streamedChars = 0;
    const counting = (listener: ChatRequest["onToken"]) =>
      listener &&
      ((text: string) => {
        streamedChars += text.length;
        listener(text);
      });
    let charged = false;
    const settle = (usage?: Usage, replyChars = streamedChars) => {
      if (charged) return;
      charged = true;
      const reported = (amount(usage?.promptTokens) ?? 0) + (amount(usage?.completionTokens) ?? 0);
      const tokens = reported || estimateTokens(request) + Math.ceil(replyChars / CHARS_PER_TOKEN);
      charge({ tokens, costUsd: this.#costOf(provider, tokens, amount(usage?.costUsd)) });
    };

    // A provider may ignore its signal and never settle, so an abort is charged at once.
    const onAbort = () => settle();
    request.signal?.addEventListener("abort", onAbort);
    try {
      const listeners = { onToken: counting(request.onToken), onReasoning: counting(request.onReasoning) };
      const turn = await provider.chat({ ...request, ...listeners });
      settle(turn?.usage, charsOf(turn));
      return turn;
    } catch (error) {
      const failure = error instanceof ProviderError ? error : undefined;
      const serverRefused = failure?.status && !failure.usage && streamedChars === 0;
      if (!serverRefused) settle(failure?.usage);
      throw error;
    } finally {
      request.signal?.removeEventListener("abort", onAbort);
    }
  }

  #priceOf(provider: Provider): number | undefined {
    const sum = this.#priced.get(labelOf(provider));
    return sum && sum.costUsd / sum.tokens;
  }

  /** The reported cost, or else the cost of `tokens` at the model's average price so far. */
  #costOf(provider: Provider, tokens: number, reported: number | undefined): number {
    if (reported === undefined) return tokens * (this.#priceOf(provider) ?? DEFAULT_USD_PER_TOKEN);
    const sum = this.#priced.get(labelOf(provider));
    this.#priced.set(labelOf(provider), {
      tokens: tokens + (sum?.tokens ?? 0),
      costUsd: reported + (sum?.costUsd ?? 0),
    });
    return reported;
  }
}

/** Accepts a malformed turn, so that core can report that with its own error. */
function charsOf(turn: Partial<ChatTurn> | undefined): number {
  const { content, reasoning, toolCalls } = turn?.assistant ?? {};
  return (content?.length ?? 0) + (reasoning?.length ?? 0) + (toolCalls ? JSON.stringify(toolCalls).length : 0);
}
