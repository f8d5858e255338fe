import type { Task } from "../../task/task.js";
import type { ToolLayer } from "../tool.js";

interface Line {
  running: number;
  waiting: (() => void)[];
}

/** By the task of the tool that makes the calls. */
const lines = new WeakMap<Task, Line>();

/**
 * Holds the calls of `ctx.callTool()` to the agent's `toolConcurrency`. This layer is inside the plugins, so that a call
 * which waits for a person, or for its turn in a replay, takes no place.
 */
export const queue: ToolLayer = (inner) => (attempt) => {
  const { caller, agent, reentered } = attempt.call;
  const width = agent.plan.toolConcurrency;
  if (!caller || !width || reentered) return inner(attempt);
  const line = lines.get(caller) ?? { running: 0, waiting: [] };
  lines.set(caller, line);

  async function inTurn() {
    if (line.running < (width as number)) line.running++;
    else await new Promise<void>((resolve) => line.waiting.push(resolve));
    try {
      return await inner(attempt);
    } finally {
      // The place goes straight to the next call, so that no newcomer takes it in between.
      // It waits for the event loop, by when a failure of this call has stopped it.
      const next = line.waiting.shift();
      if (next) setImmediate(next);
      else line.running--;
    }
  }
  return attempt.task.until(inTurn());
};
