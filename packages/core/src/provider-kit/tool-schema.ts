import { alternativesOf } from "../messages/json-schema.js";
import type { JsonSchema } from "../messages/provider.js";

/**
 * Rewrites draft 7 tuples (an array under `items`), for which OpenAI and Anthropic reject the whole request. The result
 * has `prefixItems`, and a union under `items`. That is valid in every draft, and a server that does not know
 * `prefixItems` still sees the item types. OpenAI also rejects an array with no `items`, so that gets `{}`.
 */
export function withPortableArrays(schema: JsonSchema): JsonSchema {
  const json = JSON.stringify(schema, (key, value) => {
    if (key === "$ref" && typeof value === "string") return value.replace(/\/items(?=\/\d+(\/|$))/g, "/prefixItems");
    if (![value?.type].flat().includes("array")) return value;
    if (!Array.isArray(value.items)) return value.items === undefined ? { ...value, items: {} } : value;
    const { items, additionalItems: others, ...rest } = value;
    const anyOf = typeof others === "object" ? [...items, others] : items;
    return {
      ...(others === false && { maxItems: items.length }),
      ...rest,
      prefixItems: items.length > 0 ? items : undefined,
      items: anyOf.length > 0 ? { anyOf } : {},
    };
  });
  return JSON.parse(json);
}

/** Moves each `pattern` that looks ahead or behind into the description. Core still validates against the real schema. */
export function withoutLookaround(schema: JsonSchema): JsonSchema {
  const json = JSON.stringify(schema, (_key, value) => {
    if (typeof value?.pattern !== "string" || !/\(\?<?[=!]/.test(value.pattern)) return value;
    const { pattern, description = "", ...rest } = value;
    return { ...rest, description: `${description} Must match /${pattern}/`.trim() };
  });
  return JSON.parse(json);
}

/**
 * Servers require a tool's schema to be an object with `properties` at the top level. So a top-level union becomes one
 * object that allows the properties of all its members. Core still validates the arguments against the real schema.
 */
export function asObjectSchema(schema: JsonSchema): JsonSchema {
  const { anyOf, oneOf, allOf, $ref, ...rest } = schema;
  if (!(anyOf ?? oneOf ?? allOf ?? $ref)) return { type: "object", properties: {}, ...schema };

  const members = alternativesOf(schema, schema);
  const choices = new Map<string, unknown[]>();
  for (const [key, choice] of members.flatMap((member) => Object.entries(member.properties ?? {}))) {
    choices.set(key, [...(choices.get(key) ?? []), choice]);
  }
  const requiredBy = (key: string) => (member: JsonSchema) => (member.required as string[] | undefined)?.includes(key);
  return {
    ...rest,
    type: "object",
    properties: Object.fromEntries(Array.from(choices, ([key, all]) => [key, all[1] ? { anyOf: all } : all[0]])),
    required: [...choices.keys()].filter(
      (key) => requiredBy(key)(rest) || members[allOf ? "some" : "every"](requiredBy(key)),
    ),
  };
}
