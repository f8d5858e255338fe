import type { Tool as ServerTool } from "@modelcontextprotocol/client";
import { is, matchTools, messageOf, printable, type Tool } from "@thenajs/core";
import type { Connection } from "./connection.js";
import { ConnectionLost } from "./errors.js";
import { callWithInput } from "./input.js";
import { namer } from "./names.js";
import type { Journal, McpOptions } from "./options.js";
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
      return toolOf(parse(byName.get(name)), rename(name), connection, options.journal);
    } catch (error) {
      process.emitWarning(printable(`${server}: tool "${name}" is left out. ${messageOf(error)}`));
      return [];
    }
  });
}

/** Checks only the fields in use, since the SDK's schema refuses tools that work. */
function parse(listed: unknown): ServerTool {
  const tool: ServerTool = Object(listed);
  if (typeof tool.name !== "string") throw new Error("Its name is not valid MCP.");
  if (!is.object.test(tool.inputSchema ?? {})) throw new Error("Its inputSchema is not valid MCP.");
  if ((tool.inputSchema?.type ?? "object") !== "object") throw new Error("Its inputSchema.type is not valid MCP.");
  if (tool.execution?.taskSupport === "required") throw new Error("It runs only as an MCP task.");
  return tool;
}

function toolOf(described: ServerTool, name: string, connection: Connection, journal: Journal | undefined): Tool {
  const {
    readOnlyHint: readOnly,
    idempotentHint: idempotent,
    destructiveHint: destructive,
  } = described.annotations ?? {};
  const hints = Object.entries({ readOnly, idempotent, destructive }).filter(([, hint]) => typeof hint === "boolean");
  return {
    name,
    description: [described.description, described.title].find((text) => typeof text === "string") ?? "",
    schema: schemaOf(described.inputSchema ?? {}),
    annotations: Object.fromEntries(hints),
    async execute(args, ctx) {
      ctx.meta({ mcpTool: described.name });
      try {
        const result = await callWithInput({ name, ctx, journal }, (input) =>
          connection.call(described, args, input, ctx),
        );
        return outputOf(result, ctx.meta, Boolean(Object(described._meta?.ui).resourceUri));
      } catch (error) {
        ctx.signal.throwIfAborted();
        if (!(error instanceof ConnectionLost)) throw error;
        const retryable = readOnly === true || idempotent === true;
        const advice = retryable ? "It is safe to call again." : "The outcome is unknown: check before calling again.";
        throw Object.assign(new Error(`${error.message} ${advice}`), { retryable, outcomeUnknown: !retryable });
      }
    },
  };
}
