// For the browser: what AG-UI's `HttpAgent` lacks for talking to `chatHandler`.
import { type AgentSubscriber, HttpAgent, type HttpAgentConfig, type Message, type RunAgentInput } from "@ag-ui/client";

export interface ThenaAgentConfig extends Omit<HttpAgentConfig, "url"> {
  /** "/api/chat/ag-ui" by default. */
  url?: string | undefined;
}

/** Notes what each run has left on the page. A clone of an agent shares its subscribers, so this holds no agent. */
const remember: AgentSubscriber = {
  onRunFinalized({ agent, messages, input }) {
    (agent as ThenaAgent).seen = { threadId: input.threadId, messages: messages.map((message) => ({ ...message })) };
  },
  onRunErrorEvent({ agent, event, messages }) {
    if (event.code === "failed") (agent as ThenaAgent).failedId = lastOfUser(messages)?.id;
  },
};

const lastOfUser = (messages: readonly Message[]) => messages.findLast(({ role }) => role === "user");

function hasReplyTo(messages: Message[], id: string | undefined): boolean {
  const at = messages.findIndex((message) => message.id === id);
  return at >= 0 && messages.slice(at).some(({ role }) => role === "assistant");
}

/**
 * An `HttpAgent` whose `abortRun()` stops the turn, and whose `connectAgent()` loads the thread. Cutting its messages and
 * running it again is an edit or a regeneration.
 *
 * @example
 * const agent = new ThenaAgent({ threadId });
 */
export class ThenaAgent extends HttpAgent {
  // `clone()` calls no constructor, so these cannot be private fields.
  /** @internal */
  seen?: { threadId: string; messages: Message[] } | undefined;
  /** @internal */
  failedId?: string | undefined;

  constructor(config: ThenaAgentConfig = {}) {
    super({ ...config, url: config.url ?? "/api/chat/ag-ui" });
    this.subscribe(remember);
  }

  /** Ends the turn on the server, and then the stream with it. If the server cannot be told, it drops the connection. */
  override abortRun(): void {
    const url = this.url.replace(/ag-ui\/?(?=\?|$)/, `${encodeURIComponent(this.threadId)}/stop`);
    const { abortController } = this;
    this.pendingInterrupts = [];
    this.fetch(url, {
      method: "POST",
      headers: { ...this.headers, "content-type": "application/json" },
      body: "{}",
    }).then(
      ({ ok }) => ok || abortController.abort(),
      () => abortController.abort(),
    );
  }

  protected override connect(input: RunAgentInput) {
    this.abortController = new AbortController();
    return this.run({ ...input, messages: [] });
  }

  protected override requestInit(input: RunAgentInput): RequestInit {
    const seen = this.seen?.threadId === input.threadId ? this.seen.messages : [];
    const { id, content } = lastOfUser(input.messages) ?? {};
    const isEdited = JSON.stringify(seen.find((message) => message.id === id)?.content) !== JSON.stringify(content);
    // A message that is posted again is a repeat, unless the page has had its reply and has dropped it.
    const isRegenerated =
      id && !isEdited && !hasReplyTo(input.messages, id) && (hasReplyTo(seen, id) || this.failedId === id);
    this.failedId = undefined;
    const thena = { seenId: lastOfUser(seen)?.id, mayCut: true, isRegenerated: Boolean(isRegenerated) };
    const init = super.requestInit(input);
    return { ...init, body: JSON.stringify({ ...JSON.parse(init.body as string), thena }) };
  }

  override clone(): ThenaAgent {
    return Object.assign(super.clone() as ThenaAgent, { seen: this.seen, failedId: this.failedId });
  }
}
