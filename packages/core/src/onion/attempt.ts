import { checkOptions, checkValue, is, type Rule, show } from "../checks/options.js";
import type { Context, Maybe, RunContext } from "../define/context.js";
import { FatalToolError, RunInterrupt, withCode } from "../messages/errors.js";
import { handled } from "../stopping/handled.js";
import { metaOf, StepContext } from "../task/context.js";
import type { Task } from "../task/task.js";
import type { Call } from "./call.js";
import type { Copies } from "./layers/timed.js";

/** A function that was given to `inv.beforeExecute`, and the plugin that gave it. */
export interface Check {
  plugin: string;
  run(final: never): Maybe<unknown>;
}

/**
 * One trip of a call through its onion. A call begins with one attempt, and each `inv.attempt()` starts another from
 * that layer inwards. Core's layers are given the attempt; plugins see only its `inv`.
 */
export abstract class Attempt<C extends Call = Call> {
  abstract inv: object;
  /** The task whose signal is `inv.signal`. A layer that sets `inv.signal` replaces it with a fork, which follows that signal. */
  task: Task;
  checks: Check[] = [];
  /** The plugin whose layer was entered last, for error messages. */
  plugin = "";
  /** Only where layers are timed: what the layer outside the current one has left for it. */
  copies: Copies | undefined;
  readonly #firstTask: Task;
  /** The innermost task that `markInFlight()` has marked. */
  #inFlight: Task | undefined;

  constructor(
    readonly call: C,
    task = call.task,
  ) {
    this.task = task;
    this.#firstTask = task;
  }

  /** The rules for the `changes` of `inv.attempt()`. */
  protected abstract get changeRules(): Record<string, Rule>;
  protected abstract copy(task: Task, changes: object): this;
  /** Throws if a plugin left an unusable value in `inv`. Later, nobody could tell which plugin it was. */
  abstract checkFields(plugin: string): void;

  /** Leaves a plugin's layer for the layers inside it. */
  goInto<Result>(inner: (attempt: this) => Promise<Result>): Promise<Result> {
    return inner(this);
  }

  /** `inv.signal = signal`. */
  setSignal(signal: AbortSignal): void {
    checkValue(`Plugin "${this.plugin}"`, signal, "inv.signal", isSignal);
    const earlier = tasksUpTo(this.task, this.#firstTask).find((task) => task.signal === signal);
    // A layer has put back the signal that it found.
    if (earlier) this.task = earlier;
    else if (!this.task.aborted) {
      // A fork is aborted with its parent, so the signals of the run and of outer layers still count.
      this.task = this.task.fork();
      this.task.sharesParentsWork = true;
      this.task.follow(signal);
    }
  }

  /** Marks each task up to the call's own, so that an interrupt also waits while the result goes out through the layers. */
  markInFlight(): void {
    this.#inFlight = this.task;
    for (const task of tasksUpTo(this.task, this.call.task)) task.markInFlight();
  }

  /** The attempt has failed after `markInFlight()`: in a check, a provider or a tool. Only the first failure counts. */
  noteFailure(error: unknown): void {
    const innermost = this.#inFlight;
    if (!innermost) return;
    this.#inFlight = undefined;
    if (error instanceof RunInterrupt) innermost.interrupt(error);
    // A failed attempt has no result to save, so an interrupt need not wait for its retries. A FatalToolError is the
    // exception: it must get out of the onion before the interrupt aborts the call, or the pause would hide it.
    if (error instanceof FatalToolError) return;
    for (const task of tasksUpTo(innermost, this.call.task)) task.unmarkInFlight();
  }

  /** `inv.attempt(next, changes)`. A plugin's `next` takes the new attempt as an argument that plugins never pass. */
  async startAnother<Result>(next: (attempt: this) => Promise<Result>, changes: { signal?: AbortSignal } = {}) {
    checkOptions(`Plugin "${this.plugin}": attempt()`, changes, this.changeRules);
    const task = this.task.fork();
    if (changes.signal) task.follow(changes.signal);
    const attempt = this.copy(task, changes);
    attempt.checks = this.checks.slice();
    const enter = () => {
      const result = next(attempt);
      // The real `next` sets `plugin`. A wrapper such as `() => next()` loses the attempt, and so all the changes.
      if (attempt.plugin) return result;
      // Nobody awaits the wrapper's promise now, and its rejection would end the process.
      handled(Promise.resolve(result));
      const message = `Plugin "${this.plugin}" gave attempt() a function of its own. Pass "next" itself.`;
      throw withCode("next_wrapped", new TypeError(message));
    };
    return task.completeCall(attempt, enter);
  }
}

/** `innermost`, and each task that it was forked from, as far as `outermost`. */
function tasksUpTo(innermost: Task, outermost: Task): Task[] {
  const tasks = [innermost];
  for (let task = innermost; task !== outermost && task.parent; task = task.parent) tasks.push(task.parent);
  return tasks;
}

export const badField = (plugin: string, field: string, value: unknown, expected: string) =>
  new TypeError(`Plugin "${plugin}" set inv.${field} to ${show(value)}. It must be ${expected}.`);

export const isSignal = is.rule(
  "an AbortSignal",
  (signal) => typeof (signal as AbortSignal)?.addEventListener === "function",
);

/** `signal` is a getter, so that no signal is made until it is read, and an own one, so that `{ ...inv }` keeps it. */
export class HasSignal {
  declare signal: AbortSignal;
  readonly #attempt: Attempt;

  static readonly #signal: PropertyDescriptor & ThisType<HasSignal> = {
    enumerable: true,
    get() {
      return this.#attempt.task.signal;
    },
    set(signal: AbortSignal) {
      this.#attempt.setSignal(signal);
    },
  };

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
    Object.defineProperty(this, "signal", HasSignal.#signal);
  }
}

/** The part of a plugin's `inv` that model calls and tool calls have in common. */
export class Inv<Result> extends HasSignal {
  readonly id: string;
  readonly path: string;
  readonly agent: { readonly name: string; readonly depth: number };
  readonly ctx: Context;
  readonly run: RunContext;
  readonly meta: Context["meta"];
  readonly #attempt: Attempt;

  constructor(attempt: Attempt) {
    super(attempt);
    const { task, call } = attempt;
    this.id = task.id;
    this.path = task.path;
    this.agent = call.agent.identity;
    // "~" keeps the paths of a layer's nested runs apart from those of the tool's own.
    this.ctx = new StepContext(task, this.agent.name, "~");
    this.run = task.frame.run.context;
    this.meta = metaOf(task);
    this.#attempt = attempt;
  }

  get replaced() {
    return this.#attempt.call.replaced;
  }

  get addedMessages() {
    return this.#attempt.call.task.pendingMessages?.map((message) => message.content) ?? [];
  }

  get emitted() {
    return [...(this.#attempt.call.emitted?.values() ?? [])];
  }

  get markReplayed() {
    return () => {
      this.#attempt.call.replayed = true;
    };
  }

  get attempt() {
    return (next: () => Promise<Result>, changes?: object) => handled(this.#attempt.startAnother(next, changes));
  }

  get beforeExecute() {
    return (run: Check["run"]) => void this.#attempt.checks.push({ plugin: this.#attempt.plugin, run });
  }
}
