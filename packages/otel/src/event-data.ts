import type { ExecutionEvent, FinishReason, Message, Sampling, ToolCall } from "@thenajs/core";

/** The keys that core writes to the `data` of a chat or tool event, as far as this plugin reads them. */
export interface CallData {
  provider?: string;
  model?: string;
  sampling?: Sampling;
  /** The messages that the provider was sent, as ranges of message numbers. */
  prompt?: [from: number, to: number][];
  /** The messages that no earlier event of the run has carried, numbered from `newMessagesFrom`. */
  newMessages?: Message[];
  newMessagesFrom?: number;
  response?: string;
  reasoning?: string;
  toolCalls?: ToolCall[];
  finishReason?: FinishReason;
  costUsd?: number;
  firstChunkMs?: number;
  /** A tool's arguments, or the text that an agent or a workflow was given. */
  input?: unknown;
  /** A tool's result, or the output of an agent or a workflow. */
  output?: unknown;
}

/** `event.data` is typed as a plain record, because any plugin can add keys to it. This names core's own keys. */
export const callDataOf = ({ data = {} }: ExecutionEvent) => data as CallData;
