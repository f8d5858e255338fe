import type { JsonSchema, Schema } from "@thenajs/core";

/** What the AI SDK's `jsonSchema()` and `zodSchema()` return. */
interface SdkSchema {
  jsonSchema?: JsonSchema;
  validate?(value: unknown): Validated | PromiseLike<Validated>;
}

type Validated = { success: true; value: unknown } | { success: false; error: Error };

const NO_ARGUMENTS = { jsonSchema: { type: "object", properties: {} } };

/** Checks a tool's `context` by its `contextSchema`, which may be of any kind that an `inputSchema` is. */
export async function checkContext(given: unknown, context: unknown, owner: string): Promise<unknown> {
  const refuse = (why: string) =>
    new TypeError(
      `${owner} has a "contextSchema" that its context does not fit: ${why}. Change the run's "data", or pass a "context".`,
    );
  const standard = (given as Partial<Schema>)["~standard"];
  if (standard) {
    const checked = await standard.validate(context);
    if (!checked.issues) return checked.value;
    const describe = ({ path = [], message }: (typeof checked.issues)[number]) =>
      [...path.map((step) => String(typeof step === "object" ? step.key : step)), message].join(": ");
    throw refuse(checked.issues.map(describe).join("; "));
  }
  const schema = (typeof given === "function" ? given() : given) as SdkSchema;
  const checked = (await schema.validate?.(context)) ?? { success: true, value: context };
  if (!checked.success) throw refuse(checked.error.message);
  return checked.value;
}

/** Converts a tool's `inputSchema`: a Standard Schema, one of the SDK's own, or a function that returns one. */
export function schemaOf(given: unknown, owner: string): Schema {
  const standard = (given as Partial<Schema> | undefined)?.["~standard"];
  if (standard?.jsonSchema) return given as Schema;
  const schema = (typeof given === "function" && !standard ? given() : (given ?? NO_ARGUMENTS)) as SdkSchema;
  const json = schema.jsonSchema;
  if (!json || typeof json.then === "function") {
    throw new TypeError(
      `${owner} has an "inputSchema" with no JSON Schema at hand. Wrap a zod 3 schema in zodSchema(), and await a ` +
        "promise before you give it to jsonSchema().",
    );
  }
  return {
    "~standard": {
      version: 1,
      vendor: "thena/ai-sdk",
      jsonSchema: { input: () => json, output: () => json },
      async validate(value) {
        // Arguments that were cut off or are not JSON arrive as text, which a schema with no `validate` would let by.
        if (typeof value !== "object" || value === null || Array.isArray(value))
          return { issues: [{ message: "must be a JSON object" }] };
        const checked = (await schema.validate?.(value)) ?? { success: true, value };
        return checked.success ? { value: checked.value } : { issues: [{ message: checked.error.message }] };
      },
    },
  };
}
