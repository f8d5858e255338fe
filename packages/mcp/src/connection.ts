import {
  type CallToolRequestOptions,
  CLIENT_CAPABILITIES_META_KEY,
  type Client,
  type Tool as ServerTool,
  specTypeSchemas,
  type Transport,
} from "@modelcontextprotocol/client";
import { context, propagation } from "@opentelemetry/api";
import type { ToolContext } from "@thenajs/core";
import { ConnectionLost, SessionExpired } from "./errors.js";
import type { Input, Result } from "./input.js";
import type { McpOptions } from "./options.js";
import { CAN_ASK, NO_TIMEOUT, Session, type SessionOptions, withTimeout } from "./session.js";

const MAX_PAGES = 1000;
/** A server with no session cannot say that its list has changed, and any notice can get lost. */
const MAX_LIST_AGE_MS = 60_000;

/**
 * The connection to one MCP server. It uses one session at a time. If that session ends, the next request opens
 * another.
 */
export class Connection {
  /** Whether the server has said that its tools changed, or has been replaced, since `list()` last began. */
  toolsChanged = false;
  /** When the list is too old to trust, in epoch milliseconds. */
  listExpiresAt = 0;
  /** From the handshake of the session that last listed the tools. */
  instructions: string | undefined;
  readonly #options: SessionOptions;
  readonly #sessions = new Set<Session>();
  #current: Session | undefined;
  #closed = false;

  constructor(transport: () => Transport, { connectTimeoutMs = 60_000, journal }: McpOptions) {
    this.#options = {
      transport,
      timeoutMs: connectTimeoutMs,
      canAsk: journal !== undefined,
      onToolsChanged: () => {
        this.toolsChanged = true;
      },
      onUnfit: (session) => this.#retire(session),
      onClosed: (session) => {
        this.#retire(session);
        this.#sessions.delete(session);
      },
    };
  }

  list(): Promise<unknown[]> {
    return this.#use(async (client) => {
      this.toolsChanged = false;
      this.instructions = client.getInstructions();
      if (!client.getServerCapabilities()?.tools) throw new Error("It offers no tools.");
      const pages: unknown[] = [];
      let cursor: unknown;
      let maxAgeMs = MAX_LIST_AGE_MS;
      do {
        if (pages.length === MAX_PAGES) throw new Error(`Its list of tools does not end within ${MAX_PAGES} pages.`);
        const request = { method: "tools/list", params: { cursor } };
        const page = await withTimeout(this.#options.timeoutMs, (signal) =>
          client.request(request, specTypeSchemas.Result, { signal, timeout: NO_TIMEOUT }),
        );
        const { listed = [], nextCursor, ttlMs } = page as Result;
        pages.push(listed);
        cursor = nextCursor;
        if (typeof ttlMs === "number") maxAgeMs = Math.min(maxAgeMs, ttlMs);
      } while (cursor);
      this.listExpiresAt = Date.now() + maxAgeMs;
      return pages.flat();
    }).catch((error) => {
      // The next run tries again, but as for a list that is only old, so that a server that hangs cannot hold it up.
      this.toolsChanged = false;
      this.listExpiresAt = 0;
      throw error;
    });
  }

  /** Sends one request. Its result may be a request for input. */
  async call(tool: ServerTool, args: Record<string, unknown>, input: Input, ctx: ToolContext): Promise<Result> {
    // The SDK gets a signal of its own, because it sends the abort reason to the server.
    const controller = new AbortController();
    const cancel = () => controller.abort("The caller no longer wants the result.");
    ctx.signal.throwIfAborted();
    ctx.signal.addEventListener("abort", cancel);
    const _meta = { ...traceContext(), ...(input.claimsToAsk && { [CLIENT_CAPABILITIES_META_KEY]: CAN_ASK }) };
    const params = { name: tool.name, arguments: args, ...input.params, _meta };
    const options: CallToolRequestOptions = {
      signal: controller.signal,
      timeout: NO_TIMEOUT,
      allowInputRequired: true,
      onprogress: ({ progress, total, message }) =>
        ctx.progress({ progress, ...(total !== undefined && { total }), ...(message !== undefined && { message }) }),
      // The SDK copies arguments into headers as this schema says. With an `outputSchema`, it would turn a call that
      // has taken effect into an error.
      toolDefinition: { name: tool.name, inputSchema: tool.inputSchema ?? { type: "object" } },
    };
    let result: Result | undefined;
    try {
      result = await this.#use(async (client, session) => {
        if (client.getProtocolEra() === "modern") return client.callTool(params, options);
        session.calls.add(input.answer);
        try {
          // For an older server, `callTool()` refuses a `structuredContent` that is no object.
          return await client.request({ method: "tools/call", params }, specTypeSchemas.Result, options);
        } catch (error) {
          session.hasLostCall ||= controller.signal.aborted || error instanceof ConnectionLost;
          throw error;
        } finally {
          session.calls.delete(input.answer);
        }
      });
      return result;
    } finally {
      ctx.signal.removeEventListener("abort", cancel);
      // The tool may be gone, or take other arguments now. Servers say so in too many ways to tell.
      if (!result || result.isError) this.listExpiresAt = 0;
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(Array.from(this.#sessions, (session) => session.close()));
  }

  #use<T>(job: (client: Client, session: Session) => Promise<T>): Promise<T> {
    return this.#inSession(job).catch((error) => {
      if (error instanceof SessionExpired) return this.#inSession(job);
      throw error;
    });
  }

  async #inSession<T>(job: (client: Client, session: Session) => Promise<T>): Promise<T> {
    if (this.#closed) throw new Error("The connection to the server was closed by dispose().");
    this.#current ??= new Session(this.#options);
    const session = this.#current;
    this.#sessions.add(session);
    session.inFlight++;
    let client: Client | undefined;
    try {
      client = await session.ready;
      return await job(client, session);
    } catch (error) {
      if (!client || error instanceof SessionExpired) this.#retire(session);
      throw session.causeOf(error);
    } finally {
      if (--session.inFlight === 0 && session !== this.#current) void session.close();
    }
  }

  #retire(session: Session): void {
    if (this.#current === session) this.#current = undefined;
  }
}

/**
 * Empty unless the app has set up OpenTelemetry. The SDK's `openTelemetry` option would also send the app's baggage to
 * a server that may be a stranger's, and record each tool call a second time.
 */
function traceContext(): Record<string, string> {
  const carrier: Record<string, string> = {};
  propagation.inject(context.active(), carrier);
  return Object.fromEntries(Object.entries(carrier).filter(([key]) => key === "traceparent" || key === "tracestate"));
}
