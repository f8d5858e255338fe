import type { ExecutionEvent, RunContext, RunInvocation } from "@thenajs/core";
import type { DurableRun } from "./durable-run.js";

/** The runs that one `durable()` is driving. `check()` may rehearse a run beside the real one, so an id is not enough. */
export class ActiveRuns {
  /** By the id of the run, each with the ids of its open spans. */
  readonly #byId = new Map<string, Map<DurableRun, Set<string | undefined>>>();
  readonly #byContext = new WeakMap<RunContext, DurableRun>();

  /** A late call of a run that has ended finds nothing, and so is not journalled in a resume with the same id. */
  of(run: RunContext): DurableRun | undefined {
    return this.#byContext.get(run);
  }

  async drive({ id, run }: RunInvocation, durableRun: DurableRun, next: () => Promise<unknown>): Promise<unknown> {
    const namesakes = this.#byId.get(run.runId) ?? new Map<DurableRun, Set<string | undefined>>();
    this.#byId.set(run.runId, namesakes.set(durableRun, new Set([id])));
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
    for (const [durableRun, spans] of this.#byId.get(event.runId) ?? []) {
      const isOwn = event.phase === "start" ? spans.has(event.parentId) && spans.add(event.id) : spans.delete(event.id);
      if (isOwn) durableRun.observe(event);
    }
  }
}
