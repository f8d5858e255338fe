// A path says where a call stands in the run, but changed code or timing can bring another call to the same path. So
// the journal also stores what each call was, and a resume checks that before it uses an entry.
import type { ChatInvocation, RunState, ToolInvocation } from "@thenajs/core";
import type { Identity, Validated } from "../journal/entries.js";
import { digest } from "../journal/values.js";

/** Each conversation's prompt is read once, as a layer may trim it from the history later. */
const prompts = new WeakMap<RunState, string>();

/** A model call is known by the prompt of its nested run. The top-level prompt is checked when the journal opens. */
export function identifyChat({ ctx: { state }, run }: ChatInvocation): Identity {
  // Parallel branches share their run's memory, and only a nested run has its own.
  if (state.memory === run.state.memory) return {};
  if (!prompts.has(state)) prompts.set(state, digest([state.history[0]?.content, state.history[0]?.attachments]));
  return { prompt: prompts.get(state) };
}

export function identifyTool({ name, args }: ToolInvocation, valid: Validated | undefined): Identity {
  return { tool: { name, args: digest(args) }, valid };
}

/** Describes the journal's call if it is another one than the call that the run makes now. */
export function describeDifference(known: Identity, now: Identity): string | undefined {
  if (known.prompt && known.prompt !== now.prompt) {
    return "a nested run with another prompt (if nested runs start in no fixed order, give each a key)";
  }
  if (!known.tool) return undefined;
  if (known.tool.name !== now.tool?.name) return `a call of "${known.tool.name}" and not "${now.tool?.name}"`;
  const isSame = !known.tool.args || known.tool.args === now.tool.args;
  return isSame ? undefined : `a call of "${known.tool.name}" with other arguments`;
}
