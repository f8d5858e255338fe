import { randomUUID } from "node:crypto";
import { checkOptions, is, isRunId, isTags, type RunOptions } from "@thenajs/core";
import { entriesForInput } from "../journal/input.js";
import { isJson } from "../journal/values.js";
import { isHeld } from "../runs/holder.js";
import { underWayElsewhere } from "../runs/lease.js";
import { isTime } from "../runs/listings.js";
import { freeze } from "../runs/run-log.js";
import type { Runs } from "../runs/runs.js";

/** The options of `app.run` that can be stored for a worker. `data` must be JSON. */
export type QueuedRun = Pick<RunOptions, "prompt" | "attachments" | "state" | "data" | "budget" | "runId" | "tags">;

export interface EnqueueOptions extends QueuedRun {
  /** `thena` by default. */
  queue?: string | undefined;
  /** The run does not start before this time. */
  at?: number | Date | undefined;
}

export const DEFAULT_QUEUE = "thena";
export const isQueue = is.rule(
  "a name of up to 200 characters",
  (name) => is.text.test(name) && String(name).length <= 200,
);

const RULES = {
  prompt: is.required(is.string),
  attachments: is.list(is.object),
  state: is.object,
  data: is.rule("plain JSON, with no undefined, Date or handle (the worker's data() can add those)", isJson),
  budget: is.object,
  runId: isRunId,
  tags: isTags,
  queue: isQueue,
  at: isTime,
};

export async function enqueue(runs: Runs, options: EnqueueOptions): Promise<string> {
  checkOptions("enqueue()", options, RULES);
  const { runId = randomUUID(), queue = DEFAULT_QUEUE, at, data, ...input } = options;
  const log = runs.log(runId);
  await runs.prepare(log);
  await log.commit((now) => {
    const { status, queued, reservedFor = queue } = log.standing;
    const isFree = !isHeld(log.head.custody.holder, now);
    const entries = entriesForInput(log.standing, { ...input, runId });
    // Another queue has other workers, which would replay this one's results as their own.
    if (reservedFor !== queue && (status === "done" || (queued && status !== "failed"))) {
      throw new Error(
        `Run "${runId}" belongs to the queue "${reservedFor}", and not to "${queue}". Use a new runId. To move a run that has not ended, abort() it first.`,
      );
    }
    if (queued && !(isFree && (status === "failed" || status === "stuck"))) return undefined;
    if (!isFree) throw underWayElsewhere(runId);
    entries.push({ type: "queued", queue, at: at === undefined ? undefined : Math.ceil(Number(at)), data });
    const custody = { holder: undefined, deaths: undefined, setbacks: undefined, notBefore: undefined };
    return { entries: entries.map(freeze), custody };
  });
  return runId;
}
