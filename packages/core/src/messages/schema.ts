import type { StandardJSONSchemaV1, StandardSchemaV1 } from "@standard-schema/spec";
import { parseExactJson } from "../checks/big-integers.js";
import { deepCopy, frozenCopy, jsonSize } from "../checks/json.js";
import { is } from "../checks/options.js";
import { messageOf } from "./errors.js";
import type { JsonSchema } from "./provider.js";
import { repair } from "./repair.js";

/** A Standard Schema that can give its JSON Schema: zod 4, ArkType, or Valibot through its converter. */
export type Schema<Output = unknown> = StandardSchemaV1<unknown, Output> & StandardJSONSchemaV1<unknown, Output>;

export type Checked = StandardSchemaV1.Result<unknown>;

const converted = new WeakMap<Schema, JsonSchema>();

/** The input side of a schema, as the model is shown it. Converted once, and frozen. */
export function jsonSchemaOf(schema: Schema): JsonSchema {
  let json = converted.get(schema);
  if (!json) {
    const { $schema: _, ...rest } = schema["~standard"].jsonSchema.input({ target: "draft-07" });
    json = frozenCopy(rest);
    converted.set(schema, json);
  }
  return json;
}

export const isSchema = is.rule(
  "a Standard Schema that can give its JSON Schema (zod 4 but not zod/mini, ArkType, or Valibot in toStandardJsonSchema())",
  (value) => {
    const standard = (value as Partial<Schema> | undefined)?.["~standard"];
    return typeof standard?.validate === "function" && typeof standard.jsonSchema?.input === "function";
  },
  (owner, schema: Schema, name) => {
    try {
      jsonSchemaOf(schema);
    } catch (cause) {
      throw new TypeError(`${owner}: "${name}" has no JSON Schema (${messageOf(cause)}). Use JSON types in it.`, {
        cause,
      });
    }
  },
);

/** The result of a check, and the places that had to be repaired first. */
export type Repaired = Checked & { repaired?: string[] };

type RepairRules = Parameters<typeof repair>[2];

/** Checks a value that a model wrote. Only if it does not fit as written is it repaired, and checked again. */
export function checkOrRepair(schema: Schema, written: unknown, rules?: RepairRules): Repaired | Promise<Repaired> {
  const checked = validateCopy(schema, written);
  if (checked instanceof Promise) return checked.then((settled) => orRepair(schema, written, settled, rules));
  return orRepair(schema, written, checked, rules);
}

const validateCopy = (schema: Schema, value: unknown) => schema["~standard"].validate(deepCopy(value));

function orRepair(
  schema: Schema,
  written: unknown,
  checked: Checked,
  rules?: RepairRules,
): Repaired | Promise<Repaired> {
  if (!checked.issues) return checked;
  const { value, places } = repair(written, jsonSchemaOf(schema), rules);
  if (places.length === 0) return checked;
  return Promise.resolve(validateCopy(schema, value)).then((again) => ({ ...again, repaired: places }));
}

/** Reads a model's answer as the runtime does for an agent with an `output` schema. */
export async function parseAnswer(schema: Schema, text: string): Promise<StandardSchemaV1.Result<unknown>> {
  const checked = await readAnswer(schema, text, true);
  return checked.issues ? { issues: checked.issues } : { value: checked.value };
}

export async function readAnswer(schema: Schema, text: string, mayRepair: boolean): Promise<Repaired> {
  const whole = text.trim();
  // Models without a JSON mode tend to answer in a code fence.
  const json = whole.startsWith("```") && whole.endsWith("```") ? whole.slice(3, -3).replace(/^json/i, "") : whole;
  let value: unknown;
  try {
    value = mayRepair ? parseExactJson(json) : JSON.parse(json);
  } catch (error) {
    // A sentence may stand before or after the fence. With two fences, nobody can tell which is the answer.
    const [, fenced, ...after] = whole.split(/^[ \t]*```(?:json)?[ \t]*\r?$|```json\b|```$/im);
    if (!mayRepair || fenced === undefined || after.length !== 1) {
      return { issues: [{ message: `not valid JSON (${messageOf(error)})` }] };
    }
    const checked = await readAnswer(schema, fenced, true);
    return { ...checked, repaired: ["(fence)", ...(checked.repaired ?? [])] };
  }
  return mayRepair && jsonSize(value) !== Infinity ? checkOrRepair(schema, value) : schema["~standard"].validate(value);
}

const MOST_ISSUES = 20;

export function describeIssues(issues: readonly StandardSchemaV1.Issue[]): string {
  const lines = Array.from(issues.slice(0, MOST_ISSUES), ({ path = [], message }) => {
    const place = Array.from(path, (part) => String(typeof part === "object" ? part.key : part)).join(".");
    return place ? `${place}: ${message}` : message;
  });
  return lines.join("; ") + (issues.length > MOST_ISSUES ? `; and ${issues.length - MOST_ISSUES} more` : "");
}

/** A schema for core's own tools, so that core needs no schema library. `problemWith` says why a value does not fit. */
export function simpleSchema<Output>(
  json: JsonSchema,
  problemWith: (value: Output) => string | undefined,
): Schema<Output> {
  const validate = (value: unknown) => {
    const message = problemWith(value as Output);
    return message ? { issues: [{ message }] } : { value: value as Output };
  };
  return {
    "~standard": { version: 1, vendor: "thena/core", validate, jsonSchema: { input: () => json, output: () => json } },
  };
}
