// BullMQ only carries wake-ups. A job says "look at this run now", and the store says whether there is anything to do.
// So a job may come twice, early or not at all, and no run is harmed.
import { is, messageOf } from "@thenajs/core";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import type { DurablePlugin } from "../durable.js";
import { isRedis } from "../runs/options.js";

/** What the client and the workers of a queue must agree on. */
export interface QueueOptions {
  /** A URL, or an ioredis client whose settings are copied. */
  redis: string | Redis;
  /** A `durable()` on the store that all workers share. */
  journal: DurablePlugin;
  /** `thena` by default. */
  queue?: string | undefined;
  /** Receives errors of the connection or the queue. By default each becomes a process warning. */
  onError?(error: unknown): void;
}

export const QUEUE_RULES = {
  redis: is.required(isRedis),
  journal: is.required(is.thatHas("what durable() returned", { onDue: is.required(is.function) })),
  queue: is.rule('a name without ":"', (name) => is.text.test(name) && !String(name).includes(":")),
  onError: is.function,
};

export const JOB_VERSION = 3;

export interface WakeUp {
  version: number;
  runId: string;
  dueAt: number;
}

const warn = (error: unknown) => process.emitWarning(`Thena's queue: ${messageOf(error)}`);

/** Connects, and from then on adds a job whenever this process gives a run of the queue a due time. */
export function openQueue(options: QueueOptions, maxRetriesPerRequest: number | null) {
  const { redis, journal, queue: name = "thena", onError = warn } = options;
  // A primary that has been demoted keeps its sockets open. A new socket finds the new primary at the same address.
  const reconnectOnError = (error: Error) => error.message.includes("READONLY");
  const settings = { maxRetriesPerRequest, lazyConnect: false, reconnectOnError };
  const connection =
    typeof redis === "string" ? new Redis(redis, settings) : redis.duplicate({ ...settings, keyPrefix: "" });
  // BullMQ refuses a connection with a `keyPrefix`, so the keys get that prefix by name instead.
  const keyPrefix = (typeof redis !== "string" && redis.options?.keyPrefix) || "";
  const prefix = `${keyPrefix}bull`;
  // BullMQ forwards connection errors to `onError`. Without a listener here, ioredis would also print them.
  connection.on("error", () => {});
  // BullMQ copies the connection, and may revive its copy after a forced close. That copy would then retry for ever.
  let isClosed = false;
  const { retryStrategy } = connection.options;
  connection.options.retryStrategy = (tries) => (isClosed ? null : retryStrategy?.(tries));
  function disconnect(): void {
    isClosed = true;
    connection.disconnect();
  }
  const jobs = new Queue(name, { connection, prefix }).on("error", onError);

  /** The id makes one job of all the calls with the same run and time. */
  async function wake(runId: string, dueAt: number): Promise<void> {
    const job: WakeUp = { version: JOB_VERSION, runId, dueAt };
    await jobs.add("wake", job, { jobId: `wake-${runId}-${dueAt}`, delay: Math.max(dueAt - Date.now(), 0) });
  }

  const sending = new Set<Promise<unknown>>();
  const stopWaking = journal.onDue(({ runId, queue, dueAt }) => {
    if (queue !== name) return;
    const sent = wake(runId, dueAt)
      .catch(onError)
      .finally(() => sending.delete(sent));
    sending.add(sent);
  });
  const allSent = () => Promise.all(sending);
  return { journal, connection, name, keyPrefix, prefix, jobs, onError, wake, allSent, stopWaking, disconnect };
}

export type OpenQueue = ReturnType<typeof openQueue>;
