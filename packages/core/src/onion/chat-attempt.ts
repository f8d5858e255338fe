import { checkValue, is } from "../checks/options.js";
import { type ChatTurn, isProvider, isSampling, isToolChoice, type Sampling } from "../messages/provider.js";
import { isSchema } from "../messages/schema.js";
import { handled } from "../stopping/handled.js";
import type { Task } from "../task/task.js";
import { Attempt, badField, Inv, isSignal } from "./attempt.js";
import type { CallToModel } from "./call.js";
import type { ChatChanges, ChatInvocation, ProviderCall } from "./invocation.js";

type ChatFields = Pick<ChatInvocation, Exclude<keyof ChatChanges, "signal">>;
type Listener = ChatFields["onToken"];

const NO_CALLS = Object.freeze([]);
const isArray = is.rule("an array", Array.isArray);
const CHANGE_RULES = {
  messages: isArray,
  tools: isArray,
  toolChoice: isToolChoice,
  sampling: isSampling,
  provider: isProvider,
  output: isSchema,
  signal: isSignal,
  onToken: is.function,
  onReasoning: is.function,
};

export class ChatAttempt extends Attempt<CallToModel> {
  readonly inv: ChatInvocation;
  streamed = false;
  /** A layer has replaced `onToken`, so it may hold text back. A tool's input must not stream past that layer. */
  isFiltered = false;
  providerCalls: readonly ProviderCall[] = NO_CALLS;
  /** This attempt's own item of `providerCalls`. Missing until `startProviderCall()`. */
  providerCall!: ProviderCall;
  /** This attempt's own `call.response`, as several attempts may be under way at once. */
  response: CallToModel["response"];
  /** The listeners that the current layer was given. If one in `inv` differs, the layer has replaced it. */
  #givenOnToken: Listener;
  #givenOnReasoning: Listener;

  /** `fields.messages` is not copied, so nobody else may hold that array. `outer` is the attempt that started this one. */
  constructor(
    call: CallToModel,
    fields: ChatFields,
    task?: Task,
    readonly outer?: ChatAttempt,
  ) {
    super(call, task);
    this.inv = new ChatInv(this, fields);
    this.#givenOnToken = fields.onToken;
    this.#givenOnReasoning = fields.onReasoning;
    call.lastAttempt = this;
  }

  protected get changeRules() {
    return CHANGE_RULES;
  }

  protected copy(task: Task, changes: ChatChanges): this {
    const { inv } = this;
    const { messages = inv.messages, tools = inv.tools, sampling = inv.sampling, provider = inv.provider } = changes;
    // For the rest, `undefined` is a change.
    const { toolChoice } = "toolChoice" in changes ? changes : inv;
    const { output } = "output" in changes ? changes : inv;
    const { onToken } = "onToken" in changes ? changes : inv;
    const onReasoning = "onReasoning" in changes ? changes.onReasoning : this.#reasoningBeside(onToken);
    const fields = {
      messages: messages.slice(),
      tools,
      toolChoice,
      sampling,
      provider,
      output,
      onToken: this.tokensFrom(task, onToken),
      onReasoning: whileOpen(task, onReasoning),
    };
    if (this.call.live?.tried) this.call.live.restart();
    const attempt = new ChatAttempt(this.call, fields, task, this);
    attempt.isFiltered = this.isFiltered || onToken !== this.#givenOnToken;
    // To `goInto`, the new attempt's listeners must still look replaced.
    if (onToken !== this.#givenOnToken) attempt.#givenOnToken = attempt.#givenOnReasoning = undefined;
    return attempt as this;
  }

  /**
   * The `onReasoning` that goes inwards with `onToken`. A layer that holds text back may know nothing of reasoning,
   * which must not stream past that layer. So replacing only `onToken` stops the reasoning.
   */
  #reasoningBeside(onToken: Listener): Listener {
    const { onReasoning } = this.inv;
    return onToken !== this.#givenOnToken && onReasoning === this.#givenOnReasoning ? undefined : onReasoning;
  }

