import type { Attachment, ToolSpec } from "@thenajs/core";
import type { CallPart, Dialect, Entry, Part } from "@thenajs/core/provider";
import type { Responses } from "openai/resources/responses/responses";
import { answerFormat } from "../strict.js";
import { isImage, type PartData, pdfName, resultText, type Target, urlOf, type WirePrompt } from "../wire.js";

export const dialectOf = ({ isOpenAI }: Target): Dialect => ({
  reads: (file) => isImage(file) || file.mediaType === "application/pdf",
  filesInResults: isOpenAI,
  sendsToolChoice: true,
  callId: /^.{1,64}$/,
});

export function requestOf(prompt: WirePrompt, target: Target): Responses.ResponseCreateParams {
  const { system, entries, tools, sampling } = prompt;
  const parts = entries.flatMap((entry) => (entry.role === "assistant" ? entry.parts : []));
  const calls = new Map(parts.filter((part) => part.type === "call").map((call) => [call.id, call]));
  const format = answerFormat(prompt, target);
  // The Responses API makes tools strict by default, so `strict: false` has to be explicit.
  const functionOf = ({ deferred, ...tool }: ToolSpec) => ({ type: "function" as const, strict: false, ...tool });
  const shown = tools.filter((tool) => !tool.deferred);
  const unsent = new Map(tools.filter((tool) => tool.deferred).map((tool) => [tool.name, tool]));
  const input: Responses.ResponseInputItem[] = [];
  const found: Responses.Tool[] = [];
  for (const [index, entry] of entries.entries()) {
    input.push(...itemsOf(entry, calls));
    for (const name of (entry.role === "tool" && entry.found) || []) {
      const tool = unsent.get(name);
      if (tool) found.push(functionOf(tool));
      unsent.delete(name);
    }
    // The results of a batch stay together.
    if (found.length > 0 && entries[index + 1]?.role !== "tool")
      input.push({ type: "additional_tools", role: "developer", tools: found.splice(0) });
  }
  return {
    model: target.model,
    // The run owns the history and plugins may rewrite it, so the server must store nothing. Reasoning is instead
    // returned encrypted, and sent back with the next request.
    store: false,
    include: /^(gpt-[34]|chatgpt)/.test(target.model) ? undefined : ["reasoning.encrypted_content"],
    instructions: system.join("\n\n") || undefined,
    input,
    tools: shown.length > 0 ? shown.map(functionOf) : undefined,
    text: format && { format: format.json_schema ? { type: format.type, ...format.json_schema } : format },
    temperature: sampling.temperature,
    top_p: sampling.topP,
    max_output_tokens: sampling.maxTokens,
  };
}

function itemsOf(entry: Entry<PartData>, calls: Map<string, CallPart>): Responses.ResponseInputItem[] {
  if (entry.role === "assistant") return outputOf(entry.parts);
  const text = entry.role === "tool" ? resultText(entry) : entry.text;
  const content = entry.files.length > 0 ? [{ type: "input_text" as const, text }, ...entry.files.map(fileOf)] : text;
  if (entry.role === "user") return [{ role: "user", content }];
  // If a program that runs at the server made the call, the result names that program too.
  const caller = calls.get(entry.id)?.extra?.caller as Responses.ResponseFunctionToolCall["caller"];
  return [{ type: "function_call_output", call_id: entry.id, output: content, caller }];
}

/** An assistant's parts, as the items that they were read from. */
function outputOf(parts: Part<PartData>[]): Responses.ResponseInputItem[] {
  // The server pairs reasoning with what follows it by their ids, and refuses either half alone. So a message or a call
  // keeps its id only while the reasoning is there too.
  const isPaired = parts.some((part) => part.data?.encrypted && part.data.id);
  return parts.flatMap(
    (part) => itemOf(part, isPaired ? part.data?.id : undefined) ?? [],
  ) as Responses.ResponseInputItem[];
}

function itemOf(part: Part<PartData>, pairedId: unknown): object | undefined {
  if (part.type === "opaque") return part.value;
  if (part.type === "call") {
    const { id: call_id, name, extra } = part;
    return { ...extra, type: "function_call", id: pairedId, call_id, name, arguments: part.arguments };
  }
  const { text, extra, data: { encrypted, id, phase } = {} } = part;
  // Commentary is held as reasoning, but it was a message.
  if (part.type === "text" || phase) {
    const message = { ...extra, type: "message", role: "assistant", phase, content: text };
    const content = [{ type: "output_text", text, annotations: [] }];
    return pairedId ? { ...message, id: pairedId, status: "completed", content } : message;
  }
  if (encrypted) {
    const summary = text ? [{ type: "summary_text", text }] : [];
    return { ...extra, type: "reasoning", id, summary, encrypted_content: encrypted };
  }
  // An open-weight model's reasoning is plain text, and the servers for such models require the item's id.
  return id ? { ...extra, type: "reasoning", id, summary: [], content: [{ type: "reasoning_text", text }] } : undefined;
}

function fileOf(file: Attachment): Responses.ResponseInputImage | Responses.ResponseInputFile {
  if (isImage(file)) return { type: "input_image", image_url: urlOf(file), detail: "auto" };
  return {
    type: "input_file",
    ...(file.url ? { file_url: file.url } : { filename: pdfName(file), file_data: urlOf(file) }),
  };
}
