// Writes a tool as TypeScript, which is shorter than JSON Schema, and is what a model expects beside code.
import type { JsonSchema, ToolSpec } from "@thenajs/core";

/** The keywords that a type cannot express, and that a model needs for a valid call. */
const LIMITS = [
  "default",
  "format",
  "pattern",
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "maxLength",
  "maxItems",
];
const PRIMITIVES = new Map(
  Object.entries({ string: "string", number: "number", integer: "number", boolean: "boolean", null: "null" }),
);
/** References that fan out could otherwise make a signature of any size. */
const MAX_REFERENCES = 100;

const keyOf = (name: string) => (/^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name));
const comment = (text: string) => (text.trim() ? `/** ${text.trim().replaceAll("*/", "* /")} */ ` : "");
const union = (types: string[]) => [...new Set(types)].join(" | ") || "never";

/** Each is written once, as every request needs it. */
const types = new WeakMap<JsonSchema, string>();

export function signatureOf({ name, description, parameters }: ToolSpec): string {
  if (!types.has(parameters)) types.set(parameters, typeOfRoot(parameters));
  return `  ${comment(description)}${keyOf(name)}(args: ${types.get(parameters)}): Promise<any>;`;
}

function typeOfRoot(root: JsonSchema): string {
  const open = new Set<string>();
  let references = 0;

  function referred(pointer: string): string {
    if (open.has(pointer) || ++references > MAX_REFERENCES) return "any";
    const steps = pointer.split("/").slice(1);
    open.add(pointer);
    const type = typeOf(steps.reduce<unknown>((schema, step) => Object(schema)[step], root));
    open.delete(pointer);
    return type;
  }

  function typeOf(given: unknown): string {
    const schema: JsonSchema = Object(given);
    const alternatives = schema.anyOf ?? schema.oneOf;
    if (typeof schema.$ref === "string") return referred(schema.$ref);
    if ("const" in schema) return JSON.stringify(schema.const);
    if (Array.isArray(schema.enum)) return union(schema.enum.map((value) => JSON.stringify(value)));
    if (schema.properties) return objectOf(schema);
    if (Array.isArray(alternatives)) return union(alternatives.map(typeOf));
    if (Array.isArray(schema.allOf)) return schema.allOf.map((part) => `(${typeOf(part)})`).join(" & ");
    return union([schema.type].flat().map((type) => typeOfKind(String(type), schema)));
  }

  function typeOfKind(kind: string, schema: JsonSchema): string {
    if (kind === "object") return `Record<string, ${typeOf(schema.additionalProperties)}>`;
    if (kind !== "array") return PRIMITIVES.get(kind) ?? "any";
    const items = schema.prefixItems ?? schema.items;
    return Array.isArray(items) ? `[${items.map(typeOf).join(", ")}]` : `Array<${typeOf(items)}>`;
  }

  function objectOf({ properties, required, type }: JsonSchema): string {
    const fields = Object.entries(Object(properties)).map(([name, field]) => {
      const mark = Array.isArray(required) && required.includes(name) ? "" : "?";
      return `${comment(remarksOn(Object(field)))}${keyOf(name)}${mark}: ${typeOf(field)}`;
    });
    return `{ ${fields.join("; ")} }${[type].flat().includes("null") ? " | null" : ""}`;
  }

  return typeOf(root);
}

function remarksOn(schema: JsonSchema): string {
  // zod bounds every integer by the safe range, and adds a long pattern to each format.
  const isTelling = (key: string) =>
    key in schema && Math.abs(Number(schema[key])) !== Number.MAX_SAFE_INTEGER && !(key === "pattern" && schema.format);
  const limits = LIMITS.filter(isTelling).map((key) => `@${key} ${JSON.stringify(schema[key])}`);
  return [schema.description ?? "", ...(schema.type === "integer" ? ["@integer"] : []), ...limits].join(" ");
}
