import type {
  LanguageModelV3Content,
  LanguageModelV3File,
  LanguageModelV3FinishReason,
  LanguageModelV3GenerateResult,
  LanguageModelV3Reasoning,
  LanguageModelV3Source,
  LanguageModelV3StreamPart,
  LanguageModelV3Text,
  SharedV3Warning,
} from "@ai-sdk/provider";
import { type Attachment, type FinishReason, ProviderError } from "@thenajs/core";
import { opaquePart, type Part, type Prompt, parseExactJson, type Reply, type Streaming } from "@thenajs/core/provider";
import type { Metadata } from "./request.js";

type Result = Pick<LanguageModelV3GenerateResult, "content" | "finishReason" | "usage" | "response">;
type Passage = LanguageModelV3Text | LanguageModelV3Reasoning;
/** In specification v4, a text may cite its sources. */
type Citing = { citations?: { source: LanguageModelV3Source }[] | undefined };

const FINISH_REASONS: Record<string, FinishReason> = {
  stop: "stop",
  "tool-calls": "tool_calls",
  length: "length",
  "content-filter": "content_filter",
  other: "other",
};

/** The events that are a whole piece of content. The last two are in specification v4 only. */
const WHOLE_CONTENT = [
  "tool-call",
  "tool-result",
  "tool-approval-request",
  "file",
  "source",
  "custom",
  "reasoning-file",
];

export function readResult({ content, finishReason, usage, response }: Result, stream: Streaming): Reply<Metadata> {
  stream.countTokens(tokensOf(usage));
  const { unified, raw = unified } = finishReason;
  if (String(unified) === "interrupted") return { parts: [], finishReason: undefined };
  if (!FINISH_REASONS[unified])
    throw new ProviderError(`The model gave up on its reply ("${raw}"). Try again.`, { retryable: true });
  const request = content.find((piece) => piece.type === "tool-approval-request");
  if (request) {
    const call = content
      .filter((piece) => piece.type === "tool-call")
      .find((piece) => piece.toolCallId === request.toolCallId);
    throw new ProviderError(
      `The provider waits for approval to run its tool "${call?.toolName}", which Thena cannot give. Set the tool to ` +
        "need no approval, or give the agent a tool of its own.",
    );
  }
  // Servers refuse a history in which a call of their own tools was cut off before its result.
  const wasCut = unified === "length" || unified === "content-filter";
  const answered = new Set(content.map((piece) => piece.type === "tool-result" && piece.toolCallId));
  const kept = content.filter(
    (piece) => !(wasCut && piece.type === "tool-call" && piece.providerExecuted && !answered.has(piece.toolCallId)),
  );
  const cited = content.flatMap((piece) => (piece as Citing).citations ?? []).map(({ source }) => source);
  return {
    id: response?.id,
    model: response?.modelId,
    parts: kept.flatMap((piece) => partOf(piece) ?? []),
    finishReason: FINISH_REASONS[unified],
    paused: raw === "pause_turn",
    sources: [...content, ...cited].filter((piece) => piece.type === "source" && piece.sourceType === "url"),
    attachments: content.filter((piece) => piece.type === "file").map(attachmentOf),
  };
}

function tokensOf({ inputTokens, outputTokens }: Result["usage"]): Reply["tokens"] {
  const { total: prompt, cacheRead: cached, cacheWrite } = inputTokens;
  return { prompt, completion: outputTokens.total, cached, cacheWrite };
}

