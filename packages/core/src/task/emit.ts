import { checkOptions, is } from "../checks/options.js";
import type { Emitted } from "../define/context.js";
import { snapshot } from "../observe/snapshot.js";
import type { Task } from "./task.js";

const RULES = {
  name: is.required(is.rule('1 to 64 letters, digits, "_" or "-"', (name) => /^[\w-]{1,64}$/.test(String(name)))),
  value: is.required(is.anything),
  options: is.shape({ id: is.text }),
};

/** `ctx.emit()`. `author` is the agent or step whose `ctx` it is, and `prefix` keeps a layer's places apart from a tool's. */
export function emitter(task: Task, author: string, prefix: string) {
  return (name: string, value: unknown, options?: { id?: string | undefined }): void => {
    checkOptions("ctx.emit()", { name, value, options }, RULES);
    // Code that ignored an abort may still be running.
    if (task.aborted || task.closed) return;
    // A place is the same in a retry and in a resume, so what they emit again replaces the first value.
    const id = options?.id ?? `at:${task.path}/${task.uniqueSegment(`${prefix}emit:${name}`)}`;
    const emitted: Emitted = { name, id, value: snapshot(value) };
    let isSent = false;
    for (let outer: Task | undefined = task; outer; outer = outer.parent) {
      if (!outer.call) continue;
      outer.call.emitted ??= new Map();
      outer.call.emitted.set(`${name} ${id}`, emitted);
      if (outer.id !== task.id) continue;
      outer.call.send({ type: "data", ...emitted });
      isSent = true;
    }
    if (!isSent) task.frame.run.subscribers?.send(task, author, { type: "data", ...emitted });
  };
}
