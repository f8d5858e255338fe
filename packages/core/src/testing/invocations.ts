import type { Context, RunContext } from "../define/context.js";
import type { ChatInvocation, ToolInvocation } from "../onion/invocation.js";
import { fakeContext, fakeRun, fakeTool } from "../plugin-kit/fakes.js";
import { scriptedProvider } from "./scripted-provider.js";

type Overrides<Inv> = Partial<Omit<Inv, "agent" | "run" | "ctx">> & {
  agent?: Partial<ChatInvocation["agent"]>;
  run?: Partial<RunContext>;
  ctx?: Partial<Context>;
};

type Fake<Inv extends ChatInvocation | ToolInvocation> = Inv & {
  /** All that `meta()` was given. */
  readonly recorded: Record<string, unknown>;
  /** The functions given to `beforeExecute`, for the test to call. */
  readonly checks: Parameters<Inv["beforeExecute"]>[0][];
};

function fake<Inv extends ChatInvocation | ToolInvocation>(segment: string, fields: object, given: Overrides<Inv>) {
  // A whole run is kept as it is, so that two invocations can share one.
  const run = given.run?.onDispose && given.run.usage ? (given.run as RunContext) : fakeRun(given.run);
  const { id = crypto.randomUUID(), path = `Agent/${segment}`, signal = run.signal } = given as Partial<Inv>;
  const recorded: Record<string, unknown> = {};
  const checks: unknown[] = [];
  const meta = (values: object) => void Object.assign(recorded, values);
  const inv: object = {
    ...{ id, path, signal, meta, recorded, checks, replaced: false },
    ...{ addedMessages: [], emitted: [] },
    // `next` gets the copy, so that a test can see what the attempt changed.
    attempt: (next: (copy: object) => unknown, changes?: object) => next({ ...inv, ...changes }),
    beforeExecute: (check: unknown) => void checks.push(check),
    markReplayed() {},
    ...fields,
    ...given,
    agent: { name: "Agent", depth: 0, ...given.agent },
    run,
    ctx: { ...fakeContext({ run, id, path, signal, meta }), ...given.ctx },
  };
  return inv as Fake<Inv>;
}

/** A whole `ToolInvocation`, to call a middleware with. */
export function toolInvocation(overrides: Overrides<ToolInvocation> = {}): Fake<ToolInvocation> {
  const { name = overrides.tool?.name ?? "tool" } = overrides;
  const call = { name, args: {}, toolCallId: "call_1", tool: fakeTool(name) };
  return fake("tool:1.0", { ...call, isResultFinal: true, reentered: false, markReentered() {} }, overrides);
}

/** A whole `ChatInvocation`, to call a middleware with. */
export function chatInvocation(overrides: Overrides<ChatInvocation> = {}): Fake<ChatInvocation> {
  const request = { messages: [], tools: [], sampling: {}, output: undefined, onToken: undefined };
  const progress = { streamed: false, providerCalls: [], offeredTools: overrides.tools?.map(({ name }) => name) ?? [] };
  return fake("chat:1", { ...request, ...progress, provider: scriptedProvider([]) }, overrides);
}
