import {
  matchTools,
  type PlainToolMiddleware,
  type ThenaPlugin,
  type ToolChanges,
  type ToolInvocation,
  type ToolOutput,
  type Untyped,
} from "@thenajs/core";

/** A plugin whose `tool` middleware can be called in a unit test. It has none unless its options ask for one. */
export interface Plugin<Data = Untyped> extends ThenaPlugin<Data> {
  tool?: PlainToolMiddleware<Data>;
}

export type NextTool = Parameters<PlainToolMiddleware>[1];

/** A unit test's invocation has no `attempt`, and its `next` may be called again. */
export function attemptTool(inv: ToolInvocation, next: NextTool, changes?: ToolChanges): ReturnType<NextTool> {
  return inv.attempt ? inv.attempt(next as () => Promise<ToolOutput>, changes) : next();
}

/** Matches the tool that will run, which an outer layer may have put in place of the one that was called. */
export function listedIn(patterns: readonly string[]) {
  const matches = matchTools(patterns);
  return (inv: { name: string; tool?: { name: string } }) => matches(inv.tool?.name ?? inv.name);
}
