export { type ContextWindowOptions, contextWindow, summarizeWith } from "@thenajs/context-window";
export { type App, type AppOptions, Thena } from "./app/app.js";
export type { AddedMessage, StartingAgent, ThenaPlugin } from "./app/plugin.js";
export { checkOptions, is, type Rule } from "./checks/options.js";
export {
  Agent,
  type AgentHooks,
  type AgentOptions,
  agent,
  type NamedAgentOptions,
  type ToolSource,
} from "./define/agent.js";
export { type AgentToolOptions, agentTool } from "./define/agent-tool.js";
export type {
  Budget,
  Context,
  Emitted,
  NestedRunOptions,
  RunContext,
  RunState,
  RunUsage,
  ToolContext,
  Untyped,
} from "./define/context.js";
export type { Definition } from "./define/definition.js";
export { matchTools } from "./define/patterns.js";
export { type Tool, type ToolAnnotations, tool } from "./define/tool.js";
export {
  type Block,
  type BranchOptions,
  branch,
  type LoopOptions,
  loop,
  parallel,
  type Step,
  Workflow,
  type WorkflowOptions,
  workflow,
} from "./define/workflow.js";
export {
  BudgetExceededError,
  type BudgetLimit,
  FatalToolError,
  LimitError,
  messageOf,
  ProviderError,
  type ProviderErrorCode,
  type ProviderErrorOptions,
  RunInterrupt,
} from "./messages/errors.js";
export type { Attachment, Message, Source, ToolCall, ToolOutput } from "./messages/message.js";
export {
  type ChatRequest,
  type ChatTurn,
  type FinishReason,
  isProvider,
  isSampling,
  type JsonSchema,
  type Provider,
  type Sampling,
  type ToolChoice,
  type ToolSpec,
  type Usage,
} from "./messages/provider.js";
export { jsonSchemaOf, parseAnswer, type Schema } from "./messages/schema.js";
export type {
  AttemptRecord,
  CallProgress,
  ExecutionEvent,
  LayerRecord,
  NodeKind,
  Outcome,
  Report,
  ReportNode,
} from "./observe/event.js";
export { maskSecrets } from "./observe/mask.js";
export { printable } from "./observe/printable.js";
export type {
  ChatChanges,
  ChatInvocation,
  ChatMiddleware,
  MinimalToolInvocation,
  PlainToolMiddleware,
  ProviderCall,
  ToolChanges,
  ToolInvocation,
  ToolMiddleware,
} from "./onion/invocation.js";
export type { Validation, ValidationInvocation, ValidationMiddleware } from "./onion/validation.js";
export type { RunPart } from "./output/part.js";
export type { PartsOptions } from "./output/part-log.js";
export type { TokenListener } from "./output/subscribers.js";
export type { RunHandle } from "./run/handle.js";
export type { DeliveryInvocation, DeliveryMiddleware, SendOptions } from "./run/inbox.js";
export { isRunId, isTags, type RunInvocation, type RunMiddleware, type RunOptions } from "./run/options.js";
export type { Limits } from "./task/limits.js";
