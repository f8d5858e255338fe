import {
  Client,
  type ElicitRequestParams,
  type ElicitResult,
  type JSONRPCMessage,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  type Transport,
  type VersionNegotiationOptions,
} from "@modelcontextprotocol/client";
import { messageOf } from "@thenajs/core";
import { version } from "../package.json";
import { ConnectionLost } from "./errors.js";
import { explain } from "./http-errors.js";

/**
 * The SDK always sets a request timeout, so pass the longest that a timer allows. The run decides how long an MCP tool
 * may take, as it does for any other tool.
 */
export const NO_TIMEOUT = 2 ** 31 - 1;
/** Some older programs never answer a request that they do not know. */
const STDIO_PROBE_MS = 10_000;

export const CAN_ASK = { elicitation: { form: {}, url: {} } };

export interface SessionOptions {
  transport(): Transport;
  timeoutMs: number;
  /** Many servers do without a question if the client cannot take one, so this is declared only if it is true. */
  canAsk: boolean;
  onToolsChanged(): void;
  /** The session must take no more calls. */
  onUnfit(session: Session): void;
  /** The server has gone, or `close()` has ended. */
  onClosed(session: Session): void;
}

/** One client on one transport, from the agreement on a version of MCP until either side closes. */
export class Session {
  /** Rejects with a plain Error, never ConnectionLost: no tool call has been sent, so no outcome is in doubt. */
  readonly ready: Promise<Client>;
  /** How many requests are in flight. */
  inFlight = 0;
  /** For each tool call in flight, what answers an older server's request for input. */
  readonly calls = new Set<(request: ElicitRequestParams) => ElicitResult>();
  /** A call was cancelled or cut off. The server may still be running it, and may ask about it at any time. */
  hasLostCall = false;
  #transport: Transport | undefined;
  /** The last error that the transport reported. If the transport has closed, this error is the cause. */
  #failure: Error | undefined;
  #isClosed = false;

  constructor(private readonly options: SessionOptions) {
    this.ready = this.#negotiate().then(
      (client) => {
        client.onclose = () => options.onClosed(this);
        options.onToolsChanged();
        return client;
      },
      (error) => {
        throw new Error(messageOf(explain(this.causeOf(error))));
      },
    );
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#transport?.close();
    this.options.onClosed(this);
  }

  /** The SDK reports a closed transport only as "Connection closed". This gives the transport's own error instead. */
  causeOf(error: unknown): unknown {
    const isClosed = error instanceof SdkError && error.code === SdkErrorCode.ConnectionClosed;
    return isClosed && this.#failure instanceof ConnectionLost ? this.#failure : error;
  }

  /** The SDK probes for a newer server, and greets it as an older one if it declines. That leaves two cases. */
  async #negotiate(): Promise<Client> {
    const transport = this.options.transport();
    const isProgram = "pid" in transport;
    const timeoutMs = isProgram ? Math.min(STDIO_PROBE_MS, this.options.timeoutMs / 2) : NO_TIMEOUT;
    try {
      return await this.#connect(transport, { mode: "auto", probe: { timeoutMs } });
    } catch (error) {
      // An older server may exit, or answer 500, when it gets the probe.
      const mayBeOlder = error instanceof SdkError;
      // A newer program that was slow to start refuses the greeting that has followed the probe.
      const mayBeSlow = isProgram && error instanceof ProtocolError;
      if (!mayBeOlder && !mayBeSlow) throw error;
      await transport.close();
      if (this.#isClosed) throw error;
      return this.#connect(this.options.transport(), { mode: mayBeOlder ? "legacy" : "auto" });
    }
  }

  async #connect(transport: Transport, versionNegotiation: VersionNegotiationOptions): Promise<Client> {
    const { canAsk, timeoutMs, onToolsChanged } = this.options;
    const client = new Client({ name: "thena", version }, { versionNegotiation, capabilities: canAsk ? CAN_ASK : {} });
    client.setNotificationHandler("notifications/tools/list_changed", onToolsChanged);
    if (canAsk) client.setRequestHandler("elicitation/create", ({ params }) => this.#answer(params));
    const { onmessage } = transport;
    transport.onmessage = (message) => {
      onmessage?.(message);
      setToolsAside(message);
    };
    transport.onerror = (error) => {
      this.#failure = error;
    };
    this.#transport = transport;
    await withTimeout(timeoutMs, () => client.connect(transport, { timeout: NO_TIMEOUT }));
    return client;
  }

  /** An older server does not say which call its request is about, and a guess could show it to another user. */
  #answer(request: ElicitRequestParams): ElicitResult {
    const [answer, another] = this.calls;
    if (answer && !another && !this.hasLostCall) return answer(request);
    // Only now, as a new session loses what the server has kept for this one.
    if (answer && this.hasLostCall) this.options.onUnfit(this);
    throw new Error("The client cannot tell which call this question is about. Make the call again by itself.");
  }
}

/** Moves a result's `tools` to `listed`, because the SDK rejects a whole list if a single tool is malformed. */
function setToolsAside(message: JSONRPCMessage): void {
  if ("result" in message && Array.isArray(message.result.tools)) {
    Object.assign(message.result, { listed: message.result.tools, tools: [] });
  }
}

/**
 * Applies `connectTimeoutMs`. The SDK's own timeout covers only requests, so it would miss a hang in the `initialized`
 * notification that ends the handshake.
 */
export function withTimeout<T>(ms: number, start: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`The server gave no answer in ${ms} ms. If it is only slow, raise connectTimeoutMs.`));
      controller.abort();
    }, ms);
    start(controller.signal)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
