import type { Store } from "./thread-log.js";

const PAGE = 100;

/** Yields the logs of a listing, or of a range of it. The caller may remove them as they come. */
export async function* logsIn(store: Store, listing: string, range: { after?: string; before?: string } = {}) {
  let { after } = range;
  do {
    const page = await store.list(listing, { ...range, after, limit: PAGE });
    yield* page;
    after = page[PAGE - 1]?.sort;
  } while (after !== undefined);
}
