import { type FinishReason, ProviderError } from "@thenajs/core";
import type { Part, Prompt, Reply, Streaming } from "@thenajs/core/provider";
import type OpenAI from "openai";
import { notThisApi, type PartData, type ServerEvent } from "../wire.js";
import { type CallDelta, callAssembler, callOf } from "./tool-calls.js";

/** A completion, or a streamed chunk of one. The type is loose, because compatible servers omit fields or send null. */
interface Chunk {
  id?: string;
  model?: string;
  choices?: { index?: number; message?: Delta; delta?: Delta; finish_reason?: string | null; error?: unknown }[] | null;
  usage?: Usage | null;
  /** The URLs that Perplexity cites. */
  citations?: unknown[] | null;
}

/** Moonshot puts `cached_tokens` at the top level. */
type Usage = Partial<OpenAI.CompletionUsage> & { cached_tokens?: number };

interface Delta {
  content?: string | Block[] | null;
  refusal?: string | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: Detail[] | null;
  tool_calls?: CallDelta[] | null;
  annotations?: { url_citation?: { url: string; title?: string } }[] | null;
}

/** Mistral's reasoning models answer in blocks. */
interface Block {
  text?: string;
  thinking?: Block[];
}

/** OpenRouter's signed reasoning. */
interface Detail {
  type?: string;
  index?: number;
  text?: string;
}

const FINISH_REASONS = new Map<string, FinishReason>([
  ["stop", "stop"],
  ["tool_calls", "tool_calls"],
  ["length", "length"],
  ["model_length", "length"],
  ["content_filter", "content_filter"],
]);
const GAVE_UP = ["error", "abort", "insufficient_system_resource"];

export async function readReply(
  events: AsyncIterable<ServerEvent>,
  { onToken, onReasoning }: Prompt,
  stream: Streaming,
): Promise<Reply<PartData>> {
  const { calls, add } = callAssembler(stream);
  const details: Detail[] = [];
  const sources: NonNullable<Reply["sources"]> = [];
  let citations: unknown[] = [];
  let text = "";
  let reasoning = "";
  let field: string | undefined;
  let hasReasoningContent = false;
  let refused = false;
  let hasChoice = false;
  let finish: string | undefined;
  let tokens: Reply["tokens"];
  let id: string | undefined;
  let model: string | undefined;

  for await (const event of stream.untilEnd(events, ({ type }) => type === "done")) {
    if (event.type === "done") {
      // Some servers send no finish reason. But a stream without any choice is no answer, not even an empty one.
      if (hasChoice) finish ??= "stop";
      continue;
    }
    const chunk = event.json as Chunk;
    id ||= chunk.id;
    model ||= chunk.model;
    if (chunk.usage) {
      tokens = tokensOf(chunk.usage);
      stream.countTokens(tokens);
    }
    if (Array.isArray(chunk.citations)) citations = chunk.citations;
    const choice = chunk.choices?.find(({ index }) => !index);
    if (choice?.error) throw choice.error;
    hasChoice ||= choice !== undefined;
    if (event.type === "whole" && !choice?.message) throw notThisApi();
    finish = choice?.finish_reason || (event.type === "whole" ? "stop" : finish);
    const delta = (event.type === "whole" ? choice?.message : choice?.delta) ?? {};

    const blocks = Array.isArray(delta.content) ? delta.content : [{ text: delta.content ?? "" }];
    const thought =
      delta.reasoning_content || delta.reasoning || textOf(blocks.flatMap((block) => block.thinking ?? []));
    reasoning += thought;
    onReasoning?.(thought);
    const piece = textOf(blocks) + (delta.refusal ?? "");
    text += piece;
    onToken?.(piece);
    refused ||= Boolean(delta.refusal);

    hasReasoningContent ||= typeof delta.reasoning_content === "string";
    if (delta.reasoning_content) field ??= "reasoning_content";
    if (delta.reasoning || delta.reasoning_details?.length) field ??= "reasoning";
    for (const detail of delta.reasoning_details ?? []) addDetail(details, detail);
    for (const { url_citation } of delta.annotations ?? []) if (url_citation) sources.push(url_citation);

    for (const call of delta.tool_calls ?? []) event.type === "whole" ? calls.push(callOf(call)) : add(call);
  }

  if (finish && GAVE_UP.includes(finish)) {
    throw new ProviderError(`The server gave up on its reply ("${finish}"). Try again.`, { retryable: true });
  }
  // DeepSeek refuses the next request if `reasoning_content` does not come back, even an empty one.
  if (hasReasoningContent) field ??= "reasoning_content";
  for (const url of citations) if (typeof url === "string") sources.push({ url });
  const data = field ? { field, details: details.length > 0 ? details : undefined } : undefined;
  const parts: Part<PartData>[] = [{ type: "reasoning", text: reasoning, data }, { type: "text", text }, ...calls];
  const finishReason =
    finish === undefined ? undefined : refused ? "content_filter" : (FINISH_REASONS.get(finish) ?? "other");
  return { id, model, parts, finishReason, tokens, sources };
}

const textOf = (blocks: Block[]) => blocks.map((block) => block.text ?? "").join("");

/** A streamed reasoning detail arrives in pieces, with its signature in the last piece. This merges the pieces. */
function addDetail(details: Detail[], piece: Detail): void {
  const last = details.at(-1);
  if (last?.type !== "reasoning.text" || piece.type !== last.type || piece.index !== last.index) details.push(piece);
  else Object.assign(last, piece, { text: (last.text ?? "") + (piece.text ?? "") });
}

function tokensOf(usage: Usage): Reply["tokens"] {
  const prompt = usage.prompt_tokens ?? 0;
  // Some servers bill reasoning, but count it only in the total.
  const completion = Math.max(usage.completion_tokens ?? 0, (usage.total_tokens ?? 0) - prompt);
  const cache = usage.prompt_tokens_details;
  return {
    prompt,
    completion,
    cached: cache?.cached_tokens ?? usage.cached_tokens,
    cacheWrite: cache?.cache_write_tokens,
  };
}
