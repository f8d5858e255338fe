import type { StoredFact } from "./facts.js";
import { sizeOf } from "./notes.js";

/** Without a limit, a very small `maxChars` would make each run read all the facts. */
const MAX_SKIPPED = 50;

/** The facts to show, the oldest first. One that is longer than `maxChars` by itself is skipped. */
export async function newestThatFit(newestFirst: AsyncIterable<StoredFact>, maxChars: number): Promise<StoredFact[]> {
  const fitting: StoredFact[] = [];
  let size = 0;
  let skipped = 0;
  for await (const fact of newestFirst) {
    if (sizeOf(fact) > maxChars && skipped++ < MAX_SKIPPED) continue;
    size += sizeOf(fact);
    if (size > maxChars) return withoutGroupOf(fact, fitting, maxChars / 4).reverse();
    fitting.push(fact);
  }
  return fitting.reverse();
}

/**
 * Leaving out an old fact changes the start of the request, and so loses the prompt cache. Old facts therefore leave in
 * groups, and not one for each new fact.
 */
function withoutGroupOf(leftOut: StoredFact, facts: StoredFact[], groupChars: number): StoredFact[] {
  const groupOf = ({ end }: StoredFact) => Math.floor(end / groupChars);
  const leaving = new Set(facts.slice(1).filter((fact) => groupOf(fact) === groupOf(leftOut)));
  // Facts that several processes add at once have about the same `end`, and may make a group of any size.
  const isTooLarge = [...leaving].reduce((sum, fact) => sum + sizeOf(fact), 0) > groupChars;
  return isTooLarge ? facts : facts.filter((fact) => !leaving.has(fact));
}