  override goInto<Result>(inner: (attempt: this) => Promise<Result>): Promise<Result> {
    const { onToken } = this.inv;
    const replaced = onToken !== this.#givenOnToken;
    this.isFiltered ||= replaced;
    this.inv.onReasoning = this.#givenOnReasoning = this.#reasoningBeside(onToken);
    this.#givenOnToken = onToken;
    return replaced && onToken ? this.#goIntoForText(inner, onToken) : inner(this);
  }

  /**
   * A layer that has replaced `onToken` must see the text also when it does not stream, as on a cache hit. It then gets
   * the whole text as one token, before it gets the reply. Otherwise the text would reach the caller unfiltered.
   */
  #goIntoForText<Result>(inner: (attempt: this) => Promise<Result>, onToken: NonNullable<Listener>): Promise<Result> {
    let hasText = false;
    const noteText = (text: string) => {
      if (text) hasText = true;
      onToken(text);
    };
    this.inv.onToken = this.#givenOnToken = noteText;
    const sendWhole = (turn: Result) => {
      const { content } = (turn as ChatTurn).assistant;
      if (content && !hasText) this.tokensFrom(this.task, onToken)?.(content);
      return turn;
    };
    return handled(inner(this).then(sendWhole));
  }

  checkFields(plugin: string): void {
    const { messages, tools, toolChoice, sampling, provider } = this.inv;
    if (!Array.isArray(messages)) throw badField(plugin, "messages", messages, "an array");
    if (!Array.isArray(tools)) throw badField(plugin, "tools", tools, "an array");
    if (toolChoice !== undefined) checkValue(`Plugin "${plugin}"`, toolChoice, "inv.toolChoice", isToolChoice);
    if (!sampling) throw badField(plugin, "sampling", sampling, "an object");
    if (typeof provider?.chat !== "function") throw badField(plugin, "provider", provider, isProvider.expected);
  }

  /** The `onToken` to hand inwards, to the provider or to a new attempt that runs as `task`. It sets `inv.streamed`. */
  tokensFrom(task: Task, onToken: Listener): Listener {
    if (!onToken) return undefined;
    return whileOpen(task, (text: string) => {
      if (text) this.streamed = true;
      onToken(text);
    });
  }

  startProviderCall(): void {
    this.providerCall = { provider: this.inv.provider, status: "running", error: undefined };
    this.#addProviderCall(this.providerCall);
  }

  /** Adds to `inv.providerCalls`, here and in the attempts around this one. */
  #addProviderCall(providerCall: ProviderCall): void {
    this.providerCalls = this.providerCalls.length ? [...this.providerCalls, providerCall] : [providerCall];
    if (this.outer) this.outer.#addProviderCall(providerCall);
  }
}

/** A provider that ignores its signal may go on streaming after its attempt was aborted. This drops that text. */
export function whileOpen<Piece>(task: Task, listener: ((piece: Piece) => void) | undefined): typeof listener {
  if (!listener) return undefined;
  return (piece) => {
    if (!task.aborted && !task.closed) listener(piece);
  };
}

class ChatInv extends Inv<ChatTurn> implements ChatInvocation {
  messages: ChatFields["messages"];
  tools: ChatFields["tools"];
  toolChoice: ChatFields["toolChoice"];
  sampling: ChatFields["sampling"];
  provider: ChatFields["provider"];
  output: ChatFields["output"];
  onToken: Listener;
  onReasoning: Listener;
  readonly #attempt: ChatAttempt;

  constructor(attempt: ChatAttempt, fields: ChatFields) {
    super(attempt);
    this.messages = fields.messages;
    this.tools = fields.tools.map((spec) => ({ ...spec }));
    this.toolChoice = fields.toolChoice;
    this.sampling = copySampling(fields.sampling);
    this.provider = fields.provider;
    this.output = fields.output;
    this.onToken = fields.onToken;
    this.onReasoning = fields.onReasoning;
    this.#attempt = attempt;
  }

  get streamed() {
    return this.#attempt.streamed;
  }

  get offeredTools() {
    return this.#attempt.call.offeredTools;
  }

  get providerCalls() {
    return this.#attempt.providerCalls;
  }
}

export const copySampling = (sampling: Sampling): Sampling =>
  sampling.stop ? { ...sampling, stop: sampling.stop.slice() } : { ...sampling };
