import { type Tool as ServerTool, ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { matchTools, messageOf, printable, type Tool } from "@thenajs/core";
import type { Connection } from "./connection.js";
import { ConnectionLost } from "./errors.js";
import { namer } from "./names.js";
import type { McpOptions } from "./options.js";
import { outputOf } from "./output.js";
import { schemaOf } from "./schema.js";

const nameOf = (listed: unknown) => String((listed as ServerTool | null)?.name);

/** With the MCP Apps extension, a tool may be meant only for the server's own user interface. */
function isForModel(listed: unknown): boolean {
  const { visibility } = Object((listed as ServerTool | null)?._meta?.ui);
  return !Array.isArray(visibility) || visibility.includes("model");
}

/** Throws if an `include` pattern matches no tool. Otherwise a typo would silently leave the agent without a tool. */
export function checkInclude(listed: readonly unknown[], include: readonly string[] = []): void {
  const names = listed.filter(isForModel).map(nameOf);
  const unmatched = include.find((pattern) => !names.some(matchTools([pattern])));
  if (unmatched)
    throw new Error(`"${unmatched}" in "include" matches none of its tools: ${printable(names.join(", "))}.`);
}

/** Converts the server's list to Thena tools. An unusable tool is skipped with a warning, so the others still work. */
export function toolsOf(
  listed: readonly unknown[],
  connection: Connection,
  options: McpOptions,
  server: string,
): Tool[] {
  const byName = new Map(listed.map((entry) => [nameOf(entry), entry]));
  const names = [...byName.keys()];
  const rename = namer(names, options.prefix);
  return names.filter(matchTools(options.include ?? ["*"])).flatMap((name) => {
    if (!isForModel(byName.get(name))) return [];
    try {
      return toolOf(parse(byName.get(name)), rename(name), connection);
    } catch (error) {
      process.emitWarning(printable(`${server}: tool "${name}" is left out. ${messageOf(error)}`));
      return [];
    }
  });
}

function parse(listed: unknown): ServerTool {
  const entry = listed as Partial<ServerTool>;
  // Servers often describe a tool with no arguments as `{}`.
  const parsed = ToolSchema.safeParse({ ...entry, inputSchema: { type: "object", ...entry.inputSchema } });
  if (!parsed.success) throw new Error(`Its ${parsed.error.issues[0]?.path.join(".")} is not valid MCP.`);
  if (parsed.data.execution?.taskSupport === "required") throw new Error("It runs only as an MCP task.");
  return parsed.data;
}

function toolOf(described: ServerTool, name: string, connection: Connection): Tool {
  const {
    readOnlyHint: readOnly,
    idempotentHint: idempotent,
    destructiveHint: destructive,
  } = described.annotations ?? {};
  const hints = Object.entries({ readOnly, idempotent, destructive }).filter(([, hint]) => hint !== undefined);
  return {
    name,
    description: described.description ?? described.title ?? "",
    schema: schemaOf(described.inputSchema),
    annotations: Object.fromEntries(hints),
    async execute(args, ctx) {
      ctx.meta({ mcpTool: described.name });
      try {
        const result = await connection.call(described.name, args, ctx.signal, (value) => ctx.progress(value));
        return outputOf(result, ctx.meta);
      } catch (error) {
        ctx.signal.throwIfAborted();
        if (!(error instanceof ConnectionLost)) throw error;
        const retryable = Boolean(readOnly || idempotent);
        const advice = retryable ? "It is safe to call again." : "The outcome is unknown: check before calling again.";
        throw Object.assign(new Error(`${error.message} ${advice}`), { retryable });
      }
    },
  };
}
