import type { Fact } from "./facts.js";

const MAX_FOUND = 10;

/** Without letter case and accents. */
const plain = (text: string) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toUpperCase();

/** With a space on each side of every word, so that `includes` can tell where one begins and ends. */
const spaced = (text: string) => ` ${text.replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")} `;

/**
 * What to look for. Each word counts as a part of a word, as the start of one, and whole. So "cat" finds "cat" before
 * "cats", and both before "vacation". The segmenter also finds the words of languages that have no spaces.
 */
function termsOf(query: string): string[] {
  const pieces = [...new Intl.Segmenter("en", { granularity: "word" }).segment(query)];
  const words = pieces.filter(({ isWordLike }) => isWordLike).map(({ segment }) => plain(segment));
  if (words.length === 0) return [plain(query.trim())];
  return [...new Set(words.flatMap((word) => [word, spaced(word).trimEnd(), spaced(word)]))];
}

/** The facts that best match the query. A rare word counts for more, and among equals the newer fact comes first. */
export async function search(newestFirst: AsyncIterable<Fact>, query: string): Promise<Fact[]> {
  const terms = termsOf(query).map((text) => ({ text, facts: 0 }));
  // Facts that hold the same terms rank the same, so only the newest few of each such set are kept.
  const sets = new Map<string, { held: typeof terms; facts: Fact[] }>();
  let total = 0;
  for await (const fact of newestFirst) {
    total++;
    const bare = plain(fact.text);
    const text = bare + spaced(bare);
    const held = terms.filter((term) => text.includes(term.text));
    if (held.length === 0) continue;
    for (const term of held) term.facts++;
    const name = held.map((term) => term.text).join("\n");
    const set = sets.get(name) ?? { held, facts: [] };
    sets.set(name, set);
    if (set.facts.length < MAX_FOUND) set.facts.push(fact);
  }
  const scoreOf = (held: typeof terms) => held.reduce((sum, term) => sum + Math.log(1 + total / term.facts), 0);
  return [...sets.values()]
    .sort((a, b) => scoreOf(b.held) - scoreOf(a.held))
    .flatMap(({ facts }) => facts)
    .slice(0, MAX_FOUND);
}
