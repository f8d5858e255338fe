/**
 * What takes the place of a journal, a thread or an answer once it is imported. An old process refuses its version. If
 * that process found nothing, it would start the run afresh and repeat every tool.
 */
export const STUB = '{"version":3,"movedTo":"store-v1"}\n';

/** Old data that cannot be imported until somebody repairs it. It is left where it is. */
export class Unreadable extends Error {}

export type DocumentKind = "questions" | "answers" | "queues";

/** The layout of 69bfd14 and 6b0c833, on files or in Redis. It keeps to the rules by which their processes share it. */
export interface OldStore {
  /** Names a run's journal in an error. */
  locate(runId: string): string;
  /** The runs that may have more than a stub. */
  runIds(): Promise<string[]>;
  /** The cheap check that precedes every use of a run. */
  peek(runId: string): Promise<{ bytes: number | undefined; isLocked: boolean }>;
  /** Empty if there is no journal. */
  readJournal(runId: string): Promise<string>;

  holder(runId: string): Promise<{ token: string; silentMs: number } | undefined>;
  /** Takes the lock if it is free, or still has the token `stale`. */
  take(runId: string, token: string, stale?: string): Promise<OldLock | undefined>;

  documentIds(kind: DocumentKind): Promise<string[]>;
  readDocument(kind: DocumentKind, id: string): Promise<string | undefined>;
  removeDocuments(documents: [kind: DocumentKind, id: string][]): Promise<void>;
  /** Stores the stub as a question's answer, unless it has one. */
  blockAnswer(id: string): Promise<void>;

  /** Calls `visit` with pages of the hashes of the owners of threads. `visit` says whether it has imported all theirs. */
  visitOwners(visit: (owners: string[]) => Promise<boolean>): Promise<boolean>;
  readIndex(owner: string): Promise<string[]>;
  removeFromIndex(owner: string, entry: string): Promise<void>;
  readThread(key: string): Promise<{ revision: number; text: string } | undefined>;
  /** Resolves to false unless the thread still has this revision. */
  writeThread(key: string, revision: number, text: string): Promise<boolean>;
  /** Erases the earlier revisions and the drafts of a thread that has become a stub. */
  pruneThread(key: string): Promise<void>;
  readLiveLog(runId: string): Promise<string>;
  removeLiveLog(runId: string): Promise<void>;
}

/** Once the lock is lost, a call changes nothing and resolves to false. */
export interface OldLock {
  replaceJournal(text: string): Promise<boolean>;
  removeJournal(): Promise<boolean>;
  renew(): Promise<boolean>;
  release(): Promise<void>;
}
