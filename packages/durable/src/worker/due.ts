import type { Listed } from "@thenajs/store";
import type { GuardedStore } from "../runs/guarded.js";
import { HELD, listedHead, listing, runIdOf, timeKey, WAITING } from "../runs/head.js";
import { isHeld } from "../runs/holder.js";

const HELD_PAGE = 500;

/**
 * The runs of a queue whose time has come, the longest due first. Runs that sleep on are not read.
 * `after` is the `sort` of the last run of the previous page.
 */
export async function dueRuns(store: GuardedStore, queue: string, limit: number, after = WAITING) {
  const before = WAITING + timeKey((await store.now()) + 1);
  const page = await store.list(listing.due(queue), { after, before, limit });
  return { runIds: page.map(runIdOf), next: page.length === limit ? page.at(-1)?.sort : undefined };
}

/** The runs of a queue whose holder has died, or has let its lease expire. */
export async function abandonedRuns(store: GuardedStore, queue: string): Promise<string[]> {
  const found: string[] = [];
  for (let after: string | undefined = HELD; after; ) {
    const page: Listed[] = await store.list(listing.due(queue), { after, before: WAITING, limit: HELD_PAGE });
    const now = await store.now();
    for (const listed of page) {
      const { holder } = listedHead(runIdOf(listed), listed.head).custody;
      if (holder && !isHeld(holder, now)) found.push(runIdOf(listed));
    }
    after = page[HELD_PAGE - 1]?.sort;
  }
  return found;
}
