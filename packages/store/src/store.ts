/** Logs with a version. Each has a key, lines, a small head, and a place in any number of sorted listings. */
export interface Store {
  /** The head, and the lines from `from` on, as of one moment. `Infinity` reads the head alone. */
  read(key: string, from?: number): Promise<Log | undefined>;
  /**
   * Applies all of `change`, or nothing. Resolves to false unless the log has the version `change.expect`. After a
   * rejection, the write may have landed or may still land.
   */
  write(key: string, change: Change): Promise<boolean>;
  /** Erases a log that has this version, and resolves to whether it did. With no version it erases even a damaged log. */
  remove(key: string, expect?: string): Promise<boolean>;
  /** The heads in a listing, in the UTF-8 byte order of their sort keys. The listing "" holds every log, by key. */
  list(listing: string, page: Page): Promise<Listed[]>;
  /** The store's clock in epoch milliseconds, so that machines agree on what is due. */
  now(): Promise<number>;
  /** Closes the connections that the store opened. A later call opens them again. */
  close(): Promise<void>;
}

export interface Head {
  key: string;
  version: string;
  /** The number of lines. */
  length: number;
  head: string;
  /** The log's sort key in each listing that it is in. */
  listings: Record<string, string>;
}

export interface Log extends Head {
  lines: string[];
}

/** A log whose head cannot be read is listed with "" as its version and its head. */
export interface Listed extends Head {
  sort: string;
}

export interface Page {
  /** Only sort keys above this one, whichever way the page runs. */
  after?: string | undefined;
  /** Only sort keys below this one, whichever way the page runs. */
  before?: string | undefined;
  limit: number;
  /** Starts at the highest sort key. */
  reverse?: boolean | undefined;
}

/** What a change leaves out stays as it was. */
export interface Change {
  /** The version that the log must have. `undefined` creates the log. */
  expect: string | undefined;
  /** The new version, which must be random. Repeating the latest write succeeds, and changes nothing. */
  version: string;
  /** Erases all but the first `keep` lines, before `append`. */
  keep?: number | undefined;
  append?: string[] | undefined;
  /** A small summary, so that `list` reads no lines. */
  head?: string | undefined;
  /** Replaces all of the log's listings. */
  listings?: Record<string, string> | undefined;
  /** Allows a power cut to lose this write. */
  sync?: false | undefined;
}

/** The head that a log has once `change` is applied to it. */
export function applied(key: string, old: Head | undefined, change: Change): Head {
  return {
    key,
    version: change.version,
    length: Math.min(old?.length ?? 0, change.keep ?? Infinity) + (change.append?.length ?? 0),
    head: change.head ?? old?.head ?? "",
    listings: { ...(change.listings ?? old?.listings) },
  };
}
