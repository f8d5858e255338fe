import type { Awaitable, Context, Emitted, Maybe, RunContext, Untyped } from "../define/context.js";
import type { Tool } from "../define/tool.js";
import type { Message, ToolOutput } from "../messages/message.js";
import type { ChatTurn, Provider, Sampling, ToolChoice, ToolSpec } from "../messages/provider.js";
import type { Schema } from "../messages/schema.js";

interface Invocation<Data> {
  /** The id of this call's events: opaque, and unique across runs. */
  readonly id: string;
  /** This call's place in the run, whatever the timing or the attempt. With `runId` it is an idempotency key. */
  readonly path: string;
  /** `depth` is how many nested runs deep the agent is: 0 at the top level, and 1 for a sub-agent of that. */
  readonly agent: { readonly name: string; readonly depth: number };
  readonly ctx: Context<Data>;
  readonly run: RunContext<Data>;
  /**
   * Aborts when this call is no longer wanted. The provider or tool is then no longer awaited, and `next()` rejects with
   * the reason. A signal that a layer sets here, or gives to `attempt`, is added to the run's: either one aborts the call.
   */
  signal: AbortSignal;
  /** Whether a `beforeExecute` check has answered in place of this call, or of an attempt of it. */
  readonly replaced: boolean;
  /** What `ctx.addMessage()` has added during this call so far. A plugin that replays calls must add it again. */
  readonly addedMessages: readonly string[];
  /** The same for `ctx.emit()`, nested runs included. */
  readonly emitted: readonly Emitted[];
  /** Says that this layer answers from a stored run. The call's parts then have `replayed: true`. */
  markReplayed(): void;
  /** Writes onto this call's node. It does nothing while nobody observes. */
  meta(values: Record<string, unknown>): void;
}

/** One request to a provider. It tells a provider's failure from an error that an inner layer threw. */
export interface ProviderCall {
  provider: Provider;
  status: "running" | "answered" | "threw";
  /** What the provider threw. */
  error: unknown;
}

export type ChatChanges = Partial<
  Pick<
    ChatInvocation,
    "messages" | "tools" | "toolChoice" | "sampling" | "provider" | "output" | "signal" | "onToken" | "onReasoning"
  >
>;

export interface ChatInvocation<Data = Untyped> extends Invocation<Data> {
  messages: Message[];
  tools: ToolSpec[];
  toolChoice?: ToolChoice | undefined;
  sampling: Sampling;
  provider: Provider;
  output: Schema | undefined;
  onToken: ((text: string) => void) | undefined;
  /** A layer that replaces or removes `onToken` stops this too, unless it also sets a function of its own here. */
  onReasoning?: ((text: string) => void) | undefined;
  /** Whether the provider, or an attempt made from this invocation, has streamed text. Repeating it would show the text twice. */
  readonly streamed: boolean;
  /** Each time that this invocation, or an attempt made from it, reached a provider. A cache hit adds none. */
  readonly providerCalls: readonly ProviderCall[];
  /** The names of the tools in the call's latest attempt. After `next()`, they are those that the model was shown. */
  readonly offeredTools: readonly string[];
  /** Runs the inner layers and the provider on a copy of this invocation. It may be called again. */
  attempt(next: () => Promise<ChatTurn>, changes?: ChatChanges): Promise<ChatTurn>;
  /** `check` runs once each attempt is counted, the innermost layer's first. A turn that it returns replaces the call. */
  beforeExecute(check: (final: ChatInvocation<Data>) => Maybe<ChatTurn>): void;
}

export type ToolChanges = Partial<Pick<ToolInvocation, "args" | "tool" | "signal">>;

export interface ToolInvocation<Data = Untyped> extends Invocation<Data> {
  /** The name that the model called. What will run is `tool`. */
  readonly name: string;
  readonly toolCallId: string;
  args: Record<string, Untyped>;
  tool: Tool;
  /**
   * Whether this attempt goes back into a tool that a stored run had started. The replay waits for it, so a layer that
   * queues calls must let it through.
   */
  readonly reentered: boolean;
  /** False if the agent has an `afterTool` hook, which may change the result before anyone sees it. */
  readonly isResultFinal: boolean;
  /** Sets `reentered`, until the tool starts. */
  markReentered(): void;
  /** The tool's `ctx.callTool()`, for a layer that answers in its place and replays its calls. Missing outside a run. */
  callTool?(name: string, args?: object): Promise<ToolOutput>;
  /** Runs the inner layers and the tool on a copy of this invocation. It may be called again. */
  attempt(next: () => Promise<ToolOutput>, changes?: ToolChanges): Promise<ToolOutput>;
  /** `check` runs once each attempt is counted, the innermost layer's first. A result that it returns replaces the call. */
  beforeExecute(check: (final: ToolInvocation<Data>) => Maybe<ToolOutput | string>): void;
}

export type ChatMiddleware<Data = Untyped> = (
  inv: ChatInvocation<Data>,
  next: () => Promise<ChatTurn>,
) => Awaitable<ChatTurn>;

export type ToolMiddleware<Data = Untyped> = (
  inv: ToolInvocation<Data>,
  next: () => Promise<ToolOutput>,
) => Awaitable<ToolOutput | string>;

/** The least that a unit test gives a tool middleware. */
export interface MinimalToolInvocation {
  name: string;
  args: Record<string, Untyped>;
  run: unknown;
  ctx: unknown;
  meta(values: Record<string, unknown>): void;
}

/** A tool middleware that also works on a `MinimalToolInvocation`, with a `next` that gives a string. */
export type PlainToolMiddleware<Data = Untyped> = (
  inv: ToolInvocation<Data> | MinimalToolInvocation,
  next: () => Promise<ToolOutput | string>,
) => Promise<ToolOutput | string>;
