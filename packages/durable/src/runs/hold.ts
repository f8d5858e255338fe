import { messageOf, type RunInvocation } from "@thenajs/core";
import type { Entry } from "../journal/entries.js";
import { entriesForInput } from "../journal/input.js";
import { isStoreFailure } from "./guarded.js";
import { Lease } from "./lease.js";
import { checkRunId, type Runs } from "./runs.js";

/** Takes the lease of a run, which may not exist yet. Throws `RunLocked` if it is held. */
export async function takeLease(runs: Runs, lease: Lease, admit: () => Entry[]): Promise<void> {
  const { runId } = lease.log;
  try {
    await runs.prepare(lease.log);
    // The log is not read first. Most runs are new, and for the others a refused write brings in the lines.
    await lease.take(admit);
  } catch (cause) {
    if (!isStoreFailure(cause, runId)) throw cause;
    throw new Error(`Could not lock the journal of run "${runId}": ${messageOf(cause)}.`, { cause });
  }
}

/** Gives an `app.run()` its run's lease until `use` has ended. */
export async function hold<Result>(
  runs: Runs,
  { run, input }: RunInvocation,
  use: (lease: Lease) => Promise<Result>,
): Promise<Result> {
  const { runId, signal, tags } = run;
  checkRunId("durable()", runId);
  const { prompt, attachments, state, budget } = input;
  const given = { runId, prompt, attachments, state, budget, tags };
  const maxMs = budget?.maxDurationMs;
  const store = runs.view({
    runId,
    signal,
    msLeft: maxMs === undefined ? undefined : () => maxMs - run.usage().elapsedMs,
  });

  const loan = runs.loans.get(runId);
  const isLent = loan && !loan.wasBorrowed && loan.signal === input.signal;
  const lease = isLent ? loan.lease : new Lease(runs.log(runId, store), runs.lockMs);
  const { log } = lease;
  const lenderStore = log.store;
  const stop = () => run.abort(lease.signal.reason);

  async function drive(): Promise<Result> {
    if (lease.signal.aborted) stop();
    lease.signal.addEventListener("abort", stop);
    return use(lease);
  }

  try {
    if (isLent) {
      loan.wasBorrowed = true;
      log.store = store;
      // A worker stores the ending itself, together with the result.
      return await drive();
    }
    let changes: Entry[] = [];
    await takeLease(runs, lease, () => {
      const { queued, input: first } = log.standing;
      if (queued) throw belongsToQueue(runId, queued.queue);
      const entries = entriesForInput(log.standing, given);
      changes = first ? entries : [];
      return first ? [] : entries;
    });
    // A resume's new budget and tags wait for its first write, as a refused resume must leave them out.
    for (const entry of changes) lease.add(entry);
    return await drive().finally(() => lease.release());
  } catch (error) {
    // Report why the run stopped, and not the write that was given up because of it.
    throw store.hasStalled && signal.aborted ? signal.reason : error;
  } finally {
    log.store = lenderStore;
    lease.signal.removeEventListener("abort", stop);
  }
}

const belongsToQueue = (runId: string, queue: string) =>
  new Error(
    `Run "${runId}" belongs to the queue "${queue}", and a worker of that queue drives it. Wait for it with result(), or resume a failed run with enqueue().`,
  );
