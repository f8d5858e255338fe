import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import {
  type JSONRPCMessage,
  PARSE_ERROR,
  parseJSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import spawn from "cross-spawn";
import { ConnectionLost } from "./errors.js";
import type { StdioOptions } from "./options.js";
import { HAS_GROUPS, ownGroup } from "./process-group.js";

const MAX_MESSAGE_CHARS = 100_000_000;

/**
 * Runs the server in its own process group, and stops the whole group on close. The SDK's transport signals only the
 * process that it started, which leaves the server running when that process is a wrapper such as npx or sh.
 */
export class StdioTransport implements Transport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #options: StdioOptions;
  #child: ChildProcessByStdio<Writable, Readable, null> | undefined;
  #endGroup: (() => Promise<void>) | undefined;
  #closing: Promise<void> | undefined;
  #line = "";

  constructor(options: StdioOptions) {
    this.#options = options;
  }

  // By `stderr` and `pid` the SDK knows a stdio transport, on which a server that ignores its probe is an older one.
  readonly stderr = null;
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  async start(): Promise<void> {
    const { command, args = [], env, cwd } = this.#options;
    const child = spawn(command, args, {
      cwd,
      env: { ...getDefaultEnvironment(), ...env },
      stdio: ["pipe", "pipe", "inherit"],
      detached: HAS_GROUPS,
      windowsHide: true,
    }) as ChildProcessByStdio<Writable, Readable, null>;
    if (child.pid === undefined) {
      const [{ code }] = await once(child, "error");
      const folder = cwd ? ', and that "cwd" is a folder' : "";
      throw new Error(
        `It did not start (${code}). Check that "command" is a program alone, with the rest in "args"${folder}.`,
      );
    }
    this.#child = child;
    this.#endGroup = ownGroup(child, child.pid);
    // Close the transport when the server exits, or when either pipe ends or fails.
    const close = () => void this.close();
    child.on("exit", close).on("error", close);
    child.stdin.on("error", close);
    child.stdout.on("end", close).on("error", close);
    child.stdout.setEncoding("utf8").on("data", (text: string) => this.#read(text));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    // A request sent while closing is dropped here. `onclose` then rejects it with the other pending requests.
    if (!this.#closing) this.#child?.stdin.write(serializeMessage(message));
  }

  close(): Promise<void> {
    this.#closing ??= this.#shutDown();
    return this.#closing;
  }

  // Splits lines here, because the SDK's ReadBuffer copies its whole buffer for each chunk, which takes quadratic time
  // on a large result.
  #read(text: string): void {
    const lines = text.split("\n");
    lines[0] = this.#line + lines[0];
    this.#line = lines.pop() ?? "";
    for (const line of lines) {
      const message = messageIn(line);
      if (message) this.onmessage?.(message);
    }
    if (this.#line.length <= MAX_MESSAGE_CHARS) return;
    this.#line = "";
    this.#child?.stdout.destroy();
    this.#closing ??= this.#shutDown(`sent a message of over ${MAX_MESSAGE_CHARS} characters, and was stopped`);
  }

  async #shutDown(reason?: string): Promise<void> {
    const child = this.#child;
    if (child) {
      child.stdin.end();
      await this.#endGroup?.();
      child.stdin.destroy();
      child.stdout.destroy();
      const exit = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${child.exitCode}`;
      this.onerror?.(new ConnectionLost(`The server ${reason ?? `${exit}; its stderr may say why`}.`));
    }
    this.onclose?.();
  }
}

/** Parses one line of stdout. Lines that are not JSON-RPC are ignored, since servers and wrappers print logs there. */
function messageIn(line: string): JSONRPCMessage | undefined {
  let json: { jsonrpc?: unknown; method?: unknown; id?: number } | undefined;
  try {
    json = JSON.parse(line.trim());
    return parseJSONRPCMessage(json);
  } catch {
    if (!json?.jsonrpc || json.method) return undefined;
    // Turn a malformed response into an error response. If it were ignored, its request would wait for ever.
    const error = { code: PARSE_ERROR, message: "The server's answer is not valid JSON-RPC." };
    return { jsonrpc: "2.0", id: json.id, error };
  }
}
