import type Anthropic from "@anthropic-ai/sdk";
import { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
import type { Attachment, JsonSchema, ToolChoice } from "@thenajs/core";
import type { Dialect, Entry, Part, Prompt, PromptCache } from "@thenajs/core/provider";

export interface RequestSettings {
  model: string;
  /** `"1h"` keeps the prompt cached for an hour in place of five minutes, and `false` sets no breakpoints. */
  promptCache?: PromptCache;
  /** As in the API, such as `{ type: "adaptive" }`. */
  thinking?: Anthropic.ThinkingConfigParam;
  extraBody?: Record<string, unknown>;
}

/** What Anthropic needs back with a thinking block, to verify that the model wrote the block. */
export type Signature = { signature: string } | { redacted: string };

export const dialect: Dialect = {
  reads: ({ mediaType }) => /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/.test(mediaType),
  filesInResults: true,
  callId: /^[\w-]{1,64}$/,
  bindsReasoning: true,
  sendsToolChoice: true,
};

/** The API requires `max_tokens`. If there is a thinking budget, the budget is added to this default. */
const DEFAULT_MAX_TOKENS = 16_384;

/** The sandbox in which the server ran code. It is kept as an opaque part, and goes back as the request's `container`. */
export interface Container {
  type: "container";
  id: string;
  expires_at: string;
}

type Block = Anthropic.ContentBlockParam;
type Message = { role: "user" | "assistant"; content: Block[] };

export function requestOf(
  prompt: Prompt<Signature>,
  settings: RequestSettings,
): Anthropic.MessageCreateParamsNonStreaming {
  const { model, promptCache = true, thinking, extraBody } = settings;
  const { sampling, toolChoice } = prompt;
  const extraTools = (extraBody?.tools ?? []) as Anthropic.Tool[];
  // A tool in `extraBody` may describe one of the agent's, as Anthropic's "bash" does. The API refuses a name twice.
  const ownTools = prompt.tools
    .filter(({ name }) => !extraTools.some((tool) => tool.name === name))
    .map(({ parameters, deferred, ...tool }) => ({
      ...tool,
      input_schema: parameters as Anthropic.Tool.InputSchema,
      defer_loading: deferred,
    }));
  const tools = [...extraTools, ...ownTools];
  const system = prompt.system.map((text) => ({ type: "text" as const, text }));
  const messages = messagesOf(prompt.entries);
  if (promptCache) markForCache(system[0] ?? ownTools.findLast((tool) => !tool.defer_loading), messages, promptCache);
  const format = prompt.output && formatOf(prompt.output);

  return {
    model,
    max_tokens: sampling.maxTokens ?? DEFAULT_MAX_TOKENS + (thinking?.type === "enabled" ? thinking.budget_tokens : 0),
    system: system.length > 0 ? system : undefined,
    messages,
    thinking,
    stop_sequences: sampling.stop,
    // The SDK's types no longer have these fields, but older models and compatible servers accept them.
    ...{ temperature: sampling.temperature, top_p: sampling.topP, top_k: sampling.topK },
    ...extraBody,
    tools: tools.length > 0 ? tools : undefined,
    ...(toolChoice && tools.length > 0 && { tool_choice: toolChoiceOf(toolChoice, { thinking, ...extraBody }) }),
    container: containerOf(prompt.entries, extraBody?.container as Anthropic.MessageCreateParams["container"]),
    // `output_config` also holds the caller's `effort`, so merge `extraBody.output_config` instead of replacing it.
    ...(format && { output_config: { format, ...(extraBody?.output_config as object) } }),
  };
}

/** `given` holds the fields that the user has set for every request. */
function toolChoiceOf(
  choice: ToolChoice,
  given: Pick<Anthropic.MessageCreateParams, "thinking" | "tool_choice">,
): Anthropic.ToolChoice {
  if (choice === "none") return { type: "none" };
  const { disable_parallel_tool_use } = (given.tool_choice ?? {}) as Anthropic.ToolChoiceAuto;
  if (choice === "auto") return { type: "auto", disable_parallel_tool_use };
  if (given.thinking?.type === "enabled") {
    throw new Error(
      'The API refuses a "toolChoice" that forces a call while "thinking" has a budget. Remove either, or use ' +
        'thinking: { type: "adaptive" }.',
    );
  }
  if (choice === "required") return { type: "any", disable_parallel_tool_use };
  return { type: "tool", name: choice.name, disable_parallel_tool_use };
}

const isContainer = (value: object): value is Container => "type" in value && value.type === "container";

/** The latest container. A turn that is under way needs it, and a later turn reuses it until it expires. */
function containerOf(entries: Entry<Signature>[], given: Anthropic.MessageCreateParams["container"]) {
  let latest: Container | undefined;
  for (const entry of entries) {
    if (entry.role === "user" && latest && Date.parse(latest.expires_at) <= Date.now()) latest = undefined;
    if (entry.role !== "assistant") continue;
    for (const part of entry.parts) if (part.type === "opaque" && isContainer(part.value)) latest = part.value;
  }
  if (!latest || typeof given === "string") return given;
  return given ? { id: latest.id, ...given } : latest.id;
}

/** Merges consecutive entries of one role. Tool results and the user text after them become one user message. */
function messagesOf(entries: Entry<Signature>[]): Message[] {
  const messages: Message[] = [];
  for (const entry of entries) {
    const role = entry.role === "assistant" ? "assistant" : "user";
    const blocks = blocksOf(entry);
    if (blocks.length > 0 && messages.at(-1)?.role !== role) messages.push({ role, content: [] });
    messages.at(-1)?.content.push(...blocks);
  }
  return messages;
}

function blocksOf(entry: Entry<Signature>): Block[] {
  if (entry.role === "assistant") return entry.parts.flatMap((part) => blockOf(part) ?? []);
  const content = [...entry.files.map(fileOf), { type: "text" as const, text: entry.text }];
  if (entry.role === "user") return content;
  // The API refuses a result that has text beside its references.
  const references = entry.found?.map((tool_name) => ({ type: "tool_reference" as const, tool_name }));
  return [
    {
      type: "tool_result",
      tool_use_id: entry.id,
      content: references ?? content,
      is_error: entry.isError || undefined,
    },
  ];
}

function blockOf(part: Part<Signature>): Block | undefined {
  if (part.type === "opaque") return isContainer(part.value) ? undefined : (part.value as Block);
  const { extra, data } = part;
  if (part.type === "text") return { ...extra, type: "text", text: part.text };
  if (part.type === "call")
    return { ...extra, type: "tool_use", id: part.id, name: part.name, input: JSON.parse(part.arguments) };
  if (!data) return undefined;
  if ("redacted" in data) return { ...extra, type: "redacted_thinking", data: data.redacted };
  return { ...extra, type: "thinking", thinking: part.text, signature: data.signature };
}

function fileOf({ mediaType, data, url }: Attachment) {
  const source = url ? { type: "url", url } : { type: "base64", media_type: mediaType, data };
  const type = mediaType === "application/pdf" ? "document" : "image";
  return { type, source } as Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam;
}

/**
 * Sets three of the four prompt-cache breakpoints that the API allows: after the prefix that all runs of the agent
 * share, at the end of this request, and at the end of the previous request. The server looks back only a limited
 * number of blocks for a cached prefix, so after a large batch of tool calls it would miss the previous request.
 */
function markForCache(shared: object | undefined, messages: Message[], duration: PromptCache): void {
  const cache_control = { type: "ephemeral", ...(duration === "1h" && { ttl: duration }) };
  const ends = messages.filter(({ role }) => role === "user").slice(-2);
  for (const block of [shared, ...ends.map(({ content }) => content.at(-1))]) {
    if (block) Object.assign(block, { cache_control });
  }
}

/** Returns `undefined` for a schema that the API cannot enforce. The system prompt asks for the schema either way. */
function formatOf(output: JsonSchema): Anthropic.JSONOutputFormat | undefined {
  // The SDK's conversion loses draft 7's definitions, and turns a record into an object that must be empty.
  if (output.type !== "object" || /"(\$ref|allOf)":|"additionalProperties":(?!false)/.test(JSON.stringify(output)))
    return undefined;
  try {
    return { type: "json_schema", schema: transformJSONSchema(output) };
  } catch {
    return undefined;
  }
}
