import { createHash } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { type ChatTurn, messageOf, ProviderError, type ToolOutput } from "@thenajs/core";
import { deserializeData, serializeData, warnOfLostData } from "./data.js";

/** An error's name, message, and those of its fields that are strings, numbers or booleans. */
export interface SavedError {
  name: string;
  message: string;
  [field: string]: unknown;
}

export interface SavedOutput extends Omit<ToolOutput, "error"> {
  /** Replaces `data` when JSON would change it (a Date or Map, say). Holds its V8 serialization, in base64. */
  clonedData?: string;
  error?: SavedError;
}

/** A tool's validated arguments. It is empty if they are what the model wrote, which the journal has already. */
export interface SavedArgs {
  args?: unknown;
  /** Replaces `args` when JSON would change them. */
  clonedArgs?: string;
  /** `args` is only their JSON, as they hold something that no copy can keep, such as an instance of a class. */
  inexact?: true;
}

export function saveArgs(args: unknown, written: unknown): SavedArgs {
  if (isJson(args)) return isDeepStrictEqual(args, written) ? {} : { args: structuredClone(args) };
  try {
    const clonedArgs = serializeData(args);
    if (isDeepStrictEqual(deserializeData(clonedArgs), args)) return { clonedArgs };
  } catch {}
  return { args: JSON.parse(toJson(args)), inexact: true };
}

export function reviveArgs({ args, clonedArgs }: SavedArgs, written: unknown): Record<string, unknown> {
  if (clonedArgs !== undefined) return deserializeData(clonedArgs) as Record<string, unknown>;
  return (args === undefined ? written : args) as Record<string, unknown>;
}

export function saveError(error: unknown): SavedError {
  const fields = typeof error === "object" && error !== null ? Object.entries(error) : [];
  return {
    ...Object.fromEntries(fields.filter(([, value]) => ["string", "number", "boolean"].includes(typeof value))),
    name: error instanceof Error ? error.name : "Error",
    message: messageOf(error),
  };
}

/**
 * Rebuilds a saved error. A provider's error becomes a `ProviderError`, because a replay throws it from a middleware,
 * and core passes no other middleware error to the agent's `onError` hook.
 */
export function reviveError({ message, ...fields }: SavedError, fromProvider = false): Error {
  const error = fromProvider || fields.name === "ProviderError" ? new ProviderError(message) : new Error(message);
  return Object.assign(error, fields);
}

export function saveOutput(toolName: string, { data, error, ...rest }: ToolOutput): SavedOutput {
  const saved: SavedOutput = error === undefined ? rest : { ...rest, error: saveError(error) };
  if (data === undefined) return saved;
  if (isJson(data)) return { ...saved, data };
  try {
    warnOfLostData(toolName, data);
    return { ...saved, clonedData: serializeData(data) };
  } catch (cause) {
    throw new TypeError(
      `The data that tool "${toolName}" returned cannot be journalled (${messageOf(cause)}). Return values, not functions or handles.`,
      { cause },
    );
  }
}

export function reviveOutput({ clonedData, error, ...output }: SavedOutput): ToolOutput {
  return {
    ...output,
    ...(clonedData !== undefined && { data: deserializeData(clonedData) }),
    ...(error && { error: reviveError(error) }),
  };
}

/** What a reply cost, in the form that `run.spend()` takes. */
export const spentOn = ({ usage = {} }: ChatTurn) => ({
  tokens: (usage.promptTokens ?? 0) + (usage.completionTokens ?? 0),
  costUsd: usage.costUsd ?? 0,
});

/** True if a round trip through JSON leaves the value unchanged. */
export function isJson(value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(JSON.stringify(value)), value);
  } catch {
    return false;
  }
}

/**
 * `JSON.stringify` for tool arguments. Also handles the BigInt, RegExp, Map and Set that a schema's transforms can
 * produce, which `JSON.stringify` would refuse or write as `{}`.
 */
export function toJson(value: unknown, { sortKeys = false } = {}): string {
  return JSON.stringify(value, (_, part) => {
    if (typeof part === "bigint" || part instanceof RegExp) return String(part);
    if (part instanceof Map || part instanceof Set) return [...part];
    if (!sortKeys || typeof part !== "object" || part === null || Array.isArray(part)) return part;
    return Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** A hash that ignores the order of keys. Journals, question ids and cassettes store it, so it must not change. */
export const digest = (value: unknown) =>
  createHash("sha256")
    .update(toJson(value, { sortKeys: true }))
    .digest("hex")
    .slice(0, 32);
