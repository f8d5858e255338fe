import type { Answer, HeldRun, Question, Worker } from "@thenajs/durable";
import { type Caller, type ChatOptions, report } from "../options.js";
import type { Turn } from "../threads/thread.js";
import { type Address, type recentThreads, ThreadLog } from "../threads/thread-log.js";
import type { Feeds } from "./feeds.js";

/** How often a driver looks for a sent message, and a process looks at a turn that another is driving. */
export const POLL_MS = 200;

/** What all requests of one handler share. */
export interface Service {
  options: ChatOptions;
  /** The handler's queue. */
  name: string;
  /** Starts the worker, if it has not started. */
  worker(): Worker;
  feeds: Feeds;
  recent: ReturnType<typeof recentThreads>;
  /** The request that began each turn which this process is starting, by the turn's id. */
  requests: Map<string, Request>;
  /** The answers that a request is still storing, by the turn's id. A resume in this process waits for them. */
  answering: Map<string, Promise<unknown>>;
}

/** A thread, and the request that has come for it. */
export interface ThreadRequest extends Service {
  caller: Caller;
  request: Request;
  thread: ThreadLog;
}

/** The `data` of a turn's queued run. */
export interface StoredTurn {
  owner: string;
  threadId: string;
  /** What `authorize` returned as `data`. */
  data?: unknown;
}

export const threadAt = ({ options, name, recent }: Service, { owner, id }: Omit<Address, "name">) =>
  new ThreadLog(options.journal.store, { name, owner, id }, recent);

export function callerOf({ stored, input: { tags, budget } }: HeldRun): Caller {
  const { owner, data } = stored as StoredTurn;
  return { owner, data, tags, budget };
}

/** The runs of this handler's turns that have these tags. */
export const runsWith = async ({ options, name }: Service, tags: { owner: string; thread?: string }) =>
  (await options.journal.runs({ tags })).filter(({ queue }) => queue === name);

/** The questions that `canApprove` allows. One that throws allows nothing, and leaves the question open for others. */
export async function answerableBy({ options }: Service, caller: Caller, questions: readonly Question[]) {
  const ask = async (question: Question) => options.canApprove?.(question, caller);
  const verdicts = await Promise.all(questions.map((one) => ask(one).catch((error) => report(options, error))));
  return questions.filter((_, index) => verdicts[index] === true);
}

/** Resolves to false if it is too late. */
export const answerIfOpen = ({ options }: Service, id: string, answer: Answer) =>
  options.journal.answer(id, answer).then(
    () => true,
    (error) => (String(error?.code).startsWith("question_") ? false : Promise.reject(error)),
  );

/** False once any question of a paused turn has been answered, withdrawn or has expired. */
export async function allAreOpen({ options }: Service, { id, questions = [] }: Pick<Turn, "id" | "questions">) {
  const open = await options.journal.pending(id);
  return questions.every((question) => open.some((other) => other.id === question.id));
}

/** Lets work go on after its request has been answered. The promise that this returns never rejects. */
export function inBackground({ options }: Service, work: Promise<unknown>): Promise<unknown> {
  const reported = work.catch((error) => report(options, error));
  options.waitUntil?.(reported);
  return reported;
}

/** True if a run's journal is gone or damaged, and not just out of reach. */
export const isLost = (error: unknown) =>
  ["run_unknown", "run_damaged"].includes(Object(error).code) || Object(error).name === "DamagedLog";

export const unlessLost = (error: unknown) => (isLost(error) ? undefined : Promise.reject(error));
