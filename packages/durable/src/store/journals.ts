import { checkOptions, is, isRunId, isTags, type RunInvocation } from "@thenajs/core";
import type { Answer } from "../answers.js";
import { RunLocked } from "../errors.js";
import { entriesOf, inputOf, type Line, type Status, statusOf } from "../journal/entries.js";
import { parseJournal, VERSION } from "../journal/format.js";
import { hasTags, type Tags } from "../journal/tags.js";
import { JournalWriter } from "../journal/writer.js";
import { Questions } from "../questions.js";
import { CHAT_ACCESS, openChatAccess } from "../shared/chat-access.js";
import { readDocument } from "./documents.js";
import { fileStore, isPath, toPath } from "./files.js";
import { guarded } from "./guarded.js";
import { lending } from "./lending.js";
import { isLockMs, lock, lostLock } from "./lock.js";
import { QUEUE_ACCESS, type QueueAccess } from "./queue-access.js";
import { isRedis, type RedisClient, redisStore } from "./redis.js";
import { JournalTooLarge, type Lease, type Store } from "./store.js";

export interface DurableOptions {
  /** The folder of the journals. `.thena/journals` unless `redis` is given. */
  dir?: string | URL | undefined;
  /** A URL, or an ioredis client, which stays yours to close. */
  redis?: string | RedisClient | undefined;
  /** What the Redis keys start with. `thena:durable` by default. */
  prefix?: string | undefined;
  /** How long a process may fail to renew a run's lock before another can take it. 30 seconds by default. */
  lockMs?: number | undefined;
}

export interface JournalledRun {
  runId: string;
  /** An "unfinished" run is under way, or its process died. `input(runId)` says why one is "unreadable". */
  status: Status | "unfinished" | "unreadable";
  /** The last write, in epoch milliseconds. */
  updatedAt?: number;
  tags?: Tags;
}

export interface PendingFilter {
  runId?: string | undefined;
  /** Keeps the questions of the runs that have each of these tags. */
  tags?: Tags | undefined;
  limit?: number | undefined;
}

export interface RunsFilter {
  status?: JournalledRun["status"] | undefined;
  /** Keeps the runs that have each of these tags. */
  tags?: Tags | undefined;
  limit?: number | undefined;
  /** The last `runId` of the previous page. */
  after?: string | undefined;
}

const STATUS = is.oneOf("done", "paused", "failed", "unfinished", "unreadable");

/** A journal that was read under its lock. */
interface HeldJournal {
  lines: Line[];
  texts: string[];
  place: string;
  lease: Lease;
  questions: Questions;
}

