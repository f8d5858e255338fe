import { checkOptions, isRunId, messageOf } from "@thenajs/core";
import type { Answer } from "../journal/answers.js";
import type { RunResult } from "../journal/entries.js";
import { entriesForInput } from "../journal/input.js";
import type { Question } from "../journal/questions.js";
import { endedJobOf, resultOfJob } from "../legacy/jobs.js";
import { GRACE_MS, unlessAborted, within } from "../runs/waiting.js";
import { checkedCopy, type QueuedRun } from "../worker/enqueue.js";
import { isSignal, type WaitOptions } from "../worker/result.js";
import { openQueue, QUEUE_RULES, type QueueOptions } from "./wake-ups.js";

export type ClientOptions = QueueOptions;

export interface QueueClient<Output = string> {
  /** Returns the run's id. A run that is already in the queue is left as it is, unless it failed or is stuck. */
  enqueue(run: QueuedRun & { at?: number | Date | undefined }): Promise<string>;
  /** Waits for a run to end, through its pauses. The `signal` ends the wait, not the run. */
  result(runId: string, options?: WaitOptions): Promise<RunResult<Output>>;
  /** Enqueues a run and gives its output, as `app.run` does. The `signal` aborts the run. */
  run(run: QueuedRun & { signal?: AbortSignal | undefined }): Promise<Output>;
  /** Resolves to false if there was no run to abort. */
  abort(runId: string, reason?: string): Promise<boolean>;
  /** Stores the answer to a question, and puts its run back in the queue. */
  answer(id: string, decision: Answer): Promise<Question>;
  /** Rejects every pending `result()` and `run()` of this client. The runs themselves go on. */
  close(): Promise<void>;
}

/**
 * Hands runs to the workers of a queue.
 *
 * @example
 * const runs = client({ redis: "redis://localhost", journal });
 * console.log(await runs.run({ prompt: "Ship billing." }));
 */
export function client<Output = string>(options: ClientOptions): QueueClient<Output> {
  checkOptions("client()", options, QUEUE_RULES);
  const queue = openQueue(options, 5);
  const { journal, connection, name, onError } = queue;
  const closing = new AbortController();
  /** Ends a wait once the client is closed, even if Redis is silent. */
  const whileOpen = <T>(work: Promise<T>) => unlessAborted(work, closing.signal, GRACE_MS);
  let connectionError: unknown;
  connection.on("error", (error) => {
    connectionError = error;
  });

  /** Makes sure that Redis is there. Resolves to the run's job, if an earlier release has left one that has ended. */
  async function reach(owner: string, runId: string | undefined) {
    checkOptions(owner, { runId }, { runId: isRunId });
    closing.signal.throwIfAborted();
    // Ping to fail early. BullMQ itself would wait for its first connection for ever.
    if (connection.status !== "ready") {
      await connection.ping().catch((cause) => {
        const why = messageOf(connectionError ?? cause);
        throw new Error(`The queue's Redis cannot be reached (${why}). Check the redis option, and that it is up.`, {
          cause,
        });
      });
    }
    return runId === undefined ? undefined : endedJobOf(queue, runId, closing.signal);
  }

  async function enqueue(given: Parameters<QueueClient["enqueue"]>[0]): Promise<string> {
    const run = checkedCopy("enqueue()", { ...given, queue: name });
    const old = await reach("enqueue()", run.runId);
    // This throws if the run was begun with another input.
    if (old) entriesForInput(old.data, { ...run, runId: old.data.input.runId });
    if (old && !old.failedReason) return old.data.input.runId;
    const runId = await journal.enqueue(run);
    await Promise.all([queue.allSent(), old?.remove()]);
    return runId;
  }

  async function result(runId: string, wait: WaitOptions = {}): Promise<RunResult<Output>> {
    checkOptions("result()", wait, { signal: isSignal });
    wait.signal?.throwIfAborted();
    const ended = new AbortController();
    const waiting = reach("result()", runId).then((old) =>
      old ? resultOfJob(old) : journal.result(runId, { signal: ended.signal }),
    );
    return unlessAborted(unlessAborted(waiting, closing.signal), wait.signal).finally(() => ended.abort());
  }

  async function abort(runId: string, reason?: string): Promise<boolean> {
    await reach("abort()", runId);
    return journal.abort(runId, reason, { queue: name });
  }

  async function answer(id: string, decision: Answer): Promise<Question> {
    const question = await journal.answer(id, decision);
    await reach("answer()", question.runId);
    await queue.allSent();
    return question;
  }

  return {
    enqueue: (run) => whileOpen(enqueue(run)),
    result,
    abort: (runId, reason) => whileOpen(abort(runId, reason)),
    answer: (id, decision) => whileOpen(answer(id, decision)),

    async run({ signal, ...run }) {
      checkOptions("run()", { signal }, { signal: isSignal });
      signal?.throwIfAborted();
      const enqueuing = enqueue(run);
      try {
        return (await result(await unlessAborted(whileOpen(enqueuing), signal), { signal })).output;
      } catch (error) {
        if (!signal?.aborted) throw error;
        // If Redis is silent, the run may still be enqueued later. The abort then follows it, after this call has ended.
        const aborting = enqueuing.then((runId) => journal.abort(runId, messageOf(signal.reason))).catch(onError);
        await within(aborting, GRACE_MS).catch(() => {});
        throw error;
      }
    },

    async close() {
      closing.abort(new Error("The client was closed. The runs go on, and a new client can reach them."));
      queue.stopWaking();
      await within(
        queue.allSent().then(() => queue.jobs.close()),
        GRACE_MS,
      ).catch(onError);
      queue.disconnect();
    },
  };
}
