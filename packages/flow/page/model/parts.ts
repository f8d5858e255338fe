// A journalled run may take several calls of `app.run()`, as after a pause or a crash. Each call is a part of it.
import { outcomeOf } from "./status.js";
import type { Run, RunNode } from "./tree.js";

/** Whether `later`, which has the same `runId`, goes on from `earlier`. */
export function continues(later: Run, earlier: Run): boolean {
  const { journalBegan } = earlier.root.data;
  if (journalBegan !== undefined) return journalBegan === later.root.data.journalBegan;
  // An older report does not name its journal, nor does a run that crashed before it could.
  return later.root.data.resumed === true && (earlier.cutOff || outcomeOf(earlier.root) === "paused");
}

/** The parts that this run resumes, then the run itself. */
export function partsOf(run: Run): Run[] {
  const parts = [];
  for (let part: Run | undefined = run; part; part = part.resumes) parts.push(part);
  return parts.reverse();
}

export const firstPartOf = (run: Run) => partsOf(run)[0] as Run;

/** The latest resume of a run, or the run itself. It stands for all the parts in the list of runs. */
export function lastPartOf(run: Run): Run {
  while (run.resumedBy) run = run.resumedBy;
  return run;
}

/** Adds up a figure of the root over a run and the parts that it resumes. */
export function sumOverParts(run: Run, figure: (root: RunNode) => number): number {
  return partsOf(run).reduce((sum, { root }) => sum + figure(root), 0);
}
