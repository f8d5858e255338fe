import type Anthropic from "@anthropic-ai/sdk";
import { type FinishReason, ProviderError } from "@thenajs/core";
import {
  extraOf,
  opaquePart,
  type Part,
  type Prompt,
  parseExactJson,
  type Reply,
  type Streaming,
} from "@thenajs/core/provider";
import type { Container, Signature } from "./request.js";

const FINISH_REASONS: Partial<Record<Anthropic.StopReason, FinishReason>> = {
  end_turn: "stop",
  stop_sequence: "stop",
  tool_use: "tool_calls",
  max_tokens: "length",
  model_context_window_exceeded: "length",
  refusal: "content_filter",
};

type Usage = Partial<Anthropic.MessageDeltaUsage> & { iterations?: Usage[] | null };

/** A block as it is being streamed: a tool's input arrives as JSON text. */
type Block = Anthropic.ContentBlock & { json?: string; isAbandoned?: true };

type Ending = Partial<Pick<Anthropic.Message, "stop_reason" | "container">>;

export function readMessage(message: Anthropic.Message, stream: Streaming): Reply<Signature> {
  // A gateway may send an error with the status 200.
  if (Object(message).error) throw Object(message).error;
  if (!Array.isArray(message?.content))
    throw new Error('What came back is no reply of the Messages API. Check "baseURL".');
  stream.countTokens(tokensOf(message.usage));
  const { id, model, content } = message;
  return { ...replyOf(content, { ...message, stop_reason: message.stop_reason ?? "end_turn" }), id, model };
}

/**
 * Assembles the stream here, because the SDK's `messages.stream()` repairs the JSON of a truncated tool call, which
 * would then look complete.
 */
export async function readStream(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  { onToken, onReasoning }: Prompt,
  stream: Streaming,
): Promise<Reply<Signature>> {
  const blocks = new Set<Block>();
  // An index can be used twice, when a fallback model takes over in the middle of a block.
  const byIndex = new Map<number, Block>();
  let messageId: string | undefined;
  let model: string | undefined;
  let ending: Ending = {};
  let usage: Usage = {};

  function start(block: Block, index: number): void {
    blocks.add(block);
    byIndex.set(index, block);
    if (block.type === "tool_use") stream.countArguments(block, "", block.name);
    if (block.type === "text") onToken?.(block.text);
    if (block.type === "thinking") onReasoning?.(block.thinking);
  }

  /** An abandoned block must not be run or sent back. Text and thinking stay, because the listeners have had them. */
  function abandon(block: Block): void {
    if (block.type === "thinking") block.isAbandoned = true;
    else if (block.type !== "text") blocks.delete(block);
  }

  function update({ stop_reason, container }: Ending, counts: Usage | undefined): void {
    ending = { stop_reason: stop_reason ?? ending.stop_reason, container: container ?? ending.container };
    // These are totals, not increments, and a count that has not changed may be null.
    usage = { ...usage, ...extraOf(counts ?? {}, []) };
    stream.countTokens(tokensOf(usage));
  }

  for await (const event of stream.untilEnd(events, ({ type }) => type === "message_stop")) {
    // The SDK throws only for an event that is named "error", and passes on an error under any other name.
    if ("error" in event && event.error) throw event.error;
    if (event.type === "message_start") {
      // A gateway that retries may start another message in the same stream.
      if (event.message.id !== messageId) blocks.forEach(abandon);
      messageId = event.message.id;
      model = event.message.model;
      // When the server's own code calls a tool, the whole reply is in this event.
      const { content, container, stop_reason } = event.message;
      content?.forEach(start);
      update({ container, stop_reason: content?.length ? stop_reason : null }, event.message.usage);
    }
    if (event.type === "content_block_start") start(event.content_block, event.index);
    const block = "index" in event ? byIndex.get(event.index) : undefined;
    if (event.type === "content_block_delta" && block) {
      if (event.delta.type === "input_json_delta" && block.type === "tool_use")
        stream.countArguments(block, event.delta.partial_json);
      extend(block, event.delta);
      if (event.delta.type === "text_delta" && block.type === "text") onToken?.(event.delta.text);
      if (event.delta.type === "thinking_delta" && block.type === "thinking") onReasoning?.(event.delta.thinking);
    }
    if (block && "incomplete" in event && event.incomplete) abandon(block);
    if (event.type === "message_delta") update(event.delta, event.usage);
    if (event.type === "message_stop" && blocks.size > 0) ending.stop_reason ??= "end_turn";
  }
  return { ...replyOf([...blocks], ending), id: messageId, model };
}

