// An imported tool call has only a digest of its arguments, so a resume has to validate it again.
import type { ToolInvocation } from "@thenajs/core";
import type { Identity } from "../journal/entries.js";
import { digest, toJson } from "../journal/values.js";

/**
 * True if the call is the journal's call, plus arguments that the tool's schema has since gained a default for.
 * `written` is what the model wrote. It stands in for `keys` in journals that lack them.
 */
export async function onlyGainedDefaults(inv: ToolInvocation, known: Identity, written: unknown): Promise<boolean> {
  const keys = known.keys ?? keysIn(written);
  const earlier = JSON.parse(JSON.stringify(JSON.parse(toJson(inv.args)), keys));
  if (known.tool?.name !== inv.name || known.tool.args !== digest(earlier)) return false;

  // The new arguments must come from the schema, and not from a hook.
  const schemaGivesArgs = async (input: unknown) => {
    const checked = await inv.tool.schema["~standard"].validate(structuredClone(input));
    return !checked.issues && digest(checked.value) === digest(inv.args);
  };
  const results = await Promise.allSettled([written, earlier].map(schemaGivesArgs));
  return results.some((result) => result.status === "fulfilled" && result.value);
}

/** The names of an object's keys, at any depth. */
function keysIn(value: unknown): string[] {
  const keys = new Set<string>();
  JSON.parse(toJson(value ?? {}), function (key, part) {
    if (key && !Array.isArray(this)) keys.add(key);
    return part;
  });
  return [...keys];
}
