import type { Context, RunContext, Untyped } from "../define/context.js";
import type { Schema } from "../model/schema.js";
import type { ChatInvocation, ToolInvocation } from "../onion/invocation.js";
import { scriptedProvider } from "./scripted-provider.js";

type Overrides<Inv> = Partial<Omit<Inv, "run" | "ctx">> & { run?: Partial<RunContext>; ctx?: Partial<Context> };

type Fake<Inv extends ChatInvocation | ToolInvocation> = Inv & {
  /** All that `meta()` was given. */
  readonly recorded: Record<string, unknown>;
  /** The functions given to `beforeExecute`, for the test to call. */
  readonly checks: Parameters<Inv["beforeExecute"]>[0][];
};

function fakeRun(overrides: Partial<RunContext> = {}): RunContext {
  const controller = new AbortController();
  const { notes = overrides.state?.notes ?? {} } = overrides;
  const usage = { chatCalls: 0, toolCalls: 0, tokens: 0, costUsd: 0, elapsedMs: 0 };
  return {
    runId: "test-run",
    data: {},
    state: { history: [], memory: [], notes },
    notes,
    signal: controller.signal,
    usage: () => ({ ...usage }),
    spend(amounts) {
      for (const key of Object.keys(usage) as (keyof typeof usage)[]) usage[key] += amounts[key] ?? 0;
    },
    abort: (reason) => controller.abort(reason),
    onDispose() {},
    ...overrides,
  };
}

function fake<Inv extends ChatInvocation | ToolInvocation>(segment: string, fields: object, given: Overrides<Inv>) {
  // A whole run is kept as it is, so that two invocations can share one.
  const run = given.run?.onDispose && given.run.usage ? (given.run as RunContext) : fakeRun(given.run);
  const { id = crypto.randomUUID(), path = `Agent/${segment}`, signal = run.signal } = given as Partial<Inv>;
  const recorded: Record<string, unknown> = {};
  const checks: unknown[] = [];
  const meta = (values: object) => void Object.assign(recorded, values);
  const { runId, data, state } = run;
  const ctx: Context = {
    ...{ runId, data, state, run, id, path, signal, meta, shared: {}, output: undefined },
    addMessage: (content) => void state.history.push({ role: "user", content, agent: "Agent" }),
    runWorkflow: () =>
      Promise.reject(new Error("A fake cannot run a workflow. Pass ctx: { runWorkflow } of your own.")),
    ...given.ctx,
  };
  const inv: object = {
    ...{ id, path, signal, meta, recorded, checks, replaced: false, agent: { name: "Agent" } },
    // `next` gets the copy, so that a test can see what the attempt changed.
    attempt: (next: (copy: object) => unknown, changes?: object) => next({ ...inv, ...changes }),
    beforeExecute: (check: unknown) => void checks.push(check),
    ...fields,
    ...given,
    run,
    ctx,
  };
  return inv as Fake<Inv>;
}

export const anyObject: Schema<Untyped> = {
  "~standard": {
    version: 1,
    vendor: "thena",
    validate: (value) => ({ value }),
    jsonSchema: { input: () => ({ type: "object" }), output: () => ({ type: "object" }) },
  },
};

/** A whole `ToolInvocation`, to call a middleware with. */
export function toolInvocation(overrides: Overrides<ToolInvocation> = {}): Fake<ToolInvocation> {
  const { name = overrides.tool?.name ?? "tool" } = overrides;
  const tool = { name, description: "", schema: anyObject, execute: () => "" };
  return fake("tool:1.0", { name, args: {}, toolCallId: "call_1", tool }, overrides);
}

/** A whole `ChatInvocation`, to call a middleware with. */
export function chatInvocation(overrides: Overrides<ChatInvocation> = {}): Fake<ChatInvocation> {
  const fields = { messages: [], tools: [], sampling: {}, output: undefined, onToken: undefined };
  return fake("chat:1", { ...fields, provider: scriptedProvider([]) }, overrides);
}