function extend(block: Block, delta: Anthropic.RawContentBlockDelta): void {
  if (delta.type === "input_json_delta") {
    if (delta.partial_json) block.json = (block.json ?? "") + delta.partial_json;
  } else if (delta.type === "text_delta") {
    if (block.type === "text") block.text += delta.text;
  } else if (delta.type === "citations_delta") {
    if (block.type === "text") block.citations = [...(block.citations ?? []), delta.citation];
  } else if (delta.type === "thinking_delta") {
    if (block.type === "thinking") block.thinking += delta.thinking;
  }
  // Other deltas, such as a signature or a compaction, hold the final values of their fields.
  else Object.assign(block, delta, { type: block.type });
}

function tokensOf(usage: Usage | undefined): Reply["tokens"] {
  // The totals leave out some iterations that are billed, such as a compaction or an advisor's.
  const billed = usage?.iterations?.length ? usage.iterations : [usage];
  const sum = (key: Extract<keyof Usage, `${string}_tokens`>) =>
    billed.reduce((total, counts) => total + (counts?.[key] ?? 0), 0);
  const [cached, cacheWrite] = [sum("cache_read_input_tokens"), sum("cache_creation_input_tokens")];
  // Anthropic's input_tokens leaves out what was read from the cache or written to it.
  return { prompt: sum("input_tokens") + cached + cacheWrite, completion: sum("output_tokens"), cached, cacheWrite };
}

function replyOf(blocks: Block[], { stop_reason: stopReason, container }: Ending): Reply<Signature> {
  if (!stopReason) return { parts: [], finishReason: undefined };
  if (stopReason === "schema_enforcement_failed") {
    throw new ProviderError("The reply did not fit its schema, and must not be used. Try again.", { retryable: true });
  }
  const finishReason = FINISH_REASONS[stopReason] ?? "other";
  const wasCut = finishReason === "length" || finishReason === "content_filter";
  const parts = (wasCut ? withoutUnansweredCalls(blocks) : blocks).map(partOf);
  if (container) {
    const { id, expires_at } = container;
    parts.unshift(opaquePart({ type: "container", id, expires_at } satisfies Container));
  }
  const citations = blocks.flatMap((block) => (block.type === "text" && block.citations) || []);
  return {
    parts,
    finishReason,
    paused: stopReason === "pause_turn",
    sources: citations.filter((citation) => "url" in citation),
  };
}

/** The API refuses a history in which a call of one of its own tools has no result. */
function withoutUnansweredCalls(blocks: Block[]): Block[] {
  const answered = new Set(blocks.map((block) => "tool_use_id" in block && block.tool_use_id));
  return blocks.filter((block) => !(block.type.endsWith("_tool_use") && "id" in block) || answered.has(block.id));
}

function partOf({ json, isAbandoned, ...block }: Block): Part<Signature> {
  const extra = (...known: string[]) => extraOf(block, ["type", ...known]);
  switch (block.type) {
    case "text":
      return { type: "text", text: block.text, extra: extra("text") };
    case "thinking": {
      if (isAbandoned) return { type: "reasoning", text: block.thinking };
      // Compatible servers send no signature, but still expect their thinking back, so `data` is set anyway.
      const data = { signature: block.signature ?? "" };
      return { type: "reasoning", text: block.thinking, data, extra: extra("thinking", "signature") };
    }
    case "redacted_thinking":
      return { type: "reasoning", text: "", data: { redacted: block.data }, extra: extra("data") };
    case "tool_use":
      return {
        type: "call",
        id: block.id,
        name: block.name,
        arguments: json ?? JSON.stringify(block.input ?? {}),
        // "direct" is the default, so an ordinary call needs no `providerData`.
        extra: extra("id", "name", "input", ...(block.caller?.type === "direct" ? ["caller"] : [])),
      };
    default:
      return opaquePart(json ? { ...block, input: parseExactJson(json) } : block);
  }
}
