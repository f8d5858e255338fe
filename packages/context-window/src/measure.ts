import type { Message, OutputSchema, ToolSpec, WindowInvocation } from "./invocation.js";
import { memo } from "./memo.js";
import { type ContextWindowOptions, show } from "./options.js";
import { withToolResults } from "./results.js";
import { shorten } from "./shorten.js";

/** A message as it is sent, with its size. */
export interface Measured {
  message: Message;
  /** How many tool results in it are shortened. */
  shortened: number;
  chars: number;
  /** `chars`, and an allowance for its files. Only a limit that was learnt from a refusal counts this. */
  size: number;
  tokens: number;
}

export interface Measurer {
  /** Shortens the message's tool results to `maxCharsPerTool`. */
  measure(message: Message): Measured;
  measureWhole(message: Message): Measured;
  /** Leaves the result of a pinned tool whole, unless it is over a limit by itself. */
  measurePinned(result: Message): Measured;
  /** The tokens that cannot be cut: those of the leading system messages and the schemas. */
  fixedTokens(system: Message[], inv: WindowInvocation): number;
}

/**
 * Returns a function that makes one `Measurer` for each run. A frozen message or schema cannot change, so its size is
 * cached by identity for all runs. For anything else only the token count of its text is cached, within one run.
 */
export function measurers(options: Omit<ContextWindowOptions, "summarize">): () => Measurer {
  const { maxCharsPerTool = Infinity, maxChars = Infinity, maxTokens = Infinity } = options;
  const countTokens = options.maxTokens && options.countTokens;
  const messages = new WeakMap<Message, Measured>();
  const wholeMessages = maxCharsPerTool === Infinity ? messages : new WeakMap<Message, Measured>();
  const tools = new WeakMap<object, { name: string; description: string; tokens: number }>();
  const outputs = new WeakMap<OutputSchema, number>();

  return () => {
    const texts = new Map<string, number>();
    const tokensOf = (text: string) => (countTokens ? memo(texts, text, () => checkCount(countTokens(text))) : 0);

    function measureAnew(source: Message, longest: number): Measured {
      let shortened = 0;
      const message = withToolResults(source, ({ content }) => {
        if (content.length > longest) shortened++;
        return shorten(content, longest);
      });
      let chars = message.content.length;
      let text = message.reasoning ? `${message.reasoning}\n${message.content}` : message.content;
      for (const call of message.toolCalls ?? []) {
        const args = argumentsText(call);
        chars += args.length;
        text += `\n${call.name}\n${args}`;
      }
      const size = (message.attachments ?? []).reduce((sum, file) => sum + sizeOfFile(file), chars);
      return { message, shortened, chars, size, tokens: tokensOf(text) };
    }

    const measuring = (known: typeof messages, longest: number) => (source: Message) =>
      Object.isFrozen(source) ? memo(known, source, () => measureAnew(source, longest)) : measureAnew(source, longest);
    const measure = measuring(messages, maxCharsPerTool);
    const measureWhole = measuring(wholeMessages, Infinity);

    function measurePinned(result: Message): Measured {
      const whole = measureWhole(result);
      return whole.chars <= maxChars && whole.tokens <= maxTokens ? whole : measure(result);
    }

    function toolTokens({ name, description, parameters }: ToolSpec): number {
      const known = tools.get(parameters);
      if (known?.name === name && known.description === description) return known.tokens;
      const tokens = tokensOf(JSON.stringify({ name, description, parameters }));
      if (Object.isFrozen(parameters)) tools.set(parameters, { name, description, tokens });
      return tokens;
    }

    const outputTokens = (schema: OutputSchema) =>
      memo(outputs, schema, () =>
        tokensOf(JSON.stringify(schema["~standard"].jsonSchema.input({ target: "draft-07" }))),
      );

    function fixedTokens(system: Message[], inv: WindowInvocation): number {
      if (!countTokens) return 0;
      let tokens = inv.output ? outputTokens(inv.output) : 0;
      for (const message of system) tokens += measure(message).tokens;
      for (const tool of inv.tools) if (!Object(tool).deferred) tokens += toolTokens(tool);
      return tokens;
    }

    return { measure, measureWhole, measurePinned, fixedTokens };
  };
}

export const argumentsText = (call: { arguments: unknown }) =>
  typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments ?? {});

/** An image takes about as much of a model's context as this many characters do, whatever its bytes. */
const IMAGE_CHARS = 6_000;

const sizeOfFile = ({ mediaType, data }: { mediaType: string; data?: string }) =>
  data === undefined || mediaType.startsWith("image/") ? IMAGE_CHARS : Math.ceil(data.length * 0.75);

function checkCount(count: number): number {
  if (Number.isFinite(count) && count >= 0) return Math.ceil(count);
  throw new TypeError(
    `contextWindow(): "countTokens" returned ${show(count)}. Return a number at once, such as encode(text).length.`,
  );
}
