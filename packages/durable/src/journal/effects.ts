import type { ChatInvocation, ChatTurn, Emitted, RunContext, ToolInvocation } from "@thenajs/core";
import { callerOf } from "@thenajs/core/plugin";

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
  if ("args" in inv && !inv.isResultFinal) countCall(inv);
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

/** For each run, how many tool calls of each reply have begun. */
const callsInReply = new WeakMap<RunContext, Map<string, number>>();

const replyOf = (path: string) => callerOf(path) ?? path.replace(/\.\d+$/, "");

function countCall({ run, path }: ToolInvocation): void {
  const counts = callsInReply.get(run) ?? new Map<string, number>();
  callsInReply.set(run, counts.set(replyOf(path), (counts.get(replyOf(path)) ?? 0) + 1));
}

/**
 * A tool can write to `ctx.run.state.memory`. So can the `afterTool` hook of a call beside it, and a replay runs that hook
 * again. The two cannot be told apart, so nothing is stored then, or a replay could add the hook's fact twice.
 */
function watchMemory({ run, path, isResultFinal }: ToolInvocation): () => string[] | undefined {
  const before = [...run.state.memory];
  return () => {
    const { memory } = run.state;
    if (memory.length === before.length && memory.every((fact, at) => fact === before[at])) return undefined;
    return isResultFinal || callsInReply.get(run)?.get(replyOf(path)) === 1 ? [...memory] : undefined;
  };
}

export function repeatEffects(inv: Call, { added = [], emitted = [], memory, offered }: Effects): void {
  for (const text of added) inv.ctx.addMessage(text);
  for (const { name, value, id } of emitted) inv.ctx.emit(name, value, { id });
  if (memory) inv.run.state.memory.splice(0, Infinity, ...memory);
  if (offered && "tools" in inv) inv.tools = inv.tools.filter(({ name }) => offered.includes(name));
}
