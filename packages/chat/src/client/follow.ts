import type { AbstractChat, ChatStatus, UIMessage } from "ai";
import type { ChatMessage } from "../ai-sdk/messages.js";
import { loader } from "./load.js";
import type { ClientOptions } from "./request.js";
import { Transport } from "./transport.js";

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
 * Keeps a `Chat`, or what Vue's `useChat` returns, in step with its thread, until the returned function is called.
 * Whenever the chat is not streaming, this loads the thread and joins a turn that is running. That covers a reload, a broken
 * stream, an answer from a back office, another tab, and a turn that an unread message has begun.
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
  const { transport } = Object(chat);
  const tellTransport = (messages?: ChatMessage[]) =>
    transport instanceof Transport && transport.shows(threadId, messages);
  // A transport may outlive its chat. What an earlier chat has shown would look as if this one had cut it.
  if (!shown().length) tellTransport();

  async function catchUp() {
    const before = shown();
    const { status, messages } = await loadThread();
    // If the user has acted meanwhile, what was loaded is out of date.
    if (!isIdle() || shown() !== before) return;
    for (const message of unsentIn(before, messages)) onUnsent?.(message, unref(chat.error));
    if (JSON.stringify(messages) !== JSON.stringify(before)) {
      if (isRef(chat.messages)) chat.messages.value = structuredClone(messages);
      else chat.messages = structuredClone(messages);
    }
    tellTransport(messages);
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

const textsOf = (message: ChatMessage | undefined) =>
  message?.parts.flatMap((part) => (part.type === "text" ? part.text : [])) ?? [];

/** The user's messages that the page shows with no reply, and that the thread does not have. */
function unsentIn(shown: ChatMessage[], loaded: ChatMessage[]): ChatMessage[] {
  const byId = new Map(loaded.map((message) => [message.id, message]));
  return shown.filter((message, index) => {
    if (message.role !== "user" || shown[index + 1]?.role === "assistant") return false;
    // An edit keeps its message's id, and a later message may have brought this one along. So the text decides.
    const stored = byId.get(shown.find(({ id }, at) => at >= index && byId.has(id))?.id ?? "");
    const texts = textsOf(message);
    return (
      stored?.role !== "user" ||
      !texts.every((text) => textsOf(stored).includes(text)) ||
      (!texts.length && stored.id !== message.id)
    );
  });
}
