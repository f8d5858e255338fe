import { type JSONRPCMessage, type RequestId, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { ConnectionLost } from "./errors.js";
import { explain, secretsIn, withoutSecrets } from "./http-errors.js";
import type { HttpOptions } from "./options.js";

const CLOSE_TIMEOUT_MS = 1000;

type SendOptions = Parameters<StreamableHTTPClientTransport["send"]>[1];

/** The state of one JSON-RPC request, from its POST to its response. */
interface Exchange {
  /** Aborted when no response can arrive any more, or when the request is cancelled. */
  ended: AbortController;
  answered: boolean;
  response?: Response;
  /** The header that the request was sent with, which an `authProvider` may have set. */
  authorization?: string | null;
}

/**
 * Extends the SDK's transport to track each request until it ends. The SDK alone waits for ever when a response's SSE
 * stream breaks off, leaves the stream of a request to an older server open when that is cancelled, and drops the
 * headers of a refusal.
 */
export class HttpTransport extends StreamableHTTPClientTransport {
  readonly #exchanges = new Map<RequestId, Exchange>();
  readonly #secrets: string[];
  #closing: Promise<void> | undefined;

  constructor({ url, authProvider }: HttpOptions, headers: Record<string, string> | undefined) {
    super(new URL(url), {
      authProvider,
      requestInit: { headers },
      fetch: (address, init) => this.#fetch(address, init),
    });
    this.#secrets = [...Object.values(headers ?? {}), ...secretsIn(new URL(url))];
    // `Client.connect()` keeps this handler, and calls it before the client's own handler.
    this.onmessage = (message) => {
      const exchange = "method" in message ? undefined : this.#exchanges.get(message.id as RequestId);
      if (exchange) exchange.answered = true;
      if ("error" in message) message.error.message = withoutSecrets(message.error.message, this.#secretsOf(exchange));
    };
  }

  override async send(message: JSONRPCMessage, options?: SendOptions): Promise<void> {
    if ("method" in message && message.method === "notifications/cancelled") {
      this.#exchanges.get(message.params?.requestId as RequestId)?.ended.abort();
    }
    const exchange: Exchange = { ended: new AbortController(), answered: false };
    const hadSession = this.sessionId !== undefined;
    try {
      await ("method" in message && "id" in message
        ? this.#sendRequest(message, options, exchange)
        : super.send(message, options));
    } catch (error) {
      // The SDK tells a server's version from how its probe fails.
      if ("method" in message && message.method === "server/discover") throw error;
      throw explain(error, { hadSession, response: exchange.response, secrets: this.#secretsOf(exchange) });
    }
  }

  override close(): Promise<void> {
    this.#closing ??= this.#endSession();
    return this.#closing;
  }

  #secretsOf(exchange: Exchange | undefined): string[] {
    return [...this.#secrets, exchange?.authorization ?? ""];
  }

  async #endSession(): Promise<void> {
    const deadline = setTimeout(() => void super.close(), CLOSE_TIMEOUT_MS);
    await this.terminateSession().catch(() => {});
    clearTimeout(deadline);
    await super.close();
    for (const { ended } of this.#exchanges.values()) ended.abort();
  }

  async #sendRequest(request: JSONRPCMessage & { id: RequestId }, options: SendOptions, exchange: Exchange) {
    const { signal } = exchange.ended;
    const ended = new Promise((resolve) => signal.addEventListener("abort", resolve));
    const end = () => exchange.ended.abort();
    options?.requestSignal?.addEventListener("abort", end);
    this.#exchanges.set(request.id, exchange);
    try {
      await super.send(request, { ...options, requestSignal: signal, onRequestStreamEnd: end });
      const { status, headers } = exchange.response as Response;
      if (status !== 202 && /^text\/event-stream/i.test(headers.get("content-type") ?? "")) await ended;
    } finally {
      this.#exchanges.delete(request.id);
    }
    if (!exchange.answered) throw new ConnectionLost("The connection to the server ended before the answer came.");
  }

  async #fetch(address: string | URL, init: RequestInit = {}): Promise<Response> {
    // The requests of an OAuth flow come through here too, and some have a form as their body.
    const { method, id } = typeof init.body === "string" && init.body.startsWith("{") && JSON.parse(init.body);
    const exchange = method && this.#exchanges.get(id);
    const response = await fetch(address, init);
    if (exchange) Object.assign(exchange, { response, authorization: new Headers(init.headers).get("authorization") });
    return response;
  }
}
