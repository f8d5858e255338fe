import type { DurablePlugin } from "@thenajs/durable";

/** The private side of `durable()` that this package uses. Its `runs/chat-access.ts` describes each member. */
export interface Access {
  version: number;
  store: Omit<DurablePlugin["store"], "close">;
  importThreadsOf(ownerHash: string): Promise<void>;
  importThread(key: string, ownerHash: string): Promise<boolean>;
  isInApp: boolean;
  isClosing: boolean;
  keep(work: Promise<unknown>): void;
  hasJournal(runId: string): Promise<boolean>;
  isStoreFailure(error: unknown, runId: string): boolean;
  tryLock<Result>(runId: string, use: () => Promise<Result>, onLost: () => void): Promise<Result | undefined>;
  wasBorrowed(runId: string): boolean;
}

export const notTheAppsJournal = () =>
  new Error(
    'chatHandler(): the app does not use this "journal". Call durable() once, and pass its result to both app.use() and chatHandler().',
  );

export function accessOf(journal: DurablePlugin): Access {
  const access: Access | undefined = Reflect.get(journal, Symbol.for("thena.durable.chatAccess"));
  if (access?.version === 2) return access;
  throw new TypeError(
    'chatHandler(): "journal" must be what durable() returned, from the same release as @thenajs/chat.',
  );
}
