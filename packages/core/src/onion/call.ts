import type { Context, Maybe, RunContext } from "../define/context.js";
import { checkOptions, checkValue, is, type Rule, show } from "../model/options.js";
import type { LayerTimer } from "../observe/layer-timer.js";
import { metaOf, StepContext } from "../task/context.js";
import type { Task } from "../task/task.js";

export type Handler<C extends AnyCall, Result> = (call: C) => Promise<Result>;
export type Layer<C extends AnyCall, Result> = (inner: Handler<C, Result>) => Handler<C, Result>;
export type AnyCall = Call<object, unknown>;

/** The middle of an onion: the real call, and what to make of how it ends. */
export interface Centre<C, Result> {
  start(call: C): unknown;
  returned(value: unknown, call: C): Result;
  threw(error: unknown, call: C): Result;
}

export const compose = <C extends AnyCall, Result>(layers: Layer<C, Result>[], centre: Centre<C, Result>) =>
  layers.reduceRight<Handler<C, Result>>(
    (inner, layer) => layer(inner),
    (call) => call.execute(centre),
  );

/** A `beforeExecute` function, and the plugin that gave it. */
export interface Check {
  plugin: string;
  run(final: never): Maybe<unknown>;
}

/** What all the attempts of one call have in common. */
export class Trace {
  /** Whether the provider or the tool was ever reached. */
  started = false;
  replaced = false;
  layers: Map<object, LayerTimer> | undefined;

  constructor(
    readonly task: Task,
    readonly agent: { readonly name: string },
  ) {}
}

/** One way through an onion, as the built-in layers see it. Plugins see only its `inv`. */
export abstract class Call<Inv extends object, Result, T extends Trace = Trace> {
  abstract inv: Inv;
  /** What `inv.signal` follows. */
  task: Task;
  checks: Check[] = [];
  /** The plugin whose layer was entered last. */
  plugin = "";
  readonly #base: Task;

  constructor(
    readonly trace: T,
    task = trace.task,
  ) {
    this.task = task;
    this.#base = task;
  }

  /** The options of `attempt`. */
  protected abstract get changeable(): Record<string, Rule>;
  protected abstract copy(task: Task, changes: object): this;
  /** Names the layer that left something unusable in `inv`, which the centre could only blame on itself. */
  abstract checkFields(plugin: string): void;

  /** Runs the rest of the onion as this call's task. `finish` sees the result while the node is still open. */
  complete(inner: (call: this) => Promise<Result>, finish: (result: Result, call: this) => Result): Promise<Result> {
    const { task } = this.trace;
    return new Promise<Result>((resolve) => {
      let ended = false;
      const fail = (error: unknown) => {
        // Not in the middle of an abort, which has yet to reach the other calls.
        if (!ended) resolve(Promise.resolve().then(() => task.endWith(error)));
        ended = true;
      };
      const pass = (result: Result) => {
        try {
          task.check();
          const finished = finish(result, this);
          if (ended) return;
          ended = true;
          resolve(task.succeed(finished));
        } catch (error) {
          fail(error);
        }
      };
      task.onAbort(fail);
      try {
        task.check();
        inner(this).then(pass, fail);
      } catch (error) {
        fail(error);
      }
    });
  }

  putSignal(signal: AbortSignal): void {
    checkValue(`Plugin "${this.plugin}"`, signal, "inv.signal", isSignal);
    // A layer may put back the signal that it found.
    for (let task = this.task; ; task = task.parent as Task) {
      if (task.signal === signal) {
        this.task = task;
        return;
      }
      if (task === this.#base) break;
    }
    if (this.task.aborted) return;
    // Under the signals that outer layers put here, so that none of them is lost.
    this.task = this.task.fork();
    this.task.follow(signal);
  }

  async attempt(next: (copy: this) => Promise<Result>, changes: { signal?: AbortSignal } = {}): Promise<Result> {
    checkOptions(`Plugin "${this.plugin}": attempt()`, changes, this.changeable);
    const task = this.task.fork();
    if (changes.signal) task.follow(changes.signal);
    const copy = this.copy(task, changes);
    copy.checks = this.checks.slice();
    const pass = async () => {
      const result = next(copy);
      if (copy.plugin) return result;
      throw new TypeError(`Plugin "${this.plugin}" gave attempt() a function of its own. Pass "next" itself.`);
    };
    return task.complete(task.race(pass()));
  }

  /** It rejects at once on an abort, so that the layers unwind even if the centre ignores its signal. */
  execute<R>(centre: Centre<this, R>): Promise<R> {
    const { task } = this;
    return new Promise<R>((resolve, reject) => {
      const settle = (outcome: unknown, threw = false) => {
        task.executing = false;
        try {
          const result = threw ? centre.threw(outcome, this) : centre.returned(outcome, this);
          // Its nested run was interrupted, and that sticks whatever it made of it.
          task.check();
          resolve(result);
        } catch (error) {
          reject(task.interruption ?? error);
        }
      };
      task.onAbort(reject);
      task.executing = true;
      this.trace.started = true;
      try {
        Promise.resolve(centre.start(this)).then(settle, (error) => settle(error, true));
      } catch (error) {
        settle(error, true);
      }
    });
  }

  /** Keeps an interrupt from cutting off this call, through every attempt around it, or lets it again. */
  hold(action: "hold" | "release", from: Task): void {
    for (let task = from; ; task = task.parent as Task) {
      task[action]();
      if (task === this.trace.task) return;
    }
  }
}

export const badField = (plugin: string, field: string, value: unknown, expected: string) =>
  new TypeError(`Plugin "${plugin}" set inv.${field} to ${show(value)}. It must be ${expected}.`);

export const isSignal = is.rule(
  "an AbortSignal",
  (signal) => typeof (signal as AbortSignal)?.addEventListener === "function",
);

/** Has `signal` as an own property that is made on demand, so that it survives a spread. */
export class HasSignal {
  declare signal: AbortSignal;
  readonly #call: AnyCall;

  static readonly #signal: PropertyDescriptor & ThisType<HasSignal> = {
    enumerable: true,
    get() {
      return this.#call.task.signal;
    },
    set(signal: AbortSignal) {
      this.#call.putSignal(signal);
    },
  };

  constructor(call: AnyCall) {
    this.#call = call;
    Object.defineProperty(this, "signal", HasSignal.#signal);
  }
}

/** The part of an invocation that both onions have. */
export class Invocation<Result> extends HasSignal {
  readonly id: string;
  readonly path: string;
  readonly agent: { readonly name: string };
  readonly ctx: Context;
  readonly run: RunContext;
  readonly meta: Context["meta"];
  readonly #call: Call<object, Result>;

  constructor(call: Call<object, Result>) {
    super(call);
    const { task, trace } = call;
    this.id = task.id;
    this.path = task.path;
    this.agent = trace.agent;
    this.ctx = new StepContext(task, trace.agent.name, "~");
    this.run = task.session.run;
    this.meta = metaOf(task);
    this.#call = call;
  }

  get replaced() {
    return this.#call.trace.replaced;
  }

  get attempt() {
    return (next: () => Promise<Result>, changes?: object) => handled(this.#call.attempt(next, changes));
  }

  get beforeExecute() {
    return (run: Check["run"]) => void this.#call.checks.push({ plugin: this.#call.plugin, run });
  }
}

/** The same promise, which nobody now has to await. */
export function handled<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}
