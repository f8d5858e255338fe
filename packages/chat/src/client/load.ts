import type { UIMessage } from "ai";
import type { ChatMessage, Status } from "../ai-sdk/messages.js";
import { onServer } from "./on-server.js";
import { type ClientOptions, call, pathOf } from "./request.js";

export interface LoadedThread<Message extends UIMessage = ChatMessage> {
  id: string;
  title?: string;
  /** The status of its first turn that has not ended, or else of its last. It is "new" if it has none. */
  status: Status | "new";
  messages: Message[];
}

export const located = <Part extends { type: string }>(part: Part, api: string | undefined): Part =>
  part.type === "file" ? { ...part, url: onServer(Object(part).url, api) } : part;

/** The ids of the user's messages that `load()` last gave of each recent thread. The page may or may not show them. */
export const loadedIds = new Map<string, string[]>();
const MAX_LOADED_THREADS = 100;

export async function load<Message extends UIMessage = ChatMessage>(
  threadId: string,
  options: ClientOptions = {},
): Promise<LoadedThread<Message>> {
  const thread = await loader(threadId, options)();
  if (loadedIds.size === MAX_LOADED_THREADS) loadedIds.clear();
  loadedIds.set(
    threadId,
    thread.messages.filter(({ role }) => role === "user").map(({ id }) => id),
  );
  return thread as LoadedThread<UIMessage> as LoadedThread<Message>;
}

/** Returns a function that loads a thread. Each load after the first gets only what has changed. */
export function loader(threadId: string, options: ClientOptions): () => Promise<LoadedThread> {
  let known: (LoadedThread & { cursor?: string }) | undefined;
  return async () => {
    const query = known?.cursor ? `?${new URLSearchParams({ since: known.cursor })}` : "";
    const response = await call("GET", pathOf(threadId) + query, options, { tolerated: 404 });
    if (!response.ok) known = { id: threadId, status: "new", messages: [] };
    else if (response.status !== 204 || !known) {
      const { from = 0, ...news } = (await response.json()) as LoadedThread & { from?: number };
      for (const message of news.messages) message.parts = message.parts.map((part) => located(part, options.api));
      known = { ...news, messages: [...(known?.messages.slice(0, from) ?? []), ...news.messages] };
    }
    return known;
  };
}
