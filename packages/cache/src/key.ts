import { randomUUID } from "node:crypto";
import { type ChatInvocation, jsonSchemaOf, type Tool, type ToolInvocation } from "@thenajs/core";
import { combine, digest, digestMessages, digestOnce, digestRepeated } from "./digest.js";

/** The key of a model call, as outer layers have left it. Returns `undefined` if the request is not plain JSON. */
export function chatKey({ provider, messages, tools, toolChoice, sampling, output }: ChatInvocation, scope: string) {
  const settings = {
    scope,
    provider: { name: provider.name, model: provider.model, fingerprint: provider.fingerprint },
    // `foundBy` holds ids of tool calls, which are random.
    tools: tools.map(({ foundBy, ...tool }) => ({ ...tool, parameters: undefined })),
    ...(toolChoice && { toolChoice }),
    sampling,
  };
  const schemas = [...tools.map((tool) => tool.parameters), ...(output ? [jsonSchemaOf(output)] : [])];
  const schemaDigests = schemas.map((schema) => digestOnce(schema));
  const hash = combine([digestRepeated(settings), digestMessages(messages), ...schemaDigests]);
  return hash && `thena:chat:${hash}`;
}

/** Bounds memory where each run brings tools with new descriptions. */
const MAX_PORTABLE_TOOLS = 10_000;

/** In a unit test, `plainTool` and `toolInvocation` make up a new tool object for each call. It reaches no service. */
const isStandIn = ({ schema }: Tool) => schema["~standard"].vendor === "thena/stand-in";

/** Returns a function that gives the key of a tool call, or `undefined` if the arguments are not plain JSON. */
export function toolKeys() {
  const identities = new WeakMap<Tool, string | undefined>();
  const taken = new Set<string>();

  // Two tools with the same name, description and schema may reach different services, so each tool object has its own
  // identity. The identity is made of what another process can also know, unless another object has taken that one.
  function identify({ tool, agent }: ToolInvocation) {
    if (!identities.has(tool)) {
      const looks = [agent.name, tool.name, tool.description, jsonSchemaOf(tool.schema)];
      const portable = digest(tool.fingerprint === undefined ? looks : [...looks, tool.fingerprint]);
      identities.set(tool, portable && !isStandIn(tool) ? take(portable) : portable);
    }
    return identities.get(tool);
  }

  function take(identity: string): string {
    // Not a counter: another process may meet the tools in another order, and would then get this tool's entries.
    if (taken.has(identity) || taken.size >= MAX_PORTABLE_TOOLS) return randomUUID();
    taken.add(identity);
    return identity;
  }

  return (inv: ToolInvocation, scope: string) => {
    const hash = combine([identify(inv), digest({ scope, args: inv.args })]);
    return hash && `thena:tool:${hash}`;
  };
}
