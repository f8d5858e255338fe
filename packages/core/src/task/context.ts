import { checkValue, is } from "../checks/options.js";
import type { Context, NestedRunOptions, ToolContext, Untyped } from "../define/context.js";
import type { Definition } from "../define/definition.js";
import type { Message } from "../messages/message.js";
import { handled } from "../stopping/handled.js";
import { emitter } from "./emit.js";
import { readOnly } from "./read-only.js";
import type { Task } from "./task.js";

const ignore = () => {};

export const metaOf = ({ span }: Task): Context["meta"] => (span ? (values) => span.meta(values) : ignore);

/** The `ctx` through which user code sees a task. Methods are getters, so that `({ meta }) => …` keeps them bound. */
class TaskContext {
  readonly #task: Task;
  readonly #author: string;
  readonly #pathPrefix: string;

  /**
   * `author` is the agent or step that is named on what this context adds. `pathPrefix` goes before the path segment of
   * each nested run that it starts.
   */
  constructor(task: Task, author = "", pathPrefix = "") {
    this.#task = task;
    this.#author = author;
    this.#pathPrefix = pathPrefix;
  }

  protected static taskOf(context: TaskContext): Task {
    return context.#task;
  }

  protected static authorOf(context: TaskContext): string {
    return context.#author;
  }

  get run() {
    return this.#task.frame.run.context;
  }
  get runId() {
    return this.run.runId;
  }
  get data() {
    return this.run.data;
  }
  get signal() {
    return this.#task.signal;
  }
  get id() {
    return this.#task.id;
  }
  get path() {
    return this.#task.path;
  }
  get output() {
    return this.#task.conversation.output;
  }
  get meta() {
    return metaOf(this.#task);
  }
  get progress() {
    const task = this.#task;
    return (value: unknown) => {
      if (!task.aborted && !task.closed) task.onProgress?.(value);
    };
  }
  get emit() {
    return emitter(this.#task, this.#author, this.#pathPrefix);
  }
  get runWorkflow() {
    // A nested run that nobody awaits is aborted with its step. That rejection must not crash the process.
    return <Output>(definition: Definition<Output>, options: NestedRunOptions) =>
      handled(this.#task.frame.run.runNested(this.#task, this.#pathPrefix, definition, options) as Promise<Output>);
  }
}

/** The `ctx` of hooks, function steps and middleware. */
export class StepContext extends TaskContext implements Context {
  get state() {
    return TaskContext.taskOf(this).conversation.state;
  }
  get shared(): Untyped {
    return TaskContext.taskOf(this).shared;
  }
  get addMessage() {
    return (content: string) => {
      checkValue("ctx.addMessage()", content, "text", is.string);
      const task = TaskContext.taskOf(this);
      // Code that ignored an abort may still be running. It must not write into a history that has moved on.
      if (task.aborted || task.closed) return;
      const message: Message = { role: "user", content: rewritten(task, content), agent: TaskContext.authorOf(this) };
      (task.pendingMessages ?? this.state.history).push(Object.freeze(message));
    };
  }
}

/** Passes the text of `ctx.addMessage()` through each plugin's `rewriteAdded`, the innermost first, as a result would go. */
function rewritten({ id, path, frame: { run } }: Task, given: string): string {
  return run.app.plugins.reduceRight((text, plugin) => {
    const other = plugin.rewriteAdded?.({ id, path, run: run.context, text }) ?? text;
    if (other !== text) checkValue(`Plugin "${plugin.name}"`, other, "rewriteAdded()", is.string);
    return other;
  }, given);
}

/** The `ctx` of a tool. */
export class ReadOnlyContext extends TaskContext implements ToolContext {
  get state() {
    return readOnly(TaskContext.taskOf(this).conversation.state);
  }
  get shared(): Untyped {
    return readOnly(TaskContext.taskOf(this).shared);
  }
  get callTool() {
    const task = TaskContext.taskOf(this);
    return (name: string, args?: object) => handled(task.frame.run.callTool(task, name, args));
  }
}

/** Calls a hook or a function step with its `ctx`, and stops waiting for it if the task is aborted. */
export function callWithContext<T>(task: Task, author: string, code: (ctx: Context) => T | PromiseLike<T>): Promise<T> {
  return task.race(() => code(new StepContext(task, author)));
}
