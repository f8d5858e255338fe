// The logs are the truth about listings, and the index only says where to look. A writer adds its new entries to the index
// before it commits, and drops the old ones after. So a crash leaves too many entries and never too few, and `list` checks
// each against its log.
import { setImmediate } from "node:timers/promises";
import { listedAsDamaged } from "../damaged.js";
import { fromEntry, rangeOf, toEntry } from "../entries.js";
import type { Head, Listed, Page } from "../store.js";
import type { IndexFile } from "./index-file.js";
import { rest } from "./index-view.js";
import { type Location, LogFile } from "./log-file.js";

/**
 * `origin` is the file and the position of the write that put the log there. It makes each entry unique, so that a slow
 * process cannot drop an entry that has since been added again.
 */
type Place = [listing: string, sort: string, origin: string];

export interface State extends Omit<Head, "listings"> {
  places: Place[];
}
export type File = LogFile<State>;

export function headOf({ key, version, length, head, places }: State): Head {
  const listings = Object.fromEntries(places.slice(1).map(([listing, sort]) => [listing, sort]));
  return { key, version, length, head, listings };
}

/** The state for a write to `file`. The first place is the one in the listing "". */
export function stateOf({ key, version, length, head, listings }: Head, file: File): State {
  const places = [["", key] as const, ...Object.entries(listings)].map(
    ([listing, sort]): Place =>
      file.state?.places.find((place) => place[0] === listing && place[1] === sort) ?? [
        listing,
        sort,
        `${file.id}@${file.size}`,
      ],
  );
  return { key, version, length, head, places };
}

/** The entries of `state`, less those that `except` shares with it. */
export const entriesOf = (state: State | undefined, except?: State) =>
  state?.places
    .filter((place) => !except?.places.includes(place))
    .map(([listing, sort, origin]) => toEntry(listing, sort, state.key, origin)) ?? [];

/** The file's size would not tell: a write that crosses a page is seen half-done, and must keep its entries. */
function mayStillLand(origin: string, file: File | undefined): boolean {
  const [id, position] = origin.split("@");
  // Until a write has landed, each rival has its own id for the file.
  return file !== undefined && (file.end === 0 || (file.id === id && file.end <= Number(position)));
}

const MAX_BATCH = 1000;
const MAX_LOOKS = 3;

export async function list(index: IndexFile, locate: (key: string) => Location, listing: string, page: Page) {
  for (let looks = 1; ; looks++) {
    const found = new Map<string, Listed>();
    const dead: string[] = [];
    let syncNames: (() => Promise<void>) | undefined;
    for (let range = rangeOf(listing, page); found.size < page.limit; ) {
      const wanted = Math.min(page.limit - found.size, MAX_BATCH);
      const entries = await index.take(range, wanted);
      for (const entry of entries) {
        const [, sort = "", key = "", origin = ""] = fromEntry(entry);
        const location = locate(key);
        await LogFile.use(location, async (file: File | undefined) => {
          if (file?.damage) found.set(key, found.get(key) ?? listedAsDamaged(key, sort));
          else if (file?.state && entriesOf(file.state).includes(entry)) {
            found.delete(key);
            found.set(key, { sort, ...headOf(file.state) });
          } else if (!mayStillLand(origin, file)) {
            // The entry's write can no longer land. A power cut must not bring back a state that needs the entry.
            await file?.sync();
            syncNames = location.syncName;
            dead.push(entry);
          }
        });
        range = rest(range, entry);
      }
      if (entries.length < wanted) break;
      // The reads are synchronous, so a long page would hold up the rest of the process.
      if (wanted === MAX_BATCH) await setImmediate();
    }
    await syncNames?.();
    await index.drop(dead).catch(() => {});
    // A dead entry may belong to a log that has just moved within the listing, so look again.
    if (dead.length === 0 || looks === MAX_LOOKS) return [...found.values()];
  }
}
