import {
  type Attributes,
  context,
  type Meter,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from "@opentelemetry/api";
import { checkOptions, type ExecutionEvent, is, maskSecrets, type RunContext, type ThenaPlugin } from "@thenajs/core";
import { name as scope, version } from "../package.json";
import { attemptAttributes, identityOf, isFailure, outcomeOf, spanNameOf, tagsOf } from "./attributes.js";
import { contentOf, definitionsOf, type Transcript } from "./content.js";
import { measurer } from "./metrics.js";

export interface OtelOptions {
  /** By default, a tracer from the global tracer provider. */
  tracer?: Tracer;
  /** By default, a meter from the global meter provider. */
  meter?: Meter;
  /** Puts prompts, replies, arguments, results and error messages on spans. */
  content?: boolean;
  /** Gives more attributes for every span of a run, such as a session from `run.data`. */
  attributes?(run: RunContext): Attributes;
}

interface OpenNode {
  span: Span;
  /** Shared by all the nodes of a run. */
  transcript: Transcript;
  /** The run's tags. Only the root's events carry them, so each node passes them to its children. */
  tags: Attributes;
  /** The name of the nearest workflow. */
  workflow: string | undefined;
  /** Whether the call reached this plugin's middleware. A call to a tool that the model invented never does. */
  entered: boolean;
}

const RULES = {
  tracer: is.rule("what getTracer() returns", (value) => is.function.test((value as Tracer | null)?.startSpan)),
  meter: is.rule("what getMeter() returns", (value) => is.function.test((value as Meter | null)?.createHistogram)),
  content: is.boolean,
  attributes: is.function,
};

/**
 * Reports runs as OpenTelemetry spans and metrics, in the GenAI conventions.
 *
 * @example
 * await app.use(otel());
 */
export function otel(options: OtelOptions = {}): ThenaPlugin {
  checkOptions("otel()", options, RULES);
  const { tracer = trace.getTracer(scope, version), meter, content = false } = options;
  const openNodes = new Map<string, OpenNode>();
  const measure = measurer(meter);

  function start(event: ExecutionEvent): void {
    const parent = openNodes.get(event.parentId ?? "");
    const kind = event.kind === "chat" ? SpanKind.CLIENT : SpanKind.INTERNAL;
    const tags = parent?.tags ?? tagsOf(event);
    const workflow = event.kind === "workflow" ? event.name : parent?.workflow;
    const identity = identityOf(event);
    // Langfuse drops a span that has no GenAI attribute, which would leave its children without a parent.
    if (!identity["gen_ai.operation.name"]) identity["gen_ai.workflow.name"] = workflow ?? event.name;
    const attributes = { ...identity, ...tags, "thena.run.id": event.runId };
    const span = tracer.startSpan(spanNameOf(event), { kind, attributes }, contextOf(parent));
    openNodes.set(event.id, { span, transcript: parent?.transcript ?? [], tags, workflow, entered: false });
  }

  function end(event: ExecutionEvent): void {
    const node = openNodes.get(event.id);
    if (!node) return;
    openNodes.delete(event.id);
    const { span } = node;
    try {
      if (span.isRecording()) annotate(node, event);
      measure(event, node.entered, contextOf(node));
    } finally {
      span.end();
    }
  }

  function annotate({ span, transcript }: OpenNode, event: ExecutionEvent): void {
    // Set the name and identity again, because a middleware may have routed the call to another model.
    span.updateName(spanNameOf(event)).setAttributes({ ...identityOf(event), ...outcomeOf(event) });
    // Error messages count as content: a tool's error is its result, and a provider's error may quote the prompt.
    if (isFailure(event)) span.setStatus({ code: SpanStatusCode.ERROR, message: content ? event.error : undefined });
    if (content) span.setAttributes(contentOf(event, transcript));
    addAttempts(span, event);
  }

  /** A call that was tried more than once gets a span event at the start of each attempt. */
  function addAttempts(span: Span, { attempts = [], time, durationMs = 0 }: ExecutionEvent): void {
    if (attempts.length < 2) return;
    for (const attempt of attempts) {
      const attributes = attemptAttributes(attempt);
      if (content && attempt.error) attributes["thena.attempt.error"] = attempt.error;
      span.addEvent("thena.attempt", attributes, new Date(time - durationMs + attempt.startMs));
    }
  }

  /**
   * `onEvent` creates the spans. This middleware only makes a call's span the active one, so that spans started inside
   * the call, such as an HTTP client's, become its children.
   */
  function inSpan<Result>({ id }: { id: string }, next: () => Result): Result {
    const node = openNodes.get(id);
    if (node) node.entered = true;
    return context.with(contextOf(node), next);
  }

  return {
    name: "otel",
    onEvent: (event) => (event.phase === "start" ? start(event) : end(event)),
    run(inv, next) {
      const root = openNodes.get(inv.id);
      if (root && options.attributes) root.span.setAttributes(Object.assign(root.tags, options.attributes(inv.run)));
      return inSpan(inv, next);
    },
    chat(inv, next) {
      const span = openNodes.get(inv.id)?.span;
      if (!content || !span?.isRecording()) return inSpan(inv, next);
      // Afterwards, since inner layers may hide tools.
      const note = () =>
        inv.tools.length && span.setAttribute("gen_ai.tool.definitions", maskSecrets(definitionsOf(inv.tools)));
      return inSpan(inv, next).finally(note);
    },
    tool(inv, next) {
      if (content)
        openNodes.get(inv.id)?.span.setAttribute("gen_ai.tool.description", maskSecrets(inv.tool.description));
      return inSpan(inv, next);
    },
  };
}

function contextOf(node: OpenNode | undefined) {
  return node ? trace.setSpan(context.active(), node.span) : context.active();
}
