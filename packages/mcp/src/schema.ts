import type { JsonSchema, Schema } from "@thenajs/core";
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";

type Args = Record<string, unknown>;

/** A tool's JSON Schema as a Standard Schema, so that core checks its arguments like any other's. */
export function schemaOf(inputSchema: JsonSchema): Schema<Args> {
  // OpenAI refuses an object schema with no `properties`.
  const json = { ...inputSchema, properties: inputSchema.properties ?? {} };
  const fits = compile(json, false);
  let fillDefaults: ValidateFunction | undefined;

  return {
    "~standard": {
      version: 1,
      vendor: "thena",
      jsonSchema: { input: () => json, output: () => json },
      validate(args) {
        if (!fits(args)) return { issues: (fits.errors ?? []).map(issueOf) };
        fillDefaults ??= compile(json, true);
        const filled = structuredClone(args);
        // A default that breaks its own schema, such as null for a string, is not the model's mistake.
        return { value: (fillDefaults(filled) ? filled : args) as Args };
      },
    },
  };
}

function compile(schema: JsonSchema, useDefaults: boolean): ValidateFunction {
  // MCP's dialect is 2020-12, unless the schema names another.
  const Dialect = /draft-0/.test(String(schema.$schema)) ? Ajv : Ajv2020;
  const ajv = new Dialect({
    useDefaults,
    allErrors: true,
    ownProperties: true,
    strict: false,
    meta: false,
    validateSchema: false,
    validateFormats: false,
    logger: false,
    code: { regExp: Object.assign(regExpOf, { code: "" }) },
  });
  // Ajv throws at draft 4's `id`, and with `$async` it would answer with a promise, which passes for a yes.
  return ajv.removeKeyword("id").compile({ ...schema, $async: false });
}

/** Patterns from other languages escape more than Unicode mode allows, as in `\_`. */
function regExpOf(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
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
