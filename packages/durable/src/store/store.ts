/** Where journals are kept. A store moves text, and knows nothing of what is in it. */
export interface Store {
  /** Names a run's journal in an error. */
  locate(runId: string): string;
  runIds(): Promise<string[]>;
  /** The journal's text: empty if there is none. */
  read(runId: string): Promise<string>;
  /** Who holds the run's lock, and how long ago they last renewed it. */
  holder(runId: string): Promise<{ token: string; silentMs: number } | undefined>;
  /** Takes the lock if it is free or still held by `stale`. Of several who try at once, one gets it. */
  take(runId: string, token: string, stale?: string): Promise<Lease | undefined>;
  questions: Shelf;
  answers: Shelf;
  close(): Promise<void>;
}

/** The right to write one journal. Once the lock is lost, a write changes nothing and resolves to false. */
export interface Lease {
  /** Puts `text` in the journal's place, whole or not at all. A holder's first write is this one. */
  replace(text: string): Promise<boolean>;
  append(text: string): Promise<boolean>;
  remove(): Promise<boolean>;
  renew(): Promise<boolean>;
  release(): Promise<void>;
}

/** Small documents that anyone may write without a lock. */
export interface Shelf {
  /** Resolves to false, and changes nothing, if the id is taken. */
  add(id: string, text: string): Promise<boolean>;
  get(id: string): Promise<string | undefined>;
  ids(): Promise<string[]>;
  delete(id: string): Promise<void>;
}
