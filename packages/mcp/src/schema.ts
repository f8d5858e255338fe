import { type JsonSchema, messageOf, type Schema } from "@thenajs/core";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";

type Args = Record<string, unknown>;

type PatternReader = (pattern: string, flags: string) => RegExp;

interface Settings {
  useDefaults: boolean;
  regExp: PatternReader;
}

const DATA_KEYWORDS = ["default", "const", "enum"];
const SCHEMA_KEYWORDS = ["items", "prefixItems", "anyOf", "oneOf", "allOf"];
const MAP_KEYWORDS = ["properties", "patternProperties", "$defs", "definitions"];

/** Wraps a tool's JSON Schema as a Standard Schema, so that core validates MCP arguments like any other tool's. */
export function schemaOf(inputSchema: JsonSchema): Schema<Args> {
  // Servers often describe a tool with no arguments as `{}`, and OpenAI refuses an object schema with no `properties`.
  return validating({ type: "object", properties: {}, ...(spelledOut(inputSchema) as JsonSchema) }, regExpOrAnything);
}

/** Generators for Go and Rust write `true` for any value, and `null` for a keyword left out. Providers refuse both. */
function spelledOut(schema: unknown): unknown {
  if (schema === true) return {};
  if (Array.isArray(schema)) return schema.map(spelledOut);
  if (typeof schema !== "object" || schema === null) return schema;
  const keywords = Object.entries(schema).filter(([key, value]) => value !== null || DATA_KEYWORDS.includes(key));
  return Object.fromEntries(
    keywords.map(([key, value]) => {
      if (SCHEMA_KEYWORDS.includes(key)) return [key, spelledOut(value)];
      if (!MAP_KEYWORDS.includes(key)) return [key, value];
      return [key, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, spelledOut(inner)]))];
    }),
  );
}

/**
 * Makes a schema for a tool or an agent's `output` from a JSON Schema (2020-12 or draft 7). It validates values and
 * fills in defaults. `Output` is your word for the type, and is not checked against the schema.
 *
 * @example
 * schemaFromJson<{ city: string }>({ type: "object", properties: { city: { type: "string" } }, required: ["city"] });
 */
export function schemaFromJson<Output = Args>(jsonSchema: JsonSchema): Schema<Output> {
  if (typeof jsonSchema !== "object" || jsonSchema === null || Array.isArray(jsonSchema) || "~standard" in jsonSchema) {
    throw new TypeError('schemaFromJson() takes a JSON Schema as an object, such as { type: "string" }.');
  }
  try {
    return validating(structuredClone(jsonSchema), regExpOf);
  } catch (cause) {
    throw new TypeError(`schemaFromJson(): the schema cannot be used (${messageOf(cause)}). Correct it.`, { cause });
  }
}

function validating<Output>(json: JsonSchema, regExp: PatternReader): Schema<Output> {
  const fits = compile(json, { useDefaults: false, regExp });
  let fillDefaults: ValidateFunction | undefined;

  return {
    "~standard": {
      version: 1,
      vendor: "thena",
      jsonSchema: { input: () => json, output: () => json },
      validate(args) {
        if (!fits(args)) return { issues: (fits.errors ?? []).map(issueOf) };
        fillDefaults ??= compile(json, { useDefaults: true, regExp });
        const filled = structuredClone(args);
        // A default may violate its own schema, such as null for a string. The model is not at fault, so its arguments
        // are then used without defaults.
        return { value: (fillDefaults(filled) ? filled : args) as Output };
      },
    },
  };
}

function compile(schema: JsonSchema, settings: Settings): ValidateFunction {
  const plain = withoutBareNullable(schema) as JsonSchema;
  try {
    // MCP's dialect is 2020-12, unless the schema names another.
    if (!/draft-0/.test(String(schema.$schema))) return compileAs(Ajv2020, plain, settings);
  } catch {
    // Older servers write draft 7 without declaring it, so fall back to that dialect.
  }
  return compileAs(Ajv, plain, settings);
}

function compileAs(
  Dialect: typeof Ajv | typeof Ajv2020,
  schema: JsonSchema,
  { useDefaults, regExp }: Settings,
): ValidateFunction {
  const ajv = new Dialect({
    useDefaults,
    allErrors: true,
    ownProperties: true,
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    logger: false,
    code: { regExp: Object.assign(regExp, { code: "" }) },
  });
  // Ajv throws on draft 4's `id` keyword. With `$async` it would return a promise, which is truthy and so would let any
  // arguments pass.
  return ajv.removeKeyword("id").compile({ ...schema, $async: false });
}

/** Removes OpenAPI's `nullable` where no `type` is beside it. There it means nothing, but makes Ajv throw. */
function withoutBareNullable(value: unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(withoutBareNullable);
  return Object.fromEntries(
    Object.entries(value)
      .filter(([key, inner]) => key !== "nullable" || typeof inner !== "boolean" || "type" in value)
      .map(([key, inner]) => [key, DATA_KEYWORDS.includes(key) ? inner : withoutBareNullable(inner)]),
  );
}

/** Patterns from other languages use escapes that Unicode mode forbids, such as `\_`, so the second try has no flags. */
function regExpOf(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}

/** A pattern that JavaScript cannot parse, such as `(?P<name>.)`, matches everything and is left for the server to check. */
function regExpOrAnything(pattern: string, flags: string): RegExp {
  try {
    return regExpOf(pattern, flags);
  } catch {
    return /(?:)/;
  }
}

function issueOf({ instancePath, message, params }: ErrorObject) {
  const detail = params.additionalProperty ?? params.unevaluatedProperty ?? params.allowedValues ?? params.allowedValue;
  return {
    path: instancePath
      .split("/")
      .slice(1)
      .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~")),
    message: detail === undefined ? `${message}` : `${message} (${JSON.stringify(detail)})`,
  };
}
