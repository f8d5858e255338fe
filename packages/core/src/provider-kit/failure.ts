import { messageOf, ProviderError, type ProviderErrorCode } from "../messages/errors.js";
import { maskSecrets } from "../observe/mask.js";
import { printable } from "../observe/printable.js";
import { retryAfterMs } from "./retry-after.js";

/** The facts about a provider that its error messages use. */
export interface Identity {
  name: string;
  model: string;
  /** The server's URL. */
  address?: string;
  /** Returns the API key, so that the key can be removed from error messages. */
  secret?(): string | null | undefined;
  /** Where a user sets the key, such as `"apiKey" or ACME_API_KEY`. */
  keySetting?: string;
}

/** The fields in which SDKs and servers describe a failure. */
interface Thrown {
  name?: string;
  stack?: string;
  status?: unknown;
  statusCode?: unknown;
  code?: unknown;
  type?: unknown;
  headers?: Headers;
  responseHeaders?: Record<string, string>;
  responseBody?: string;
  data?: unknown;
  /** OpenRouter keeps the words of the model's own server here. */
  error?: { metadata?: { raw?: unknown } };
  isRetryable?: boolean;
  retryAfterMs?: number;
  cause?: unknown;
}

interface Diagnosis {
  advice?: string;
  code?: ProviderErrorCode | undefined;
  retryable: boolean;
}

/** Mentions "baseURL" because an SDK reports a web page at a wrong address as a reply that broke off. */
export const TRY_AGAIN = 'Try again, or use retry(). If it always does, check "baseURL".';

const MAX_CHARS_SEARCHED = 10_000;
const MAX_CHARS_SHOWN = 400;

