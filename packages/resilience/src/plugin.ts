import type { PlainToolMiddleware, ThenaPlugin, ToolChanges, ToolInvocation, ToolOutput, Untyped } from "@thenajs/core";

/** A plugin whose `tool` middleware can be called in a unit test. It has none unless its options ask for one. */
export interface Plugin<Data = Untyped> extends ThenaPlugin<Data> {
  tool?: PlainToolMiddleware<Data>;
}

export type NextTool = Parameters<PlainToolMiddleware>[1];

/** A unit test's invocation has no `attempt`, and its `next` may be called again. */
export function attemptTool(inv: ToolInvocation, next: NextTool, changes?: ToolChanges): ReturnType<NextTool> {
  return inv.attempt ? inv.attempt(next as () => Promise<ToolOutput>, changes) : next();
}
