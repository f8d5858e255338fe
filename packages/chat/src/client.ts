// For the browser: what the AI SDK's `useChat` lacks for talking to `chatHandler`.
import {
  type AbstractChat,
  type ChatStatus,
  DefaultChatTransport,
  isToolUIPart,
  type UIMessage,
  type UIMessageChunk,
} from "ai";
import { onServer } from "./ag-ui/on-server.js";
import type { ChatMessage, Status, TurnMetadata } from "./ai-sdk/messages.js";

export type { ChatMessage, Status, TurnMetadata };

/** A function is called for each request, as for a token that expires. */
type Resolvable<Value> = Value | (() => Value | PromiseLike<Value>);

export interface ClientOptions {
  /** The handler's `basePath`, or its URL. "/api/chat" by default. */
  api?: string | undefined;
  headers?: Resolvable<Record<string, string> | Headers> | undefined;
  credentials?: Resolvable<"omit" | "same-origin" | "include"> | undefined;
  /** Extra fields for each POST, which `authorize` gets. */
  body?: Resolvable<object> | undefined;
  fetch?: typeof fetch | undefined;
}

export interface TransportOptions extends ClientOptions {
  /** The page edits a message by cutting its list and sending a new one, as assistant-ui does. The thread is then cut too. */
  cutOnEdit?: boolean | undefined;
}

export interface LoadedThread<Message extends UIMessage = ChatMessage> {
  id: string;
  title?: string;
  /** The status of its first turn that has not ended, or else of its last. It is "new" if it has none. */
  status: Status | "new";
  messages: Message[];
}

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

/** The last user's message that this page has had of each recent thread. It tells a page that has cut from one that is behind. */
const seen = new Map<string, string | undefined>();
const MAX_SEEN = 100;

function see(threadId: string, messages: UIMessage[]): void {
  seen.delete(threadId);
  seen.set(threadId, messages.findLast(({ role }) => role === "user")?.id);
  if (seen.size > MAX_SEEN) seen.delete(seen.keys().next().value as string);
}

const located = <Part extends { type: string }>(part: Part, api: string | undefined): Part =>
  part.type === "file" ? { ...part, url: onServer(Object(part).url, api) } : part;

class Transport<Message extends UIMessage> extends DefaultChatTransport<Message> {
  protected override processResponseStream(stream: ReadableStream<Uint8Array>): ReadableStream<UIMessageChunk> {
    return super
      .processResponseStream(stream)
      .pipeThrough(new TransformStream({ transform: (chunk, out) => out.enqueue(located(chunk, this.api)) }));
  }
}

/** For `useChat({ transport })`. It posts only the last message, since the server has the history. */
export function transport<Message extends UIMessage = ChatMessage>({
  cutOnEdit,
  ...options
}: TransportOptions = {}): DefaultChatTransport<Message> {
  return new Transport({
    ...options,
    prepareSendMessagesRequest({ id, messages, trigger, messageId, body }) {
      const message =
        trigger === "regenerate-message"
          ? messages.findLast(({ role }) => role === "user")
          : (messages.find((other) => other.id === messageId) ?? messages.at(-1));
      // The ids from the last exchange on are enough for the server to see whether the page is in step with the thread.
      const earlier = messages.slice(0, messages.indexOf(message as Message));
      const lastExchange = Math.max(earlier.findLastIndex(({ role }) => role === "assistant") - 1, 0);
      const before = earlier.slice(lastExchange).map(({ id, role }) => ({ id, role }));
      const thena = { before, seenId: seen.get(id), mayCut: cutOnEdit };
      see(id, messages);
      return { body: { ...body, id, messages: [message], trigger, messageId, thena } };
    },
  });
}

export async function load<Message extends UIMessage = ChatMessage>(
  threadId: string,
  options: ClientOptions = {},
): Promise<LoadedThread<Message>> {
  const thread = await loader(threadId, options)();
  see(threadId, thread.messages);
  return thread as LoadedThread<UIMessage> as LoadedThread<Message>;
}

