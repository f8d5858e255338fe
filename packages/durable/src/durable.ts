import {
  type App,
  type PlainToolMiddleware,
  type RunContext,
  RunInterrupt,
  type ThenaPlugin,
  type Tool,
  type Untyped,
} from "@thenajs/core";
import { plainTool } from "@thenajs/core/plugin";
import type { Store } from "@thenajs/store";
import type { Answer, Decision } from "./journal/answers.js";
import type { RunInput, RunResult } from "./journal/entries.js";
import type { Question } from "./journal/questions.js";
import { importerFor } from "./legacy/importer.js";
import { type Ask, type OutsideToolOptions, outsideTool, type SleepToolOptions, sleepTool } from "./outside-tool.js";
import { INNER_PLUGINS } from "./placement.js";
import type { ApprovalRequest } from "./resume/approvals.js";
import { DurableRun } from "./resume/durable-run.js";
import { CHAT_ACCESS, openChatAccess } from "./runs/chat-access.js";
import { forget } from "./runs/forget.js";
import { hold } from "./runs/hold.js";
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
  /** The open questions of one run or of all, the oldest first. */
  pending(filter?: string | PendingFilter): Promise<Question[]>;
  /** Stores the answer to a question, and refuses a second one. It wakes a queued run, and resumes no other. */
  answer(id: string, decision: Answer): Promise<Question>;
  /** Answers the run's call that has this `key`, or is kept until one has. Resolves to false if the run is done. */
  signal(runId: string, key: string, output: unknown): Promise<boolean>;
  /** What to pass to `app.run` to resume a run. Add `data` yourself. */
  input(runId: string): Promise<RunInput>;
  /** In the order of their ids. */
  runs(filter?: RunsFilter): Promise<JournalledRun[]>;
  /** Removes a run's journal, with its questions and answers. Refuses a run that is held, or queued and not ended. */
  forget(runId: string): Promise<void>;

  /** Stores a run for a worker, and returns its id. A run that is there already is left, unless it failed or is stuck. */
  enqueue(run: EnqueueOptions): Promise<string>;
  /** Waits for a queued run to end, through its pauses. Rejects if it fails or is stuck. */
  result<Output = Untyped>(runId: string, options?: WaitOptions): Promise<RunResult<Output>>;
  /** Stores a message for a queued run's next model call. Resolves to false if the run has ended. */
  send(runId: string, text: string, options?: { id?: string | undefined }): Promise<boolean>;
  /** Ends a run as failed, wherever it is. Resolves to false if there was no run to abort. */
  abort(runId: string, reason?: string): Promise<boolean>;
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
  const chat = openChatAccess(runs);
  // Keyed by `runId`, since an event carries nothing else of its run. The lease allows one run for each id.
  const running = new Map<string, DurableRun>();
  // Compares `run` too, so that a late call of an ended run is not journalled in a resume with the same id.
  const durableRunOf = (run: RunContext) => {
    const durableRun = running.get(run.runId);
    return durableRun?.run === run ? durableRun : undefined;
  };

  const ask: Ask = (name, args, { run, path }, terms) => {
    const durableRun = durableRunOf(run);
    if (durableRun) return durableRun.approvals.result({ path, name, args, ...terms });
    throw new RunInterrupt(`The durable() that made tool "${name}" is not in the app. Pass it to app.use().`);
  };
  const middleware = plainTool((inv, next) => durableRunOf(inv.run)?.calls.tool(inv, next) ?? next());
  const tool = (...args: Parameters<typeof middleware> | [OutsideToolOptions<unknown>]) =>
    args.length === 2 && typeof args[1] === "function" ? middleware(...args) : outsideTool(args[0] as never, ask);

  return {
    name: "durable",
    before: INNER_PLUGINS,
    outermost: true,
    store,
    ...{ [CHAT_ACCESS]: chat.access },

    setup() {
      chat.access.isInApp = true;
    },
    run: (inv, next) =>
      hold(runs, inv, async (lease) => {
        const { runId } = inv.run;
        const durableRun = new DurableRun(inv, lease);
        running.set(runId, durableRun);
        try {
          return await durableRun.drive(next);
        } finally {
          if (durableRunOf(inv.run)) running.delete(runId);
        }
      }),
    onEvent: (event) => running.get(event.runId)?.observe(event),
    chat: (inv, next) => durableRunOf(inv.run)?.calls.chat(inv, next) ?? next(),
    tool: tool as DurablePlugin["tool"],
    deliverSent: (inv, next) => durableRunOf(inv.run)?.deliveries.deliver(inv, next) ?? next(),

    sleepTool: (sleep) => sleepTool(sleep, ask),
    async approver(request) {
      const durableRun = durableRunOf(request.run);
      if (durableRun) return durableRun.approvals.approve(request);
      throw new RunInterrupt("This approver's durable() is not in the app. Pass it to app.use(), before the guard.");
    },

    pending: (filter) => listPending(runs, filter),
    answer: (id, decision) => answer(runs, id, decision),
    signal: (runId, key, output) => signal(runs, runId, key, output),
    async input(runId) {
      checkRunId("input()", runId);
      return (await runs.readBegun(runId)).standing.input as RunInput;
    },
    runs: (filter) => listRuns(runs, filter),
    async forget(runId) {
      checkRunId("forget()", runId);
      await forget(runs, runId);
    },

    enqueue: (run) => enqueue(runs, run),
    result: (runId, wait) => result(runs, runId, wait),
    send: (runId, text, sending) => send(runs, runId, text, sending),
    abort: (runId, reason) => abort(runs, runId, reason),
    worker: (app, working) => new QueueWorker(runs, app, working),
    onDue: (listener) => runs.onDue(listener),

    async dispose() {
      await chat.close();
      await runs.importer.stop();
      runs.giveUpWaiting();
      if (!options.store) await store.close();
    },
  };
}
