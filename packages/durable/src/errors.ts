import { type RunContext, RunInterrupt } from "@thenajs/core";
import { brand } from "@thenajs/core/plugin";
import type { Question } from "./journal/questions.js";

/** The run waits for a person, an event or a time. Answer its questions, then run again with the same `runId`. */
export class RunPaused extends RunInterrupt {
  readonly runId: string;
  readonly questions: readonly Question[];
  /** When a sleep ends or a question expires, whichever is first. In epoch milliseconds. */
  dueAt: number | undefined;

  constructor(runId: string, questions: readonly Question[], kind: Question["kind"] | "sleep" = "approval") {
    const what = kind === "result" ? "a tool's result" : "an approval";
    super(
      kind === "sleep"
        ? `Run "${runId}" sleeps. Run again with the same runId at this error's dueAt, or enqueue() it for a worker.`
        : `Run "${runId}" waits for ${what}. Settle it with answer(), then run again with the same runId.`,
    );
    this.runId = runId;
    this.questions = questions;
  }
}

/** The run does not match its journal. It is left `stuck`, and code that matches can still resume it. */
export class ResumeRefused extends Error {
  readonly runId: string;

  constructor(runId: string, message: string) {
    super(message);
    this.runId = runId;
  }
}

/** Another `app.run()`, in this process or another, holds the run's lock: it had the lock first, or took it over. */
export class RunLocked extends Error {
  readonly runId: string;

  constructor(runId: string, message: string) {
    super(message);
    this.runId = runId;
  }
}

const CHANGED_CURE =
  "The workflow has changed, or a step or hook is not repeatable. Resume it with the code that began it, or forget() it.";

/** A step may run another app, and throw that run's error. For this run, that is an ordinary failure. */
export const isOwn = <Kind extends { runId: string }>(
  kind: new (...args: never[]) => Kind,
  error: unknown,
  runId: string,
): error is Kind => error instanceof kind && error.runId === runId;

/** The error itself, its cause, the cause of that, and so on. */
export function causesOf(error: unknown): unknown[] {
  const causes = new Set<unknown>();
  for (let cause = error; cause && !causes.has(cause); cause = (cause as Error).cause) causes.add(cause);
  return [...causes];
}

/**
 * Makes the error for a run that does not match its journal. Also aborts the run, so that a tool or step cannot catch
 * the error and go on.
 */
export function refuseResume(run: RunContext, why: string, cure = CHANGED_CURE): Error {
  const error = new ResumeRefused(run.runId, `Run "${run.runId}" cannot be resumed: ${why}. ${cure}`);
  run.abort(error);
  return error;
}

// Makes `instanceof` hold across the ESM and CJS copies of this package.
brand(RunPaused, "thena.durable.RunPaused");
brand(ResumeRefused, "thena.durable.ResumeRefused");
brand(RunLocked, "thena.durable.RunLocked");
