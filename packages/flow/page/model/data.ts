// Reads a node's `data`. Any plugin may write any key, and a report may have been edited, so each shape is checked.
import type { LayerRecord, Message, NodeKind, ToolCall } from "@thenajs/core";
import type { Run, RunNode } from "./tree.js";

/** What the server said of its reply. */
export const RESPONSE_KEYS = ["responseId", "responseModel", "firstChunkMs", "cacheWriteTokens"];

const RUNTIME_KEYS: Partial<Record<NodeKind, string[]>> = {
  chat: [
    ...["provider", "model", "response", "reasoning", "toolCalls", "finishReason", "layers"],
    ...["promptTokens", "completionTokens", "cachedTokens", "costUsd"],
    ...["prompt", "newMessages", "newMessagesFrom", "tools", "toolSpecs", "newToolSpecs", "toolChoice"],
    ...["sampling", "unsent", ...RESPONSE_KEYS],
  ],
  tool: ["toolCallId", "input", "output", "isError", "attachments", "layers"],
  step: ["output"],
  branch: ["output"],
  agent: ["input", "output"],
  workflow: ["input", "output"],
};

export const amount = (value: unknown) => (typeof value === "number" ? value : 0);
export const isCall = ({ kind }: RunNode) => kind === "chat" || kind === "tool";

export function tokensOf({ kind, data }: RunNode): number {
  return kind === "chat" ? amount(data.promptTokens) + amount(data.completionTokens) : 0;
}

export function costOf({ kind, data }: RunNode): number {
  return kind === "chat" ? amount(data.costUsd) : 0;
}

/** A node's meta: the entries of its `data`, except for the keys that the page shows elsewhere. */
export function metaOf({ kind, data, parent }: RunNode): [string, unknown][] {
  const placed = [
    ...(RUNTIME_KEYS[kind] ?? []),
    ...(parent ? [] : ["input", "tags", "layers", "journalBegan", "waitsFor"]),
  ];
  return Object.entries(data).filter(([key]) => !placed.includes(key));
}

export function isMessage(value: Partial<Message> | null): value is Message {
  return typeof value?.role === "string" && typeof value.content === "string";
}

export function toolCallsIn({ toolCalls }: { toolCalls?: unknown }): ToolCall[] {
  return Array.isArray(toolCalls) ? toolCalls.filter((call) => typeof call?.name === "string") : [];
}

export function layersOf(node: RunNode): LayerRecord[] {
  const { layers } = node.data;
  if ((node.parent && !isCall(node)) || !Array.isArray(layers)) return [];
  return layers.filter((layer) => typeof layer?.plugin === "string" && Array.isArray(layer.changed));
}

/** A question or a sleep that a journalled run has paused for. */
export interface Wait {
  name: string;
  kind?: unknown;
  toolCallId?: unknown;
  reason?: unknown;
  expiresAt?: number;
  isSleep?: unknown;
}

const isTime = (time: unknown) => typeof time === "number" && !Number.isNaN(new Date(time).getTime());

export function waitsOf({ root: { data } }: Run): Wait[] {
  if (!Array.isArray(data.waitsFor)) return [];
  return data.waitsFor.filter(
    (wait) => typeof wait?.name === "string" && (wait.expiresAt === undefined || isTime(wait.expiresAt)),
  );
}

export const hasExpired = ({ isSleep, expiresAt = Infinity }: Wait) => !isSleep && expiresAt <= Date.now();
