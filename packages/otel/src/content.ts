import type { Attributes } from "@opentelemetry/api";
import type { Attachment, ExecutionEvent, Message, ToolSpec } from "@thenajs/core";
import { type CallData, callDataOf } from "./event-data.js";

/** A run's messages as JSON, indexed by the number that core gives each message, so that each is converted once. */
export type Transcript = string[];

/**
 * A call's input and output, in the GenAI conventions' format. Span attributes cannot nest, so messages are JSON text.
 */
export function contentOf(event: ExecutionEvent, transcript: Transcript): Attributes {
  const data = callDataOf(event);
  if (event.kind === "tool") {
    return {
      "gen_ai.tool.call.arguments": JSON.stringify(data.input),
      "gen_ai.tool.call.result": data.output as string,
    };
  }
  if (event.kind === "agent" || event.kind === "workflow") {
    const response = typeof data.output === "string" ? data.output : JSON.stringify(data.output);
    const input = typeof data.input === "string" && [
      { role: "user", parts: partsOf({ role: "user", content: data.input }) },
    ];
    return {
      "gen_ai.input.messages": input ? JSON.stringify(input) : undefined,
      "gen_ai.output.messages": replyOf({ response }),
    };
  }
  if (event.kind !== "chat") return {};
  return { "gen_ai.input.messages": requestOf(data, transcript), "gen_ai.output.messages": replyOf(data) };
}

export const definitionsOf = (tools: ToolSpec[]) =>
  JSON.stringify(
    tools
      .filter(({ deferred }) => !deferred)
      .map(({ name, description, parameters }) => ({ type: "function", name, description, parameters })),
  );

function requestOf({ prompt, newMessages, newMessagesFrom = 0 }: CallData, transcript: Transcript): string | undefined {
  if (!prompt) return undefined;
  newMessages?.forEach((message, index) => {
    transcript[newMessagesFrom + index] = JSON.stringify({ role: message.role, parts: partsOf(message) });
  });
  return `[${prompt.flatMap(([from, to]) => transcript.slice(from, to)).join(",")}]`;
}

function replyOf({ response, reasoning, toolCalls, finishReason }: CallData): string | undefined {
  if (response === undefined) return undefined;
  const parts = partsOf({ role: "assistant", content: response, reasoning, toolCalls });
  const reason = finishReason ?? (toolCalls?.length ? "tool_calls" : "stop");
  return JSON.stringify([{ role: "assistant", parts, finish_reason: reason === "tool_calls" ? "tool_call" : reason }]);
}

function partsOf({ role, content, reasoning, toolCalls = [], toolCallId, attachments = [] }: Message): object[] {
  const files = attachments.map(fileOf);
  if (role === "tool") return [{ type: "tool_call_response", id: toolCallId, response: content }, ...files];
  return [
    ...(reasoning ? [{ type: "reasoning", content: reasoning }] : []),
    ...(content ? [{ type: "text", content }] : []),
    ...files,
    ...toolCalls.map((call) => ({ type: "tool_call", id: call.id, name: call.name, arguments: call.arguments })),
  ];
}

/** Events never hold a file's bytes, so an attachment without a URL is described only by its media type. */
function fileOf({ mediaType, url }: Attachment): object {
  return { type: url ? "uri" : "blob", modality: mediaType.split("/")[0], mime_type: mediaType, uri: url };
}