/** Opens the store that the options name. `hold` lends one journal to a run, and `management` serves the operator. */
export function openJournals(options: DurableOptions) {
  checkOptions("durable()", options, { dir: isPath, redis: isRedis, prefix: is.text, lockMs: isLockMs });
  const { lockMs = 30_000 } = options;
  const { lender, borrower: base, wasBorrowed } = lending(storeFor(options, lockMs));
  let disposal = new AbortController();
  const view = (runId?: string) => guarded(base, { runId, signal: disposal.signal });

  async function withLock<Result>(
    store: Store,
    runId: string,
    use: (lease: Lease) => Promise<Result>,
    onLost = () => {},
  ): Promise<Result> {
    const lease = await lock(store, runId, lockMs);
    const renew = async () => {
      // Ignore an error from the store here. If the store stays unreachable, the next write fails.
      if (!(await lease.renew().catch(() => true))) onLost();
    };
    const heartbeat = setInterval(renew, lockMs / 3).unref();
    try {
      return await use(lease);
    } finally {
      clearInterval(heartbeat);
      // If the release fails, the lock expires after `lockMs`. That error must not replace the result.
      await lease.release().catch(() => {});
    }
  }

  /** Locks and reads a run's journal, and keeps the lock until `use` has ended. */
  async function hold<Result>({ run, input }: RunInvocation, use: (journal: HeldJournal) => Promise<Result>) {
    const { runId, signal } = run;
    checkRunId("durable()", runId);
    const maxMs = input.budget?.maxDurationMs;
    const msLeft = maxMs === undefined ? undefined : () => maxMs - run.usage().elapsedMs;
    const store = guarded(base, { runId, signal, msLeft });
    const open = async (lease: Lease) =>
      use({
        ...(await read(store, runId)),
        place: store.locate(runId),
        lease,
        questions: new Questions(store),
      });
    return withLock(store, runId, open, () => run.abort(lostLock(runId))).catch((error) => {
      // Report why the run stopped, and not the write that was given up because of it.
      if (store.hasStalled && signal.aborted) throw signal.reason;
      // The writer's error says to run again, which is no cure for this one.
      throw error?.cause instanceof JournalTooLarge ? error.cause : error;
    });
  }

  const queueAccess: QueueAccess = {
    async claim(runId, queue, isLiveIn) {
      const store = view(runId);
      const add = () => store.queues.add(runId, JSON.stringify({ version: VERSION, queue }));
      const owner = (await queueOf(store, runId)) ?? ((await add()) ? queue : await queueOf(store, runId));
      if (owner === queue) return;
      const takeOver = async () => {
        if (statusOf((await read(store, runId)).lines) === "done") return false;
        if ((await queueOf(store, runId)) !== owner) return false;
        await store.queues.delete(runId);
        return add();
      };
      if (!(owner && (await isLiveIn(owner))) && (await withLock(store, runId, takeOver))) return;
      throw new Error(
        `Run "${runId}" belongs to the queue "${owner}", which shares its journal with "${queue}". Use a new runId, or give each queue a journal of its own. To move an unfinished run, first remove its job from "${owner}".`,
      );
    },

    async cancel(runId, queue) {
      const store = view(runId);
      if (((await queueOf(store, runId)) ?? queue) !== queue) return;
      await withLock(store, runId, async (lease) => {
        const { lines, texts } = await read(store, runId);
        const status = statusOf(lines);
        if (lines.length && status !== "done" && status !== "failed") {
          const place = store.locate(runId);
          const writer = new JournalWriter({
            runId,
            place,
            lease,
            earlier: texts,
            checkpoint: () => ({}),
            onFailure() {},
          });
          await writer.write({ type: "end", status: "failed" });
        }
        await new Questions(store).refuse(askedIn(lines), "The run was aborted before anyone answered.");
      }).catch((error) => {
        // A worker drives the run, and cancels it once it sees the abort.
        if (!(error instanceof RunLocked)) throw error;
      });
    },
  };

  const lenderView = () => guarded(lender, { runId: undefined, signal: disposal.signal });
  const chat = openChatAccess(lenderView, withLock, wasBorrowed);

  const management = {
    [CHAT_ACCESS]: chat.access,
    [QUEUE_ACCESS]: queueAccess,

    setup() {
      chat.access.isInApp = true;
    },

    async pending(given: string | PendingFilter = {}) {
      const filter = is.object.test(given) ? (given as PendingFilter) : { runId: given as string };
      checkOptions("pending()", filter, { runId: isRunId, tags: isTags, limit: is.count });
      const { runId, tags, limit } = filter;
      const store = view(runId);
      const ids = runId === undefined ? undefined : askedIn((await read(store, runId)).lines);
      const open = await new Questions(store).open(ids);
      return open.filter((question) => hasTags(question.tags, tags)).slice(0, limit);
    },

    answer: (id: string, decision: Answer) => new Questions(view()).answer(id, decision),

    async input(runId: string) {
      checkRunId("input()", runId);
      const input = inputOf((await read(view(runId), runId)).lines);
      if (input) return input;
      throw new Error(`Run "${runId}" has no journal in ${base.locate(runId)}. runs() lists those that do.`);
    },

    async runs(filter: RunsFilter = {}) {
      checkOptions("runs()", filter, { status: STATUS, tags: isTags, limit: is.count, after: isRunId });
      const { status, tags, limit = Infinity, after = "" } = filter;
      const store = view();
      const runs: JournalledRun[] = [];
      for (const runId of (await store.runIds()).filter((id) => isRunId.test(id) && id > after).sort()) {
        if (runs.length >= limit) break;
        const run = await summaryOf(store, runId);
        if (run && run.status === (status ?? run.status) && hasTags(run.tags, tags)) runs.push(run);
      }
      return runs;
    },

    async forget(runId: string) {
      checkRunId("forget()", runId);
      const store = view(runId);
      const questions = new Questions(store);
      await withLock(store, runId, async (lease) => {
        const asked = await store.read(runId).then(askedInText, async (error) => {
          if (!(error instanceof JournalTooLarge)) throw error;
          return (await questions.open()).filter((question) => question.runId === runId).map(({ id }) => id);
        });
        await questions.forget(asked);
        if (!(await lease.remove())) throw lostLock(runId);
        await store.queues.delete(runId);
      });
    },

    async dispose() {
      await chat.close();
      disposal.abort(new Error("durable() was disposed while its store had not answered"));
      // The methods still work after `dispose()`, on a new connection.
      disposal = new AbortController();
      return base.close();
    },
  };

  return { hold, management };
}

const checkRunId = (owner: string, runId: string) => checkOptions(owner, { runId }, { runId: is.required(isRunId) });

const read = async (store: Store, runId: string) => parseJournal(await store.read(runId), store.locate(runId));

async function summaryOf(store: ReturnType<typeof guarded>, runId: string): Promise<JournalledRun | undefined> {
  try {
    const { lines } = await read(store, runId);
    if (!lines.length) return undefined;
    const tags = inputOf(lines)?.tags;
    return { runId, status: statusOf(lines) ?? "unfinished", updatedAt: lines.at(-1)?.at, ...(tags && { tags }) };
  } catch (error) {
    if (store.hasStalled) throw error;
    // This throws if the whole store is down, and not just the one journal.
    await store.runIds();
    return { runId, status: "unreadable" };
  }
}

const askedIn = (lines: Line[]) => entriesOf(lines, "question").map(({ id }) => id);

/** Finds the question ids without parsing the journal, so that a damaged journal can be forgotten too. */
const askedInText = (text: string) =>
  Array.from(text.matchAll(/\{"type":"question","id":"((?:result-)?[\da-f]{32})"/g), ([, id]) => id as string);

async function queueOf(store: Store, runId: string): Promise<string | undefined> {
  const isClaim = is.thatHas("a claim", { queue: is.required(is.string) });
  const what = `The queue of run "${runId}"`;
  return (await readDocument<{ queue: string }>(store.queues, runId, what, isClaim))?.queue;
}

function storeFor({ dir, redis, prefix }: DurableOptions, lockMs: number): Store {
  if (redis && dir) throw new TypeError('durable() keeps its journals in "dir" or in "redis". Give one of them.');
  if (redis) return redisStore(redis, prefix ?? "thena:durable", lockMs);
  if (prefix) throw new TypeError('durable(): "prefix" names Redis keys. Give "redis" too, or leave it out.');
  return fileStore(toPath(dir ?? ".thena/journals"));
}
