import {
  type ChatInvocation,
  jsonSchemaOf,
  type MinimalToolInvocation,
  type Tool,
  type ToolInvocation,
} from "@thenajs/core";
import { combine, digest, digestMessages, digestOnce } from "./digest.js";

/** The key of a request as it stands, or `undefined` if it is not plain JSON. */
export function chatKey({ provider, messages, tools, sampling, output }: ChatInvocation, scope: string) {
  const settings = {
    scope,
    provider: { name: provider.name, model: provider.model, fingerprint: provider.fingerprint },
    tools: tools.map((tool) => ({ ...tool, parameters: undefined })),
    sampling,
  };
  const schemas = [...tools.map((tool) => tool.parameters), ...(output ? [jsonSchemaOf(output)] : [])];
  const hash = combine([digest(settings), digestMessages(messages), ...schemas.map((schema) => digestOnce(schema))]);
  return hash && `thena:chat:${hash}`;
}

/** Makes the keys of tool calls. One whose arguments are not plain JSON has none. */
export function toolKeys() {
  // Two agents may have look-alike tools that reach different places, so a tool is also known by the first agent that
  // called it. Agents that have the very same tool still share.
  const identities = new WeakMap<Tool, string | undefined>();
  function identify({ tool, agent }: ToolInvocation) {
    const { name, description, schema } = tool;
    if (!identities.has(tool)) identities.set(tool, digest([agent.name, name, description, jsonSchemaOf(schema)]));
    return identities.get(tool);
  }

  return (inv: ToolInvocation | MinimalToolInvocation, scope: string) => {
    const hash = combine(["tool" in inv ? identify(inv) : digest(inv.name), digest({ scope, args: inv.args })]);
    return hash && `thena:tool:${hash}`;
  };
}
