import { checkOptions, is } from "../checks/options.js";
import type { Untyped } from "../define/context.js";
import type { Definition } from "../define/definition.js";
import { messageOf, withCode } from "../messages/errors.js";
import type { LogOption } from "../observe/log.js";
import type { OnObserverError, Redact } from "../observe/observation.js";
import type { ReportOption } from "../observe/report.js";
import { Handle, type RunHandle } from "../run/handle.js";
import { OBSERVE_RULES, RUN_RULES, type RunOptions } from "../run/options.js";
import { Run } from "../run/run.js";
import { handled } from "../stopping/handled.js";
import { isLimits, type Limits } from "../task/limits.js";
import { checkOrder, checkPluginShape, type ThenaPlugin, warningsFor } from "./plugin.js";
import { AppSetup } from "./setup.js";

export interface AppOptions {
  log?: LogOption | undefined;
  report?: ReportOption | undefined;
  /** Runs on each observed string before the default masking. `false` turns masking off. */
  redact?: Redact | undefined;
  onObserverError?: OnObserverError | undefined;
  limits?: Partial<Limits> | undefined;
}

export interface App<Data = Untyped, Output = string> extends AsyncDisposable {
  /** Adds a plugin, inside those added before it. Call it before the first `run`. */
  use(plugin: ThenaPlugin<Data>): Promise<this>;
  /** The plugins that were added, the outermost first. */
  readonly plugins: readonly ThenaPlugin<Data>[];
  /** `data` is required once the app's type for it has required fields. */
  run(options: RunOptions<Data> & (Record<never, never> extends Data ? unknown : { data: Data })): RunHandle<Output>;
  /** Refuses new runs, gives running ones `drainMs`, aborts the rest, then disposes the plugins, the last first. */
  dispose(options?: { drainMs?: number }): Promise<void>;
}

const APP_RULES = {
  ...OBSERVE_RULES,
  redact: is.either(is.oneOf(false), is.function),
  onObserverError: is.function,
  limits: isLimits,
};

class ThenaApp<Data, Output> implements App<Data, Output> {
  readonly #setup: AppSetup;
  readonly #installing = new Set<Promise<unknown>>();
  #hasRun = false;
  #disposal: Promise<void> | undefined;

  constructor(definition: Definition, options: AppOptions) {
    checkOptions("Thena.create()", options, APP_RULES);
    // By name, because a spread would miss an inherited option, such as a class's `redact` method.
    const { log, report, redact, onObserverError, limits } = options;
    this.#setup = new AppSetup(definition, { log, report, redact, onObserverError, limits });
  }

  get plugins(): readonly ThenaPlugin<Data>[] {
    return [...this.#setup.plugins];
  }

  use(plugin: ThenaPlugin<Data>): Promise<this> {
    if (this.#disposal || this.#hasRun) {
      const cause = this.#disposal ? "dispose(). Create a new app" : "the first run(). Add every plugin before that";
      return Promise.reject(new Error(`use() was called for plugin "${plugin?.name}" after ${cause}.`));
    }
    const installed = this.#install(plugin).finally(() => this.#installing.delete(installed));
    this.#installing.add(installed);
    return installed;
  }

  async #install(plugin: ThenaPlugin): Promise<this> {
    checkPluginShape(plugin);
    checkOrder(this.#setup.plugins, plugin);
    for (const warning of warningsFor(plugin)) this.#setup.warnOnce(warning);
    // Added before `setup` is awaited, so that the order is that of the `use()` calls even if they are not awaited.
    this.#setup.plugins.push(plugin);
    try {
      await plugin.setup?.();
      return this;
    } catch (cause) {
      this.#setup.plugins.splice(this.#setup.plugins.lastIndexOf(plugin), 1);
      throw new Error(`Plugin "${plugin.name}" failed in setup(): ${messageOf(cause)}`, { cause });
    }
  }

  run(options: RunOptions<Data>): RunHandle<Output> {
    try {
      checkOptions("run()", options, RUN_RULES);
      if (this.#disposal)
        throw withCode("app_disposed", new Error("run() was called after dispose(). Create a new app."));
      const ready = this.#installing.size ? handled(Promise.all(this.#installing)) : undefined;
      const run = new Run(this.#setup, options, ready);
      this.#hasRun = true;
      return new Handle(run);
    } catch (error) {
      // A refused run still has a handle with the given `state`. A caller who saves `handle.state` then loses nothing.
      const refused = new Run(
        this.#setup,
        { prompt: "", stream: options?.stream === true },
        handled(Promise.reject(error)),
      );
      Object.assign(refused.conversation.state, options?.state);
      return new Handle(refused);
    }
  }

  async dispose(options: { drainMs?: number } = {}): Promise<void> {
    checkOptions("dispose()", options, { drainMs: is.delay });
    if (this.#disposal) return this.#disposal.catch(() => {});
    this.#disposal = this.#shutDown(options.drainMs ?? 0);
    return this.#disposal;
  }

  async #shutDown(drainMs: number): Promise<void> {
    const runs = [...this.#setup.running];
    const abortAll = () => {
      const message = "The app was disposed. To let runs finish, pass drainMs.";
      const reason = withCode("app_disposed", new DOMException(message, "AbortError"));
      for (const run of runs) run.abort(reason);
    };
    const timer = drainMs ? setTimeout(abortAll, drainMs) : void abortAll();
    await Promise.allSettled([...runs.map((run) => run.result), ...this.#installing]);
    clearTimeout(timer);

    const errors: unknown[] = [];
    const faults: string[] = [];
    for (const plugin of this.#setup.plugins.toReversed()) {
      try {
        await plugin.dispose?.();
      } catch (error) {
        errors.push(error);
        faults.push(`Plugin "${plugin.name}" failed in dispose(): ${messageOf(error)}`);
      }
    }
    if (errors.length) throw new AggregateError(errors, faults.join("\n"));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}

export const Thena = {
  /**
   * Checks a workflow or an agent, and makes an app that runs it.
   *
   * @example
   * const app = Thena.create(Releaser, { log: true });
   */
  create<Data = Untyped, Output = string>(definition: Definition<Output>, options: AppOptions = {}): App<Data, Output> {
    return new ThenaApp<Data, Output>(definition, options);
  },
};
