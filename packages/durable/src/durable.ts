import {
  type App,
  checkOptions,
  is,
  type PlainToolMiddleware,
  type RunContext,
  RunInterrupt,
  type ThenaPlugin,
  type Tool,
  type ToolContext,
  type Untyped,
} from "@thenajs/core";
import { plainTool } from "@thenajs/core/plugin";
import type { Store } from "@thenajs/store";
import { type Checked, type CheckOptions, Checks } from "./check.js";
import { type Answer, type Decision, isOutput } from "./journal/answers.js";
import type { RunInput, RunResult } from "./journal/entries.js";
import type { Question } from "./journal/questions.js";
import { importerFor, importStored } from "./legacy/importer.js";
import { type Ask, type OutsideToolOptions, outsideTool, type SleepToolOptions, sleepTool } from "./outside-tool.js";
import { ActiveRuns } from "./resume/active-runs.js";
import type { ApprovalRequest, Approvals, ToolAnswer, ToolQuestion } from "./resume/approvals.js";
import { DurableRun } from "./resume/durable-run.js";
import { forget } from "./runs/forget.js";
import { hold } from "./runs/hold.js";
import { type InspectedRun, inspect } from "./runs/inspect.js";
import { type JournalledRun, listPending, listRuns, type PendingFilter, type RunsFilter } from "./runs/listings.js";
import { type DurableOptions, storeFor } from "./runs/options.js";
import { abort, answer, send, signal } from "./runs/requests.js";
import { checkRunId, type DueRun, Runs } from "./runs/runs.js";
import { type EnqueueOptions, enqueue } from "./worker/enqueue.js";
import { result, type WaitOptions } from "./worker/result.js";
import { QueueWorker, type Worker, type WorkerOptions } from "./worker/worker.js";

export interface DurablePlugin extends ThenaPlugin {
  /** Where the journals are kept. Other plugins may keep their own logs in it. */
  readonly store: Store;
  /**
   * Makes a tool whose result comes from outside, such as from a person or a browser. A call pauses the run with a
   * question of kind "result". With two arguments, this is the plugin's tool middleware, which core calls.
   */
  tool: (<Args>(options: OutsideToolOptions<Args>) => Tool<Args>) & PlainToolMiddleware;
  /** Makes a tool named "sleep". A call pauses the run, and a worker wakes it when the time has come. */
  sleepTool(options: SleepToolOptions): Tool<{ seconds: number }>;
  /** For `guard({ approve })`. Returns the stored answer to a question, or pauses the run if there is none. */
  approver(request: ApprovalRequest): Promise<Decision>;
  /**
   * Pauses the run from inside a tool, with a question of kind "result". Once that is answered, a resume calls the tool
   * again whatever its annotations, so the tool must begin with `answered(ctx)`, and go on from `memo`.
   */
  ask(ctx: ToolContext, question: ToolQuestion): Promise<never>;
  /** The answer to this call's last `ask()`, with its `memo`. */
  answered(ctx: ToolContext): ToolAnswer | undefined;
  /** The open questions of one run or of all, the oldest first. */
  pending(filter?: string | PendingFilter): Promise<Question[]>;
  /** Stores the answer to a question, and refuses a second one. It wakes a queued run, and resumes no other. */
  answer(id: string, decision: Answer): Promise<Question>;
  /** Answers the run's call that has this `key`, or is kept until one has. Resolves to false if the run is done. */
  signal(runId: string, key: string, output: unknown, options?: { id?: string | undefined }): Promise<boolean>;
  /** What to pass to `app.run` to resume a run. Add `data` yourself. */
  input(runId: string): Promise<RunInput>;
  /** In the order of their ids. */
  runs(filter?: RunsFilter): Promise<JournalledRun[]>;
  /** Where a run stands, and what has become of each of its tool calls. */
  inspect(runId: string): Promise<InspectedRun>;
  /** Finds the open runs that `app` could not resume. It writes nothing, and runs no model and only `reentrant` tools. */
  check<Data>(app: App<Data, Untyped>, options?: CheckOptions<Data>): Promise<Checked>;
  /** Removes a run's journal, with its questions and answers. Refuses a held run, and without `force` a queued one that has not ended. */
  forget(runId: string, options?: { force?: boolean | undefined }): Promise<void>;
  /**
   * Imports what earlier releases stored, which otherwise happens on first use. With a `listing`, or a `key` and its
   * listing, it imports only those logs, for a package that keeps its own in `store`.
   */
  importStored(which?: { listing: string; key?: string | undefined }): Promise<void>;

  /** Stores a run for a worker, and returns its id. A run that is there already is left, unless it failed or is stuck. */
  enqueue(run: EnqueueOptions): Promise<string>;
  /** Waits for a queued run to end, through its pauses. Rejects if it fails or is stuck. */
  result<Output = Untyped>(runId: string, options?: WaitOptions): Promise<RunResult<Output>>;
  /** Stores a message for a queued run's next model call. Resolves to false if the run has ended. */
  send(runId: string, text: string, options?: { id?: string | undefined }): Promise<boolean>;
  /** Ends a run as failed, wherever it is. Resolves to false if there was no run to abort, or none in this `queue`. */
  abort(runId: string, reason?: string, options?: { queue?: string | undefined }): Promise<boolean>;
  /** Drives the runs of a queue on `app`, which must use this journal. */
  worker<Data>(app: App<Data, Untyped>, options?: WorkerOptions<Data>): Worker;
  /** Tells `listener` whenever this process gives a queued run a due time. Returns a function that stops this. */
  onDue(listener: (run: DueRun) => void): () => void;
  dispose(): Promise<void>;
}

