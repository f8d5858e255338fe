import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { messageOf, type Tool } from "@thenajs/core";
import { Connection } from "./connection.js";
import { HttpTransport } from "./http.js";
import type { McpOptions } from "./options.js";
import { StdioTransport } from "./stdio.js";
import { checkInclude, toolsOf } from "./tools.js";

/** A list that is only old is most likely still right, so a slow server holds runs up for no longer than this. */
const OLD_LIST_WAIT_MS = 2000;

/** Names the server in errors. Arguments, URL paths and queries often hold an API key, so they are left out. */
export const labelOf = ({ url, command }: McpOptions) =>
  `MCP server "${url === undefined ? command : new URL(url).origin}"`;

export interface Server {
  /** Resolves once the tools are listed. If it rejects, the server is closed already. */
  ready: Promise<void>;
  tools(): Promise<Tool[]>;
  instructions(): string | undefined;
  close(): Promise<void>;
}

/** Connects to a server with one set of `headers`, and keeps its list of tools fresh. Each tool gets `fingerprint`. */
export function openServer(options: McpOptions, headers?: Record<string, string>, fingerprint?: string): Server {
  const label = labelOf(options);
  const transport = () =>
    options.url === undefined ? new StdioTransport(options) : new HttpTransport(options, headers);
  const connection = new Connection(transport, options);
  let lastListed: unknown[] | undefined;
  let tools: Tool[] = [];
  let refreshing: Promise<void> | undefined;
  let closed = false;

  function offer(listed: unknown[]): void {
    // Compiling the schemas is slow, and would repeat the warnings.
    if (isDeepStrictEqual(listed, lastListed)) return;
    lastListed = listed;
    tools = toolsOf(listed, connection, options, label).map((tool) => (fingerprint ? { ...tool, fingerprint } : tool));
  }

  async function start(): Promise<void> {
    try {
      const listed = await connection.list();
      checkInclude(listed, options.include);
      offer(listed);
    } catch (error) {
      await close();
      throw new Error(`${label} cannot be used. ${messageOf(error)}`);
    }
  }

  async function refresh(): Promise<void> {
    try {
      offer(await connection.list());
    } catch (error) {
      // Warn instead of failing the run, which may not need this server. If the model does call one of the server's
      // tools, that call reports the problem.
      if (!closed) process.emitWarning(`${label} keeps its last list of tools. ${messageOf(error)}`);
    }
  }

  function close(): Promise<void> {
    closed = true;
    return connection.close();
  }

  return {
    ready: start(),
    async tools() {
      const { toolsChanged, listExpiresAt } = connection;
      if (!refreshing && (toolsChanged || listExpiresAt <= Date.now())) {
        const done = refresh().finally(() => {
          refreshing = undefined;
        });
        refreshing = toolsChanged ? done : Promise.race([done, sleep(OLD_LIST_WAIT_MS, undefined, { ref: false })]);
      }
      await refreshing;
      return [...tools];
    },
    instructions: () => connection.instructions,
    close,
  };
}
