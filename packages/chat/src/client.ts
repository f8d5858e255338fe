// For the browser: what the AI SDK's `useChat` lacks for talking to `chatHandler`.
import { isToolUIPart, type UIMessage } from "ai";
import type { Status } from "./ai-sdk/messages.js";
import { type ClientOptions, call, pathOf } from "./client/request.js";

export type { ChatMessage, TurnMetadata } from "./ai-sdk/messages.js";
export { type FollowOptions, follow } from "./client/follow.js";
export { type LoadedThread, load } from "./client/load.js";
export { type TransportOptions, transport } from "./client/transport.js";
export type { ClientOptions, Status };

export interface ThreadList {
  threads: { id: string; title: string; preview: string; status: Status; updatedAt: number }[];
  /** The `after` of the next page, if there is one. */
  next?: string;
}

/** For `sendAutomaticallyWhen`: true if the last message holds an answer that the server has not seen. */
export function answered({ messages }: { messages: UIMessage[] }): boolean {
  const last = messages.at(-1);
  if (last?.role !== "assistant") return false;
  return last.parts.filter(isToolUIPart).some(
    // The server marks each result that it sends, so a result with no mark is the browser's own.
    ({ state, providerExecuted }) =>
      state === "approval-responded" || (state.startsWith("output-") && !providerExecuted),
  );
}

/** A page of the user's threads, the newest first. */
export async function list({
  after = "",
  limit = 20,
  ...options
}: ClientOptions & { after?: string | undefined; limit?: number | undefined } = {}): Promise<ThreadList> {
  const response = await call("GET", `?${new URLSearchParams({ after, limit: String(limit) })}`, options);
  return response.json() as Promise<ThreadList>;
}

/** Sends a message into the turn under way. Resolves to false if there is none: submit it as a new turn then. */
export async function send(
  threadId: string,
  message: { id: string; text: string },
  options: ClientOptions = {},
): Promise<boolean> {
  return (await call("POST", `${pathOf(threadId)}/send`, options, { body: message, tolerated: 409 })).ok;
}

/** Ends the turn on the server. The `stop` of `useChat` only drops the connection. */
export async function stop(threadId: string, options: ClientOptions = {}): Promise<void> {
  await call("POST", `${pathOf(threadId)}/stop`, options, { body: {} });
}

export async function rename(threadId: string, title: string, options: ClientOptions = {}): Promise<void> {
  await call("POST", `${pathOf(threadId)}/rename`, options, { body: { title } });
}

export async function remove(threadId: string, options: ClientOptions = {}): Promise<void> {
  await call("DELETE", pathOf(threadId), options);
}
