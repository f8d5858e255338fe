import { callTool } from "../agent/call-tool.js";
import type { AppSetup, Onions } from "../app/setup.js";
import { deepCopy } from "../checks/json.js";
import { checkValue, is } from "../checks/options.js";
import { type Budget, isBudget, type RunContext } from "../define/context.js";
import { messageOf } from "../messages/errors.js";
import { segmentOf } from "../messages/path.js";
import { holderOf, type LayerTimer } from "../observe/layer-timer.js";
import { logger } from "../observe/log.js";
import { Observation } from "../observe/observation.js";
import { Reporter } from "../observe/report.js";
import { Span } from "../observe/span.js";
import { Subscribers } from "../output/subscribers.js";
import { handled } from "../stopping/handled.js";
import { Scope } from "../stopping/scope.js";
import { BudgetMeter } from "../task/budget.js";
import { metaOf } from "../task/context.js";
import { Conversation } from "../task/conversation.js";
import { Task } from "../task/task.js";
import { Inbox } from "./inbox.js";
import { runNested } from "./nested.js";
import type { RunOptions } from "./options.js";
import { PublicRun } from "./run-context.js";
import { runPlan } from "./steps.js";

// `toLowerCase` changes no character. It flattens the string, which Node would otherwise keep as some twenty pieces.
const newRunId = () => crypto.randomUUID().toLowerCase();

const NO_TAGS = Object.freeze({});

/** One call of `app.run`, from its options to its result. Its nested runs are part of it. */
export class Run {
  readonly scope = new Scope(undefined);
  /** The `run` that plugins and hooks see. */
  readonly context: RunContext;
  readonly conversation: Conversation;
  readonly meter: BudgetMeter;
  readonly inbox: Inbox;
  readonly result: Promise<unknown>;
  /** Here because `ctx`, in a lower folder, cannot import them. */
  readonly runNested = runNested;
  readonly callTool = callTool;
  /** Chosen when the run starts, as that depends on who observes it. */
  onions!: Onions;
  subscribers: Subscribers | undefined;
  started = false;
  /** The steps have ended, though `run` plugins may still be at work. */
  #stepsEnded = false;
  readonly #options: Readonly<RunOptions>;
  readonly #idPrefix: string;
  #ids = 0;
  #abortedByHandle = false;
  #resolvedOptions: Map<object, unknown> | undefined;
  #reporter: Reporter | undefined;
  #cleanUps: (() => unknown)[] | undefined;

