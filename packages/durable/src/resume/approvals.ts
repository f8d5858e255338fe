import { setImmediate as nextTurn } from "node:timers/promises";
import { type RunContext, RunInterrupt } from "@thenajs/core";
import { RunPaused } from "../errors.js";
import type { JournalWriter } from "../journal/writer.js";
import { ancestorsOf } from "../placement.js";
import { type Decision, type Question, type Questions, questionId } from "../questions.js";

/** The part of what `guard({ approve })` passes that the approver reads. */
export interface ApprovalRequest {
  path: string;
  name: string;
  args: Record<string, unknown>;
  reason?: string | undefined;
  run: RunContext;
}

interface ApprovalsOptions {
  questions: Questions;
  journal: JournalWriter;
  began: number;
  /** The ids of the questions that the journal has. */
  asked: Set<string>;
  unrepeatable: ReadonlyMap<string, string>;
}

/** The questions of one run. Each gets its stored answer, or pauses the run. */
export class Approvals {
  readonly #options: ApprovalsOptions;
  readonly #asking: Promise<unknown>[] = [];
  readonly #unanswered: Question[] = [];

  constructor(options: ApprovalsOptions) {
    this.#options = options;
  }

  async approve(request: ApprovalRequest): Promise<Decision> {
    const asking = this.#ask(request);
    this.#asking.push(asking);
    const decision = await asking;
    if (decision !== undefined) return decision;

    // A pause stops the other calls of the batch. First let those put their questions, or start on their answers.
    await this.settle();
    await nextTurn();
    throw new RunPaused(request.run.runId, this.#unanswered);
  }

  async settle(): Promise<void> {
    await Promise.allSettled(this.#asking);
  }

  withdraw(): Promise<void> {
    return this.#options.questions.withdraw(this.#options.asked);
  }

  async #ask({ path, name, args, reason, run }: ApprovalRequest): Promise<Decision | undefined> {
    const { questions, journal, began, asked, unrepeatable } = this.#options;
    const outer = ancestorsOf(path).find((above) => unrepeatable.has(above));
    if (outer) {
      // An interrupt, as the guard would take any other error for a refusal, and the run would go on.
      throw new RunInterrupt(
        `"${name}" cannot wait for approval inside tool "${unrepeatable.get(outer)}" (${outer}), which a resume may not run again. If it is safe to, give that tool annotations: { idempotent: true }.`,
      );
    }
    const id = questionId(run.runId, began, path, name, args);
    try {
      if (asked.has(id)) {
        const decision = await questions.decision(id);
        if (decision !== undefined) return decision;
      } else await journal.write({ type: "question", id });
      asked.add(id);
      this.#unanswered.push(await questions.ask({ id, runId: run.runId, name, args, reason }));
    } catch (error) {
      // A store that is down has not said no.
      run.abort(error);
      throw error;
    }
  }
}
