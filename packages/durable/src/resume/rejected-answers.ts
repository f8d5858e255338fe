import type { ChatInvocation, ChatTurn, ExecutionEvent } from "@thenajs/core";

/**
 * Finds the model calls whose answers made their agents fail. Core checks an answer after the call has left the onion,
 * and its error does not say which call it was.
 */
export class RejectedAnswers {
  /** The path of the answer that each agent is checking, by the id of the agent's span. */
  readonly #checking = new Map<string, string>();
  #rejected: string[] = [];
  /** True once the run has gone on after those rejections. A later rejection then replaces them. */
  #isSurvived = false;

  constructor(private readonly openSpans: ReadonlyMap<string, ExecutionEvent>) {}

  spanEnded({ id, status }: ExecutionEvent): void {
    if (status === "error") this.#reject(id);
    this.#checking.delete(id);
  }

  replied({ id, path }: ChatInvocation, { assistant }: ChatTurn): void {
    const agent = this.#parentOf(id);
    if (agent && !assistant.toolCalls?.length) this.#checking.set(agent, path);
  }

  callBegan(id: string): void {
    this.#isSurvived = true;
    // A later call inside an agent depends on that agent's answer, so the answer has to stay in the journal.
    for (let outer = this.#parentOf(id); outer; outer = this.#parentOf(outer)) this.#checking.delete(outer);
  }

  /** The paths of the answers that were rejected last. Call it when the run has failed. */
  latest(): string[] {
    // A top-level agent has no end event yet.
    for (const agent of this.#checking.keys()) this.#reject(agent);
    return this.#rejected;
  }

  #parentOf = (id: string) => this.openSpans.get(id)?.parentId;

  #reject(agent: string): void {
    const path = this.#checking.get(agent);
    if (!path) return;
    if (this.#isSurvived) this.#rejected = [];
    this.#isSurvived = false;
    this.#rejected.push(path);
  }
}
