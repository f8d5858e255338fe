// A run's head and listings are worked out afresh for each write, so they never disagree with its lines.
import type { Listed } from "@thenajs/store";
import type { Status } from "../journal/entries.js";
import { checkVersion, JOURNAL_VERSION } from "../journal/format.js";
import type { StoredQuestion } from "../journal/questions.js";
import type { Standing } from "../journal/standing.js";
import type { Tags } from "../journal/tags.js";
import { digest, reviveError, type SavedError } from "../journal/values.js";
import type { Holder } from "./holder.js";

/** What a head holds that its lines do not. */
export interface Custody {
  holder?: Holder | undefined;
  /** How often the lease has been taken. */
  takes?: number | undefined;
  /** How many holders in a row have died before any call finished. */
  deaths?: number | undefined;
  /** How often in a row the run was stuck, or its store failed. */
  setbacks?: number | undefined;
  /** The end of the back-off after a setback, in epoch milliseconds. */
  notBefore?: number | undefined;
}

export interface RunHead {
  version: number;
  /** When the last line was written. */
  updatedAt?: number | undefined;
  status?: Status | "unreadable" | undefined;
  error?: SavedError | undefined;
  tags?: Tags | undefined;
  queue?: string | undefined;
  /** When a worker is to take the run, if nobody holds it. */
  dueAt?: number | undefined;
  /** The oldest open questions, less the sleeps. */
  questions?: StoredQuestion[] | undefined;
  /** True if only the lines have all the open questions. */
  hasMoreQuestions?: true | undefined;
  custody: Custody;
}

export const NO_HEAD: RunHead = { version: JOURNAL_VERSION, custody: {} };

export const KEY_PREFIX = "run:";
export const keyOf = (runId: string) => KEY_PREFIX + runId;
export const runIdOf = ({ key }: Listed) => key.slice(KEY_PREFIX.length);

/** A sort key that orders by time. */
export const timeKey = (ms: number) => String(Math.ceil(ms)).padStart(16, "0");

/** The listing of a queue has three ranges. A held run's place does not move, so a heartbeat changes no listing. */
export const HELD = "held ";
export const READY = "ready ";
export const WAITING = "waiting ";

/** True if the run was due when it was written. It then stays due, even if the clock is set back. */
export const isReady = ({ dueAt = Infinity, updatedAt = 0 }: RunHead) => dueAt <= updatedAt;

export const listing = {
  due: (queue: string) => `due:${queue}`,
  status: (status: string) => `runs:${status}`,
  question: (locator: string) => `question:${locator}`,
  pending: "pending",
  /** One listing for each tag. */
  tagged: (of: "runs" | "pending", tags?: Tags) => (tags ? hashesOf(tags).map((hash) => `${of}:tag:${hash}`) : []),
};

const tagHashes = new WeakMap<Tags, string[]>();

function hashesOf(tags: Tags): string[] {
  const hashes = tagHashes.get(tags) ?? Object.entries(tags).map(digest);
  // A caller may change its own object, and pass it again.
  if (Object.isFrozen(tags)) tagHashes.set(tags, hashes);
  return hashes;
}

/** Each write stores the whole head again. With all the questions in it, to answer n of them would write n² / 2. */
const MAX_QUESTIONS_IN_HEAD = 10;

export function headOf(run: Standing, custody: Custody, updatedAt: number | undefined): RunHead {
  const questions = run.open.filter(({ isSleep }) => !isSleep);
  return {
    version: JOURNAL_VERSION,
    updatedAt,
    // A run that a worker has taken is under way. Saying so at once saves a second move between listings.
    status: run.status === "queued" && custody.holder ? "unfinished" : run.status,
    error: run.error,
    tags: run.input?.tags,
    queue: run.queued?.queue,
    dueAt: run.queued && dueAtOf(run, custody, updatedAt ?? 0),
    questions: questions.length ? questions.slice(0, MAX_QUESTIONS_IN_HEAD) : undefined,
    hasMoreQuestions: questions.length > MAX_QUESTIONS_IN_HEAD || undefined,
    custody,
  };
}

function dueAtOf({ status, queued, open, canGoOn }: Standing, { notBefore = 0 }: Custody, updatedAt: number) {
  const deadline = open.reduce((first, { expiresAt = Infinity }) => Math.min(first, expiresAt), Infinity);
  const dueAt = {
    queued: queued?.at ?? updatedAt,
    unfinished: updatedAt,
    stuck: updatedAt,
    paused: canGoOn ? updatedAt : deadline,
    done: queued?.untilForgotten ? updatedAt : Infinity,
    failed: queued?.untilForgotten ? updatedAt : Infinity,
  }[status ?? "done"];
  return dueAt === Infinity ? undefined : Math.max(dueAt, notBefore);
}

export function listingsOf(runId: string, head: RunHead, locators: string[] = []): Record<string, string> {
  const { status, tags, queue, dueAt, questions = [], custody } = head;
  const listings: Record<string, string> = {};
  const add = (names: string[], sort: string) => {
    for (const name of names) listings[name] = sort;
  };
  if (status) add([listing.status(status), ...listing.tagged("runs", tags), ...locators.map(listing.question)], runId);

  const [oldest] = questions;
  if (oldest) add([listing.pending, ...listing.tagged("pending", tags)], `${timeKey(oldest.askedAt)} ${runId}`);

  const range = isReady(head) ? READY : WAITING;
  if (queue && custody.holder) add([listing.due(queue)], HELD + runId);
  else if (queue && dueAt !== undefined) add([listing.due(queue)], `${range}${timeKey(dueAt)} ${runId}`);
  return listings;
}

export const damaged = (runId: string, where: string) =>
  Object.assign(
    new Error(
      `The journal of run "${runId}" is damaged ${where}, and was left as it is. Restore it from a backup, or forget() the run to start it afresh.`,
    ),
    { code: "run_damaged" },
  );

export function parseHead(runId: string, text: string): RunHead {
  let head: RunHead | undefined;
  try {
    head = JSON.parse(text);
  } catch {}
  checkVersion(`The journal of run "${runId}"`, head?.version, JOURNAL_VERSION);
  if (!head?.custody) throw damaged(runId, "in its head");
  // The importer has left an old journal where it is, and has stored why.
  if (head.status === "unreadable" && head.error) throw reviveError(head.error);
  return head;
}

/** One run that cannot be read must not hide the rest of a listing. */
export function listedHead(runId: string, text: string): RunHead {
  try {
    return parseHead(runId, text);
  } catch {
    return { ...NO_HEAD, status: "unreadable" };
  }
}
