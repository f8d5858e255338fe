import type { Schema, Tool } from "@thenajs/core";
import { type Facts, MAX_FACT_CHARS } from "./facts.js";
import { referencesTo } from "./notes.js";
import { search } from "./search.js";

export const RECALL = "recall";

/** A Standard Schema for an object with one text. Three small tools do not justify a dependency on a schema library. */
function oneText<Name extends string>(name: Name, maxLength: number, description: string) {
  const json = { type: "object", properties: { [name]: { type: "string", maxLength, description } }, required: [name] };
  function validate(value: unknown) {
    const text: unknown = Object(value)[name];
    if (typeof text === "string" && text.trim() && text.length <= maxLength) return { value: { [name]: text } };
    return { issues: [{ message: `expected a text of 1 to ${maxLength} characters`, path: [name] }] };
  }
  const jsonSchema = { input: () => json, output: () => json };
  return { "~standard": { version: 1, vendor: "thena", validate, jsonSchema } } as Schema<Record<Name, string>>;
}

const factSchema = oneText("fact", MAX_FACT_CHARS, "One short sentence that makes sense on its own.");
const idSchema = oneText("id", 100, "The id of the note.");
const querySchema = oneText("query", 200, "A few words that the note may contain.");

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
