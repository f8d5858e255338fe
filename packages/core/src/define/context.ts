import { is } from "../checks/options.js";
import type { Attachment, Message, ToolOutput } from "../messages/message.js";
import type { FinishReason } from "../messages/provider.js";
import type { Definition } from "./definition.js";

/** The default of `run.data`, `ctx.shared` and a middleware's `args`: untyped until the app says what they are. */
// biome-ignore lint/suspicious/noExplicitAny: a plugin that names no types must still compile
export type Untyped = any;

export type Awaitable<T> = T | Promise<T>;

// biome-ignore lint/suspicious/noConfusingVoidType: a function with no return statement must fit
export type Maybe<T> = Awaitable<T | undefined | void>;

/** What one run of a conversation hands to the next. Plain JSON. */
export interface RunState {
  history: Message[];
  /** Reaches the model as a second leading system message. A provider may send an appended fact later in the request. */
  memory: string[];
  /** What plugins keep for the length of the conversation, each under its name. It never reaches a model. */
  notes: Record<string, unknown>;
}

export interface Budget {
  maxChatCalls?: number;
  maxToolCalls?: number;
  maxTokens?: number;
  maxCostUsd?: number;
  maxDurationMs?: number;
}

export const isBudget = is.shape({
  maxChatCalls: is.count,
  maxToolCalls: is.count,
  maxTokens: is.count,
  maxCostUsd: is.amount,
  maxDurationMs: is.delay,
});

export interface RunUsage {
  chatCalls: number;
  toolCalls: number;
  tokens: number;
  costUsd: number;
  elapsedMs: number;
}

/** One object for a whole run, nested runs included, so it can key a `WeakMap`. */
export interface RunContext<Data = Untyped> {
  readonly runId: string;
  readonly data: Data;
  readonly tags: Readonly<Record<string, string>>;
  readonly state: RunState;
  readonly notes: Record<string, unknown>;
  /** Aborts when the run ends in anything but its output. */
  readonly signal: AbortSignal;
  usage(): RunUsage;
  /**
   * Adds to the run's usage, for a layer that calls a provider itself. With the `path` of the call that spent it,
   * it also counts toward the own budget of the nested runs on that path, those yet to start included.
   */
  spend(amounts: Partial<RunUsage>, path?: string): void;
  abort(reason?: unknown): void;
  /** `cleanUp` is awaited when the run ends, however it ends, the last registered first. */
  onDispose(cleanUp: () => unknown): void;
}

export interface NestedRunOptions {
  prompt: string;
  attachments?: Attachment[];
  budget?: Budget;
  /** Goes into the nested run's path. Give one when several start in no fixed order, so that each keeps its path. */
  key?: string;
  /** Learns why the last answer of the nested run ended, such as `"length"` for one that was cut off. */
  onFinish?(reason: FinishReason | undefined): void;
}

/** What `ctx.emit()` was given. An `id` that it was not given is made from the place in the run, and starts with "at:". */
export interface Emitted {
  name: string;
  id: string;
  value: unknown;
}

interface BaseContext<Data> {
  readonly runId: string;
  readonly data: Data;
  readonly signal: AbortSignal;
  readonly run: RunContext<Data>;
  /** The id of this step's events. */
  readonly id: string;
  /** This step's place in the run. It is the same in every run that takes the same steps. */
  readonly path: string;
  /** The output of the last step. */
  readonly output: unknown;
  /** Writes onto this step's node. It does nothing while nobody observes. */
  meta(values: Record<string, unknown>): void;
  /** In a tool call, sends JSON to the readers of `parts()`. It is not stored, and does nothing anywhere else. */
  progress(value: unknown): void;
  /** Sends JSON to the readers of `parts()`, for a page to keep. A later value with the same `name` and `id` replaces it. */
  emit(name: string, value: unknown, options?: { id?: string | undefined }): void;
  /** Starts a run with its own history, under this step, with the same plugins, signal, data and budget. */
  runWorkflow<Output = string>(definition: Definition<Output>, options: NestedRunOptions): Promise<Output>;
}

/** What hooks, function steps and middleware get. */
export interface Context<Data = Untyped, Shared = Untyped> extends BaseContext<Data> {
  readonly state: RunState;
  readonly shared: Shared;
  /** Adds a user message to the history. Later agents see it, and so does this agent from its next model call. */
  addMessage(text: string): void;
}

type DeepReadonly<T> = unknown extends T
  ? T
  : T extends (...args: never[]) => unknown
    ? T
    : { readonly [K in keyof T]: DeepReadonly<T[K]> };

/** What a tool gets. A cached or replayed tool does not run, so it cannot write: it returns `data` instead. */
export interface ToolContext<Data = Untyped, Shared = Untyped> extends BaseContext<Data> {
  readonly state: DeepReadonly<RunState>;
  readonly shared: DeepReadonly<Shared>;
  /**
   * Calls another of the agent's tools through the whole onion. It rejects with what ends the run, such as a pause. This
   * tool may go on with other calls, and the run stops when it ends, whatever it returns.
   */
  callTool(name: string, args?: object): Promise<ToolOutput>;
}