/** An opaque part holds its content in the form that a prompt takes. */
function partOf(content: LanguageModelV3Content): Part<Metadata> | undefined {
  const { providerMetadata: data, ...fields } = content;
  if (content.type === "text") return { type: "text", text: content.text, data };
  // `data` is set even without metadata, so that the reasoning is sent back. Some models need it between tool calls.
  if (content.type === "reasoning") return { type: "reasoning", text: content.text, data: data ?? {} };
  if (content.type === "tool-call") {
    const { toolCallId: id, toolName: name, input } = content;
    if (content.providerExecuted)
      return opaquePart({ ...fields, input: parseExactJson(input || "{}"), providerOptions: data });
    return { type: "call", id, name, arguments: input, data, mayBeRounded: mayBeRounded(input) };
  }
  if (content.type === "tool-result" && !content.preliminary) {
    const { type, toolCallId, toolName, isError, result: value } = content;
    const output = { type: isError ? "error-json" : "json", value };
    return opaquePart({ type, toolCallId, toolName, output, providerOptions: data });
  }
  if (content.type === "file") return opaquePart({ type: "file", providerOptions: data });
  if (String(content.type) === "reasoning-file")
    return opaquePart({ type: content.type, file: attachmentOf(content as never), providerOptions: data });
  return String(content.type) === "custom" ? opaquePart({ ...fields, providerOptions: data }) : undefined;
}

/** Some packages parse the arguments and write them again. Digits that JavaScript would not print prove that this one did not. */
const mayBeRounded = (json: string) =>
  (json.match(/\d{16,}/g) ?? []).some(
    (digits) => String(Number(digits)) === digits && !Number.isSafeInteger(Number(digits)),
  );

function attachmentOf({ mediaType, data: given }: LanguageModelV3File): Attachment {
  // Specification v4 wraps the bytes as { data }, or gives a { url }.
  const { data, url } = (typeof given === "string" || given instanceof Uint8Array ? { data: given } : given) as {
    data: string | Uint8Array;
    url?: URL;
  };
  if (url) return { mediaType, url: String(url) };
  return { mediaType, data: typeof data === "string" ? data : Buffer.from(data).toString("base64") };
}

export async function readStream(
  events: AsyncIterable<LanguageModelV3StreamPart>,
  { onToken, onReasoning }: Prompt,
  stream: Streaming,
  warn: (warning: SharedV3Warning) => void,
) {
  const content: LanguageModelV3Content[] = [];
  const openPassages = new Map<string, Passage>();
  let finish: Omit<Result, "content"> | undefined;
  let response: Result["response"];

  for await (const event of stream.untilEnd(events, ({ type }) => type === "finish")) {
    if (event.type === "error") throw event.error;
    if (event.type === "finish") finish = event;
    if (event.type === "response-metadata") response = event;
    if (event.type === "tool-input-start" && !event.providerExecuted)
      stream.countArguments(event.id, "", event.toolName);
    if (event.type === "tool-input-delta") stream.countArguments(event.id, event.delta);
    if (event.type === "stream-start") event.warnings?.forEach(warn);
    if (WHOLE_CONTENT.includes(event.type)) content.push(event as LanguageModelV3Content);
    if (!isPassageEvent(event)) continue;

    const type = event.type.startsWith("text") ? "text" : "reasoning";
    const key = `${type} ${event.id}`;
    let passage = event.type.endsWith("start") ? undefined : openPassages.get(key);
    if (!passage) {
      passage = { type, text: "" } as Passage;
      openPassages.set(key, passage);
      content.push(passage);
    }
    if ("delta" in event) passage.text += event.delta;
    if (event.type === "text-delta") onToken?.(event.delta);
    if (event.type === "reasoning-delta") onReasoning?.(event.delta);
    if ("citations" in event) Object.assign(passage, { citations: event.citations });
    passage.providerMetadata = event.providerMetadata ?? passage.providerMetadata;
  }
  if (finish && !brokeOff(finish.finishReason)) return readResult({ ...finish, content, response }, stream);
  return { parts: [], finishReason: undefined, tokens: finish && tokensOf(finish.usage) };
}

type PassageEvent = Extract<LanguageModelV3StreamPart, { type: `${"text" | "reasoning"}-${string}` }>;
const isPassageEvent = (event: LanguageModelV3StreamPart): event is PassageEvent =>
  /^(text|reasoning)-(start|delta|end)$/.test(event.type);

/**
 * Provider packages emit "finish" even for a stream that was cut off. Only the server's `raw` reason proves a full
 * reply.
 */
const brokeOff = ({ unified, raw }: LanguageModelV3FinishReason) => unified === "other" && raw === undefined;
