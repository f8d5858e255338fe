import type { Entry, RunInput } from "./entries.js";
import type { Standing } from "./standing.js";
import { digest } from "./values.js";

/**
 * The entries that begin a run or, if it has begun, that store a new budget or new tags.
 * Throws if the run was begun with another input.
 */
export function entriesForInput({ input: first }: Pick<Standing, "input">, given: RunInput): Entry[] {
  const { runId, prompt, attachments, state, budget, tags = {} } = given;
  const difference = first && differenceBetween(first, given);
  if (difference) {
    throw new Error(
      `Run "${runId}" was begun with a different "${difference}". To resume it, pass what input(runId) gives. For a new run, use a new runId.`,
    );
  }
  const entries: Entry[] = [];
  if (!first) entries.push({ type: "input", began: Date.now(), input: { runId, prompt, attachments, state, budget } });
  else if (budget && digest(budget) !== digest(first.budget ?? {})) entries.push({ type: "budget", budget });
  if (Object.keys(tags).length && digest(tags) !== digest(first?.tags ?? {})) entries.push({ type: "tags", tags });
  return entries;
}

/** Names the first field in which two inputs differ, ignoring `budget` and `tags`. A missing list equals an empty list. */
function differenceBetween(a: RunInput, b: RunInput): string | undefined {
  const partsOf = ({ prompt, attachments = [], state }: RunInput) => ({
    prompt,
    attachments,
    state: [state?.history ?? [], state?.memory ?? [], state?.notes ?? {}],
  });
  const others: Record<string, unknown> = partsOf(b);
  return Object.entries(partsOf(a)).find(([name, part]) => digest(part) !== digest(others[name]))?.[0];
}
