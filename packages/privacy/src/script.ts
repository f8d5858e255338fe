// A script of @thenajs/code-mode is the model's own text, and could send a real value back in a form that no pattern
// finds. So it works on placeholders, as the model does.
import type { Tool, ToolContext, ToolOutput } from "@thenajs/core";
import type { Lookup, PlaceholderReader } from "./placeholder.js";
import type { RequestMasker } from "./request.js";
import { rewriteJson } from "./rewrite.js";
import { forJson } from "./vault.js";

interface Parts {
  masker: RequestMasker;
  lookup: Lookup;
  placeholders: PlaceholderReader;
  getsRealValues(name: string): boolean;
}

/** A tool of the app's own that has this name is not `reentrant`, as its effects are its own. */
export const runsScripts = ({ name, annotations }: Tool) => name === "run_code" && annotations?.reentrant === true;

/** A value that JSON had as a number is now a placeholder, which needs quotes. */
const withQuotedPlaceholders = (json: string) =>
  json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|([\d.eE+-]*<\w+:[\da-f]{12}>[\d.eE+-]*)/g, (text, bare) =>
    bare ? `"${bare}"` : text,
  );

/**
 * Masks and restores between the script and `ctx.callTool()`, which is outside the onion of each call. A result that a
 * journal replays then passes here too, so its placeholders can be restored after a resume.
 */
export function onPlaceholders(tool: Tool, { masker, lookup, placeholders, getsRealValues }: Parts): Tool {
  const restoreArgument = (text: string) => placeholders.restoreArgument(text, lookup);

  async function execute({ code }: { code: string }, ctx: ToolContext): Promise<ToolOutput> {
    const callTool: ToolContext["callTool"] = async (name, args) => {
      const given = getsRealValues(name) ? (rewriteJson(args, restoreArgument) as object) : args;
      const output = await ctx.callTool(name, given);
      const masked = await masker.maskResult(output.content, ctx.signal);
      return { ...output, content: output.isJson ? withQuotedPlaceholders(masked) : masked };
    };
    const masked = new Proxy(ctx, { get: (_, key) => (key === "callTool" ? callTool : Reflect.get(ctx, key)) });
    const output = (await tool.execute({ code: await masker.maskScript(code, ctx) }, masked)) as ToolOutput;
    // The history holds real values, since the next turn rebuilds its placeholders from them.
    return { ...output, content: placeholders.restore(output.content, output.isJson ? forJson(lookup) : lookup) };
  }
  return { ...tool, execute };
}
