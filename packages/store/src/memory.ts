import { checked } from "./checked.js";
import { Entries, fromEntry, rangeOf, toEntry } from "./entries.js";
import { applied, type Head, type Store } from "./store.js";

/** A store that lasts as long as the process, for tests and for runtimes with no disk. */
export function memory(): Store {
  const logs = new Map<string, { head: Head; lines: string[] }>();
  const entries = new Entries();

  return checked({
    async read(key, from) {
      const log = logs.get(key);
      return log && { ...copyOf(log.head), lines: log.lines.slice(from) };
    },

    async write(key, change) {
      const old = logs.get(key);
      if (old?.head.version !== change.expect) return old?.head.version === change.version;
      const head = applied(key, old?.head, change);
      const lines = old?.lines ?? [];
      lines.length = Math.min(lines.length, change.keep ?? Infinity);
      for (const line of change.append ?? []) lines.push(line);
      logs.set(key, { head, lines });

      const [before, after] = [entriesOf(old?.head), entriesOf(head)];
      for (const entry of before) if (!after.includes(entry)) entries.delete(entry);
      for (const entry of after) entries.add(entry);
      return true;
    },

    async remove(key, expect) {
      const head = logs.get(key)?.head;
      if (expect !== undefined && expect !== head?.version) return false;
      for (const entry of entriesOf(head)) entries.delete(entry);
      return logs.delete(key);
    },

    list: async (listing, page) =>
      entries.take(rangeOf(listing, page), page.limit).flatMap((entry) => {
        const [, sort = "", key = ""] = fromEntry(entry);
        const log = logs.get(key);
        return log ? { ...copyOf(log.head), sort } : [];
      }),

    now: async () => Date.now(),
    async close() {},
  });
}

const copyOf = (head: Head): Head => ({ ...head, listings: { ...head.listings } });

const entriesOf = (head: Head | undefined) =>
  head ? Object.entries({ "": head.key, ...head.listings }).map((place) => toEntry(...place, head.key)) : [];
