import type { Message } from "../model/message.js";
import { is } from "../model/options.js";
import { type ChatTurn, isProvider, isSampling, type Provider, type Sampling, type Usage } from "../model/provider.js";
import { isSchema } from "../model/schema.js";
import type { Task } from "../task/task.js";
import { badField, Call, Invocation, isSignal, Trace } from "./call.js";
import type { ChatChanges, ChatInvocation } from "./invocation.js";

export type ChatFields = Pick<ChatInvocation, Exclude<keyof ChatChanges, "signal">>;

export class ChatTrace extends Trace {
  streamed = false;
  /** What providers threw, which is what `onError` may be offered. */
  thrown: unknown[] | undefined;
  /** For observers: the last request that reached a provider, and what all of them cost. */
  sent: { provider: Provider; messages: Message[]; tools: string[]; sampling: Sampling } | undefined;
  spent: Usage | undefined;
}

export const copySampling = (sampling: Sampling): Sampling =>
  sampling.stop ? { ...sampling, stop: sampling.stop.slice() } : { ...sampling };

class ChatInv extends Invocation<ChatTurn> implements ChatInvocation {
  messages: ChatFields["messages"];
  tools: ChatFields["tools"];
  sampling: ChatFields["sampling"];
  provider: ChatFields["provider"];
  output: ChatFields["output"];
  onToken: ChatFields["onToken"];

  constructor(call: ChatCall, fields: ChatFields) {
    super(call);
    this.messages = fields.messages;
    this.tools = fields.tools.map((spec) => ({ ...spec }));
    this.sampling = copySampling(fields.sampling);
    this.provider = fields.provider;
    this.output = fields.output;
    this.onToken = fields.onToken;
  }
}

const isArray = is.rule("an array", Array.isArray);
const CHANGEABLE = {
  messages: isArray,
  tools: isArray,
  sampling: isSampling,
  provider: isProvider,
  output: isSchema,
  signal: isSignal,
  onToken: is.function,
};

export class ChatCall extends Call<ChatInvocation, ChatTurn, ChatTrace> {
  readonly inv: ChatInvocation;
  /** The one that was called, whatever a layer has put in `inv` since. */
  provider!: Provider;

  /** `fields.messages` must be an array that nobody else holds. */
  constructor(trace: ChatTrace, fields: ChatFields, task?: Task) {
    super(trace, task);
    this.inv = new ChatInv(this, fields);
  }

  protected get changeable() {
    return CHANGEABLE;
  }

  checkFields(plugin: string): void {
    const { messages, tools, sampling, provider } = this.inv;
    if (!Array.isArray(messages)) throw badField(plugin, "messages", messages, "an array");
    if (!Array.isArray(tools)) throw badField(plugin, "tools", tools, "an array");
    if (!sampling) throw badField(plugin, "sampling", sampling, "an object");
    if (typeof provider?.chat !== "function") throw badField(plugin, "provider", provider, isProvider.expected);
  }

  protected copy(task: Task, changes: ChatChanges): this {
    const { inv } = this;
    const { messages = inv.messages, tools = inv.tools, sampling = inv.sampling, provider = inv.provider } = changes;
    const { output } = "output" in changes ? changes : inv;
    const onToken = whileLive(task, ("onToken" in changes ? changes : inv).onToken);
    const fields = { messages: messages.slice(), tools, sampling, provider, output, onToken };
    return new ChatCall(this.trace, fields, task) as this;
  }
}

/** Drops the tokens of a call or an attempt that was cut off or has ended. */
export function whileLive(task: Task, onToken: ChatFields["onToken"]): ChatFields["onToken"] {
  if (!onToken) return undefined;
  return (text) => {
    if (!task.aborted && !task.closed) onToken(text);
  };
}
