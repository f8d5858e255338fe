import type { Awaitable, Untyped } from "../define/context.js";
import type { Tool } from "../define/tool.js";
import type { ToolOutput } from "../messages/message.js";
import type { ToolInvocation } from "./invocation.js";

/** A tool call as the model wrote it. */
export interface ValidationInvocation<Data = Untyped>
  extends Pick<
    ToolInvocation<Data>,
    "id" | "path" | "agent" | "run" | "name" | "toolCallId" | "meta" | "markReplayed"
  > {
  readonly signal: AbortSignal;
  /** Frozen. It is the raw string where it was not JSON. */
  readonly arguments: unknown;
  /** The agent's tool of that name, if it has one. */
  readonly tool: Tool | undefined;
}

/** What goes on to the hooks and the tool middleware, or the result that the call gets in place of that. */
export type Validation = { tool: Tool; args: Record<string, Untyped> } | { output: ToolOutput };

/** `next(args)` validates other arguments than `inv.arguments`. It runs no tool, and may be called again. */
export type ValidationMiddleware<Data = Untyped> = (
  inv: ValidationInvocation<Data>,
  next: (args?: unknown) => Promise<Validation>,
) => Awaitable<Validation>;
