import { validateHeaderName, validateHeaderValue } from "node:http";
import type { AuthProvider, OAuthClientProvider } from "@modelcontextprotocol/client";
import { checkOptions, is, type RunContext, type ToolContext } from "@thenajs/core";

/** What `mcp()` uses of a `durable()`. */
export interface Journal {
  ask(
    ctx: ToolContext,
    question: { name: string; args: Record<string, unknown>; reason: string; memo: unknown },
  ): Promise<never>;
  answered(ctx: ToolContext): { memo: unknown; answer: { output: unknown } | { error: string } } | undefined;
}

export interface StdioOptions {
  /** The program's name or path, without arguments. It is not run through a shell. */
  command: string;
  args?: readonly string[];
  /** Added to the few variables that every server inherits, such as `PATH` and `HOME`. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  url?: never;
}

export type HeadersFor = (run: RunContext) => Record<string, string> | Promise<Record<string, string>>;

export interface HttpOptions {
  /** A Streamable HTTP endpoint. */
  url: string | URL;
  /** With a function, each distinct set of headers gets a session of its own. */
  headers?: Record<string, string> | HeadersFor;
  /** Gets and renews OAuth tokens. It is one of the official client's providers, or `{ token }`. */
  authProvider?: AuthProvider | OAuthClientProvider;
  /** The most sessions that are open at once, when `headers` is a function. 100 by default. */
  maxSessions?: number;
  command?: never;
}

export type McpOptions = (StdioOptions | HttpOptions) & {
  /** Goes before each tool's name: with `"fs"`, `read_file` is `fs_read_file`. */
  prefix?: string;
  /** Glob patterns, matched against the server's own tool names (without `prefix`). Other tools are left out. */
  include?: readonly string[];
  /** How long the server may take to start, and to list its tools. */
  connectTimeoutMs?: number;
  /** The app's `durable()`. With it, a server's request for input becomes a question that the run waits for. */
  journal?: Journal;
};

const isEndpoint = is.rule("an http or https address with no user or password (put those in headers)", (value) => {
  if (!URL.canParse(String(value))) return false;
  const { protocol, username, password } = new URL(String(value));
  return /^https?:$/.test(protocol) && !username && !password;
});

const recordOf = (expected: string, fits: (name: string, value: unknown) => boolean) =>
  is.rule(
    "a plain object",
    // Not isPlainObject(), which would reject `process.env`. The iterator check rejects a Map or Headers.
    (value) => is.object.test(value) && !(Symbol.iterator in (value as object)),
    (owner, record: object, option) => {
      // The error names the entry but not its value, which is often an API key.
      const bad = Object.entries(record).find(([name, value]) => !fits(name, value));
      if (bad) throw new TypeError(`${owner}: "${option}.${bad[0]}" must be ${expected}.`);
    },
  );

function isHeader(name: string, value: unknown): boolean {
  if (typeof value !== "string") return false;
  try {
    validateHeaderName(name);
    // Trim as fetch() does, so that a token read from a file is accepted with its trailing newline.
    validateHeaderValue(name, value.trim());
    return true;
  } catch {
    return false;
  }
}

const hasMethod = (value: unknown, name: string) => typeof Object(value)[name] === "function";

const SHARED = {
  prefix: is.rule(
    '1 to 32 letters, digits, "_" or "-"',
    (text) => typeof text === "string" && /^[\w-]{1,32}$/.test(text),
  ),
  include: is.list(is.text),
  connectTimeoutMs: is.delay,
  journal: is.rule("what durable() returns", (value) => hasMethod(value, "ask") && hasMethod(value, "answered")),
};

const STDIO = {
  command: is.required(is.text),
  args: is.list(is.string),
  env: recordOf("a string", (_, value) => value === undefined || typeof value === "string"),
  cwd: is.text,
  ...SHARED,
};

const isHeaders = recordOf("a legal header name, with one line of Latin-1 text", isHeader);

const HTTP = {
  url: is.required(isEndpoint),
  headers: is.either(isHeaders, is.function),
  authProvider: is.rule(
    "an OAuth provider of @modelcontextprotocol/client, or { token }",
    (value) => hasMethod(value, "tokens") || hasMethod(value, "token"),
  ),
  maxSessions: is.positiveCount,
  ...SHARED,
};

export function checkMcpOptions(options: McpOptions): void {
  const local = options?.command !== undefined;
  if (local === (options?.url !== undefined)) {
    throw new TypeError(
      "mcp() takes either { command, args, env } to start a server, or { url, headers } to reach one.",
    );
  }
  checkOptions(local ? "mcp({ command })" : "mcp({ url })", options, local ? STDIO : HTTP);
  if (options.url !== undefined && options.authProvider && typeof options.headers === "function") {
    throw new TypeError(
      'mcp({ url }): "authProvider" would sign every tenant in as one user. Return the token from "headers" instead.',
    );
  }
}

/** Checks what a `headers` function returned. It must return some, so that a missing tenant is not served as nobody. */
export function checkRunHeaders(headers: Record<string, string>): Record<string, string> {
  checkOptions("mcp({ url })", { "headers(run)": headers }, { "headers(run)": is.required(isHeaders) });
  return headers;
}
