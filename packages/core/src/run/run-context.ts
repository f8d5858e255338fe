import type { RunContext, RunState, RunUsage } from "../define/context.js";
import { checkOptions, is } from "../model/options.js";
import type { Run } from "./run.js";

const AMOUNTS = {
  chatCalls: is.count,
  toolCalls: is.count,
  tokens: is.amount,
  costUsd: is.amount,
  elapsedMs: is.amount,
};

/** What plugins see of a run. Its methods are getters, so that they can be destructured. */
export class PublicRun implements RunContext {
  readonly #run: Run;

  constructor(
    run: Run,
    readonly runId: string,
    readonly data: unknown,
  ) {
    this.#run = run;
  }

  get state(): RunState {
    return this.#run.thread.state;
  }
  get notes() {
    return this.state.notes;
  }
  get signal() {
    return this.#run.scope.signal;
  }
  get usage() {
    return () => this.#run.ledger.usage();
  }
  get spend() {
    return (amounts: Partial<RunUsage>, path?: string) => {
      checkOptions("run.spend()", amounts, AMOUNTS);
      this.#run.ledger.spend(amounts, path);
    };
  }
  get abort() {
    return (reason: unknown = new DOMException("The run was aborted.", "AbortError")) => this.#run.abort(reason);
  }
  get onDispose() {
    return (cleanUp: () => unknown) => this.#run.onDispose(cleanUp);
  }
}
