import type { Message, RunHandle, RunOptions, RunState } from "@thenajs/core";
import { RunPaused } from "../errors.js";
import { callsIn, type InspectedCall } from "../journal/call-records.js";
import { deliveriesIn, type RunInput, type RunResult, type Status } from "../journal/entries.js";
import { applyChange } from "../journal/notes.js";
import { callHash, newQuestionId } from "../journal/questions.js";
import { hasEnded } from "../journal/standing.js";
import type { Lease } from "../runs/lease.js";

/** What `around` may give a run in place of what was enqueued. None of it is stored, so give the same on each resume. */
export interface NextOptions extends Partial<Pick<RunOptions, "prompt" | "attachments" | "state" | "stream">> {
  /** Gets the run's handle, before any step has run. */
  onStart?(run: RunHandle<unknown>): void;
}

/** Runs or resumes the held run. It throws if the run fails, pauses or has been aborted. */
export type NextRun = (options?: NextOptions) => Promise<RunResult>;

/** A run whose lease this worker holds. */
export interface HeldRun {
  runId: string;
  input: RunInput;
  /** The `data` that was enqueued. */
  stored: unknown;
  /** Aborts when the run is aborted or has failed before, the lease is lost, or the worker hands the run back. */
  signal: AbortSignal;
  /** A fencing token: each later holder of this run has a higher one. Store it with writes that a stalled worker must not make. */
  fence: number;
  /** What becomes of the run if `around` throws this error of `next()`. An "unfinished" run goes back to the queue. */
  statusAfter(error: unknown): Promise<Status>;
  /** Each tool call as `inspect()` would give it if the run ended now. */
  calls(): InspectedCall[];
  /** The run's `notes` as of its journal's last line, given those that it began with. */
  notes(first: RunState["notes"]): RunState["notes"];
  /** The ids of the sent messages that have left the run's inbox, also those that a plugin dropped. */
  takenMessages(): string[];
  /** The sent messages that have entered the run's history, as the plugins left them. */
  deliveredMessages(): Message[];
  /**
   * Resolves if `journal.signal()` has given this key. Otherwise it throws `RunPaused`, and the signal wakes the run.
   * A run that is aborted or has ended does not wait: it throws the reason of its `signal`.
   */
  waitFor(key: string): Promise<void>;
  /** Removes the run, which ends the lease. */
  forget(): Promise<undefined>;
}

export function heldRun(lease: Lease, own: Pick<HeldRun, "signal" | "statusAfter">): HeldRun {
  const { log } = lease;
  const { runId } = log;
  const input = log.standing.input as RunInput;

  return {
    runId,
    ...own,
    input,
    stored: log.standing.queued?.data,
    fence: log.head.custody.takes ?? 0,
    calls: () =>
      callsIn(lease.lines, {
        standing: { ...log.standing, status: "failed" },
        now: log.store.lastNow(),
        isHeld: false,
      }),
    notes(first) {
      const notes = structuredClone(first);
      for (const line of log.lines) for (const change of structuredClone(line.notes) ?? []) applyChange(notes, change);
      return notes;
    },
    takenMessages: () => deliveriesIn(lease.lines).flatMap(({ taken }) => taken),
    deliveredMessages: () => deliveriesIn(lease.lines).flatMap(({ messages }) => messages),
    async waitFor(key) {
      const began = log.standing.began as number;
      const idOf = (args: object) => newQuestionId(runId, began, "result", callHash(runId, began, "", key, args));
      const closedAs = (id: string) => log.standing.closed.get(id)?.how;
      // An abort or a failure withdraws the question. A run that is enqueued again must wait with a new one.
      let id = idOf({});
      for (let attempt = 1; closedAs(id) === "withdrawn"; attempt++) id = idOf({ attempt });
      if (closedAs(id)) return;
      if (hasEnded(log.standing.status)) own.signal.throwIfAborted();
      const asked = { id, runId, kind: "result", name: key, args: {}, path: "", toolCallId: "", tags: {} } as const;
      if (!log.standing.open.some((question) => question.id === id))
        await lease.write({
          type: "question",
          question: { ...asked, askedAt: log.store.lastNow(), key, isSleep: true },
        });
      if (closedAs(id) === "withdrawn") throw own.signal.reason;
      if (closedAs(id)) return;
      lease.ending = { type: "end", status: "paused", waitsFor: [id] };
      throw new RunPaused(runId, [], "result");
    },
    forget: () => lease.remove().then(() => undefined),
  };
}