/**
 * Journals every model call and tool run, so that running again with the same `runId` goes on where the run stopped.
 *
 * @example
 * const journal = durable({ dir: "journals" });
 * await app.use(journal);
 * await app.use(guard({ ask: ["deploy"], approve: journal.approver }));
 */
export function durable(options: DurableOptions = {}): DurablePlugin {
  const store = storeFor(options);
  const runs = new Runs(store, options.lockMs ?? 30_000, importerFor(store));
  const workers = new Set<Pick<QueueWorker<unknown>, "isClosed" | "closeWithJournal">>();
  let apps = 0;
  const active = new ActiveRuns();
  const checks = new Checks(runs);

  /** `which` names this journal for somebody who has forgotten to add it to the app. */
  function approvalsOf(run: RunContext, which: string, place = ""): Approvals {
    const durableRun = active.of(run);
    if (durableRun) return durableRun.approvals;
    throw new RunInterrupt(`${which} is not in the app. Pass it to app.use()${place}.`);
  }
  const ask: Ask = (name, args, { run, path }, terms) =>
    approvalsOf(run, `The durable() that made tool "${name}"`).result({ path, name, args, ...terms });
  const middleware = plainTool((inv, next) => active.of(inv.run)?.calls.tool(inv, next) ?? next());
  const tool = (...args: Parameters<typeof middleware> | [OutsideToolOptions<unknown>]) =>
    args.length === 2 && typeof args[1] === "function" ? middleware(...args) : outsideTool(args[0] as never, ask);

  const plugin: DurablePlugin = {
    name: "durable",
    outermost: true,
    store,

    setup() {
      apps++;
    },
    run(inv, next) {
      const stage = checks.stageOf(inv.input.signal);
      if (!stage) return hold(runs, inv, (lease) => active.drive(inv.run, new DurableRun(inv, lease), next));
      stage.durableRun = new DurableRun(inv, stage.lease, { isRehearsal: true });
      return active.drive(inv.run, stage.durableRun, next);
    },
    onEvent: (event) => active.observe(event),
    validateCall: (inv, next) => active.of(inv.run)?.validations.validate(inv, next) ?? next(),
    rewriteAdded: (added) => active.of(added.run)?.added.rewrite(added),
    chat: (inv, next) => active.of(inv.run)?.calls.chat(inv, next) ?? next(),
    tool: tool as DurablePlugin["tool"],
    deliverSent: (inv, next) => active.of(inv.run)?.deliveries.deliver(inv, next) ?? next(),

    sleepTool: (sleep) => sleepTool(sleep, ask),
    approver: async (request) =>
      approvalsOf(request.run, "This approver's durable()", ", before the guard").approve(request),

    async ask({ run, path }, question) {
      checkOptions("journal.ask()", question, {
        name: is.required(is.text),
        args: is.required(is.object),
        reason: is.string,
        memo: is.rule("plain JSON", isOutput.test),
      });
      return approvalsOf(run, `The durable() that tool "${question.name}" asks`).askFromTool(path, question);
    },
    answered: ({ run, path }) => active.of(run)?.approvals.answerToTool(path),

    pending: (filter) => listPending(runs, filter),
    answer: (id, decision) => answer(runs, id, decision),
    signal: (runId, key, output, options) => signal(runs, runId, key, output, options),
    async input(runId) {
      checkRunId("input()", runId);
      return (await runs.readBegun(runId)).standing.input as RunInput;
    },
    runs: (filter) => listRuns(runs, filter),
    inspect: (runId) => inspect(runs, runId),
    check: (app, checking) => checks.check(plugin, app, checking),
    async forget(runId, forgetting = {}) {
      checkRunId("forget()", runId);
      checkOptions("forget()", forgetting, { force: is.boolean });
      await forget(runs, runId, forgetting.force);
    },
    importStored: (which) => importStored(runs.importer, which),

    enqueue: (run) => enqueue(runs, run),
    result: (runId, wait) => result(runs, runId, wait),
    send: (runId, text, sending) => send(runs, runId, text, sending),
    abort: (runId, reason, aborting) => abort(runs, runId, reason, aborting),
    worker(app, working) {
      const worker = new QueueWorker(runs, app, working);
      for (const other of workers) if (other.isClosed) workers.delete(other);
      workers.add(worker);
      return worker;
    },
    onDue: (listener) => runs.onDue(listener),

    async dispose() {
      await Promise.all([...workers].map((worker) => worker.closeWithJournal({ isShared: apps > 1 })));
      await runs.importer.stop();
      runs.giveUpWaiting();
      if (!options.store) await store.close();
    },
  };
  return plugin;
}
