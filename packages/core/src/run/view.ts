import type { RunState } from "../define/context.js";
import type { Message } from "../model/message.js";

const quotes = new WeakMap<Message, Message>();

/** Another agent's answer, as this one hears it. Made once, so that it keeps its identity. */
function quote(answer: Message): Message {
  const { agent, content } = answer;
  const known = quotes.get(answer) ?? Object.freeze({ role: "user", content: `[${agent}] ${content}`, agent });
  quotes.set(answer, known);
  return known;
}

const system = (content: string): Message[] => (content ? [Object.freeze({ role: "system", content })] : []);

/** The shared history as one agent sees it. It reads each message once, however many requests it makes. */
export class View {
  readonly #messages: Message[];
  /** Where the memory goes: after the prompt, if there is one. */
  readonly #memoryAt: number;
  #memory = "";
  #read = 0;
  #inOwnExchange = true;

  constructor(
    private readonly agent: string,
    prompt: string,
    private readonly state: RunState,
  ) {
    this.#messages = system(prompt);
    this.#memoryAt = this.#messages.length;
  }

  /** The messages of the next request, in an array of their own. */
  request(): Message[] {
    const { history, memory } = this.state;
    while (this.#read < history.length) this.#hear(history[this.#read++] as Message);
    this.#handOver();
    const text = memory.join("\n");
    if (text !== this.#memory) this.#messages.splice(this.#memoryAt, this.#memory ? 1 : 0, ...system(text));
    this.#memory = text;
    return this.#messages.slice();
  }

  /** A word between this agent and the runtime, which the history does not keep. */
  aside(reply: Message, content: string): void {
    this.#messages.push(reply);
    this.#say(content);
  }

  #hear(message: Message): void {
    if (message.role === "assistant") {
      this.#inOwnExchange = (message.agent ?? this.agent) === this.agent;
      if (this.#inOwnExchange) {
        if (this.#messages.length > this.#memoryAt + (this.#memory ? 1 : 0)) this.#handOver();
        this.#messages.push(message);
      } else if (!message.toolCalls?.length) this.#messages.push(quote(message));
    } else if (message.role !== "tool" || this.#inOwnExchange) this.#messages.push(message);
  }

  /** Makes it the agent's turn: after its own message, a model would take the request for a prefill, or refuse it. */
  #handOver(): void {
    const role = this.#messages.at(-1)?.role;
    if (role !== "user" && role !== "tool") this.#say("Go on.");
  }

  #say(content: string): void {
    this.#messages.push(Object.freeze({ role: "user", content, agent: this.agent }));
  }
}
