import type { Run } from "../run/run.js";
import type { Scope } from "../stopping/scope.js";
import type { BudgetMeter } from "./budget.js";

/** What a nested run has of its own, as a stack frame is to a function call. The top-level run has one too. */
export interface Frame {
  readonly run: Run;
  /** The scope that this frame's own budget, or a spent `maxRounds`, ends. */
  readonly root: Scope;
  readonly meter: BudgetMeter;
  /** How many nested runs and `ctx.callTool()` calls deep this frame is. */
  readonly depth: number;
  /** What exists once in a run: each agent's hooks, each workflow's `state`, and a mark for each team that has started. */
  readonly instances: Map<object, unknown>;
}

/** The value under `key`, made by `make` the first time. */
export function once<T>(made: Map<object, unknown>, key: object, make: () => T): T {
  if (!made.has(key)) made.set(key, make());
  return made.get(key) as T;
}
