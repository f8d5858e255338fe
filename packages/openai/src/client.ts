import OpenAI from "openai";

interface Endpoint {
  create(body: never, options: { signal: AbortSignal; maxRetries: number }): { asResponse(): Promise<Response> };
}

/** Only the members that this provider uses, so that a client from another version of the SDK fits the type too. */
export interface Client {
  baseURL: string;
  apiKey?: string | null;
  chat: { completions: Endpoint };
  responses: Endpoint;
}

export const NO_KEY = "none";

/** The SDK reads only the `error` key of a failure's body. Gemini sends an array, and others `detail` or `message`. */
class CompatibleClient extends OpenAI {
  protected override makeStatusError(status: number, body: object, message: string | undefined, headers: Headers) {
    const first = Array.isArray(body) ? body[0] : body;
    return super.makeStatusError(status, { error: first?.error ?? first }, message, headers);
  }
}

/** A project with data residency has a host such as eu.api.openai.com. */
const AT_OPENAI = /^https:\/\/([\w-]+\.)?api\.openai\.com$/;

/** The key in the environment belongs to OpenAI, or to the address in the environment. No other server may get it. */
function keyFor(baseURL: string | undefined): string | undefined {
  const originOf = (url = "") => (URL.canParse(url) ? new URL(url).origin : "");
  const origin = originOf(baseURL);
  const isTrusted = !baseURL || AT_OPENAI.test(origin) || origin === originOf(process.env.OPENAI_BASE_URL);
  return isTrusted ? process.env.OPENAI_API_KEY : undefined;
}

export function connect(apiKey: string | undefined, baseURL: string | undefined): Client {
  const key = (apiKey ?? keyFor(baseURL))?.trim();
  // The SDK requires a key but a local server needs none, so pass a placeholder and drop the Authorization header.
  return new CompatibleClient(
    key ? { apiKey: key, baseURL } : { apiKey: NO_KEY, baseURL, defaultHeaders: { Authorization: null } },
  );
}
