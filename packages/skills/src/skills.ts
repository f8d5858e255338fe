import { checkOptions, is, type RunContext, type ThenaPlugin } from "@thenajs/core";

export interface SkillsOptions {
  /** How often one run may call each tool. By default there is no limit. */
  maxCalls?: number;
}

/** Counts how often a run calls each tool, and refuses the calls past `maxCalls`. */
export function skills(options: SkillsOptions = {}): ThenaPlugin {
  checkOptions("skills()", options, { maxCalls: is.count });
  const { maxCalls = Infinity } = options;
  // One plugin instance serves many concurrent runs, so the counts are keyed by run.
  // The WeakMap frees them when the run is gone.
  const countsByRun = new WeakMap<RunContext, Map<string, number>>();

  return {
    // Other plugins name this one in `before` and `after`. Like the first-party plugins, it has its factory's name.
    name: "skills",
    async tool(inv, next) {
      const counts = countsByRun.get(inv.run) ?? new Map<string, number>();
      const callNumber = (counts.get(inv.name) ?? 0) + 1;
      countsByRun.set(inv.run, counts.set(inv.name, callNumber));
      inv.meta({ callNumber });
      if (callNumber <= maxCalls) return next();
      return { content: `${inv.name} is used up. Answer with what you have.`, isError: true, denied: true };
    },
  };
}
