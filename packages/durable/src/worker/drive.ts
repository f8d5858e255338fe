// One worker's turn with one run: run or resume it under a lease that is already taken, and store how that ended.
import { type App, is, messageOf, type RunHandle, type Untyped } from "@thenajs/core";
import { hasCode } from "@thenajs/core/plugin";
import { isOwn, RunLocked, RunPaused } from "../errors.js";
import { deliveriesIn, type Ending, type RunInput, type RunResult } from "../journal/entries.js";
import { hasEnded } from "../journal/standing.js";
import { reviveError, saveError } from "../journal/values.js";
import { isStoreFailure } from "../runs/guarded.js";
import type { Custody } from "../runs/head.js";
import type { Lease } from "../runs/lease.js";
import type { Loan, Runs } from "../runs/runs.js";
import { unlessAborted, within } from "../runs/waiting.js";
import { type HeldRun, heldRun, type NextOptions, type NextRun } from "./held-run.js";

export interface DriveOptions<Data> {
  /** Turns the JSON that was enqueued into `run.data`, which may hold handles. It is called again for each resume. */
  data?(stored: Untyped, runId: string): Data | Promise<Data>;
  /** Does your own work under a run's lease. Return what `next()` gave, or forget the run. */
  around?(run: HeldRun, next: NextRun): Promise<RunResult | undefined>;
  /** Receives errors of the store, and says why a run is stuck. By default each becomes a process warning. */
  onError?(error: unknown): void;
}

export const HANDED_BACK = new Error("The worker is closing, and another will go on with this run.");

/** A run fails once this many workers in a row have died with it and finished no call, since it is probably the cause. */
export const MAX_DEATHS = 10;
/** How often a holder looks for an abort or a message from another process. */
const POLL_MS = 250;

export const backoffMs = (setbacks: number) => Math.min(1000 * 2 ** setbacks, 30_000);

