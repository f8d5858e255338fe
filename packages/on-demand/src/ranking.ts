import { jsonSchemaOf, type Tool } from "@thenajs/core";
import MiniSearch from "minisearch";
import { folded, keywordsOf, wordsOf } from "./words.js";

/** Bounds memory, because each run may bring tools of its own. */
const MAX_INDEXES = 32;

const documentOf = ({ name, description, schema }: Tool) => ({
  name,
  description,
  parameters: Object.keys(jsonSchemaOf(schema).properties ?? {}).join(" "),
});
type Document = ReturnType<typeof documentOf>;

function buildIndex(documents: Document[], stem: (word: string) => string): MiniSearch {
  const index = new MiniSearch({
    idField: "name",
    fields: ["name", "description", "parameters"],
    tokenize: wordsOf,
    // The word itself is kept for a query with a typo, whose stem is no guide.
    processTerm: (word) => [...new Set([stem(word), word])],
    searchOptions: {
      tokenize: keywordsOf,
      processTerm: stem,
      boost: { name: 3 },
      // Short words match exactly, or "a" would match every word that starts with it.
      prefix: (word) => word.length > 2,
      fuzzy: (word) => word.length > 4 && 0.2,
    },
  });
  index.addAll(documents);
  return index;
}

/** The tools that have a word of the query inside a longer word, as in a German compound or after an Arabic article. */
function containing(query: string, documents: Document[]): string[] {
  const words = keywordsOf(query).filter((word) => word.length > (/^[a-z]+$/.test(word) ? 4 : 1));
  return documents
    .map(({ name, description }) => {
      const text = folded(`${name} ${description}`);
      return { name, count: words.filter((word) => text.includes(word)).length };
    })
    .filter(({ count }) => count)
    .sort((a, b) => b.count - a.count)
    .map(({ name }) => name);
}

/** The default search. It gives the names of the matching tools, the best first. */
export function keywordRanking(): (query: string, tools: readonly Tool[]) => Promise<string[]> {
  // Keyed by the indexed text, because a tool source may make new objects for the same tools in every run.
  const indexes = new Map<string, MiniSearch>();

  return async (query, tools) => {
    // The package has no CommonJS build.
    const { stemmer } = await import("stemmer");
    const documents = tools.map(documentOf);
    const key = JSON.stringify(documents);
    const index = indexes.get(key) ?? buildIndex(documents, stemmer);
    // A Map keeps the order of insertion, so the first key is the least recently used.
    indexes.delete(key);
    indexes.set(key, index);
    if (indexes.size > MAX_INDEXES) indexes.delete(indexes.keys().next().value as string);

    const named = index.has(query.trim()) ? [query.trim()] : [];
    return [...named, ...index.search(query).map(({ id }) => id), ...containing(query, documents)];
  };
}
