import { parseExactJson } from "../checks/big-integers.js";
import { isPlainObject, jsonSize, MAX_NESTING } from "../checks/json.js";
import { alternativesOf } from "./json-schema.js";
import type { JsonSchema } from "./provider.js";

/**
 * Mends two slips that models make, where the schema leaves no doubt: an array or object written as a JSON string, and
 * `null` for a property that was meant to be left out. Returns a copy, and the places that it changed.
 */
export function repair(
  written: unknown,
  root: JsonSchema,
  { keepsNulls = false } = {},
): { value: unknown; places: string[] } {
  const places: string[] = [];
  const open = (schemas: unknown[]) => schemas.flatMap((schema) => alternativesOf(schema as JsonSchema, root));

  function mend(given: unknown, schemas: JsonSchema[], path: string[]): unknown {
    if (path.length > MAX_NESTING) return given;
    const value = typeof given === "string" && !allows(schemas, "string") ? decoded(given, schemas) : given;
    if (value !== given) places.push(path.join(".") || "(all)");
    if (Array.isArray(value)) {
      const arrays = schemas.filter((schema) => allows([schema], "array"));
      return value.map((item, at) => mend(item, open(arrays.map((one) => itemOf(one, at))), [...path, String(at)]));
    }
    if (!isPlainObject(value)) return value;

    const objects = schemas.filter((schema) => allows([schema], "object"));
    const entries = Object.entries(value).flatMap(([key, item]) => {
      const inner = open(objects.map((schema) => propertyOf(schema, key)));
      const meansLeftOut =
        item === null && !keepsNulls && !allows(inner, "null") && objects.some((one) => isOptional(one, key));
      if (!meansLeftOut) return [[key, mend(item, inner, [...path, key])]];
      places.push([...path, key].join("."));
      return [];
    });
    return Object.fromEntries(entries);
  }

  return { value: mend(written, open([root]), []), places };
}

/** A schema that names no type may allow anything, and so may a place that has no schema. */
const allows = (schemas: JsonSchema[], type: string) =>
  schemas.length === 0 ||
  schemas.some((one) => [one.type ?? type].flat().includes(type) || (type === "null" && one.nullable === true));

/** Only a declared property counts. In a record the model chose the key, so its `null` may mean "clear this". */
const isOptional = ({ properties, required }: JsonSchema, key: string) =>
  isPlainObject(properties) && Object.hasOwn(properties, key) && !(Array.isArray(required) && required.includes(key));

const propertyOf = ({ properties, additionalProperties }: JsonSchema, key: string) =>
  isPlainObject(properties) && Object.hasOwn(properties, key) ? properties[key] : additionalProperties;

function itemOf({ items, prefixItems = items, additionalItems = items }: JsonSchema, index: number): unknown {
  return Array.isArray(prefixItems) ? (prefixItems[index] ?? additionalItems) : items;
}

/** The array or object that `text` is the JSON of, if the schema takes one. Otherwise `text` itself. */
function decoded(text: string, schemas: JsonSchema[]): unknown {
  try {
    const value = parseExactJson(text);
    const type = Array.isArray(value) ? "array" : isPlainObject(value) ? "object" : undefined;
    return type && allows(schemas, type) && jsonSize(value) !== Infinity ? value : text;
  } catch {
    return text;
  }
}
