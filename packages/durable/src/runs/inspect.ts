import type { RunUsage } from "@thenajs/core";
import { callsIn, type InspectedCall } from "../journal/call-records.js";
import type { Status } from "../journal/entries.js";
import type { Question } from "../journal/questions.js";
import { reviveError } from "../journal/values.js";
import { isHeld } from "./holder.js";
import { shownQuestions } from "./listings.js";
import { checkRunId, type Runs } from "./runs.js";

export interface InspectedRun {
  status: Status;
  /** Why the run has failed, or is stuck. */
  error: Error | undefined;
  queue: string | undefined;
  /** When a worker is to take the run, in epoch milliseconds. */
  dueAt: number | undefined;
  /** The open questions. */
  questions: Question[];
  usage: RunUsage;
  /** Each tool call that a model has asked for, nested ones too. */
  calls: InspectedCall[];
}

const NOTHING_USED: RunUsage = { chatCalls: 0, toolCalls: 0, tokens: 0, costUsd: 0, elapsedMs: 0 };

/** `journal.inspect()` */
export async function inspect(runs: Runs, runId: string): Promise<InspectedRun> {
  checkRunId("inspect()", runId);
  const { lines, standing, head, store } = await runs.readBegun(runId);
  const now = await store.now();
  return {
    status: head.status as Status,
    error: standing.error && reviveError(standing.error),
    queue: head.queue,
    dueAt: head.dueAt,
    questions: shownQuestions(standing.open, now),
    usage: { ...NOTHING_USED, ...lines.findLast(({ usage }) => usage)?.usage },
    calls: callsIn(lines, { standing, now, isHeld: isHeld(head.custody.holder, now) }),
  };
}
