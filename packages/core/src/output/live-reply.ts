import type { ChatRequest, ChatTurn } from "../messages/provider.js";
import type { Task } from "../task/task.js";
import { forCaller, type PartBody } from "./part.js";

/** What the caller is shown of one model call. However the reply comes, its parts add up to it. */
export class LiveReply {
  /** The outermost `inv.onToken` and `inv.onReasoning`. A nested run has neither, so that its calls can be retried. */
  readonly onToken: ((text: string) => void) | undefined;
  readonly onReasoning: ((text: string) => void) | undefined;
  /** Whether a provider was called since the last `restart` part. */
  tried = false;
  /** Kept only for observers. They seldom ask, and a string that grows would keep an object for each piece. */
  readonly #pieces: string[] | undefined;
  #hasText = false;
  #reasoning = "";

  constructor(
    { frame, span }: Task,
    private readonly send: (part: PartBody) => void,
  ) {
    if (frame.depth > 0) return;
    if (span) this.#pieces = [];
    this.onToken = this.#sendText.bind(this);
    if (frame.run.subscribers?.log) this.onReasoning = this.#sendReasoning.bind(this);
  }

  /** For observers: the text that the caller has been sent. */
  get text(): string | undefined {
    return this.#pieces?.join("");
  }

  /** Only `parts()` has a tool's input. */
  get onToolInput(): ChatRequest["onToolInput"] {
    return this.onReasoning && (({ index, name, text }) => this.send({ type: "tool-input", index, name, text }));
  }

  restart(): void {
    this.tried = false;
    this.#reasoning = "";
    this.send({ type: "restart" });
  }

  /** Sends whatever did not stream, as on a cache hit, and then the reply. */
  finish({ assistant, finishReason, usage }: ChatTurn): void {
    const { content, reasoning = "" } = assistant;
    // A layer has changed the reasoning, or has answered in place of a provider that had begun to think.
    if (!reasoning.startsWith(this.#reasoning)) this.restart();
    this.#sendReasoning(reasoning.slice(this.#reasoning.length));
    if (!this.#hasText) this.#sendText(content);
    this.send({ type: "reply", message: forCaller(assistant), finishReason, usage });
  }

  #sendText(text: string): void {
    if (!text) return;
    this.#hasText = true;
    this.#pieces?.push(text);
    this.send({ type: "text", text });
  }

  #sendReasoning(text: string): void {
    if (!text) return;
    this.#reasoning += text;
    this.send({ type: "reasoning", text });
  }
}
