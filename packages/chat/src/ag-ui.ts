// For the browser: what AG-UI's `HttpAgent` lacks for talking to `chatHandler`.
import {
  type AgentSubscriber,
  HttpAgent,
  type HttpAgentConfig,
  type Interrupt,
  type Message,
  type ResumeEntry,
  type RunAgentInput,
  type RunAgentParameters,
} from "@ag-ui/client";
import { onServer } from "./client/on-server.js";

export interface ThenaAgentConfig extends Omit<HttpAgentConfig, "url"> {
  /** "/api/chat/ag-ui" by default. */
  url?: string | undefined;
}

/** The runs that the server has taken. */
const started = new WeakSet<RunAgentInput>();

/** Notes what each run has left on the page. A clone of an agent shares its subscribers, so this holds no agent. */
const remember: AgentSubscriber = {
  onRunStartedEvent({ agent, input }) {
    started.add(input);
    (agent as ThenaAgent).failedId = undefined;
  },
  onRunFinalized({ agent, messages, input }) {
    if (!started.has(input)) return;
    (agent as ThenaAgent).seen = { threadId: input.threadId, messages: messages.map((message) => ({ ...message })) };
  },
  onRunErrorEvent({ agent, event, messages }) {
    if (event.code === "failed") (agent as ThenaAgent).failedId = lastOfUser(messages)?.id;
  },
};

/** A file is a part of a user's message, or an activity. */
const locateFiles: AgentSubscriber = {
  onEvent({ agent, event }) {
    const { url: api } = agent as ThenaAgent;
    const shown = (event.type === "MESSAGES_SNAPSHOT" ? event.messages : [event]) as Message[];
    for (const { activityType, content } of shown as { activityType?: string; content?: unknown }[]) {
      if (activityType === "file") Object(content).url = onServer(Object(content).url, api);
      for (const { source } of Array.isArray(content) ? content : []) {
        if (source?.type === "url") source.value = onServer(source.value, api);
      }
    }
  },
};

const lastOfUser = (messages: readonly Message[]) => messages.findLast(({ role }) => role === "user");

function hasReplyTo(messages: Message[], id: string | undefined): boolean {
  const at = messages.findIndex((message) => message.id === id);
  return at >= 0 && messages.slice(at).some(({ role }) => role === "assistant");
}

/** Gives the result that the page has added for an interrupt's call. With none, the entry answers nothing. */
function entryFor({ id, toolCallId, metadata }: Interrupt, messages: Message[]): ResumeEntry {
  const entry = { interruptId: id, status: "resolved" } as const;
  // A newer message of the user's withdraws the question.
  const turn = messages.slice(messages.findLastIndex(({ role }) => role === "user"));
  const result = turn.find((message) => message.role === "tool" && message.toolCallId === toolCallId);
  const isAsked = turn.some(
    (message) => message.role === "assistant" && message.toolCalls?.some((call) => call.id === toolCallId),
  );
  if (result?.role !== "tool" || !isAsked || metadata?.kind !== "result") return entry;
  return { ...entry, payload: result.error ? { error: result.error } : { output: result.content } };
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
    this.subscribe(locateFiles);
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

  /** `HttpAgent` refuses a run that leaves out an interrupt, as CopilotKit's do after a frontend tool or a new message. */
  protected override prepareRunAgentInput(parameters?: RunAgentParameters): RunAgentInput {
    const { pendingInterrupts } = this;
    if (!pendingInterrupts.length) return super.prepareRunAgentInput(parameters);
    // CopilotKit stores an approval as the call's result, which would hide the real one.
    const approvals = pendingInterrupts.filter(({ metadata }) => metadata?.kind === "approval");
    this.messages = this.messages.filter(
      (message) => message.role !== "tool" || !approvals.some(({ toolCallId }) => toolCallId === message.toolCallId),
    );
    const given = parameters?.resume ?? [];
    const leftOut = pendingInterrupts.filter(({ id }) => !given.some(({ interruptId }) => interruptId === id));
    const resume = [...given, ...leftOut.map((interrupt) => entryFor(interrupt, this.messages))];
    return super.prepareRunAgentInput({ ...parameters, resume });
  }

  protected override connect(input: RunAgentInput): ReturnType<HttpAgent["run"]> {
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
    const ids = new Set(input.messages.map((message) => message.id));
    const dropped = seen
      .filter((message) => message.role === "user" && !ids.has(message.id))
      .map((message) => message.id);
    const isInStep = this.seen?.threadId === input.threadId;
    const thena = {
      dropped: isInStep ? dropped : undefined,
      showsThread: true,
      mayCut: true,
      isRegenerated: Boolean(isRegenerated),
    };
    const init = super.requestInit(input);
    return { ...init, body: JSON.stringify({ ...JSON.parse(init.body as string), thena }) };
  }

  override clone(): ThenaAgent {
    return Object.assign(super.clone() as ThenaAgent, { seen: this.seen, failedId: this.failedId });
  }
}
