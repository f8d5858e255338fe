import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { metrics } from "@opentelemetry/api";
import { OTLPMetricExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { MeterProvider, PeriodicExportingMetricReader } from "@opentelemetry/sdk-metrics";
import { BatchSpanProcessor, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { Thena } from "@thenajs/core";
import { otel } from "@thenajs/otel";
import { expect, onTestFinished, test } from "vitest";
import { forecaster } from "./harness.js";

test("a run reaches a collector over OTLP, through an SDK that starts after the plugin", async () => {
  const received: any = {};
  const collector = createServer(async (request, response) => {
    received[request.url!] = await json(request);
    response.end("{}");
  }).listen(0, "127.0.0.1");
  await once(collector, "listening");
  onTestFinished(() => collector.close().closeAllConnections());
  const base = `http://127.0.0.1:${(collector.address() as any).port}/v1`;

  const app = await Thena.create(forecaster()).use(otel());
  expect(await app.run({ prompt: "Before any SDK" })).toBe("Take a hat.");

  const tracers = new NodeTracerProvider({
    spanProcessors: [new BatchSpanProcessor(new OTLPTraceExporter({ url: `${base}/traces` }))],
  });
  const meters = new MeterProvider({
    readers: [new PeriodicExportingMetricReader({ exporter: new OTLPMetricExporter({ url: `${base}/metrics` }) })],
  });
  tracers.register();
  metrics.setGlobalMeterProvider(meters);
  await app.run({ prompt: "Lisbon" });
  await Promise.all([tracers.shutdown(), meters.shutdown()]);

  const [{ scope, spans }] = received["/v1/traces"].resourceSpans[0].scopeSpans;
  const root = spans.pop();
  expect([scope.name, root.name]).toEqual(["@thenajs/otel", "invoke_agent Forecaster"]);
  expect(spans.map(({ name, traceId, parentSpanId }) => [name, traceId, parentSpanId])).toEqual(
    ["chat small", "execute_tool weather", "chat small"].map((name) => [name, root.traceId, root.spanId]),
  );
  expect(spans[0].attributes).toContainEqual({ key: "gen_ai.usage.input_tokens", value: { intValue: 10 } });

  const [{ metrics: exported }] = received["/v1/metrics"].resourceMetrics[0].scopeMetrics;
  const tokens = exported.find(({ name }) => name === "gen_ai.client.token.usage");
  expect(tokens.histogram.dataPoints.map(({ sum }) => sum)).toEqual([20, 6]);
});
