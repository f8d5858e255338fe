import { dynamicTool, jsonSchema, lazySchema, tool, zodSchema } from "@ai-sdk/provider-utils";
import { fromAiSdkTools } from "@thenajs/ai-sdk";
import { agent, jsonSchemaOf, Thena } from "@thenajs/core";
import { scriptedProvider } from "@thenajs/core/testing";
import { expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod/v3";

const inputSchema = z.object({ city: z.string() });
const execute = async ({ city }: any) => `Sunny in ${city}.`;

/** Has a model call the tool once, and returns the run's parts and the result that the model is shown. */
async function call(weather: object, given: unknown = { city: "Oslo" }) {
  const provider = scriptedProvider([{ toolCalls: [{ name: "weather", arguments: given }] }, "Done."]);
  const app = Thena.create(agent({ name: "Guide", provider, prompt: "Help.", tools: fromAiSdkTools({ weather }) }));
  const run = app.run({ prompt: "Hi", data: { tenant: "acme" } });
  const parts: any[] = [];
  for await (const part of run.parts()) parts.push(part);
  return { parts, result: parts.find(({ type }) => type === "tool-result") };
}

test.each([
  ["zod 4", inputSchema],
  ["zod 3 in zodSchema()", zodSchema(z3.object({ city: z3.string() }))],
  ["a lazy schema", lazySchema(() => zodSchema(inputSchema))],
])("a tool with %s is shown to the model, and runs only with arguments that fit", async (_, schema: any) => {
  const weather = tool({ description: "The weather.", inputSchema: schema, execute });
  const [converted] = fromAiSdkTools({ weather });
  expect(converted).toMatchObject({ name: "weather", description: "The weather." });
  expect(jsonSchemaOf(converted!.schema)).toMatchObject({ properties: { city: { type: "string" } } });
  expect((await call(weather)).result.content).toBe("Sunny in Oslo.");
  expect((await call(weather, { city: 7 })).result).toMatchObject({
    isError: true,
    content: expect.stringContaining("city"),
  });
});

test("a jsonSchema() with no validate takes any object, but not arguments that were cut off", async () => {
  const weather = dynamicTool({ inputSchema: jsonSchema({ type: "object" }), execute });
  expect((await call(weather)).result.content).toBe("Sunny in Oslo.");
  expect((await call(weather, '{"city":"Os')).result.isError).toBe(true);
});

test("execute gets the signal, the run's data and the conversation's text", async () => {
  const seen: unknown[] = [];
  await call(tool({ inputSchema, execute: (_, given) => seen.push(given) }));
  expect(seen[0]).toEqual({
    toolCallId: expect.stringMatching(/^[\w-]+:Guide\/tool/),
    abortSignal: expect.any(AbortSignal),
    messages: [{ role: "user", content: "Hi" }],
    context: { tenant: "acme" },
    experimental_context: { tenant: "acme" },
  });
});

test("an object goes to the model whole, even one with the keys of a ToolOutput", async () => {
  const { result } = await call(tool({ inputSchema, execute: () => ({ content: "Sunny.", data: 17 }) }));
  expect(result.content).toBe('{"content":"Sunny.","data":17}');
});

test("what a generator yields is progress, and its last value is the result", async () => {
  async function* looking() {
    yield "Looking.";
    yield "Sunny.";
  }
  const { parts, result } = await call(tool({ inputSchema, execute: looking }));
  expect(parts.filter(({ type }) => type === "tool-progress").map(({ value }) => value)).toEqual([
    "Looking.",
    "Sunny.",
  ]);
  expect(result.content).toBe("Sunny.");
});

const image = { mediaType: "image/png", data: "iVBORw0KGgo=" };
test.each([
  [
    { type: "text", value: "Warm." },
    { content: "Warm.", data: "Sunny in Oslo." },
  ],
  [
    { type: "error-json", value: { code: 7 } },
    { content: '{"code":7}', isError: true },
  ],
  [
    { type: "execution-denied", reason: "No." },
    { content: "No.", isError: true },
  ],
  [
    {
      type: "content",
      value: [
        { type: "text", text: "A map." },
        { type: "image-data", ...image },
        { type: "file-id", fileId: "f" },
      ],
    },
    { content: 'A map.\n\n(A part of type "file-id" was left out.)', attachments: [image] },
  ],
])("toModelOutput decides what the model sees: %j", async (shown: any, expected) => {
  expect((await call(tool({ inputSchema, execute, toModelOutput: () => shown }))).result).toMatchObject(expected);
});

test.each([
  [{ needsApproval: true }, "needs approval"],
  [{ needsApproval: () => false }, "needs approval"],
  [{ type: "provider", execute: undefined }, "providerTools"],
  [{ execute: undefined }, 'no "execute"'],
  [{ inputSchema: z3.object({}) }, "zodSchema"],
  [{ inputSchema: jsonSchema(Promise.resolve({})) }, "await"],
])("a tool that cannot work is refused by name: case %#", (fields, cure) => {
  expect(() => fromAiSdkTools({ weather: { inputSchema, execute, ...fields } })).toThrow(
    new RegExp(`"weather".*${cure}`),
  );
});

test.each([[undefined], [[]], [{ inputSchema, execute }]])(
  "anything but a tool set is refused: case %#",
  (given: any) => {
    expect(() => fromAiSdkTools(given)).toThrow("takes tools by their names");
  },
);
