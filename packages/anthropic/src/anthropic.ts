import Anthropic from "@anthropic-ai/sdk";
import { is, type Provider } from "@thenajs/core";
import {
  checkServerOptions,
  claudeDefersTools,
  defineProvider,
  isPromptCache,
  type ServerOptions,
} from "@thenajs/core/provider";
import { exactIntegers } from "./exact-integers.js";
import { readMessage, readStream } from "./reply.js";
import { dialect, type RequestSettings, requestOf, type Signature } from "./request.js";

/** Only the members that this provider uses, so that the SDK's Bedrock and Vertex clients fit the type too. */
type Client = Pick<Anthropic, "baseURL" | "timeout"> &
  Partial<Pick<Anthropic, "apiKey" | "authToken">> & { messages: Pick<Anthropic["messages"], "create"> };

export interface AnthropicOptions extends ServerOptions<Client>, RequestSettings {
  /** Whether to use the API's deferred tools for `toolSearch`. By default, Claude 4.5 and later do at Anthropic's address. */
  deferTools?: boolean;
}

const RULES = {
  promptCache: isPromptCache,
  deferTools: is.boolean,
  thinking: is.thatHas('an object such as { type: "adaptive" }', { type: is.required(is.text) }),
};
const NO_KEY = "none";
const HOSTED = "https://api.anthropic.com";
const NO_CREDENTIALS = 'There is no key. Set "apiKey" or ANTHROPIC_API_KEY, or "baseURL" for a local server.';

/**
 * Claude, or a server that speaks the Messages API.
 *
 * @example
 * anthropic({ model: "claude-sonnet-4-6", thinking: { type: "adaptive" } });
 */
export function anthropic(options: AnthropicOptions): Provider {
  checkServerOptions("anthropic()", options, RULES, "ANTHROPIC_BASE_URL");
  const { model, sampling, pricing, mediaTypes, promptCache, thinking, extraBody } = options;
  const client = options.client ?? connect(options);

  return defineProvider<Signature>({
    name: "anthropic",
    model,
    address: client.baseURL,
    secret: () => client.apiKey ?? client.authToken,
    keySetting: options.baseURL && client.baseURL !== HOSTED ? '"apiKey"' : '"apiKey" or ANTHROPIC_API_KEY',
    sampling,
    pricing,
    mediaTypes,
    settings: { thinking, extraBody },
    dialect: { ...dialect, defersTools: options.deferTools ?? (client.baseURL === HOSTED && claudeDefersTools(model)) },
    async send(prompt, stream) {
      // Checked on each call and not in anthropic(), so that an app whose calls are all replayed needs no key.
      if (client.apiKey === NO_KEY && client.baseURL === HOSTED) throw new Error(NO_CREDENTIALS);
      const body = requestOf(prompt, { model, promptCache, thinking, extraBody });
      const middleware = prompt.tools.length > 0 ? [exactIntegers] : undefined;
      // Unless the request names a timeout, the SDK refuses a large max_tokens for a reply that is not streamed.
      const request = { signal: prompt.signal, maxRetries: 0, timeout: client.timeout, middleware };
      try {
        // Anthropic's replies are streamed even if nobody listens, as Node's fetch gives up after 300 s of silence.
        if (!prompt.onToken && client.baseURL !== HOSTED)
          return readMessage(await client.messages.create(body, request), stream);
        return await readStream(await client.messages.create({ ...body, stream: true }, request), prompt, stream);
      } catch (error) {
        throw String(error).includes("Could not resolve authentication method") ? new Error(NO_CREDENTIALS) : error;
      }
    },
  });
}

function connect({ apiKey, baseURL }: AnthropicOptions): Anthropic {
  // The credentials in the environment belong to Anthropic, or to the address in the environment.
  const origins = [HOSTED, process.env.ANTHROPIC_BASE_URL?.trim() ?? ""].filter((url) => URL.canParse(url));
  const env = !baseURL || origins.some((url) => new URL(url).origin === new URL(baseURL).origin) ? process.env : {};
  const key = (apiKey ?? env.ANTHROPIC_API_KEY)?.trim();
  // An empty "apiKey", such as a tenant's that is missing, must not fall back on the account in the environment.
  const authToken = apiKey === undefined ? env.ANTHROPIC_AUTH_TOKEN?.trim() : undefined;
  const address = baseURL ?? process.env.ANTHROPIC_BASE_URL?.trim();
  // The SDK's own span would report the tokens that otel() reports.
  const settings = { baseURL, openTelemetry: false as const };
  // The SDK looks for a profile or a workload identity. Their tokens must not go to another server, such as a local one.
  if (apiKey === undefined && !key && !authToken && (!address || new URL(address).origin === HOSTED))
    return new Anthropic({ apiKey: null, authToken: null, ...settings });
  // The SDK requires a key but a local server needs none, so NO_KEY is passed as a placeholder.
  const credentials = !key && authToken ? { authToken } : { apiKey: key || NO_KEY };
  return new Anthropic({ ...credentials, ...settings });
}
