import { checkOptions, checkValue, is } from "../checks/options.js";
import type { RunState, RunUsage } from "../define/context.js";
import type { Message } from "../messages/message.js";
import type { FinishReason } from "../messages/provider.js";
import type { ExecutionEvent } from "../observe/event.js";
import { isSignal } from "../onion/attempt.js";
import type { RunPart } from "../output/part.js";
import type { PartsOptions } from "../output/part-log.js";
import type { Subscribers, TokenListener } from "../output/subscribers.js";
import type { SendOptions } from "./inbox.js";
import { isAttachments } from "./options.js";
import type { Run } from "./run.js";

/** A run under way. Await it for the last step's output. Subscribe, or take a stream, in the same tick as `run`. */
export interface RunHandle<Output = string> extends Promise<Output> {
  readonly runId: string;
  readonly result: Promise<Output>;
  readonly signal: AbortSignal;
  readonly usage: RunUsage;
  /** What to pass to the next run of this conversation, after a failure too. */
  readonly state: RunState;
  /** Why the model ended the last answer: `"length"` for one that was cut short. */
  readonly finishReason: FinishReason | undefined;
  /** The sent messages that no agent has read. After the run, pass them to the next one. */
  readonly unread: readonly Message[];
  abort(reason?: unknown): void;
  /** Gives the running agent a message, before its next model call. `false` means too late: start a new run with it. */
  send(text: string, options?: SendOptions): boolean;
  onEvent(listener: (event: ExecutionEvent) => void): this;
  onToken(listener: TokenListener): this;
  /** It ends with the run, and throws if the run failed. */
  readonly eventStream: AsyncIterable<ExecutionEvent>;
  /** What the models say. It ends with the run, and throws if the run failed. */
  readonly textStream: AsyncIterable<string>;
  /**
   * All that a user interface shows of the run, in order. It ends with the run, and throws if the run failed or paused.
   * With `run({ stream: true })`, any number of readers can start at any time.
   */
  parts(options?: PartsOptions): AsyncIterable<RunPart>;
}

export class Handle<Output> implements RunHandle<Output> {
  readonly runId: string;
  readonly result: Promise<Output>;
  readonly #run: Run;

  constructor(run: Run) {
    this.runId = run.context.runId;
    this.result = run.result as Promise<Output>;
    this.#run = run;
  }

  get [Symbol.toStringTag]() {
    return "RunHandle";
  }
  get signal() {
    return this.#run.context.signal;
  }
  get usage() {
    return this.#run.context.usage();
  }
  get state() {
    return this.#run.conversation.state;
  }
  get finishReason() {
    return this.#run.conversation.finishReason;
  }
  get unread() {
    return this.#run.inbox.waiting.slice();
  }
  get abort() {
    return (reason?: unknown) => this.#run.cancel(reason);
  }
  get eventStream() {
    return this.#run.subscribers?.events ?? this.#subscribe("eventStream").eventStream();
  }
  get textStream() {
    return this.#run.subscribers?.text ?? this.#subscribe("textStream").textStream();
  }

  send(text: string, options: SendOptions = {}): boolean {
    checkOptions("send()", options, { attachments: isAttachments, id: is.text });
    checkValue("send()", text, "text", options.attachments?.length ? is.string : is.text);
    if (this.#run.takesMessages) this.#run.inbox.add(text, options);
    return this.#run.takesMessages;
  }

  parts(options: PartsOptions = {}): AsyncIterable<RunPart> {
    checkOptions("parts()", options, { after: is.count, signal: isSignal });
    const { log } = this.#run.subscribers ?? {};
    return (log?.isKept ? log : this.#subscribe("parts()", "Pass stream: true to run().").partLog()).read(options);
  }

  onEvent(listener: (event: ExecutionEvent) => void): this {
    checkValue("onEvent()", listener, "listener", is.function);
    this.#subscribe("onEvent()").observers.push({ name: "onEvent", onEvent: (event) => listener(event) });
    return this;
  }

  onToken(listener: TokenListener): this {
    checkValue("onToken()", listener, "listener", is.function);
    this.#subscribe("onToken()").tokenListeners.push(listener);
    return this;
  }

  // biome-ignore lint/suspicious/noThenProperty: a handle is meant to be awaited
  then<A = Output, B = never>(
    onOutput?: ((output: Output) => A | PromiseLike<A>) | null,
    onError?: ((error: unknown) => B | PromiseLike<B>) | null,
  ): Promise<A | B> {
    return this.result.then(onOutput, onError);
  }

  catch<B = never>(onError?: ((error: unknown) => B | PromiseLike<B>) | null): Promise<Output | B> {
    return this.result.catch(onError);
  }

  finally(onEnd?: (() => void) | null): Promise<Output> {
    return this.result.finally(onEnd);
  }

  #subscribe(what: string, cure = "Use it in the same tick as run(), before any await."): Subscribers {
    if (this.#run.started) throw new Error(`${what} came too late: the run has started. ${cure}`);
    return this.#run.subscribe();
  }
}
