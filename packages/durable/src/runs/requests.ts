// What any process may ask of a run, without its lease. Each request is one line, and the same write makes a queued run
// due. If the run is held, its holder reads the line before its own next write can succeed.
import { randomUUID } from "node:crypto";
import { checkOptions, is, isRunId } from "@thenajs/core";
import { type Answer, isAnswer, isOutput, kindOf } from "../journal/answers.js";
import type { Entry } from "../journal/entries.js";
import { isOverdue, isQuestionId, locatorOf, type Question } from "../journal/questions.js";
import { type Closed, expiriesIn, hasEnded } from "../journal/standing.js";
import { toJson } from "../journal/values.js";
import { listing, runIdOf } from "./head.js";
import { isHeld } from "./holder.js";
import type { RunLog } from "./run-log.js";
import { noSuchRun, type Runs } from "./runs.js";

const WANTS = {
  approval: "an approval. Answer it with true, false or { approved, reason }",
  result: "the tool's result. Answer it with { output } or { error }",
};

const WHY_NOT_OPEN = {
  answered: "it has its answer",
  expired: "nobody answered before its deadline",
  withdrawn: "its run no longer waits for it",
  unknown: "no run has it, or its run was forgotten",
};

/** Each message copies the list of those before it whenever the journal is read, so their number is limited. */
const MAX_MESSAGES = 1000;

const notOpen = (id: string, how: Closed["how"] | "unknown") =>
  Object.assign(new Error(`Question "${id}" is not open: ${WHY_NOT_OPEN[how]}. pending() lists the rest.`), {
    code: `question_${how}`,
  });

/** What a resume will read back. */
const asStored = <Value>(value: Value): Value => JSON.parse(toJson(value));

function checkBegun({ standing, runId }: RunLog): void {
  if (!standing.input) throw noSuchRun(runId);
}

/** Resolves to undefined if this run has never asked the question. */
async function answerIn(log: RunLog, id: string, answer: Answer): Promise<Question | undefined> {
  if (!log.standing.closed.has(id) && !log.standing.open.some((open) => open.id === id)) return undefined;
  let question: Question | undefined;
  await log.commit((now) => {
    question = log.standing.open.find((open) => open.id === id && !open.isSleep);
    if (!question) throw notOpen(id, log.standing.closed.get(id)?.how ?? "unknown");
    if (isOverdue(question, now)) throw notOpen(id, "expired");
    if (question.kind === kindOf(answer)) return { entries: [{ type: "answer", id, answer }] };
    throw new TypeError(`Question "${id}" about "${question.name}" waits for ${WANTS[question.kind]}.`);
  });
  // The log is kept for the next request, and shares the run's tags with its questions.
  return structuredClone(question);
}

export async function answer(runs: Runs, id: string, decision: Answer): Promise<Question> {
  const isId = is.rule("the id of a question from pending()", isQuestionId);
  checkOptions("answer()", { id, decision }, { id: is.required(isId), decision: is.required(isAnswer) });
  const stored = asStored(decision);
  async function findAndAnswer() {
    for (const listed of await runs.view().list(listing.question(locatorOf(id)), { limit: 100 })) {
      const question = await runs.turns.take(runIdOf(listed), (log) => answerIn(log, id, stored));
      if (question) return question;
    }
  }
  const question = (await findAndAnswer()) ?? (await runs.importer.importAll({ again: true }).then(findAndAnswer));
  if (!question) throw notOpen(id, "unknown");
  return question;
}

export async function signal(
  runs: Runs,
  runId: string,
  key: string,
  output: unknown,
  options: { id?: string | undefined } = {},
): Promise<boolean> {
  const rules = { runId: is.required(isRunId), key: is.required(is.text), output: isOutput, id: is.text };
  checkOptions("signal()", { runId, key, output, ...options }, rules);
  const { id } = options;
  const entry: Entry = { type: "signal", key, output: asStored(output), id };
  return runs.turns.take(runId, async (log) => {
    checkBegun(log);
    const isRepeat = () => id !== undefined && log.standing.signalIds.includes(id);
    const isStored = await log.commit((now) => {
      if (log.standing.status === "done" || !log.standing.status || isRepeat()) return undefined;
      // A signal that comes after its question's deadline must not answer it.
      return { entries: [...expiriesIn(log.standing, now), entry] };
    });
    return isStored || isRepeat();
  });
}

export async function send(runs: Runs, runId: string, text: string, options: { id?: string | undefined } = {}) {
  const rules = { runId: is.required(isRunId), text: is.required(is.text), id: is.text };
  checkOptions("send()", { runId, text, ...options }, rules);
  const { id = randomUUID() } = options;
  return runs.turns.take(runId, async (log) => {
    checkBegun(log);
    await log.commit(() => {
      const { status, queued, messages } = log.standing;
      if (!status || hasEnded(status) || messages.some((message) => message.id === id)) return undefined;
      if (!queued)
        throw new Error(`Run "${runId}" was not enqueued. Use send() on the handle that app.run() returned.`);
      if (messages.length < MAX_MESSAGES) return { entries: [{ type: "message", id, text }] };
      throw new Error(`Run "${runId}" has been sent its limit of ${MAX_MESSAGES} messages. Start another run.`);
    });
    return log.standing.messages.some((message) => message.id === id);
  });
}

export async function abort(
  runs: Runs,
  runId: string,
  reason = "The run was aborted.",
  options: { queue?: string | undefined } = {},
): Promise<boolean> {
  const rules = { runId: is.required(isRunId), reason: is.string, queue: is.text };
  checkOptions("abort()", { runId, reason, ...options }, rules);
  const log = await runs.read(runId);
  return log.commit((now) => {
    if (!log.standing.status || hasEnded(log.standing.status)) return undefined;
    if (options.queue !== undefined && options.queue !== log.head.queue) return undefined;
    const request: Entry = { type: "abort", reason };
    if (isHeld(log.head.custody.holder, now)) return { entries: [request] };
    // With the holder goes the lease of a process that has stalled, so that it cannot go on when it wakes.
    return { entries: [request, { type: "end", status: "failed" }], custody: { holder: undefined } };
  });
}
