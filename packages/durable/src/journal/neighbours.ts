// Tells whether the `afterTool` hook of another call of the same reply can have run during a tool call.
import type { RunContext, ToolInvocation } from "@thenajs/core";
import { callerOf, isInside } from "@thenajs/core/plugin";

/** The calls of one reply, with those that they make with `ctx.callTool()`. */
interface Reply {
  /** How many have begun and not ended. */
  open: number;
  /** The paths of the open calls that have had nothing beside them, apart from their callers and their own calls. */
  alone: string[];
}

interface Replies {
  byPath: Map<string, Reply>;
  byOpenCall: Map<string, Reply>;
}

const replies = new WeakMap<RunContext, Replies>();

function callersOf(path: string): string[] {
  const caller = callerOf(path);
  return caller ? [...callersOf(caller), caller] : [];
}

/** Notes that a call has begun. Returns a function that tells whether it has been alone so far. */
export function watchNeighbours({ run, id, path, isResultFinal }: ToolInvocation): () => boolean {
  if (isResultFinal) return () => true;
  const all: Replies = replies.get(run) ?? { byPath: new Map(), byOpenCall: new Map() };
  replies.set(run, all);
  const callers = callersOf(path);
  const replyPath = (callers[0] ?? path).replace(/\.\d+$/, "");
  const reply = all.byPath.get(replyPath) ?? { open: 0, alone: [] };
  all.byPath.set(replyPath, reply);
  all.byOpenCall.set(id, reply);
  reply.alone = reply.alone.filter((other) => isInside(path, other));
  if (reply.open++ === callers.length) reply.alone.push(path);
  return () => reply.alone.includes(path);
}

/** Call this once the hooks of the call have run too. */
export function callEnded(run: RunContext, id: string): void {
  const open = replies.get(run)?.byOpenCall;
  const reply = open?.get(id);
  if (reply) reply.open--;
  open?.delete(id);
}
