import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type RunContext, RunInterrupt, type ToolInvocation, type ToolOutput } from "@thenajs/core";
import { callerOf, isInside, parentPaths } from "@thenajs/core/plugin";
import { isOwn, ResumeRefused, RunPaused } from "../errors.js";
import { type Answer, type Decision, isYes, type ResultAnswer, reasonOf } from "../journal/answers.js";
import type { Identity } from "../journal/entries.js";
import { callHash, newQuestionId, type Question, type StoredQuestion, subjectOf } from "../journal/questions.js";
import { refusalOf, resultOf } from "../journal/results.js";
import { toJson } from "../journal/values.js";
import type { Parts } from "./parts.js";

/** The part of what `guard({ approve })` passes that the approver reads. */
export interface ApprovalRequest {
  path: string;
  name: string;
  args: Record<string, unknown>;
  reason?: string | undefined;
  /** How long the question stays open. */
  expireAfterMs?: number | undefined;
  /** Stops the guard's own timer. */
  takeOverDeadline?(): void;
  run: RunContext;
}

/** What can answer a question, besides a person. */
export interface Terms extends Pick<StoredQuestion, "isSleep"> {
  expireAfterMs?: number | undefined;
  key?: string | undefined;
}

/** What `journal.ask()` takes. */
export interface ToolQuestion extends Pick<Question, "args" | "reason"> {
  /** The name of the tool that asks. */
  name: string;
  /** JSON that the tool needs in order to go on. Whoever answers does not see it. */
  memo?: unknown;
}

/** What `journal.answered()` gives. */
export interface ToolAnswer {
  memo: unknown;
  answer: ResultAnswer;
}

/** What is known of a question before it is stored. */
type Request = Omit<ApprovalRequest, "run" | "takeOverDeadline"> &
  Terms &
  Pick<Question, "id" | "kind" | "isFromTool"> &
  Pick<ToolQuestion, "memo">;

/** A tool call that has reached the journal, and has not ended. */
export interface OpenCall {
  identity: Identity;
  toolCallId: string;
  /** The name of the tool that has started, which a layer may have swapped in. */
  running?: string;
  /** A resume may not run that tool again, so the run cannot pause inside it. */
  isUnrepeatable?: boolean;
}

/**
 * Human-in-the-loop approvals and results for one run. A request gets its stored answer, or stores a question and
 * pauses the run.
 */
export class Approvals {
  /** By path. */
  readonly openCalls = new Map<string, OpenCall>();
  /**
   * Set once a question has no answer. Storing a question changes the journal, and a refused resume must not. So whichever
   * comes first decides how the run ends: a pausing run is not refused, and a refused run asks nothing.
   */
  pause: RunPaused | undefined;
  /** The questions that the pause waits for, sleeps included. */
  #awaited: StoredQuestion[] = [];
  readonly #asking = new Set<Promise<unknown>>();
  /** Every request waits for all the others. They share this promise, as n requests would otherwise make n² of them. */
  #settling: Promise<unknown> | undefined;
  /** The ids of the questions that the journal has, by their subject. */
  readonly #ids = new Map<string, string>();
  readonly #unanswered: Question[] = [];

  constructor(private readonly parts: Parts) {
    const { open, closed } = parts.journal.log.standing;
    for (const id of [...closed.keys(), ...open.map((question) => question.id)]) this.#remember(id);
  }

  get waitsFor(): string[] {
    return this.#awaited.map(({ id }) => id);
  }

  /**
   * Call this when the pause leaves the call at `path`. The replay cannot reach the calls that the pause cuts off, so the
   * calls that wait for the replay have to pause too. The pause of a `ctx.callTool()` cuts off no call beside it.
   */
  pauseLeaves(path: string): void {
    const { replay } = this.parts;
    if (this.pause && (!callerOf(path) || replay.hasPendingInside(path))) replay.interrupt(this.pause);
  }

