import { RunInterrupt } from "@thenajs/core";

interface Failure {
  path: string;
  error: unknown;
  replayed: boolean;
}

/** Tells the failures that a run survived, which a resume replays, from those that it must try again. */
export class Failures {
  readonly #all: Failure[] = [];
  /** Those after which no call has begun. Nothing in the journal rests on them. */
  #latest: Failure[] = [];

  add(failure: Failure): void {
    this.#all.push(failure);
    this.#latest.push(failure);
  }

  callBegan(): void {
    if (this.#latest.length) this.#latest = [];
  }

  /** The paths to try again, for a run that ended in `ending`. */
  notSurvived(ending: unknown): Set<string> {
    const causes = new Set<unknown>();
    for (let cause = ending; cause && !causes.has(cause); cause = (cause as Error).cause) causes.add(cause);
    const fatal = this.#all.filter(({ error }) => causes.has(error));

    // The latest ones may have been on their way up when the run ended. And one that is replayed, only for the run
    // to end again, may be behind an error that does not name its cause.
    const overtaken = fatal.length > 0 || ending instanceof RunInterrupt;
    const doubtful = this.#latest.filter(({ replayed }) => overtaken || replayed);
    return new Set([...fatal, ...doubtful].map(({ path }) => path));
  }
}
