import type { Context, NestedRunOptions, ToolContext, Untyped } from "../define/context.js";
import type { Definition } from "../define/definition.js";
import { checkValue, is } from "../model/options.js";
import { readOnly } from "./read-only.js";
import type { Task } from "./task.js";

const ignore = () => {};

export const metaOf = ({ node }: Task): Context["meta"] => (node ? (values) => node.meta(values) : ignore);

/** A view of a task. Its methods are getters, so that they can be destructured and cost nothing until then. */
class TaskContext {
  readonly #task: Task;
  readonly #mark: string;

  constructor(task: Task, mark: string) {
    this.#task = task;
    this.#mark = mark;
  }

  protected static taskOf(context: TaskContext): Task {
    return context.#task;
  }

  get run() {
    return this.#task.session.run;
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
    return this.#task.thread.output;
  }
  get meta() {
    return metaOf(this.#task);
  }
  get runWorkflow() {
    return <Output>(definition: Definition<Output>, options: NestedRunOptions) => {
      const result = this.#task.session.nest(this.#task, this.#mark, definition, options);
      // One that is not awaited is cut off with its step, which must not bring the process down.
      result.catch(ignore);
      return result as Promise<Output>;
    };
  }
}

export class StepContext extends TaskContext implements Context {
  readonly #speaker: string;

  /** `mark` sets this context's nested runs apart from those of a tool at the same path. */
  constructor(task: Task, speaker: string, mark = "") {
    super(task, mark);
    this.#speaker = speaker;
  }

  get state() {
    return TaskContext.taskOf(this).thread.state;
  }
  get shared(): Untyped {
    return TaskContext.taskOf(this).shared;
  }
  get addMessage() {
    return (content: string) => {
      checkValue("ctx.addMessage()", content, "text", is.string);
      const { aborted, closed, outbox = this.state.history } = TaskContext.taskOf(this);
      // Work that was cut off may still be running, and the history is no longer its own.
      if (!aborted && !closed) outbox.push(Object.freeze({ role: "user", content, agent: this.#speaker }));
    };
  }
}

export class ReadOnlyContext extends TaskContext implements ToolContext {
  get state() {
    return readOnly(TaskContext.taskOf(this).thread.state);
  }
  get shared(): Untyped {
    return readOnly(TaskContext.taskOf(this).shared);
  }
}
