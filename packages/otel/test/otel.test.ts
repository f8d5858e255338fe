import { setImmediate } from "node:timers/promises";
import { context, propagation, SpanKind, SpanStatusCode } from "@opentelemetry/api";
import { AlwaysOffSampler, NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import * as conventions from "@opentelemetry/semantic-conventions/incubating";
import { cache } from "@thenajs/cache";
import { loop, ProviderError, parallel, Workflow } from "@thenajs/core";
import { guard } from "@thenajs/guard";
import { otel } from "@thenajs/otel";
import { describe, expect, test, vi } from "vitest";
import { gate } from "#support/gate";
import { forecaster, traced } from "./harness.js";

// Registering a provider installs the global context manager, which context.with() needs.
new NodeTracerProvider().register();

const prompt = "Lisbon";
const AGENT = "invoke_agent Forecaster";
const CHAT = "chat small";
const TOOL = "execute_tool weather";
const DURATION = "gen_ai.client.operation.duration";
const TOKENS = "gen_ai.client.token.usage";
const NEWER_DURATIONS = ["invoke_workflow", "invoke_agent", "execute_tool"].map((name) => `gen_ai.${name}.duration`);
const sampling = { temperature: 0, topP: 0.5, topK: 5, seed: 7, maxTokens: 99, stop: ["END"] };

describe("the tree", () => {
  test("a run hangs under its caller, and spans from a provider or a tool under that call", async () => {
    const inner = (name) => async () => {
      // The active span must survive an asynchronous gap.
      await setImmediate();
      tracer.startSpan(name).end();
      return "Sunny.";
    };
    const { app, tracer, paths } = await traced(forecaster({ onChat: inner("POST"), execute: inner("SELECT") }));
    await tracer.startActiveSpan("request", () => app.run({ prompt }));
    const calls = [CHAT, `${CHAT} > POST`, TOOL, `${TOOL} > SELECT`, CHAT, `${CHAT} > POST`];
    expect(paths()).toEqual(["request", `request > ${AGENT}`, ...calls.map((path) => `request > ${AGENT} > ${path}`)]);
  });

  test("loops, branches, steps and nested runs keep their shape", async () => {
    const execute = (_, ctx) => ctx.runWorkflow(forecaster({ name: "Nested" }), { prompt });
    const tidy = () => tracer.startSpan("own").end();
    const steps = [loop({ steps: [parallel([forecaster({ execute }), tidy])], until: () => true })];
    const { app, tracer, paths } = await traced(Workflow({ name: "Trip", steps })(class {}));
    await app.run({ prompt });
    const branches = "invoke_workflow Trip > loop > parallel";
    expect(paths()).toContain(`${branches} > ${AGENT} > ${TOOL} > invoke_agent Nested > ${TOOL}`);
    expect(paths()).toContain(`${branches} > step tidy`);
    expect(paths()).toContain("invoke_workflow Trip > own");
  });

  test("runs at once under two parents never cross, even with one runId", async () => {
    const bothInTool = gate();
    let entered = 0;
    const execute = async ({ city }) => {
      if (++entered === 2) bothInTool.open();
      await bothInTool.opened;
      tracer.startSpan(`from ${city}`).end();
      return "Sunny.";
    };
    const { app, tracer, paths } = await traced(forecaster({ execute }));
    const run = (city) => tracer.startActiveSpan(city, () => app.run({ prompt: city, runId: "same" }));
    await Promise.all([run("Oslo"), run("Rome")]);
    for (const city of ["Oslo", "Rome"]) {
      const own = paths().filter((path) => path.startsWith(`${city} > ${AGENT} > `));
      expect(own.map((path) => path.split(" > ").at(-1))).toEqual([CHAT, TOOL, `from ${city}`, CHAT]);
    }
  });

  test("the caller's baggage reaches tools", async () => {
    const execute = vi.fn(() => propagation.getActiveBaggage()?.getEntry("tenant")?.value);
    const { app } = await traced(forecaster({ execute }));
    const baggage = propagation.createBaggage({ tenant: { value: "acme" } });
    await context.with(propagation.setBaggage(context.active(), baggage), () => app.run({ prompt }));
    expect(execute).toHaveReturnedWith("acme");
  });
});

describe("attributes", () => {
  test("a chat span has the request's settings and what was spent", async () => {
    const { app, spans } = await traced(forecaster({ sampling }));
    await app.run({ prompt, runId: "r1" });
    expect(spans(CHAT)[0]!.kind).toBe(SpanKind.CLIENT);
    expect(spans(CHAT)[0]!.attributes).toEqual({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": "small",
      "gen_ai.request.temperature": 0,
      "gen_ai.request.top_p": 0.5,
      "gen_ai.request.top_k": 5,
      "gen_ai.request.seed": 7,
      "gen_ai.request.max_tokens": 99,
      "gen_ai.request.stop_sequences": ["END"],
      "gen_ai.response.finish_reasons": ["tool_calls"],
      "gen_ai.usage.cost": 0.25,
      "gen_ai.usage.input_tokens": 10,
      "gen_ai.usage.output_tokens": 3,
      "gen_ai.usage.cache_read.input_tokens": 4,
      "thena.usage.cost_usd": 0.25,
      "thena.run.id": "r1",
    });
  });

  test("every name outside thena.* is one of the official conventions", async () => {
    const execute = () => Promise.reject(new Error("No signal."));
    const definition = Workflow({ steps: [forecaster({ sampling, execute })] })(class Trip {});
    const { app, started, metrics } = await traced(definition, { content: true });
    await app.run({ prompt });

    const official = (start) =>
      Object.entries(conventions).flatMap(([key, name]) => (key.startsWith(start) ? [name] : []));
    const foreign = (names) => [...new Set(names)].filter((name: any) => !name.startsWith("thena."));
    const all = [...started, ...(await metrics()).flatMap(({ dataPoints }): any[] => dataPoints)].map(
      ({ attributes }) => attributes,
    );
    for (const [start, names, count] of [
      ["ATTR_", all.flatMap(Object.keys).filter((name) => name !== "gen_ai.usage.cost"), 26],
      [
        "METRIC_",
        (await metrics()).map(({ descriptor }) => descriptor.name).filter((name) => !NEWER_DURATIONS.includes(name)),
        2,
      ],
      ["GEN_AI_OPERATION_NAME_VALUE_", all.flatMap((one) => one["gen_ai.operation.name"] ?? []), 4],
      ["GEN_AI_TOKEN_TYPE_VALUE_", all.flatMap((one) => one["gen_ai.token.type"] ?? []), 2],
    ] as const) {
      expect(foreign(names).filter((name: any) => !official(start).includes(name))).toEqual([]);
      expect(foreign(names)).toHaveLength(count);
    }
  });

  test("a workflow, an agent and a tool call each have a duration metric of their own", async () => {
    const { app, points } = await traced(Workflow({ steps: [forecaster()] })(class Trip {}));
    await app.run({ prompt });
    expect((await Promise.all(NEWER_DURATIONS.map(points))).flat().map(({ attributes }) => attributes)).toEqual([
      { "gen_ai.workflow.name": "Trip" },
      { "gen_ai.agent.name": "Forecaster" },
      { "gen_ai.tool.name": "weather", "gen_ai.tool.type": "function" },
    ]);
  });

  test.each([
    ["openai.responses", conventions.GEN_AI_PROVIDER_NAME_VALUE_OPENAI],
    ["anthropic.messages", conventions.GEN_AI_PROVIDER_NAME_VALUE_ANTHROPIC],
    ["google.generative-ai", conventions.GEN_AI_PROVIDER_NAME_VALUE_GCP_GEMINI],
    ["google.vertex.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_GCP_VERTEX_AI],
    ["amazon-bedrock", conventions.GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK],
    ["bedrock-mantle.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_AWS_BEDROCK],
    ["vertex.anthropic.messages", conventions.GEN_AI_PROVIDER_NAME_VALUE_GCP_VERTEX_AI],
    ["azure.deepseek", conventions.GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_INFERENCE],
    ["cohere.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_COHERE],
    ["deepseek.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_DEEPSEEK],
    ["groq.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_GROQ],
    ["perplexity", conventions.GEN_AI_PROVIDER_NAME_VALUE_PERPLEXITY],
    ["azure.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_AZURE_AI_OPENAI],
    ["mistral.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_MISTRAL_AI],
    ["xai.chat", conventions.GEN_AI_PROVIDER_NAME_VALUE_X_AI],
    ["azure.ai.inference", "azure.ai.inference"],
    ["acme.chat", "acme.chat"],
  ])("the provider %s is reported as %s", async (name, expected) => {
    const chat = async () => ({ assistant: { role: "assistant", content: "Sunny." } });
    const { app, spans } = await traced(forecaster({ provider: { name, model: "small", chat } }));
    await app.run({ prompt });
    expect(spans(CHAT)[0]!.attributes["gen_ai.provider.name"]).toBe(expected);
  });

  test("a call that a layer sends to another model is named for that model", async () => {
    const router = {
      name: "router",
      chat: (inv, next) => inv.attempt(next, { provider: { ...inv.provider, name: "anthropic", model: "large" } }),
    };
    const { app, spans, points } = await traced(forecaster(), { plugins: [router] });
    await app.run({ prompt });
    const expected = { "gen_ai.provider.name": "anthropic", "gen_ai.request.model": "large" };
    expect(spans("chat large")[0]!.attributes).toMatchObject(expected);
    expect((await points(TOKENS))[0].attributes).toMatchObject(expected);
  });

  test("a denied tool is an error span that carries the guard's decision", async () => {
    const { app, spans } = await traced(forecaster(), { plugins: [guard({ deny: ["weather"] })] });
    await app.run({ prompt });
    expect(spans(TOOL)[0]).toMatchObject({
      status: { code: SpanStatusCode.ERROR },
      attributes: { "thena.guard.decision": "deny", "error.type": "tool_error", "gen_ai.tool.call.id": "call1" },
    });
    expect(spans(AGENT)[0]!.status.code).toBe(SpanStatusCode.UNSET);
  });

  test("a denial that was only audited says so", async () => {
    const { app, spans } = await traced(forecaster(), { plugins: [guard({ deny: ["weather"], mode: "audit" })] });
    await app.run({ prompt });
    expect(spans(TOOL)[0]!.attributes).toMatchObject({ "thena.guard.decision": "deny", "thena.guard.audit": true });
  });
});

describe("early ends", () => {
  test("a provider's throw ends every span, with the error's type", async () => {
    const onChat = () => Promise.reject(new ProviderError("Overloaded."));
    const { app, started, points } = await traced(forecaster({ onChat }));
    await expect(app.run({ prompt })).rejects.toThrow("Overloaded.");
    expect(
      started.map(({ name, ended, status, attributes }) => [name, ended, status.code, attributes["error.type"]]),
    ).toEqual([AGENT, CHAT].map((name) => [name, true, SpanStatusCode.ERROR, "ProviderError"]));
    expect((await points(DURATION)).map(({ attributes }) => attributes["error.type"])).toEqual([
      "ProviderError",
      "ProviderError",
    ]);
  });

  test("an abort ends every span and keeps none, though the tool never returns", async () => {
    const ids: string[] = [];
    const execute = (_, ctx) => new Promise(() => ctx.run.abort(ids.push(ctx.id) && new Error("Stop.")));
    const { app, started, tracer, plugin } = await traced(forecaster({ execute }));
    await expect(app.run({ prompt })).rejects.toThrow("Stop.");
    expect(started.map(({ name, ended }) => [name, ended])).toEqual([AGENT, CHAT, TOOL].map((name) => [name, true]));

    plugin.tool!({ id: ids[0] } as any, () => tracer.startSpan("late") as any);
    expect(started.at(-1).parentSpanContext).toBeUndefined();
  });
});

describe("metrics", () => {
  test("a cache hit spends no tokens or money, and is not timed as a model call", async () => {
    const { app, spans, points } = await traced(forecaster(), { plugins: [cache()] });
    await app.run({ prompt });
    await app.run({ prompt });

    const tokens = (await points(TOKENS)).map(({ attributes, value }) => [
      attributes["gen_ai.token.type"],
      value.count,
      value.sum,
    ]);
    expect(tokens).toEqual([
      ["input", 2, 20],
      ["output", 2, 6],
    ]);
    expect((await points("thena.usage.cost"))[0].value).toBe(0.5);
    const timed = (await points(DURATION)).map(({ attributes, value }) => [
      attributes["gen_ai.operation.name"],
      value.count,
    ]);
    expect(Object.fromEntries(timed)).toEqual({ chat: 2, execute_tool: 2, invoke_agent: 2 });

    const { attributes } = spans(CHAT)[3]!;
    expect(attributes).toMatchObject({ "thena.cache.hit": true, "thena.cache.saved_tokens": 13 });
    expect(attributes["gen_ai.usage.input_tokens"]).toBeUndefined();
  });

  test("histograms have the advised buckets", async () => {
    const { app, points } = await traced(forecaster());
    await app.run({ prompt });
    const edges = async (name) =>
      [0, 1, 13].map(async (index) => (await points(name))[0].value.buckets.boundaries[index]);
    expect(await Promise.all(await edges(DURATION))).toEqual([0.01, 0.02, 81.92]);
    expect(await Promise.all(await edges(TOKENS))).toEqual([1, 4, 67108864]);
  });

  test("a tool name that the model made up starts no time series", async () => {
    const { app, points } = await traced(forecaster({ toolName: "wether" }));
    await app.run({ prompt });
    expect((await points(DURATION)).flatMap(({ attributes }) => attributes["gen_ai.tool.name"] ?? [])).toEqual([
      "_OTHER",
    ]);
  });
});

describe("content", () => {
  const CONTENT = /Lisbon|You forecast|Look it up|No signal|Take a hat/;
  const execute = () => Promise.reject(new Error("No signal."));

  test.each([
    ["by default", {}],
    ["for a trace that is not sampled", { content: true, sampler: new AlwaysOffSampler() }],
  ])("none is read, masked or exported %s, and metrics go on", async (_, options) => {
    const redact = vi.fn((text) => text);
    const { app, started, points } = await traced(forecaster({ execute }), { ...options, app: { redact } });
    await app.run({ prompt });
    expect(redact.mock.calls.join()).not.toMatch(CONTENT);
    expect(JSON.stringify(started.map(({ attributes, status }) => [attributes, status]))).not.toMatch(CONTENT);
    expect(await points(TOKENS)).toHaveLength(2);
  });

  test("content: true gives messages in the conventions' format, masked", async () => {
    const redact = (text) => text.replace("Lisbon", "[city]");
    const { app, spans } = await traced(forecaster({ execute }), { content: true, app: { redact } });
    await app.run({ prompt });

    const parts = [
      { type: "reasoning", content: "Look it up." },
      { type: "tool_call", id: "call1", name: "weather", arguments: { city: "[city]" } },
    ];
    const read = (index, name) => JSON.parse(spans(CHAT)[index]!.attributes[name] as string);
    const failure = expect.stringContaining("No signal.");
    expect(read(0, "gen_ai.output.messages")).toEqual([{ role: "assistant", parts, finish_reason: "tool_call" }]);
    expect(read(1, "gen_ai.input.messages")).toEqual([
      { role: "system", parts: [{ type: "text", content: "You forecast." }] },
      { role: "user", parts: [{ type: "text", content: "[city]" }] },
      { role: "assistant", parts },
      { role: "tool", parts: [{ type: "tool_call_response", id: "call1", response: failure }] },
    ]);
    expect(spans(TOOL)[0]).toMatchObject({
      status: { message: failure },
      attributes: { "gen_ai.tool.call.arguments": '{"city":"[city]"}', "gen_ai.tool.call.result": failure },
    });
  });

  test("a file is named, and its bytes stay out", async () => {
    const { app, spans } = await traced(forecaster(), { content: true });
    await app.run({ prompt, attachments: [{ mediaType: "image/png", data: "aGk=" }] });
    const [, { parts }] = JSON.parse(spans(CHAT)[0]!.attributes["gen_ai.input.messages"] as string);
    expect(parts[1]).toEqual({ type: "blob", modality: "image", mime_type: "image/png" });
  });
});

test.each([
  [{ contents: true }, /no option "contents"/],
  [{ content: "yes" }, /"content" must be true or false/],
  [{ tracer: new NodeTracerProvider() }, /"tracer.*getTracer/],
  [{ meter: {} }, /"meter.*getMeter/],
])("bad options are refused at once: %#", (options, message) => {
  expect(() => otel(options as any)).toThrow(message);
});

test("a run's tags are on each of its spans, and on no metric or other run", async () => {
  const { app, started, metrics } = await traced(forecaster());
  await app.run({ prompt: "Oslo", tags: { tenant: "acme" } });
  await app.run({ prompt: "Oslo" });
  const tenants = started.map((span) => span.attributes["thena.tag.tenant"]);
  expect(tenants).toEqual([...Array(4).fill("acme"), ...Array(4).fill(undefined)]);
  expect(JSON.stringify(await metrics())).not.toContain("acme");
});

test("a failing branch is the only call with an error status, and the other says that it was cancelled", async () => {
  const slow = forecaster({ name: "Slow", onChat: () => gate().opened });
  const broken = forecaster({ name: "Broken", onChat: () => Promise.reject(new ProviderError("Down.")) });
  const { app, spans } = await traced(Workflow({ name: "Both", steps: [parallel([slow, broken])] })(class {}));
  await expect(app.run({ prompt })).rejects.toThrow("Down.");
  expect(spans(CHAT).map(({ status, attributes }) => [attributes["thena.outcome"], status.code])).toEqual([
    ["failed", SpanStatusCode.ERROR],
    ["cancelled", SpanStatusCode.UNSET],
  ]);
});

test("a call that is tried twice has a span event for each attempt, without the error's text", async () => {
  const onChat = vi.fn().mockRejectedValueOnce(new ProviderError("Busy."));
  const again = { name: "again", chat: (inv, next) => inv.attempt(next).catch(() => inv.attempt(next)) };
  const { app, spans } = await traced(forecaster({ onChat }), { plugins: [again] });
  await app.run({ prompt });
  const [first, second] = spans(CHAT).map(({ events }) => events.map(({ attributes }) => attributes));
  expect(first).toMatchObject([{ "thena.outcome": "failed" }, { "thena.outcome": "completed" }]);
  expect(JSON.stringify(first)).not.toContain("Busy.");
  expect(second).toEqual([]);
});

describe("what back ends group and show", () => {
  test("every span has the conversation, the user and the run's own attributes, and a GenAI attribute", async () => {
    const steps = [loop({ steps: [parallel([forecaster(), function tidy() {}])], until: () => true })];
    const { app, started } = await traced(Workflow({ name: "Trip", steps })(class {}), {
      attributes: (run) => ({ plan: run.data.plan }),
    });
    await app.run({ prompt, tags: { thread: "t1", owner: "ann" }, data: { plan: "pro" } });
    for (const { attributes } of started) {
      expect(attributes).toMatchObject({ "gen_ai.conversation.id": "t1", "user.id": "ann", plan: "pro" });
      expect(attributes["gen_ai.operation.name"] ?? attributes["gen_ai.workflow.name"]).toBeTruthy();
    }
  });

  test.each([true, false])("with content: %s, an agent and a workflow have their input and answer", async (content) => {
    const steps = [forecaster(), () => ({ apiKey: "hunter2" })];
    const { app, started } = await traced(Workflow({ name: "Trip", steps })(class {}), { content });
    await app.run({ prompt });
    const textOf = (name, side) => {
      const json = started.find((span) => span.name === name).attributes[`gen_ai.${side}.messages`];
      return json && JSON.parse(json)[0].parts[0].content;
    };
    const texts = [
      textOf("invoke_workflow Trip", "input"),
      textOf("invoke_workflow Trip", "output"),
      textOf(AGENT, "input"),
      textOf(AGENT, "output"),
    ];
    expect(texts).toEqual(
      content ? [prompt, '{"apiKey":"[redacted]"}', prompt, expect.stringMatching(/\w/)] : texts.map(() => undefined),
    );
  });
});
