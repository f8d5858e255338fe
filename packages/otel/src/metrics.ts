import { type Context, type Meter, type MeterProvider, metrics, ValueType } from "@opentelemetry/api";
import type { ExecutionEvent } from "@thenajs/core";
import { name as scope, version } from "../package.json";
import { failureOf, identityOf } from "./attributes.js";

/** The conventions advise 14 buckets for each histogram, each a fixed multiple of the last. */
const buckets = (first: number, factor: number) => ({
  explicitBucketBoundaries: Array.from({ length: 14 }, (_, index) => first * factor ** index),
});

/** Records an `end` event. */
type Measure = (event: ExecutionEvent, knownTool: boolean, context: Context) => void;

export function measurer(meter: Meter | undefined): Measure {
  if (meter) return measureOn(meter);
  // Unlike a global tracer, a global meter that was taken before the SDK started stays silent for ever.
  let last: { provider: MeterProvider; measure: Measure } | undefined;
  return (...reading) => {
    const provider = metrics.getMeterProvider();
    if (last?.provider !== provider) last = { provider, measure: measureOn(provider.getMeter(scope, version)) };
    last.measure(...reading);
  };
}

function measureOn(meter: Meter): Measure {
  const duration = meter.createHistogram("gen_ai.client.operation.duration", {
    description: "How long a model call, tool run, agent or workflow took.",
    unit: "s",
    advice: buckets(0.01, 2),
  });
  const tokens = meter.createHistogram("gen_ai.client.token.usage", {
    description: "Tokens that a provider served.",
    unit: "{token}",
    valueType: ValueType.INT,
    advice: buckets(1, 4),
  });
  const cost = meter.createCounter("thena.usage.cost", { description: "What model calls cost.", unit: "{USD}" });

  return (event, knownTool, context) => {
    const { kind, durationMs = 0, data = {} } = event;
    const identity = identityOf(event);
    if (!identity["gen_ai.operation.name"]) return;
    // A reply that a plugin gave says nothing of the provider's speed, and spent nothing.
    if (kind === "chat" && !("prompt" in data)) return;
    // Each name that a model makes up would be a time series of its own.
    if (kind === "tool" && !knownTool) identity["gen_ai.tool.name"] = "_OTHER";

    duration.record(durationMs / 1000, { ...identity, ...failureOf(event) }, context);
    if (kind !== "chat") return;
    for (const [type, count] of Object.entries({ input: data.promptTokens, output: data.completionTokens })) {
      if (typeof count === "number") tokens.record(count, { ...identity, "gen_ai.token.type": type }, context);
    }
    if (typeof data.costUsd === "number") cost.add(data.costUsd, identity, context);
  };
}
