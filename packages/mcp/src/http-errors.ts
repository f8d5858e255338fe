import {
  extractWWWAuthenticateParams,
  InsufficientScopeError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { maskSecrets, messageOf, printable } from "@thenajs/core";
import { retryAfterMs } from "@thenajs/core/provider";
import { ConnectionLost, SessionExpired } from "./errors.js";

const MAX_QUOTED_CHARS = 1000;
const MIN_PATH_KEY_CHARS = 16;
const CHECK_URL = 'Check that "url" is its Streamable HTTP endpoint, which often ends in /mcp.';

interface Circumstances {
  hadSession?: boolean;
  response?: Response | undefined;
  /** What the request was signed with. A server may echo it. */
  secrets?: string[];
}

/** Turns an error of the SDK's HTTP transport into one that names the cure, and says whether to try again. */
export function explain(error: unknown, { hadSession, response, secrets = [] }: Circumstances = {}): unknown {
  if (error instanceof TypeError && error.cause) {
    const { code = messageOf(error.cause) } = error.cause as NodeJS.ErrnoException;
    if (!/^(ECONNREFUSED|ENOTFOUND)$/.test(code)) return new ConnectionLost(`The connection failed (${code}).`);
    return new Error(`The server cannot be reached (${code}). Check that it is running, and its "url".`);
  }
  if (error instanceof InsufficientScopeError)
    return new Error(`The server answered 403. ${lacks(error.requiredScope)}`);
  if (error instanceof UnauthorizedError) {
    return new Error('The server needs a sign-in. Finish the OAuth flow of "authProvider", or give it a valid token.');
  }
  if (error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent) {
    return new Error(`The server answered with neither JSON nor a stream. ${CHECK_URL}`);
  }
  if (!(error instanceof SdkHttpError)) return error;

  const { status, text } = error.data;
  const words = rpcMessageIn(text, secrets);
  const answered = `The server answered ${status}${words ? `: "${words}"` : ""}.`;
  if (status === 401 || status === 403) return new Error(`${answered} ${signInAdvice(response)}`);
  // For an unknown session the protocol says 404, but servers modelled on the SDK's examples answer 400.
  const isExpired = status === 404 || (status === 400 && (!words || /session|initializ/i.test(words)));
  if (hadSession && isExpired) return new SessionExpired(answered);
  // The server has not acted on the request, so even a tool with effects may be called again.
  if (status === 429)
    return Object.assign(new Error(answered), {
      retryable: true,
      retryAfterMs: response && retryAfterMs(response.headers),
    });
  if (status >= 500) return new ConnectionLost(answered);
  return new Error(words || status > 406 ? answered : `${answered} ${CHECK_URL}`);
}

const lacks = (scope: string | undefined) =>
  `The OAuth token lacks ${scope ? `the scope "${printable(scope)}"` : "a scope that the server asks for"}.`;

function signInAdvice(response: Response | undefined): string {
  const { resourceMetadataUrl, scope, error } = response ? extractWWWAuthenticateParams(response) : {};
  if (error === "insufficient_scope") return lacks(scope);
  if (!resourceMetadataUrl) return 'Check the credentials in "headers" or "authProvider".';
  const scoped = scope ? `, with the scope "${printable(scope)}"` : "";
  return `It uses OAuth${scoped}. Give an "authProvider", or a valid token in "headers".`;
}

/** Only a JSON-RPC error is quoted. Any other body is a proxy's page, which may echo the whole request. */
function rpcMessageIn(body: unknown, secrets: string[]): string | undefined {
  try {
    const message = withoutSecrets(JSON.parse(String(body)).error.message, secrets);
    return printable(maskSecrets(message).slice(0, MAX_QUOTED_CHARS));
  } catch {
    return undefined;
  }
}

/** The parts of a URL that may be a key. In the path, a key is told from a word such as "tools" by its length. */
export const secretsIn = ({ pathname, searchParams }: URL) => [
  ...searchParams.values(),
  ...pathname.split("/").filter((segment) => segment.length >= MIN_PATH_KEY_CHARS),
];

export function withoutSecrets(message: string, secrets: string[]): string {
  // The last word of "Bearer abc" is the secret. A value of a few characters, such as a version, is none.
  return secrets
    .map((value) => value.trim().split(" ").at(-1) ?? "")
    .filter((secret) => secret.length > 3)
    .reduce((text, secret) => text.replaceAll(secret, "[redacted]"), message);
}
