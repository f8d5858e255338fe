import type { Attachment } from "@thenajs/core";
import type { Dialect, Entry, Part } from "@thenajs/core/provider";
import type OpenAI from "openai";
import { answerFormat } from "../strict.js";
import { isImage, type PartData, pdfName, resultText, type Target, urlOf, type WirePrompt } from "../wire.js";

const AUDIO_FORMATS: Record<string, "wav" | "mp3"> = { "audio/wav": "wav", "audio/mpeg": "mp3", "audio/mp3": "mp3" };

export const dialectOf = ({ isOpenAI }: Target): Dialect => ({
  reads: (file) => fileOf(file) !== undefined,
  sendsToolChoice: true,
  // OpenAI limits a tool call's id to 40 characters. Compatible servers may need their own longer ids back unchanged.
  callId: isOpenAI ? /^.{1,40}$/ : undefined,
});

export function requestOf(prompt: WirePrompt, target: Target): OpenAI.ChatCompletionCreateParams {
  const { system, entries, tools, sampling } = prompt;
  return {
    model: target.model,
    // System prompts are joined into one message, because many chat templates reject a second system message.
    messages: [
      ...(system.length > 0 ? [{ role: "system" as const, content: system.join("\n\n") }] : []),
      ...entries.map(wireMessageOf),
    ],
    tools: tools.length > 0 ? tools.map((tool) => ({ type: "function", function: tool })) : undefined,
    response_format: answerFormat(prompt, target),
    temperature: sampling.temperature,
    top_p: sampling.topP,
    seed: sampling.seed,
    stop: sampling.stop?.length ? sampling.stop : undefined,
    // OpenAI rejects top_k, and rejects max_tokens for a reasoning model. Compatible servers get max_tokens, because
    // not all of them know max_completion_tokens.
    ...(target.isOpenAI
      ? { max_completion_tokens: sampling.maxTokens }
      : { max_tokens: sampling.maxTokens, top_k: sampling.topK }),
  };
}

function wireMessageOf(entry: Entry<PartData>): OpenAI.ChatCompletionMessageParam {
  if (entry.role === "assistant") return assistantOf(entry.parts);
  if (entry.role === "tool") return { role: "tool", tool_call_id: entry.id, content: resultText(entry) };
  const files = entry.files.flatMap((file) => fileOf(file) ?? []);
  return { role: "user", content: files.length > 0 ? [{ type: "text", text: entry.text }, ...files] : entry.text };
}

function assistantOf(parts: Part<PartData>[]): OpenAI.ChatCompletionAssistantMessageParam {
  const calls = parts
    .filter((part) => part.type === "call")
    .map(({ id, name, arguments: json, data, standInSignature }) => ({
      id,
      type: "function" as const,
      function: { name, arguments: json },
      extra_content: standInSignature ? { google: { thought_signature: standInSignature } } : data?.extra_content,
    }));
  const thought = parts.filter((part) => part.type === "reasoning").find((part) => part.data?.field);
  return {
    role: "assistant",
    content: parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n") || null,
    tool_calls: calls.length > 0 ? calls : undefined,
    // Send reasoning back in the field that the server used for it: `reasoning` or `reasoning_content`.
    ...(thought && { [String(thought.data?.field)]: thought.text, reasoning_details: thought.data?.details }),
  };
}

function fileOf(file: Attachment): OpenAI.ChatCompletionContentPart | undefined {
  if (isImage(file)) return { type: "image_url", image_url: { url: urlOf(file) } };
  if (file.data === undefined) return undefined;
  if (file.mediaType === "application/pdf")
    return { type: "file", file: { filename: pdfName(file), file_data: urlOf(file) } };
  const format = AUDIO_FORMATS[file.mediaType];
  return format && { type: "input_audio", input_audio: { data: file.data, format } };
}
