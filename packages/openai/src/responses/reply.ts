import { type FinishReason, ProviderError } from "@thenajs/core";
import type { Prompt, Reply, Streaming } from "@thenajs/core/provider";
import type { Responses } from "openai/resources/responses/responses";
import { notThisApi, type PartData, type ServerEvent } from "../wire.js";
import { deltaStreamer } from "./deltas.js";
import { imagesIn, partsOf, sourcesIn, waitingIn } from "./output.js";

const LAST_EVENTS = ["response.completed", "response.incomplete", "response.failed"];
const isEnd = (sent: ServerEvent) =>
  sent.type !== "chunk" || LAST_EVENTS.includes((sent.json as Responses.ResponseStreamEvent).type);

export async function readReply(
  events: AsyncIterable<ServerEvent>,
  prompt: Prompt,
  stream: Streaming,
): Promise<Reply<PartData>> {
  const finished: Responses.ResponseOutputItem[] = [];
  const streamedCalls = new Set<number>();
  const deltas = deltaStreamer(prompt);
  let response: Responses.Response | undefined;

  for await (const sent of stream.untilEnd(events, isEnd)) {
    if (sent.type === "whole") response = sent.json as Responses.Response;
    if (sent.type !== "chunk") continue;
    const event = sent.json as Responses.ResponseStreamEvent;
    deltas.write(event);
    switch (event.type) {
      case "response.output_item.added":
        if (event.item?.type === "function_call" && event.output_index !== undefined)
          stream.countArguments(event.output_index, "", event.item.name);
        break;
      case "response.function_call_arguments.delta":
        streamedCalls.add(event.output_index);
        stream.countArguments(event.output_index, event.delta ?? "");
        break;
      case "response.output_item.done":
        // Some servers send each call whole, with no deltas.
        if (event.item.type === "function_call" && !streamedCalls.has(event.output_index))
          stream.countArguments(event.output_index ?? event.item, event.item.arguments ?? "", event.item.name);
        finished.push(event.item);
        break;
      case "response.completed":
      case "response.incomplete":
      case "response.failed":
        // Some gateways leave `output` empty in the final event. Use the items collected from the stream then.
        response = { ...event.response, output: event.response.output?.length ? event.response.output : finished };
        if (event.type === "response.failed") response.status = "failed";
        if (event.type === "response.incomplete") response.status ??= "incomplete";
        break;
    }
  }
  if (!response) return { parts: [], finishReason: undefined };
  const reply = replyOf(response, prompt, stream);
  deltas.end(response.output);
  return reply;
}

function replyOf(response: Responses.Response, { sampling }: Prompt, stream: Streaming): Reply<PartData> {
  const { id, model, error, output, status = "completed", usage } = response;
  const tokens = usage ? tokensOf(usage) : undefined;
  stream.countTokens(tokens);
  if (error) throw error;
  if (!Array.isArray(output)) throw notThisApi();
  if (status !== "completed" && status !== "incomplete") {
    throw new ProviderError(`The server left its reply unfinished ("${status}"). Try again.`, { retryable: true });
  }
  const waiting = status === "completed" && waitingIn(output);
  if (waiting) {
    throw new ProviderError(
      `The model sent "${waiting.type}", which waits for an answer that Thena cannot give. In "extraBody.tools", list ` +
        "only tools that the server runs without approval. Give the agent its own tool for the rest.",
    );
  }
  const finishReason = finishReasonOf(response, sampling.maxTokens);
  return {
    id,
    model,
    parts: partsOf(output),
    sources: sourcesIn(output),
    attachments: imagesIn(output),
    finishReason,
    tokens,
  };
}

function tokensOf({
  input_tokens,
  output_tokens,
  input_tokens_details: cache,
}: Responses.ResponseUsage): Reply["tokens"] {
  return {
    prompt: input_tokens,
    completion: output_tokens,
    cached: cache?.cached_tokens,
    cacheWrite: cache?.cache_write_tokens,
  };
}

function finishReasonOf(
  { status, incomplete_details, output, usage }: Responses.Response,
  maxTokens = Infinity,
): FinishReason {
  const refused = output.some(
    (item) => item.type === "message" && item.content.some((block) => block.type === "refusal"),
  );
  if (refused || incomplete_details?.reason === "content_filter") return "content_filter";
  // llama.cpp reports "completed" even when `maxTokens` truncated the reply, so compare the token count too.
  return status === "incomplete" || (usage?.output_tokens ?? 0) >= maxTokens ? "length" : "stop";
}
