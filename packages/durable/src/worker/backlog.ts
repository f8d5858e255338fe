import type { GuardedStore } from "../runs/guarded.js";
import { HELD, listing, READY, runIdOf, timeKey, WAITING } from "../runs/head.js";
import { isHeld } from "../runs/holder.js";
import { walk } from "../runs/listings.js";
import type { Runs } from "../runs/runs.js";

/** How many due runs are listed at once. */
const PAGE = 100;
/** The same among rivals, who each need a part of the page to themselves. */
const SHARED_PAGE = 500;
/** How long after a lost claim a worker still reckons with rivals. */
const RIVALS_MS = 10_000;
/** The longest wait between two looks for runs whose holder has died. */
const TAKEOVER_MS = 5000;
/** How long a run that could not be opened is left alone. */
const SET_ASIDE_MS = 30_000;
/** Sorts after every time. */
const LAST = "~";

/**
 * The runs that one worker is to try, in order: those whose holder has died, and then the longest due.
 *
 * All workers list the same runs, so in that order they would all claim the same one, and all but one would lose.
 * A worker that has lost a claim therefore lists afresh, and starts at a random place in the page.
 */
export class Backlog {
  /** True if `list()` may find more. */
  hasMore = false;
  #abandoned = new Set<string>();
  #due = new Set<string>();
  /** The place of the last run of the previous page. */
  #after = "";
  /** When to try each again. */
  readonly #setAside = new Map<string, number>();
  #listedAt = -Infinity;
  #lookedForAbandonedAt = -Infinity;
  #lostAt = -Infinity;

  constructor(
    private readonly runs: Runs,
    private readonly queue: string,
  ) {}

  get isEmpty(): boolean {
    return !this.#abandoned.size && !this.#due.size;
  }

  /** Removes and returns the next run that is not `busy`. */
  next(busy: { has(runId: string): boolean }): string | undefined {
    for (const runIds of [this.#abandoned, this.#due]) {
      for (const runId of runIds) if (!busy.has(runId) && runIds.delete(runId)) return runId;
    }
  }

  /** Adds a run that this process has made due. */
  add(runId: string): void {
    if (this.#due.size < PAGE) this.#due.add(runId);
    else this.hasMore = true;
  }

  /** Keeps a damaged run from being tried, and reported, at every look. */
  setAside(runId: string): void {
    this.#setAside.set(runId, performance.now() + SET_ASIDE_MS);
  }

  /** Another worker was first. `claimedAt` tells whether the run came from the present page. */
  lost(claimedAt: number): void {
    this.#lostAt = performance.now();
    if (claimedAt >= this.#listedAt && this.#due.size) this.rewind();
  }

  /** Drops the page, as others may have taken its runs. The next one starts with the run that is longest due. */
  rewind({ withAbandoned = false } = {}): void {
    this.#due.clear();
    this.#after = "";
    this.hasMore = true;
    if (withAbandoned) this.#lookedForAbandonedAt = -Infinity;
  }

  /** Reads the next page. Runs that sleep on are not read. */
  async list(): Promise<void> {
    const store = this.runs.view();
    const began = performance.now();
    const after = this.#after;
    this.hasMore = false;
    for (const [runId, until] of this.#setAside) if (until <= began) this.#setAside.delete(runId);
    const isWanted = (runId: string) => !this.#setAside.has(runId);

    if (began - this.#lookedForAbandonedAt >= Math.min(this.runs.lockMs / 2, TAKEOVER_MS)) {
      this.#lookedForAbandonedAt = began;
      this.#abandoned = new Set((await abandonedRuns(store, this.queue)).filter(isWanted));
    }
    const hasRivals = began - this.#lostAt < RIVALS_MS;
    const limit = hasRivals ? SHARED_PAGE : PAGE;
    const page = await dueRuns(store, this.queue, after, limit);
    const first = hasRivals ? Math.floor(Math.random() * page.length) : 0;
    for (const { runId } of [...page.slice(first), ...page.slice(0, first)]) if (isWanted(runId)) this.#due.add(runId);
    this.#listedAt = performance.now();
    this.#after = page[limit - 1]?.place ?? "";
    this.hasMore ||= page.length === limit;
  }
}

/** One page of the two ranges of a queue in which runs are due, merged by time. */
async function dueRuns(store: GuardedStore, queue: string, after: string, limit: number) {
  async function range(prefix: string, before: string) {
    const page = await store.list(listing.due(queue), { after: prefix + after, before: prefix + before, limit });
    return page.map((listed) => ({ runId: runIdOf(listed), place: listed.sort.slice(prefix.length) }));
  }
  const now = await store.now();
  const both = await Promise.all([range(READY, LAST), range(WAITING, timeKey(now + 1))]);
  return both
    .flat()
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .slice(0, limit);
}

/** The runs of a queue whose holder has died, or has let its lease expire. */
async function abandonedRuns(store: GuardedStore, queue: string): Promise<string[]> {
  const found: string[] = [];
  for await (const { runId, head } of walk(store, [listing.due(queue)], Infinity, { after: HELD, before: READY })) {
    const { holder } = head.custody;
    if (holder && !isHeld(holder, await store.now())) found.push(runId);
  }
  return found;
}
