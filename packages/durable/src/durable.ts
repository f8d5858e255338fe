import {
  checkOptions,
  is,
  isRunId,
  type PlainToolMiddleware,
  type RunContext,
  RunInterrupt,
  type ThenaPlugin,
  type ToolInvocation,
  type ToolOutput,
} from "@thenajs/core";
import { entriesOf, inputOf, type RunInput, type Status, statusOf } from "./journal/entries.js";
import { parseJournal } from "./journal/format.js";
import { INNER_PLUGINS } from "./placement.js";
import { type Decision, type Question, Questions } from "./questions.js";
import type { ApprovalRequest } from "./resume/approvals.js";
import { Session } from "./resume/session.js";
import { fileStore, isPath, toPath } from "./store/files.js";
import { isLockMs, lock, lostLock } from "./store/lock.js";
import { isRedis, type RedisClient, redisStore } from "./store/redis.js";
import type { Store } from "./store/store.js";

export interface DurableOptions {
  /** The folder of the journals. `.thena/journals` unless `redis` is given. */
  dir?: string | URL | undefined;
  /** A URL, or an ioredis client, which stays yours to close. */
  redis?: string | RedisClient | undefined;
  /** What the Redis keys start with. `thena:durable` by default. */
  prefix?: string | undefined;
  /** How long a holder may be silent before its lock can be taken. 30 seconds by default. */
  lockMs?: number | undefined;
}

export interface JournalledRun {
  runId: string;
  /** An "unfinished" run is under way, or its process died. `input(runId)` says why one is "unreadable". */
  status: Status | "unfinished" | "unreadable";
  /** The last write, in epoch milliseconds. */
  updatedAt?: number;
}

export interface DurablePlugin extends ThenaPlugin {
  tool: PlainToolMiddleware;
  /** For `guard({ approve })`. It gives the answer if there is one, and otherwise pauses the run. */
  approver(request: ApprovalRequest): Promise<Decision>;
  /** The open questions of one run or of all, the oldest first. */
  pending(runId?: string): Promise<Question[]>;
  /** Settles a question, once. It does not resume the run. */
  answer(id: string, decision: Decision): Promise<Question>;
  input(runId: string): Promise<RunInput>;
  runs(): Promise<JournalledRun[]>;
  /** Removes a run's journal, questions and answers. */
  forget(runId: string): Promise<void>;
  dispose(): Promise<void>;
}

/**
 * Journals every model call and tool run, so that running again with the same `runId` goes on where the run stopped.
 *
 * @example
 * const journal = durable({ dir: "journals" });
 * await app.use(journal);
 * await app.use(guard({ ask: ["deploy"], approve: journal.approver }));
 */
export function durable(options: DurableOptions = {}): DurablePlugin {
  checkOptions("durable()", options, { dir: isPath, redis: isRedis, prefix: is.text, lockMs: isLockMs });
  const { lockMs = 30_000 } = options;
  const store = storeFor(options, lockMs);
  const questions = new Questions(store);
  // By id, which is all that an event has. The lock lets in one run of an id at a time.
  const sessions = new Map<string, Session>();
  const sessionOf = (run: unknown) => {
    const session = sessions.get((run as RunContext | undefined)?.runId ?? "");
    return session?.run === run ? session : undefined;
  };

  const read = async (runId: string) => parseJournal(await store.read(runId), store.locate(runId));
  const checkRunId = (owner: string, runId: string) => checkOptions(owner, { runId }, { runId: is.required(isRunId) });

  return {
    name: "durable",
    before: INNER_PLUGINS,

    async run(inv, next) {
      const { runId } = inv.run;
      checkRunId("durable()", runId);
      const lease = await lock(store, runId, lockMs);
      const renew = async () => {
        // If the store is out of reach, the next write will say so.
        if (!(await lease.renew().catch(() => true))) inv.run.abort(lostLock(runId));
      };
      const heartbeat = setInterval(renew, lockMs / 3).unref();
      try {
        const session = new Session(inv, { ...(await read(runId)), place: store.locate(runId), lease }, questions);
        sessions.set(runId, session);
        return await session.drive(next);
      } finally {
        clearInterval(heartbeat);
        if (sessionOf(inv.run)) sessions.delete(runId);
        // A lock that cannot be let go of runs out by itself.
        await lease.release().catch(() => {});
      }
    },
    onEvent: (event) => sessions.get(event.runId)?.replay.observe(event),
    chat: (inv, next) => sessionOf(inv.run)?.calls.chat(inv, next) ?? next(),
    tool: (inv, next) =>
      sessionOf(inv.run)?.calls.tool(inv as ToolInvocation, next as () => Promise<ToolOutput>) ?? next(),
    dispose: () => store.close(),

    async approver(request) {
      const session = sessionOf(request.run);
      if (session) return session.approvals.approve(request);
      throw new RunInterrupt("This approver's durable() is not in the app. Pass it to app.use(), before the guard.");
    },

    async pending(runId) {
      if (runId === undefined) return questions.open();
      checkRunId("pending()", runId);
      return questions.open(entriesOf((await read(runId)).lines, "question").map(({ id }) => id));
    },

    answer: (id, decision) => questions.answer(id, decision),

    async input(runId) {
      checkRunId("input()", runId);
      const input = inputOf((await read(runId)).lines);
      if (!input)
        throw new Error(`Run "${runId}" has no journal in ${store.locate(runId)}. runs() lists those that do.`);
      return input;
    },

    async runs() {
      const runs: JournalledRun[] = [];
      for (const runId of (await store.runIds()).filter(isRunId.test).sort()) {
        const text = await store.read(runId);
        try {
          const { lines } = parseJournal(text, store.locate(runId));
          if (lines.length) runs.push({ runId, status: statusOf(lines) ?? "unfinished", updatedAt: lines.at(-1)?.at });
        } catch {
          runs.push({ runId, status: "unreadable" });
        }
      }
      return runs;
    },

    async forget(runId) {
      checkRunId("forget()", runId);
      const lease = await lock(store, runId, lockMs);
      try {
        // Searched rather than parsed, so that a damaged journal can be forgotten too.
        const asked = (await store.read(runId)).matchAll(/\{"type":"question","id":"([\da-f]{32})"\}/g);
        await questions.forget(Array.from(asked, ([, id]) => id as string));
        if (!(await lease.remove())) throw lostLock(runId);
      } finally {
        await lease.release();
      }
    },
  };
}

function storeFor({ dir, redis, prefix }: DurableOptions, lockMs: number): Store {
  if (redis && dir) throw new TypeError('durable() keeps its journals in "dir" or in "redis". Give one of them.');
  if (redis) return redisStore(redis, prefix ?? "thena:durable", lockMs);
  if (prefix) throw new TypeError('durable(): "prefix" names Redis keys. Give "redis" too, or leave it out.');
  return fileStore(toPath(dir ?? ".thena/journals"));
}
