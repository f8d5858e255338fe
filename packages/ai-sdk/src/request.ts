import type {
  LanguageModelV3CallOptions,
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  SharedV3ProviderMetadata,
  SharedV3ProviderOptions,
} from "@ai-sdk/provider";
import type { Attachment } from "@thenajs/core";
import type { Entry, Part, Prompt } from "@thenajs/core/provider";

export type Metadata = SharedV3ProviderMetadata;
type AssistantPart = Extract<LanguageModelV3Message, { role: "assistant" }>["content"][number];
type Version = "v3" | "v4";

export function callOptionsOf(prompt: Prompt<Metadata>, version: Version): LanguageModelV3CallOptions {
  const { system, entries, tools, output, signal } = prompt;
  const { maxTokens, stop, ...sampling } = prompt.sampling;
  const messages: LanguageModelV3Message[] =
    system.length > 0 ? [{ role: "system", content: system.join("\n\n") }] : [];
  for (const entry of entries) {
    const [last, next] = [messages.at(-1), wireMessageOf(entry, version)];
    // Gemini wants all the results of a batch in one message.
    if (last?.role === "tool" && next.role === "tool") last.content.push(...next.content);
    else messages.push(next);
  }
  const hasTools = tools.length > 0;
  return {
    prompt: messages,
    tools: hasTools
      ? tools.map(({ parameters, deferred, ...tool }) => ({
          type: "function",
          ...tool,
          inputSchema: parameters,
          ...(deferred && { providerOptions: { anthropic: { deferLoading: true } } }),
        }))
      : undefined,
    // Many models cannot call a tool in JSON mode, so it is used only without tools. The system prompt asks for the
    // schema either way.
    responseFormat:
      output?.type === "object" && !hasTools ? { type: "json", name: "answer", schema: output } : undefined,
    ...sampling,
    maxOutputTokens: maxTokens,
    stopSequences: stop,
    abortSignal: signal,
  };
}

/**
 * The OpenAI and Azure packages ask for strict mode by default, in which the API refuses most schemas. This turns it off
 * for such a schema, unless the user has set it. Core validates the answer either way.
 */
export function withSchemaAccepted(
  provider: string,
  format: LanguageModelV3CallOptions["responseFormat"],
  options: SharedV3ProviderOptions | undefined,
): SharedV3ProviderOptions | undefined {
  if (!/^(openai|azure)\./.test(provider) || format?.type !== "json" || isStrict(format.schema)) return options;
  const key = provider === "azure.responses" && options?.azure ? "azure" : "openai";
  return { ...options, [key]: { strictJsonSchema: false, ...options?.[key] } };
}

/** Whether every object in a schema is closed, and requires all its properties. */
function isStrict(schema: unknown): boolean {
  if (typeof schema !== "object" || schema === null) return true;
  const {
    type,
    properties = {},
    required = [],
    additionalProperties,
  } = schema as Record<string, object | undefined | false>;
  const isClosed = additionalProperties === false && Object.keys(properties).length === Object.keys(required).length;
  return (isClosed || ![type as unknown].flat().includes("object")) && Object.values(schema).every(isStrict);
}

function wireMessageOf(entry: Entry<Metadata>, version: Version): LanguageModelV3Message {
  if (entry.role === "assistant") {
    const made = entry.made?.values();
    const content = entry.parts.map(contentOf).flatMap((part): AssistantPart | [] => {
      if (String(part.type) === "reasoning-file") {
        const { file, ...fields } = part as AssistantPart & { file: Attachment };
        return { ...fileOf(file, version), ...fields } as AssistantPart;
      }
      if (part.type !== "file") return part;
      // The part holds only the file's place and signature. A plugin may have taken the file itself from the message.
      const file = made?.next().value;
      return file ? { ...fileOf(file, version), providerOptions: part.providerOptions } : [];
    });
    return {
      role: "assistant",
      content: content.length > 0 ? content : [{ type: "text", text: "(A file was left out.)" }],
    };
  }
  if (entry.role === "user") {
    return {
      role: "user",
      content: [{ type: "text", text: entry.text }, ...entry.files.map((file) => fileOf(file, version))],
    };
  }
  const references = entry.found?.map((toolName) => ({
    type: "custom" as const,
    providerOptions: { anthropic: { type: "tool-reference", toolName } },
  }));
  const output = references
    ? ({ type: "content", value: references } as const)
    : ({ type: entry.isError ? "error-text" : "text", value: entry.text } as const);
  return { role: "tool", content: [{ type: "tool-result", toolCallId: entry.id, toolName: entry.name, output }] };
}

/** A provider package expects a part's `providerMetadata` back as that part's `providerOptions`. */
function contentOf({ data: providerOptions, ...part }: Part<Metadata>): AssistantPart {
  if (part.type === "opaque") return part.value as AssistantPart;
  if (part.type !== "call") return { type: part.type, text: part.text, providerOptions };
  const input: unknown = JSON.parse(part.arguments);
  const { id: toolCallId, name: toolName, standInSignature: thoughtSignature } = part;
  const options = thoughtSignature ? { google: { thoughtSignature } } : providerOptions;
  return { type: "tool-call", toolCallId, toolName, input, providerOptions: options };
}

function fileOf({ mediaType, data, url = "" }: Attachment, version: Version): LanguageModelV3FilePart {
  if (version === "v3") return { type: "file", mediaType, data: data ?? new URL(url) };
  const tagged = data === undefined ? { type: "url", url: new URL(url) } : { type: "data", data };
  return { type: "file", mediaType, data: tagged as never };
}
