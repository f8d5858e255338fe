import type { JsonSchema, ToolSpec } from "@thenajs/core";
import { alternativesOf, type Prompt, parseExactJson, type Reply } from "@thenajs/core/provider";
import { forEachJSONSchemaChild, toStrictJsonSchema } from "openai/lib/transform";
import type { Target } from "./wire.js";

/** Returns `undefined` for a schema that strict mode cannot express, such as a record or a tuple. */
function strictSchema(schema: JsonSchema): JsonSchema | undefined {
  // The SDK lets an array of anything through, but the API demands a type for its items.
  if (JSON.stringify(schema).includes('"items":{}')) return undefined;
  try {
    return toStrictJsonSchema(schema) as JsonSchema;
  } catch {
    return undefined;
  }
}

/**
 * Converts a tool to strict mode. That mode requires every field, so optional fields become nullable, and the model
 * writes `null` to omit one.
 */
export function strictTool(tool: ToolSpec): ToolSpec & { strict?: boolean } {
  const copy = JSON.parse(JSON.stringify(tool.parameters));
  allowNulls(copy);
  const parameters = strictSchema(copy);
  return parameters ? { ...tool, parameters, strict: true } : tool;
}

function allowNulls(schema: JsonSchema): void {
  if (typeof schema !== "object") return;
  forEachJSONSchemaChild(schema, [], (child) => allowNulls(child as JsonSchema));
  // Strict mode supports neither `default` nor `oneOf`. Core still applies both, when it validates the arguments
  // against the tool's own schema.
  delete schema.default;
  if (schema.oneOf) schema.anyOf = schema.oneOf;
  delete schema.oneOf;

  const { properties = {}, required = [] } = schema as { properties?: JsonSchema; required?: string[] };
  for (const key in properties)
    if (!required.includes(key)) properties[key] = { anyOf: [properties[key], { type: "null" }] };
}

/** Removes the nulls that `strictTool` allowed, so that the tool's own schema sees those fields as omitted. */
export function withoutAddedNulls<Data>(reply: Reply<Data>, tools: ToolSpec[]): Reply<Data> {
  for (const part of reply.parts) {
    if (part.type !== "call") continue;
    const root = tools.find((tool) => tool.name === part.name)?.parameters;
    try {
      if (root) part.arguments = JSON.stringify(dropNulls(parseExactJson(part.arguments), [root], root));
    } catch {
      // Arguments that are not JSON stay as the model wrote them.
    }
  }
  return reply;
}

function dropNulls(value: unknown, schemas: unknown[], root: JsonSchema): unknown {
  if (typeof value !== "object" || value === null) return value;
  const expand = (list: unknown[]) =>
    list.flatMap((schema) => (schema ? alternativesOf(schema as JsonSchema, root) : []));
  const shapes = expand(schemas);
  if (Array.isArray(value))
    return value.map((item) =>
      dropNulls(
        item,
        shapes.map((shape) => shape.items),
        root,
      ),
    );

  const fields = Object.entries(value).flatMap(([key, field]) => {
    const allowed = expand(shapes.map((shape) => (shape.properties as JsonSchema | undefined)?.[key]));
    const wasAdded = field === null && allowed.length > 0 && !allowed.some(takesNull);
    return wasAdded ? [] : [[key, dropNulls(field, allowed, root)]];
  });
  return Object.fromEntries(fields);
}

function takesNull(schema: JsonSchema): boolean {
  const values = "const" in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
  return values ? values.includes(null) : [schema.type ?? "null"].flat().includes("null");
}

/**
 * The response format that enforces `output`, or `undefined` if the server cannot enforce it. The system prompt asks
 * for the schema either way.
 */
export function answerFormat({ output, tools }: Prompt, { isOpenAI, strict, outputFormat }: Target) {
  // OpenAI accepts only an object schema. Compatible servers apply the schema to every reply, which would stop the
  // model from calling tools.
  if (!output || (isOpenAI ? output.type !== "object" : tools.length > 0)) return undefined;
  if (outputFormat === "prompt") return undefined;
  if (outputFormat === "json_object") return output.type === "object" ? { type: outputFormat } : undefined;
  const schema = strict ? strictSchema(output) : undefined;
  const json_schema = { name: "answer", schema: schema ?? output, strict: schema !== undefined };
  return { type: "json_schema" as const, json_schema };
}
