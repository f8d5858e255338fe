// `runs()` and `pending()` read heads from listings, so a page costs the same however many runs there are.
import { checkOptions, is, isRunId, isTags } from "@thenajs/core";
import type { Listed, Page } from "@thenajs/store";
import type { Status } from "../journal/entries.js";
import { isOverdue, type Question, type StoredQuestion } from "../journal/questions.js";
import { expiriesIn } from "../journal/standing.js";
import { hasTags, type Tags } from "../journal/tags.js";
import { type GuardedStore, unlessStoreFailed } from "./guarded.js";
import { KEY_PREFIX, listedHead, listing, type RunHead, runIdOf } from "./head.js";
import { isHeld } from "./holder.js";
import type { Runs } from "./runs.js";

export interface JournalledRun {
  runId: string;
  /** An "unfinished" run is under way, or its process died. `input(runId)` says why one is "unreadable". */
  status: Status | "unreadable";
  /** The last write, in epoch milliseconds. */
  updatedAt?: number;
  tags?: Tags;
  queue?: string;
}

export interface PendingFilter {
  runId?: string | undefined;
  /** Keeps the questions of the runs that have each of these tags. */
  tags?: Tags | undefined;
  limit?: number | undefined;
}

export interface RunsFilter {
  status?: JournalledRun["status"] | undefined;
  /** Keeps the runs that have each of these tags. */
  tags?: Tags | undefined;
  /** Keeps the runs whose last write was before this time. */
  updatedBefore?: number | Date | undefined;
  limit?: number | undefined;
  /** The last `runId` of the previous page. */
  after?: string | undefined;
}

export const isTime = is.rule(
  "a Date, or epoch milliseconds",
  (time) => (typeof time === "number" || time instanceof Date) && Number(time) >= 0 && Number(time) <= 8.64e15,
);

const RUNS_RULES = {
  status: is.oneOf("queued", "unfinished", "paused", "stuck", "done", "failed", "unreadable"),
  tags: isTags,
  updatedBefore: isTime,
  limit: is.count,
  after: isRunId,
};

const MAX_PAGE = 500;
/** Sorts after every run's id. */
const LAST = "~";

/**
 * Yields, in order, every run that is in all of the listings, and some that are not. The listings must sort alike.
 * Each page comes from the next listing and starts where the last one ended, so the shortest listing sets the cost.
 */
export async function* walk(store: GuardedStore, names: string[], limit: number, range: Omit<Page, "limit">) {
  let { after } = range;
  for (let turn = 0, size = Math.min(limit, MAX_PAGE); size > 0; turn++, size = Math.min(size * 2, MAX_PAGE)) {
    const page: Listed[] = await store.list(names[turn % names.length] as string, {
      ...range,
      ...(after !== undefined && { after }),
      limit: size,
    });
    for (const listed of page) yield { runId: runIdOf(listed), head: listedHead(runIdOf(listed), listed.head) };
    if (page.length < size) return;
    after = page.at(-1)?.sort;
  }
}

export async function listRuns(runs: Runs, filter: RunsFilter = {}): Promise<JournalledRun[]> {
  checkOptions("runs()", filter, RUNS_RULES);
  await runs.importer.importAll();
  return findRuns(runs.view(), filter);
}

export async function findRuns(store: GuardedStore, filter: RunsFilter): Promise<JournalledRun[]> {
  const { status, tags, updatedBefore, limit = Infinity, after = "" } = filter;
  // A run that has become unreadable is still in the listing of the status that it had.
  const names = [
    ...(status && status !== "unreadable" ? [listing.status(status)] : []),
    ...listing.tagged("runs", tags),
  ];
  const heads = names.length
    ? walk(store, names, limit, { after })
    : walk(store, [""], limit, { after: KEY_PREFIX + after, before: KEY_PREFIX + LAST });
  const found: JournalledRun[] = [];
  for await (const { runId, head } of heads) {
    const { updatedAt, queue } = head;
    if (!head.status || head.status !== (status ?? head.status) || !hasTags(head.tags, tags)) continue;
    if (updatedBefore !== undefined && !((updatedAt ?? Infinity) < Number(updatedBefore))) continue;
    const details = { ...(updatedAt && { updatedAt }), ...(head.tags && { tags: head.tags }), ...(queue && { queue }) };
    if (found.push({ runId, status: head.status, ...details }) >= limit) break;
  }
  return found;
}

export const shownQuestions = (open: StoredQuestion[], now: number): Question[] =>
  open.filter((question) => !question.isSleep && !isOverdue(question, now));

export async function listPending(runs: Runs, given: string | PendingFilter = {}): Promise<Question[]> {
  const filter = is.object.test(given) ? (given as PendingFilter) : { runId: given as string };
  checkOptions("pending()", filter, { runId: isRunId, tags: isTags, limit: is.count });
  const { runId, tags, limit = Infinity } = filter;
  const store = runs.view({ runId });
  if (runId === undefined) await runs.importer.importAll();
  const names = listing.tagged("pending", tags);
  const heads =
    runId === undefined
      ? walk(store, names.length ? names : [listing.pending], limit, {})
      : [{ runId, head: await runs.head(runId) }];

  // Runs are listed by their oldest question, so no later run has an older one than the first `limit` of those.
  // A run comes again if that question is answered, or expires, during the walk.
  const found = new Map<string, Question[]>();
  const inOrder = new Set<string>();
  const now = await store.now();
  // Once one run has filled the page up to some time, no journal is read for questions that came later.
  let fullAt = Infinity;
  const noteFull = (shown: Question[]) => {
    fullAt = Math.min(fullAt, shown[limit - 1]?.askedAt ?? Infinity);
  };
  for await (const run of heads) {
    if (!hasTags(run.head.tags, tags)) continue;
    let open = run.head.questions ?? [];
    noteFull(shownQuestions(open, now));
    if (run.head.hasMoreQuestions && (open.at(-1)?.askedAt ?? 0) < fullAt)
      open = (await allQuestions(runs, run.runId, tags)) ?? open;
    const questions = shownQuestions(open, now);
    noteFull(questions);
    if (runId === undefined && hasExpired(open, run.head, now)) await storeExpiries(runs, run.runId);
    found.set(run.runId, questions);
    if (questions[0] && questions[0].id === run.head.questions?.[0]?.id) inOrder.add(run.runId);
    if (inOrder.size >= limit) break;
  }
  return [...found.values()]
    .flat()
    .sort((a, b) => a.askedAt - b.askedAt)
    .slice(0, limit);
}

/** Undefined for a damaged journal, which must not hide the rest of the listing. */
async function allQuestions(runs: Runs, runId: string, tags?: Tags): Promise<StoredQuestion[] | undefined> {
  const log = await runs.read(runId).catch(unlessStoreFailed(runId));
  // Since it was listed, the run may have got other tags, or been forgotten and made again.
  return log && (hasTags(log.head.tags, tags) ? log.standing.open : []);
}

const hasExpired = (open: StoredQuestion[], { custody }: RunHead, now: number) =>
  !isHeld(custody.holder, now) && open.some((question) => !question.isSleep && isOverdue(question, now));

/** Takes expired questions out of the listing. A run that nobody resumes would otherwise slow every later page. */
async function storeExpiries(runs: Runs, runId: string): Promise<void> {
  try {
    const log = await runs.read(runId);
    await log.commit((now) => {
      const entries = expiriesIn(log.standing, now);
      return entries.length ? { entries } : undefined;
    });
  } catch {
    // The page is right without this write, as for a reader that may not write.
  }
}