/** Returns a function that loads a thread. Each load after the first gets only what has changed. */
function loader(threadId: string, options: ClientOptions): () => Promise<LoadedThread> {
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

export interface FollowOptions extends ClientOptions {
  /** How often to load a thread whose turn is running or paused. 1 second by default. Others wait five times as long. */
  everyMs?: number | undefined;
  /** Called after each load, with its error if it failed. A failed load is tried again. */
  onLoad?(error?: Error): void;
  /** Gets each user's message that the server did not take, as it is removed from the chat. */
  onUnsent?(message: ChatMessage, error: Error | undefined): void;
}

/** Vue's `useChat` gives its values as refs. */
type MaybeRef<Value> = Value | { value: Value };

interface FollowedChat extends Pick<AbstractChat<UIMessage>, "resumeStream" | "clearError"> {
  id: MaybeRef<string>;
  status: MaybeRef<ChatStatus>;
  error: MaybeRef<Error | undefined>;
  messages: MaybeRef<UIMessage[]>;
}

const isRef = <Value>(field: MaybeRef<Value>): field is { value: Value } =>
  "value" in Object(field) && !(field instanceof Error);
const unref = <Value>(field: MaybeRef<Value>) => (isRef(field) ? field.value : field);

/**
 * Keeps a `Chat`, or what Vue's `useChat` returns, in step with its thread, until the returned function is called. Whenever the chat is not streaming,
 * this loads the thread and joins a turn that is running. That covers a reload, a broken stream, an answer from a back
 * office, another tab, and a turn that an unread message has begun.
 *
 * @example
 * useEffect(() => follow(chat), [chat]);
 */
export function follow(chat: FollowedChat, { everyMs = 1000, onLoad, onUnsent, ...options }: FollowOptions = {}) {
  let isFollowing = true;
  let timer: ReturnType<typeof setTimeout>;
  /** The chat's messages as of the last load, if that found no turn running or paused. */
  let settled: ChatMessage[] | undefined;
  let ticks = 0;
  const threadId = unref(chat.id);
  const loadThread = loader(threadId, options);
  const shown = () => unref(chat.messages) as ChatMessage[];
  const isIdle = () => isFollowing && unref(chat.id) === threadId && ["ready", "error"].includes(unref(chat.status));

  async function catchUp() {
    const before = shown();
    const { status, messages } = await loadThread();
    // If the user has acted meanwhile, what was loaded is out of date.
    if (!isIdle() || shown() !== before) return;
    for (const message of unansweredIn(before)) if (!isAmong(messages, message)) onUnsent?.(message, unref(chat.error));
    if (JSON.stringify(messages) !== JSON.stringify(before)) {
      if (isRef(chat.messages)) chat.messages.value = structuredClone(messages);
      else chat.messages = structuredClone(messages);
    }
    see(threadId, messages);
    chat.clearError();
    settled = ["running", "paused", "stuck"].includes(status) ? undefined : shown();
    onLoad?.();
    // A client can continue only its last message. An earlier turn that runs is followed by loading it again.
    if (messages.at(-1)?.metadata?.status === "running") await chat.resumeStream();
  }

  async function tick() {
    const isDue = shown() !== settled || ++ticks % 5 === 0;
    if (isDue && isIdle()) {
      await catchUp().catch((error) => {
        settled = undefined;
        if (isFollowing) onLoad?.(error);
      });
    }
    if (isFollowing) timer = setTimeout(tick, everyMs);
  }

  void tick();
  return () => {
    isFollowing = false;
    clearTimeout(timer);
  };
}

const textOf = ({ parts }: ChatMessage) => parts.map((part) => (part.type === "text" ? part.text : "")).join("");

const unansweredIn = (messages: ChatMessage[]) =>
  messages.filter(({ role }, index) => role === "user" && messages[index + 1]?.role !== "assistant");

/** An edit keeps its message's id, so the text is compared too. */
const isAmong = (messages: ChatMessage[], message: ChatMessage) =>
  messages.some((other) => other.id === message.id && textOf(other) === textOf(message));

const pathOf = (threadId: string) => `/${encodeURIComponent(threadId)}`;

async function call(
  method: string,
  path: string,
  options: ClientOptions,
  { body, tolerated }: { body?: object; tolerated?: number } = {},
) {
  const { api = "/api/chat", fetch = globalThis.fetch } = options;
  const resolve = async <Value>(given: Resolvable<Value>) =>
    typeof given === "function" ? (given as () => Value)() : given;
  const headers = new Headers(await resolve(options.headers));
  if (body) headers.set("content-type", "application/json");
  const response = await fetch(`${api.replace(/\/$/, "")}${path}`, {
    method,
    credentials: await resolve(options.credentials),
    headers: Object.fromEntries(headers),
    body: body && JSON.stringify({ ...(await resolve(options.body)), ...body }),
  });
  if (response.ok || response.status === tolerated) return response;
  throw new Error((await response.text()) || `The chat server answered with status ${response.status}.`);
}
