import { randomUUID } from "node:crypto";
import { type Budget, checkOptions, is, isRunId, isTags, type Rule, type RunOptions } from "@thenajs/core";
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

// These refuse what `app.run()` would. The caller of `enqueue()` has gone by the time a worker finds that out.
const isAttachments = is.list(
  is.rule("{ mediaType, data } with base64 data, or { mediaType, url }", (value) => {
    const { mediaType, data, url } = Object(value);
    return typeof mediaType === "string" && typeof (data ?? url) === "string";
  }),
);
const isMessage = is.thatHas("a message ({ role, content })", {
  role: is.required(is.oneOf("system", "user", "assistant", "tool")),
  content: is.required(is.string),
  attachments: isAttachments,
  toolCalls: is.list(is.thatHas("a tool call", { id: is.required(is.text), name: is.required(is.string) })),
});
const BUDGET_RULES: Record<keyof Budget, Rule> = {
  maxChatCalls: is.count,
  maxToolCalls: is.count,
  maxTokens: is.count,
  maxCostUsd: is.amount,
  maxDurationMs: is.delay,
};

const RULES = {
  prompt: is.required(is.string),
  attachments: isAttachments,
  state: is.shape({ history: is.list(isMessage), memory: is.list(is.string), notes: is.object }),
  data: is.rule("plain JSON, with no undefined, Date or handle (the worker's data() can add those)", isJson),
  budget: is.shape(BUDGET_RULES),
  runId: isRunId,
  tags: isTags,
  queue: isQueue,
  at: isTime,
  untilForgotten: is.boolean,
};

/** Checks a run's options. `entriesFor` gives what enqueues it, on a log that stands so. */
export function readQueuedRun(owner: string, options: EnqueueOptions) {
  checkOptions(owner, options, RULES);
  const { runId = randomUUID(), queue = DEFAULT_QUEUE, at, data, untilForgotten, ...input } = options;
  const startAt = at === undefined ? undefined : Math.ceil(Number(at));
  const queued: Entry = { type: "queued", queue, at: startAt, data, untilForgotten: untilForgotten || undefined };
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
