import type { ThenaPlugin } from "../app/plugin.js";
import { frozenCopy } from "../checks/json.js";
import { checkValue, is } from "../checks/options.js";
import type { Awaitable, RunContext, Untyped } from "../define/context.js";
import type { Attachment, Message } from "../messages/message.js";
import { isAttachments } from "./options.js";

export interface SendOptions {
  attachments?: Attachment[] | undefined;
  /** A message is dropped if this run already has one with its `id`. So it is safe to send it again to a resume. */
  id?: string | undefined;
}

/** A place in a run at which sent messages can enter the history. */
export interface DeliveryInvocation<Data = Untyped> {
  /** The path of the model call that would read the messages. */
  readonly path: string;
  readonly agent: { readonly name: string };
  readonly run: RunContext<Data>;
  readonly signal: AbortSignal;
  /** The messages that `next()` has taken from the inbox, before any plugin changed or dropped them. */
  readonly taken: readonly Message[];
}

/** `next()` takes the waiting messages. Without it they go on waiting. What the middleware returns is delivered. */
export type DeliveryMiddleware<Data = Untyped> = (
  inv: DeliveryInvocation<Data>,
  next: () => Promise<Message[]>,
) => Awaitable<Message[]>;

const isUserMessages = is.list(
  is.thatHas("a message ({ role, content })", {
    role: is.required(is.oneOf("user")),
    content: is.required(is.string),
    attachments: isAttachments,
  }),
);

interface Delivery {
  /** What `next()` took from the inbox. */
  taken: Message[];
  /** What the plugins made of that. */
  messages: Message[];
}

/** The messages of `handle.send()` that no agent has read yet. */
export class Inbox {
  waiting: Message[] = [];
  /** The ids of the messages that are waiting or were delivered. */
  #ids: Set<string> | undefined;

  constructor(private readonly app: { deliverers: readonly ThenaPlugin[] }) {}

  /** A plugin may have messages of its own, such as those that a journal replays. */
  get mayDeliver(): boolean {
    return this.waiting.length > 0 || this.app.deliverers.length > 0;
  }

  add(content: string, { attachments, id }: SendOptions): void {
    if (id !== undefined && this.#ids?.has(id)) return;
    const message: Message = { role: "user", content, sent: true };
    if (attachments?.length) message.attachments = attachments;
    if (id !== undefined) message.id = id;
    this.#remember(message);
    this.waiting.push(frozenCopy(message));
  }

  /** Asks the plugins what to deliver. Messages stay in the inbox until `remove`, so that a failure here loses none. */
  async collect(place: Omit<DeliveryInvocation, "taken">): Promise<Delivery> {
    const inv = { taken: [] as Message[], ...place };
    const enter = async (index: number): Promise<Message[]> => {
      const plugin = this.app.deliverers[index];
      if (!plugin) {
        inv.taken = this.waiting.slice();
        return inv.taken.slice();
      }
      const given = await plugin.deliverSent?.(inv, () => enter(index + 1));
      checkValue(`Plugin "${plugin.name}"`, given, "deliverSent()", isUserMessages);
      return given as Message[];
    };
    const messages = await enter(0);
    return {
      taken: inv.taken,
      messages: messages.map((message) => (Object.isFrozen(message) ? message : frozenCopy(message))),
    };
  }

  remove({ taken, messages }: Delivery): void {
    const deliveredIds = new Set(messages.flatMap(({ id }) => id ?? []));
    for (const message of messages) this.#remember(message);
    // Messages leave from the front only, so those that were taken are the first ones.
    this.waiting = this.waiting.slice(taken.length).filter(({ id }) => id === undefined || !deliveredIds.has(id));
  }

  #remember({ id }: Message): void {
    if (id === undefined) return;
    this.#ids ??= new Set();
    this.#ids.add(id);
  }
}
