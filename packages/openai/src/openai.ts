import { is, type Provider } from "@thenajs/core";
import { checkServerOptions, defineProvider, type ServerOptions } from "@thenajs/core/provider";
import { chatCompletions } from "./chat/api.js";
import { type Client, connect, NO_KEY } from "./client.js";
import { defaultApi, HOSTED_API, takesAdditionalTools } from "./defaults.js";
import { withExtraBody } from "./extra-body.js";
import { responses } from "./responses/api.js";
import { strictTool, withoutAddedNulls } from "./strict.js";
import { eventsOf, type PartData, type WirePrompt } from "./wire.js";

export interface OpenAIOptions extends ServerOptions<Client> {
  /**
   * Chat Completions, which compatible servers speak, or the Responses API. The default is "chat", except at OpenAI's
   * own address for the models that need "responses".
   */
  api?: "chat" | "responses";
  /** Asks the server to enforce the schemas of tool calls and answers (OpenAI's strict mode). */
  strict?: boolean;
  /** How to ask for an agent's `output`: by its schema (the default), as any JSON object, or in the prompt alone. */
  outputFormat?: "json_schema" | "json_object" | "prompt";
  /**
   * Whether to add the tools that `toolSearch` finds in the middle of the input, which keeps the prompt cache. By default,
   * this is done at OpenAI's address: over Responses from GPT-5.4 on, and over Chat Completions unless `strict` is set.
   */
  deferTools?: boolean;
}

const RULES = {
  api: is.oneOf("chat", "responses"),
  strict: is.boolean,
  deferTools: is.boolean,
  outputFormat: is.oneOf("json_schema", "json_object", "prompt"),
};

/**
 * OpenAI, or a server that speaks its API.
 *
 * @example
 * openai({ model: "gpt-5-mini" });
 * openai({ model: "qwen3", baseURL: "http://localhost:11434/v1" });
 */
export function openai(options: OpenAIOptions): Provider {
  checkServerOptions("openai()", options, RULES, "OPENAI_BASE_URL");
  const { model, strict = false, outputFormat, sampling, pricing, mediaTypes, extraBody } = options;
  const client = options.client ?? connect(options.apiKey, options.baseURL);
  const isAtOpenAI = client.baseURL.startsWith("https://api.openai.com/");
  // OpenAI's request rules also apply to its models behind Azure or a gateway.
  const isOpenAI = isAtOpenAI || client.baseURL.includes(".azure.com/openai") || /^(gpt-\d|o\d)/.test(model);
  const api = options.api ?? (isAtOpenAI ? defaultApi(model, extraBody) : "chat");
  const defersTools = options.deferTools ?? (isAtOpenAI && (api === "chat" ? !strict : takesAdditionalTools(model)));
  const target = { model, isOpenAI, baseURL: client.baseURL, strict, outputFormat };
  const wire = (api === "chat" ? chatCompletions : responses)(target);
  // Node's fetch gives up after 300 s of silence, and a reply that is not streamed is silent until it is complete.
  let alwaysStreams = HOSTED_API.test(client.baseURL) && extraBody?.stream !== false;

  async function post(prompt: WirePrompt): Promise<Response> {
    const isOptional = alwaysStreams && !prompt.onToken;
    const body = withExtraBody(
      { ...wire.body(prompt), ...((isOptional || prompt.onToken) && wire.streamed) },
      extraBody,
    );
    const { toolChoice } = prompt;
    // Set last, so that it wins over a `tool_choice` in `extraBody`. The APIs refuse the field without tools.
    if (toolChoice && body.tools)
      body.tool_choice = typeof toolChoice === "string" ? toolChoice : wire.forcing(toolChoice.name);
    try {
      return await wire
        .endpoint(client)
        .create(body as never, { signal: prompt.signal, maxRetries: 0 })
        .asResponse();
    } catch (error) {
      if (!isOptional || !refusesToStream(error)) throw error;
      alwaysStreams = false;
      return post(prompt);
    }
  }

  return defineProvider<PartData>({
    name: "openai",
    model,
    address: client.baseURL,
    secret: () => client.apiKey,
    keySetting: options.baseURL && !isAtOpenAI ? '"apiKey"' : '"apiKey" or OPENAI_API_KEY',
    sampling,
    pricing,
    mediaTypes,
    // A default that depends on the model stays out of the fingerprint, so that stored cache keys still match.
    settings: { api: options.api ?? "chat", strict, extraBody, outputFormat },
    dialect: { ...wire.dialect, refusesLookaround: strict, defersTools },
    async send(prompt, stream) {
      // Checked on each call and not in openai(), so that an app whose calls are all replayed needs no key.
      if (isAtOpenAI && client.apiKey === NO_KEY) {
        throw new Error('There is no key. Set "apiKey" or OPENAI_API_KEY, or "baseURL" for a local server.');
      }
      const tools = strict ? prompt.tools.map(strictTool) : prompt.tools;
      const response = await post(isOpenAI ? { ...prompt, tools } : withPortableChoice({ ...prompt, tools }));
      const reply = await wire.read(eventsOf(response), prompt, stream);
      return strict ? withoutAddedNulls(reply, prompt.tools) : reply;
    },
  });
}

/** llama.cpp ignores a `tool_choice` that names a tool. Offering only that tool, as "required", has the same effect. */
function withPortableChoice(prompt: WirePrompt): WirePrompt {
  const { toolChoice, tools } = prompt;
  if (typeof toolChoice !== "object") return prompt;
  return { ...prompt, toolChoice: "required", tools: tools.filter(({ name }) => name === toolChoice.name) };
}

/** OpenAI streams some models only to verified organisations, and Groq does not stream with a schema. */
function refusesToStream(error: unknown): boolean {
  const { status, message } = error as { status?: number; message: string };
  return (status === 400 || status === 422) && /\bstream/i.test(message);
}
