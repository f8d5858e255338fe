import { isPlainObject } from "@thenajs/core/plugin";
import type { EnqueueOptions } from "@thenajs/durable";
import { masked } from "../masking.js";
import type { StoredTurn, ThreadRequest } from "./service.js";

/** The run of a turn. It holds the caller, and not the message or the history, which are the thread's. */
export function queuedRunFor(
  { caller, thread }: ThreadRequest,
  runId: string,
  isRegenerated = false,
): Omit<EnqueueOptions, "queue" | "at"> {
  const { owner, data, tags, budget } = caller;
  const threadId = thread.address.id;
  const fault = faultIn(data, "data");
  if (fault) {
    throw new TypeError(
      `authorize() returned ${fault}. Its "data" is stored with the turn, so return plain JSON with no secrets, and add the rest in the "data" option of chatHandler().`,
    );
  }
  const stored: StoredTurn = JSON.parse(JSON.stringify({ owner, threadId, data }));
  const allTags = { ...tags, ...(isRegenerated && { cache: "refresh" }), owner, thread: threadId };
  return { runId, prompt: "", data: stored, tags: allTags, budget, untilForgotten: true };
}

/** Describes the first part of a value that must not be stored. */
function faultIn(value: unknown, path: string, outer: unknown[] = []): string | undefined {
  if (outer.includes(value)) return `a cycle at "${path}"`;
  if (Array.isArray(value) || isPlainObject(value)) {
    for (const [key, part] of Object.entries(value as object)) {
      const fault = faultIn(part, `${path}.${key}`, [...outer, value]);
      if (fault) return fault;
    }
    return undefined;
  }
  const isJson = value == null || ["string", "boolean"].includes(typeof value) || Number.isFinite(value);
  if (!isJson) return `a value that is not plain JSON in "${path}"`;
  const key = path.split(".").findLast((name) => !/^\d+$/.test(name));
  return masked(value, key) === value ? undefined : `what looks like a secret in "${path}"`;
}
