import { checkOptions, is } from "@thenajs/core";
import { isPlainObject } from "@thenajs/core/plugin";
import { type ChatMessage, messagesOf, type Status } from "./ai-sdk/messages.js";
import { isId } from "./http/body.js";
import { adoptThreadsOf, readThread, removeOldThread, removeOldThreadsOf } from "./legacy/threads.js";
import { listingOf, parseHead, type ThreadHead, timeKey } from "./threads/thread-log.js";
import { removeDamagedThread, removeThread } from "./turns/removing.js";
import { type Service, threadAt } from "./turns/service.js";

export interface ThreadSummary {
  id: string;
  owner: string;
  title: string;
  /** The start of its last message. */
  preview: string;
  status: Status;
  /** When its last turn began, in epoch milliseconds. */
  updatedAt: number;
  /** What `update` has stored. The browser does not get it. */
  metadata?: Record<string, unknown> | undefined;
}

export interface ThreadsFilter {
  owner?: string | undefined;
  updatedBefore?: number | Date | undefined;
  /** The `next` of the previous page. */
  after?: string | undefined;
  /** 20 by default. */
  limit?: number | undefined;
}

/** The threads of one handler, for server code. Nothing here asks `authorize`. */
export interface Threads {
  /** The newest first. */
  list(filter?: ThreadsFilter): Promise<{ threads: ThreadSummary[]; next: string | undefined }>;
  get(owner: string, id: string): Promise<(ThreadSummary & { messages: ChatMessage[] }) | undefined>;
  /** Replaces the fields that are given. Resolves to false if there is no such thread. */
  update(
    owner: string,
    id: string,
    changes: { title?: string | undefined; metadata?: Record<string, unknown> | undefined },
  ): Promise<boolean>;
  /** Stops the thread, and removes it with its runs, questions and files. */
  remove(owner: string, id: string): Promise<void>;
  /** Removes every thread of one owner. */
  erase(owner: string): Promise<void>;
}

const isOwner = is.required(is.text);
const isTime = is.rule("a Date, or epoch milliseconds", (time) =>
  is.amount.test(time instanceof Date ? Number(time) : time),
);
export const isTitle = is.rule(
  "a title of 1 to 200 characters",
  (title) => is.text.test(title) && String(title).length <= 200,
);
/** It is kept in the thread's head, which each write stores again. */
const isMetadata = is.rule(
  "an object of up to 4,000 characters of JSON",
  (value) => isPlainObject(value) && JSON.stringify(value).length <= 4000,
);

/** Removals that are under way together share their syncs and round trips. */
const ERASED_AT_ONCE = 20;

const summaryOf = ({ id, owner, title, preview, status, updatedAt, metadata }: ThreadHead): ThreadSummary => ({
  id,
  owner,
  title,
  preview,
  status,
  updatedAt,
  metadata,
});

export function threadsOf(service: Service): Threads {
  const { store } = service.options.journal;

  function threadFor(method: string, owner: string, id: string) {
    checkOptions(`threads.${method}()`, { owner, id }, { owner: isOwner, id: is.required(isId) });
    return threadAt(service, { owner, id });
  }

  /** One damaged thread must not hide the rest. */
  function headIn({ key, head }: { key: string; head: string }): ThreadHead | undefined {
    try {
      return parseHead(key, head);
    } catch {
      return undefined;
    }
  }

  return {
    async list(filter = {}) {
      checkOptions("threads.list()", filter, {
        owner: is.text,
        updatedBefore: isTime,
        after: is.string,
        limit: is.positiveCount,
      });
      const { owner, updatedBefore, after, limit = 20 } = filter;
      if (owner !== undefined && after === undefined) await adoptThreadsOf(service, owner);
      const [before] = [after, updatedBefore === undefined ? undefined : timeKey(Number(updatedBefore))].sort();
      const page = await store.list(listingOf(service.name, owner), { before, limit: limit + 1, reverse: true });
      const heads = page.slice(0, limit).flatMap((listed) => headIn(listed) ?? []);
      const threads = heads.filter(({ isRemoved }) => !isRemoved).map(summaryOf);
      return { threads, next: page.length > limit ? page[limit - 1]?.sort : undefined };
    },

    async get(owner, id) {
      const thread = await readThread(service, threadFor("get", owner, id));
      const { head, turns } = thread;
      if (!head || !turns.length) return undefined;
      // The caller may change what it gets, and later requests share these turns.
      return { ...summaryOf(head), messages: structuredClone(messagesOf(service, thread, turns)) };
    },

    async update(owner, id, changes) {
      checkOptions("threads.update()", changes, { title: isTitle, metadata: isMetadata });
      const { title, metadata } = changes;
      const thread = await readThread(service, threadFor("update", owner, id));
      const head = {
        ...(title !== undefined && { title: title.trim(), isNamed: true as const }),
        ...(metadata && { metadata }),
      };
      await thread.commit(() => (thread.turns.length ? { head } : undefined));
      return thread.turns.length > 0;
    },

    async remove(owner, id) {
      const thread = threadFor("remove", owner, id);
      await removeOldThread(service, thread);
      await removeThread(service, thread);
    },

    async erase(owner) {
      checkOptions("threads.erase()", { owner }, { owner: isOwner });
      await removeOldThreadsOf(service, owner);
      for (let isFull = true; isFull; ) {
        const page = await store.list(listingOf(service.name, owner), { limit: ERASED_AT_ONCE });
        const removals = page.map(async (listed) => {
          const id = headIn(listed)?.id;
          if (id === undefined) await removeDamagedThread(service, owner, listed.key);
          else await removeThread(service, threadAt(service, { owner, id }));
        });
        // No removal may still be under way when another's failure reaches the caller.
        await Promise.allSettled(removals);
        await Promise.all(removals);
        isFull = page.length === ERASED_AT_ONCE;
      }
    },
  };
}
