import { checkValue, is } from "../checks/options.js";
import type { Untyped } from "../define/context.js";
import type { ToolOutput } from "../messages/message.js";
import type {
  MinimalToolInvocation,
  PlainToolMiddleware,
  ToolInvocation,
  ToolMiddleware,
} from "../onion/invocation.js";
import { calledTwice } from "../onion/layers/plugin.js";
import { fakeAttempt, fakeContext, fakeRun, fakeTool } from "./fakes.js";

type Check = Parameters<ToolInvocation["beforeExecute"]>[0];

/**
 * Lets a unit test call a tool middleware with only `{ name, args, run, ctx, meta }` and a `next` that returns a
 * string. The middleware always gets a whole `ToolInvocation`. In a real run, the wrapper changes nothing.
 *
 * @example
 * const tool = plainTool((inv, next) => (inv.tool.annotations?.destructive ? "Not today." : next()));
 */
export function plainTool<Data = Untyped>(middleware: ToolMiddleware<Data>): PlainToolMiddleware<Data> {
  checkValue("plainTool()", middleware, "middleware", is.function);
  // A test whose `next` returns a string expects a string back, also later from a cache that calls no `next`.
  let nextReturnsText = false;

  async function inUnitTest(this: unknown, given: MinimalToolInvocation, next: () => Promise<ToolOutput | string>) {
    const checks: Check[] = [];
    const execute = async (final: ToolInvocation): Promise<ToolOutput> => {
      for (const check of checks.toReversed()) {
        const replacement = await check(final);
        if (replacement === undefined) continue;
        Object.assign(inv, { replaced: true });
        return typeof replacement === "string" ? { content: replacement } : replacement;
      }
      // The test's `next` takes no invocation, so it reads an attempt's arguments from the test's own object.
      given.args = final.args;
      const result = await next();
      nextReturnsText = typeof result === "string";
      return typeof result === "string" ? { content: result } : result;
    };
    const inv = wholeInvocation(given, execute, checks);
    let called = false;
    const nextOnce = () => {
      if (called) return Promise.reject(calledTwice("plainTool", "To repeat a call, use inv.attempt(next)."));
      called = true;
      return execute(inv);
    };
    const result = await middleware.call(this, inv, nextOnce);
    // A unit test may compare a refusal with `{ content, isError }`. So here `denied` can be read, but is not compared.
    if (typeof result === "object" && result.denied)
      return Object.defineProperty({ ...result }, "denied", { enumerable: false });
    return nextReturnsText && typeof result === "object" && Object.keys(result).length === 1 ? result.content : result;
  }

  return function (this: unknown, inv, next) {
    if (!isWhole(inv)) return inUnitTest.call(this, inv, next);
    try {
      return Promise.resolve(middleware.call(this, inv, next as () => Promise<ToolOutput>));
    } catch (error) {
      return Promise.reject(error);
    }
  };
}

const isWhole = (inv: ToolInvocation | MinimalToolInvocation): inv is ToolInvocation =>
  "attempt" in inv && "beforeExecute" in inv && "tool" in inv && "path" in inv && "signal" in inv;

let calls = 0;

function wholeInvocation(
  given: MinimalToolInvocation,
  execute: (final: ToolInvocation) => Promise<ToolOutput>,
  checks: Check[],
): ToolInvocation {
  const run = fillIn(given.run, fakeRun);
  // Each call gets a new path. Plugins take two calls with one path for two attempts of the same call.
  const place = { id: `call_${++calls}`, path: `Agent/tool:${calls}.0`, signal: run.signal, meta: given.meta };
  const inv: ToolInvocation = {
    ...{ ...place, toolCallId: place.id, tool: fakeTool(given.name), replaced: false },
    agent: { name: "Agent", depth: 0 },
    addedMessages: [],
    emitted: [],
    isResultFinal: true,
    reentered: false,
    markReplayed() {},
    markReentered() {},
    beforeExecute: (check) => void checks.push(check),
    attempt: (_next, changes) => fakeAttempt([inv.signal, changes?.signal], () => execute({ ...inv, ...changes })),
    ...given,
    run,
    ctx: fillIn(given.ctx, () => fakeContext({ ...place, run })),
    // The test reads rewritten arguments from its own object.
    get args() {
      return given.args;
    },
    set args(args) {
      given.args = args;
    },
  };
  return inv;
}

/**
 * Adds the missing fields to the test's own object, because plugins key a `WeakMap` by `inv.run` and keep notes in it.
 * The new fields are not enumerable, so the object still equals what the test wrote.
 */
function fillIn<T extends object>(given: unknown, makeWhole: (given: Partial<T>) => T): T {
  const target: Record<string, unknown> = Object.isExtensible(given) ? Object(given) : { ...Object(given) };
  for (const [key, value] of Object.entries(makeWhole(target as Partial<T>))) {
    if (!(key in target)) Object.defineProperty(target, key, { value, writable: true, configurable: true });
  }
  return target as T;
}
