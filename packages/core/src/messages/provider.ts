import { is, type Rule } from "../checks/options.js";
import type { Message } from "./message.js";

export type JsonSchema = Record<string, unknown>;

export interface Sampling {
  temperature?: number;
  topP?: number;
  topK?: number;
  seed?: number;
  maxTokens?: number;
  stop?: string[];
}

/** A tool as the model sees it. `parameters` is frozen, and the same object on every call. */
export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
  /** A layer sets this to keep the tool from the model for now. Unlike a tool that it removes, this one still runs if it is called. */
  deferred?: boolean | undefined;
  /**
   * On a tool that is no longer deferred: the ids of the tool calls whose results did nothing but reveal tools, this one
   * among them. A provider can then add it at that point, and leave the start of the request as it was.
   */
  foundBy?: string[] | undefined;
  /** The tool is `pinned`, so a layer that trims the history should keep its results. No provider is given this field. */
  pinned?: boolean | undefined;
}

/** Whether the model may call tools, must call one, or must call the one that is named. */
export type ToolChoice = "auto" | "none" | "required" | { name: string };

export interface Usage {
  promptTokens?: number;
  completionTokens?: number;
  /** The part of `promptTokens` that came from the provider's prompt cache. */
  cachedTokens?: number;
  /** The part of `promptTokens` that was written to that cache, if any was. */
  cacheWriteTokens?: number;
  costUsd?: number;
}

export type FinishReason = "stop" | "tool_calls" | "length" | "content_filter" | "other";

export interface ChatTurn {
  assistant: Message;
  /** What this call spent, so none on a cache hit. */
  usage?: Usage;
  finishReason?: FinishReason;
  /** The server's id for this reply. */
  responseId?: string;
  /** The model that the server says has answered, which may be more exact than the provider's `model`. */
  responseModel?: string;
  /** Core repairs nothing in this reply. A plugin sets it to replay a run that was stored before there were repairs. */
  asWritten?: boolean;
  /** Set by core: the tools that the model called although a layer had removed them. Those calls are refused. */
  removedTools?: string[];
}

export interface ChatRequest {
  messages: Message[];
  tools: ToolSpec[];
  /** For an API that can defer tools: those that are still `deferred`, and those of `tools` that have a `foundBy`. */
  deferredTools?: ToolSpec[] | undefined;
  /**
   * Set if `state.memory` holds anything. `index` and `text` are those of its system message, and `wasEmpty` says that
   * the agent has made a request without memory.
   */
  memory?: { index: number; text: string; wasEmpty: boolean } | undefined;
  /** A provider that cannot honour it must throw. */
  toolChoice?: ToolChoice | undefined;
  sampling: Sampling;
  /** What the answer must fit, if the agent has an `output` schema. */
  output?: JsonSchema | undefined;
  signal: AbortSignal;
  /** The app's limits on a reply, so that a provider can stop reading one that is far over them. */
  limits?: Readonly<{ maxArgumentChars: number; maxToolCallsPerReply: number }> | undefined;
  /** Set only while someone listens. */
  onToken?: ((text: string) => void) | undefined;
  /** Like `onToken`, for the model's reasoning. */
  onReasoning?: ((text: string) => void) | undefined;
  /** Like `onToken`, for the arguments of the reply's tool call at `index`. A provider need not call it. */
  onToolInput?: ((piece: { index: number; name: string; text: string }) => void) | undefined;
}

export interface Provider {
  name: string;
  model: string;
  /** Whatever else shapes replies, such as the address and default sampling. Never a secret. */
  fingerprint?: string;
  chat(request: ChatRequest): Promise<ChatTurn>;
}

/** For `checkOptions`. */
export const isProvider: Rule = is.thatHas("a provider, such as openai({ model })", {
  name: is.required(is.string),
  model: is.required(is.string),
  chat: is.required(is.function),
});

/** For `checkOptions`. */
export const isSampling: Rule = is.shape({
  temperature: is.amount,
  topP: is.amount,
  topK: is.count,
  seed: is.rule("a whole number", Number.isInteger),
  maxTokens: is.positiveCount,
  stop: is.list(is.string),
});

export const isToolChoice: Rule = is.either(is.oneOf("auto", "none", "required"), {
  ...is.shape({ name: is.required(is.text) }),
  expected: "{ name }",
});