/** Resolves to "disposed" if the app can take no more runs. Throws if the store has failed. */
export async function drive<Data>(
  runs: Runs,
  app: App<Data, Untyped>,
  options: DriveOptions<Data> & { onError(error: unknown): void },
  lease: Lease,
  controller: AbortController,
): Promise<"disposed" | undefined> {
  const { log } = lease;
  const { runId } = log;
  const { signal } = controller;
  const input = log.standing.input as RunInput;
  const stored = log.standing.queued?.data;
  const loan: Loan = { lease, signal };
  const isResume = log.lines.some(({ usage }) => usage);
  const hadEnded = hasEnded(log.standing.status);
  let hasRun = false;
  let isDisposed = false;

  /** What `next()` threw, to tell it from an error of `around` itself. */
  let runError: { error: unknown } | undefined;

  const next: NextRun = (given = {}) =>
    runToEnd(given).catch((error) => {
      runError = { error };
      throw error;
    });

  async function runToEnd({ onStart, ...given }: NextOptions): Promise<RunResult> {
    if (hasRun) throw new Error("The worker's around() called next() twice. To try a run again, enqueue() it again.");
    hasRun = true;
    signal.throwIfAborted();
    if ((log.head.custody.deaths ?? 0) >= MAX_DEATHS) {
      const error = new Error(`Run "${runId}" was given up: ${MAX_DEATHS} workers in a row died while they drove it.`);
      lease.ending = { type: "end", status: "failed", error: saveError(error) };
      throw error;
    }
    const data = options.data ? await unlessAborted(dataInTime(), signal) : (stored as Data);
    const run = app.run({ ...input, ...given, signal, data });
    lease.onRead = forwardMessages(lease, run);
    lease.onRead();
    onStart?.(run);
    const output = await run;
    return { output, state: run.state, usage: run.usage, finishReason: run.finishReason };
  }

  /** The run's own clock has not started yet, so its deadline would not cover a `data()` that hangs. */
  async function dataInTime(): Promise<Data> {
    const making = options.data?.(stored, runId) as Data | Promise<Data>;
    const ms = input.budget?.maxDurationMs;
    if (ms === undefined || ms > 2 ** 31 - 1) return making;
    const error = new Error(`The worker's data() took longer than the maxDurationMs of run "${runId}", ${ms} ms.`);
    return within(making, ms, Object.assign(error, { name: "TimeoutError" }));
  }

  /** Undefined if the run goes back to the queue. */
  async function endingFor(error: unknown): Promise<Ending | undefined> {
    isDisposed ||= hasCode(error, "app_disposed") && (await isAppDisposed(app));
    // The signal tells, and not the error, which a step or `around` may have wrapped.
    const isHandedBack = isDisposed || signal.reason === HANDED_BACK || isOwn(RunLocked, error, runId);
    if (isHandedBack || isStoreFailure(error, runId)) return undefined;
    const { status } = lease.ending ?? {};
    const isJournalsOwn = status === "paused" ? isOwn(RunPaused, error, runId) : status !== "done";
    if (status && isJournalsOwn) return lease.ending;
    // A resume that has failed before it could open its journal may work later, or under other code.
    const isStuck = isResume && !status && log.standing.aborted === undefined && !hadEnded;
    return { type: "end", status: isStuck ? "stuck" : "failed", error: saveError(error) };
  }

  const stop = () => controller.abort(lease.signal.reason);
  if (lease.signal.aborted) stop();
  if (hadEnded) controller.abort(reviveError(log.standing.error ?? saveError(`Run "${runId}" has ended.`)));
  lease.signal.addEventListener("abort", stop);
  const polling = setInterval(() => lease.poll().catch(() => {}), POLL_MS).unref();
  runs.loans.set(runId, loan);
  let setback: unknown;
  try {
    const statusAfter = async (error: unknown) => (await endingFor(error))?.status ?? "unfinished";
    const result = await (options.around ? options.around(heldRun(lease, { signal, statusAfter }), next) : next());
    if (!is.object.test(result) && log.version !== undefined) {
      throw new TypeError("The worker's around() must return what next() gave it.");
    }
    lease.ending = result && { type: "end", status: "done", result: JSON.parse(JSON.stringify(result)) };
    if (!loan.wasBorrowed && !options.around) options.onError(notJournalled(runId));
  } catch (error) {
    // Such a run comes back whatever happens, so a failure of the work around it must not count as the run's own.
    const isOfAround =
      log.standing.queued?.untilForgotten && error !== runError?.error && !isOwn(RunPaused, error, runId);
    if (isStoreFailure(error, runId) || (isOfAround && !(error instanceof RunLocked))) setback = error;
    lease.ending = setback ? undefined : await endingFor(error);
    if (lease.ending?.status === "stuck") options.onError(stuck(runId, error));
  } finally {
    clearInterval(polling);
    runs.loans.delete(runId);
  }

  const { setbacks = 0 } = log.head.custody;
  const backOff = async (): Promise<Custody> => ({
    setbacks: setbacks + 1,
    notBefore: (await log.store.now().catch(Date.now)) + backoffMs(setbacks),
  });
  const isStuck = lease.ending?.status === "stuck";
  // A run may be stuck for days, and its journal must not grow by a line for each try.
  if (isStuck && log.standing.status === "stuck" && log.standing.error?.message === lease.ending?.error?.message) {
    lease.ending = undefined;
  }
  await lease.release(setback || isStuck || hadEnded ? await backOff() : { notBefore: undefined });
  if (isStoreFailure(setback, runId)) throw setback;
  // The run has its back-off. If this threw, the worker would take the run for damaged, and leave it for much longer.
  if (setback) options.onError(setback);
  return isDisposed ? "disposed" : undefined;
}

/** Returns a function that gives the run the stored messages that it has not been given yet. */
function forwardMessages({ log }: Lease, run: RunHandle<unknown>): () => void {
  const taken = new Set(deliveriesIn(log.lines).flatMap((delivery) => delivery.taken));
  let given = 0;
  return () => {
    const { messages } = log.standing;
    for (const { id, text } of messages.slice(given)) if (!taken.has(id)) run.send(text, { id });
    given = messages.length;
  };
}

/** An error alone does not tell, since a step may have thrown it from another app. So ask this app for a run. */
export async function isAppDisposed<Data>(app: App<Data, Untyped>): Promise<boolean> {
  const probe = app.run({ prompt: "", signal: AbortSignal.abort(), log: false, report: false, data: {} as Data });
  return hasCode(await probe.catch((refusal) => refusal), "app_disposed");
}

const stuck = (runId: string, cause: unknown) =>
  new Error(`Run "${runId}" is stuck, and will be tried again: ${messageOf(cause)}`, { cause });

/** Such an app seems to work until a worker dies, and then repeats every side effect of the run. */
const notJournalled = (runId: string) =>
  new Error(
    `Run "${runId}" has ended, but its calls were not found in the worker's journal. Unless the worker's app has use(journal), a run whose worker dies starts afresh.`,
  );