  /** The run starts once `ready` resolves, and never in this tick, so that the caller can subscribe first. */
  constructor(
    readonly app: AppSetup,
    options: RunOptions,
    ready: Promise<unknown> | undefined,
  ) {
    const { runId = newRunId(), data = {}, state, budget, signal, tags } = options;
    // Plugins read the input a tick later, and a journal must store what this run has started from.
    this.#options = Object.freeze({
      ...options,
      ...(state && { state: copyOfState(state) }),
      ...(budget && { budget: { ...budget } }),
      ...(options.attachments && { attachments: deepCopy(options.attachments) }),
    });
    this.#idPrefix = app.uniqueId();
    this.context = new PublicRun(this, runId, data, tags ? Object.freeze({ ...tags }) : NO_TAGS);
    this.inbox = new Inbox(app);
    this.conversation = new Conversation({
      history: state?.history?.slice() ?? [],
      memory: state?.memory?.slice() ?? [],
      notes: state?.notes ? deepCopy(state.notes) : {},
    });
    this.meter = new BudgetMeter(budget && { ...budget }, this.scope);
    if (signal) this.scope.follow(signal);
    if (options.stream) this.subscribe().partLog({ isKept: true });
    app.running.add(this);
    this.result = this.#startAndCleanUp(ready);
  }

  /** What each agent's `(run) => provider` and `(run) => tools` gave, so that they are called once in a run. */
  get resolvedOptions(): Map<object, unknown> {
    this.#resolvedOptions ??= new Map();
    return this.#resolvedOptions;
  }

  /** Whether an agent could still read a message that is sent now. */
  get takesMessages(): boolean {
    return !(this.#stepsEnded || this.scope.closed || this.scope.aborted || this.scope.interruption);
  }

  subscribe(): Subscribers {
    this.subscribers ??= new Subscribers(this.app.limits.maxStreamBuffer, this.app.options.onObserverError);
    return this.subscribers;
  }

  nextId(): string {
    return `${this.#idPrefix}-${++this.#ids}`;
  }

  abort(reason: unknown): void {
    // Whoever aborts a run knows that it rejects, and should not have to await it.
    handled(this.result);
    this.scope.abort(reason);
  }

  /** `handle.abort()`. Whatever the reason is, observers are told that the run was cancelled, and not that it failed. */
  cancel(reason: unknown): void {
    this.#abortedByHandle ||= !this.scope.aborted;
    this.context.abort(reason);
  }

  onDispose(cleanUp: () => unknown): void {
    this.#cleanUps ??= [];
    this.#cleanUps.push(cleanUp);
    if (!this.app.running.has(this)) void this.#cleanUp();
  }

  async #startAndCleanUp(ready: Promise<unknown> | undefined): Promise<unknown> {
    let failure: { error: unknown } | undefined;
    try {
      await undefined;
      this.started = true;
      if (ready) await this.scope.race(() => ready);
      return await this.#start();
    } catch (error) {
      failure = { error };
      this.scope.abort(error);
      // A caller who reads a stream gets the error from the stream, and may never await the result.
      if (this.subscribers?.hasStream) handled(this.result);
      throw error;
    } finally {
      this.meter.stopClock();
      this.scope.close();
      if (this.#reporter) await this.#reporter.write();
      if (this.#cleanUps) await this.#cleanUp();
      this.app.running.delete(this);
      this.subscribers?.end(failure);
    }
  }

  #start(): Promise<unknown> {
    const observation = this.#observation();
    this.onions = this.app.onions(observation?.wantsLayers ?? false);
    const layerTimers = this.onions.run && observation?.wantsLayers ? new Map<object, LayerTimer>() : undefined;
    const root = this.#rootTask(observation, layerTimers);
    if (!this.onions.run) return root.complete(this.#runSteps(root));

    // The steps get a fork of the root, so that a `run` plugin can catch their failure and still return an output.
    const steps = () => {
      const task = root.fork();
      const ended = () => {
        this.#stepsEnded = true;
        this.meter.stopClock();
      };
      return task.complete(this.#runSteps(task).finally(ended));
    };
    const setBudget = (budget: Budget) => {
      checkValue("setBudget()", budget, "budget", is.required(isBudget));
      this.meter.setBudget(budget);
    };
    const inv = { id: root.id, input: this.#options, run: this.context, meta: metaOf(root), setBudget };
    return root.complete(this.onions.run({ inv, root, steps, layerTimers }));
  }

  /** There is none if nobody observes this run, and then no spans or events are made. */
  #observation(): Observation | undefined {
    const { app } = this;
    const { log = app.options.log, report = app.options.report } = this.#options;
    this.#reporter = report ? new Reporter(report) : undefined;
    if (!(log || report || app.observers.length || this.subscribers?.observers.length)) return undefined;
    const all = app.observers.concat(this.subscribers?.observers ?? [], log ? logger(log) : [], this.#reporter ?? []);
    const wantsLayers = app.wantsLayers || log === "verbose" || this.#reporter !== undefined;
    const { signal } = this.#options;
    const byCaller = () => this.#abortedByHandle || (signal?.aborted === true && signal.reason === this.scope.reason);
    return new Observation(this.context.runId, all, wantsLayers, app.mask, app.options.onObserverError, byCaller);
  }

  #rootTask(observation: Observation | undefined, layerTimers: Map<object, LayerTimer> | undefined): Task {
    const { scope, meter, conversation, app } = this;
    const { name } = app.plan;
    const frame = { run: this, root: scope, meter, depth: 0, instances: new Map() };
    const id = this.nextId();
    const span = observation && new Span(observation, app.plan.kind, name, id);
    const inherited = { frame, conversation, shared: {}, pendingMessages: undefined };
    const root = new Task(scope, inherited, id, segmentOf(name), span);
    const data = span && { input: this.#options.prompt, tags: this.#options.tags && this.context.tags };
    span?.setEndData(() => ({ ...data, ...(layerTimers && { layers: span.layersOf(layerTimers) }) }));
    span?.setProgress(() => ({ waitingIn: holderOf(layerTimers), meta: span.metaSoFar }));
    span?.start(data);
    return root;
  }

  #runSteps(task: Task): Promise<unknown> {
    try {
      // The prompt enters the history only now, so that a `run` plugin can load an earlier history first.
      this.conversation.open(this.#options.prompt, this.#options.attachments);
    } catch (error) {
      return Promise.reject(error);
    }
    return runPlan(this.app.plan, task);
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

/** Messages are not copied here: a run freezes a copy of each that is not frozen yet. */
const copyOfState = ({ history, ...rest }: NonNullable<RunOptions["state"]>) => ({
  ...deepCopy(rest),
  ...(history && { history: history.slice() }),
});
