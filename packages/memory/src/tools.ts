import type { Tool } from "@thenajs/core";
import { argumentsSchema } from "@thenajs/core/plugin";
import { type Facts, MAX_FACT_CHARS } from "./facts.js";
import { referencesTo } from "./notes.js";
import { search } from "./search.js";

export const RECALL = "recall";

const factSchema = argumentsSchema({
  fact: { type: "string", maxLength: MAX_FACT_CHARS, description: "One short sentence that makes sense on its own." },
});
const idSchema = argumentsSchema({ id: { type: "string", description: "The id of the note." } });
const querySchema = argumentsSchema({
  query: { type: "string", maxLength: 200, description: "A few words that the note may contain." },
});

/** What these tools do depends on the user, and not only on the arguments, so no cache may answer for them. */
export const toolsFor = (facts: Facts): Tool[] => [
  {
    name: "remember",
    description: "Keeps one lasting fact about the user as a note, for later conversations.",
    schema: factSchema,
    // Not marked idempotent: a resume would then repeat a call that a crash cut short, and could bring back a fact that
    // has been erased since.
    cacheable: false,
    execute: async ({ fact }) => `Kept as note ${(await facts.add(fact)).id}.`,
  },
  {
    name: "forget",
    description: "Removes a note that is wrong or out of date, or that the user wants forgotten.",
    schema: idSchema,
    annotations: { idempotent: true, destructive: true },
    cacheable: false,
    execute: async ({ id }) => ((await facts.remove(id)) ? "Removed." : "There is no note with that id."),
  },
  {
    name: RECALL,
    description: "Searches all your notes about the user, including older ones that are not shown.",
    schema: querySchema,
    annotations: { readOnly: true },
    cacheable: false,
    execute: async ({ query }) =>
      referencesTo(await search(facts.newestFirst(), query)) || "No note matches. Try other words.",
  },
];
