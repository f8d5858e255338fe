import { context, propagation, trace } from "@opentelemetry/api";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { expect, test } from "vitest";
import { connect, httpServer } from "./harness.js";

test("a call carries the active trace, if there is one, and never the app's baggage", async () => {
  const { json } = await connect({ url: (await httpServer({ extra: [{ name: "meta", inputSchema: {} }] })).url });
  expect(Object.keys(await json("meta"))).toEqual(["progressToken"]);

  new NodeTracerProvider().register();
  const span = trace.getTracer("test").startSpan("request");
  const baggage = propagation.createBaggage({ user: { value: "ann" } });
  const active = propagation.setBaggage(trace.setSpan(context.active(), span), baggage);
  const { traceId, spanId } = span.spanContext();
  expect(await context.with(active, () => json("meta"))).toEqual({
    progressToken: expect.any(Number),
    traceparent: `00-${traceId}-${spanId}-01`,
  });
});
