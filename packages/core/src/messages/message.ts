import { is } from "../checks/options.js";

/** A file for the model: base64 `data`, or a `url`. */
export interface Attachment {
  mediaType: string;
  data?: string;
  url?: string;
  /** The model is told this name. */
  filename?: string | undefined;
}

export const isAttachment = is.rule("{ mediaType, data } with base64 data, or { mediaType, url }", (value) => {
  const { mediaType, data, url, filename = "" } = (value ?? {}) as Attachment;
  return typeof mediaType === "string" && typeof (data ?? url) === "string" && typeof filename === "string";
});

export interface ToolCall {
  id: string;
  name: string;
  /** The parsed JSON, or the raw string where the model wrote something else. */
  arguments: unknown;
}

export interface Source {
  url: string;
  title?: string;
}

/** Frozen once it is in a history: to change one, put a copy in its place. */
export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  /** The agent or step that it came from. The caller's own messages have none. */
  agent?: string;
  attachments?: Attachment[];
  toolCalls?: ToolCall[];
  toolCallId?: string;
  toolName?: string;
  isError?: boolean;
  /** On the result of a transfer that counted: the agent that took over. */
  handoff?: string;
  /** The caller sent it into a run that was under way. */
  sent?: true;
  /** A model call failed for it, with this code. In later turns the model gets a note in its place. */
  refused?: "content_filter" | "context_overflow";
  /** The `id` that was given to `send()`. */
  id?: string;
  reasoning?: string;
  /** The pages that the reply cites, such as those that a provider's own web search found. */
  sources?: Source[];
  /** Opaque JSON that its provider needs back, such as signatures. */
  providerData?: unknown;
}

/**
 * The key, on a request's message, of a function that returns the tool results which the message's text quotes, in order
 * and each after ": ". With a symbol and a function, they survive a copy of the message, but reach no JSON, cache key or log.
 * A package that does not import core may write `Symbol.for("thena.quotedResults")`.
 */
export const QUOTED_RESULTS: unique symbol = Symbol.for("thena.quotedResults");

/** Whether it is the message with which the caller began a run. */
export const opensTurn = ({ role, agent, sent }: Message) => role === "user" && !agent && !sent;

/**
 * A plugin's notes: a leading system message with `agent: "memory"`, which grows by lines. Providers place its new lines
 * as they do those of `state.memory`.
 */
export function notesIn(messages: Message[]): Message | undefined {
  const found = messages.find((message) => message?.role !== "system" || message.agent === "memory");
  return found?.role === "system" ? found : undefined;
}

export interface ToolOutput {
  content: string;
  isError?: boolean;
  /** `content` is the JSON of a value, which a page then gets. Core sets this for a tool that returns an object. */
  isJson?: true;
  attachments?: Attachment[];
  /** For hooks and plugins. It never reaches the model. */
  data?: unknown;
  /** What the tool threw. It never reaches the model. */
  error?: unknown;
  /** Beside `isError`: the call may have taken effect, so repeating it is not safe. A thrown error may have this too. */
  outcomeUnknown?: true;
  /** A plugin sets this, beside `isError`, when it refuses a call. A tool cannot return it. */
  denied?: boolean;
}
