import { setTimeout as sleep } from "node:timers/promises";
import type { Question } from "@thenajs/durable";
import type { Caller } from "../options.js";
import { isOpen, type Turn } from "../threads/thread.js";
import type { ThreadLog } from "../threads/thread-log.js";
import { closeLost } from "./closing.js";
import { answerableBy, answerIfOpen, inBackground, isLost, POLL_MS, type Service } from "./service.js";

export const STOPPED = "The user stopped this turn.";
export const SUPERSEDED = "The user wrote a new message instead of answering.";

/** How long a request waits for a stopped turn to be saved. A dead process on another machine holds it for longer. */
const STOP_WAIT_MS = 5000;

/** Waits until `isDone`, or for a few seconds. Resolves to whether it is done. `work` ending cuts a pause short. */
export async function waitUntilDone(work: Promise<unknown>, isDone: () => Promise<boolean>): Promise<boolean> {
  const deadline = performance.now() + STOP_WAIT_MS;
  const paused = new AbortController();
  await Promise.race([work, sleep(POLL_MS, undefined, { signal: paused.signal })]);
  paused.abort();
  while (!(await isDone())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS / 4);
  }
  return true;
}

/**
 * Aborts the runs of those of these turns that are open, and has a worker save them. The abort is a line in each run's
 * journal, so no call can start after it. Resolves to false if a turn is still open after a few seconds.
 */
export async function stopTurns(service: Service, thread: ThreadLog, turns: Turn[], reason = STOPPED) {
  const { journal } = service.options;
  const ids = turns.filter(isOpen).map(({ id }) => id);
  if (!ids.length) return true;
  // The last goes first, since a turn that ends starts the next.
  for (const id of ids.toReversed()) {
    try {
      // An abort of a run that is gone does nothing, and `inspect` then throws.
      if (!(await journal.abort(id, reason))) await journal.inspect(id);
    } catch (error) {
      if (!isLost(error)) throw error;
      await closeLost(service, thread, id, "stopped");
    }
  }
  const taking = inBackground(service, Promise.all(ids.map((id) => service.worker().take(id))));
  return waitUntilDone(taking, async () => {
    await thread.read();
    return !thread.turns.some((turn) => isOpen(turn) && ids.includes(turn.id));
  });
}

/** Answers with a no the questions that the user has passed over. Those that wait for staff stay open. */
export async function withdraw(service: Service, questions: readonly Question[]): Promise<void> {
  for (const { id, kind } of questions) {
    const answer = kind === "approval" ? { approved: false, reason: SUPERSEDED } : { error: SUPERSEDED };
    await answerIfOpen(service, id, answer);
  }
}

/** What a new message does to the turn before it. It may be done more than once. */
export async function makeWay(service: Service, thread: ThreadLog, caller: Caller): Promise<void> {
  const { journal } = service.options;
  const first = thread.turns.find(isOpen);
  if (!first || first.status === "waiting") return;
  if (first.status === "stuck") return void (await stopTurns(service, thread, [first]));
  try {
    const open = first.status === "paused" ? await journal.pending(first.id) : [];
    const theirs = await answerableBy(service, caller, open);
    // If any question has been answered meanwhile, the turn has work to do, and goes on.
    if (theirs.length && theirs.length === first.questions?.length) {
      return void (await stopTurns(service, thread, [first], SUPERSEDED));
    }
    await withdraw(service, theirs);
    await journal.signal(first.id, "sleep", null);
  } catch (error) {
    // The turn has just ended, or the next request will find that its journal is lost.
    if (!isLost(error)) throw error;
  }
}
