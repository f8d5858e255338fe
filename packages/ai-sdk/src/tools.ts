import { type Attachment, checkOptions, is, type Tool, type ToolContext, type ToolOutput } from "@thenajs/core";
import { checkContext, schemaOf } from "./tool-schema.js";

/** A tool from the AI SDK's `tool()` or `dynamicTool()`, as far as it is read here. */
interface SdkTool {
  type?: string;
  description?: string | ((options: { context: unknown }) => string);
  inputSchema?: unknown;
  contextSchema?: unknown;
  needsApproval?: unknown;
  execute?(input: unknown, options: object): unknown;
  toModelOutput?(call: { toolCallId: string; input: unknown; output: unknown }): ModelOutput | PromiseLike<ModelOutput>;
}

type ModelOutput =
  | { type: "text" | "error-text"; value: string }
  | { type: "json" | "error-json"; value: unknown }
  | { type: "execution-denied"; reason?: string }
  | { type: "content"; value: OutputPart[] };

interface OutputPart {
  type: string;
  text?: string;
  mediaType?: string;
  filename?: string;
  /** Base64 in AI SDK 6. In 7 it is tagged, and may also be a text, a URL or a provider's reference. */
  data?: string | { data?: string | Uint8Array | ArrayBuffer; text?: string };
}

/**
 * Turns an AI SDK tool set into Thena tools, which pass hooks, guards and budgets like any other.
 * Their `context` is the run's `data`, unless one is given here.
 *
 * @example
 * agent({ name: "Guide", provider, prompt, tools: fromAiSdkTools({ weather, search }) });
 */
export function fromAiSdkTools(tools: Record<string, object>, options: { context?: unknown } = {}): Tool[] {
  checkOptions("fromAiSdkTools()", options, { context: is.rule("any value", () => true) });
  if (typeof tools !== "object" || tools === null || Array.isArray(tools) || "inputSchema" in tools) {
    throw new TypeError("fromAiSdkTools() takes tools by their names, such as { weather, search }.");
  }
  return Object.entries(tools).map(([name, given]) => toolOf(name, Object(given), options.context));
}

function toolOf(name: string, given: SdkTool, fixedContext: unknown): Tool {
  const owner = `fromAiSdkTools(): tool "${name}"`;
  if (given.needsApproval) {
    throw new TypeError(`${owner} needs approval. Remove its "needsApproval", and ask with guard() instead.`);
  }
  if (given.type === "provider" && !given.execute) {
    throw new TypeError(`${owner} is a provider's own tool. Give it to fromAiSdk(), in "providerTools".`);
  }
  const execute = given.execute?.bind(given);
  if (!execute) throw new TypeError(`${owner} has no "execute". Give it one, or leave it out.`);

  return {
    name,
    description: descriptionOf(given, fixedContext, owner),
    schema: schemaOf(given.inputSchema, owner),
    async execute(input, ctx) {
      const unchecked = fixedContext ?? ctx.data;
      const context = given.contextSchema ? await checkContext(given.contextSchema, unchecked, owner) : unchecked;
      const options = optionsOf(ctx, context);
      const output = await lastOf(await execute(input, options), ctx);
      if (given.toModelOutput) {
        const shown = await given.toModelOutput({ toolCallId: options.toolCallId, input, output });
        return { ...resultOf(shown), data: output };
      }
      // Core would take an object with `content` for a ToolOutput, and hide its other fields from the model.
      return typeof Object(output).content === "string" ? JSON.stringify(output) : output;
    },
  };
}

function descriptionOf({ description = "", contextSchema }: SdkTool, context: unknown, owner: string): string {
  if (typeof description !== "function") return description;
  if (contextSchema && context === undefined) {
    throw new TypeError(
      `${owner} makes its "description" from a context. Make the tools for each run: ` +
        "tools: [(run) => fromAiSdkTools(tools, { context: run.data })].",
    );
  }
  return description({ context });
}

function optionsOf({ runId, path, signal, state }: ToolContext, context: unknown) {
  const messages = state.history
    .filter(({ role, toolCalls }) => role !== "tool" && !toolCalls?.length)
    .map(({ role, content }) => ({ role, content }));
  return { toolCallId: `${runId}:${path}`, abortSignal: signal, messages, context, experimental_context: context };
}

/** A tool may be an async generator. Each value that it yields is progress, and the last is its result. */
async function lastOf(output: unknown, ctx: ToolContext): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>) {
    ctx.signal.throwIfAborted();
    ctx.progress(last);
  }
  return last;
}

function resultOf(output: ModelOutput): ToolOutput {
  if (output.type === "execution-denied") return { content: output.reason ?? "The call was denied.", isError: true };
  if (output.type !== "content") {
    const content = output.type.endsWith("text") ? String(output.value) : JSON.stringify(output.value ?? null);
    return { content, isError: output.type.startsWith("error") };
  }
  const texts: string[] = [];
  const attachments: Attachment[] = [];
  for (const { type, text, mediaType, filename, data: given } of output.value) {
    const file = typeof given === "string" ? { data: given } : given;
    if (mediaType && file?.data !== undefined) {
      const data =
        typeof file.data === "string" ? file.data : Buffer.from(new Uint8Array(file.data)).toString("base64");
      attachments.push({ mediaType, data, ...(filename && { filename }) });
    } else texts.push(text ?? file?.text ?? `(A part of type "${type}" was left out.)`);
  }
  return { content: texts.join("\n\n"), ...(attachments.length > 0 && { attachments }) };
}
