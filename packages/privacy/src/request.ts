import type { ChatInvocation, Message, ToolContext } from "@thenajs/core";
import { rewriteMessage } from "./rewrite.js";
import type { Vault } from "./vault.js";
import { finishWithPauses, type Work } from "./work.js";

/** Masks the requests of one run. Each message is masked once, so it reads the same in every request. */
export class RequestMasker {
  readonly #copies = new WeakMap<Message, Message>();
  readonly #reasoningAsWritten = new Map<string, string>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly vault: Vault) {}

  mask = (inv: ChatInvocation) => this.#inTurn(this.#maskRequest(inv), inv.signal);

  /** Masks the messages that inner layers have added or changed. */
  maskAdded = ({ messages, signal }: ChatInvocation) =>
    messages.every((message) => this.#copies.get(message) === message)
      ? messages
      : this.#inTurn(this.#maskAll(messages), signal);

  /** A resume may come to a script before any request, so the history is read here too. */
  maskScript = (code: string, ctx: ToolContext) => this.#inTurn(this.#maskScript(code, ctx), ctx.signal);

  maskResult = (text: string, signal: AbortSignal) =>
    this.#inTurn(this.vault.mask(text, { isWhole: true, isFromModel: false }), signal);

  /** Only reasoning of this run goes back as it was written. Older reasoning may hold values that the vault lacks. */
  keepReasoning(restored: string, written: string): void {
    this.#reasoningAsWritten.set(restored, written).set(written, written);
  }

  /** Sub-agents share the vault. A request waits for the one before, so that it never meets a text that is half read. */
  #inTurn<T>(work: Work<T>, signal: AbortSignal): Promise<T> {
    const result = this.#queue.then(() => finishWithPauses(work, signal));
    this.#queue = result.catch(() => {});
    return result;
  }

  *#maskRequest({ messages, run, ctx }: ChatInvocation): Work<Message[]> {
    // Read all the history first, and not just what outer layers have left of it. It holds the whole of each value that
    // they have cut, and every value that a placeholder may bring back after a resume.
    for (const message of messages) if (message.role === "system") yield* this.#mask(message, true);
    yield* this.#readHistories(run.state.history, ctx.state.history);
    return yield* this.#maskAll(messages);
  }

  *#maskScript(code: string, { run, state }: ToolContext): Work<string> {
    for (const fact of state.memory) yield* this.vault.mask(fact, { isWhole: true, isFromModel: false });
    yield* this.#readHistories(run.state.history, state.history as Message[]);
    return yield* this.vault.mask(code, { isWhole: true, isFromModel: true });
  }

  *#readHistories(topLevel: Message[], own: Message[]): Work<void> {
    for (const message of topLevel) if (!this.#copies.has(message)) yield* this.#mask(message, true);
    // A nested run has a history of its own. Its prompt may quote a shortened result, as a summariser's does.
    for (const message of own) if (!this.#copies.has(message)) yield* this.#mask(message, message.role !== "user");
  }

  *#maskAll(messages: Message[]): Work<Message[]> {
    const copies: Message[] = [];
    for (const message of messages) copies.push(this.#copies.get(message) ?? (yield* this.#mask(message, false)));
    return copies;
  }

  *#mask(message: Message, isWhole: boolean): Work<Message> {
    let copy = this.#copies.get(message);
    if (copy) return copy;
    // The results of pagedResults' read_result are in the history, but are slices of an earlier result.
    const origin = {
      isWhole: isWhole && message.toolName !== "read_result",
      isFromModel: message.role === "assistant",
    };
    const change = (text: string) => this.vault.mask(text, origin);
    // A signature holds only for the very text that the model wrote, so a value that the model made up must stay.
    const asWritten = this.#reasoningAsWritten;
    function* changeSigned(reasoning: string) {
      return asWritten.get(reasoning) ?? (yield* change(reasoning));
    }
    copy = yield* rewriteMessage(message, change, message.providerData ? changeSigned : change);
    // A message that is not frozen may change before the next request.
    if (Object.isFrozen(message)) this.#copies.set(message, copy);
    this.#copies.set(copy, copy);
    return copy;
  }
}