  /** A tool can end while its calls have questions open, as when it is timed out. The run then need not pause for those. */
  withdrawInside(path: string): void {
    if (!this.pause) return;
    this.#awaited = this.#awaited.filter((question) => !isInside(question.path, path));
    this.#unanswered.splice(0, Infinity, ...this.#awaited.filter(({ isSleep }) => !isSleep));
    if (!this.#awaited.length && !this.#asking.size) this.pause = undefined;
  }

  approve({ path, name, args, reason, expireAfterMs, takeOverDeadline }: ApprovalRequest): Promise<Decision> {
    // The guard's timer starts afresh on each resume, and could beat a slow store to an answer that came in time.
    takeOverDeadline?.();
    const id = this.#idOf("approval", path, name, args);
    return this.#decide({ id, kind: "approval", path, name, args, reason, expireAfterMs }) as Promise<Decision>;
  }

  /** The result of a `journal.tool()`. */
  result(request: Omit<Request, "id" | "kind">): Promise<Answer> {
    const id = this.#idOf("result", request.path, request.name, request.args);
    return this.#decide({ ...request, id, kind: "result" });
  }

  /** Pauses the run inside a tool that can go on from `memo`, so that a resume may enter it whatever its annotations. */
  async askFromTool(path: string, question: ToolQuestion): Promise<never> {
    const call = this.openCalls.get(path);
    // A tool that lends its `ctx` to another has not agreed to being run again.
    if (call?.running !== question.name) {
      throw new Error(`"${question.name}" can ask a question only when the model calls it by that name.`);
    }
    // A tool may ask the same thing twice, and must not get the first answer again.
    const id = this.#idOf("result", path, question.name, [question.args, this.#ids.size]);
    await this.#decide({ ...question, id, kind: "result", path, isFromTool: true });
    throw new Error(`"${question.name}" has asked a question that was closed already.`);
  }

  /** The answer to the last question that the tool at this path asked, in a call with the same arguments. */
  answerToTool(path: string): ToolAnswer | undefined {
    const asked = this.parts.index.questions.get(path)?.findLast(({ question }) => question.isFromTool);
    const answer = asked && this.#answerTo(asked.question.id);
    if (!answer || asked.tool?.args !== this.openCalls.get(path)?.identity.tool?.args) return undefined;
    // An abort answers an open question with a no, whatever its kind.
    const isNo = answer === true || "approved" in answer;
    return { memo: asked.memo, answer: isNo ? { error: reasonOf(answer) ?? "No answer was given." } : answer };
  }

  /** Goes on waiting for the result that a stored question asks for. */
  async resume(question: StoredQuestion): Promise<ToolOutput> {
    return resultOf(await this.#decide(requestFor(question)), question);
  }

  /** The result of a call that was refused, if the latest answer about it was a no. */
  refusalAt(path: string): ToolOutput | undefined {
    const question = this.parts.index.questions.get(path)?.at(-1)?.question;
    const answer = question?.kind === "approval" ? this.#answerTo(question.id) : undefined;
    return question && answer !== undefined && !isYes(answer) ? refusalOf(answer, question) : undefined;
  }

  /**
   * Holds a call to the questions that the journal has about it, because the plugin that asked them may not ask again.
   * Pauses the run if one is open. If one was answered with a no, returns the result to give in place of the call.
   */
  async enforce({ path, tool: { name }, args }: ToolInvocation): Promise<ToolOutput | undefined> {
    if (!this.#ids.size) return undefined;
    const id = this.#idOf("approval", path, name, args);
    const asked = this.parts.index.questions.get(path) ?? [];
    const questions = new Map(asked.map(({ question }): [string, Request] => [question.id, requestFor(question)]));
    if (!questions.has(id) && this.#ids.has(subjectOf("approval", id))) {
      questions.set(id, { id, kind: "approval", path, name, args });
    }

    const answered = await Promise.all(
      [...questions.values()].map(async (question) => ({ question, answer: await this.#decide(question) })),
    );
    const no = answered.find(({ question, answer }) => question.kind !== "result" && !isYes(answer));
    // After a no, a layer may try other arguments. Those may run only if they have a yes of their own.
    if (no === undefined || isYes(this.#answerTo(id))) return undefined;
    return refusalOf(no.answer, { name, reason: no.question.reason });
  }

  /** Waits until every request has read its answer or stored its question, also those that come meanwhile. */
  async settle(): Promise<void> {
    while (this.#asking.size) {
      this.#settling ??= Promise.allSettled(this.#asking).finally(() => {
        this.#settling = undefined;
      });
      await this.#settling;
      await yieldToEventLoop();
    }
  }

  #idOf(kind: Question["kind"], path: string, name: string, args: unknown): string {
    const { runId, standing } = this.parts.journal.log;
    const began = standing.began as number;
    const hash = callHash(runId, began, path, name, args);
    return this.#ids.get(subjectOf(kind, hash)) ?? newQuestionId(runId, began, kind, hash);
  }

  #remember = (id: string) => this.#ids.set(subjectOf(id.startsWith("result-") ? "result" : "approval", id), id);

  #answerTo = (id: string) => this.parts.journal.log.standing.closed.get(id)?.answer;

  #openQuestion = (id: string) => this.parts.journal.log.standing.open.find((question) => question.id === id);

  /** Returns the stored answer to a question, or pauses the run. */
  async #decide(request: Request): Promise<Answer> {
    const asking = this.#ask(request);
    this.#asking.add(asking);
    const decision = await asking.finally(() => this.#asking.delete(asking));
    if (decision !== undefined) return decision;

    // `RunPaused` stops the calls that have not started. Wait first, so that the other calls of this batch can store
    // their questions, or start executing if they are approved.
    const { pause } = this;
    await yieldToEventLoop();
    await this.settle();
    this.pauseLeaves(request.path);
    throw pause;
  }

  async #ask(request: Request): Promise<Answer | undefined> {
    const { journal, run } = this.parts;
    const { id, path, name, kind, key, isSleep } = request;
    const outer = parentPaths(path).find((parent) => this.openCalls.get(parent)?.isUnrepeatable);
    if (outer) {
      // Throw a `RunInterrupt`. The guard treats any other error as a refusal, and the run would go on.
      throw new RunInterrupt(
        `"${name}" cannot wait for ${kind === "result" ? "its result" : "approval"} inside tool "${this.openCalls.get(outer)?.identity.tool?.name}" (${outer}), which a resume may not run again. If it is safe to, give that tool annotations: { idempotent: true }.`,
      );
    }
    try {
      // The answer may have come since the lease was taken.
      if (this.#openQuestion(id)) await journal.poll();
      if (this.#answerTo(id) !== undefined) return this.#answerTo(id);
      if (isOwn(ResumeRefused, run.signal.reason, run.runId)) throw run.signal.reason;

      const hasSignal = journal.log.standing.signals.some((signal) => signal.key === key);
      if (hasSignal) await this.#store(request);
      if (this.#answerTo(id) !== undefined) return this.#answerTo(id);

      this.pause ??= new RunPaused(run.runId, this.#unanswered, isSleep ? "sleep" : kind);
      const question = this.#openQuestion(id) ?? (await this.#store(request));
      this.#awaited.push(question);
      if (!isSleep) this.#unanswered.push(question);
      if (question.expiresAt) this.pause.dueAt = Math.min(question.expiresAt, this.pause.dueAt ?? Infinity);
    } catch (error) {
      // Abort the run. The guard would otherwise treat a store failure as a refusal by the approver.
      run.abort(error);
      throw error;
    }
  }

  async #store({ expireAfterMs, memo, ...request }: Request): Promise<StoredQuestion> {
    const { journal, run } = this.parts;
    // A resume that was given no tags keeps those in the journal.
    const tags = Object.keys(run.tags).length ? run.tags : (journal.log.standing.input?.tags ?? {});
    const call = this.openCalls.get(request.path);
    const askedAt = journal.log.store.lastNow();
    const expiresAt = expireAfterMs === undefined ? undefined : askedAt + expireAfterMs;
    const details = { runId: run.runId, toolCallId: call?.toolCallId ?? "", tags, askedAt, expiresAt };
    // After a round trip through JSON, the question equals what `pending()` returns.
    const question: StoredQuestion = JSON.parse(toJson({ ...request, ...details }));
    // An approval that a running tool asks for is that tool's own business. A no must not refuse the whole call.
    const holdsCall = call && (!call.running || request.kind === "result");
    this.#remember(request.id);
    await journal.write({ type: "question", question, call: holdsCall ? call.identity : undefined, memo });
    return question;
  }
}

/** A question that a failed run has withdrawn is asked again, with as much time as it had. */
function requestFor({ askedAt, expiresAt, ...request }: StoredQuestion): Request {
  return { ...request, expireAfterMs: expiresAt === undefined ? undefined : expiresAt - askedAt };
}
