import { RunInterrupt } from "@thenajs/core";
import { hasCode } from "@thenajs/core/plugin";
import { causesOf } from "../errors.js";
import type { RejectedAnswers } from "./rejected-answers.js";

interface Failure {
  path: string;
  error: unknown;
  replayed: boolean;
}

/**
 * Sorts the failed calls of a run into two kinds. A resume replays the errors that the run survived, and makes again
 * the calls whose errors ended the run.
 */
export class Failures {
  readonly #all: Failure[] = [];
  /** The failures since the last call began. No journalled call depends on them, so they are safe to retry. */
  #latest: Failure[] = [];

  constructor(readonly answers: RejectedAnswers) {}

  add(failure: Failure): void {
    this.#all.push(failure);
    this.#latest.push(failure);
  }

  callBegan(id: string): void {
    this.answers.callBegan(id);
    this.wentOn();
  }

  /** Notes that the run has gone on to something that the journal keeps. */
  wentOn(): void {
    if (this.#latest.length) this.#latest = [];
  }

  /** The paths of the calls that a resume should make again, given the error that ended the run. */
  notSurvived(ending: unknown): Set<string> {
    const causes = causesOf(ending);
    const fatal = this.#all.filter(({ error }) => causes.includes(error));

    // Also retry the latest failures, in two cases. If another failure or an interrupt ended the run first, they may
    // have been about to end it too. If a failure was replayed and the run then failed again, a hook may have thrown
    // its own error without that failure as its `cause`, and every resume would fail in the same way.
    const endedByAnother = fatal.length > 0 || ending instanceof RunInterrupt;
    const suspects = this.#latest.filter(({ replayed }) => endedByAnother || replayed);
    // A reply that is empty or does not fit `output` is a failure too. Replayed, it would end every resume.
    const isBadAnswer = causes.some((cause) => hasCode(cause, "empty_answer") || hasCode(cause, "invalid_answer"));
    return new Set([...[...fatal, ...suspects].map(({ path }) => path), ...(isBadAnswer ? this.answers.latest() : [])]);
  }
}
