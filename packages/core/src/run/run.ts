import type { RunContext } from "../define/context.js";
import type { Plan } from "../define/plan.js";
import { messageOf } from "../model/errors.js";
import { deepCopy } from "../model/json.js";
import { logger } from "../observe/log.js";
import type { Mask } from "../observe/mask.js";
import { Node } from "../observe/node.js";
import { Observation, type Observer, type OnObserverError } from "../observe/observation.js";
import { Reporter } from "../observe/report.js";
import { handled } from "../onion/call.js";
import { metaOf } from "../task/context.js";
import { Ledger } from "../task/ledger.js";
import type { Limits } from "../task/limits.js";
import { Scope } from "../task/scope.js";
import { segmentOf, Task } from "../task/task.js";
import { Thread } from "../task/thread.js";
import type { Audience } from "./audience.js";
import { runNested } from "./nested.js";
import type { RunOptions } from "./options.js";
import { PublicRun } from "./run-context.js";
import { Once, RunSession, type RunTask, type Runtime } from "./session.js";
import { perform } from "./steps.js";
import { type Wrapper, wrap } from "./wrappers.js";

/** The plugins of an app, sorted by what they do. */
export interface Assembly {
  readonly observers: readonly Observer[];
  readonly wrappers: readonly Wrapper[];
  readonly wantsLayers: boolean;
  onions(withLayers: boolean): Runtime["onions"];
}

/** What a run needs of its app. */
export interface Host extends Pick<RunOptions, "log" | "report"> {
  readonly plan: Plan;
  readonly limits: Limits;
  readonly mask: Mask;
  readonly onObserverError: OnObserverError | undefined;
  /** The runs that have not settled. */
  readonly running: Set<Run>;
  assembly(): Assembly;
  uniqueId(): string;
}

// Node joins a UUID from some twenty strings, and keeps them all until something reads it whole, as this does.
const newRunId = () => crypto.randomUUID().toLowerCase();

/** One call of `app.run`, from its options to its result. */
export class Run implements Runtime {
  readonly scope = new Scope(undefined);
  readonly asked = new Once();
  readonly context: RunContext;
  readonly thread: Thread;
  readonly ledger: Ledger;
  readonly limits: Limits;
  readonly result: Promise<unknown>;
  onions!: Runtime["onions"];
  audience: Audience | undefined;
  started = false;
  readonly #host: Host;
  readonly #options: Readonly<RunOptions>;
  readonly #idPrefix: string;
  #ids = 0;
  #reporter: Reporter | undefined;
  #cleanUps: (() => unknown)[] | undefined;

  /** The run starts once `ready` resolves, and never in this tick, so that the caller can subscribe. */
  constructor(host: Host, options: RunOptions, ready: Promise<unknown> | undefined) {
    const { runId = newRunId(), data = {}, state, budget, signal } = options;
    this.#host = host;
    this.#options = Object.freeze({ ...options });
    this.#idPrefix = host.uniqueId();
    this.limits = host.limits;
    this.context = new PublicRun(this, runId, data);
    this.thread = new Thread({
      history: state?.history?.slice() ?? [],
      memory: state?.memory?.slice() ?? [],
      notes: state?.notes ? deepCopy(state.notes) : {},
    });
    this.ledger = new Ledger(budget && { ...budget }, this.scope);
    if (signal) this.scope.follow(signal);
    host.running.add(this);
    this.result = this.#drive(ready);
  }

  readonly nest = runNested;

  nextId(): string {
    return `${this.#idPrefix}-${++this.#ids}`;
  }

  abort(reason: unknown): void {
    // Whoever aborts a run knows how it ends, and need not await it.
    handled(this.result);
    this.scope.abort(reason);
  }

  onDispose(cleanUp: () => unknown): void {
    this.#cleanUps ??= [];
    this.#cleanUps.push(cleanUp);
    if (!this.#host.running.has(this)) void this.#cleanUp();
  }

  async #drive(ready: Promise<unknown> | undefined): Promise<unknown> {
    let failure: { error: unknown } | undefined;
    try {
      await undefined;
      this.started = true;
      if (ready) await this.scope.race(ready);
      return await this.#execute();
    } catch (error) {
      failure = { error };
      this.scope.abort(error);
      // A stream's reader is told by the stream.
      if (this.audience?.text || this.audience?.events) handled(this.result);
      throw error;
    } finally {
      this.ledger.stopClock();
      this.scope.close();
      if (this.#reporter) await this.#reporter.write();
      if (this.#cleanUps) await this.#cleanUp();
      this.#host.running.delete(this);
      this.audience?.end(failure);
    }
  }

  #execute(): Promise<unknown> {
    const { plan, onObserverError } = this.#host;
    const assembly = this.#host.assembly();
    const observation = this.#observe(assembly);
    this.onions = assembly.onions(observation?.wantsLayers ?? false);

    const session = new RunSession(this, this.scope, this.ledger, 0, this.audience?.onToken(onObserverError));
    const id = this.nextId();
    const node = observation && new Node(observation, plan.kind, plan.name, id);
    const place = { session, thread: this.thread, shared: {}, outbox: undefined };
    const root = new Task(this.scope, place, id, segmentOf(plan.name), node);
    node?.describe(() => ({ input: this.#options.prompt }));
    node?.start({ input: this.#options.prompt });
    if (assembly.wrappers.length === 0) return root.complete(this.#steps(root));

    // A wrapper may recover from a failure of the steps, so they have a scope of their own.
    const steps = () => {
      const inner = root.fork();
      return inner.complete(this.#steps(inner).finally(() => this.ledger.stopClock()));
    };
    const inv = { id, input: this.#options, run: this.context, meta: metaOf(root) };
    return root.complete(wrap(assembly.wrappers, inv, root, steps));
  }

  #steps(task: RunTask): Promise<unknown> {
    try {
      // Not earlier, so that a wrapper can load the conversation first.
      this.thread.open(this.#options.prompt, this.#options.attachments);
    } catch (error) {
      return Promise.reject(error);
    }
    return perform(this.#host.plan, task);
  }

  #observe({ observers, wantsLayers }: Assembly): Observation | undefined {
    const host = this.#host;
    const { log = host.log, report = host.report } = this.#options;
    this.#reporter = report ? new Reporter(report) : undefined;
    const all = observers.concat(this.audience?.observers ?? [], log ? logger(log) : [], this.#reporter ?? []);
    if (all.length === 0) return undefined;
    const withLayers = wantsLayers || log === "verbose" || this.#reporter !== undefined;
    return new Observation(this.context.runId, all, withLayers, host.mask, host.onObserverError);
  }

  async #cleanUp(): Promise<void> {
    while (this.#cleanUps?.length) {
      try {
        await this.#cleanUps.pop()?.();
      } catch (error) {
        process.emitWarning(`A function given to run.onDispose() threw: ${messageOf(error)}`, "ThenaWarning");
      }
    }
  }
}
