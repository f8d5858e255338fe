import type { RunningAgent } from "../agent/prepare.js";
import type { Emitted } from "../define/context.js";
import type { Message, ToolCall, ToolOutput } from "../messages/message.js";
import type { ChatTurn, Provider, Sampling, ToolSpec, Usage } from "../messages/provider.js";
import type { LayerTimer } from "../observe/layer-timer.js";
import { snapshot } from "../observe/snapshot.js";
import { LiveReply } from "../output/live-reply.js";
import type { PartBody } from "../output/part.js";
import type { Task } from "../task/task.js";
import type { ChatAttempt } from "./chat-attempt.js";

/** One model call or tool call of an agent. It has one path and one span, however many attempts plugins make of it. */
export class Call {
  /** Whether any attempt has reached the provider or the tool. */
  started = false;
  /** Whether a `beforeExecute` check has answered in place of an attempt. */
  replaced = false;
  /** Whether a plugin has answered from a stored run. */
  replayed = false;
  /** For `data.layers`: one timer for each plugin. */
  layerTimers: Map<object, LayerTimer> | undefined;
  /** The last value of each `ctx.emit()` in this call, or in a run that is nested in it. */
  emitted: Map<string, Emitted> | undefined;

  constructor(
    readonly task: Task,
    readonly agent: RunningAgent,
  ) {
    task.call = this;
  }

  /** Tells the caller. Code that ignored an abort may still be running, and what it says is dropped. */
  send(part: PartBody): void {
    const { task } = this;
    if (!task.aborted && !task.closed)
      task.frame.run.subscribers?.send(task, this.agent.plan.name, part, this.replayed);
  }
}

const isOnDemand = (spec: ToolSpec) => spec.deferred || spec.foundBy;

/** The tools that the model may see, with only the fields that an API takes. */
export const shownOf = (tools: ToolSpec[]): ToolSpec[] =>
  tools.some((spec) => isOnDemand(spec) || spec.pinned !== undefined)
    ? tools.flatMap(({ deferred, foundBy, pinned, ...spec }) => (deferred ? [] : spec))
    : tools;

/** The tools that a provider may defer, if there are any. */
export const deferredOf = (tools: ToolSpec[]): ToolSpec[] | undefined =>
  tools.some(isOnDemand) ? tools.filter(isOnDemand).map(({ pinned, ...spec }) => spec) : undefined;

export class CallToModel extends Call {
  /** There is none unless the caller listens, and a provider then need not stream. */
  readonly live = this.task.frame.run.subscribers?.wantsText
    ? new LiveReply(this.task, (part) => this.send(part))
    : undefined;
  /** For observers: the last request that reached a provider. */
  sent: { provider: Provider; messages: Message[]; tools: string[]; sampling: Sampling } | undefined;
  /** For observers: the usage of all attempts together. */
  spent: Usage | undefined;
  /** For observers: what the server said of its last reply, and how long that took to begin if it was streamed. */
  response: (Pick<ChatTurn, "responseId" | "responseModel"> & { firstChunkMs?: number }) | undefined;
  /** The reply, once it has left the onion. */
  turn: ChatTurn | undefined;
  lastAttempt: ChatAttempt | undefined;
  /** The tools that a provider was last given. A layer may put others back into `inv.tools` after `next()`. */
  toolsSent: ToolSpec[] | undefined;
  /** See `ChatTurn`. It is kept here too, since a layer may make the turn anew. */
  removedTools: string[] | undefined;
  /** Whether the reply's slips may be repaired. Those of a reply that was cut off may not. */
  mayRepair = false;

  /** The names of the tools that the layers left in the request. */
  get offeredTools(): string[] {
    return shownOf(this.toolsSent ?? this.lastAttempt?.inv.tools ?? []).map((spec) => spec.name);
  }
}

export class CallToTool extends Call {
  /** For observers: the arguments as they were when the tool started. */
  input: unknown;
  /** The task of the tool that has made this call with `ctx.callTool()`. */
  caller: Task | undefined;
  /** Whether the validated tool is `final`. */
  isFinal = false;
  /** Whether a plugin has said that the tool had started in a stored run, and runs now only to replay that. */
  reentered = false;
  /** Whether core has ended the call without sending it through the onion. */
  skipped = false;
  /** The result, once it has left the onion. */
  output: ToolOutput | undefined;
  /** The result before the `afterTool` hook, which can drop a denial's `isError`. Missing if the agent has no hooks. */
  outputBeforeHook: ToolOutput | undefined;

  constructor(
    task: Task,
    agent: RunningAgent,
    /** What the model asked for. */
    readonly toolCall: ToolCall,
  ) {
    super(task, agent);
    if (!task.frame.run.subscribers?.log) return;
    task.onProgress = this.#sendProgress.bind(this);
  }

  #sendProgress(value: unknown): void {
    this.send({ type: "tool-progress", toolCallId: this.toolCall.id, value: snapshot(value) });
  }

  finish(output: ToolOutput): void {
    this.output = output;
    if (!this.task.frame.run.subscribers?.log) return;
    const { id: toolCallId, name } = this.toolCall;
    const { content, isError, isJson, data, attachments } = output;
    const flags = { isError: isError === true, denied: (this.outputBeforeHook ?? output).denied === true };
    this.send({
      type: "tool-result",
      toolCallId,
      name,
      content,
      ...flags,
      ...(isJson && { isJson }),
      data,
      attachments,
    });
  }
}
