import type { Attributes, AttributeValue } from "@opentelemetry/api";
import type { AttemptRecord, ExecutionEvent, NodeKind } from "@thenajs/core";
import { callDataOf } from "./event-data.js";
import { providerNameOf } from "./provider-name.js";

// Core masks secrets in each value of `event.data` when that value is first read, which is costly for long text. So
// this file never spreads `data`, and reads no key that holds content.

const OPERATIONS: Partial<Record<NodeKind, string>> = {
  workflow: "invoke_workflow",
  agent: "invoke_agent",
  chat: "chat",
  tool: "execute_tool",
};

/** Maps keys of `event.data` to span attributes: core's keys, then first-party plugins' keys. None holds content. */
const DATA_ATTRIBUTES = Object.entries({
  promptTokens: "gen_ai.usage.input_tokens",
  completionTokens: "gen_ai.usage.output_tokens",
  cachedTokens: "gen_ai.usage.cache_read.input_tokens",
  cacheWriteTokens: "gen_ai.usage.cache_creation.input_tokens",
  responseId: "gen_ai.response.id",
  responseModel: "gen_ai.response.model",
  toolCallId: "gen_ai.tool.call.id",
  costUsd: "thena.usage.cost_usd",
  iterations: "thena.loop.iterations",
  exhausted: "thena.loop.exhausted",
  cacheHit: "thena.cache.hit",
  savedTokens: "thena.cache.saved_tokens",
  savedCostUsd: "thena.cache.saved_cost_usd",
  guard: "thena.guard.decision",
  guardAudit: "thena.guard.audit",
  windowDropped: "thena.window.dropped",
  windowTruncated: "thena.window.truncated",
  windowOverflow: "thena.window.overflow",
  windowRetries: "thena.window.retries",
  retries: "thena.retry.count",
  timedOut: "thena.timed_out",
  rateLimitWaitMs: "thena.rate_limit.wait_ms",
  rateLimited: "thena.rate_limit.refused",
});

export function spanNameOf({ kind, name, data }: ExecutionEvent): string {
  const operation = OPERATIONS[kind] ?? kind;
  const subject = kind === "chat" ? (data?.model ?? name) : name;
  return subject === operation ? operation : `${operation} ${subject}`;
}

/** The attributes that identify a node. They have low cardinality, so metrics use them too. */
export function identityOf(event: ExecutionEvent): Attributes {
  const { kind, name } = event;
  const operation = { "gen_ai.operation.name": OPERATIONS[kind] };
  switch (kind) {
    case "workflow":
      return { ...operation, "gen_ai.workflow.name": name };
    case "agent":
      return { ...operation, "gen_ai.agent.name": name };
    case "tool":
      return { ...operation, "gen_ai.tool.name": name, "gen_ai.tool.type": "function" };
    case "chat": {
      const { provider, model } = callDataOf(event);
      return {
        ...operation,
        "gen_ai.provider.name": provider && providerNameOf(provider),
        "gen_ai.request.model": model,
      };
    }
    default:
      return {};
  }
}

export function attemptAttributes({ name, provider, durationMs, outcome }: AttemptRecord): Attributes {
  const target =
    provider === undefined
      ? { "gen_ai.tool.name": name }
      : { "gen_ai.provider.name": providerNameOf(provider), "gen_ai.request.model": name };
  return { ...target, "thena.attempt.duration_ms": durationMs, "thena.outcome": outcome };
}

/** Back ends group traces into sessions and users by the last two. `@thenajs/chat` sets their tags on every turn. */
export function tagsOf({ data }: ExecutionEvent): Attributes {
  const tags = (data?.tags ?? {}) as Record<string, string>;
  const all = Object.fromEntries(Object.entries(tags).map(([name, value]) => [`thena.tag.${name}`, value]));
  return { ...all, "gen_ai.conversation.id": tags.thread, "user.id": tags.owner };
}

/** A node that was paused, cancelled or not reached has no fault of its own, so it must not raise an error rate. */
export function isFailure({ status, outcome }: ExecutionEvent): boolean {
  return status === "error" && outcome !== "paused" && outcome !== "cancelled" && outcome !== "not_reached";
}

export function failureOf(event: ExecutionEvent): Attributes {
  const { kind, errorName } = event;
  return isFailure(event) ? { "error.type": errorName ?? (kind === "tool" ? "tool_error" : "_OTHER") } : {};
}

/** The attributes that describe how a node ended. The SDK skips attributes that are `undefined`. */
export function outcomeOf(event: ExecutionEvent): Attributes {
  const { kind, data = {} } = event;
  const attributes = failureOf(event);
  if (event.status === "error") attributes["thena.outcome"] = event.outcome;
  for (const [key, name] of DATA_ATTRIBUTES) if (key in data) attributes[name] = data[key] as AttributeValue;
  if (kind !== "chat") return attributes;

  const { sampling, finishReason, costUsd, firstChunkMs } = callDataOf(event);
  return {
    ...attributes,
    // No convention has a cost yet. This is the name that Langfuse reads.
    "gen_ai.usage.cost": costUsd,
    "gen_ai.response.time_to_first_chunk": firstChunkMs === undefined ? undefined : firstChunkMs / 1000,
    "gen_ai.request.temperature": sampling?.temperature,
    "gen_ai.request.top_p": sampling?.topP,
    "gen_ai.request.top_k": sampling?.topK,
    "gen_ai.request.seed": sampling?.seed,
    "gen_ai.request.max_tokens": sampling?.maxTokens,
    "gen_ai.request.stop_sequences": sampling?.stop,
    "gen_ai.response.finish_reasons": finishReason ? [finishReason] : undefined,
  };
}
