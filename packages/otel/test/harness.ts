import {
  AggregationTemporality,
  InMemoryMetricExporter,
  MeterProvider,
  PeriodicExportingMetricReader,
} from "@opentelemetry/sdk-metrics";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { Agent, Thena, tool } from "@thenajs/core";
import { otel } from "@thenajs/otel";
import { onTestFinished } from "vitest";
import { z } from "zod";

export const usage = { promptTokens: 10, completionTokens: 3, cachedTokens: 4, costUsd: 0.25 };

/** An agent that calls its one tool with the prompt, then answers. */
export function forecaster({
  execute = () => "Sunny.",
  onChat = () => {},
  toolName = "weather",
  ...options
}: any = {}) {
  const provider = {
    name: "openai",
    model: "small",
    async chat({ messages }) {
      await onChat();
      const { role, content } = messages.at(-1);
      if (role === "tool")
        return { assistant: { role: "assistant", content: "Take a hat." }, usage, finishReason: "stop" };
      const toolCalls = [{ id: "call1", name: toolName, arguments: { city: content } }];
      return {
        assistant: { role: "assistant", content: "", reasoning: "Look it up.", toolCalls },
        usage,
        finishReason: "tool_calls",
      };
    },
  };
  const weather = tool({ name: "weather", description: "", schema: z.object({ city: z.string() }), execute });
  return Agent({ name: "Forecaster", provider, prompt: "You forecast.", tools: [weather], ...options })(class {});
}

/** An app under the real SDK, with its exports kept in memory. */
export async function traced(definition, { plugins = [], app: appOptions = {}, sampler, ...options }: any = {}) {
  const exporter = new InMemorySpanExporter();
  const started: any[] = [];
  const counter = { onStart: (span) => started.push(span), onEnd() {}, async forceFlush() {}, async shutdown() {} };
  const tracer = new NodeTracerProvider({
    sampler,
    spanProcessors: [counter, new SimpleSpanProcessor(exporter)],
  }).getTracer("test");
  const reader = new PeriodicExportingMetricReader({
    exporter: new InMemoryMetricExporter(AggregationTemporality.CUMULATIVE),
  });
  const meters = new MeterProvider({ readers: [reader] });
  onTestFinished(() => meters.shutdown());

  const app = Thena.create(definition, appOptions);
  const plugin = otel({ tracer, meter: meters.getMeter("test"), ...options });
  for (const each of [plugin, ...plugins]) await app.use(each);

  const metrics = async () => (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
  return {
    app,
    plugin,
    tracer,
    started,
    metrics,
    spans: (name) => exporter.getFinishedSpans().filter((span) => span.name === name),
    points: async (name): Promise<any[]> =>
      (await metrics()).find(({ descriptor }) => descriptor.name === name)?.dataPoints ?? [],
    /** Each span as the names from its root down. */
    paths: () => started.map((span) => pathOf(span, started)),
  };
}

function pathOf(span, all) {
  const parent = all.find((other) => other.spanContext().spanId === span.parentSpanContext?.spanId);
  return parent ? `${pathOf(parent, all)} > ${span.name}` : span.name;
}
