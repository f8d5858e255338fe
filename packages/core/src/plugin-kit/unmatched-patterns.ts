import type { StartingAgent } from "../app/plugin.js";
import type { RunContext } from "../define/context.js";
import { matchTools } from "../define/patterns.js";
import type { ChatInvocation } from "../onion/invocation.js";

/** A tool pattern, and the option that holds it, such as `deny[0]`. */
export interface ToolPattern {
  option: string;
  pattern: string;
}

/** Bounds the names that are kept for suggestions, since each run may bring tools of its own. */
const MAX_NAMES = 1000;

/**
 * Warns once of each pattern that matches no tool, such as a misspelt name. It waits until a run has finished, because
 * the tool may belong to a later agent. For the same reason it waits until each handoff and sub-agent has been called.
 * Tools can differ by run, so this cannot be an error.
 */
export function unmatchedPatterns(owner: string, patterns: readonly ToolPattern[]) {
  let unmatched = patterns.map((one) => ({ ...one, matches: matchTools([one.pattern]) }));
  const names = new Set<string>();
  const warned = new Set<ToolPattern>();
  const watched = new WeakSet<RunContext>();
  /** The transfers and sub-agents that were offered, and whether each has been called. */
  const leadToAgents = new Map<string, boolean>();

  function seeTool(name: string): void {
    if (unmatched.length === 0 || names.has(name)) return;
    if (names.size < MAX_NAMES) names.add(name);
    unmatched = unmatched.filter(({ matches }) => !matches(name));
  }

  /** For `provideTools`. It adds none, and sees those that a layer such as toolSearch hides from the model. */
  function seeAgent({ tools, declaredTools }: StartingAgent): [] {
    if (unmatched.length === 0) return [];
    for (const name of declaredTools) seeTool(name);
    for (const { name, annotations } of tools) {
      seeTool(name);
      const leadsToAgent = annotations?.reentrant || name.startsWith("transfer_to_");
      if (leadsToAgent && !leadToAgents.has(name) && leadToAgents.size < MAX_NAMES) leadToAgents.set(name, false);
    }
    return [];
  }

  function seeCall(name: string): void {
    seeTool(name);
    if (leadToAgents.has(name)) leadToAgents.set(name, true);
  }

  function seeRequest({ tools, run }: ChatInvocation): void {
    if (unmatched.length === 0) return;
    for (const { name } of tools) seeTool(name);
    if (names.size === 0 || watched.has(run)) return;
    watched.add(run);
    // A run that paused or failed may not have reached all its agents.
    run.onDispose(() => run.signal.aborted || warn());
  }

  function warn(): void {
    if ([...leadToAgents.values()].includes(false)) return;
    for (const { option, pattern } of unmatched.filter((one) => !warned.has(one) && warned.add(one))) {
      process.emitWarning(
        `${owner}: "${pattern}" in ${option} matches no tool seen so far, so it has had no effect. ` +
          `The closest tool is "${closest(pattern, names)}". Correct the pattern, unless it is for a tool of other runs.`,
        { type: "ThenaWarning", code: "THENA_UNMATCHED_TOOL" },
      );
    }
  }

  return { seeAgent, seeRequest, seeCall, list: (): readonly ToolPattern[] => unmatched };
}

/** The name whose pairs of adjacent letters overlap most with the pattern's (the Dice coefficient). */
function closest(pattern: string, names: Iterable<string>): string | undefined {
  const wanted = letterPairs(pattern);
  const scored = Array.from(names, (name) => {
    const pairs = letterPairs(name);
    return { name, score: pairs.filter((pair) => wanted.includes(pair)).length / (pairs.length + wanted.length) };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.name;
}

function letterPairs(text: string): string[] {
  const letters = ` ${text.toLowerCase().replace(/[*_-]/g, "")} `;
  return Array.from({ length: letters.length - 1 }, (_, at) => letters.slice(at, at + 2));
}
