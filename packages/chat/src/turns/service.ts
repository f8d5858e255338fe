import type { App } from "@thenajs/core";
import type { HeldRun, Question, Worker } from "@thenajs/durable";
import { type Caller, type ChatOptions, report } from "../options.js";
import { type Address, ThreadLog } from "../threads/thread-log.js";
import type { Feeds } from "./feeds.js";

/** How often a driver looks for a sent message, and a process looks at a turn that another is driving. */
export const POLL_MS = 200;

/** What all requests of one handler share. */
export interface Service {
  app: App<unknown, unknown>;
  options: ChatOptions;
  /** The handler's queue. */
  name: string;
  /** Starts the worker, if it has not started. */
  worker(): Worker;
  feeds: Feeds;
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

export const threadAt = ({ options, name }: Service, { owner, id }: Omit<Address, "name">) =>
  new ThreadLog(options.journal.store, { name, owner, id });

export function callerOf({ stored, input: { tags, budget } }: HeldRun): Caller {
  const { owner, data } = stored as StoredTurn;
  return { owner, data, tags, budget };
}

/** A `canApprove` that throws allows nothing, and leaves the question open for others. */
export async function mayAnswer({ options }: Service, caller: Caller, question: Question): Promise<boolean> {
  try {
    return (await options.canApprove?.(question, caller)) === true;
  } catch (error) {
    report(options, error);
    return false;
  }
}

/** Lets work go on after its request has been answered. The promise that this returns never rejects. */
export function inBackground({ options }: Service, work: Promise<unknown>): Promise<unknown> {
  const reported = work.catch((error) => report(options, error));
  options.waitUntil?.(reported);
  return reported;
}

export const hasErrorCode = (error: unknown, ...codes: string[]) => codes.includes(Object(error).code);

/** True if a run's journal is gone or damaged, and not just out of reach. */
export const isLost = (error: unknown) =>
  hasErrorCode(error, "run_unknown", "run_damaged") || Object(error).name === "DamagedLog";
