// `journal.check()`: rehearses the resume of each open run, on a copy of its log.
import { type App, checkOptions, is, type ThenaPlugin, type Untyped } from "@thenajs/core";
import { DamagedLog, memory } from "@thenajs/store";
import { hasEnded } from "./journal/standing.js";
import type { DurableRun } from "./resume/durable-run.js";
import { keyOf, NO_HEAD, parseHead } from "./runs/head.js";
import { Lease } from "./runs/lease.js";
import { findRuns } from "./runs/listings.js";
import { Runs } from "./runs/runs.js";

export interface CheckOptions<Data = Untyped> {
  /** Checks only the runs of this queue, or with `false` those of no queue. By default it checks every open run. */
  queue?: string | false | undefined;
  /** Gives a run's `data`, as a worker's `data` does. `stored` is undefined for a run that was not enqueued. */
  data?(stored: Untyped, runId: string): Data | Promise<Data>;
}

export interface Checked {
  /** The runs that a resume would leave `stuck`. */
  refused: { runId: string; error: unknown }[];
  /** How many runs could not be checked: old or unreadable data, chat turns, and runs inside a tool that may not run. */
  skipped: number;
}

/** What the middleware needs to rehearse a run, and where it leaves what it has found. */
export interface Stage {
  lease: Lease;
  durableRun?: DurableRun;
}

type Verdict = "fits" | "skipped" | { error: unknown };

/** A refusal inside a nested run takes seconds of waiting, which several runs can share. */
const AT_ONCE = 16;
/** A chat turn needs its thread, and the `data` of a request. */
const CHAT_TURN = /^chat-[\da-f]{32}-/;

export class Checks {
  readonly #stages = new WeakMap<AbortSignal, Stage>();

  constructor(private readonly runs: Runs) {}

  /** A rehearsal is known by the signal that it gives to `app.run()`. */
  stageOf(signal: AbortSignal | undefined): Stage | undefined {
    return signal && this.#stages.get(signal);
  }

  async check<Data>(journal: ThenaPlugin, app: App<Data, Untyped>, options: CheckOptions<Data> = {}): Promise<Checked> {
    checkOptions("check()", options, { queue: is.either(is.oneOf(false), is.text), data: is.function });
    // Without this journal's middleware, nothing would stop the runs.
    if (!app?.plugins?.some(({ run }) => run === journal.run)) {
      throw new TypeError("check() needs an app that uses this journal. Call app.use(journal) first.");
    }
    const store = this.runs.view();
    const open = new Set<string>();
    for (const status of ["queued", "unfinished", "paused", "stuck"] as const) {
      for (const { runId, queue = false } of await findRuns(store, { status })) {
        if ((options.queue ?? queue) === queue) open.add(runId);
      }
    }
    const unreadable = (await findRuns(store, { status: "unreadable" })).map(({ runId }) => runId);
    const old = await this.runs.importer.oldRunIds();
    const checked: Checked = { refused: [], skipped: new Set([...unreadable, ...old]).size };

    const runIds = open.values();
    const work = async () => {
      for (const runId of runIds) {
        const verdict = CHAT_TURN.test(runId) ? "skipped" : await this.#rehearse(app, options, runId);
        if (verdict === "skipped") checked.skipped++;
        else if (verdict !== "fits") checked.refused.push({ runId, ...verdict });
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
    checked.refused.sort((a, b) => (a.runId < b.runId ? -1 : 1));
    return checked;
  }

  async #rehearse<Data>(app: App<Data, Untyped>, options: CheckOptions<Data>, runId: string): Promise<Verdict> {
    const found = await this.runs
      .view({ runId })
      .read(keyOf(runId))
      .catch((error) => (error instanceof DamagedLog ? error : Promise.reject(error)));
    if (found instanceof DamagedLog) return { error: found };
    if (!found) return "fits";
    const copy = memory();
    const head = JSON.stringify(NO_HEAD);
    await copy.write(keyOf(runId), { expect: undefined, version: found.version, append: found.lines, head });
    const log = new Runs(copy, this.runs.lockMs, this.runs.importer).log(runId);
    const stage: Stage = { lease: new Lease(log, this.runs.lockMs) };
    const { signal } = new AbortController();
    this.#stages.set(signal, stage);
    try {
      parseHead(runId, found.head);
      await log.read();
      const { input, status, aborted, queued } = log.standing;
      // The run may have ended since it was listed.
      if (!input || hasEnded(status) || aborted !== undefined) return "fits";
      await stage.lease.take(() => []);
      const data = options.data ? await options.data(queued?.data, runId) : (queued?.data as Data);
      await app.run({ ...input, data, signal, log: false, report: false });
    } catch (error) {
      const { durableRun, lease } = stage;
      // A worker also counts a run as stuck that a step or hook has aborted or interrupted during the replay.
      const wasStopped = log.standing.queued && !lease.ending && durableRun?.replay.expected;
      if (!durableRun || wasStopped || lease.ending?.status === "stuck") return { error };
    } finally {
      await stage.lease.release();
    }
    return stage.durableRun?.rehearsal?.isPartial ? "skipped" : "fits";
  }
}
