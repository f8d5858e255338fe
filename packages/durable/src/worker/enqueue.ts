import { randomUUID } from "node:crypto";
import { checkOptions, is, type RunOptions } from "@thenajs/core";
import { runInputRules } from "@thenajs/core/plugin";
import type { Entry } from "../journal/entries.js";
import { entriesForInput } from "../journal/input.js";
import type { Standing } from "../journal/standing.js";
import { isJson } from "../journal/values.js";
import { isHeld } from "../runs/holder.js";
import { underWayElsewhere } from "../runs/lease.js";
import { isTime } from "../runs/listings.js";
import type { Runs } from "../runs/runs.js";

/** The options of `app.run` that can be stored for a worker. `data` must be JSON. */
export type QueuedRun = Pick<RunOptions, "prompt" | "attachments" | "state" | "data" | "budget" | "runId" | "tags">;

export interface EnqueueOptions extends QueuedRun {
  /** `thena` by default. */
  queue?: string | undefined;
  /** The run does not start before this time. */
  at?: number | Date | undefined;
  /** The run stays due after it has ended, until `around` forgets it. So work that follows its end survives a crash. */
  untilForgotten?: boolean | undefined;
}

export const DEFAULT_QUEUE = "thena";
export const isQueue = is.rule(
  "a name of up to 200 characters",
  (name) => is.text.test(name) && String(name).length <= 200,
);

const RULES = {
  // The caller of `enqueue()` has gone by the time a worker's `app.run()` would refuse the input.
  ...runInputRules,
  data: is.rule("plain JSON, with no undefined, Date or handle (the worker's data() can add those)", isJson),
  queue: isQueue,
  at: isTime,
  untilForgotten: is.boolean,
};

/** Checks a run's options, and copies them as they will be stored. The caller may change its objects before the write. */
export function checkedCopy(owner: string, options: EnqueueOptions): EnqueueOptions & { at: number | undefined } {
  checkOptions(owner, options, RULES);
  const { at, ...rest } = options;
  return { ...JSON.parse(JSON.stringify(rest)), at: at === undefined ? undefined : Math.ceil(Number(at)) };
}

/** `entriesFor` gives what enqueues the run, on a log that stands so. */
export function readQueuedRun(owner: string, given: EnqueueOptions) {
  const options = checkedCopy(owner, given);
  const { runId = randomUUID(), queue = DEFAULT_QUEUE, at, data, untilForgotten, ...input } = options;
  const queued: Entry = { type: "queued", queue, at, data, untilForgotten: untilForgotten || undefined };
  return { runId, queue, entriesFor: (run: Standing) => [...entriesForInput(run, { ...input, runId }), queued] };
}

export async function enqueue(runs: Runs, options: EnqueueOptions): Promise<string> {
  const { runId, queue, entriesFor } = readQueuedRun("enqueue()", options);
  const log = runs.log(runId);
  await runs.prepare(log);
  await log.commit((now) => {
    const { status, queued, reservedFor = queue } = log.standing;
    const isFree = !isHeld(log.head.custody.holder, now);
    const entries = entriesFor(log.standing);
    // Another queue has other workers, which would replay this one's results as their own.
    if (reservedFor !== queue && (status === "done" || (queued && status !== "failed"))) {
      throw new Error(
        `Run "${runId}" belongs to the queue "${reservedFor}", and not to "${queue}". Use a new runId. To move a run that has not ended, abort() it first.`,
      );
    }
    if (queued && !(isFree && (status === "failed" || status === "stuck"))) return undefined;
    if (!isFree) throw underWayElsewhere(runId);
    const custody = { holder: undefined, deaths: undefined, setbacks: undefined, notBefore: undefined };
    return { entries, custody };
  });
  return runId;
}
