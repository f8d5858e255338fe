// What the hosted APIs refuse whatever the wire format, in their own words.
import assert from "node:assert/strict";

export const RUDE = "rude-words";
export const OVERLONG = "on and ".repeat(2000);
export const CORRUPT_IMAGE = { mediaType: "image/png", data: Buffer.from("no image at all").toString("base64") };

/** The names under which a gateway serves other makers' models. */
const ALIASES: Record<string, string> = {
  "house-1": "mistral-large-latest",
  "house-2": "gemini-3-flash",
  "house-3": "claude-sonnet-4-6",
  "house-4": "gpt-5-mini",
};

export const realModel = (model: string) => ALIASES[model] ?? model;

export function checkContent(body: unknown) {
  const json = JSON.stringify(body);
  assert(
    !json.includes(RUDE),
    "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
  );
  assert(!json.includes(OVERLONG), "Invalid request: Your request exceeded model token limit: 262144");
  assert(!json.includes(CORRUPT_IMAGE.data), "The image data you provided does not represent a valid image.");
}

/** The rules that a model's maker has for a tool's parameters or an answer. */
export function checkSchema(schema: any, model: string) {
  if (realModel(model).startsWith("claude")) {
    for (const key in schema.properties)
      assert(/^[\w.-]{1,64}$/.test(key), "Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'");
  }
  if (!realModel(model).startsWith("gpt")) return;
  JSON.stringify(schema, (_, value) => {
    assert(value?.type !== "array" || value.items, "Invalid schema for function: array schema missing items.");
    assert(!/\(\?<?[=!]/.test(value?.pattern ?? ""), "Invalid JSON schema: regex lookaround is not supported.");
    return value;
  });
}