const OUT_OF_CREDIT = /insufficient_quota|credit balance/i;
const SPEND_LIMIT = /spend(ing)?.(limit|cap)|billing.hard.limit|specified (workspace )?API usage limits/i;
const WRONG_KEY = /authentication_error|invalid_api_key|api key not valid/i;
const WRONG_MODEL = /model_not_found|invalid.model|unknown.model/i;
/** A name such as `make_image` or `llama3.2-vision` says nothing about why a request was refused. */
const QUOTED_NAME = /\b(function|tool|model) \\?['"`][\w.:/-]{1,100}\\?['"`]/gi;
const FULL_CONTEXT =
  /context.(length|size|window|limit)|(prompt|input) is too long|input token count.{0,40}exceeds|maximum (prompt|model) length|exceed(s|ed) .{0,30}token limit|token limit exceeded|tokens_limit_reached|too many (input )?tokens|(prompt|input|request|payload|entity|messages?)( body| size)?[ _](is |was )?too[ _](long|large|big)|(prompt token count|input length|payload size).{0,40}exceeds|reduce the length of the messages|string_above_max_length/i;
const FILTERED =
  /content.?(filter|policy|management policy)|ResponsibleAIPolicy|(prompt|input) was flagged|content exists risk|data_?inspection_?failed/i;
const RESPONSES_ONLY = /(use|only supported in) (the )?\/?v1\/responses|not supported in the v1\/chat\/completions/i;
const OUTPUT_FORMAT = /response_format|json_schema/;
const TOOL_CHOICE = /\btool_choice\b/;
const SAMPLING_OPTIONS = { temperature: /\btemperature\b/i, topP: /\btop_?p\b/i, topK: /\btop_?k\b/i };
const REFUSED =
  /unsupported|not support|unavailable|deprecated|not permitted|cannot both|only be set|unknown (name|param)/i;
const UNREADABLE_FILE =
  /(image|audio) input is not supported|unsupported content\[\]|input_file' is not supported|(media type|file parts).{0,80}functionality not supported/i;
/** Servers refuse a file in too many ways to list. These words count only if the request had one. */
const ABOUT_A_FILE =
  /(\b|_)(images?|pdf|audio|video|mime|media.?type|multi-?modal|vision|base64)(\b|_)|\b(files?|documents?)\b|file_(data|url)|content\W* must be a string|(down)?load.{0,40}\b(url|http)/i;
const ODD_HEADER = /to a ByteString|header contains a line break|invalid header value/i;
const NO_TLS = /ERR_(SSL|TLS)_(WRONG_VERSION|PACKET_LENGTH|CERT)|_CERT\b|\bCERT_|SELF_SIGNED|UNABLE_TO_VERIFY/;
const TOO_FAST = /rate.limit|throttl|resource.exhausted/i;
const OVERLOADED = /overloaded/i;
const SERVER_FAULT = /server.?error|api_error|internal|unavailable|timeout_error/i;
const SILENT = /timed out|(headers|body)_timeout|streamIdleTimeout/i;
const NO_SOCKET = /\b(EMFILE|ENFILE|EADDRNOTAVAIL)\b/;
const UNREACHABLE = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|ETIMEDOUT/;
const DROPPED = /ECONNRESET|EPIPE|UND_ERR_SOCKET|terminated|SyntaxError|JSONParseError|without a finish reason/;

/**
 * Turns whatever a call threw into a ProviderError whose one-line message gives the cause and the cure, but no API key.
 */
export function explain(error: unknown, identity: Identity, hadFiles: boolean): ProviderError {
  const { chain, thrown, status, clues } = factsOf(error);
  const { advice, retryable, code: failureCode } = diagnose(status, clues, thrown, identity, hadFiles);
  const headers = new Headers(thrown.headers ?? thrown.responseHeaders);

  const secret = identity.secret?.()?.trim() ?? "";
  // A server that rejects a key often quotes it, and `secret` is not always known. So such an error's text is dropped.
  const isAboutKey = status === 401 || WRONG_KEY.test(clues) || ODD_HEADER.test(clues);
  // A short key is a placeholder such as "ollama". Replacing it would garble ordinary words in the message.
  const scrub = (text: string) =>
    isAboutKey ? "" : maskSecrets(secret.length < 8 ? text : text.replaceAll(secret, "[key]"));
  const scrubbed = scrub([...new Set([thrown, chain.at(-1) ?? thrown].map(textOf))].join(" "));
  const detail = printable(
    scrubbed
      .slice(0, MAX_CHARS_SHOWN)
      .replace(/\s+/g, " ")
      .replace(/^[45]\d\d /, "")
      .trim(),
  );

  const host = URL.canParse(identity.address ?? "") ? ` at ${new URL(identity.address ?? "").host}` : "";
  const who = `${identity.name} (${identity.model})${host}${status ? `, HTTP ${status}` : ""}`;
  const quote = advice && detail ? `(${detail})` : detail;
  const { name, code, type, stack = "" } = thrown;
  return new ProviderError(`${who}: ${[advice, quote].filter(Boolean).join(" ")}`, {
    code: failureCode,
    usage: thrown instanceof ProviderError ? thrown.usage : undefined,
    status,
    // OpenAI and Anthropic send this header with a failure that looks temporary but is not.
    retryable: retryable && headers.get("x-should-retry") !== "false",
    retryAfterMs: thrown.retryAfterMs ?? retryAfterMs(headers),
    // The cause is a scrubbed copy, because the SDK's own error holds the raw request or response, and so maybe the
    // key.
    cause: Object.assign(new Error(detail), { name: name ?? "Error", code, type, stack: scrub(stack) }),
  });
}

function factsOf(error: unknown) {
  const chain = causesOf(typeof error === "object" && error ? error : new Error(String(error)));
  const [thrown = {}] = chain;
  const status = [thrown.status, thrown.statusCode, thrown.code].map(Number).find((code) => code >= 400 && code < 600);
  const words = chain.map((link) =>
    `${link.name} ${link.code} ${link.type} ${textOf(link)} ${link.error?.metadata?.raw ?? ""}`.slice(
      0,
      MAX_CHARS_SEARCHED,
    ),
  );
  return { chain, thrown, status, clues: words.join(" ") };
}

/** The server's words, and whether a request with fewer files may pass. */
export function refusalIn(error: unknown): { text: string; mayBeForFile: boolean } {
  const { thrown, status, clues } = factsOf(error);
  const { code } = diagnose(status, clues, thrown, { name: "", model: "" }, true);
  // A 413 counts bytes, and nearly all of a large request's bytes are files.
  return { text: clues, mayBeForFile: code === "unreadable_file" || status === 413 };
}

/**
 * An error's text. When an AI SDK package cannot parse an error response, its message is only "Bad Request", and the
 * details are in `responseBody`.
 */
const textOf = (link: Thrown) =>
  link.responseBody && !link.data && Number(link.statusCode) >= 400 ? link.responseBody : messageOf(link);

function causesOf(error: unknown): Thrown[] {
  const chain: Thrown[] = [];
  for (let link = error; link && typeof link === "object" && chain.length < 5; link = (link as Thrown).cause)
    chain.push(link);
  return chain;
}

// An error that arrives inside a stream has no HTTP status, so each kind of failure is also recognised by its text.
function diagnose(
  status: number | undefined,
  clues: string,
  thrown: Thrown,
  identity: Identity,
  hadFiles: boolean,
): Diagnosis {
  const permanent = (advice: string, code?: ProviderErrorCode) => ({ advice, code, retryable: false });
  const transient = (advice: string, code?: ProviderErrorCode) => ({ advice, code, retryable: true });
  const key = identity.keySetting ?? "the provider's key";
  const reasons = clues.replace(QUOTED_NAME, "$1");

  if (thrown instanceof ProviderError) return { code: thrown.code, retryable: thrown.retryable };
  if (status === 401 || WRONG_KEY.test(clues))
    return permanent(`The key is missing or wrong. Check ${key}.`, "authentication");
  if ((status ?? 400) < 500 && status !== 429 && FILTERED.test(reasons))
    return permanent("A content filter refused the request. Reword it.", "content_filter");
  if (status === 403)
    return permanent(`The request is not allowed. Check ${key}, and what that key may use.`, "authentication");
  if (status === 402 || OUT_OF_CREDIT.test(clues))
    return permanent("The account is out of credit. Check its billing.", "out_of_credit");
  if (SPEND_LIMIT.test(clues))
    return permanent("The account has reached its spend limit. Check its billing.", "out_of_credit");
  if (status === 429 || (!status && TOO_FAST.test(clues)))
    return transient("Too many requests. Use rateLimit() and retry().", "rate_limit");
  if (status === 413 || FULL_CONTEXT.test(clues)) {
    return permanent(
      "The conversation does not fit the model's context. Trim it with contextWindow(), or use a larger context.",
      "context_overflow",
    );
  }
  if (RESPONSES_ONLY.test(clues)) return permanent('The model needs the Responses API. Set api: "responses".');
  const refusal = status === 400 || status === 422 ? refusedOption(clues, identity) : undefined;
  if (refusal) return permanent(refusal);
  // llama.cpp refuses a file with a 500, OpenRouter with a 404, and an AI SDK package before any request.
  const isRefusal = status ? [400, 404, 415, 422].includes(status) : /UnsupportedFunctionality/.test(clues);
  if (
    UNREADABLE_FILE.test(clues) ||
    (hadFiles && isRefusal && ABOUT_A_FILE.test(reasons) && !WRONG_MODEL.test(clues))
  ) {
    return permanent(
      'The model cannot read a file of the last message. Convert or shrink it, or list what the model reads in "mediaTypes".',
      "unreadable_file",
    );
  }
  if (status === 404 || status === 405 || WRONG_MODEL.test(clues)) {
    return permanent(`The server has no such model or path. Check the model's name, and "baseURL".`);
  }
  if (status === 503 || status === 529 || ((status ?? 500) >= 500 && OVERLOADED.test(clues))) {
    return transient("The server failed, as it is overloaded. Try again, or use retry() and fallback().", "overloaded");
  }
  if (status ? status >= 500 || status === 408 || status === 409 : SERVER_FAULT.test(clues)) {
    return transient("The server failed. Try again, or use retry() and fallback().");
  }
  if (status) return { retryable: false };
  if (ODD_HEADER.test(clues))
    return permanent(`The key holds a character that cannot be sent. Check ${key}.`, "authentication");
  if (NO_TLS.test(clues)) {
    return permanent(
      'No secure connection could be made. For a plain server, "baseURL" starts with http://; for a private ' +
        "certificate, set NODE_EXTRA_CA_CERTS.",
    );
  }
  if (NO_SOCKET.test(clues)) {
    return transient(
      'No socket could be opened. Bound the calls in flight with rateLimit({ concurrency }), or raise "ulimit -n".',
    );
  }
  if (UNREACHABLE.test(clues))
    return transient(`The server cannot be reached. Check that it is running, and "baseURL".`);
  if (SILENT.test(clues)) {
    return transient(
      "The server was silent for too long. Node's fetch waits 300 s: for a slow model, give the SDK a fetch with a " +
        'longer "headersTimeout" and "bodyTimeout", and raise its own "timeout".',
    );
  }
  if (DROPPED.test(clues)) return transient(`The connection broke before the reply was whole. ${TRY_AGAIN}`);
  return { retryable: thrown.isRetryable ?? false };
}

/** If the server refused one of the request's options, returns advice that calls the option by its name in Thena. */
function refusedOption(clues: string, { name }: Identity): string | undefined {
  if (TOOL_CHOICE.test(clues)) return 'The server refuses this "toolChoice". Remove it, or use another model.';
  if (!REFUSED.test(clues)) return undefined;
  const refused = Object.entries(SAMPLING_OPTIONS).filter(([, pattern]) => pattern.test(clues));
  if (refused.length > 0) {
    const names = refused.map(([option]) => `"${option}"`).join(" or ");
    return `The model refuses this sampling. Remove ${names} from the "sampling" of the agent and of this provider.`;
  }
  // Only openai() has the option.
  if (name !== "openai" || !OUTPUT_FORMAT.test(clues)) return undefined;
  return 'The server refuses this form of "output". Set "outputFormat" to "json_object" or "prompt".';
}
