import type { ChatInvocation, ChatTurn, Emitted, ToolInvocation } from "@thenajs/core";
import { watchNeighbours } from "./neighbours.js";

type Call = ChatInvocation | ToolInvocation;

/** What the inner layers did besides answering a call. A replay does not reach them, so it has to repeat this. */
export interface Effects {
  /** The texts that they gave to `ctx.addMessage()`. */
  added?: string[] | undefined;
  /** What they, and the runs nested in the call, gave to `ctx.emit()`. */
  emitted?: Emitted[] | undefined;
  /** The run's `state.memory`, if it changed during the call. */
  memory?: string[] | undefined;
  /** The tools that the model was shown, if it called any other. Core lists them in its answer to that call. */
  offered?: string[] | undefined;
}

/** Call this before `next()`, and call the function that it returns afterwards, with the model's reply if any. */
export function watchEffects(inv: Call): (reply?: ChatTurn) => Effects {
  const addedOutside = inv.addedMessages.length;
  const emittedOutside = new Set(inv.emitted);
  const changedMemory = "args" in inv ? watchMemory(inv) : undefined;
  return (reply) => {
    const emitted = inv.emitted.filter((one) => !emittedOutside.has(one));
    const added = inv.addedMessages.slice(addedOutside);
    const offered = "offeredTools" in inv ? [...inv.offeredTools] : [];
    const callsAnother = reply?.assistant.toolCalls?.some(({ name }) => !offered.includes(name));
    return {
      added: added.length ? added : undefined,
      emitted: emitted.length ? emitted : undefined,
      memory: changedMemory?.(),
      offered: callsAnother ? offered : undefined,
    };
  };
}

/**
 * A tool can write to `ctx.run.state.memory`. So can the `afterTool` hook of a call beside it, and a replay runs that hook
 * again. The two cannot be told apart, so nothing is stored then, or a replay could add the hook's fact twice.
 */
function watchMemory(inv: ToolInvocation): () => string[] | undefined {
  const { run } = inv;
  const isAlone = watchNeighbours(inv);
  const before = [...run.state.memory];
  return () => {
    const { memory } = run.state;
    if (memory.length === before.length && memory.every((fact, at) => fact === before[at])) return undefined;
    return isAlone() ? [...memory] : undefined;
  };
}

export function repeatEffects(inv: Call, { added = [], emitted = [], memory, offered }: Effects): void {
  for (const text of added) inv.ctx.addMessage(text);
  for (const { name, value, id } of emitted) inv.ctx.emit(name, value, { id });
  if (memory) inv.run.state.memory.splice(0, Infinity, ...memory);
  if (offered && "tools" in inv) inv.tools = inv.tools.filter(({ name }) => offered.includes(name));
}
