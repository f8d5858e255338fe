import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type RunContext, RunInterrupt, type ToolInvocation, type ToolOutput } from "@thenajs/core";
import { parentPaths } from "@thenajs/core/plugin";
import { type Answer, type Decision, isYes, reasonOf } from "../answers.js";
import { isRefusedResume, RunPaused } from "../errors.js";
import { type AskedQuestion, type Identity, questionId } from "../journal/entries.js";
import type { Tags } from "../journal/tags.js";
import { toJson } from "../journal/values.js";
import type { JournalWriter } from "../journal/writer.js";
import type { Question, Questions } from "../questions.js";
import type { JournalIndex } from "./journal-index.js";
import type { Replay } from "./replay.js";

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
  index: JournalIndex;
  replay: Replay;
  run: RunContext;
  /** When the journal was created, in epoch milliseconds. It is part of each question id. */
  began: number;
  /** The ids of the questions that are already in the journal. */
  asked: Set<string>;
  tags: Tags;
}

/** A tool call that has reached the journal, and has not ended. */
export interface OpenCall {
  identity: Identity;
  toolCallId: string;
  started: boolean;
}

/**
 * Human-in-the-loop approvals and results for one run. A request gets its stored answer, or stores a question and
 * pauses the run.
 */
export class Approvals {
  /** By path. */
  readonly openCalls = new Map<string, OpenCall>();
  /** The names of the running tools that a resume may not run again, by path. A run cannot pause inside them. */
  readonly unrepeatable = new Map<string, string>();
  /**
   * Set once a question has no answer. Storing a question changes the journal, and a refused resume must not. So whichever
   * comes first decides how the run ends: a pausing run is not refused, and a refused run asks nothing.
   */
  pause: RunPaused | undefined;
  readonly #options: ApprovalsOptions;
  readonly #asking = new Set<Promise<unknown>>();
  readonly #decisions = new Map<string, Answer>();
  readonly #unanswered: Question[] = [];

  constructor(options: ApprovalsOptions) {
    this.#options = options;
  }

  approve({ path, name, args, reason, run }: ApprovalRequest): Promise<Decision> {
    const id = questionId(run.runId, this.#options.began, path, name, args);
    return this.#decide(path, { id, runId: run.runId, name, args, reason }) as Promise<Decision>;
  }

  /**
   * The result of a `journal.tool()`. The id's prefix tells it from an approval of the same call.
   */
  result({ path, name, args, run }: ApprovalRequest): Promise<Answer> {
    const id = `result-${questionId(run.runId, this.#options.began, path, name, args)}`;
    return this.#decide(path, { id, runId: run.runId, name, args, kind: "result" });
  }

  /**
   * Holds a call to the questions that the journal has about it, because the plugin that asked them may not ask again.
   * Pauses the run if one is open. If one was answered with a no, returns the result to give in place of the call.
   */
  async enforce({ path, tool: { name }, args }: ToolInvocation): Promise<ToolOutput | undefined> {
    const { index, asked, run, began } = this.#options;
    if (!asked.size) return undefined;
    const id = questionId(run.runId, began, path, name, args);
    const questions = new Map((index.questions.get(path) ?? []).map(({ question }) => [question.id, question]));
    if (asked.has(id)) questions.set(id, { ...questions.get(id), id, runId: run.runId, name, args });

    const answered = await Promise.all(
      [...questions.values()].map(async (question) => ({ question, answer: await this.#decide(path, question) })),
    );
    const no = answered.find(({ question, answer }) => question.kind !== "result" && !isYes(answer));
    // After a no, a layer may try other arguments. Those may run only if they have a yes of their own.
    if (no === undefined || isYes(this.#decisions.get(id))) return undefined;
    const reason = reasonOf(no.answer) ?? no.question.reason;
    const refused = `The call to "${name}" was not approved, and did not run.`;
    return { content: reason ? `${refused} ${reason}` : refused, isError: true, denied: true };
  }

  /** Waits until every request has read its answer or stored its question, also those that come meanwhile. */
  async settle(): Promise<void> {
    while (this.#asking.size) {
      await Promise.allSettled(this.#asking);
      await yieldToEventLoop();
    }
  }

  /** Removes the open questions of a run that no longer waits for them. A resume that needs one stores it again. */
  withdraw(): Promise<void> {
    return this.#options.questions.withdraw(this.#options.asked);
  }

  /** Returns the stored answer to a question, or pauses the run. */
  async #decide(path: string, question: AskedQuestion): Promise<Answer> {
    const asking = this.#ask(path, question);
    this.#asking.add(asking);
    const decision = await asking.finally(() => this.#asking.delete(asking));
    if (decision !== undefined) return decision;

    // `RunPaused` stops the calls that have not started. Wait first, so that the other calls of this batch can store
    // their questions, or start executing if they are approved.
    await yieldToEventLoop();
    await this.settle();
    // The replay cannot reach the calls nested in this one, so the calls that wait for it have to pause too.
    const pause = this.pause as RunPaused;
    this.#options.replay.interrupt(pause);
    throw pause;
  }

  async #ask(path: string, question: AskedQuestion): Promise<Answer | undefined> {
    const { questions, journal, index, asked, run, tags } = this.#options;
    const { id, name, kind } = question;
    const outer = parentPaths(path).find((parent) => this.unrepeatable.has(parent));
    if (outer) {
      // Throw a `RunInterrupt`. The guard treats any other error as a refusal, and the run would go on.
      throw new RunInterrupt(
        `"${name}" cannot wait for ${kind ? "its result" : "approval"} inside tool "${this.unrepeatable.get(outer)}" (${outer}), which a resume may not run again. If it is safe to, give that tool annotations: { idempotent: true }.`,
      );
    }
    try {
      const decision = this.#decisions.get(id) ?? (asked.has(id) ? await questions.decision(id) : undefined);
      if (decision !== undefined) {
        this.#decisions.set(id, decision);
        return decision;
      }
      if (isRefusedResume(run.signal.reason)) throw run.signal.reason;
      this.pause ??= new RunPaused(question.runId, this.#unanswered, kind);
      const call = this.openCalls.get(path);
      // An approval that a running tool asks for is that tool's own business. A no must not refuse the whole call.
      const holdsCall = call && (!call.started || kind === "result");
      if (holdsCall && !index.questions.get(path)?.some((known) => known.question.id === id)) {
        journal.add({ type: "asked", at: path, ...call.identity, question: JSON.parse(toJson(question)) });
      }
      const [open] = asked.has(id) ? await questions.open([id]) : [];
      if (!asked.has(id)) await journal.write({ type: "question", id, ...(kind && { kind }) });
      asked.add(id);
      const details = { path, toolCallId: call?.toolCallId ?? "", tags, askedAt: Date.now() };
      this.#unanswered.push(open ?? (await questions.ask({ ...question, kind: kind ?? "approval", ...details })));
    } catch (error) {
      // Abort the run. The guard would otherwise treat a store failure as a refusal by the approver.
      run.abort(error);
      throw error;
    }
  }
}
