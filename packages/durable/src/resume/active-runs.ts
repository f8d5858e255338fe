import type { ExecutionEvent, RunContext } from "@thenajs/core";
import type { DurableRun } from "./durable-run.js";

/** The runs that one `durable()` is driving. `check()` may rehearse a run beside the real one, so an id is not enough. */
export class ActiveRuns {
  readonly #byId = new Map<string, Set<DurableRun>>();
  readonly #byContext = new WeakMap<RunContext, DurableRun>();

  /** A late call of a run that has ended finds nothing, and so is not journalled in a resume with the same id. */
  of(run: RunContext): DurableRun | undefined {
    return this.#byContext.get(run);
  }

  async drive(run: RunContext, durableRun: DurableRun, next: () => Promise<unknown>): Promise<unknown> {
    const namesakes = this.#byId.get(run.runId) ?? new Set();
    this.#byId.set(run.runId, namesakes.add(durableRun));
    this.#byContext.set(run, durableRun);
    try {
      return await durableRun.drive(next);
    } finally {
      this.#byContext.delete(run);
      namesakes.delete(durableRun);
      if (!namesakes.size) this.#byId.delete(run.runId);
    }
  }

  observe(event: ExecutionEvent): void {
    for (const durableRun of this.#byId.get(event.runId) ?? []) durableRun.observe(event);
  }
}
