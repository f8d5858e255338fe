// The parts of an invocation that a unit test may leave out. `plainTool` and `@thenajs/core/testing` fill them in.
import type { Context, RunContext, Untyped } from "../define/context.js";
import type { Tool } from "../define/tool.js";
import type { Schema } from "../messages/schema.js";
import { Scope } from "../stopping/scope.js";

export const anyObject: Schema<Untyped> = {
  "~standard": {
    version: 1,
    // The cache knows a made-up tool by this name.
    vendor: "thena/stand-in",
    validate: (value) => ({ value }),
    jsonSchema: { input: () => ({ type: "object" }), output: () => ({ type: "object" }) },
  },
};

export const fakeTool = (name: string): Tool => ({ name, description: "", schema: anyObject, execute: () => "" });

export function fakeRun(overrides: Partial<RunContext> = {}): RunContext {
  const controller = new AbortController();
  const { notes = overrides.state?.notes ?? {} } = overrides;
  const usage = { chatCalls: 0, toolCalls: 0, tokens: 0, costUsd: 0, elapsedMs: 0 };
  return {
    runId: "test-run",
    data: {},
    tags: {},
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

export function fakeContext(known: Pick<Context, "run" | "id" | "path" | "signal" | "meta">): Context {
  const { runId, data, state } = known.run;
  return {
    ...{ runId, data, state, shared: {}, output: undefined, ...known },
    addMessage: (content) => void state.history.push({ role: "user", content, agent: "Agent" }),
    progress() {},
    emit() {},
    runWorkflow: () =>
      Promise.reject(new Error("A fake cannot run a workflow. Pass ctx: { runWorkflow } of your own.")),
  };
}

/** Like a real attempt, it rejects as soon as one of the signals aborts. */
export function fakeAttempt<T>(
  [signal, ...others]: (AbortSignal | undefined)[],
  work: () => T | Promise<T>,
): Promise<T> {
  const scope = new Scope(undefined);
  if (signal) scope.follow(signal);
  return scope.race(others.length ? () => fakeAttempt(others, work) : work).finally(() => scope.close());
}
