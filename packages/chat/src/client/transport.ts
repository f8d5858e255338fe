import { DefaultChatTransport, type UIMessage, type UIMessageChunk } from "ai";
import type { ChatMessage } from "../ai-sdk/messages.js";
import { loadedIds, located } from "./load.js";
import type { ClientOptions } from "./request.js";

export interface TransportOptions extends ClientOptions {
  /** The page edits a message by cutting its list and sending a new one, as assistant-ui does. Use it with `follow()`. */
  cutOnEdit?: boolean | undefined;
}

/** The user's messages that a page has shown, by id, and what became of the request for each. */
type Shown = Map<string, "taken" | "lost" | "refused">;

const isUsers = ({ role }: UIMessage) => role === "user";

export class Transport<Message extends UIMessage> extends DefaultChatTransport<Message> {
  /** By thread. It lets the server tell a page that has cut its list from one that is behind. */
  readonly #shown = new Map<string, Shown>();
  readonly #inStep = new Set<string>();

  constructor({ cutOnEdit, ...options }: TransportOptions) {
    super({
      ...options,
      prepareSendMessagesRequest: ({ id, messages, trigger, messageId, body }) => {
        const shown = this.#shown.get(id);
        const message = postedOf(messages, trigger, messageId);
        // The ids from the last exchange on are enough for the server to see whether the page is in step with the thread.
        const earlier = messages.slice(0, messages.indexOf(message));
        const before = earlier.slice(Math.max(earlier.findLastIndex((one) => !isUsers(one)) - 1, 0));
        const ids = new Set(messages.map((one) => one.id));
        const isKnown = (shown?.get(message.id) ?? "taken") === "taken";
        const isRegenerated = isKnown && trigger === "regenerate-message";
        // What was only loaded never makes a cut. It only allows one that the user has asked for by naming a message.
        const loaded = ((isRegenerated || messageId === message.id) && loadedIds.get(id)) || [];
        const had = [...new Set([...(shown?.keys() ?? []), ...loaded])];
        const thena = {
          before: before.map(({ id, role }) => ({ id, role })),
          // Until the server has taken a request, the page may have been given messages that this transport never saw.
          dropped: this.#inStep.has(id) ? had.filter((one) => !ids.has(one)) : undefined,
          showsThread: cutOnEdit || Boolean(loadedIds.get(id)?.length),
          mayCut: cutOnEdit,
          isRegenerated,
        };
        const lost = before.filter((one) => shown?.get(one.id) === "lost");
        return { body: { ...body, id, messages: [...lost, message], trigger, messageId, thena } };
      },
    });
  }

  /** Notes that the page shows these messages, as the server has them. Without any, it forgets the page. */
  shows(threadId: string, messages?: UIMessage[]): void {
    this.#shown.set(threadId, new Map(messages?.filter(isUsers).map(({ id }) => [id, "taken"])));
    if (messages) this.#inStep.add(threadId);
    else this.#inStep.delete(threadId);
  }

  override async sendMessages(request: Parameters<DefaultChatTransport<Message>["sendMessages"]>[0]) {
    const { chatId, messages, trigger, messageId } = request;
    try {
      const stream = await super.sendMessages(request);
      this.shows(chatId, messages);
      return stream;
    } catch (error) {
      const { id } = postedOf(messages, trigger, messageId);
      const shown: Shown = this.#shown.get(chatId) ?? new Map();
      this.#shown.set(chatId, shown);
      // `fetch` throws a TypeError if the network fails. A message that the server has refused must not come back.
      const isNew = trigger === "submit-message" && messageId === undefined;
      if (isNew || (shown.has(id) && shown.get(id) !== "taken"))
        shown.set(id, error instanceof TypeError ? "lost" : "refused");
      throw error;
    }
  }

  protected override processResponseStream(stream: ReadableStream<Uint8Array>): ReadableStream<UIMessageChunk> {
    return super
      .processResponseStream(stream)
      .pipeThrough(new TransformStream({ transform: (chunk, out) => out.enqueue(located(chunk, this.api)) }));
  }
}

const postedOf = <Message extends UIMessage>(messages: Message[], trigger: string, messageId: string | undefined) =>
  (trigger === "regenerate-message"
    ? messages.findLast(isUsers)
    : (messages.find(({ id }) => id === messageId) ?? messages.at(-1))) as Message;

/** For `useChat({ transport })`. It posts only what is new, since the server has the history. */
export function transport<Message extends UIMessage = ChatMessage>(
  options: TransportOptions = {},
): DefaultChatTransport<Message> {
  return new Transport(options);
}
