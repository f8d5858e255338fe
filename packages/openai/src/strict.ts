import type { JsonSchema, ToolSpec } from "@thenajs/core";
import { alternativesOf, type Prompt, type Reply } from "@thenajs/core/provider";
import { forEachJSONSchemaChild, toStrictJsonSchema } from "openai/lib/transform";
import type { Target } from "./wire.js";

/** `undefined` for what strict mode cannot say, such as a record or a tuple. */
function strictSchema(schema: JsonSchema): JsonSchema | undefined {
  try {
    return toStrictJsonSchema(schema) as JsonSchema;
  } catch {
    return undefined;
  }
}

/** In strict mode every field is required, so the model leaves out an optional one by writing `null`. */
export function strictTool(tool: ToolSpec): ToolSpec & { strict?: boolean } {
  const copy = JSON.parse(JSON.stringify(tool.parameters));
  allowNulls(copy);
  const parameters = strictSchema(copy);
  return parameters ? { ...tool, parameters, strict: true } : tool;
}

function allowNulls(schema: JsonSchema): void {
  if (typeof schema !== "object") return;
  forEachJSONSchemaChild(schema, [], (child) => allowNulls(child as JsonSchema));
  // Strict mode has neither keyword, and the tool's own schema applies both.
  delete schema.default;
  if (schema.oneOf) schema.anyOf = schema.oneOf;
  delete schema.oneOf;

  const { properties = {}, required = [] } = schema as { properties?: JsonSchema; required?: string[] };
  for (const key in properties)
    if (!required.includes(key)) properties[key] = { anyOf: [properties[key], { type: "null" }] };
}

/** Takes those nulls out again, so that the tool's schema sees a field that was left out. */
export function withoutAddedNulls<Data>(reply: Reply<Data>, tools: ToolSpec[]): Reply<Data> {
  for (const part of reply.parts) {
    if (part.type !== "call") continue;
    const root = tools.find((tool) => tool.name === part.name)?.parameters;
    try {
      if (root) part.arguments = JSON.stringify(dropNulls(JSON.parse(part.arguments), [root], root));
    } catch {
      // Arguments that are not JSON stay as the model wrote them.
    }
  }
  return reply;
}

function dropNulls(value: unknown, schemas: unknown[], root: JsonSchema): unknown {
  if (typeof value !== "object" || value === null) return value;
  const open = (list: unknown[]) =>
    list.flatMap((schema) => (schema ? alternativesOf(schema as JsonSchema, root) : []));
  const shapes = open(schemas);
  if (Array.isArray(value))
    return value.map((item) =>
      dropNulls(
        item,
        shapes.map((shape) => shape.items),
        root,
      ),
    );

  const fields = Object.entries(value).flatMap(([key, field]) => {
    const allowed = open(shapes.map((shape) => (shape.properties as JsonSchema | undefined)?.[key]));
    const wasAdded = field === null && allowed.length > 0 && !allowed.some(takesNull);
    return wasAdded ? [] : [[key, dropNulls(field, allowed, root)]];
  });
  return Object.fromEntries(fields);
}

function takesNull(schema: JsonSchema): boolean {
  const values = "const" in schema ? [schema.const] : (schema.enum as unknown[] | undefined);
  return values ? values.includes(null) : [schema.type ?? "null"].flat().includes("null");
}

/** How to ask for an answer that fits `output`, where the server can. The system prompt asks for it in any case. */
export function answerFormat({ output, tools }: Prompt, { isOpenAI, strict }: Target) {
  // OpenAI takes only an object. Other servers hold every reply to the schema, which leaves no way to call a tool.
  if (!output || (isOpenAI ? output.type !== "object" : tools.length > 0)) return undefined;
  const schema = strict ? strictSchema(output) : undefined;
  return { name: "answer", schema: schema ?? output, strict: schema !== undefined };
}
