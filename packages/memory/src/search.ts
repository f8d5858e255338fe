import type { Fact } from "./facts.js";

const MAX_FOUND = 10;

/** Without letter case and accents. */
const plain = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toUpperCase();

/** The segmenter also finds the words of languages that have no spaces. */
function wordsOf(query: string): string[] {
  const pieces = [...new Intl.Segmenter("en", { granularity: "word" }).segment(query)];
  const words = pieces.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
  return [...new Set((words.length ? words : [query.trim()]).map(plain))];
}

/** The facts that best match the query. A rare word counts for more, and among equals the newer fact comes first. */
export async function search(newestFirst: AsyncIterable<Fact>, query: string): Promise<Fact[]> {
  const words = wordsOf(query).map((text) => ({ text, facts: 0 }));
  // Facts that hold the same words rank the same, so only the newest few of each such set are kept.
  const sets = new Map<string, { held: typeof words; facts: Fact[] }>();
  let total = 0;
  for await (const fact of newestFirst) {
    total++;
    const text = plain(fact.text);
    const held = words.filter((word) => text.includes(word.text));
    if (held.length === 0) continue;
    for (const word of held) word.facts++;
    const name = held.map((word) => word.text).join(" ");
    const set = sets.get(name) ?? { held, facts: [] };
    sets.set(name, set);
    if (set.facts.length < MAX_FOUND) set.facts.push(fact);
  }
  const scoreOf = (held: typeof words) => held.reduce((sum, word) => sum + Math.log(1 + total / word.facts), 0);
  return [...sets.values()]
    .sort((a, b) => scoreOf(b.held) - scoreOf(a.held))
    .flatMap(({ facts }) => facts)
    .slice(0, MAX_FOUND);
}
