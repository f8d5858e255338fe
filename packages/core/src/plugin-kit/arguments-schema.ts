import type { Schema } from "../messages/schema.js";

/** The JSON Schema of one argument. */
export type ArgumentSchema = { description?: string } & (
  | { type: "string"; maxLength?: number }
  | { type: "integer"; minimum: number }
);

/**
 * A schema for a tool that takes a few texts or whole numbers, so that a plugin needs no schema library. Each argument
 * is required unless `optional` names it, and others are dropped.
 *
 * @example
 * const schema = argumentsSchema<{ query: string }>({ query: { type: "string", maxLength: 200 } });
 */
export function argumentsSchema<Args>(
  properties: Record<keyof Args, ArgumentSchema>,
  optional: readonly (keyof Args)[] = [],
): Schema<Args> {
  const names = Object.keys(properties) as (keyof Args & string)[];
  const required = names.filter((name) => !optional.includes(name));
  const json = () => ({ type: "object", properties, required });
  function validate(written: unknown) {
    const args = Object(written);
    const given = names.filter((name) => args[name] !== undefined || required.includes(name));
    const issues = given.flatMap((name) => {
      const message = faultOf(args[name], properties[name]);
      return message ? [{ message, path: [name] }] : [];
    });
    return issues.length ? { issues } : { value: Object.fromEntries(given.map((name) => [name, args[name]])) as Args };
  }
  return { "~standard": { version: 1, vendor: "thena", validate, jsonSchema: { input: json, output: json } } };
}

function faultOf(value: unknown, schema: ArgumentSchema): string | undefined {
  if (schema.type === "integer") {
    const fits = Number.isInteger(value) && Number(value) >= schema.minimum;
    return fits ? undefined : `expected a whole number, ${schema.minimum} or more`;
  }
  if (typeof value !== "string") return "expected a string";
  const { maxLength = Infinity } = schema;
  return value.length > maxLength ? `expected at most ${maxLength} characters` : undefined;
}
