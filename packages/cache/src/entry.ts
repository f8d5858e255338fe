import { type ChatTurn, parseAnswer, type Schema, type ToolCall, type ToolOutput, type Usage } from "@thenajs/core";
import { isPlainObject } from "@thenajs/core/plugin";
import { isJson } from "./json.js";

const VERSION = 1;

/** An entry is kept as JSON text, even in memory, so that a caller who changes a result cannot change the entry. */
export interface Entry {
  version: typeof VERSION;
  storedAt: number;
  result: unknown;
  savedTokens: number;
  savedCostUsd: number;
}

const amount = (value = 0) => (Number.isFinite(value) && value > 0 ? value : 0);

export function encode(result: unknown, usage?: Usage): string | undefined {
  const savedTokens = amount(usage?.promptTokens) + amount(usage?.completionTokens);
  const entry: Entry = {
    version: VERSION,
    storedAt: Date.now(),
    result,
    savedTokens,
    savedCostUsd: amount(usage?.costUsd),
  };
  return isJson(entry) ? JSON.stringify(entry) : undefined;
}

/** Returns `undefined`, which counts as a miss, for anything but an entry of this version. */
export function decode(text: string | undefined): Entry | undefined {
  if (text === undefined) return undefined;
  try {
    const entry: Entry = JSON.parse(text);
    const hasNumbers = [entry.storedAt, entry.savedTokens, entry.savedCostUsd].every(Number.isFinite);
    return entry.version === VERSION && hasNumbers ? entry : undefined;
  } catch {
    return undefined;
  }
}

// The checks below run twice: on a new result before it is stored, and on a stored result before it is served.

export function isTurn(value: unknown): value is ChatTurn {
  if (!isPlainObject(value) || !isPlainObject(value.assistant)) return false;
  const { role, content, toolCalls = [] } = value.assistant;
  return role === "assistant" && typeof content === "string" && Array.isArray(toolCalls);
}

export async function isCacheableTurn(turn: ChatTurn, output: Schema | undefined): Promise<boolean> {
  const { assistant, finishReason } = turn;
  const { content, toolCalls = [] } = assistant;
  // A hit would not reach the layer that removed the tool, so its call would run.
  if (turn.removedTools) return false;
  if (finishReason === "length" || finishReason === "content_filter") return false;
  if (toolCalls.length > 0) return toolCalls.every(isValidToolCall);
  if (content.trim() === "") return false;
  if (!output) return true;
  // If the schema throws, only skip the cache. The agent parses the answer again and reports the error.
  return parseAnswer(output, content).then(
    ({ issues }) => !issues,
    () => false,
  );
}

/** A provider leaves `arguments` as a string when the model's text was not valid JSON. */
const isValidToolCall = (call: ToolCall | null) => typeof call?.name === "string" && typeof call.arguments !== "string";

export function isToolOutput(value: unknown): value is ToolOutput | string {
  if (!isPlainObject(value)) return typeof value === "string";
  return typeof value.content === "string" && Array.isArray(value.attachments ?? []);
}

export const isCacheableOutput = (output: ToolOutput | string) => typeof output === "string" || !output.isError;
